/* The test for slanted shapes, against exact distances. */
#include "broadphase/slanted.h"
#include "geometry/impact.h"
#include "suite.h"
#include "support/dice.h"

#include <stdlib.h>

enum { TRIALS = 20000 };

/* A segment, or a long box about it. */
static proxy *random_wall(dice *d, cpVect origin) {
    proxy *p = calloc(1, proxy_size(4));
    ck_assert_ptr_nonnull(p);
    cpVect a = cpvadd(origin, dice_point(d, 20));
    cpVect b = cpvadd(origin, dice_point(d, 20));
    cpVect across = cpvmult(cpvperp(cpvnormalize(cpvsub(b, a))), dice_between(d, 0.1, 2));
    p->flags = PROXY_NEVER_MOVES;
    p->radius = dice_one_in(d, 2) ? 0 : dice_between(d, 0, 1);
    p->vertex_count = dice_one_in(d, 2) ? 2 : 4;
    p->vertices[0] = a;
    p->vertices[1] = b;
    p->vertices[2] = cpvadd(b, across);
    p->vertices[3] = cpvadd(a, across);
    return p;
}

START_TEST(a_box_is_cleared_only_if_it_is_apart_and_mostly_then) {
    dice d = {1};
    int apart = 0, cleared = 0, wrong = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        cpVect origin = dice_point(&d, trial % 2 ? 1e6 : 0);
        proxy *wall = random_wall(&d, origin);
        cpVect centre = cpvadd(origin, dice_point(&d, 10));
        cpFloat half_width = dice_between(&d, 0.1, 3), margin = dice_between(&d, 0, 0.5);
        cpBB box = cpBBNewForExtents(centre, half_width, dice_between(&d, 0.1, 3));
        cpVect corners[] = {{box.l, box.b}, {box.r, box.b}, {box.r, box.t}, {box.l, box.t}};
        bool is_apart = hull_distance((hull){corners, 4, 0}, cpvzero, proxy_hull(wall)).distance > margin;
        bool is_cleared = proxy_clears_box(wall, box, margin);
        apart += is_apart;
        cleared += is_cleared;
        wrong += is_cleared && !is_apart;
        free(wall);
    }
    ck_assert_int_eq(wrong, 0);
    ck_assert_int_gt(cleared, apart / 2);
    ck_assert_int_gt(TRIALS - apart, TRIALS / 10);
}
END_TEST

START_TEST(a_shape_that_may_move_is_never_cleared) {
    dice d = {2};
    proxy *wall = random_wall(&d, cpvzero);
    cpBB far = cpBBNewForCircle(cpvmult(cpvperp(cpvsub(wall->vertices[1], wall->vertices[0])), 1000), 1);
    ck_assert(proxy_clears_box(wall, far, 0));
    wall->flags = PROXY_LOCAL;
    ck_assert(!proxy_clears_box(wall, far, 0));
    wall->flags = PROXY_HOST;
    ck_assert(!proxy_clears_box(wall, far, 0));
    free(wall);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("slanted");
    TCase *all = tcase_create("all");
    tcase_set_timeout(all, 60);
    tcase_add_test(all, a_box_is_cleared_only_if_it_is_apart_and_mostly_then);
    tcase_add_test(all, a_shape_that_may_move_is_never_cleared);
    suite_add_tcase(suite, all);
    return suite;
}
