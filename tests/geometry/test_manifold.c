/* Manifolds and sweeps, against the distance between the hulls. */
#include "geometry/impact.h"
#include "geometry/sweep.h"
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

#define BIAS 1e-4

START_TEST(a_manifold_has_the_true_distance_and_its_points_lie_on_both_shapes) {
    const cpFloat within = 0.005, error = 1e-6;
    dice d = {17};
    int stretches = 0;
    for (int trial = 0; trial < 100000; trial++) {
        cpVect origin = trial % 4 ? cpvzero : cpv(1e7, -1e7), of_a[MOST_CORNERS], of_b[MOST_CORNERS];
        hull a = random_hull(&d, cpvzero, of_a), b = random_hull(&d, cpvadd(origin, dice_point(&d, 3)), of_b);
        separation start = hull_distance(b, cpvneg(origin), a);
        cpVect offset = cpvsub(cpvmult(start.normal, dice_between(&d, -0.02, 0.01) - start.distance), origin);
        cpFloat distance = hull_distance(b, offset, a).distance;
        cpVect normals[2][MOST_CORNERS];
        faced_hull faced_a = hull_with_faces(a, normals[0]), faced_b = hull_with_faces(b, normals[1]);
        manifold m;
        bool found = manifold_find(&faced_a, &faced_b, offset, within, BIAS, &m);
        assert_that(found ? distance <= within + 2 * BIAS + error : distance > within - error);
        if (!found)
            continue;
        assert_near(m.separation, distance - BIAS, BIAS + error);
        assert_near(-extent_along(b, cpvneg(offset), cpvneg(m.normal)) - extent_along(a, cpvzero, m.normal),
                    m.separation, BIAS / 16);
        assert_that(m.count == 1 || cpvcross(m.normal, cpvsub(m.points[1], m.points[0])) < 0);
        stretches += m.count == 2 && cpfmax(m.separations[0], m.separations[1]) < within;
        for (uint32_t i = 0; i < m.count; i++) {
            cpVect on_b = cpvadd(m.points[i], cpvmult(m.normal, m.separations[i]));
            assert_that(m.separations[i] >= m.separation - error);
            assert_that(hull_distance((hull){&m.points[i], 1, 0}, cpvzero, a).distance < error);
            assert_that(hull_distance((hull){&on_b, 1, 0}, cpvneg(offset), b).distance < error);
        }
    }
    assert_that(stretches > 1000);
}
END_TEST

static swept_hull random_swept_hull(dice *d, cpVect *vertices, cpVect *normals) {
    hull h = random_hull(d, dice_point(d, 0.5), vertices);
    swept_hull made = {hull_with_faces(h, normals), dice_point(d, dice_one_in(d, 2) ? 5 : 0.5),
                       dice_one_in(d, 3) ? 0 : dice_between(d, -2, 2)};
    for (uint32_t i = 0; i < h.count; i++)
        made.arm = cpfmax(made.arm, cpvlength(vertices[i]));
    return made;
}

static cpFloat distance_at(const swept_pair *p, cpFloat time) {
    cpVect rooms[2][MOST_CORNERS];
    const swept_hull *both[] = {&p->a, &p->b};
    hull turned[2];
    for (int i = 0; i < 2; i++)
        turned[i] = hull_turned((hull){both[i]->hull.vertices, both[i]->hull.count, both[i]->hull.radius},
                                cpvforangle(both[i]->turn * time), rooms[i]);
    return hull_distance(turned[1], cpvadd(p->offset, cpvmult(swept_pair_travel(p), time)), turned[0])
        .distance;
}

START_TEST(a_sweep_stops_between_its_depths_and_misses_no_deeper_overlap) {
    enum { SAMPLES = 100 };
    const sweep_depths depths = {0.01, 0.02};
    dice d = {23};
    int hits = 0;
    for (int trial = 0; trial < 4000; trial++) {
        cpVect rooms[4][MOST_CORNERS];
        swept_pair p = {.bias = BIAS};
        p.a = random_swept_hull(&d, rooms[0], rooms[1]);
        p.b = random_swept_hull(&d, rooms[2], rooms[3]);
        p.offset = dice_point(&d, 4);
        manifold start;
        assert_that(manifold_find(&p.a.hull, &p.b.hull, p.offset, INFINITY, BIAS, &start));
        if (start.separation < 0)
            continue;
        sweep_hit hit;
        bool met = sweep_find(&p, &start, depths, &hit);
        hits += met;
        for (int i = 0; i <= SAMPLES; i++)
            assert_that(distance_at(&p, (met ? hit.time : 1) * i / (cpFloat)SAMPLES) >= -depths.most - 0.003);
        assert_that(!met || distance_at(&p, hit.time) <= -depths.least + 2 * BIAS);
        assert_that(sweep_final_separation(&p, start.normal) <= distance_at(&p, 1) + 1e-9);
    }
    assert_that(hits > 300);
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("manifold", a_manifold_has_the_true_distance_and_its_points_lie_on_both_shapes,
                    a_sweep_stops_between_its_depths_and_misses_no_deeper_overlap);
}
