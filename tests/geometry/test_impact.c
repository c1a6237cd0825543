/* The time-of-impact kernel, against brute force. */
#include "geometry/impact.h"
#include "suite.h"
#include "support/figure.h"
#include "support/fixture.h"

#include <math.h>

#define TOLERANCE TOLERANCE_IN_METERS

static const struct place {
    cpVect origin;
    cpFloat speed, slack;
} places[] = {
    {{0, 0}, 1, 1e-12}, {{-300, 700}, 1e6, 1e-11}, {{1e7, -1e7}, 1e6, 1e-7}, {{-1e7, 3e6}, 1e-3, 1e-7}};
enum { PLACE_COUNT = sizeof places / sizeof places[0] };

static hull hull_of(const figure *f) {
    return (hull){f->vertices, (uint32_t)f->count, f->radius};
}

static bool sweep(encounter e, cpFloat limit, impact *out) {
    return hull_sweep(hull_of(e.a), e.shift, e.velocity, limit, hull_of(e.b), TOLERANCE, out);
}

/* Half of the pairs have parallel faces, to rounding. */
static encounter random_encounter(dice *d, struct place place, figure *a, figure *b) {
    cpFloat angle = dice_one_in(d, 2) ? 0 : dice_between(d, 0, 7);
    *a = figure_placed(figure_any(d, 1), cpvzero, angle);
    *b =
        figure_placed(dice_one_in(d, 8) ? *a : figure_any(d, 2), place.origin, dice_one_in(d, 2) ? 0 : angle);
    cpVect start = dice_point(d, 4), aim = cpvnormalize(cpvsub(dice_point(d, 2.5), start));
    if (dice_one_in(d, 4))
        aim = cpvforangle(angle + CP_PI / 2 * dice_below(d, 4));
    return (encounter){a, b, cpvadd(place.origin, start), cpvmult(aim, place.speed)};
}

static void assert_contact(encounter e, cpFloat time, cpVect point, cpVect normal, cpFloat slack) {
    cpVect shift = cpvadd(e.shift, cpvmult(e.velocity, time));
    cpFloat distance = figure_distance(e.a, shift, e.b);
    assert_near(cpvlength(normal), 1.0, 1e-12);
    assert_near(figure_separation(e.a, shift, e.b, normal), distance, slack);
    assert_near(figure_point_distance(point, e.b), 0.0, slack);
    if (distance > -slack)
        assert_near(figure_point_distance(cpvsub(point, shift), e.a), distance, slack);
}

START_TEST(gap_equals_brute_force) {
    dice d = {1};
    for (int i = 0; i < 20000; i++) {
        figure a, b;
        encounter e = random_encounter(&d, places[_i], &a, &b);
        separation g = hull_distance(hull_of(&a), e.shift, hull_of(&b));
        assert_near(g.distance, encounter_distance(e, 0), places[_i].slack);
        assert_contact(e, 0, g.point, g.normal, 10 * places[_i].slack);
    }
}
END_TEST

START_TEST(sweep_equals_bisection) {
    dice d = {2};
    struct place place = places[_i];
    int hits = 0, insides = 0;
    for (int i = 0; i < 3000; i++) {
        figure a, b;
        encounter e = random_encounter(&d, place, &a, &b);
        cpFloat closest = encounter_closest(e, 20 / place.speed), least = encounter_distance(e, closest);
        impact hit;
        bool found = sweep(e, INFINITY, &hit);
        if (a.count + b.count == 4 && a.radius + b.radius == 0 && fabs(least) < 1e-5)
            continue; /* Parallel bare segments have a test of their own. */
        assert_that(found == (least < -TOLERANCE));
        if (!found)
            continue;
        cpFloat start = encounter_distance(e, 0);
        assert_that(hit.inside == (start < -TOLERANCE));
        assert_contact(e, hit.time, hit.point, hit.normal, 10 * place.slack);
        if (hit.inside) {
            insides++;
            assert_that(hit.time == 0);
            assert_that(!hit.deepening || encounter_distance(e, -1e-3 / place.speed) > start - place.slack);
            assert_that(hit.deepening || start - least < 10 * place.slack + 1e-7);
            continue;
        }
        hits++;
        assert_that(hit.time < closest && hit.time <= hit.sink_time);
        assert_near(encounter_distance(e, hit.time), 0.0, place.slack);
        assert_near(encounter_distance(e, hit.sink_time), -TOLERANCE, place.slack);
        assert_that(cpvdot(hit.normal, e.velocity) < 0);

        impact again;
        assert_that(!sweep(e, hit.sink_time, &again));
        assert_that(sweep(e, nextafter(hit.sink_time, INFINITY), &again));
        assert_that(again.time == hit.time && cpveql(again.normal, hit.normal) &&
                    cpveql(again.point, hit.point));
    }
    ck_assert_int_gt(hits, 800);
    ck_assert_int_gt(insides, 100);
}
END_TEST

