/* The exact test of thin rays: against arithmetic, and against distances found by brute force. */
#include "suite.h"
#include "support/test_broadphase.h"

static const cpVect PLACES[] = {{0, 0}, {1000.1, -333.3}, {-1e7, 1e7}, {1e12 - 100, -1e12 + 100}};

static cpFloat rounding_at(cpVect place) {
    return 1e-9 + 1e-14 * cpvlength(place);
}

static weft_hit shoot(cpVect from, cpVect to) {
    return broadphase_trace((weft_ray){.from = from, .to = to});
}

static figure any_figure_at(cpVect place) {
    figure f = figure_any(&set.luck, 3);
    return figure_placed(f, cpvadd(place, dice_point(&set.luck, 1)), 0);
}

static cpVect any_direction(void) {
    return cpvforangle(dice_between(&set.luck, 0, 2 * CP_PI));
}

typedef struct known_case {
    cpVect from, to;
    cpFloat alpha; /* Negative for a miss. */
    cpVect normal;
} known_case;

/* Exact quarter turns, so that every side gets each case. */
static void check_cases(const figure *figures, size_t figure_count, const known_case *cases, size_t count,
                        cpVect place) {
    static const cpVect turns[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    place = cpv(round(place.x), round(place.y));
    for (size_t turn = 0; turn < COUNT_OF(turns); turn++) {
        for (size_t i = 0; i < figure_count; i++) {
            figure f = figures[i];
            for (int v = 0; v < f.count; v++)
                f.vertices[v] = cpvadd(place, cpvrotate(f.vertices[v], turns[turn]));
            broadphase_add(f);
        }
        for (const known_case *c = cases; c < cases + count; c++) {
            cpVect from = cpvadd(place, cpvrotate(c->from, turns[turn]));
            cpVect to = cpvadd(place, cpvrotate(c->to, turns[turn]));
            weft_hit hit = shoot(from, to);
            ck_assert_msg(hit.hit == (c->alpha >= 0), "case %d, turn %zu", (int)(c - cases), turn);
            if (!hit.hit)
                continue;
            assert_that(hit.id == 1);
            assert_near(hit.alpha, c->alpha, 1e-15);
            assert_near(hit.distance, c->alpha * cpvdist(from, to), 1e-14);
            assert_vect_near(hit.point, cpvadd(from, cpvmult(cpvsub(to, from), c->alpha)),
                             rounding_at(place));
            assert_vect_near(hit.normal, cpvrotate(c->normal, turns[turn]), 1e-15);
        }
        broadphase_clear();
    }
}

START_TEST(a_box_answers_as_the_manual_says) {
    static const known_case cases[] = {
        {{1, 2}, {9, 2}, 0, {-1, 0}},         /* Starts inside. */
        {{2, 4}, {2, -1}, 0, {0, 1}},         /* Starts on a face. */
        {{2, 4}, {2, 9}, -1},                 /* Leaves it, */
        {{2, 4}, {9, 4}, -1},                 /* runs along it, */
        {{2, 4}, {2, 4}, -1},                 /* stays on it. */
        {{1, 2}, {1, 2}, 0, {-1, 0}},         /* No length, inside, */
        {{5, 5}, {5, 5}, -1},                 /* and outside. */
        {{2, 9}, {2, 4}, 1, {0, 1}},          /* Ends on a face. */
        {{-2, 4}, {6, 4}, 0.25, {-1, 0}},     /* Grazes a face, */
        {{-2, 3}, {6, 7}, 0.25, {-1, 0}},     /* and a corner. */
        {{-2, -1}, {4, 2}, 1.0 / 3, {-1, 0}}, /* Through a corner. */
        {{4, 4}, {3, 5}, -1},                 /* Leaves a corner. */
    };
    figure box = figure_box(cpvzero, cpv(4, 4));
    check_cases(&box, 1, cases, COUNT_OF(cases), PLACES[_i]);
}
END_TEST

START_TEST(a_seam_belongs_to_the_first_box) {
    static const known_case cases[] = {{{1, 4}, {1, -6}, 0.3, {0, 1}}, {{1, 1}, {1, -6}, 0, {0, 1}}};
    figure boxes[] = {figure_box(cpvzero, cpv(1, 1)), figure_box(cpv(1, 0), cpv(2, 1)),
                      figure_box(cpvzero, cpv(1, 1))};
    check_cases(boxes, 2, cases, COUNT_OF(cases), PLACES[_i]);
    check_cases(boxes + 1, 2, cases, COUNT_OF(cases), PLACES[_i]);
}
END_TEST

START_TEST(segments_circles_and_points_count_a_graze) {
    static const known_case at_segment[] = {
        {{1, 2}, {1, -2}, 0.5, {0, 1}}, {{1, -2}, {1, 2}, 0.5, {0, -1}},
        {{4, 2}, {4, -2}, 0.5, {0, 1}}, {{-2, 0}, {6, 0}, 0.25, {-1, 0}},
        {{1, 0}, {1, 2}, -1},           {{1, 0}, {3, 0}, -1},
        {{5, 0}, {9, 0}, -1},
    };
    static const known_case at_round[] = {
        {{-4, 1}, {4, 1}, 0.5, {0, 1}},  {{-5, 0}, {3, 0}, 0.5, {-1, 0}}, {{-1, 0}, {3, 0}, 0, {-1, 0}},
        {{-1, 0}, {-3, 0}, -1},          {{-1, 0}, {-1, 3}, -1},          {{0, 1}, {9, 1}, -1},
        {{0, 0.5}, {0, 0.5}, 0, {0, 1}},
    };
    static const known_case at_point[] = {{{0, 1}, {0, -3}, 0.25, {0, 1}}, {{0, 0}, {1, 0}, -1}};
    figure figures[] = {figure_segment(cpvzero, cpv(4, 0), 0), figure_circle(cpvzero, 1),
                        figure_segment(cpvzero, cpv(4, 0), 1), figure_circle(cpvzero, 0)};
    check_cases(&figures[0], 1, at_segment, COUNT_OF(at_segment), PLACES[_i]);
    check_cases(&figures[1], 1, at_round, COUNT_OF(at_round), PLACES[_i]);
    check_cases(&figures[2], 1, at_round, COUNT_OF(at_round), PLACES[_i]);
    check_cases(&figures[3], 1, at_point, COUNT_OF(at_point), PLACES[_i]);
}
END_TEST

START_TEST(a_hit_is_the_first_point_of_the_surface) {
    cpFloat slack = rounding_at(PLACES[_i]);
    figure dot = figure_circle(cpvzero, 0);
    int hits = 0;
    for (int i = 0; i < 3000; i++, broadphase_clear()) {
        figure f = any_figure_at(PLACES[_i]);
        broadphase_add_moving(f, i % 3 ? cpvzero : dice_point(&set.luck, 50));
        cpVect from = cpvadd(PLACES[_i], dice_point(&set.luck, 6));
        cpVect to = cpvadd(PLACES[_i], dice_point(&set.luck, 6));
        weft_hit hit = shoot(from, to);
        encounter path = {&dot, &f, from, cpvsub(to, from)};
        cpFloat start = encounter_distance(path, 0);
        if (fabs(start) < slack)
            continue;
        if (start < 0) {
            assert_that(hit.hit && hit.alpha == 0 && cpveql(hit.point, from));
            assert_near(figure_point_distance(cpvsub(from, cpvmult(hit.normal, start)), &f), 0, slack);
            continue;
        }
        assert_that(encounter_distance(path, encounter_closest(path, hit.alpha)) > -slack);
        if (f.count == 2 && !hit.hit) {
            cpVect edge = cpvsub(f.vertices[1], f.vertices[0]);
            cpFloat at = cpvcross(cpvsub(f.vertices[0], from), edge) / cpvcross(path.velocity, edge);
            cpFloat along =
                cpvcross(cpvsub(f.vertices[0], from), path.velocity) / cpvcross(path.velocity, edge);
            assert_that(!(at > slack && at < 1 - slack && along > slack && along < 1 - slack));
        }
        if (!hit.hit)
            continue;
        hits++;
        assert_near(encounter_distance(path, hit.alpha), 0, slack);
        assert_vect_near(hit.point, cpvadd(from, cpvmult(path.velocity, hit.alpha)), slack);
        assert_near(figure_point_distance(cpvadd(hit.point, hit.normal), &f), 1, slack);
        assert_near(cpvlength(hit.normal), 1, 1e-14);
    }
    ck_assert_int_gt(hits, 300);
}
END_TEST

START_TEST(a_ray_from_a_hit_hits_only_if_it_goes_in) {
    for (int i = 0; i < 3000; i++, broadphase_clear()) {
        figure f = any_figure_at(PLACES[_i]);
        broadphase_add_moving(f, i % 3 ? cpvzero : dice_point(&set.luck, 50));
        cpVect from = cpvadd(PLACES[_i], cpvmult(any_direction(), i % 4 ? 20 : 1e9));
        cpVect aim = i % 5 ? cpvadd(PLACES[_i], dice_point(&set.luck, 1)) : f.vertices[0];
        weft_hit hit = shoot(from, cpvlerp(from, aim, 2));
        if (!hit.hit)
            continue;
        cpVect away = cpvrotate(hit.normal, cpvforangle(dice_between(&set.luck, -1.5, 1.5)));
        assert_that(!shoot(hit.point, cpvadd(hit.point, cpvmult(away, 10))).hit);
        assert_that(!shoot(hit.point, hit.point).hit);
        bool at_a_corner = i % 5 == 0 || cpvlength(PLACES[_i]) > 1e9;
        if (at_a_corner)
            continue;
        assert_that(!shoot(hit.point, cpvadd(hit.point, cpvmult(cpvperp(hit.normal), 10))).hit);
        weft_hit again = shoot(hit.point, cpvsub(hit.point, away));
        assert_that(f.count == 2 && f.radius == 0 ? !again.hit : again.hit && again.alpha == 0);
    }
}
END_TEST

/* A closed ring of segments, or of tiles that share their edges. */
START_TEST(no_ray_leaves_a_ring_through_a_corner) {
    enum { CORNERS = 12 };
    for (int ring = 0; ring < 100; ring++, broadphase_clear()) {
        cpVect inner[CORNERS];
        cpVect outer[CORNERS];
        for (int i = 0; i < CORNERS; i++) {
            cpVect out = cpvforangle(ring + i * 2 * CP_PI / (cpFloat)CORNERS);
            inner[i] = cpvadd(PLACES[_i], cpvmult(out, dice_between(&set.luck, 9, 11)));
            outer[i] = cpvadd(PLACES[_i], cpvmult(out, 13));
        }
        cpVect velocity = ring % 3 ? cpvzero : dice_point(&set.luck, 50);
        for (int i = 0; i < CORNERS; i++) {
            int next = (i + 1) % CORNERS;
            figure tile = {4, 0, {inner[i], outer[i], outer[next], inner[next]}};
            broadphase_add_moving(ring % 2 ? tile : figure_segment(inner[i], inner[next], 0), velocity);
        }
        for (int i = 0; i < 5 * CORNERS; i++) {
            cpVect from = cpvadd(PLACES[_i], dice_point(&set.luck, i < CORNERS ? 0 : 3));
            cpVect corner = inner[i % CORNERS];
            weft_hit hit = shoot(from, cpvadd(corner, cpvsub(corner, from)));
            assert_that(hit.hit);
            assert_near(hit.alpha, 0.5, rounding_at(PLACES[_i]));
        }
    }
}
END_TEST

/* Each tile's sides are computed from its own centre, so neighbours differ in the last place. */
START_TEST(no_ray_slips_between_tiles_that_meet_only_to_rounding) {
    for (int i = 0; i < 200; i++) {
        cpFloat centre = PLACES[_i].x + 0.1 * i;
        broadphase_add(figure_box(cpv(centre - 0.05, 0), cpv(centre + 0.05, 1)));
    }
    for (size_t i = 0; i + 1 < set.count; i++) {
        cpFloat x = nextafter(set.props[i].figure.vertices[1].x, INFINITY);
        assert_near(shoot(cpv(x, 3), cpv(x, -1)).alpha, 0.5, 1e-15);
    }
}
END_TEST

START_TEST(a_polygon_may_have_any_number_of_vertices) {
    static cpVect vertices[1000];
    static const uint32_t counts[] = {3, 5, 8, 9, 31, 32, 33, 1000};
    uint32_t count = counts[_i];
    for (uint32_t i = 0; i < count; i++)
        vertices[i] = cpvforangle(2 * CP_PI * i / count);
    set.props[set.count++].leaf = leaf_new(&set.heap, 1, (hull){vertices, count, 0});
    tree_insert(&set.heap, &set.view.still, entry_of_prop(set.props));
    for (uint32_t i = 0; i < count; i++) {
        cpVect normal = cpvforangle(2 * CP_PI * (i + 0.5) / count);
        weft_hit hit = shoot(cpvmult(normal, 2), cpvzero);
        assert_near(hit.distance, 2 - cos(CP_PI / count), 1e-12);
        assert_vect_near(hit.normal, normal, 1e-12);
    }
}
END_TEST

START_TEST(a_one_way_shape_stops_only_what_comes_from_its_side) {
    proxy *platform = broadphase_add(figure_box(cpvzero, cpv(4, 1)));
    platform->flags = PROXY_ONE_WAY;
    platform->one_way = cpv(0, 1);
    weft_ray ray = {.radius = 0.25 * _i};
    static const known_case cases[] = {{{2, 3}, {2, -1}, 1},
                                       {{2, 1.25}, {2, -1}, 1},
                                       {{2, -1}, {2, 3}, -1},
                                       {{-1, 0.5}, {5, 0.5}, -1},
                                       {{2, 0.9}, {2, -1}, -1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ray.from = cases[i].from;
        ray.to = cases[i].to;
        ck_assert_int_eq(broadphase_trace(ray).hit, cases[i].alpha > 0);
    }
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("thin ray");
    tcase_add_checked_fixture(tests, broadphase_open, broadphase_close);
    tcase_set_timeout(tests, 120);
    int places = COUNT_OF(PLACES);
    tcase_add_loop_test(tests, a_box_answers_as_the_manual_says, 0, places);
    tcase_add_loop_test(tests, a_seam_belongs_to_the_first_box, 0, places);
    tcase_add_loop_test(tests, segments_circles_and_points_count_a_graze, 0, places);
    tcase_add_loop_test(tests, a_hit_is_the_first_point_of_the_surface, 0, places);
    tcase_add_loop_test(tests, a_ray_from_a_hit_hits_only_if_it_goes_in, 0, places);
    tcase_add_loop_test(tests, no_ray_leaves_a_ring_through_a_corner, 0, places);
    tcase_add_loop_test(tests, no_ray_slips_between_tiles_that_meet_only_to_rounding, 0, places);
    tcase_add_loop_test(tests, a_polygon_may_have_any_number_of_vertices, 0, 8);
    tcase_add_loop_test(tests, a_one_way_shape_stops_only_what_comes_from_its_side, 0, 2);
    Suite *suite = suite_create("thin ray");
    suite_add_tcase(suite, tests);
    return suite;
}
