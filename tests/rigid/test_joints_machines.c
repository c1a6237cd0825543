/* Welds, prismatic joints, wheels, motors, limits and `hertz`, against arithmetic. Tests with a `unit` run in
 * metres and in pixels. */
#include "suite.h"
#include "support/crates.h"
#include "support/refusals.h"
#include "support/saves.h"

#include <math.h>

static const cpFloat units[] = {1, 64};

static weft_world *open_in_units(cpFloat unit, cpFloat gravity) {
    return fixture_open((weft_world_def){.units_per_meter = unit, .gravity = {0, -gravity * unit}});
}

/* A mass of 2, and a moment of 0.5 in metres. It touches nothing. */
static weft_object *add_part(weft_world *w, cpFloat unit, cpFloat x, cpFloat y, cpFloat angle) {
    weft_shape shape = weft_circle(2 * unit);
    shape.filter.group = 1;
    return fixture_body(w, (weft_body_def){WEFT_RIGID,
                                           {x * unit, y * unit},
                                           .angle = angle,
                                           .shape = shape,
                                           .mass = 2,
                                           .moment = 0.5 * unit * unit});
}

static weft_joint_info info_of(weft_world *w, weft_object *joint) {
    weft_joint_info info;
    assert_ok(weft_get_joint(w, joint, &info));
    return info;
}

START_TEST(welded_bodies_move_as_one) {
    weft_world *w = open_in_units(1, 0);
    weft_object *a = add_part(w, 1, -1, 0, 0.3), *b = add_part(w, 1, 1, 0, -2);
    weft_object *weld = weft_weld_joint(w, (weft_joint_def){a, b});
    assert_vect_near(info_of(w, weld).point_a, cpv(1, 0), 1e-12);
    assert_ok(weft_apply_impulse(w, b, cpv(0, 4), cpv(1, 0)));
    fixture_step(w, 60);
    const cpFloat spin = 4 / (2 * (0.5 + 2));
    assert_near(weft_spin(w, a), spin, 0.005);
    assert_near(weft_angle(w, a), 0.3 + spin, 0.005);
    assert_near(weft_angle(w, b), -2 + spin, 0.005);
    assert_vect_near(weft_position(w, b), cpvadd(cpv(0, 1), cpvforangle(spin)), 0.005);
    assert_near(weft_joint_force(w, weld), 2 * spin * spin, 0.02);
    fixture_close(w);
}
END_TEST

/* The links turn very easily for their spacing, so the load bends the beam double, and their moments are
 * raised. */
static void bend_beam(cpFloat load, bool slides) {
    enum { LINKS = 11 };
    weft_world *w = fixture_open((weft_world_def){.gravity = {0, -10}});
    weft_object *links[LINKS];
    for (int i = 0; i < LINKS; i++) {
        links[i] = fixture_body(
            w, (weft_body_def){
                   WEFT_RIGID, {0.5 * i, 0}, .shape = weft_circle(0.1), .mass = i == LINKS - 1 ? load : 1});
        weft_joint_def ends = {i ? links[i - 1] : NULL, links[i]};
        assert_that(slides ? weft_prismatic_joint(w, ends, cpv(1, 1), 0, 0) : weft_weld_joint(w, ends));
    }
    for (int tick = 0; tick < 1200; tick++) {
        fixture_step(w, 1);
        cpFloat energy = 0;
        for (int i = 0; i < LINKS; i++) {
            cpFloat spin = weft_spin(w, links[i]), speed = cpvlength(weft_velocity(w, links[i]));
            energy += weft_mass(w, links[i]) * (speed * speed / 2 + 10 * weft_position(w, links[i]).y) +
                      weft_moment(w, links[i]) * spin * spin / 2;
        }
        assert_that(energy < 0.01);
    }
    fixture_close(w);
}

START_TEST(a_beam_that_its_load_bends_gains_no_energy) {
    for (int load = 3; load <= 30; load += 9)
        bend_beam(load, false);
    bend_beam(10, true);
}
END_TEST

