/* Shape casts, overlaps, nearest points and all hits along a ray, in every frame of support/stage.h. */
#include "suite.h"
#include "support/stage.h"

#include <math.h>

static weft_hit cast(const stage *s, figure f, cpVect from, cpVect to) {
    f = stage_figure(s, f);
    return stage_hit_back(s, weft_shapecast(s->w, figure_shape(&f), 0, stage_ray(s, from, to, 0)));
}

static size_t overlap(const stage *s, figure f, cpVect at, weft_hit *hits, size_t capacity) {
    f = stage_figure(s, f);
    return weft_overlap(s->w, figure_shape(&f), stage_point(s, at), 0, (weft_scope){0}, hits, capacity);
}

static weft_hit nearest(const stage *s, cpVect at, cpFloat reach) {
    return stage_hit_back(s, weft_nearest(s->w, stage_point(s, at), reach * s->scale, (weft_scope){0}));
}

/* Each reaches down to y -1. */
static figure standing(int kind) {
    const figure shapes[] = {figure_circle(cpvzero, 1),
                             figure_box(cpv(-1, -1), cpv(1, 1)),
                             figure_segment(cpv(0, -0.5), cpv(0, 1), 0.5),
                             figure_segment(cpv(-1, -1), cpv(1, -1), 0),
                             {3, 0, {{0, -1}, {1, 1}, {-1, 1}}}};
    return shapes[kind];
}

START_TEST(a_cast_from_rest_hits_only_if_it_heads_in) {
    stage *s = stage_open(_i, (weft_world_def){0});
    prop floor = stage_prop(s, figure_box(cpv(-10, -1), cpv(10, 0)));
    for (int kind = 0; kind < 5; kind++) {
        assert_that(!cast(s, standing(kind), cpv(0, 1), cpv(5, 1)).hit);
        assert_that(!cast(s, standing(kind), cpv(0, 1), cpv(0, 5)).hit);
        assert_that(!cast(s, standing(kind), cpv(0, 1), cpv(0, 1)).hit);
        assert_that(!cast(s, standing(kind), cpv(0, 5), cpv(0, 1)).hit);
        weft_hit hit = cast(s, standing(kind), cpv(0, 1), cpv(0, 0));
        assert_that(prop_is(floor, hit) && hit.alpha == 0);
        assert_vect_near(hit.normal, cpv(0, 1), s->slack);
        hit = cast(s, standing(kind), cpv(0, 4), cpv(8, -2));
        assert_near(hit.alpha, 0.5, s->slack);
        assert_near(hit.distance, 5, s->slack);
        assert_vect_near(hit.point, cpv(4, 0), s->slack);
    }
    stage_close(s);
}
END_TEST

START_TEST(a_cast_glides_over_tiles_and_lands_on_their_tops) {
    stage *s = stage_open(_i, (weft_world_def){0});
    for (int x = 19; x >= 0; x--)
        stage_prop(s, figure_box(cpv(x, -1), cpv(x + 1, 0)));
    for (int kind = 0; kind < 5; kind++)
        assert_that(!cast(s, standing(kind), cpv(-3, 1), cpv(23, 1)).hit);
    for (int x = 3; x < 17; x++)
        for (int height = 0; height < 2; height++)
            for (int side = -1; side <= 1; side += 2) {
                cpVect from = {x - 0.5 * side * height, 1 + height};
                weft_hit hit = cast(s, standing(1), from, cpvadd(from, cpv(side, -2)));
                assert_near(hit.alpha, 0.5 * height, s->slack);
                assert_vect_near(hit.normal, cpv(0, 1), s->slack);
            }
    stage_close(s);
}
END_TEST

START_TEST(a_cast_is_turned_by_its_angle_and_grown_by_its_path) {
    stage *s = stage_open(_i, (weft_world_def){0});
    stage_prop(s, figure_segment(cpv(-10, 0), cpv(10, 0), 0));
    weft_shape plank = weft_box(4 * s->scale, 1 * s->scale);
    weft_ray path = stage_ray(s, cpv(0, 10), cpv(0, 0), 0.25);
    assert_near(weft_shapecast(s->w, plank, cpvtoangle(s->turn), path).alpha, 0.925, s->slack);
    assert_near(weft_shapecast(s->w, plank, cpvtoangle(s->turn) + CP_PI / 2, path).alpha, 0.775, s->slack);
    stage_close(s);
}
END_TEST

START_TEST(a_cast_that_starts_inside_gives_the_shortest_way_out) {
    stage *s = stage_open(_i, (weft_world_def){0});
    stage_prop(s, figure_box(cpv(-10, -5), cpv(10, 0)));
    for (int kind = 0; kind < 5; kind++) {
        weft_hit hit = cast(s, standing(kind), cpv(2, 0.5), cpv(9, 7));
        assert_that(hit.hit && hit.alpha == 0);
        assert_vect_near(hit.normal, cpv(0, 1), s->slack);
    }
    stage_close(s);
}
END_TEST

