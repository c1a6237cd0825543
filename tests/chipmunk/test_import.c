/* What weft_import_space copies, what it reports, and what it refuses. */
#include "suite.h"
#include "support/actors.h"
#include "support/refusals.h"
#include "support/saves.h"
#include "support/scaffold.h"
#include "world/world.h"

#include <chipmunk/chipmunk_structs.h>
#include <string.h>

static scaffold scene, *const s = &scene;

static weft_world *imported(void) {
    weft_world *w = fixture_open(scaffold_world_def(s));
    assert_ok(scaffold_import(s, w));
    return w;
}

static void finish(weft_world *w) {
    copy_by_saving(w, w, NULL, 0);
    fixture_step(w, 3);
    fixture_close(w);
    scaffold_close(s);
}

START_TEST(numbers_carry_over_exactly_and_the_space_stays_as_it_was) {
    scaffold_open(s, 32);
    cpSpaceSetGravity(s->space, cpvzero);
    cpBody *source = scaffold_add(s, cpBodyNew(3, 700), 1, 2), *bare = scaffold_add(s, cpBodyNew(4, 5), 9, 9);
    cpBodySetCenterOfGravity(source, cpv(4, -2));
    cpBodySetAngle(source, 7);
    cpBodySetVelocity(source, cpv(0.1, 0.2));
    cpBodySetAngularVelocity(source, -0.3);
    cpBodySetForce(bare, cpv(240, 0));
    cpBodySetTorque(bare, 600);
    cpShapeSetElasticity(scaffold_shape(s, cpCircleShapeNew(source, 3, cpv(1, 2))), 0.7);
    cpShapeSetFriction(scaffold_shape(s, cpSegmentShapeNew(source, cpv(1, 0), cpv(5, 6), 2)), 0.6);
    scaffold_shape(s, cpBoxShapeNew(source, 8, 4, 0.5));
    scaffold_shape(s, cpPolyShapeNewRaw(source, 2, (cpVect[]){{0, 0}, {3, 0}}, 1));
    cpConstraint *rod = scaffold_join(s, cpPinJointNew(s->ground, source, cpvzero, cpvzero));
    cpPinJointSetDist(rod, 70);
    unsigned char before[sizeof(cpSpace)], after[sizeof(cpSpace)];
    memcpy(before, s->space, sizeof before);
    weft_world *w = imported();
    ck_assert_mem_eq(before, memcpy(after, s->space, sizeof after), sizeof before);

    weft_body_def def;
    assert_ok(weft_get_body(w, cpBodyGetUserData(source), &def));
    assert_that(def.kind == WEFT_RIGID && def.mass == 3 && def.moment == 700 && def.angle == 7 &&
                def.spin == -0.3);
    assert_that(cpveql(def.velocity, cpv(0.1, 0.2)) && cpveql(def.center_of_mass, cpv(4, -2)) &&
                def.linear_damping == 0);
    assert_vect_near(def.position, cpBodyGetPosition(source), 1e-13);
    const weft_shape *shapes = def.shapes;
    assert_that(def.shape_count == 4 && shapes[0].kind == WEFT_CIRCLE && cpveql(shapes[0].a, cpv(1, 2)));
    assert_that(shapes[0].elasticity == 0.7 && shapes[1].friction == 0.6 && cpveql(shapes[1].b, cpv(5, 6)));
    assert_that(shapes[2].vertex_count == 4 && shapes[2].radius == 0.5 && shapes[3].kind == WEFT_SEGMENT);
    weft_joint_info joint;
    assert_ok(weft_get_joint(w, cpConstraintGetUserData(rod), &joint));
    assert_that(joint.rest == 70 && !joint.def.a && joint.def.collide && weft_get_stats(w).objects == 3);
    fixture_step(w, 2);
    assert_vect_near(weft_velocity(w, cpBodyGetUserData(bare)), cpv(1, 0), 1e-5);
    assert_near(weft_spin(w, cpBodyGetUserData(bare)), 2, 1e-5);
    finish(w);
}
END_TEST

START_TEST(damping_is_minus_the_logarithm) {
    static const cpFloat shares[] = {1e-300, 0.001, 0.3, 0.5, 0.75, 0.999999, 0};
    for (size_t i = 0; i < COUNT_OF(shares); i++) {
        scaffold_open(s, 1);
        cpSpaceSetDamping(s->space, shares[i]);
        cpBody *source = scaffold_crate(s, 1, 0, 0);
        weft_world *w = imported();
        weft_body_def def;
        assert_ok(weft_get_body(w, cpBodyGetUserData(source), &def));
        assert_near(def.angular_damping / cpfmin(-log(shares[i]), WEFT_MAX_COORDINATE), 1, 1e-15);
        finish(w);
    }
}
END_TEST

