#include "memory/sorted.h"
#include "suite.h"
#include "support/actors.h"
#include "support/validate.h"

#include <string.h>

enum { KEYS = 1500, COPIES = 4, MOVES = 60000, MOVES_IN_A_TIDE = 10000 };

typedef struct record {
    uint64_t key, value;
} record;

static size_t comparisons;

static int compare_records(const void *a, const void *b) {
    const uint64_t *x = a, *y = b;
    comparisons++;
    return *x < *y ? -1 : *x > *y;
}

static const sorted_kind set_of_records = {sizeof(record), compare_records};

/* A set under one id of a table, beside a plain array of its values. 0 is absent. */
typedef struct copy {
    table table;
    uint64_t values[KEYS];
} copy;

enum { ID = 77 };

static void assert_matches(const copy *c) {
    const sorted_set *set = sorted_at(&c->table, ID);
    assert_that(!sorted_validate(&set_of_records, set) && !table_validate(&c->table));
    sorted_walk walk = {.set = set};
    const record *next = sorted_next(&walk);
    for (uint64_t key = 0; key < KEYS; key++) {
        const record *sought = sorted_seek(&set_of_records, set, &key);
        assert_that(next ? sought && sought->key == next->key && sought->value == next->value : !sought);
        assert_that(sorted_find(&set_of_records, set, &key) == (c->values[key] ? next : NULL));
        if (!c->values[key])
            continue;
        assert_that(next && next->key == key && next->value == c->values[key]);
        next = sorted_next(&walk);
    }
    assert_that(!next && walk.taken == sorted_count(set));
}

static void write_value(heap *h, copy *c, uint64_t key, uint64_t value) {
    assert_that(heap_ready(h));
    if (value)
        sorted_put_at(h, &set_of_records, &c->table, ID, &(record){key, value});
    else
        sorted_remove_at(h, &set_of_records, &c->table, ID, &key);
    c->values[key] = value;
}

/* The sets fill and drain by turns, so that they split and merge at every height. */
START_TEST(forked_sets_match_plain_arrays) {
    static copy copies[COPIES];
    heap h;
    heap_open(&h, (weft_allocator){0});
    dice d = {1};
    for (int i = 0; i < COPIES; i++)
        copies[i] = (copy){.table = table_empty(&table_of_sorted_sets)};
    for (int move = 0; move < MOVES; move++) {
        copy *c = &copies[dice_one_in(&d, 4) ? dice_below(&d, COPIES) : 0];
        bool adds = dice_one_in(&d, 30) == move / MOVES_IN_A_TIDE % 2;
        write_value(&h, c, (uint64_t)dice_below(&d, KEYS), adds ? (uint64_t)move + 1 : 0);
        if (dice_one_in(&d, 100)) {
            copy *fork = &copies[1 + dice_below(&d, COPIES - 1)];
            assert_matches(fork);
            table_assign(&h, &fork->table, c->table);
            memmove(fork->values, c->values, sizeof c->values);
        }
    }
    for (int i = 0; i < COPIES; i++) {
        assert_matches(&copies[i]);
        for (uint64_t key = 0; key < KEYS; key++)
            write_value(&h, &copies[i], i % 2 ? key : KEYS - 1 - key, 0);
        assert_that(copies[i].table.count == 0);
    }
    ck_assert_uint_eq(h.bytes, 0);
    heap_close(&h);
}
END_TEST

static void put_key(heap *h, sorted_set **set, uint64_t key) {
    assert_that(heap_ready(h));
    sorted_put(h, &set_of_records, set, &(record){key, 1});
}

START_TEST(work_and_memory_follow_the_size_in_any_order) {
    enum { BITS = 16, COUNT = 1 << BITS, KEPT_ONE_IN = 64 };
    const uint64_t strides[] = {1, COUNT - 1, 40503};
    heap h;
    heap_open(&h, (weft_allocator){0});
    for (size_t order = 0; order < COUNT_OF(strides); order++) {
        sorted_set *set = NULL;
        put_key(&h, &set, 0);
        ck_assert_uint_eq(h.bytes, sizeof *set + sizeof(record));
        comparisons = 0;
        for (uint64_t i = 1; i < COUNT; i++)
            put_key(&h, &set, i * strides[order] % COUNT);
        ck_assert_uint_lt(comparisons, (size_t)2 * BITS * COUNT);
        ck_assert_uint_lt(h.bytes, 2 * sizeof(record) * COUNT);

        size_t before = h.bytes;
        sorted_set *fork = sorted_retain(set);
        put_key(&h, &fork, COUNT / 2);
        ck_assert_uint_lt(h.bytes - before, before / 200);
        sorted_release(&h, &fork);

        table holder = table_empty(&table_of_sorted_sets);
        assert_that(heap_ready(&h));
        table_put(&h, &holder, 1, &set->count);
        for (uint64_t i = 0; i < COUNT; i++) {
            uint64_t key = i * strides[order] % COUNT;
            assert_that(heap_ready(&h));
            if (key % KEPT_ONE_IN)
                sorted_remove_at(&h, &set_of_records, &holder, 1, &key);
        }
        set = sorted_at(&holder, 1);
        ck_assert(!sorted_validate(&set_of_records, set) && sorted_count(set) == COUNT / KEPT_ONE_IN);
        ck_assert_uint_lt(h.bytes, 4 * sizeof(record) * COUNT / KEPT_ONE_IN);
        table_release(&h, &holder);
        ck_assert_uint_eq(h.bytes, 0);
    }
    heap_close(&h);
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("sorted", forked_sets_match_plain_arrays, work_and_memory_follow_the_size_in_any_order);
}
