/* Joints, against cpSpaceStep and against arithmetic, and their lives as objects. */
#include "suite.h"
#include "support/crates.h"
#include "support/refusals.h"
#include "support/validate.h"

#include <math.h>

static const cpVect anchor_a = {0.3, -0.2}, anchor_b = {-0.1, 0.4}, groove_end = {2.5, 1}, pivot = {1, 0.5};

static weft_object *join(weft_world *w, weft_joint_kind kind, weft_joint_def def) {
    switch (kind) {
    case WEFT_PIN_JOINT:
        return weft_pin_joint(w, def, anchor_a, anchor_b);
    case WEFT_SLIDE_JOINT:
        return weft_slide_joint(w, def, anchor_a, anchor_b, 1, 2.5);
    case WEFT_PIVOT_JOINT:
        return weft_pivot_joint(w, def, pivot);
    case WEFT_GROOVE_JOINT:
        return weft_groove_joint(w, def, anchor_a, groove_end, anchor_b);
    case WEFT_SPRING_JOINT:
        return weft_spring_joint(w, def, anchor_a, anchor_b, 1.5, 40, 0.7);
    case WEFT_ROTARY_SPRING_JOINT:
        return weft_rotary_spring_joint(w, def, 0.4, 9, 0.1);
    case WEFT_ROTARY_LIMIT_JOINT:
        return weft_rotary_limit_joint(w, def, -0.7, 0.9);
    case WEFT_RATCHET_JOINT:
        return weft_ratchet_joint(w, def, 0.1, 0.5);
    case WEFT_GEAR_JOINT:
        return weft_gear_joint(w, def, 0.2, -2);
    case WEFT_WELD_JOINT:
        return weft_weld_joint(w, def);
    case WEFT_PRISMATIC_JOINT:
        return weft_prismatic_joint(w, def, groove_end, -0.5, 1);
    case WEFT_WHEEL_JOINT:
        return weft_wheel_joint(w, def, groove_end, 0.5);
    case WEFT_MOTOR_JOINT:
        break;
    }
    return weft_motor_joint(w, def, 3);
}

static cpConstraint *constrain(weft_joint_kind kind, cpBody *a, cpBody *b) {
    switch (kind) {
    case WEFT_PIN_JOINT:
        return cpPinJointNew(a, b, anchor_a, anchor_b);
    case WEFT_SLIDE_JOINT:
        return cpSlideJointNew(a, b, anchor_a, anchor_b, 1, 2.5);
    case WEFT_PIVOT_JOINT:
        return cpPivotJointNew(a, b, pivot);
    case WEFT_GROOVE_JOINT:
        return cpGrooveJointNew(a, b, anchor_a, groove_end, anchor_b);
    case WEFT_SPRING_JOINT:
        return cpDampedSpringNew(a, b, anchor_a, anchor_b, 1.5, 40, 0.7);
    case WEFT_ROTARY_SPRING_JOINT:
        return cpDampedRotarySpringNew(a, b, 0.4, 9, 0.1);
    case WEFT_ROTARY_LIMIT_JOINT:
        return cpRotaryLimitJointNew(a, b, -0.7, 0.9);
    case WEFT_RATCHET_JOINT:
        return cpRatchetJointNew(a, b, 0.1, 0.5);
    case WEFT_GEAR_JOINT:
        return cpGearJointNew(a, b, 0.2, -2);
    default:
        break;
    }
    return cpSimpleMotorNew(a, b, 3);
}

/* One body in both engines, or the ground of both. */
typedef struct twins {
    weft_object *object;
    cpBody *body;
} twins;

static twins add_twins(weft_world *w, cpSpace *space, weft_body_def def) {
    def.shape = box_between(-0.25, -0.5, 0.75, 1.5);
    def.center_of_mass = def.moment > 0 ? cpv(0.25, 0.5) : cpvzero;
    cpBody *twin = cpSpaceAddBody(
        space, cpBodyNew(def.mass, def.moment > 0 ? def.moment : cpMomentForBox(def.mass, 1, 2)));
    cpBodySetCenterOfGravity(twin, cpv(0.25, 0.5));
    cpBodySetAngle(twin, def.angle);
    cpBodySetPosition(twin, def.position);
    cpBodySetVelocity(twin, def.velocity);
    cpBodySetAngularVelocity(twin, def.spin);
    return (twins){fixture_body(w, def), twin};
}