START_TEST(a_joint_to_the_ground_acts_at_the_origin_of_its_body) {
    for (int i = 0; i < 6; i++) {
        weft_world *w = open_in_units(1, GRAVITY);
        weft_object *part = add_part(w, 1, 3, 4, 1);
        weft_joint_def def = {i % 2 ? part : NULL, i % 2 ? NULL : part};
        weft_object *joint = i < 2   ? weft_weld_joint(w, def)
                             : i < 4 ? weft_prismatic_joint(w, def, cpv(5, 0), -1, 1)
                                     : weft_wheel_joint(w, def, cpv(5, 0), 1);
        assert_vect_near(info_of(w, joint).point_a, cpv(3, 4), 1e-12);
        assert_vect_near(info_of(w, joint).point_b, cpv(3, 4), 1e-12);
        assert_vect_near(info_of(w, joint).axis, cpv(i >= 2, 0), 1e-12);
        step_until_resting(w, part);
        assert_vect_near(weft_position(w, part), cpv(3, 4), 1e-3);
        assert_near(weft_angle(w, part), 1, 1e-3);
        assert_near(weft_joint_force(w, joint), 20, 0.01);
        fixture_close(w);
    }
}
END_TEST

START_TEST(a_prismatic_joint_slides_down_its_axis_to_its_limit) {
    const cpVect axis = {0.8, 0.6};
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        cpFloat unit = units[i];
        weft_world *w = open_in_units(unit, GRAVITY);
        weft_object *part = add_part(w, unit, 0, 0, 1);
        weft_object *joint =
            weft_prismatic_joint(w, (weft_joint_def){NULL, part}, cpv(4, 3), -2 * unit, INFINITY);
        assert_ok(weft_set_spin(w, part, 3));
        fixture_step(w, 30);
        assert_vect_near(cpvmult(weft_velocity(w, part), 1 / unit), cpvmult(axis, -3), 1e-3);
        assert_near(weft_joint_force(w, joint) / unit, 16, 0.01);
        step_until_resting(w, part);
        assert_vect_near(cpvmult(weft_position(w, part), 1 / unit), cpvmult(axis, -2), 1e-3);
        assert_near(weft_angle(w, part), 1, 1e-3);
        assert_near(weft_joint_force(w, joint) / unit, 20, 0.01);
        assert_ok(weft_set_joint_limits(w, joint, -3 * unit, unit));
        step_until_resting(w, part);
        assert_vect_near(cpvmult(weft_position(w, part), 1 / unit), cpvmult(axis, -3), 1e-3);
        fixture_close(w);
    }
}
END_TEST

/* A bead on a rod that turns at a steady rate is at cosh(rate * time). */
START_TEST(an_axis_turns_with_a) {
    for (int wheel = 0; wheel < 2; wheel++) {
        weft_world *w = open_in_units(1, 0);
        weft_object *rod = add_part(w, 1, 0, 0, 2), *bead = add_part(w, 1, 1, 0, 0);
        weft_object *axle = weft_pivot_joint(w, (weft_joint_def){NULL, rod}, cpvzero);
        assert_ok(weft_set_joint_motor(w, axle, 1, INFINITY));
        weft_joint_def def = {rod, bead};
        weft_object *joint = wheel ? weft_wheel_joint(w, def, cpv(1, 0), INFINITY)
                                   : weft_prismatic_joint(w, def, cpv(1, 0), -INFINITY, INFINITY);
        assert_ok(weft_set_spin(w, rod, 1));
        assert_ok(weft_set_spin(w, bead, !wheel));
        assert_ok(weft_set_velocity(w, bead, cpv(0, 1)));
        fixture_step(w, 60);
        assert_vect_near(info_of(w, joint).axis, cpvforangle(1), 0.01);
        assert_vect_near(weft_position(w, bead), cpvmult(cpvforangle(1), cosh(1)), 0.02);
        assert_near(weft_angle(w, bead), !wheel, 0.01);
        fixture_close(w);
    }
}
END_TEST