START_TEST(span_equals_bisection) {
    dice d = {3};
    struct place place = places[_i];
    int spans = 0;
    for (int i = 0; i < 2000; i++) {
        figure a, b;
        encounter e = random_encounter(&d, place, &a, &b), whole = e;
        if (a.count + b.count == 4 && a.radius + b.radius == 0)
            continue;
        cpFloat margin = TOLERANCE * (dice_below(&d, 3) - 1), back = 10 / place.speed;
        whole.shift = cpvsub(e.shift, cpvmult(e.velocity, back));
        cpFloat closest = encounter_closest(whole, 2 * back) - back;
        time_span span;
        bool found = hull_span(hull_of(&a), e.shift, e.velocity, hull_of(&b), TOLERANCE, margin, &span);
        assert_that(found == (encounter_distance(e, closest) < margin));
        if (found) {
            spans++;
            assert_that(span.enter < closest && closest < span.leave);
            assert_near(encounter_distance(e, span.enter), margin, place.slack);
            assert_near(encounter_distance(e, span.leave), margin, place.slack);
        }
        found = hull_span(hull_of(&a), e.shift, cpvzero, hull_of(&b), TOLERANCE, margin, &span);
        assert_that(found == (encounter_distance(e, 0) < margin));
        assert_that(!found || (span.enter == -INFINITY && span.leave == INFINITY));
    }
    ck_assert_int_gt(spans, 800);
}
END_TEST

START_TEST(what_has_just_hit_can_slide_or_leave_but_not_press_on) {
    dice d = {4};
    struct place place = places[_i];
    for (int i = 0; i < 20000; i++) {
        figure a, b;
        encounter e = random_encounter(&d, place, &a, &b);
        impact hit, next;
        if (!sweep(e, INFINITY, &hit) || hit.inside)
            continue;
        e.shift = cpvadd(e.shift, cpvmult(e.velocity, hit.time));
        assert_that(sweep(e, INFINITY, &next) && !next.inside && next.time * place.speed <= place.slack);
        cpVect inward = cpvproject(e.velocity, hit.normal);
        e.velocity = cpvsub(e.velocity, inward);
        assert_that(cpvlength(e.velocity) < 1e-3 * place.speed || !sweep(e, INFINITY, &next));
        e.velocity = cpvsub(e.velocity, inward);
        assert_that(!sweep(e, INFINITY, &next));
    }
}
END_TEST

/* A row of unit tiles with their tops at y 0, turned and moved, and a mover in the same frame. */
typedef struct row {
    cpVect origin;
    cpFloat angle;
} row;

static row random_row(dice *d, struct place place) {
    return (row){cpvadd(place.origin, dice_point(d, 5)), dice_one_in(d, 3) ? 0 : dice_between(d, 0, 7)};
}

static bool sweep_tile(row r, int index, figure mover, cpVect at, cpVect velocity, impact *out) {
    cpVect turn = cpvforangle(r.angle);
    figure tile = figure_placed(figure_box(cpv(index, -1), cpv(index + 1, 0)), r.origin, r.angle);
    mover = figure_placed(mover, cpvzero, r.angle);
    encounter e = {&mover, &tile, cpvadd(r.origin, cpvrotate(at, turn)), cpvrotate(velocity, turn)};
    return sweep(e, INFINITY, out);
}

START_TEST(sliding_along_tiles_meets_nothing) {
    dice d = {5};
    const figure movers[] = {figure_box(cpv(-1, 0), cpv(0, 1)), figure_circle(cpv(0, 0.5), 0.5),
                             figure_segment(cpv(0, 0.25), cpv(0, 1), 0.25)};
    for (int i = 0; i < 3000; i++) {
        row r = random_row(&d, places[_i]);
        cpVect at = {dice_below(&d, 8) * 0.25,
                     dice_one_in(&d, 2) ? 0 : dice_between(&d, -0.9, 1) * TOLERANCE};
        cpVect velocity = {dice_one_in(&d, 2) ? places[_i].speed : -places[_i].speed, 0};
        impact hit;
        for (int tile = -5; tile < 6; tile++)
            assert_that(!sweep_tile(r, tile, movers[i % 3], at, velocity, &hit));
    }
}
END_TEST

START_TEST(the_tile_before_a_seam_comes_first) {
    dice d = {6};
    const cpFloat slopes[] = {1, 1, 0.01, 0.5, 2, 100}, heights[] = {0, 0, TOLERANCE, 0.1, 3};
    for (int i = 0; i < 20000; i++) {
        row r = random_row(&d, places[_i]);
        figure box = figure_box(cpv(dice_one_in(&d, 2) ? -1 : -0.6, 0), cpv(0, 1));
        cpVect heading = cpvnormalize(cpv(1, -slopes[dice_below(&d, 6)]));
        cpVect at = cpvmult(heading, -heights[dice_below(&d, 5)]),
               velocity = cpvmult(heading, places[_i].speed);
        impact under, next;
        assert_that(sweep_tile(r, -1, box, at, velocity, &under));
        assert_near(cpvcross(under.normal, cpvforangle(r.angle)), -1.0, 1e-12);
        assert_that(sweep_tile(r, 0, box, at, velocity, &next));
        assert_that(under.time < next.time || (under.time == next.time && under.sink_time < next.sink_time));
    }
}
END_TEST

