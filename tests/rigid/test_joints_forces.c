/* Chipmunk's ten joints against arithmetic: their forces, their springs, and how they close an error. Tests
 * with a `unit` run in metres and in pixels. */
#include "suite.h"
#include "support/crates.h"

#include <math.h>

static const cpFloat units[] = {1, 64};

static weft_world *open_in_units(cpFloat unit, cpFloat gravity) {
    return fixture_open((weft_world_def){.units_per_meter = unit, .gravity = {0, -gravity * unit}});
}

/* A mass of 2, and a moment of 0.5 in metres. It touches nothing. */
static weft_object *add_weight(weft_world *w, cpFloat unit, cpFloat x, cpFloat y) {
    weft_shape shape = weft_circle(0.1 * unit);
    shape.filter.group = 1;
    return fixture_body(
        w, (weft_body_def){
               WEFT_RIGID, {x * unit, y * unit}, .shape = shape, .mass = 2, .moment = 0.5 * unit * unit});
}

static weft_object *hang(weft_world *w, weft_joint_kind kind, weft_joint_def def, cpFloat unit) {
    cpVect hook = cpv(0, unit);
    if (kind == WEFT_PIN_JOINT)
        return weft_pin_joint(w, def, hook, cpvzero);
    if (kind == WEFT_SLIDE_JOINT)
        return weft_slide_joint(w, def, hook, cpvzero, 0, unit);
    if (kind == WEFT_PIVOT_JOINT)
        return weft_pivot_joint(w, def, hook);
    return weft_groove_joint(w, def, cpv(-unit, 0), cpv(unit, 0), cpvzero);
}

START_TEST(a_joint_bears_a_weight_up_to_its_max_force) {
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        for (weft_joint_kind kind = WEFT_PIN_JOINT; kind <= WEFT_GROOVE_JOINT; kind++) {
            cpFloat unit = units[i];
            weft_world *w = open_in_units(unit, GRAVITY);
            weft_object *weight = add_weight(w, unit, 0, 0);
            weft_object *joint = hang(w, kind, (weft_joint_def){NULL, weight, 21 * unit}, unit);
            step_until_resting(w, weight);
            assert_near(weft_joint_force(w, joint) / unit, 20, 0.01);
            assert_near(weft_position(w, weight).y / unit, 0, 1e-3);
            assert_ok(weft_set_joint_max_force(w, joint, 14 * unit));
            fixture_step(w, 60);
            assert_near(weft_joint_force(w, joint) / unit, 14, 1e-3);
            assert_near(weft_velocity(w, weight).y / unit, (14 - 20) / 2.0, 0.01);
            fixture_close(w);
        }
    }
}
END_TEST

static weft_object *hold_angle(weft_world *w, weft_joint_kind kind, weft_joint_def def) {
    if (kind == WEFT_ROTARY_LIMIT_JOINT)
        return weft_rotary_limit_joint(w, def, -1, 0);
    if (kind == WEFT_RATCHET_JOINT)
        return weft_ratchet_joint(w, def, 0, -0.3);
    return kind == WEFT_GEAR_JOINT ? weft_gear_joint(w, def, 0, 1) : weft_motor_joint(w, def, 0);
}

static void twist(weft_world *w, weft_object *body, cpFloat torque, int ticks) {
    for (int tick = 0; tick < ticks; tick++) {
        assert_ok(weft_apply_torque(w, body, torque));
        fixture_step(w, 1);
    }
}

START_TEST(an_angular_joint_bears_a_torque_up_to_its_max_force) {
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        for (weft_joint_kind kind = WEFT_ROTARY_LIMIT_JOINT; kind <= WEFT_MOTOR_JOINT; kind++) {
            cpFloat area = units[i] * units[i];
            weft_world *w = open_in_units(units[i], 0);
            weft_object *wheel = add_weight(w, units[i], 0, 0);
            weft_object *joint = hold_angle(w, kind, (weft_joint_def){NULL, wheel, 4 * area});
            twist(w, wheel, 3 * area, 30);
            assert_near(weft_joint_force(w, joint) / area, 3, 1e-3);
            assert_near(weft_angle(w, wheel), 0, 1e-3);
            twist(w, wheel, 5 * area, 60);
            assert_near(weft_joint_force(w, joint) / area, 4, 1e-3);
            assert_near(weft_spin(w, wheel), (5 - 4) / 0.5, 0.01);
            fixture_close(w);
        }
    }
}
END_TEST

START_TEST(a_ratchet_falls_back_to_its_last_tooth) {
    for (int sign = -1; sign <= 1; sign += 2) {
        weft_world *w = open_in_units(1, 0);
        weft_object *wheel = add_weight(w, 1, 0, 0);
        weft_ratchet_joint(w, (weft_joint_def){NULL, wheel}, sign * 0.1, sign * 0.5);
        assert_ok(weft_set_spin(w, wheel, sign * 2.0));
        fixture_step(w, 60);
        assert_near(weft_angle(w, wheel), sign * 2.0, 1e-5);
        assert_ok(weft_set_spin(w, wheel, sign * -5.0));
        twist(w, wheel, sign * -1.0, 120);
        assert_near(weft_angle(w, wheel), sign * 1.6, 1e-3);
        fixture_close(w);
    }
}
END_TEST

