/* The binary heap and the binary search, against qsort and linear scans. */
#include "suite.h"

#include "base/binary_heap.h"
#include "base/binary_search.h"
#include "support/dice.h"

#include <stdlib.h>

enum { MOST = 70 };

/* Its size is no multiple of a word's. */
typedef struct record {
    int32_t key, twice, thrice;
} record;

static int compare(const void *a, const void *b) {
    return ((const record *)a)->key - ((const record *)b)->key;
}

static bool before(const void *a, const void *b) {
    return compare(a, b) < 0;
}

/* Keys repeat. */
static record random_record(dice *d) {
    int key = dice_below(d, 40);
    return (record){key, 2 * key, 3 * key};
}

START_TEST(sorting_agrees_with_qsort) {
    dice d = {1};
    for (size_t trial = 0; trial < 10 * (size_t)MOST; trial++) {
        size_t count = trial % MOST;
        record items[MOST] = {0}, expected[MOST];
        for (size_t i = 0; i < count; i++)
            items[i] = random_record(&d);
        memcpy(expected, items, sizeof items);
        qsort(expected, count, sizeof *expected, compare);
        for (int pass = 0; pass < 2; pass++) {
            sort_items(items, count, before);
            ck_assert_mem_eq(items, expected, sizeof items);
        }
    }
}
END_TEST

START_TEST(a_heap_gives_up_its_greatest_item) {
    const item_order order = {sizeof(record), before};
    dice d = {2};
    record items[MOST], model[MOST];
    size_t count = 0;
    for (int step = 0; step < 5000; step++) {
        if (!count || (count < MOST && dice_one_in(&d, 2))) {
            model[count] = random_record(&d);
            binary_heap_push(order, items, count, &model[count]);
            count++;
            continue;
        }
        record root;
        qsort(model, count, sizeof *model, compare);
        binary_heap_pop(order, items, count--, &root);
        ck_assert_mem_eq(&root, &model[count], sizeof root);
    }
}
END_TEST

START_TEST(searching_agrees_with_a_linear_scan) {
    dice d = {3};
    record items[MOST];
    for (size_t count = 0; count <= MOST; count++) {
        for (size_t i = 0; i < count; i++)
            items[i] = random_record(&d);
        qsort(items, count, sizeof *items, compare);
        for (record key = {.key = -1}; key.key <= 40; key.key++) {
            size_t rank = 0;
            const record *last = NULL;
            for (size_t i = 0; i < count; i++) {
                rank += items[i].key <= key.key;
                last = items[i].key == key.key ? &items[i] : last;
            }
            ck_assert_uint_eq(upper_bound(items, count, sizeof *items, &key, compare), rank);
            ck_assert_ptr_eq(binary_search(items, count, sizeof *items, &key, compare), last);
        }
    }
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("ordering");
    TCase *all = tcase_create("all");
    tcase_add_test(all, sorting_agrees_with_qsort);
    tcase_add_test(all, a_heap_gives_up_its_greatest_item);
    tcase_add_test(all, searching_agrees_with_a_linear_scan);
    suite_add_tcase(suite, all);
    return suite;
}
