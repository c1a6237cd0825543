/* Random tangles of contacts and joints of every class, given straight to the solver. */
#include "solver/solver.h"
#include "suite.h"
#include "support/actors.h"
#include "workers/pool.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* There are enough constraints for workers to share, and the hub has more than there are colours. */
enum { BODIES = 700, CONTACTS = 900, JOINTS = 600, HUB = 1, TICKS = 3 };
#define DT (1.0 / 60)

typedef struct tangle {
    int iterations;
    solver_body bodies[BODIES];
    solver_pose poses[BODIES];
    solver_motion motions[BODIES];
    solver_contact contacts[CONTACTS];
    solver_joint joints[JOINTS];
    solver_joint_state states[JOINTS];
} tangle;

static float between(dice *d, cpFloat low, cpFloat high) {
    return (float)dice_between(d, low, high);
}

static float sometimes(dice *d, cpFloat most) {
    return dice_one_in(d, 4) ? between(d, 0, most) : 0;
}

static solver_vector narrowed(cpVect v) {
    return (solver_vector){(float)v.x, (float)v.y};
}

/* In a closed tangle nothing is immovable, and no outside force acts. */
static void roll_body(tangle *t, dice *d, int at, bool closed) {
    solver_body *b = &t->bodies[at];
    cpFloat angle = dice_between(d, -9, 9);
    t->poses[at] = (solver_pose){dice_point(d, 1), cpvforangle(angle), angle};
    b->velocity = narrowed(dice_point(d, 3));
    if (!closed && at != HUB && dice_one_in(d, 12))
        return;
    b->inverse_mass = between(d, 0.2, 3);
    if (!dice_one_in(d, 3)) {
        b->inverse_moment = dice_one_in(d, 30) ? 1e5F : between(d, 0.5, 9);
        b->spin = between(d, -3, 3);
    }
    if (closed)
        return;
    b->acceleration = narrowed(dice_point(d, 10));
    b->linear_damping = sometimes(d, 2);
    b->angular_damping = sometimes(d, 2);
}

static void roll_ends(dice *d, uint32_t *a, uint32_t *b, bool closed) {
    *a = dice_one_in(d, 12) ? HUB : (uint32_t)dice_below(d, BODIES);
    *b = !closed && dice_one_in(d, 4) ? SOLVER_GROUND
                                      : (*a + 1 + (uint32_t)dice_below(d, BODIES - 1)) % BODIES;
    if (dice_one_in(d, 2)) {
        uint32_t first = *a;
        *a = *b;
        *b = first;
    }
}

static solver_pose pose_of(const tangle *t, uint32_t body) {
    return body == SOLVER_GROUND ? (solver_pose){.rotation = {1, 0}} : t->poses[body];
}

static bool moves(const tangle *t, uint32_t body) {
    return body != SOLVER_GROUND && t->bodies[body].inverse_mass > 0;
}

static void roll_contact(const tangle *t, dice *d, solver_contact *c, bool closed) {
    roll_ends(d, &c->a, &c->b, closed);
    c->point_count = moves(t, c->a) || moves(t, c->b) ? (uint32_t)dice_below(d, 3) : 0;
    c->friction = between(d, 0, 1);
    if (dice_one_in(d, 2)) {
        c->elasticity = sometimes(d, 1);
        c->rolling_resistance = sometimes(d, 0.1);
        c->surface_speed = sometimes(d, 2);
    }
    cpVect normal = cpvforangle(dice_between(d, 0, 7)), point = dice_point(d, 1);
    c->normal = narrowed(normal);
    for (uint32_t i = 0; i < c->point_count; i++) {
        c->separation[i] = between(d, -0.02, 0.02);
        c->normal_impulse[i] = sometimes(d, 1);
        c->arms[i].a = narrowed(cpvsub(point, pose_of(t, c->a).center));
        c->arms[i].b = narrowed(cpvsub(point, pose_of(t, c->b).center));
        point = cpvadd(point, cpvmult(cpvperp(normal), dice_between(d, 0, 1)));
    }
}