/* Of a mass let go from a stretch of 1. */
static cpFloat damped_stretch(cpFloat frequency, cpFloat ratio, cpFloat time) {
    cpFloat root = sqrt(1 - ratio * ratio), phase = frequency * root * time;
    return exp(-ratio * frequency * time) * (cos(phase) + ratio / root * sin(phase));
}

START_TEST(springs_have_their_period_and_their_damping) {
    const cpFloat frequency = 2 * CP_PI, ratios[] = {0, 0.1, 0.7};
    for (size_t i = 0; i < COUNT_OF(units) * COUNT_OF(ratios); i++) {
        cpFloat unit = units[i % 2], ratio = ratios[i / 2], moment = 0.5 * unit * unit;
        weft_world *w = open_in_units(unit, 0);
        weft_object *weight = add_weight(w, unit, 4, 0);
        weft_joint_def def = {NULL, weight};
        weft_spring_joint(w, def, cpvzero, cpvzero, 3 * unit, 2 * frequency * frequency,
                          2 * 2 * ratio * frequency);
        weft_rotary_spring_joint(w, def, 1, moment * frequency * frequency, moment * 2 * ratio * frequency);
        for (int tick = 1; tick <= 300; tick++) {
            fixture_step(w, 1);
            cpFloat stretch = damped_stretch(frequency, ratio, tick * TICK);
            assert_near(weft_position(w, weight).x / unit, 3 + stretch, 0.02);
            assert_near(weft_angle(w, weight), -1 + stretch, 0.02);
        }
        fixture_close(w);
    }
}
END_TEST

enum { WEIGHTS = 6 };

/* The energy of a chain's springs, over half their stiffness: the straight ones' in x, and the rotary ones'
 * in y. */
static cpVect squared_stretches(weft_world *w, weft_object *const *weights) {
    cpVect sum = cpvzero;
    for (int i = 0; i < WEIGHTS; i++) {
        cpFloat length =
            cpvdist(weft_position(w, weights[i]), i ? weft_position(w, weights[i - 1]) : cpvzero);
        cpFloat angle = (i ? weft_angle(w, weights[i - 1]) : 0) - weft_angle(w, weights[i]);
        sum = cpvadd(sum, cpv(pow(length - 1, 2), pow(angle - (i % 2 ? 0.1 : -0.1), 2)));
    }
    return sum;
}

START_TEST(no_spring_diverges_at_any_stiffness_or_damping) {
    for (int power = 0; power <= 12; power++) {
        for (int damped = 0; damped < 2; damped++) {
            cpFloat stiffness = pow(10, power), damping = damped * pow(10, 12 - power);
            weft_world *w = open_in_units(1, 0);
            weft_object *weights[WEIGHTS];
            for (int i = 0; i < WEIGHTS; i++) {
                weights[i] = add_weight(w, 1, i + 1 + (i % 2 ? 0.1 : -0.1), 0);
                weft_joint_def def = {i ? weights[i - 1] : NULL, weights[i]};
                weft_spring_joint(w, def, cpvzero, cpvzero, 1, stiffness, damping);
                weft_rotary_spring_joint(w, def, i % 2 ? 0.1 : -0.1, stiffness, damping);
            }
            cpVect first = squared_stretches(w, weights);
            for (int tick = 0; tick < 300; tick++) {
                fixture_step(w, 1);
                cpVect now = squared_stretches(w, weights);
                assert_that(now.x < 1.05 * first.x && now.y < 1.05 * first.y);
            }
            fixture_close(w);
        }
    }
}
END_TEST

static weft_object *hold_in_place(weft_world *w, weft_joint_kind kind, weft_joint_def def, cpFloat unit) {
    if (kind == WEFT_WELD_JOINT)
        return weft_weld_joint(w, def);
    if (kind == WEFT_PRISMATIC_JOINT)
        return weft_prismatic_joint(w, def, cpv(1, 0), -unit, unit);
    return kind == WEFT_WHEEL_JOINT ? weft_wheel_joint(w, def, cpv(0, 1), 0) : hang(w, kind, def, unit);
}