START_TEST(touching_is_not_overlapping) {
    stage *s = stage_open(_i, (weft_world_def){0});
    prop floor = stage_prop(s, figure_box(cpv(-10, -5), cpv(10, 0)));
    for (int kind = 0; kind < 5; kind++) {
        weft_hit hit;
        assert_that(overlap(s, standing(kind), cpv(0, 1), &hit, 1) == 0);
        assert_that(overlap(s, standing(kind), cpv(0, 0.9999), &hit, 1) == 1 && prop_is(floor, hit));
        hit = stage_hit_back(s, hit);
        assert_vect_near(hit.normal, cpv(0, 1), s->slack);
        assert_near(hit.distance, 0.9999, s->slack);
    }
    stage_close(s);
}
END_TEST

START_TEST(lists_count_everything_and_keep_the_nearest) {
    stage *s = stage_open(_i, (weft_world_def){0});
    prop row[40];
    for (int i = 0; i < 40; i++)
        row[i * 7 % 40] = stage_prop(s, figure_circle(cpv(2 + i * 7 % 40, 0), 0.25));
    figure all = figure_circle(cpvzero, 50);
    weft_ray ray = stage_ray(s, cpvzero, cpv(50, 0), 0);
    assert_that(overlap(s, all, cpvzero, NULL, 0) == 40 && weft_raycast_all(s->w, ray, NULL, 0) == 40);
    weft_hit along[6] = {0}, within[6] = {0};
    assert_that(overlap(s, all, cpvzero, within, 5) == 40 && weft_raycast_all(s->w, ray, along, 5) == 40);
    for (int i = 0; i < 5; i++) {
        assert_that(prop_is(row[i], along[i]) && prop_is(row[i], within[i]));
        assert_near(along[i].distance / s->scale, 1.75 + i, s->slack);
        assert_near(within[i].distance / s->scale, 1.75 + i, s->slack);
    }
    assert_that(!along[5].hit && !within[5].hit);
    stage_close(s);
}
END_TEST

START_TEST(the_nearest_surface_is_found_from_outside_inside_and_on_it) {
    stage *s = stage_open(_i, (weft_world_def){0});
    assert_that(!nearest(s, cpvzero, INFINITY).hit);
    prop box = stage_prop(s, figure_box(cpv(0, 0), cpv(4, 4)));
    stage_prop(s, figure_circle(cpv(1, 2), 0.5));
    const struct {
        cpVect from, point, normal;
        cpFloat distance;
    } cases[] = {{{7, 8}, {4, 4}, {0.6, 0.8}, 5},
                 {{2, 4}, {2, 4}, {0, 1}, 0},
                 {{1, 2.1}, {0, 2.1}, {-1, 0}, -1},
                 {{2, -1e5}, {2, 0}, {0, -1}, 1e5}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        weft_hit hit = nearest(s, cases[i].from, INFINITY);
        cpFloat slack = s->slack * (1 + fabs(cases[i].distance));
        assert_that(prop_is(box, hit) && hit.alpha == 0);
        assert_near(hit.distance, cases[i].distance, slack);
        assert_vect_near(hit.point, cases[i].point, slack);
        assert_vect_near(hit.normal, cases[i].normal, s->slack);
    }
    assert_that(nearest(s, cpv(7, 8), 5.001).hit && !nearest(s, cpv(7, 8), 4.999).hit);
    stage_close(s);
}
END_TEST

START_TEST(a_hit_names_the_shape_of_a_body_with_several) {
    stage *s = stage_open(_i, (weft_world_def){0});
    weft_shape shapes[3];
    for (int i = 0; i < 3; i++)
        shapes[i] = (weft_shape){WEFT_CIRCLE, .a = {3 * i * s->scale, 0}, .radius = s->scale};
    weft_object *body = fixture_body(s->w, (weft_body_def){.kind = s->hosted ? WEFT_STATIC : WEFT_LAZY,
                                                           .position = s->origin,
                                                           .angle = cpvtoangle(s->turn),
                                                           .shapes = shapes,
                                                           .shape_count = 3});
    for (int i = 0; i < 3; i++) {
        weft_hit hits[3] = {cast(s, standing(0), cpv(3 * i, 5), cpv(3 * i, 0)), nearest(s, cpv(3 * i, 5), 9)};
        assert_that(overlap(s, standing(0), cpv(3 * i, 1), &hits[2], 1) == 1);
        for (int j = 0; j < 3; j++)
            assert_that(hits[j].object == body && hits[j].shape_index == i &&
                        hits[j].id == weft_id(s->w, body));
    }
    stage_close(s);
}
END_TEST

Suite *test_suite(void) {
    const TTest *const tests[] = {a_cast_from_rest_hits_only_if_it_heads_in,
                                  a_cast_glides_over_tiles_and_lands_on_their_tops,
                                  a_cast_is_turned_by_its_angle_and_grown_by_its_path,
                                  a_cast_that_starts_inside_gives_the_shortest_way_out,
                                  touching_is_not_overlapping,
                                  lists_count_everything_and_keep_the_nearest,
                                  the_nearest_surface_is_found_from_outside_inside_and_on_it,
                                  a_hit_names_the_shape_of_a_body_with_several};
    return stage_suite("casts", tests, COUNT_OF(tests));
}