/* The definition's tiny `max_force` must not cap the motor. */
START_TEST(a_motor_drives_b_forward_with_its_own_force) {
    for (size_t i = 0; i < 3 * COUNT_OF(units); i++) {
        cpFloat unit = units[i % 2];
        bool slides = i >= 4;
        weft_world *w = open_in_units(unit, 0);
        weft_object *a = add_part(w, unit, 0, 0, 0), *b = add_part(w, unit, 0, 0, 0);
        weft_joint_def def = {a, b, 0.01};
        weft_object *joint = slides   ? weft_prismatic_joint(w, def, cpv(0, 1), -INFINITY, INFINITY)
                             : i >= 2 ? weft_wheel_joint(w, def, cpv(0, 1), unit)
                                      : weft_pivot_joint(w, def, cpvzero);
        cpFloat rate = slides ? 3 * unit : 3, force = slides ? 2 * unit : 0.5 * unit * unit;
        assert_ok(weft_set_joint_motor(w, joint, rate, force));
        assert_that(info_of(w, joint).motor_rate == rate && info_of(w, joint).motor_force == force);
        const cpFloat speeds[] = {1, 1.5, 1.5, 0.5};
        for (size_t second = 0; second < COUNT_OF(speeds); second++) {
            if (second >= 2)
                assert_ok(weft_set_joint_motor(w, joint, 0, second == 2 ? 0 : force));
            fixture_step(w, 60);
            assert_near(slides ? weft_velocity(w, b).y / unit : weft_spin(w, b), speeds[second], 1e-3);
            assert_near(slides ? weft_velocity(w, a).y / unit : weft_spin(w, a), -speeds[second], 1e-3);
        }
        fixture_close(w);
    }
}
END_TEST

START_TEST(a_pivot_stops_at_its_limits_which_are_angles_of_b_against_a) {
    weft_world *w = open_in_units(1, GRAVITY);
    weft_object *post = fixture_body(w, (weft_body_def){WEFT_STATIC, .angle = 0.25}),
                *arm = add_part(w, 1, 2, 0, 1);
    weft_object *hinge = weft_pivot_joint(w, (weft_joint_def){post, arm}, cpvzero);
    assert_that(!info_of(w, hinge).limited);
    assert_ok(weft_set_joint_limits(w, hinge, 0.25, 1));
    assert_that(info_of(w, hinge).limited && info_of(w, hinge).min == 0.25 && info_of(w, hinge).max == 1);
    step_until_resting(w, arm);
    assert_near(weft_angle(w, arm), 0.5, 1e-3);
    assert_near(weft_joint_force(w, hinge), 20, 0.01);

    assert_ok(weft_set_joint_motor(w, hinge, 2, 100));
    fixture_step(w, 120);
    assert_near(weft_angle(w, arm), 1.25, 2e-3);
    assert_that(!weft_resting(w, arm));
    assert_ok(weft_set_joint_limits(w, hinge, -INFINITY, INFINITY));
    fixture_step(w, 120);
    assert_that(!info_of(w, hinge).limited);
    assert_near(weft_spin(w, arm), 2, 1e-3);

    assert_ok(weft_set_joint_motor(w, hinge, 0, 100));
    step_until_resting(w, arm);
    fixture_close(w);
}
END_TEST

START_TEST(a_wheel_sags_on_its_spring_as_far_as_its_travel) {
    const cpFloat sag = GRAVITY / (4 * CP_PI * CP_PI);
    for (size_t i = 0; i < 2 * COUNT_OF(units); i++) {
        cpFloat unit = units[i % 2], travel = i < 2 ? 1 : 0.1;
        weft_world *w = open_in_units(unit, GRAVITY);
        weft_object *wheel = add_part(w, unit, 0, 0, 0);
        weft_wheel_joint(w, (weft_joint_def){NULL, wheel, .hertz = 1, .damping_ratio = 1}, cpv(0, 1),
                         travel * unit);
        assert_ok(weft_set_spin(w, wheel, 3));
        fixture_step(w, 240);
        assert_near(weft_position(w, wheel).y / unit, -fmin(sag, travel), 1e-3);
        assert_near(weft_spin(w, wheel), 3, 1e-5);
        fixture_close(w);
    }
}
END_TEST

static const weft_joint_kind sprung_kinds[] = {WEFT_PIN_JOINT, WEFT_PRISMATIC_JOINT, WEFT_WHEEL_JOINT,
                                               WEFT_PIVOT_JOINT, WEFT_WELD_JOINT};