START_TEST(sleepers_come_with_their_constraints_and_stay_where_they_are) {
    scaffold_open(s, 1);
    cpSpaceSetSleepTimeThreshold(s->space, 0.2);
    scaffold_floor(s);
    cpBody *lower = scaffold_crate(s, 1, 0, 0.5), *upper = scaffold_crate(s, 1, 0, 1.5),
           *lamp = scaffold_crate(s, 1, 5, 5);
    scaffold_join(s, cpRotaryLimitJointNew(lower, upper, -1, 1));
    scaffold_join(s, cpPinJointNew(s->ground, lamp, cpv(5, 8), cpvzero));
    for (int tick = 0; tick < 200; tick++)
        cpSpaceStep(s->space, 1.0 / 60);
    weft_world *w = imported();
    assert_that(cpBodyIsSleeping(upper) && cpBodyIsSleeping(lamp) && weft_get_stats(w).objects == 6);
    fixture_step(w, 120);
    for (int i = 0; i < s->body_count; i++) {
        assert_that(weft_resting(w, cpBodyGetUserData(s->bodies[i])));
        assert_vect_near(weft_position(w, cpBodyGetUserData(s->bodies[i])), cpBodyGetPosition(s->bodies[i]),
                         0.015);
    }
    finish(w);
}
END_TEST

START_TEST(bodies_that_were_never_added_come_too) {
    scaffold_open(s, 1);
    cpBody *wall = scaffold_keep(s, cpBodyNewStatic(), 5, 0),
           *hand = scaffold_keep(s, cpBodyNewKinematic(), 0, 3);
    scaffold_shape(s, cpCircleShapeNew(wall, 1, cpvzero));
    scaffold_join(s, cpPinJointNew(hand, scaffold_crate(s, 1, 0, 1), cpvzero, cpvzero));
    weft_world *w = imported();
    assert_that(weft_raycast(w, (weft_ray){.from = {9, 0}, .to = {2, 0}}).object == cpBodyGetUserData(wall));
    assert_ok(weft_set_velocity(w, cpBodyGetUserData(hand), cpv(0, 1)));
    fixture_step(w, 60);
    assert_vect_near(weft_position(w, cpBodyGetUserData(s->bodies[2])), cpv(0, 2), 0.01);
    finish(w);
}
END_TEST

START_TEST(a_polygon_with_many_corners_is_hit_where_chipmunk_hits_it) {
    static const int counts[] = {256, 257, 510, 511, 1000};
    static cpVect corners[1000];
    for (size_t k = 0; k < COUNT_OF(counts); k++) {
        scaffold_open(s, 1);
        for (int i = 0; i < counts[k]; i++)
            corners[i] = cpvmult(cpvforangle(2 * CP_PI * i / counts[k]), 10);
        cpShape *disc = scaffold_shape(s, cpPolyShapeNewRaw(s->ground, counts[k], corners, 0.1));
        scaffold_shape(s, cpCircleShapeNew(s->ground, 1, cpv(50, 0)));
        weft_world *w = imported();
        for (int i = 0; i < counts[k]; i++) {
            weft_ray ray = {.from = cpvmult(cpvforangle(2 * CP_PI * (i + 0.5) / counts[k]), 20)};
            cpSegmentQueryInfo expected;
            assert_that(cpShapeSegmentQuery(disc, ray.from, ray.to, 0, &expected));
            assert_near(weft_raycast(w, ray).alpha, expected.alpha, 1e-12);
        }
        ck_assert_int_eq(weft_nearest(w, cpv(50, 0), 1, (weft_scope){0}).shape_index, 1);
        finish(w);
    }
}
END_TEST

static void hover(SPARE cpBody *source, SPARE cpVect gravity, SPARE cpFloat damping, SPARE cpFloat dt) {}
static void stay(SPARE cpBody *source, SPARE cpFloat dt) {}
static void watch(SPARE cpConstraint *constraint, SPARE cpSpace *space) {}

static cpFloat limp(SPARE cpConstraint *spring, SPARE cpFloat stretch) {
    return 0;
}