START_TEST(a_joint_that_a_teleport_violates_closes_a_tenth_in_a_tick) {
    const weft_joint_kind kinds[] = {WEFT_PIN_JOINT,    WEFT_SLIDE_JOINT, WEFT_PIVOT_JOINT,
                                     WEFT_GROOVE_JOINT, WEFT_WELD_JOINT,  WEFT_PRISMATIC_JOINT,
                                     WEFT_WHEEL_JOINT};
    for (size_t i = 0; i < COUNT_OF(units) * COUNT_OF(kinds); i++) {
        cpFloat unit = units[i % 2];
        weft_joint_kind kind = kinds[i / 2];
        cpFloat angle = kind == WEFT_WELD_JOINT || kind == WEFT_PRISMATIC_JOINT ? 3 : 0;
        weft_world *w = open_in_units(unit, 0);
        weft_object *weight = add_weight(w, unit, 0, 0);
        hold_in_place(w, kind, (weft_joint_def){NULL, weight}, unit);
        fixture_step(w, 1);
        assert_ok(weft_teleport(w, weight, cpv(0, -2 * unit), angle));
        /* A rope that is slack again no longer slows its weight. */
        for (int tick = 1; tick <= (kind == WEFT_SLIDE_JOINT ? 1 : 90); tick++) {
            fixture_step(w, 1);
            assert_near(weft_position(w, weight).y / unit, -2 * pow(0.9, tick), 0.02);
            assert_near(weft_angle(w, weight), angle * pow(0.9, tick), 0.03);
        }
        fixture_close(w);
    }
}
END_TEST

START_TEST(a_joint_that_has_given_way_closes_gently_when_its_force_returns) {
    weft_world *w = open_in_units(1, GRAVITY);
    weft_object *weight = add_weight(w, 1, 0, 0);
    weft_object *joint = hang(w, WEFT_PIVOT_JOINT, (weft_joint_def){NULL, weight, 1}, 1);
    fixture_step(w, 60);
    cpFloat fallen = weft_position(w, weight).y;
    assert_ok(weft_set_joint_max_force(w, joint, INFINITY));
    fixture_step(w, 10);
    assert_near(weft_position(w, weight).y / fallen, pow(0.9, 10), 0.02);
    fixture_close(w);
}
END_TEST

START_TEST(a_winch_lifts_its_load_with_a_real_velocity) {
    weft_world *w = open_in_units(1, GRAVITY);
    weft_object *weight = add_weight(w, 1, 0, -5);
    weft_object *rope = weft_slide_joint(w, (weft_joint_def){NULL, weight}, cpvzero, cpvzero, 0, 5);
    for (int tick = 0; tick < 180; tick++) {
        assert_ok(weft_set_joint_limits(w, rope, 0, 5 - 0.2 * tick * TICK));
        fixture_step(w, 1);
    }
    assert_near(weft_velocity(w, weight).y, 0.2, 0.02);
    assert_near(weft_joint_force(w, rope), 20, 0.01);
    fixture_close(w);
}
END_TEST

START_TEST(the_mouse_drags_a_body_and_throws_it) {
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        cpFloat unit = units[i];
        weft_world *w = open_in_units(unit, GRAVITY);
        weft_object *weight = add_weight(w, unit, 0, 0);
        weft_object *grab = weft_pivot_joint(w, (weft_joint_def){NULL, weight, 1000 * unit}, cpvzero);
        for (int tick = 1; tick <= 90; tick++) {
            assert_ok(weft_set_joint_target(w, grab, cpv(6 * unit * tick * TICK, 0)));
            fixture_step(w, 1);
        }
        /* It closes a tenth in a tick, so it ends each tick nine ticks behind. */
        assert_vect_near(cpvmult(weft_position(w, weight), 1 / unit), cpv(6 * (90 - 9) * TICK, 0), 0.02);
        assert_near(weft_joint_force(w, grab) / unit, 20, 0.1);
        assert_ok(weft_destroy(w, grab));
        fixture_step(w, 1);
        assert_near(weft_velocity(w, weight).x / unit, 6, 0.4);
        fixture_close(w);
    }
}
END_TEST

/* The pull on a link makes it a pendulum that is far too fast for a substep. */
START_TEST(light_links_under_a_great_load_do_not_flutter) {
    enum { LINKS = 6 };
    weft_world *w = open_in_units(1, GRAVITY);
    weft_object *links[LINKS];
    for (int i = 0; i < LINKS; i++) {
        links[i] = fixture_body(
            w, (weft_body_def){WEFT_RIGID, {0, -0.5 - i}, .shape = weft_circle(0.1), .mass = 1, .spin = 0.1});
        weft_pivot_joint(w, (weft_joint_def){i ? links[i - 1] : NULL, links[i]}, cpv(0, -i));
    }
    for (int tick = 0; tick < 300; tick++) {
        assert_ok(
            weft_apply_force(w, links[LINKS - 1], cpv(0, -10.0 * tick), weft_position(w, links[LINKS - 1])));
        fixture_step(w, 1);
        for (int i = 0; i < LINKS; i++)
            assert_near(weft_angle(w, links[i]), 0, 0.01);
    }
    fixture_close(w);
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("joint forces", a_joint_bears_a_weight_up_to_its_max_force,
                    an_angular_joint_bears_a_torque_up_to_its_max_force,
                    a_ratchet_falls_back_to_its_last_tooth, springs_have_their_period_and_their_damping,
                    no_spring_diverges_at_any_stiffness_or_damping,
                    a_joint_that_a_teleport_violates_closes_a_tenth_in_a_tick,
                    a_joint_that_has_given_way_closes_gently_when_its_force_returns,
                    a_winch_lifts_its_load_with_a_real_velocity, the_mouse_drags_a_body_and_throws_it,
                    light_links_under_a_great_load_do_not_flutter);
}
