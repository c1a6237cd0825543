/* An allocator that counts, checks the sizes it is given back, and fails on request. */
#ifndef WEFT_TESTS_LEDGER_H
#define WEFT_TESTS_LEDGER_H

#include <weft/base.h>

typedef struct ledger_entry ledger_entry;

typedef struct ledger {
    size_t calls;      /* Calls of allocate, failed ones included. */
    size_t failures;   /* Calls that returned NULL. */
    size_t blocks;     /* Not yet released. */
    size_t bytes;      /* In those blocks. */
    size_t misuses;    /* Releases of an unknown block or with the wrong size, and illegal alignments. */
    size_t fail_at;    /* The call that fails, counted from 1. 0: none. */
    bool keep_failing; /* Whether every later call fails too. */

    ledger_entry *entries;
    size_t capacity;
} ledger;

/* `book` starts zeroed, and must outlive what it allocates. */
weft_allocator ledger_allocator(ledger *book);

/* Makes the nth call from now fail, counted from 1. */
static inline void ledger_fail_in(ledger *book, size_t nth) {
    book->fail_at = book->calls + nth;
}

static inline bool ledger_is_settled(const ledger *book) {
    return book->blocks == 0 && book->misuses == 0;
}

#endif
