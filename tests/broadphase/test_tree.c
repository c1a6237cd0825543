/* The tree against a plain list of its entries. */
#include "broadphase/tree_node.h"
#include "suite.h"
#include "support/leaves.h"
#include "support/validate_tree.h"

enum { MOST_ENTRIES = 20000, COPIES = 6 };

/* A leaf's id is its place in the list. The tree alone holds the leaves. */
typedef struct model {
    tree tree;
    size_t size;
    tree_entry entries[MOST_ENTRIES]; /* A free place has no leaf. */
} model;

static heap memory;
static ledger book;
static proxy_list found;
static model live, copies[COPIES];
static weft_tick now;
static dice luck;

static void set_up(void) {
    open_counted_heap(&memory, &book);
    found = (proxy_list){0};
    live.size = 0;
    for (int i = 0; i < COPIES; i++)
        copies[i].size = 0;
    now = 0;
    luck = (dice){1};
}

static void tear_down(void) {
    tree_release(&memory, &live.tree);
    for (int i = 0; i < COPIES; i++)
        tree_release(&memory, &copies[i].tree);
    list_free(&memory, &found);
    close_counted_heap(&memory, &book);
}

static cpBB square(cpVect centre, cpFloat half) {
    return cpBBNewForExtents(centre, half, half);
}

/* Corners are the points most likely to be lost to rounding. */
static cpVect a_corner(cpBB box) {
    return dice_one_in(&luck, 2) ? cpv(box.l, box.t) : cpv(box.r, box.b);
}

static tree_entry new_entry(size_t place, cpBB box, weft_tick expiry) {
    cpVect centre = cpBBCenter(box);
    return (tree_entry){leaf_new(&memory, place, (hull){&centre, 1, 0}), box, expiry};
}

static void put(size_t place, cpBB box, weft_tick expiry) {
    tree_entry old = place < live.size ? live.entries[place] : (tree_entry){0};
    tree_entry entry = new_entry(place, box, expiry);
    if (old.leaf && dice_one_in(&luck, 2)) {
        proxy_release(&memory, entry.leaf);
        entry.leaf = old.leaf;
        tree_replace(&memory, &live.tree, old.leaf, a_corner(old.box), entry);
    } else {
        if (old.leaf)
            tree_replace(&memory, &live.tree, old.leaf, a_corner(old.box), entry);
        else
            tree_insert(&memory, &live.tree, entry);
        proxy_release(&memory, entry.leaf);
    }
    live.entries[place] = entry;
    live.size += place == live.size;
}

static void drop(size_t place) {
    tree_entry *entry = &live.entries[place];
    assert_that(heap_ready(&memory));
    if (entry->leaf)
        tree_remove(&memory, &live.tree, entry->leaf, a_corner(entry->box));
    entry->leaf = NULL;
}

typedef cpBB layout(size_t i);

/* With fail_in, the allocator fails on that call. */
static bool put_many(layout *box_of, size_t count, size_t fail_in) {
    static tree_entry batch[MOST_ENTRIES];
    tree_entry *added = &live.entries[live.size];
    for (size_t i = 0; i < count; i++)
        batch[i] = added[i] = new_entry(live.size + i, box_of(live.size + i), WEFT_FOREVER);
    if (fail_in)
        ledger_fail_in(&book, fail_in);
    bool done = tree_insert_many(&memory, &live.tree, batch, count);
    book.fail_at = 0;
    for (size_t i = 0; i < count; i++)
        proxy_release(&memory, added[i].leaf);
    live.size += done ? count : 0;
    return done;
}

static void check_collect(const model *m, cpBB box) {
    found.count = 0;
    assert_that(tree_collect(&memory, &m->tree, box, &found));
    static uint8_t times[MOST_ENTRIES];
    memset(times, 0, m->size);
    for (size_t i = 0; i < found.count; i++) {
        assert_that(m->entries[found.items[i]->id].leaf == found.items[i]);
        times[found.items[i]->id]++;
    }
    for (size_t i = 0; i < m->size; i++) {
        cpBB exact = m->entries[i].box;
        if (!times[i]) {
            if (m->entries[i].leaf && cpBBIntersects(exact, box))
                ck_abort_msg("entry %zu was not collected", i);
            continue;
        }
        cpFloat rounding = 0x1p-22 * cpfmax(cpfmax(-exact.l, exact.r), cpfmax(-exact.b, exact.t));
        cpBB rounded = {exact.l - rounding, exact.b - rounding, exact.r + rounding, exact.t + rounding};
        assert_that(times[i] == 1 && cpBBIntersects(rounded, box));
    }
}