static void count_call(SPARE cpSpace *space, SPARE void *key, void *calls) {
    ++*(int *)calls;
}

typedef struct loss {
    const char *text; /* NULL after the last case. */
    size_t objects;
} loss;

/* The space has a crate at (1, 2), which hangs from the ground by a pin. */
static loss spoil(int which, cpBody *crate, cpConstraint *pin) {
    switch (which) {
    case 0:
        cpBodySetVelocityUpdateFunc(crate, hover);
        return (loss){"weft_import_space: the body at (1, 2): its velocity function", 2};
    case 1:
        cpBodySetPositionUpdateFunc(crate, stay);
        return (loss){"position function", 2};
    case 2:
        cpSpaceAddCollisionHandler(s->space, 1, 2);
        return (loss){"the space: its collision handlers", 2};
    case 3:
        cpSpaceAddDefaultCollisionHandler(s->space);
        return (loss){"collision handlers", 2};
    case 4:
        cpSpaceSetDamping(s->space, 1.5);
        return (loss){"its damping is 1.5", 2};
    case 5:
        cpConstraintSetPostSolveFunc(pin, watch);
        return (loss){"the pin joint between the bodies at (0, 0) and (1, 2): its pre-solve or post-solve",
                      2};
    case 6:
        cpConstraintSetMaxBias(pin, 3);
        return (loss){"max bias are not copied", 2};
    case 7:
        cpConstraintSetMaxBias(pin, 0);
        return (loss){"left out: with a max bias of 0", 1};
    case 8:
        cpDampedSpringSetSpringForceFunc(
            scaffold_join(s, cpDampedSpringNew(s->ground, crate, cpvzero, cpvzero, 1, 1, 1)), limp);
        return (loss){"its spring function", 3};
    case 9:
        cpDampedRotarySpringSetSpringTorqueFunc(
            scaffold_join(s, cpDampedRotarySpringNew(s->ground, crate, 1, 1, 1)), limp);
        return (loss){"its spring function", 3};
    case 10:
        scaffold_join(s, cpRotaryLimitJointNew(s->ground, crate, 2, 1));
        return (loss){"left out: min is 2", 2};
    case 11:
        scaffold_join(s, cpSimpleMotorNew(s->ground, scaffold_add(s, cpBodyNewKinematic(), 0, 0), 1));
        return (loss){"neither of its bodies is dynamic", 3};
    case 12:
        cpBodySetVelocity(scaffold_crate(s, 1, 5, 5), cpv(1e9, 0));
        return (loss){"the body at (5, 5): it is left out: the speed", 2};
    case 13:
        scaffold_shape(s, cpCircleShapeNew(crate, -1, cpvzero));
        return (loss){"shape 1 is left out: radius is -1", 2};
    case 14:
        for (int i = 0; i < WEFT_MAX_MOVING_SHAPES; i++)
            scaffold_shape(s, cpCircleShapeNew(crate, 1, cpvzero));
        return (loss){"it has 257 shapes", 2};
    case 15:
        cpBodySetMass(crate, 1e20);
        return (loss){"its mass is 1e+20, and becomes 1e+12", 2};
    case 16:
        cpBodySetMoment(crate, 0);
        return (loss){"its moment is 0", 2};
    case 17:
        cpShapeSetSurfaceVelocity(scaffold_floor(s), cpv(0, 1));
        return (loss){"is not along its top", 3};
    case 18:
        cpShapeSetSurfaceVelocity(s->shapes[0], cpv(1, 0));
        return (loss){"turns with it", 2};
    case 19:
        cpBodySetVelocity(scaffold_add(s, cpBodyNewStatic(), 0, 0), cpv(1, 0));
        return (loss){"it is static", 3};
    case 20:
        cpSpaceRemoveBody(s->space, crate);
        return (loss){"it is not in the space", 2};
    case 21:
        scaffold_join(s, cpGearJointNew(crate, crate, 0, 2));
        return (loss){"joins a body to itself", 2};
    case 22:
        cpBodySetAngularVelocity(scaffold_add(s, cpBodyNewKinematic(), 9, 9), 1e7);
        return (loss){"its spin is not copied: spin is 1e+07", 3};
    default:
        return (loss){0};
    }
}