/* Chipmunk's groove is exact only for an anchor that is on it, and for bodies that it cannot turn. So they
 * get a huge moment, and a groove that gives way does not spin. */
static void move_onto_groove(weft_world *w, const twins *ends) {
    cpVect gap = cpvsub(cpBodyLocalToWorld(ends[0].body, cpvlerp(anchor_a, groove_end, 0.5)),
                        cpBodyLocalToWorld(ends[1].body, anchor_b));
    twins moved = ends[ends[1].object != NULL];
    cpVect position = cpvadd(cpBodyGetPosition(moved.body), ends[1].object ? gap : cpvneg(gap));
    cpBodySetPosition(moved.body, position);
    assert_ok(weft_teleport(w, moved.object, position, cpBodyGetAngle(moved.body)));
}

/* Both engines take small steps, so both are near the true motion. The slide and the gear start violated.
 * Returns the greatest force. */
static cpFloat race_joint(weft_joint_kind kind, int grounded, cpFloat max_force) {
    enum { STEPS_IN_A_TICK = 40 };
    const cpFloat dt = TICK / (cpFloat)STEPS_IN_A_TICK, moment = kind == WEFT_GROOVE_JOINT ? 1e6 : 0;
    const cpFloat spin = kind == WEFT_GROOVE_JOINT && max_force > 0 ? 0 : 2;
    weft_world *w = open_with_gravity((weft_world_def){.dt = dt});
    cpSpace *space = cpSpaceNew();
    cpSpaceSetGravity(space, cpv(0, -GRAVITY));
    twins ends[] = {{NULL, cpSpaceGetStaticBody(space)}, {NULL, cpSpaceGetStaticBody(space)}};
    if (grounded != 0)
        ends[0] = add_twins(
            w, space,
            (weft_body_def){WEFT_RIGID, {-1, 0}, {-1, 2}, 0.3, .mass = 2, .spin = spin, .moment = moment});
    if (grounded != 1)
        ends[1] = add_twins(
            w, space,
            (weft_body_def){WEFT_RIGID, {2, 0.5}, {1, 0}, -0.2, .mass = 3, .spin = -1, .moment = moment});
    if (kind == WEFT_GROOVE_JOINT)
        move_onto_groove(w, ends);
    weft_object *joint = join(w, kind, (weft_joint_def){ends[0].object, ends[1].object, max_force});
    cpConstraint *constraint = cpSpaceAddConstraint(space, constrain(kind, ends[0].body, ends[1].body));
    if (max_force > 0)
        cpConstraintSetMaxForce(constraint, max_force);
    cpFloat strongest = 0;
    for (int step = 0; step < 60 * STEPS_IN_A_TICK; step++) {
        weft_step(w);
        cpSpaceStep(space, dt);
        strongest = cpfmax(strongest, weft_joint_force(w, joint));
        for (int i = 0; i < 2; i++) {
            if (i != grounded) {
                assert_vect_near(weft_position(w, ends[i].object), cpBodyGetPosition(ends[i].body), 0.01);
                assert_near(weft_angle(w, ends[i].object), cpBodyGetAngle(ends[i].body), 0.01);
            }
        }
    }
    fixture_close(w);
    cpSpaceFree(space);
    cpConstraintFree(constraint);
    for (int i = 0; i < 2; i++)
        if (i != grounded)
            cpBodyFree(ends[i].body);
    return strongest;
}

START_TEST(each_of_chipmunks_joints_matches_a_chipmunk_space) {
    for (weft_joint_kind kind = WEFT_PIN_JOINT; kind <= WEFT_MOTOR_JOINT; kind++) {
        int loaded = 0;
        for (int variant = 0; variant < 6; variant++)
            loaded += race_joint(kind, variant % 3, variant < 3 ? 0 : 8) > 0.5;
        assert_that(loaded >= 4);
    }
}
END_TEST