static void check(const model *m) {
    const char *fault = tree_validate(&m->tree, now);
    if (fault)
        ck_abort_msg("%s", fault);
    check_collect(m, (cpBB){-INFINITY, -INFINITY, INFINITY, INFINITY});
    assert_that(found.count == m->tree.count);
    for (int i = 0; i < 20 && m->size; i++) {
        tree_entry entry = m->entries[dice_below(&luck, (int)m->size)];
        check_collect(m, square(a_corner(entry.box), i % 2 * i));
        if (!entry.leaf)
            continue;
        tree_entry kept = tree_find(&m->tree, entry.leaf, a_corner(entry.box), now);
        assert_that(kept.leaf == entry.leaf && kept.expiry == entry.expiry);
        assert_that(cpBBContainsBB(kept.box, entry.box));
    }
}

static cpBB scattered(size_t i) {
    (void)i;
    cpVect centre = dice_point(&luck, 300);
    return square(centre, dice_between(&luck, 0, 2));
}

static cpBB in_a_line(size_t i) {
    return square(cpv((cpFloat)i, 0), 0.5);
}

static cpBB in_rows(size_t i) {
    size_t row = i / 100;
    return square(cpv((cpFloat)(i % 100), (cpFloat)row), 0.5);
}

static cpBB identical(size_t i) {
    (void)i;
    return square(cpv(3, 4), 1);
}

static cpBB huge_among_tiny(size_t i) {
    return square(dice_point(&luck, 300), i % 1000 == 999 ? 1000 : 0.01);
}

static cpBB ever_larger(size_t i) {
    return square(cpvzero, 1e-6 * pow(1.004, (cpFloat)i));
}

static cpBB ever_farther(size_t i) {
    return square(cpv(1e-20 * pow(2.1, (cpFloat)(i % 100)), (cpFloat)i * 1e-30), 0);
}

static cpBB remote(size_t i) {
    return square(cpvadd(dice_point(&luck, 300), i % 2 ? cpv(1e7, -1e7) : cpv(-1e12, 1e12)), 0.3);
}

static layout *const LAYOUTS[] = {scattered,       in_a_line,   in_rows,      identical,
                                  huge_among_tiny, ever_larger, ever_farther, remote};

static size_t nodes_met(const tree_node *node, cpBB box) {
    size_t count = 1;
    for (unsigned slots = slots_overlapping(node, box_limits(box)); slots; slots &= slots - 1) {
        if (node->levels[lowest_bit(slots)])
            count += nodes_met(as_node(node->children[lowest_bit(slots)]), box);
    }
    return count;
}

/* The nodes that searches round the leaves visit, as a multiple of those in a tree built anew. */
static cpFloat cost_against_a_new_tree(void) {
    static tree_entry batch[MOST_ENTRIES];
    memcpy(batch, live.entries, live.size * sizeof *batch);
    tree built = {0};
    ck_assert(tree_insert_many(&memory, &built, batch, live.size));
    size_t edited_cost = 0;
    size_t built_cost = 0;
    for (size_t i = 0; i < live.size; i += 7) {
        cpBB box = square(cpBBCenter(live.entries[i].box), 2);
        edited_cost += nodes_met(live.tree.root, box);
        built_cost += nodes_met(built.root, box);
    }
    tree_release(&memory, &built);
    return (cpFloat)edited_cost / (cpFloat)built_cost;
}

START_TEST(any_order_of_insertion_gives_a_shallow_good_tree) {
    for (size_t i = 0; i < 10000; i++)
        put(i, LAYOUTS[_i](i), WEFT_FOREVER);
    check(&live);
    ck_assert_uint_le(live.tree.level, LAYOUTS[_i] == ever_farther ? 20 : 9);
    ck_assert_double_le(cost_against_a_new_tree(), 2);
    for (size_t i = 0; i < live.size; i++) {
        drop(i);
        if (i % 2500 == 2400)
            check(&live);
    }
    ck_assert_ptr_null(live.tree.root);
}
END_TEST

START_TEST(a_bulk_build_holds_every_entry_and_takes_edits) {
    static const size_t counts[] = {0, 1, 2, 16, 17, 5000, 100, 4000};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        ck_assert(put_many(LAYOUTS[_i], counts[i], 0));
        check(&live);
    }
    for (size_t i = 0; i < live.size; i += 2) {
        drop(i);
        put(i + 1, LAYOUTS[_i](i), WEFT_FOREVER);
    }
    check(&live);
}
END_TEST

