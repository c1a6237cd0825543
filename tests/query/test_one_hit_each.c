/* weft_one_hit_each against a plain tally, and the material of what a query hits. */
#include "query/distinct_hits.h"
#include "suite.h"
#include "support/actors.h"
#include "support/saves.h"

#include <string.h>

enum { MOST_HITS = 600 };

START_TEST(the_first_hit_of_each_object_stays_even_without_memory) {
    static weft_hit hits[MOST_HITS];
    dice d = {3};
    for (int round = 0; round < 400; round++) {
        int count = dice_below(&d, round % 2 ? MOST_HITS : 40), expected[MOST_HITS];
        bool seen[MOST_HITS + 1] = {0};
        size_t kept = 0;
        for (int i = 0; i < count; i++) {
            int id = 1 + dice_below(&d, count);
            bool of_host = dice_one_in(&d, 8), hit = !dice_one_in(&d, 8);
            hits[i] =
                (weft_hit){.hit = hit, .shape_index = i, .id = (uint64_t)id + (of_host ? WEFT_HOST_ID : 0)};
            if (hit && (of_host || !seen[id]))
                expected[kept++] = i;
            seen[id] |= hit && !of_host;
        }
        ledger book = {.fail_at = (size_t)dice_below(&d, 4)};
        assert_that(kept == (book.fail_at ? keep_distinct_hits(hits, (size_t)count, ledger_allocator(&book))
                                          : weft_one_hit_each(hits, (size_t)count)));
        for (size_t i = 0; i < kept; i++)
            assert_that(hits[i].shape_index == expected[i]);
        assert_that(ledger_is_settled(&book));
    }
    assert_that(!weft_one_hit_each(NULL, 0) && !weft_one_hit_each(NULL, 2));
    ck_assert_str_eq(weft_last_error(), "weft_one_hit_each: hits is NULL, but count is 2");
}
END_TEST

static int material_of(weft_world *w, weft_hit hit) {
    weft_shape shape;
    assert_ok(weft_get_shape(w, hit.object, hit.shape_index, &shape));
    return shape.material;
}

static void assert_blast_meets(weft_world *w, cpFloat meter, int nearer, int farther) {
    weft_hit hits[8];
    ck_assert_uint_eq(weft_overlap(w, weft_circle(9 * meter), cpvzero, 0, (weft_scope){0}, hits, 8), 4);
    ck_assert_uint_eq(weft_one_hit_each(hits, 4), 2);
    assert_that(material_of(w, hits[0]) == nearer && material_of(w, hits[1]) == farther);
}

START_TEST(a_blast_meets_each_bodys_nearest_material_after_a_rollback_and_a_load) {
    for (int meter = 1; meter <= 64; meter *= 64) {
        weft_world_def def = {.units_per_meter = meter, .history = 4};
        weft_world *w = fixture_open(def), *loaded = fixture_open(def);
        weft_shape shapes[] = {{.kind = WEFT_CIRCLE, .a = {3 * meter, 0}, .radius = meter, .material = 5},
                               {.kind = WEFT_CIRCLE, .radius = meter, .material = INT32_MIN}};
        weft_object *first =
            fixture_body(w, (weft_body_def){.position = {2 * meter, 0}, .shapes = shapes, .shape_count = 2});
        fixture_body(
            w, (weft_body_def){
                   .kind = WEFT_RIGID, .position = {-6 * meter, 0}, .shapes = shapes, .shape_count = 2});
        fixture_step(w, 2);
        uint64_t before = weft_hash(w);
        shapes[1].material = INT32_MAX;
        assert_ok(weft_set_shape(w, first, 1, shapes[1]));
        assert_that(weft_hash(w) != before);
        copy_by_saving(w, loaded, NULL, 0);
        assert_blast_meets(loaded, meter, INT32_MAX, 5);
        assert_ok(weft_promote(w, weft_past(w, 1)));
        assert_blast_meets(w, meter, INT32_MIN, 5);
        fixture_close(w);
        fixture_close(loaded);
    }
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("one hit each", the_first_hit_of_each_object_stays_even_without_memory,
                    a_blast_meets_each_bodys_nearest_material_after_a_rollback_and_a_load);
}
