/* Rays in the cases that engines get wrong, each in every frame of support/stage.h. */
#include "suite.h"
#include "support/stage.h"

#include <math.h>

/* Every way to ask must agree. */
static weft_hit trace(const stage *s, weft_ray ray) {
    weft_hit hit = weft_raycast(s->w, ray), first = {0}, batched;
    assert_that(weft_raycast_any(s->w, ray) == hit.hit);
    assert_that((weft_raycast_all(s->w, ray, &first, 1) > 0) == hit.hit);
    assert_that(!hit.hit || (first.alpha == hit.alpha && first.id == hit.id));
    assert_ok(weft_raycast_many(s->w, &ray, &batched, 1));
    assert_that(batched.hit == hit.hit && batched.alpha == hit.alpha && batched.id == hit.id);
    assert_that(hit.hit || (hit.alpha == 1 && cpveql(hit.point, ray.to) && !hit.object && !hit.shape));
    assert_near(hit.distance, hit.alpha * cpvdist(ray.from, ray.to), s->slack * s->scale);
    return stage_hit_back(s, hit);
}

static weft_hit thin(const stage *s, cpVect from, cpVect to) {
    return trace(s, stage_ray(s, from, to, 0));
}

static void check_hit(source_line at, const stage *s, weft_hit hit, cpFloat alpha, cpVect point,
                      cpVect normal) {
    check_true(at, hit.hit, "hit.hit");
    check_near(at, hit.alpha, alpha, s->slack);
    check_vect_near(at, hit.point, point, s->slack);
    check_vect_near(at, hit.normal, normal, s->slack);
}
#define assert_hit(s, hit, alpha, point, normal) check_hit(HERE, s, hit, alpha, point, normal)

/* Each has its top at (2, 4) and its left side at (0, 2), and is nearer to (1, 2) there than elsewhere. */
static figure shape_around(int kind) {
    figure rounded = figure_box(cpv(0.5, 0.5), cpv(3.5, 3.5));
    rounded.radius = 0.5;
    const figure shapes[] = {figure_box(cpv(0, 0), cpv(4, 4)), figure_circle(cpv(2, 2), 2), rounded,
                             figure_segment(cpv(2, 2), cpv(3, 2), 2)};
    return shapes[kind];
}

START_TEST(a_ray_that_starts_inside_hits_at_its_origin) {
    stage *s = stage_open(_i, (weft_world_def){0});
    for (int kind = 0; kind < 4; kind++) {
        prop p = stage_prop(s, shape_around(kind));
        assert_that(prop_is(p, thin(s, cpv(1, 2), cpv(9, 2))));
        assert_hit(s, thin(s, cpv(1, 2), cpv(9, 2)), 0, cpv(1, 2), cpv(-1, 0));
        assert_hit(s, thin(s, cpv(1, 2), cpv(-9, 2)), 0, cpv(1, 2), cpv(-1, 0));
        assert_hit(s, trace(s, stage_ray(s, cpv(1, 2), cpv(9, 2), 0.5)), 0, cpv(1, 2), cpv(-1, 0));
        stage_remove(s, p);
    }
    stage_close(s);
}
END_TEST

START_TEST(a_ray_from_a_surface_hits_only_if_it_heads_in) {
    stage *s = stage_open(_i, (weft_world_def){0});
    for (int kind = 0; kind < 4; kind++) {
        prop p = stage_prop(s, shape_around(kind));
        for (int thick = 0; thick < 2; thick++) {
            cpFloat radius = 0.5 * thick;
            cpVect from = {2, 4 + radius};
            assert_hit(s, trace(s, stage_ray(s, from, cpv(2, -1), radius)), 0, cpv(2, 4), cpv(0, 1));
            assert_that(!trace(s, stage_ray(s, from, cpv(2, 9), radius)).hit);
            assert_that(!trace(s, stage_ray(s, from, cpv(9, from.y), radius)).hit);
            assert_that(!trace(s, stage_ray(s, from, cpv(-9, from.y), radius)).hit);
        }
        stage_remove(s, p);
    }
    stage_close(s);
}
END_TEST