START_TEST(a_pendulum_swings_with_its_period) {
    weft_world *w = open_with_gravity((weft_world_def){0});
    weft_object *bob = add_rigid(w, weft_circle(0.1), cpvmult(cpv(sin(0.1), -cos(0.1)), 2.5), cpvzero);
    weft_pin_joint(w, (weft_joint_def){bob}, cpvzero, cpvzero);
    cpFloat first = 0, last = 0, crossings = 0;
    for (int tick = 0; tick < 1200; tick++) {
        cpFloat before = weft_position(w, bob).x;
        fixture_step(w, 1);
        cpFloat after = weft_position(w, bob).x;
        if (before > 0 && after <= 0) {
            last = (tick + before / (before - after)) * TICK;
            first = crossings++ == 0 ? last : first;
        }
    }
    assert_near((last - first) / (crossings - 1), 2 * CP_PI * sqrt(2.5 / GRAVITY), 0.005);
    fixture_close(w);
}
END_TEST

START_TEST(joined_bodies_collide_only_if_asked) {
    for (int collide = 0; collide < 2; collide++) {
        weft_world *w = open_with_gravity((weft_world_def){0});
        weft_object *floor = add_floor(w), *crate = add_crate(w, 0, 0.5);
        weft_slide_joint(w, (weft_joint_def){floor, crate, .collide = collide}, cpv(0, 2), cpvzero, 0, 2.5);
        step_until_resting(w, crate);
        assert_near(weft_position(w, crate).y, collide ? 0.5 : -0.5, SETTLED);
        assert_that(weft_touching(w, crate, NULL, 0) == (size_t)collide);
        fixture_close(w);
    }
}
END_TEST

START_TEST(a_lazy_body_tows_a_rigid_one) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *tug = fixture_body(w, (weft_body_def){.position = {3, 0}}), *barge = add_crate(w, 0, 0);
    weft_pin_joint(w, (weft_joint_def){tug, barge}, cpvzero, cpvzero);
    step_until_resting(w, barge);
    assert_ok(weft_set_velocity(w, tug, cpv(0.01, 0)));
    fixture_step(w, 600);
    assert_vect_near(weft_position(w, barge), cpv(0.1, 0), 1e-6);
    fixture_close(w);
}
END_TEST

START_TEST(changing_a_joint_wakes_its_bodies_and_takes_effect) {
    weft_world *w = open_with_gravity((weft_world_def){0});
    weft_object *wheel = add_rigid(w, weft_circle(1), cpv(9, 0), cpvzero), *lamp = add_crate(w, 0, -2);
    weft_object *axle = weft_pivot_joint(w, (weft_joint_def){wheel, .max_force = 1000}, cpv(9, 0));
    weft_object *motor = weft_motor_joint(w, (weft_joint_def){wheel}, 0);
    weft_object *rope = weft_slide_joint(w, (weft_joint_def){lamp}, cpvzero, cpvzero, 0, 2);
    fixture_step(w, 120);
    assert_ok(weft_set_motor_rate(w, motor, 0));
    assert_that(weft_resting(w, wheel) && weft_resting(w, lamp));

    assert_ok(weft_set_motor_rate(w, motor, 0.001));
    assert_ok(weft_set_joint_limits(w, rope, 0, 3));
    assert_ok(weft_set_joint_target(w, axle, cpv(12, 4)));
    fixture_step(w, 180);
    assert_near(weft_spin(w, wheel), 0.001, 1e-9);
    assert_vect_near(weft_position(w, wheel), cpv(12, 4), SETTLED);
    assert_near(weft_position(w, lamp).y, -3, SETTLED);

    assert_ok(weft_set_joint_max_force(w, rope, 0));
    fixture_step(w, 6);
    assert_near(weft_velocity(w, lamp).y, -1, 1e-6);
    fixture_close(w);
}
END_TEST