static bool swings(weft_joint_kind kind) {
    return kind == WEFT_PIVOT_JOINT || kind == WEFT_WELD_JOINT;
}

/* For a `b` at the origin. The spring acts along x, or on the angle. */
static weft_object *add_spring(weft_world *w, weft_joint_kind kind, weft_joint_def def) {
    if (kind == WEFT_PIN_JOINT)
        return weft_pin_joint(w, def, cpv(-500, 0), cpvzero);
    if (kind == WEFT_PRISMATIC_JOINT)
        return weft_prismatic_joint(w, def, cpv(1, 0), -INFINITY, INFINITY);
    if (kind == WEFT_WHEEL_JOINT)
        return weft_wheel_joint(w, def, cpv(1, 0), INFINITY);
    return kind == WEFT_PIVOT_JOINT ? weft_pivot_joint(w, def, cpv(0, 1)) : weft_weld_joint(w, def);
}

static void kick(weft_world *w, weft_joint_kind kind, weft_object *part, cpFloat speed, cpFloat unit) {
    assert_ok(weft_set_spin(w, part, swings(kind) ? speed : 0));
    assert_ok(weft_set_velocity(w, part,
                                cpv(kind == WEFT_PIVOT_JOINT ? speed
                                    : swings(kind)           ? 0
                                                             : speed * unit,
                                    0)));
}

START_TEST(hertz_and_damping_ratio_are_those_of_the_motion) {
    const cpFloat frequency = 2 * CP_PI * 1.5, ratios[] = {0, 0.2, 1};
    for (size_t i = 0; i < COUNT_OF(sprung_kinds) * 6; i++) {
        weft_joint_kind kind = sprung_kinds[i / 6];
        cpFloat unit = units[i % 2], ratio = ratios[i / 2 % 3], ringing = frequency * sqrt(1 - ratio * ratio);
        weft_world *w = open_in_units(unit, 0);
        weft_object *part = add_part(w, unit, 0, 0, 0.7);
        add_spring(w, kind, (weft_joint_def){NULL, part, .hertz = 1.5, .damping_ratio = ratio});
        kick(w, kind, part, 0.2 * frequency, unit);
        for (int tick = 1; tick <= 120; tick++) {
            fixture_step(w, 1);
            cpFloat time = tick * TICK, wave = ratio < 1 ? sin(ringing * time) / ringing : time;
            assert_near(swings(kind) ? weft_angle(w, part) - 0.7 : weft_position(w, part).x / unit,
                        0.2 * frequency * exp(-ratio * frequency * time) * wave, 0.005);
        }
        fixture_close(w);
    }
}
END_TEST

START_TEST(a_spring_of_any_hertz_stays_within_its_swing) {
    for (size_t i = 0; i < COUNT_OF(sprung_kinds); i++) {
        for (int power = 0; power <= 24; power++) {
            weft_joint_kind kind = sprung_kinds[i];
            cpFloat hertz = pow(3, power);
            weft_world *w = open_in_units(1, 0);
            weft_object *part = add_part(w, 1, 0, 0, 0);
            add_spring(w, kind, (weft_joint_def){NULL, part, .hertz = hertz});
            kick(w, kind, part, 1, 1);
            for (int tick = 0; tick < 120; tick++) {
                fixture_step(w, 1);
                assert_near(swings(kind) ? weft_angle(w, part) : weft_position(w, part).x, 0,
                            1.1 / (2 * CP_PI * hertz) + 1e-3);
            }
            fixture_close(w);
        }
    }
}
END_TEST

static cpFloat kinetic_energy(weft_world *w, weft_object *const *parts, int count) {
    cpFloat energy = 0;
    for (int i = 0; i < count; i++)
        energy += (2 * cpvlengthsq(weft_velocity(w, parts[i])) + 0.5 * pow(weft_spin(w, parts[i]), 2)) / 2;
    return energy;
}