START_TEST(a_ray_of_no_length_is_a_point) {
    stage *s = stage_open(_i, (weft_world_def){0});
    for (int kind = 0; kind < 4; kind++) {
        prop p = stage_prop(s, shape_around(kind));
        weft_hit hit = thin(s, cpv(1, 1), cpv(1, 1));
        assert_that(hit.hit && hit.alpha == 0);
        assert_near(cpvlength(hit.normal), 1, 1e-12);
        assert_near(cpvlength(thin(s, cpv(2, 2), cpv(2, 2)).normal), 1, 1e-12);
        assert_that(!thin(s, cpv(5, 5), cpv(5, 5)).hit);
        assert_that(trace(s, stage_ray(s, cpv(5, 5), cpv(5, 5), 3)).hit);
        stage_remove(s, p);
    }
    stage_close(s);
}
END_TEST

START_TEST(a_thick_ray_hits_what_its_centre_line_misses) {
    stage *s = stage_open(_i, (weft_world_def){0});
    const figure shapes[] = {figure_box(cpv(4, 1), cpv(6, 3)), figure_segment(cpv(4, 1), cpv(5, 4), 0),
                             figure_circle(cpv(4.8, 1.6), 1), figure_segment(cpv(4.8, 1.6), cpv(7, 3), 1)};
    for (size_t kind = 0; kind < COUNT_OF(shapes); kind++) {
        prop p = stage_prop(s, shapes[kind]);
        assert_hit(s, trace(s, stage_ray(s, cpv(0, 0.4), cpv(10, 0.4), 1)), 0.32, cpv(4, 1), cpv(-0.8, -0.6));
        assert_that(!thin(s, cpv(0, 0.4), cpv(10, 0.4)).hit);
        stage_remove(s, p);
    }
    stage_close(s);
}
END_TEST

START_TEST(no_ray_leaks_through_a_corner) {
    stage *s = stage_open(_i, (weft_world_def){0});
    prop box = stage_prop(s, figure_box(cpv(1, 1), cpv(2, 2)));
    assert_near(thin(s, cpv(-1, -1), cpv(5, 5)).alpha, 1.0 / 3, s->slack);
    stage_remove(s, box);

    dice d = {1};
    for (int round = 0; round < 40; round++) {
        figure f = figure_random(&d, round % 2 ? FIGURE_POLYGON : FIGURE_TURNED_BOX, 3);
        prop p = stage_prop(s, f);
        for (int i = 0; i < f.count; i++) {
            cpVect corner = f.vertices[i];
            cpVect within = cpvlerp(f.vertices[(i + 1) % f.count], f.vertices[(i + f.count - 1) % f.count],
                                    dice_between(&d, 0.2, 0.8));
            weft_hit hit = thin(s, cpvlerp(corner, within, -1), cpvlerp(corner, within, 3));
            assert_near(hit.alpha, 0.25, 100 * s->slack);
        }
        stage_remove(s, p);
    }
    stage_close(s);
}
END_TEST

START_TEST(no_ray_leaks_down_a_seam) {
    stage *s = stage_open(_i, (weft_world_def){0});
    prop first = stage_prop(s, figure_box(cpv(0, 0), cpv(1, 1)));
    stage_prop(s, figure_box(cpv(1, 0), cpv(2, 1)));
    weft_hit hit = thin(s, cpv(1, 4), cpv(1, -6));
    assert_hit(s, hit, 0.3, cpv(1, 1), cpv(0, 1));
    assert_that(!s->upright || prop_is(first, hit));

    stage_prop(s, figure_segment(cpv(10, 0), cpv(11.3, 0.7), 0));
    stage_prop(s, figure_segment(cpv(11.3, 0.7), cpv(13, 0.1), 0));
    dice d = {2};
    for (int i = 0; i < 200; i++) {
        cpVect away = {dice_between(&d, -1, 1), dice_between(&d, 1, 9)};
        assert_near(thin(s, cpvadd(cpv(11.3, 0.7), away), cpvsub(cpv(11.3, 0.7), away)).alpha, 0.5, s->slack);
    }
    stage_close(s);
}
END_TEST

START_TEST(a_thin_ray_counts_a_graze_and_a_thick_one_glides) {
    stage *s = stage_open(_i, (weft_world_def){0});
    for (int x = 0; x < 20; x++)
        stage_prop(s, figure_box(cpv(x, -1), cpv(x + 1, 0)));
    assert_that(!trace(s, stage_ray(s, cpv(-5, 0.5), cpv(25, 0.5), 0.5)).hit);
    assert_that(!trace(s, stage_ray(s, cpv(3, 0.5), cpv(25, 0.5), 0.5)).hit);
    assert_that(trace(s, stage_ray(s, cpv(-5, 0.49999), cpv(25, 0.49999), 0.5)).hit);
    if (s->upright)
        assert_near(thin(s, cpv(-5, 0), cpv(5, 0)).alpha, 0.5, s->slack);
    stage_close(s);
}
END_TEST

