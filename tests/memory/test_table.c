#include "memory/table.h"
#include "suite.h"
#include "support/actors.h"
#include "support/validate.h"

enum { KEYS = 300, COPIES = 8, MOVES = 12000, MOST_VALUE = 50 };

typedef struct boxed {
    counted count;
    uint64_t value;
} boxed;

static void free_boxed(heap *h, counted *item) {
    heap_free(h, item, sizeof(boxed));
}

static const table_kind table_of_boxes = {.destroy = free_boxed};

/* Tables that are forks of each other, each beside a plain array of its values. */
typedef struct family {
    heap heap;
    dice dice;
    uint64_t keys[KEYS]; /* Rising. */
    struct copy {
        table table;
        uint64_t values[KEYS];
    } copies[COPIES];
} family;

typedef struct copy copy;

static counted *box(family *f, uint64_t value) {
    if (value == 0)
        return NULL;
    boxed *made = alloc_reserved(&f->heap, sizeof *made);
    *made = (boxed){{1}, value};
    return &made->count;
}

static uint64_t value_at(const table *t, uint64_t key) {
    if (!t->kind->destroy)
        return table_word(t, key);
    const boxed *item = (const boxed *)table_item(t, key);
    return item ? item->value : 0;
}

static void write_value(family *f, copy *c, int index, uint64_t value) {
    assert_that(heap_ready(&f->heap));
    uint64_t key = f->keys[index];
    bool editing = c->table.kind->destroy && c->values[index] && value && dice_one_in(&f->dice, 2);
    counted **slot = editing ? table_edit(&f->heap, &c->table, key) : NULL;
    if (slot && (*slot)->refs == 1)
        ((boxed *)*slot)->value = value;
    else if (c->table.kind->destroy)
        table_put(&f->heap, &c->table, key, box(f, value));
    else
        table_set(&f->heap, &c->table, key, value);
    c->values[index] = value;
}

static void assert_listed(family *f, key_list *list, const bool *wanted, uint64_t offset) {
    size_t at = 0;
    for (int i = 0; i < KEYS; i++)
        assert_that(!wanted[i] || (at < list->count && list->items[at++] == f->keys[i] + offset));
    assert_that(at == list->count);
    list_free(&f->heap, list);
    *list = (key_list){0};
}

static void assert_matches(family *f, const copy *c) {
    bool present[KEYS];
    uint64_t count = 0;
    uint64_t sought = 0;
    for (int i = 0; i < KEYS; i++) {
        assert_that(value_at(&c->table, f->keys[i]) == c->values[i]);
        present[i] = c->values[i] != 0;
        count += present[i];
        assert_that(!present[i] || (table_seek(&c->table, &sought) && sought++ == f->keys[i]));
    }
    assert_that(!table_seek(&c->table, &sought));
    uint64_t last = 0;
    assert_that(table_last(&c->table, &last) == (count > 0) && (!count || last == sought - 1));
    assert_that(c->table.count == count && (count > 0 || !c->table.root) && !table_validate(&c->table));
    key_list list = {0};
    assert_that(table_collect(&f->heap, &c->table, &list));
    assert_listed(f, &list, present, 0);
}

static void assert_scans_match(family *f, const copy *a, const copy *b) {
    bool wanted[KEYS];
    key_list list = {0};
    for (int i = 0; i < KEYS; i++) {
        wanted[i] = a->table.kind->destroy
                        ? table_item(&a->table, f->keys[i]) != table_item(&b->table, f->keys[i])
                        : a->values[i] != b->values[i];
    }
    assert_that(table_collect_changed(&f->heap, &a->table, &b->table, 5, &list));
    assert_listed(f, &list, wanted, 5);
    if (!a->table.kind->minima)
        return;
    uint64_t limit = (uint64_t)dice_below(&f->dice, MOST_VALUE);
    for (int i = 0; i < KEYS; i++)
        wanted[i] = a->values[i] != 0 && a->values[i] <= limit;
    assert_that(table_collect_due(&f->heap, &a->table, limit, &list));
    assert_listed(f, &list, wanted, 0);
}

static void make_move(family *f, int reach, int emptiness) {
    copy *c = &f->copies[dice_below(&f->dice, COPIES)];
    const copy *other = &f->copies[dice_below(&f->dice, COPIES)];
    if (dice_one_in(&f->dice, 6)) {
        table_assign(&f->heap, &c->table, other->table);
        for (int i = 0; i < KEYS; i++)
            c->values[i] = other->values[i];
    } else if (dice_one_in(&f->dice, 300)) {
        table_release(&f->heap, &c->table);
        *c = (copy){c->table};
    } else {
        for (int writes = dice_below(&f->dice, 4); writes > 0; writes--) {
            uint64_t value =
                dice_below(&f->dice, 10) < emptiness ? 0 : 1 + (uint64_t)dice_below(&f->dice, MOST_VALUE);
            write_value(f, c, dice_below(&f->dice, reach), value);
        }
    }
    assert_matches(f, other);
    assert_scans_match(f, c, other);
}

/* The keys start dense and grow ever sparser, up to 2^63, so tables of every height meet. */
static void assert_table_matches_arrays(const table_kind *kind) {
    static family f;
    ledger memory = {0};
    f = (family){.dice = {9}};
    heap_open(&f.heap, ledger_allocator(&memory));
    for (int i = 0; i < KEYS; i++)
        f.keys[i] = (uint64_t)i + (i < KEYS - 128 ? 0 : (uint64_t)1 << (i - (KEYS - 128)) / 2);
    for (int i = 0; i < COPIES; i++)
        f.copies[i].table = table_empty(kind);
    for (int phase = 0; phase < 12; phase++) {
        int reach = phase < 8 ? 2 << phase : KEYS;
        for (int move = 0; move < MOVES / 12; move++)
            make_move(&f, reach, phase % 3 * 4 + 1);
    }
    for (int i = 0; i < COPIES; i++) {
        assert_matches(&f, &f.copies[i]);
        table_release(&f.heap, &f.copies[i].table);
    }
    ck_assert_uint_eq(f.heap.bytes, 0);
    heap_close(&f.heap);
    ck_assert(ledger_is_settled(&memory));
}

START_TEST(forked_tables_of_words_match_plain_arrays) {
    assert_table_matches_arrays(&table_of_words);
}
END_TEST

START_TEST(forked_tables_of_ticks_know_who_is_due) {
    assert_table_matches_arrays(&table_of_ticks);
}
END_TEST

START_TEST(forked_tables_of_items_free_each_once) {
    assert_table_matches_arrays(&table_of_boxes);
}
END_TEST

START_TEST(a_write_to_a_fork_copies_one_path) {
    heap h;
    heap_open(&h, (weft_allocator){0});
    table original = table_empty(&table_of_words);
    for (uint64_t key = 0; key < 65536; key++) {
        assert_that(heap_ready(&h));
        table_set(&h, &original, key, 1);
    }
    ck_assert(heap_ready(&h));
    size_t before = h.bytes;
    table fork = table_retain(original);
    table_set(&h, &fork, 1234, 2);
    table_set(&h, &fork, 1235, 2);
    ck_assert_uint_eq(h.bytes - before, 16 / TABLE_BITS * heap_rounded(sizeof(table_node)));
    table_release(&h, &fork);
    ck_assert_uint_eq(h.bytes, before);
    heap_close(&h);
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("table", forked_tables_of_words_match_plain_arrays,
                    forked_tables_of_ticks_know_who_is_due, forked_tables_of_items_free_each_once,
                    a_write_to_a_fork_copies_one_path);
}
