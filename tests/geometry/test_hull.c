/* Which shapes are accepted, and the hulls that they become. */
#include "geometry/hull.h"
#include "suite.h"
#include "support/figure.h"
#include "support/fixture.h"

#include <math.h>
#include <string.h>

#define OUTLINE(...)                                                     \
    {                                                                    \
        .kind = WEFT_POLYGON, .vertices = (const cpVect[]){__VA_ARGS__}, \
        .vertex_count = sizeof((cpVect[]){__VA_ARGS__}) / sizeof(cpVect) \
    }

static const struct {
    weft_shape shape;
    const char *cause;
} refused[] = {
    {{.radius = 1}, "kind is 0"},
    {{.kind = WEFT_CIRCLE, .radius = -1}, "radius is -1; it must be 0 or more"},
    {{.kind = WEFT_CIRCLE, .radius = NAN}, "radius is nan"},
    {{.kind = WEFT_CIRCLE, .radius = 2e12}, "radius is 2e+12"},
    {{.kind = WEFT_CIRCLE, .a = {INFINITY, 0}}, "a is (inf, 0)"},
    {{.kind = WEFT_SEGMENT, .b = {0, -1e13}}, "b is (0, -1e+13)"},
    {{.kind = WEFT_CIRCLE, .friction = -1}, "friction is -1"},
    {{.kind = WEFT_CIRCLE, .elasticity = -1}, "elasticity is -1"},
    {{.kind = WEFT_CIRCLE, .one_way = {NAN, 1}}, "one_way is"},
    {{.kind = WEFT_BOX, .b = {3, 0}}, "no area"},
    {{.kind = WEFT_POLYGON, .vertex_count = 3}, "vertices is NULL"},
    {{.kind = WEFT_POLYGON, .vertex_count = WEFT_MAX_VERTICES + 1}, "vertex_count is 257"},
    {OUTLINE({0, 0}, {1, 0}), "vertex_count is 2"},
    {OUTLINE({0, 0}, {1, 0}, {NAN, 1}), "vertices[2] is"},
    {OUTLINE({0, 0}, {0.1, 0.3}, {0.3, 0.9}), "no area"},
    {OUTLINE({1, 1}, {1, 1}, {1, 1}), "no area"},
    {OUTLINE({0, 0}, {2, 0}, {2, 2}, {1, 1.99}, {0, 2}), "concave at vertex 3"},
    {OUTLINE({0, 2}, {1, 1}, {2, 2}, {2, 0}, {0, 0}), "concave at vertex 1"},
    {OUTLINE({0, 0}, {1, 1}, {1, 0}, {0, 1}), "cross themselves"},
    {OUTLINE({0, 10}, {-6, -8}, {9.5, 3}, {-9.5, 3}, {6, -8}), "cross themselves"},
    {OUTLINE({0, 0}, {1, 0}, {0, 1}, {0, 0}, {1, 0}, {0, 1}), "cross themselves"},
    {OUTLINE({0, 0}, {3, 0}, {2, 0}, {0, 2}), "double back at vertex 1"},
};

START_TEST(a_bad_shape_is_refused_with_its_cause) {
    ck_assert_int_eq(shape_check(&refused[_i].shape), WEFT_ERR_ARGUMENT);
    ck_assert_msg(strstr(weft_last_error(), refused[_i].cause), "%s", weft_last_error());
}
END_TEST

static hull place(weft_shape shape, cpVect position, cpFloat angle, cpVect *room) {
    assert_ok(shape_check(&shape));
    hull h = shape_place(&shape, position, cpvforangle(angle), room);
    assert_that(h.count >= 1 && h.count <= shape_vertex_room(&shape));
    for (uint32_t i = 0; h.count > 2 && i < h.count; i++) {
        cpVect at = h.vertices[(i + 1) % h.count];
        assert_that(cpvcross(cpvsub(at, h.vertices[i]), cpvsub(h.vertices[(i + 2) % h.count], at)) > 0);
    }
    return h;
}

START_TEST(winding_repeats_and_collinear_vertices_make_no_difference) {
    dice d = {1};
    for (int round = 0; round < 5000; round++) {
        figure f = figure_random(&d, round % 2 ? FIGURE_POLYGON : FIGURE_BOX, 2);
        cpVect outline[3 * FIGURE_MAX_VERTICES], given[3 * FIGURE_MAX_VERTICES],
            room[3 * FIGURE_MAX_VERTICES];
        int count = 0;
        for (int i = 0; i < f.count; i++) {
            outline[count++] = f.vertices[i];
            if (dice_one_in(&d, 3))
                outline[count++] = f.vertices[i];
            if (dice_one_in(&d, 2))
                outline[count++] = cpvlerp(f.vertices[i], f.vertices[(i + 1) % f.count], 0.3);
        }
        int first = dice_below(&d, 3 * FIGURE_MAX_VERTICES), stride = dice_one_in(&d, 2) ? 1 : count - 1;
        for (int i = 0; i < count; i++)
            given[i] = outline[(first + i * stride) % count];
        cpVect position = dice_point(&d, dice_one_in(&d, 2) ? 1 : 1e7);
        cpFloat angle = dice_one_in(&d, 2) ? 0 : dice_between(&d, 0, 7);
        hull h = place(weft_polygon(given, count, 0), position, angle, room);
        f = figure_placed(f, position, angle);
        for (int i = 0; i < f.count; i++) {
            cpFloat least = INFINITY;
            for (uint32_t j = 0; j < h.count; j++)
                least = cpfmin(least, cpvdist(f.vertices[i], h.vertices[j]));
            assert_near(least, 0, 0);
        }
    }
}
END_TEST

START_TEST(flat_shapes_become_segments_and_circles) {
    cpVect room[4];
    weft_shape flat = weft_box(4, 0), dot = weft_box(0, 0);
    flat.radius = dot.radius = 1;
    hull h = place(flat, cpv(1, 1), 0, room);
    cpBB box = hull_bounds(h);
    ck_assert(h.count == 2 && box.l == -2 && box.b == 0 && box.r == 4 && box.t == 2);
    ck_assert_uint_eq(place(flat, cpv(1e7, 1), 0.3, room).count, 2);
    ck_assert_uint_eq(place(dot, cpvzero, 1, room).count, 1);
    ck_assert_uint_eq(place(weft_segment(cpv(2, 3), cpv(2, 3), 0), cpvzero, 1, room).count, 1);
    ck_assert_uint_eq(place(weft_box(1e-9, 1e-9), cpv(1e12, 1e12), 1, room).count, 1);
    ck_assert_uint_eq(place(weft_box(-2, 1), cpvzero, 1, room).count, 4);
}
END_TEST

START_TEST(chipmunks_filter_without_categories_meets_nothing) {
    weft_filter some = weft_filter_from(cpShapeFilterNew(7, 2, 5));
    ck_assert(some.group == 7 && some.categories == 2 && some.ignores == ~(cpBitmask)5);
    ck_assert(weft_filter_from(cpShapeFilterNew(0, 0, CP_ALL_CATEGORIES)).ignores == CP_ALL_CATEGORIES);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("hull");
    TCase *tests = tcase_create("hull");
    tcase_add_loop_test(tests, a_bad_shape_is_refused_with_its_cause, 0, COUNT_OF(refused));
    tcase_add_test(tests, winding_repeats_and_collinear_vertices_make_no_difference);
    tcase_add_test(tests, flat_shapes_become_segments_and_circles);
    tcase_add_test(tests, chipmunks_filter_without_categories_meets_nothing);
    suite_add_tcase(suite, tests);
    return suite;
}