START_TEST(ties_go_to_the_lower_id_and_then_to_the_host) {
    stage *s = stage_open(_i, (weft_world_def){0});
    figure box = figure_box(cpv(0, 0), cpv(1, 1));
    s->hosted = true;
    prop order[4] = {[2] = stage_prop(s, box)};
    order[3] = stage_prop(s, box);
    s->hosted = false;
    order[0] = stage_prop(s, box);
    order[1] = stage_prop(s, box);
    weft_ray ray = stage_ray(s, cpv(-1, 0.5), cpv(3, 0.5), 0);
    weft_hit hits[4];
    assert_that(weft_raycast_all(s->w, ray, hits, 4) == 4);
    for (int i = 0; i < 4; i++) {
        assert_that(prop_is(order[i], hits[i]) && (hits[i].id >= WEFT_HOST_ID) == (i >= 2));
        assert_that(prop_is(order[i], trace(s, ray)));
        stage_remove(s, order[i]);
    }
    stage_close(s);
}
END_TEST

START_TEST(a_scope_leaves_out_what_it_names) {
    stage *s = stage_open(_i, (weft_world_def){0});
    prop sensor = stage_prop_with(s, figure_circle(cpv(2, 0), 0.5), (weft_shape){.sensor = true});
    prop near = stage_prop_with(s, figure_circle(cpv(4, 0), 0.5), (weft_shape){.filter = {7, 2, 8}});
    weft_object *far = stage_mover(s, figure_circle(cpvzero, 0.5), cpv(6, 0), cpvzero, WEFT_STOP);
    weft_ray ray = stage_ray(s, cpvzero, cpv(9, 0), 0);
    assert_that(prop_is(near, trace(s, ray)));
    ray.scope.sensors = true;
    assert_that(prop_is(sensor, trace(s, ray)));
    const weft_scope scopes[] = {{.filter.group = 7},
                                 {.filter.ignores = 2},
                                 {.filter.categories = 8},
                                 {.ignore = near.object, .ignore_body = cpSpaceGetStaticBody(s->space)}};
    for (size_t i = 0; i < COUNT_OF(scopes); i++) {
        ray.scope = scopes[i];
        assert_that(trace(s, ray).object == far);
    }
    stage_close(s);
}
END_TEST

START_TEST(a_one_way_shape_stops_rays_from_its_side_only) {
    stage *s = stage_open(_i, (weft_world_def){0});
    stage_body(s, figure_box(cpv(-2, -1), cpv(2, 0)), (weft_body_def){WEFT_STATIC, .shape.one_way = {0, 3}});
    for (int thick = 0; thick < 2; thick++) {
        cpFloat radius = 0.25 * thick;
        assert_that(trace(s, stage_ray(s, cpv(0, 3), cpv(0, -3), radius)).hit);
        assert_that(!trace(s, stage_ray(s, cpv(0, -3), cpv(0, 3), radius)).hit);
        assert_that(!trace(s, stage_ray(s, cpv(-5, -0.5), cpv(5, -0.5), radius)).hit);
        assert_that(!trace(s, stage_ray(s, cpv(0, -0.1), cpv(0, -3), radius)).hit);
    }
    stage_close(s);
}
END_TEST

Suite *test_suite(void) {
    const TTest *const tests[] = {a_ray_that_starts_inside_hits_at_its_origin,
                                  a_ray_from_a_surface_hits_only_if_it_heads_in,
                                  a_ray_of_no_length_is_a_point,
                                  a_thick_ray_hits_what_its_centre_line_misses,
                                  no_ray_leaks_through_a_corner,
                                  no_ray_leaks_down_a_seam,
                                  a_thin_ray_counts_a_graze_and_a_thick_one_glides,
                                  ties_go_to_the_lower_id_and_then_to_the_host,
                                  a_scope_leaves_out_what_it_names,
                                  a_one_way_shape_stops_rays_from_its_side_only};
    return stage_suite("rays", tests, COUNT_OF(tests));
}
