#include "memory/blob.h"
#include "memory/table_marks.h"
#include "suite.h"
#include "support/actors.h"

enum { KEYS = 48, TABLES = 3, OUTLINES = 2, MOVES = 6000 };

/* Most are close together. The last few make a table grow by many levels at once. */
static uint64_t key_at(int index) {
    return index < KEYS - 8 ? (uint64_t)index * 7 : (uint64_t)3 << (index - (KEYS - 8)) * 7 << 9;
}

static uint64_t value_of(const counted *item) {
    return item ? *blob_items((blob *)item, uint64_t) : 0;
}

typedef struct game {
    heap heap;
    dice dice;
    table tables[TABLES];
} game;

/* Writes in place where the table has the item to itself. */
static void change_something(game *g) {
    table *t = &g->tables[dice_below(&g->dice, TABLES)];
    uint64_t key = key_at(dice_below(&g->dice, dice_one_in(&g->dice, 6) ? KEYS : KEYS - 8));
    int what = dice_below(&g->dice, 40);
    assert_that(heap_ready(&g->heap));
    if (what == 0) {
        table_release(&g->heap, t);
    } else if (what < 4) {
        table_assign(&g->heap, t, g->tables[dice_below(&g->dice, TABLES)]);
    } else if (what < 18) {
        table_put(&g->heap, t, key, NULL);
    } else {
        blob *item = blob_reserve_at(&g->heap, t, key, sizeof key);
        *blob_items(item, uint64_t) = dice_bits(&g->dice) | 1;
    }
}

static void open_game(game *g) {
    *g = (game){.dice = {1}};
    heap_open(&g->heap, (weft_allocator){0});
    for (int i = 0; i < TABLES; i++)
        g->tables[i] = table_empty(&table_of_blobs);
}

START_TEST(a_copy_that_follows_an_outline_equals_whichever_table_it_last_followed) {
    game g;
    open_game(&g);
    table outlines[OUTLINES] = {table_empty(&table_of_words), table_empty(&table_of_words)};
    uint64_t copies[OUTLINES][KEYS] = {{0}};
    outline_search search = {0};
    key_list keys = {0};
    for (int move = 0; move < MOVES; move++) {
        for (int changes = dice_below(&g.dice, 5); changes > 0; changes--)
            change_something(&g);
        int which = dice_below(&g.dice, OUTLINES);
        const table *t = &g.tables[dice_below(&g.dice, TABLES)];
        search.budget = SIZE_MAX;
        search.edits.count = keys.count = 0;
        assert_that(outline_find_changes(&g.heap, &search, &outlines[which], t, &keys));
        for (size_t i = 0; i < search.edits.count; i++)
            assert_that(outline_apply(&g.heap, &search, &outlines[which], search.edits.items[i]));
        for (size_t i = 0, found = 0; i < KEYS; i++) {
            uint64_t key = key_at((int)i), value = value_of(table_item(t, key));
            if (found < keys.count && keys.items[found] == key)
                copies[which][i] = value, found++;
            assert_that(copies[which][i] == value);
        }
        keys.count = 0;
        assert_that(outline_find_changes(&g.heap, &search, &outlines[which], t, &keys) && !keys.count);
        assert_that(t->count || !outlines[which].count);
    }
    list_free(&g.heap, &search.edits);
    list_free(&g.heap, &keys);
    heap_close(&g.heap);
}
END_TEST

static uint64_t term(uint64_t key, const counted *item) {
    return (2 * key + 1) * value_of(item);
}

START_TEST(a_cached_sum_is_that_of_the_terms) {
    game g;
    open_game(&g);
    for (int move = 0; move < MOVES; move++) {
        change_something(&g);
        const table *t = &g.tables[dice_below(&g.dice, TABLES)];
        uint64_t sum = 0;
        for (int i = 0; i < KEYS; i++)
            sum += term(key_at(i), table_item(t, key_at(i)));
        sum %= (uint64_t)1 << 48;
        assert_that(table_sum(t, term) == sum && table_sum_cached(t, term) == sum);
    }
    heap_close(&g.heap);
}
END_TEST

START_TEST(seeking_changes_finds_each_key_whose_items_differ) {
    game g;
    open_game(&g);
    for (int move = 0; move < MOVES; move++) {
        change_something(&g);
        const table *a = &g.tables[0], *b = &g.tables[1];
        uint64_t key = 0;
        for (int i = 0; i < KEYS; i++)
            if (table_item(a, key_at(i)) != table_item(b, key_at(i)))
                assert_that(table_seek_changed(a, b, &key) && key++ == key_at(i));
        assert_that(!table_seek_changed(a, b, &key));
    }
    heap_close(&g.heap);
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("table_marks", a_copy_that_follows_an_outline_equals_whichever_table_it_last_followed,
                    a_cached_sum_is_that_of_the_terms, seeking_changes_finds_each_key_whose_items_differ);
}