START_TEST(what_cannot_carry_over_is_named_and_the_rest_is_copied) {
    for (int which = 0;; which++) {
        scaffold_open(s, 1);
        cpBody *crate = scaffold_crate(s, 1, 1, 2);
        loss expected =
            spoil(which, crate, scaffold_join(s, cpPinJointNew(s->ground, crate, cpvzero, cpvzero)));
        if (!expected.text)
            break;
        weft_world *w = imported();
        assert_refused(w, WEFT_ERR_ARGUMENT, expected.text);
        ck_assert_uint_eq(weft_get_stats(w).objects, expected.objects);
        finish(w);
    }
    cpBodySetVelocity(s->bodies[0], cpv(1e9, 0));
    weft_world *w = imported();
    assert_that(strstr(fixture_of(w)->message, "so is one of its bodies") && fixture_forgive(w) == 2);
    finish(w);
}
END_TEST

static void import_while_locked(cpBody *source, void *world) {
    weft_world *w = world;
    refuses(STATE, "locked", weft_import_space, w, cpBodyGetSpace(source), NULL, NULL);
}

static void meddle(void *world, SPARE cpBody *source, SPARE cpConstraint *constraint, weft_object *object) {
    weft_world *w = world;
    refuses(STATE, "callback", weft_step, w);
    refuses(STATE, "callback", weft_import_space, w, s->space, NULL, NULL);
    assert_ok(weft_set_velocity(w, object, cpv(3, 0)));
}

START_TEST(misuse_is_refused_and_a_fork_keeps_an_import_to_itself) {
    scaffold_open(s, 1);
    scaffold_crate(s, 1, 0, 0);
    weft_world *w = fixture_open((weft_world_def){.space = s->space});
    refuses(ARGUMENT, "space is NULL", weft_import_space, w, NULL, NULL, NULL);
    refuses(ARGUMENT, "the world's own", weft_import_space, w, s->space, NULL, NULL);
    fixture_close(w);

    w = fixture_open((weft_world_def){0});
    cpSpaceEachBody(s->space, import_while_locked, w);
    weft_layer *base = weft_enter(w, weft_fork(w));
    assert_ok(weft_import_space(w, s->space, meddle, w));
    assert_that(weft_velocity(w, weft_find(w, 1)).x == 3);
    assert_ok(weft_promote(w, base));
    ck_assert_uint_eq(weft_get_stats(w).objects, 0);
    int calls = 0;
    cpSpaceAddPostStepCallback(s->space, count_call, NULL, &calls);
    assert_ok(weft_import_space(w, s->space, NULL, NULL));
    assert_refused(w, WEFT_ERR_ARGUMENT, "post-step");
    ck_assert_int_eq(calls, 0);
    finish(w);
}
END_TEST

START_TEST(running_out_of_memory_changes_nothing) {
    scaffold_open(s, 1);
    scaffold_floor(s);
    for (int i = 0; i < 6; i++)
        scaffold_join(s, cpPinJointNew(s->ground, scaffold_crate(s, 1, 2 * i, 1), cpv(0, 5), cpvzero));
    cpBodySetForce(s->bodies[0], cpv(1, 0));
    uint64_t ends[2];
    size_t failures = 0;
    for (int starved = 0; starved < 2; starved++) {
        weft_world *w = imported();
        ledger *book = &fixture_of(w)->memory;
        fixture_step(w, 5);
        uint64_t before = weft_hash(w);
        heap_enable_fault_injection(&w->heap);
        for (;;) {
            cpBodySetUserData(s->ground, NULL);
            book->fail_at = starved ? book->calls + failures + 1 : 0;
            weft_status status = scaffold_import(s, w);
            book->fail_at = 0;
            if (!status)
                break;
            failures++;
            assert_refused(w, WEFT_ERR_MEMORY, "weft_import_space");
            assert_that(weft_hash(w) == before && !cpBodyGetUserData(s->ground));
        }
        fixture_step(w, 20);
        ends[starved] = weft_hash(w);
        fixture_close(w);
    }
    assert_that(failures > 20 && ends[0] == ends[1]);
    scaffold_close(s);
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF(
        "import", numbers_carry_over_exactly_and_the_space_stays_as_it_was, damping_is_minus_the_logarithm,
        sleepers_come_with_their_constraints_and_stay_where_they_are, bodies_that_were_never_added_come_too,
        a_polygon_with_many_corners_is_hit_where_chipmunk_hits_it,
        what_cannot_carry_over_is_named_and_the_rest_is_copied,
        misuse_is_refused_and_a_fork_keeps_an_import_to_itself, running_out_of_memory_changes_nothing);
}