START_TEST(a_joint_describes_itself) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *a = fixture_body(w, (weft_body_def){WEFT_RIGID, {5, 0}, .angle = CP_PI / 2}), *joint = NULL;
    for (weft_joint_kind kind = WEFT_PIN_JOINT; kind <= WEFT_MOTOR_JOINT; kind++) {
        weft_object *made = join(w, kind, (weft_joint_def){a});
        joint = weft_next_joint(w, joint);
        weft_joint_info info;
        assert_ok(weft_get_joint(w, joint, &info));
        assert_that(joint == made && info.kind == kind && info.def.a == a && !info.def.b &&
                    isinf(info.def.max_force));
        bool anchored = kind <= WEFT_SPRING_JOINT;
        assert_vect_near(info.point_a,
                         kind == WEFT_PIVOT_JOINT ? pivot
                         : anchored               ? cpv(5.2, 0.3)
                                                  : cpv(5, 0),
                         1e-12);
        assert_vect_near(info.point_b,
                         kind == WEFT_PIVOT_JOINT ? pivot
                         : anchored               ? anchor_b
                                                  : cpvzero,
                         1e-12);
        assert_vect_near(info.groove_end, kind == WEFT_GROOVE_JOINT ? cpv(4, 2.5) : cpvzero, 1e-12);
        assert_that(info.rate == (kind == WEFT_MOTOR_JOINT ? 3 : 0));
    }
    assert_that(!weft_next_joint(w, joint));
    fixture_close(w);
}
END_TEST

START_TEST(a_joint_dies_with_either_body_in_that_layer_only) {
    for (int how = 0; how < 4; how++) {
        weft_world *w = fixture_open((weft_world_def){0});
        weft_object *ends[] = {add_crate(w, 0, 0), add_static(w, weft_circle(0))};
        weft_object *pin = join(w, WEFT_PIN_JOINT, (weft_joint_def){ends[0], ends[1]});
        weft_object *gear = join(w, WEFT_GEAR_JOINT, (weft_joint_def){ends[1], ends[0]});
        weft_object *watcher = spawn_actor(w, &listening_thinker, (actor){0});
        assert_ok(weft_watch(w, watcher, pin));
        assert_ok(weft_watch(w, watcher, gear));
        fixture_step(w, 1);
        weft_layer *fork = weft_fork(w);
        assert_ok(how < 2 ? weft_destroy(w, ends[how]) : weft_set_body(w, ends[how - 2], NULL));
        assert_that(!weft_alive(w, pin) && !weft_alive(w, gear) && !weft_next_joint(w, NULL));
        fixture_step(w, 1);
        assert_notes(w, "GONE3@1 GONE4@1");
        weft_enter(w, fork);
        assert_that(weft_alive(w, pin) && weft_alive(w, gear));
        fixture_close(w);
    }
}
END_TEST

START_TEST(a_hub_and_its_joints_die_whole_or_not_at_all) {
    weft_world_def def = fixture_def((weft_world_def){0});
    weft_world *w =
        world_create_tuned(&def, (world_tuning){.backend = fiber_best_backend(), .fault_injection = true});
    weft_object *hub = add_crate(w, 0, 0), *watcher = spawn_actor(w, &listening_thinker, (actor){0});
    for (int i = 0; i < 40; i++)
        assert_ok(weft_watch(
            w, watcher, weft_pivot_joint(w, (weft_joint_def){hub, add_crate(w, 2 * i + 2, 0)}, cpvzero)));
    fixture_step(w, 40);
    weft_fork(w);
    uint64_t before = weft_hash(w);
    ledger *memory = &fixture_of(w)->memory;
    int failures = 0;
    for (size_t call = 1; weft_alive(w, hub); call++) {
        ledger_fail_in(memory, call);
        if (weft_destroy(w, hub) == WEFT_OK)
            break;
        assert_refused(w, WEFT_ERR_MEMORY, "weft_destroy");
        assert_that(weft_hash(w) == before && !world_validate(w));
        failures++;
    }
    memory->fail_at = 0;
    assert_that(failures >= 40 && !weft_next_joint(w, NULL));
    fixture_close(w);
}
END_TEST