START_TEST(thin_things_do_not_tunnel) {
    struct place place = places[_i];
    figure wall = figure_placed(figure_segment(cpv(0, -1), cpv(0, 1), 0), place.origin, 0);
    figure tile = figure_placed(figure_box(cpv(0, 0), cpv(1, 1)), place.origin, 0);
    figure dot = figure_circle(cpvzero, 0), rod = figure_segment(cpv(0, -2), cpv(0, 2), 0);
    figure speck = figure_circle(place.origin, 0), crumb = figure_box(cpvzero, cpv(1e-7, 1e-7));
    const figure *pairs[][2] = {{&dot, &wall}, {&rod, &wall}, {&dot, &speck}, {&crumb, &wall}, {&dot, &tile}};
    for (int i = 0; i < 5; i++) {
        encounter e = {pairs[i][0], pairs[i][1], cpvsub(place.origin, cpv(5, 0)), {place.speed, 0}};
        impact hit;
        assert_that(sweep(e, INFINITY, &hit) && !hit.inside);
        assert_near(hit.time * place.speed, 5.0, 3 * TOLERANCE);
        assert_near(hit.normal.x, -1.0, 1e-9);
        e.shift = cpvadd(e.shift, cpvmult(e.velocity, hit.time));
        assert_that(sweep(e, INFINITY, &hit) && !hit.inside);
        e.velocity = cpvneg(e.velocity);
        assert_that(!sweep(e, INFINITY, &hit));
    }
}
END_TEST

START_TEST(faces_meet_in_the_middle_of_what_they_share) {
    figure box = figure_box(cpv(0, 0), cpv(2, 1)), ledge = figure_box(cpv(1, -1), cpv(9, 0));
    impact hit;
    ck_assert(sweep((encounter){&box, &ledge, {0, 3}, {0, -2}}, INFINITY, &hit));
    ck_assert(hit.time == 1.5 && cpveql(hit.point, cpv(1.5, 0)) && cpveql(hit.normal, cpv(0, 1)));
}
END_TEST

START_TEST(coincident_shapes_have_a_way_out_whichever_way_they_move) {
    dice d = {7};
    const figure shapes[] = {figure_circle(cpvzero, 1), figure_box(cpv(-1, -1), cpv(1, 1)),
                             figure_segment(cpv(-1, 0), cpv(1, 0), 0.5)};
    for (int i = 0; i < 300; i++) {
        const figure *f = &shapes[i % 3];
        assert_near(cpvlength(hull_distance(hull_of(f), cpvzero, hull_of(f)).normal), 1.0, 1e-15);
        impact hit;
        assert_that(sweep((encounter){f, f, cpvzero, i < 3 ? cpvzero : dice_point(&d, 9)}, 1, &hit));
        assert_that(hit.inside && !hit.deepening);
        assert_near(cpvlength(hit.normal), 1.0, 1e-15);
    }
}
END_TEST

START_TEST(a_long_flight_ends_exactly) {
    figure ball = figure_circle(cpvzero, 0.04), post = figure_circle(cpv(1e7, 0.06), 0.06);
    impact hit;
    ck_assert(sweep((encounter){&ball, &post, {-1e7, 0}, {1e6, 0}}, INFINITY, &hit));
    assert_near(hit.time * 1e6, 2e7 - 0.08, 1e-8);
    assert_near(hit.normal.y, -0.6, 1e-12);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("impact");
    TCase *tests = tcase_create("impact");
    tcase_add_loop_test(tests, gap_equals_brute_force, 0, PLACE_COUNT);
    tcase_add_loop_test(tests, sweep_equals_bisection, 0, PLACE_COUNT);
    tcase_add_loop_test(tests, span_equals_bisection, 0, PLACE_COUNT);
    tcase_add_loop_test(tests, what_has_just_hit_can_slide_or_leave_but_not_press_on, 0, PLACE_COUNT);
    tcase_add_loop_test(tests, sliding_along_tiles_meets_nothing, 0, PLACE_COUNT);
    tcase_add_loop_test(tests, the_tile_before_a_seam_comes_first, 0, PLACE_COUNT);
    tcase_add_loop_test(tests, thin_things_do_not_tunnel, 0, PLACE_COUNT);
    tcase_add_test(tests, faces_meet_in_the_middle_of_what_they_share);
    tcase_add_test(tests, coincident_shapes_have_a_way_out_whichever_way_they_move);
    tcase_add_test(tests, a_long_flight_ends_exactly);
    suite_add_tcase(suite, tests);
    return suite;
}