static void edit_at_random(int most) {
    size_t place = (size_t)dice_below(&luck, most);
    place = place < live.size ? place : live.size;
    weft_tick expiry = dice_one_in(&luck, 3) ? WEFT_FOREVER : now + dice_below(&luck, 1 << 20);
    cpBB old = live.entries[place].box;
    if (place < live.size && dice_one_in(&luck, 3))
        drop(place);
    else if (place < live.size && dice_one_in(&luck, 2))
        put(place, cpBBOffset(old, dice_point(&luck, 0.05)), expiry);
    else
        put(place, dice_one_in(&luck, 50) ? huge_among_tiny(999) : scattered(place), expiry);
}

static void copy_model(model *to, const model *from) {
    tree_release(&memory, &to->tree);
    to->tree = tree_retain(from->tree);
    to->size = from->size;
    memcpy(to->entries, from->entries, from->size * sizeof *to->entries);
}

START_TEST(copies_never_see_each_others_edits) {
    static const int sizes[] = {3, 12, 80, 1500};
    heap_enable_fault_injection(&memory);
    for (int round = 0; round < 600; round++) {
        for (int edits = 1 << dice_below(&luck, 8); edits; edits--)
            edit_at_random(sizes[_i]);
        model *other = &copies[dice_below(&luck, COPIES)];
        check(other);
        check(&live);
        if (other->size && dice_one_in(&luck, 4))
            copy_model(&live, other);
        else
            copy_model(other, &live);
    }
    ck_assert_uint_le(memory.most_taken, HEAP_RESERVE / 16);
}
END_TEST

START_TEST(exactly_the_expired_are_collected_as_ticks_wrap) {
    static const weft_tick starts[] = {0, (1LL << 30) - 50, (1LL << 31) - 50, (1LL << 40) - 50};
    now = starts[_i];
    for (size_t i = 0; i < 2000; i++)
        put(i, scattered(i), i % 5 ? now + dice_below(&luck, 40) : WEFT_FOREVER);
    for (; now < starts[_i] + 150; now += 1 + dice_below(&luck, 2)) {
        size_t due = 0;
        for (size_t i = 0; i < live.size; i++)
            due += live.entries[i].expiry <= now;
        found.count = 0;
        assert_that(tree_collect_expired(&memory, &live.tree, now, &found));
        assert_that(found.count == due);
        for (size_t i = 0; i < found.count; i++) {
            size_t place = found.items[i]->id;
            assert_that(live.entries[place].expiry <= now);
            put(place, scattered(place), now + 1 + dice_below(&luck, i % 50 ? 40 : (1 << 20) - 1));
        }
    }
    check(&live);
}
END_TEST

/* Straight paths in a walled square, by leaps as lazy bodies go and by creeping as rigid ones do. */
START_TEST(quality_lasts_under_churn) {
    enum { MOVERS = 2000 };
    static cpVect steps[MOVERS];
    cpFloat stride = _i ? 0.3 : 10;
    for (size_t i = 0; i < MOVERS; i++)
        steps[i] = cpvmult(cpvforangle(dice_between(&luck, 0, 7)), stride);
    ck_assert(put_many(scattered, MOVERS, 0));
    for (int round = 0; round < 400; round++) {
        for (size_t i = 0; i < MOVERS; i++) {
            cpVect at = cpvadd(cpBBCenter(live.entries[i].box), steps[i]);
            if (fabs(at.x) > 300 || fabs(at.y) > 300)
                steps[i] = cpvneg(steps[i]);
            put(i, square(at, 3), WEFT_FOREVER);
        }
    }
    check(&live);
    ck_assert_uint_le(live.tree.level, 7);
    ck_assert_double_le(cost_against_a_new_tree(), 1.6);
}
END_TEST

START_TEST(a_failed_bulk_insertion_changes_nothing) {
    ck_assert(put_many(scattered, 200, 0));
    heap_enable_fault_injection(&memory);
    size_t fail_in = 1;
    while (!put_many(scattered, _i ? 300 : 30, fail_in++))
        check(&live);
    ck_assert_uint_gt(fail_in, 30);
    check(&live);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("tree");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_set_timeout(tests, 120);
    tcase_add_loop_test(tests, any_order_of_insertion_gives_a_shallow_good_tree, 0, COUNT_OF(LAYOUTS));
    tcase_add_loop_test(tests, a_bulk_build_holds_every_entry_and_takes_edits, 0, COUNT_OF(LAYOUTS));
    tcase_add_loop_test(tests, copies_never_see_each_others_edits, 0, 4);
    tcase_add_loop_test(tests, exactly_the_expired_are_collected_as_ticks_wrap, 0, 4);
    tcase_add_loop_test(tests, quality_lasts_under_churn, 0, 2);
    tcase_add_loop_test(tests, a_failed_bulk_insertion_changes_nothing, 0, 2);
    Suite *suite = suite_create("tree");
    suite_add_tcase(suite, tests);
    return suite;
}