START_TEST(a_long_chain_gains_no_energy_at_any_hertz_or_iterations) {
    enum { LINKS = 30 };
    const cpFloat hertzes[] = {0, 30, 1e5};
    for (size_t i = 0; i < COUNT_OF(sprung_kinds) * 6; i++) {
        weft_joint_kind kind = sprung_kinds[i / 6];
        dice d = {i};
        weft_world *w = fixture_open((weft_world_def){.iterations = i % 2 ? 1 : 10});
        weft_object *links[LINKS];
        for (int at = 0; at < LINKS; at++) {
            links[at] = add_part(w, 1, at, 0, 0);
            assert_ok(weft_set_velocity(w, links[at], dice_point(&d, 0.3)));
            weft_joint_def def = {at ? links[at - 1] : NULL, links[at], .hertz = hertzes[i / 2 % 3]};
            assert_that(kind == WEFT_PIVOT_JOINT ? weft_pivot_joint(w, def, cpv(at - 0.5, 0))
                        : kind == WEFT_PIN_JOINT ? weft_pin_joint(w, def, cpv(0.2, 0), cpv(-0.2, 0))
                                                 : add_spring(w, kind, def));
        }
        cpFloat first = kinetic_energy(w, links, LINKS);
        for (int tick = 0; tick < 300; tick++) {
            fixture_step(w, 1);
            assert_that(kinetic_energy(w, links, LINKS) <= first);
        }
        fixture_close(w);
    }
}
END_TEST

/* It has one of each, in a chain, and one is violated. */
static weft_object *add_machine(weft_world *w) {
    weft_object *last = NULL;
    for (int i = 0; i < 10; i++) {
        weft_object *part = add_part(w, 1, i, 0, i);
        weft_joint_kind kind = sprung_kinds[i % 5];
        weft_object *joint =
            add_spring(w, kind, (weft_joint_def){last, part, .hertz = i < 5 ? 3 : 0, .damping_ratio = i < 5});
        if (kind == WEFT_PIVOT_JOINT || kind == WEFT_PRISMATIC_JOINT)
            assert_ok(weft_set_joint_limits(w, joint, 0.5, 0.75));
        if (kind != WEFT_PIN_JOINT && kind != WEFT_WELD_JOINT)
            assert_ok(weft_set_joint_motor(w, joint, 1, 5));
        last = part;
    }
    return last;
}

START_TEST(a_machine_continues_bit_for_bit_in_a_fork_and_after_a_save) {
    weft_world *w = open_in_units(1, GRAVITY), *loaded = open_in_units(1, GRAVITY);
    weft_object *tip = add_machine(w);
    fixture_step(w, 5);
    weft_layer *fork = weft_fork(w);
    copy_by_saving(w, loaded, NULL, 0);
    fixture_step(w, 60);
    uint64_t hash = weft_hash(w);
    assert_that(weft_position(w, tip).y < -1);
    weft_enter(w, fork);
    fixture_step(w, 60);
    fixture_step(loaded, 60);
    assert_that(weft_hash(w) == hash && weft_hash(loaded) == hash);
    fixture_close(w);
    fixture_close(loaded);
}
END_TEST

START_TEST(a_loaded_beam_wakes_without_a_jolt) {
    weft_world *w = open_in_units(1, GRAVITY), *loaded = open_in_units(1, GRAVITY);
    weft_object *tip = NULL, *root = NULL;
    for (int i = 0; i < 4; i++) {
        weft_object *part = add_part(w, 1, i, 0, 0), *weld = weft_weld_joint(w, (weft_joint_def){tip, part});
        root = i ? root : weld;
        tip = part;
    }
    step_until_resting(w, tip);
    cpVect rest = weft_position(w, tip);
    copy_by_saving(w, loaded, NULL, 0);
    assert_ok(weft_set_joint_max_force(w, root, 1e6));
    assert_ok(weft_set_joint_max_force(loaded, weft_next_joint(loaded, NULL), 1e6));
    assert_that(!weft_resting(w, tip));
    for (int tick = 0; tick < 20; tick++) {
        fixture_step(w, 1);
        fixture_step(loaded, 1);
        assert_vect_near(weft_position(w, tip), rest, 2e-3);
        assert_near(weft_joint_force(w, root), 80, 1);
    }
    assert_that(weft_hash(w) == weft_hash(loaded));
    fixture_close(w);
    fixture_close(loaded);
}
END_TEST

