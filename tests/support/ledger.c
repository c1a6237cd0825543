#include "ledger.h"

#include "aligned.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_ALIGNMENT = 128 * 1024, SCRIBBLED_BYTES = 4096 };

struct ledger_entry {
    void *memory;
    size_t size;
};

static void *allocate(void *user, size_t size, size_t alignment) {
    ledger *book = user;
    book->calls++;
    if (alignment == 0 || alignment > MOST_ALIGNMENT || (alignment & (alignment - 1)))
        book->misuses++;
    bool refused =
        book->fail_at && (book->keep_failing ? book->calls >= book->fail_at : book->calls == book->fail_at);
    if (book->blocks == book->capacity && !refused) {
        book->capacity = 2 * book->capacity + 16;
        ledger_entry *grown = realloc(book->entries, book->capacity * sizeof *grown);
        if (!grown)
            abort();
        book->entries = grown;
    }
    void *memory = refused ? NULL : allocate_aligned(size, alignment);
    if (!memory) {
        book->failures++;
        return NULL;
    }
    /* Fresh pages are zero, which would hide code that counts on it. */
    memset(memory, 0xA5, size < SCRIBBLED_BYTES ? size : SCRIBBLED_BYTES);
    book->entries[book->blocks++] = (ledger_entry){memory, size};
    book->bytes += size;
    return memory;
}

static void release(void *user, void *memory, size_t size) {
    ledger *book = user;
    size_t after = book->blocks;
    while (after > 0 && book->entries[after - 1].memory != memory)
        after--;
    if (after == 0 || book->entries[after - 1].size != size) {
        book->misuses++;
        return;
    }
    book->entries[after - 1] = book->entries[--book->blocks];
    book->bytes -= size;
    free_aligned(memory);
    if (book->blocks == 0) {
        free(book->entries);
        book->entries = NULL;
        book->capacity = 0;
    }
}

weft_allocator ledger_allocator(ledger *book) {
    return (weft_allocator){allocate, release, book};
}
