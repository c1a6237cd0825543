#include "memory/pages.h"
#include "suite.h"
#include "support/actors.h"
#include "support/validate.h"

#include <string.h>

enum { IDS = 48, COPIES = 5, MOVES = 4000 };

typedef struct record {
    uint64_t words[2 * (size_t)CACHE_LINE / sizeof(uint64_t)];
} record;

/* A table beside a plain array, in which 0 is absent. */
typedef struct copy {
    table pages;
    uint64_t values[IDS];
} copy;

/* Dense at first, and then a page each. */
static uint64_t id_of(int index) {
    return (uint64_t)index + (index < IDS / 2 ? 0 : (uint64_t)1 << index);
}

/* All zero for 0. */
static record record_of(uint64_t value) {
    record r;
    for (size_t i = 0; i < COUNT_OF(r.words); i++)
        r.words[i] = value * (i + 1);
    return r;
}

static void assert_holds(const record *r, uint64_t value) {
    record expected = record_of(value);
    assert_that(memcmp(r, &expected, sizeof *r) == 0 && (uintptr_t)r % CACHE_LINE == 0);
}

static void assert_matches(const copy *c) {
    uint64_t pages = 0, last = UINT64_MAX;
    for (int i = 0; i < IDS; i++) {
        uint64_t id = id_of(i);
        const page *p = page_at(&c->pages, id / PAGE_RECORDS);
        assert_that((p && (p->present >> id % PAGE_RECORDS & 1)) == (c->values[i] != 0));
        if (p)
            assert_holds(page_record(p, id, sizeof(record)), c->values[i]);
        if (c->values[i] && id / PAGE_RECORDS != last) {
            last = id / PAGE_RECORDS;
            pages++;
        }
    }
    assert_that(c->pages.count == pages && !table_validate(&c->pages));
}

START_TEST(forked_pages_match_plain_arrays) {
    ledger memory = {0};
    heap h;
    heap_open(&h, ledger_allocator(&memory));
    copy copies[COPIES];
    for (int i = 0; i < COPIES; i++)
        copies[i] = (copy){table_empty(&table_of_pages)};
    dice d = {4};
    for (uint64_t move = 1; move <= MOVES; move++) {
        copy *c = &copies[dice_below(&d, COPIES)], *other = &copies[dice_below(&d, COPIES)];
        int index = dice_below(&d, IDS);
        assert_that(heap_ready(&h));
        if (dice_one_in(&d, 8)) {
            table_assign(&h, &c->pages, other->pages);
            memmove(c->values, other->values, sizeof c->values);
        } else if (dice_one_in(&d, 2)) {
            pages_remove(&h, &c->pages, id_of(index), sizeof(record));
            c->values[index] = 0;
        } else {
            record *r = pages_edit(&h, &c->pages, id_of(index), sizeof *r);
            assert_holds(r, c->values[index]);
            *r = record_of(c->values[index] = move);
        }
        assert_matches(c);
        assert_matches(other);
    }
    for (int i = 0; i < COPIES; i++)
        table_release(&h, &copies[i].pages);
    ck_assert_uint_eq(h.bytes, 0);
    heap_close(&h);
    ck_assert(ledger_is_settled(&memory));
}
END_TEST

START_TEST(only_the_first_edit_of_a_shared_page_copies_it) {
    heap h;
    heap_open(&h, (weft_allocator){0});
    ck_assert(heap_ready(&h));
    table pages = table_empty(&table_of_pages);
    const record *first = pages_edit(&h, &pages, 0, sizeof *first);
    pages_edit(&h, &pages, PAGE_RECORDS, sizeof *first);
    size_t alone = h.bytes;
    ck_assert(pages_edit(&h, &pages, 1, sizeof *first) == first + 1 && h.bytes == alone);

    table fork = table_retain(pages);
    pages_remove(&h, &fork, 2, sizeof *first); /* It is absent. */
    ck_assert_uint_eq(h.bytes, alone);
    const record *copied = pages_edit(&h, &fork, 0, sizeof *first);
    ck_assert(copied != first && pages_edit(&h, &fork, 1, sizeof *first) == copied + 1);
    ck_assert_uint_eq(h.bytes - alone,
                      heap_rounded(sizeof(table_node)) + sizeof(page) + PAGE_RECORDS * sizeof *first);
    ck_assert_ptr_eq(page_at(&fork, 1), page_at(&pages, 1));
    table_release(&h, &fork);
    ck_assert_uint_eq(h.bytes, alone);
    heap_close(&h);
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("pages", forked_pages_match_plain_arrays, only_the_first_edit_of_a_shared_page_copies_it);
}