START_TEST(bad_machines_are_refused_and_change_nothing) {
    weft_world *w = open_in_units(1, 0);
    weft_object *a = add_part(w, 1, 0, 0, 0), *b = add_part(w, 1, 1, 0, 0);
    const weft_joint_def both = {a, b}, sprung = {a, b, .hertz = 2};
    const cpVect up = {0, 1};
    weft_object *weld = weft_weld_joint(w, both), *wheel = weft_wheel_joint(w, both, up, 1);
    weft_object *hinge = weft_pivot_joint(w, both, cpvzero), *rope = weft_slide_joint(w, both, up, up, 0, 2);
    uint64_t before = weft_hash(w);
    refuses(ARGUMENT, "axis is (0, 0), which is no direction", weft_prismatic_joint, w, both, cpvzero, 0, 1);
    refuses(ARGUMENT, "axis is (inf, 0); it must be finite", weft_wheel_joint, w, both, cpv(INFINITY, 0), 1);
    refuses(ARGUMENT, "min is 2, which is more than max, 1", weft_prismatic_joint, w, both, up, 2, 1);
    refuses(ARGUMENT, "min is inf; it must be finite", weft_prismatic_joint, w, both, up, INFINITY, INFINITY);
    refuses(ARGUMENT, "travel is -1; it must be 0 or more", weft_wheel_joint, w, both, up, -1);
    refuses(ARGUMENT, "travel is nan", weft_wheel_joint, w, both, up, NAN);
    refuses(ARGUMENT, "hertz is -1; it must be 0 or more", weft_weld_joint, w,
            (weft_joint_def){a, .hertz = -1});
    refuses(ARGUMENT, "damping_ratio is nan", weft_weld_joint, w,
            (weft_joint_def){a, .hertz = 1, .damping_ratio = NAN});
    refuses(ARGUMENT, "hertz is set, but only a pin, pivot, weld, prismatic or wheel joint takes it",
            weft_slide_joint, w, sprung, up, up, 0, 1);
    refuses(ARGUMENT, "hertz is set", weft_groove_joint, w, sprung, cpvzero, up, up);
    refuses(ARGUMENT, "hertz is set", weft_spring_joint, w, sprung, up, up, 1, 1, 1);
    refuses(ARGUMENT, "damping_ratio is set", weft_motor_joint, w, (weft_joint_def){a, .damping_ratio = 1},
            1);
    refuses(STATE, "is not a pivot, a prismatic joint or a wheel", weft_set_joint_motor, w, weld, 1, 1);
    refuses(ARGUMENT, "rate is inf", weft_set_joint_motor, w, wheel, INFINITY, 1);
    refuses(ARGUMENT, "max_force is -1; it must be 0 or more", weft_set_joint_motor, w, hinge, 1, -1);
    refuses(STATE, "is not a motor", weft_set_motor_rate, w, wheel, 1);
    refuses(STATE, "is not a slide joint, a rotary limit, a prismatic joint or a pivot",
            weft_set_joint_limits, w, wheel, 0, 1);
    refuses(ARGUMENT, "max is nan", weft_set_joint_limits, w, hinge, 0, NAN);
    refuses(ARGUMENT, "max is -1; it must be 0 or more", weft_set_joint_limits, w, rope, -INFINITY, -1);
    assert_that(weft_hash(w) == before);
    fixture_close(w);
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF(
        "machines", welded_bodies_move_as_one, a_joint_to_the_ground_acts_at_the_origin_of_its_body,
        a_prismatic_joint_slides_down_its_axis_to_its_limit, an_axis_turns_with_a,
        a_motor_drives_b_forward_with_its_own_force,
        a_pivot_stops_at_its_limits_which_are_angles_of_b_against_a,
        a_wheel_sags_on_its_spring_as_far_as_its_travel, hertz_and_damping_ratio_are_those_of_the_motion,
        a_spring_of_any_hertz_stays_within_its_swing, a_long_chain_gains_no_energy_at_any_hertz_or_iterations,
        a_machine_continues_bit_for_bit_in_a_fork_and_after_a_save, a_loaded_beam_wakes_without_a_jolt,
        a_beam_that_its_load_bends_gains_no_energy, bad_machines_are_refused_and_change_nothing);
}