static cpVect anchor_at(solver_pose pose, cpVect point) {
    return cpvunrotate(cpvsub(point, pose.center), pose.rotation);
}

static void roll_coordinate(dice *d, solver_joint *j) {
    j->min = dice_between(d, 0, 0.5);
    j->max = j->min + sometimes(d, 1);
    j->rest = dice_between(d, 0.1, 1);
    j->ratio = dice_between(d, 0.5, 2);
    j->ratio *= dice_one_in(d, 2) ? 1 : -1;
    j->axis = cpvforangle(dice_between(d, 0, 7));
    if (j->kind == WEFT_SPRING_JOINT || j->kind == WEFT_ROTARY_SPRING_JOINT) {
        j->stiffness = between(d, 0, 500);
        j->damping = sometimes(d, 9);
    }
    if (j->kind == WEFT_PIN_JOINT || j->kind == WEFT_PIVOT_JOINT || j->kind >= WEFT_WELD_JOINT) {
        j->hertz = sometimes(d, 9);
        j->damping_ratio = between(d, 0, 1);
    }
    j->motor_rate = between(d, -2, 2);
    if (j->kind == WEFT_PIVOT_JOINT || j->kind > WEFT_WELD_JOINT)
        j->motor_force = sometimes(d, 50);
}

/* Caps change the kernels' path for the whole tick, so only some tangles have them. */
static void roll_joint(const tangle *t, dice *d, solver_joint *j, bool closed, bool capped) {
    roll_ends(d, &j->a, &j->b, closed);
    j->plain = dice_one_in(d, 4);
    j->kind = (uint8_t)(j->plain ? WEFT_PIVOT_JOINT : 1 + dice_below(d, WEFT_WHEEL_JOINT));
    j->max_force = j->max_torque = capped && !j->plain && dice_one_in(d, 3) ? between(d, 0, 99) : INFINITY;
    cpVect point = dice_point(d, 1);
    if (j->kind < WEFT_ROTARY_SPRING_JOINT || j->kind > WEFT_MOTOR_JOINT) {
        j->anchor_a = anchor_at(pose_of(t, j->a), point);
        j->anchor_b = anchor_at(pose_of(t, j->b), dice_one_in(d, 9) ? dice_point(d, 1) : point);
    }
    if (!j->plain)
        roll_coordinate(d, j);
}

static tangle *roll_tangle(uint64_t seed, bool closed) {
    const int iterations[] = {10, 1, 25};
    dice d = {seed};
    tangle *t = calloc(1, sizeof *t);
    ck_assert_ptr_nonnull(t);
    t->iterations = iterations[seed % COUNT_OF(iterations)];
    for (int i = 0; i < BODIES; i++)
        roll_body(t, &d, i, closed);
    for (int i = 0; i < CONTACTS; i++)
        roll_contact(t, &d, &t->contacts[i], closed);
    for (int i = 0; i < JOINTS; i++)
        roll_joint(t, &d, &t->joints[i], closed, seed % 2);
    return t;
}

typedef struct bench {
    heap heap;
    pool *workers;
    solver scratch;
} bench;

static void open_bench(bench *b, int workers) {
    *b = (bench){0};
    heap_open(&b->heap, (weft_allocator){0});
    if (workers)
        assert_ok(pool_create(&b->heap, workers, (weft_executor){0}, &b->workers));
}

static void close_bench(bench *b) {
    solver_free(&b->scratch, &b->heap);
    if (b->workers)
        pool_destroy(b->workers);
    heap_close(&b->heap);
}