START_TEST(a_joint_outlives_a_new_body_and_waits_while_it_has_nothing_to_move) {
    for (weft_joint_kind kind = WEFT_PIN_JOINT; kind <= WEFT_MOTOR_JOINT; kind++) {
        weft_world *w = open_with_gravity((weft_world_def){0});
        weft_object *a = add_crate(w, 0, 0), *joint = join(w, kind, (weft_joint_def){a});
        const weft_body_def bodies[] = {{WEFT_RIGID, .fixed_rotation = true}, {WEFT_STATIC}, {WEFT_RIGID}};
        for (size_t i = 0; i < COUNT_OF(bodies); i++) {
            assert_ok(weft_set_body(w, a, &bodies[i]));
            fixture_step(w, 3);
        }
        assert_that(weft_alive(w, joint));
        fixture_close(w);
    }
}
END_TEST

START_TEST(a_joint_that_diverges_is_named_and_the_world_goes_on) {
    for (int sign = -1; sign <= 1; sign += 2) {
        weft_world *w = open_with_gravity((weft_world_def){0});
        weft_object *wild = add_crate(w, 500, 0);
        weft_object *joint = weft_motor_joint(w, (weft_joint_def){wild}, sign * 1e9);
        weft_object *innocent =
            weft_pivot_joint(w, (weft_joint_def){wild, add_crate(w, 501, 0)}, cpv(500.5, 0.5));
        weft_object *bystander = add_rigid(w, weft_circle(1), cpvzero, cpvzero);
        fixture_step(w, 60);
        assert_refused(w, WEFT_ERR_LIMIT, "joint 2 diverged");
        assert_that(!weft_alive(w, joint) && weft_alive(w, innocent));
        assert_near(weft_velocity(w, bystander).y, -GRAVITY, 1e-9);
        fixture_step(w, 300);
        assert_near(weft_spin(w, wild), 0, 100);
        fixture_close(w);
    }
}
END_TEST

/* Chipmunk aborts on much of this, so to finish is to pass; the validator then finds every number finite. */
START_TEST(no_joint_however_absurd_stops_the_process) {
    static const cpFloat sizes[] = {0, 1e-12, 1e-6, 1, 1, 1e6, 1e11};
    dice d = {3};
#define SIZE sizes[dice_below(&d, COUNT_OF(sizes))]
#define SIGNED (dice_one_in(&d, 2) ? SIZE : -SIZE)
    for (int trial = 0; trial < 1500; trial++) {
        weft_world *w = fixture_open((weft_world_def){.gravity = {0, SIGNED}});
        weft_object *ends[4] = {NULL};
        for (int i = 1; i < 4; i++) {
            weft_shape shape =
                i == 1 ? weft_circle(SIZE) : weft_segment(cpv(SIGNED, 0), cpv(0, SIGNED), SIZE);
            shape.friction = SIZE;
            shape.elasticity = SIZE;
            ends[i] = fixture_body(w, (weft_body_def){WEFT_RIGID,
                                                      {SIGNED, SIGNED},
                                                      .shape = shape,
                                                      .mass = SIZE,
                                                      .fixed_rotation = dice_one_in(&d, 3)});
        }
        for (int i = 0; i < 2; i++) {
            weft_joint_def def = {ends[dice_below(&d, 4)], ends[dice_below(&d, 4)], SIZE, dice_one_in(&d, 2)};
            join(w, (weft_joint_kind)(1 + dice_below(&d, 10)), def);
            weft_object *extra =
                trial % 5 == 0   ? weft_pivot_joint(w, def, cpv(SIGNED, SIGNED))
                : trial % 5 == 1 ? weft_groove_joint(w, def, cpv(SIGNED, 0), cpv(1, SIGNED), cpvzero)
                : trial % 5 == 2 ? weft_gear_joint(w, def, SIGNED, SIGNED)
                : trial % 5 == 3 ? weft_ratchet_joint(w, def, SIGNED, SIGNED)
                                 : weft_spring_joint(w, def, cpv(SIGNED, 0), cpvzero, SIZE, SIZE, SIZE);
            assert_that(extra || weft_last_status() == WEFT_ERR_ARGUMENT);
        }
        fixture_step(w, 10);
        fixture_forgive(w);
        fixture_close(w);
    }
}
END_TEST

