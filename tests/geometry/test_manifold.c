/* Contact points, against the distance between the hulls. */
#include "geometry/manifold.h"
#include "suite.h"
#include "support/actors.h"

enum { MOST_CORNERS = 6 };

/* Of one to six corners on an ellipse. Half have their first side level, so that sides often lie flat. */
static hull random_hull(dice *d, cpVect centre, cpVect *vertices) {
    int count = 1 + dice_below(d, MOST_CORNERS);
    cpFloat start = dice_one_in(d, 2) ? CP_PI / 2 - CP_PI / count : dice_between(d, 0, 7);
    cpFloat width = dice_between(d, 0.2, 2);
    for (int i = 0; i < count; i++) {
        cpVect on_circle = cpvforangle(start + 2 * CP_PI * i / count);
        vertices[i] = cpvadd(centre, cpv(on_circle.x * width, on_circle.y));
    }
    return hull_from_outline(vertices, (uint32_t)count, dice_one_in(d, 2) ? 0 : dice_between(d, 0, 0.3));
}

static cpFloat extent_along(hull h, cpVect origin, cpVect direction) {
    cpFloat most = -INFINITY;
    for (uint32_t i = 0; i < h.count; i++)
        most = cpfmax(most, cpvdot(cpvsub(h.vertices[i], origin), direction));
    return most + h.radius;
}

START_TEST(a_manifold_has_the_true_distance_and_its_points_lie_on_both_shapes) {
    const cpFloat keep = 0.005, error = 1e-5;
    dice d = {17};
    int stretches = 0;
    for (int trial = 0; trial < 100000; trial++) {
        cpVect origin = trial % 4 ? cpvzero : cpv(1e7, -1e7), of_a[MOST_CORNERS], of_b[MOST_CORNERS];
        hull a = random_hull(&d, cpvadd(origin, dice_point(&d, 3)), of_a), b = random_hull(&d, origin, of_b);
        separation start = hull_distance(a, cpvzero, b);
        cpVect shift = cpvmult(start.normal, dice_between(&d, -0.02, 0.01) - start.distance);
        cpFloat distance = hull_distance(a, shift, b).distance;
        manifold p;
        bool found = manifold_find(&a, shift, &b, keep, keep, &p);
        assert_that(found == (distance <= keep) || fabs(distance - keep) < error);
        if (!found)
            continue;
        assert_near(p.distance, distance, error);
        assert_near(-extent_along(a, cpvsub(origin, shift), cpvneg(p.normal)) -
                        extent_along(b, origin, p.normal),
                    distance, error);
        assert_that(p.used[0] || p.used[1]);
        stretches += p.used[0] && p.used[1];
        for (int i = 0; i < 2; i++) {
            if (!p.used[i])
                continue;
            cpVect on_a = cpvadd(p.points[i], cpvmult(p.normal, p.distances[i]));
            assert_that(p.distances[i] <= keep && p.distances[i] >= distance - error);
            assert_that(hull_distance((hull){&p.points[i], 1, 0}, cpvzero, b).distance < error);
            assert_that(hull_distance((hull){&on_a, 1, 0}, cpvneg(shift), a).distance < error);
        }
    }
    assert_that(stretches > 1000);
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("rigid_patch", a_manifold_has_the_true_distance_and_its_points_lie_on_both_shapes);
}