static void solve(bench *b, tangle *t, simd_level simd) {
    const solver_tick tick = {DT,
                              t->iterations,
                              0.5F,
                              simd,
                              BODIES,
                              t->bodies,
                              t->poses,
                              t->motions,
                              CONTACTS,
                              t->contacts,
                              .contact_stride = sizeof t->contacts[0],
                              JOINTS,
                              t->joints,
                              t->states};
    parallel_team team;
    parallel_open(&team, b->workers);
    assert_that(solver_solve(&b->scratch, &b->heap, &team, &tick));
    parallel_close(&team);
    for (int i = 0; i < BODIES; i++) {
        const solver_motion *m = &t->motions[i];
        assert_that(isfinite(m->velocity.x + m->velocity.y + m->spin + m->travel.x + m->travel.y + m->turn));
        t->bodies[i].velocity = m->velocity;
        t->bodies[i].spin = m->spin;
        cpFloat angle = t->poses[i].angle + m->turn;
        t->poses[i] = (solver_pose){cpvadd(t->poses[i].center, cpv(m->travel.x, m->travel.y)),
                                    cpvforangle(angle), angle};
    }
}

static tangle *solved_tangle(bench *b, uint64_t seed, simd_level simd) {
    tangle *t = roll_tangle(seed, false);
    for (int tick = 0; tick < TICKS; tick++)
        solve(b, t, simd);
    return t;
}

static bool same_bytes(const void *a, const void *b, size_t size) {
    return memcmp(a, b, size) == 0;
}

/* Each bench keeps its scratch space from one tangle to the next, which must not matter either. */
START_TEST(every_simd_level_and_worker_count_gives_the_same_bits) {
    const int workers[] = {0, 1, 3};
    bench benches[COUNT_OF(workers)];
    for (size_t i = 0; i < COUNT_OF(workers); i++)
        open_bench(&benches[i], workers[i]);
    for (uint64_t seed = 1; seed <= 6; seed++) {
        bench fresh;
        open_bench(&fresh, 0);
        tangle *expected = solved_tangle(&fresh, seed, SIMD_SCALAR);
        close_bench(&fresh);
        for (simd_level simd = 0; simd < SIMD_LEVEL_COUNT; simd++) {
            for (size_t i = 0; simd_supported(simd) && i < COUNT_OF(workers); i++) {
                tangle *t = solved_tangle(&benches[i], seed, simd);
                assert_that(same_bytes(t->motions, expected->motions, sizeof t->motions));
                assert_that(same_bytes(t->contacts, expected->contacts, sizeof t->contacts));
                assert_that(same_bytes(t->states, expected->states, sizeof t->states));
                free(t);
            }
        }
        free(expected);
    }
    for (size_t i = 0; i < COUNT_OF(workers); i++)
        close_bench(&benches[i]);
}
END_TEST

/* Adds the sizes of the bodies' momenta to `sizes`, which is the scale of the rounding error. */
static cpVect momentum_of(const tangle *t, cpFloat *sizes) {
    cpVect sum = cpvzero;
    for (const solver_body *b = t->bodies; b < t->bodies + BODIES; b++) {
        cpVect momentum = cpvmult(cpv(b->velocity.x, b->velocity.y), 1.0 / b->inverse_mass);
        sum = cpvadd(sum, momentum);
        *sizes += cpvlength(momentum);
    }
    return sum;
}

START_TEST(a_closed_tangle_keeps_its_momentum) {
    bench b;
    open_bench(&b, 0);
    for (uint64_t seed = 1; seed <= 12; seed++) {
        tangle *t = roll_tangle(seed, true);
        cpFloat sizes = 0;
        cpVect before = momentum_of(t, &sizes);
        for (int tick = 0; tick < TICKS; tick++) {
            solve(&b, t, simd_best());
            cpVect after = momentum_of(t, &sizes);
            assert_vect_near(after, before, 1e-6 * sizes);
        }
        free(t);
    }
    close_bench(&b);
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("tangles", every_simd_level_and_worker_count_gives_the_same_bits,
                    a_closed_tangle_keeps_its_momentum);
}