START_TEST(bad_joints_are_refused_and_change_nothing) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *a = add_crate(w, 0, 5), *b = add_crate(w, 3, 5), *floor = add_floor(w);
    weft_object *bare = weft_spawn(w, NULL, NULL);
    weft_object *upright = fixture_body(w, (weft_body_def){WEFT_RIGID, .fixed_rotation = true});
    const weft_joint_def both = {a, b};
    weft_object *rope = join(w, WEFT_SLIDE_JOINT, both);
    uint64_t before = weft_hash(w);
    refuses(ARGUMENT, "rigid", weft_pivot_joint, w, (weft_joint_def){floor}, cpvzero);
    refuses(ARGUMENT, "same", weft_pivot_joint, w, (weft_joint_def){a, a}, cpvzero);
    refuses(STATE, "no body", weft_pivot_joint, w, (weft_joint_def){a, bare}, cpvzero);
    refuses(ARGUMENT, "max_force", weft_pivot_joint, w, (weft_joint_def){a, b, -1}, cpvzero);
    refuses(ARGUMENT, "pivot", weft_pivot_joint, w, both, cpv(NAN, 0));
    refuses(ARGUMENT, "anchor_b", weft_pin_joint, w, both, cpvzero, cpv(0, INFINITY));
    refuses(ARGUMENT, "min", weft_slide_joint, w, both, cpvzero, cpvzero, -1, 1);
    refuses(ARGUMENT, "more than max", weft_rotary_limit_joint, w, both, 2, 1);
    refuses(ARGUMENT, "no length", weft_groove_joint, w, both, cpv(1, 1), cpv(1, 1), cpvzero);
    refuses(ARGUMENT, "stiffness", weft_spring_joint, w, both, cpvzero, cpvzero, 1, -1, 0);
    refuses(ARGUMENT, "rest_angle", weft_rotary_spring_joint, w, both, NAN, 1, 1);
    refuses(ARGUMENT, "step", weft_ratchet_joint, w, both, 0, 0);
    refuses(ARGUMENT, "ratio", weft_gear_joint, w, both, 0, 0);
    refuses(ARGUMENT, "turn", weft_motor_joint, w, (weft_joint_def){upright, floor}, 1);
    refuses(STATE, "not a motor", weft_set_motor_rate, w, rope, 1);
    refuses(STATE, "not a joint", weft_joint_force, w, a);
    refuses(STATE, "ground", weft_set_joint_target, w, rope, cpvzero);
    refuses(ARGUMENT, "more than max", weft_set_joint_limits, w, rope, 3, 1);
    refuses(ARGUMENT, "max_force", weft_set_joint_max_force, w, rope, NAN);
    refuses(ARGUMENT, "info", weft_get_joint, w, rope, NULL);
    refuses(STATE, "joint", weft_set_body, w, rope, &(weft_body_def){0});
    assert_that(weft_hash(w) == before);
    fixture_close(w);
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("joints", each_of_chipmunks_joints_matches_a_chipmunk_space,
                    a_pendulum_swings_with_its_period, joined_bodies_collide_only_if_asked,
                    a_lazy_body_tows_a_rigid_one, changing_a_joint_wakes_its_bodies_and_takes_effect,
                    a_joint_describes_itself, a_joint_dies_with_either_body_in_that_layer_only,
                    a_hub_and_its_joints_die_whole_or_not_at_all,
                    a_joint_outlives_a_new_body_and_waits_while_it_has_nothing_to_move,
                    a_joint_that_diverges_is_named_and_the_world_goes_on,
                    no_joint_however_absurd_stops_the_process, bad_joints_are_refused_and_change_nothing);
}
