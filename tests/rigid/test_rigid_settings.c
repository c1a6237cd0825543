/* The settings of rigid bodies and their shapes, against arithmetic. Each runs in metres and in pixels. */
#include "suite.h"
#include "support/crates.h"
#include "support/saves.h"

#include <math.h>

/* In each test, `u` is the units in a metre. */
static const cpFloat units[] = {1, 64};

static weft_world *open_in(cpFloat u) {
    return fixture_open((weft_world_def){.units_per_meter = u, .gravity = {0, -GRAVITY * u}});
}

static weft_shape with_density(weft_shape shape, cpFloat density) {
    shape.density = density;
    return shape;
}

static weft_shape floor_in(cpFloat u, cpFloat friction) {
    weft_shape floor = box_between(-100 * u, -u, 100 * u, 0);
    floor.friction = friction;
    return floor;
}

START_TEST(densities_give_the_mass_the_centre_and_the_moment) {
    for (size_t run = 0; run < COUNT_OF(units); run++) {
        cpFloat u = units[run];
        weft_world *w = open_in(u);
        weft_shape parts[] = {with_density(weft_box(2 * u, u), 3), with_density(weft_circle(u), 0.5),
                              weft_box(9 * u, 9 * u), weft_circle(5 * u)};
        parts[1].a = cpv(4 * u, 0);
        parts[3].sensor = true;
        weft_body_def def = {WEFT_RIGID, .shapes = parts, .shape_count = 4};
        weft_object *body = fixture_body(w, def);
        cpFloat box = 6 * u * u, disc = 0.5 * CP_PI * u * u, mass = box + disc, x = 4 * u * disc / mass;
        cpFloat moment = box * (5 * u * u / 12 + x * x) + disc * (u * u / 2 + (4 * u - x) * (4 * u - x));
        assert_near(weft_mass(w, body) / mass, 1, 1e-12);
        assert_near(weft_moment(w, body) / moment, 1, 1e-12);
        assert_vect_near(weft_center_of_mass(w, body), cpv(x, 0), 1e-12 * u);

        def.mass = 10;
        weft_object *shared_out = fixture_body(w, def);
        assert_near(weft_mass(w, shared_out), 10, 0);
        assert_near(weft_moment(w, shared_out) / (moment * 10 / mass), 1, 1e-12);

        assert_ok(weft_remove_shape(w, body, 1));
        assert_near(weft_mass(w, body) / box, 1, 1e-12);
        assert_vect_near(weft_center_of_mass(w, body), cpvzero, 1e-12 * u);
        assert_ok(weft_get_body(w, body, &def));
        assert_that(def.mass == 0 && def.moment == 0 && cpveql(def.center_of_mass, cpvzero));
        weft_shape denser = with_density(def.shapes[0], 6);
        def.shapes = &denser;
        def.shape_count = 1;
        assert_ok(weft_set_body(w, body, &def));
        assert_near(weft_mass(w, body) / box, 2, 1e-12);
        fixture_close(w);
    }
}
END_TEST

START_TEST(a_given_moment_and_centre_decide_what_an_impulse_and_a_torque_do) {
    for (size_t run = 0; run < COUNT_OF(units); run++) {
        cpFloat u = units[run];
        weft_world *w = fixture_open((weft_world_def){.units_per_meter = u});
        weft_object *body = fixture_body(w, (weft_body_def){WEFT_RIGID,
                                                            {u, 0},
                                                            .angle = CP_PI / 2,
                                                            .shape = weft_box(u, u),
                                                            .mass = 2,
                                                            .moment = 5 * u * u,
                                                            .center_of_mass = {3 * u, 0}});
        cpVect center = cpv(u, 3 * u);
        assert_vect_near(weft_center_of_mass(w, body), center, 1e-12 * u);
        assert_ok(weft_apply_impulse(w, body, cpv(10 * u, 0), cpv(u, 0)));
        assert_near(weft_spin(w, body), 30.0 / 5, 1e-12);
        assert_vect_near(weft_velocity_at(w, body, center), cpv(5 * u, 0), 1e-12 * u);
        assert_vect_near(weft_velocity_at(w, body, cpv(2 * u, 0)), cpv((5 + 18) * u, 6 * u), 1e-12 * u);
        assert_ok(weft_apply_torque(w, body, 100 * u * u));
        assert_ok(weft_apply_torque(w, body, 200 * u * u));
        fixture_step(w, 60);
        assert_near(weft_spin(w, body), 6 + 300 * TICK / 5, 1e-12);
        assert_vect_near(weft_center_of_mass(w, body), cpv(6 * u, 3 * u), 1e-10 * u);

        weft_body_def def;
        assert_ok(weft_get_body(w, body, &def));
        assert_that(def.moment == 5 * u * u && cpveql(def.center_of_mass, cpv(3 * u, 0)));
        def.moment = 0;
        def.center_of_mass = cpv(0, u);
        assert_ok(weft_set_body(w, body, &def));
        assert_near(weft_moment(w, body) / (u * u), 2.0 / 6, 1e-12);
        fixture_close(w);
    }
}
END_TEST

START_TEST(a_low_centre_rights_a_ball_and_one_past_its_edge_topples_a_box) {
    for (size_t run = 0; run < COUNT_OF(units); run++) {
        cpFloat u = units[run];
        weft_world *w = open_in(u);
        add_static(w, floor_in(u, 1));
        weft_object *toy = fixture_body(w, (weft_body_def){WEFT_RIGID,
                                                           {0, u},
                                                           .angle = 1,
                                                           .shape = rough(weft_circle(u)),
                                                           .center_of_mass = {0, -u / 2},
                                                           .angular_damping = 5});
        weft_object *boxes[2];
        for (int i = 0; i < 2; i++)
            boxes[i] = fixture_body(w, (weft_body_def){WEFT_RIGID,
                                                       {(10 + 10 * i) * u, u / 2},
                                                       .shape = rough(weft_box(u, u)),
                                                       .center_of_mass = {(i ? 0.55 : 0.45) * u, 0}});
        fixture_step(w, 600);
        assert_near(weft_angle(w, toy), 0, 0.02);
        assert_near(weft_angle(w, boxes[0]), 0, 0.01);
        assert_near(weft_angle(w, boxes[1]), -CP_PI / 2, 0.01);
        fixture_close(w);
    }
}
END_TEST

START_TEST(gravity_is_scaled_and_belongs_to_the_layer) {
    for (size_t run = 0; run < COUNT_OF(units); run++) {
        cpFloat u = units[run];
        weft_world *w = open_in(u);
        const cpFloat scales[] = {0, 2.5, -1};
        weft_object *bodies[4];
        for (int i = 0; i < 4; i++)
            bodies[i] = fixture_body(w, (weft_body_def){WEFT_RIGID,
                                                        {5 * i * u, 0},
                                                        .shape = weft_circle(u),
                                                        .gravity_scale = scales[i % 3] + (i == 3),
                                                        .weightless = i == 3});
        weft_layer *fork = weft_fork(w);
        uint64_t hash = weft_hash(w);
        assert_vect_near(weft_gravity(w), cpv(0, -GRAVITY * u), 0);
        assert_ok(weft_set_gravity(w, cpv(0, 4 * u)));
        assert_that(weft_hash(w) != hash);
        weft_world *loaded = open_in(u);
        copy_by_saving(w, loaded, NULL, 0);
        assert_vect_near(weft_gravity(loaded), cpv(0, 4 * u), 0);
        for (int in_fork = 0; in_fork < 2; in_fork++) {
            fixture_step(w, 30);
            cpFloat gained = (in_fork ? -GRAVITY : 4) * u / 2;
            for (int i = 0; i < 4; i++)
                assert_near(weft_velocity(w, bodies[i]).y,
                            i == 3 ? 0
                            : i    ? scales[i] * gained
                                   : gained,
                            1e-12 * u);
            weft_enter(w, fork);
        }
        fixture_close(loaded);
        fixture_close(w);
    }
}
END_TEST

START_TEST(new_gravity_wakes_every_sleeper_and_the_sleepless_keep_their_island_awake) {
    weft_world *w = open_with_gravity((weft_world_def){0});
    add_floor(w);
    weft_object *alone = add_crate(w, 0, 0.5), *under = add_crate(w, 5, 0.5);
    weft_body_def def = {WEFT_RIGID, {5, 1.5}, .shape = rough(weft_box(1, 1)), .sleepless = true};
    weft_object *top = fixture_body(w, def);
    assert_that(weft_get_stats(w).awake == 3);
    fixture_step(w, 120);
    assert_that(weft_resting(w, alone) && !weft_resting(w, under) && weft_get_stats(w).awake == 2);
    def.sleepless = false;
    assert_ok(weft_edit_body(w, top, &def));
    step_until_resting(w, under);
    assert_that(weft_get_stats(w).awake == 0);
    assert_ok(weft_set_gravity(w, cpv(0, 6)));
    assert_that(!weft_resting(w, alone));
    fixture_step(w, 30);
    assert_that(weft_get_stats(w).awake == 3);
    assert_near(weft_velocity(w, alone).y, 3, 0.01);
    assert_near(weft_velocity(w, under).y, 3, 0.01);
    fixture_close(w);
}
END_TEST

START_TEST(a_conveyor_drags_by_friction_up_to_its_speed) {
    for (size_t run = 0; run < COUNT_OF(units); run++) {
        cpFloat u = units[run];
        for (int on_crate = 0; on_crate < 2; on_crate++) {
            weft_world *w = open_in(u);
            weft_shape floor = floor_in(u, 0.5), box = rough(weft_box(u, u));
            (on_crate ? &box : &floor)->surface_speed = 3 * u;
            add_static(w, floor);
            weft_object *crate = add_rigid(w, box, cpv(0, u / 2), cpvzero);
            /* A crate's own underside runs left, like a tank's track, so it too goes right. */
            fixture_step(w, 30);
            assert_near(weft_velocity(w, crate).x, 0.3 * GRAVITY * u / 2, 0.02 * u);
            fixture_step(w, 90);
            assert_vect_near(weft_velocity(w, crate), cpv(3 * u, 0), 1e-3 * u);
            fixture_close(w);
        }
    }
}
END_TEST

START_TEST(a_conveyor_that_starts_wakes_its_load_and_a_disc_on_it_takes_a_third_of_its_speed) {
    for (size_t run = 0; run < COUNT_OF(units); run++) {
        cpFloat u = units[run];
        weft_world *w = open_in(u);
        weft_shape floor = floor_in(u, 1);
        weft_object *belt = add_static(w, floor),
                    *disc = add_rigid(w, rough(weft_circle(u)), cpv(0, u), cpvzero);
        step_until_resting(w, disc);
        floor.surface_speed = -3 * u;
        assert_ok(weft_set_shape(w, belt, 0, floor));
        fixture_step(w, 60);
        assert_near(weft_velocity(w, disc).x, -u, 0.01 * u);
        assert_near(weft_spin(w, disc), -2, 0.01);
        fixture_close(w);
    }
}
END_TEST

/* The torque k m g r slows a rolling disc at k g / 1.5. */
START_TEST(rolling_resistance_slows_a_disc_at_its_rate_and_the_greater_counts) {
    for (size_t run = 0; run < COUNT_OF(units); run++) {
        cpFloat u = units[run];
        for (int side = 0; side < 2; side++) {
            weft_world *w = open_in(u);
            weft_shape floor = floor_in(u, 1), ball = rough(weft_circle(0.4 * u));
            floor.rolling_resistance = side ? 0.15 : 0.05;
            ball.rolling_resistance = side ? 0.05 : 0.15;
            add_static(w, floor);
            weft_object *disc = fixture_body(
                w,
                (weft_body_def){WEFT_RIGID, {0, 0.4 * u}, {4 * u, 0}, .shape = ball, .spin = -10, .mass = 3});
            fixture_step(w, 120);
            assert_near(weft_velocity(w, disc).x, 2 * u, 0.02 * u);
            step_until_resting(w, disc);
            assert_near(weft_position(w, disc).x, 8 * u, 0.1 * u);
            fixture_close(w);
        }
    }
}
END_TEST

START_TEST(a_contact_reports_the_impulse_that_it_gave) {
    for (size_t run = 0; run < COUNT_OF(units); run++) {
        cpFloat u = units[run];
        for (int elastic = 0; elastic < 2; elastic++) {
            weft_world *w = fixture_open((weft_world_def){.units_per_meter = u});
            weft_shape floor = floor_in(u, 0), ball = weft_circle(u / 2);
            floor.elasticity = ball.elasticity = elastic;
            add_static(w, floor);
            fixture_body(w,
                         (weft_body_def){WEFT_RIGID, {0, 1.04 * u}, {0, -6 * u}, .shape = ball, .mass = 2});
            weft_event bump;
            assert_that(step_counting(w, 20, WEFT_BUMP, &bump) == 1);
            assert_near(bump.impulse, 12 * (1 + elastic) * u, 1e-3 * u);
            fixture_close(w);
        }
        weft_world *w = open_in(u);
        weft_object *floor = add_static(w, floor_in(u, 1));
        weft_object *lower =
            fixture_body(w, (weft_body_def){WEFT_RIGID, {0, u / 2}, .shape = weft_box(u, u), .mass = 2});
        fixture_body(w, (weft_body_def){WEFT_RIGID, {0, 1.5 * u}, .shape = weft_box(u, u), .mass = 3});
        step_until_resting(w, lower);
        weft_event touches[2];
        assert_that(weft_touching(w, lower, touches, 2) == 2 && touches[0].other == floor);
        assert_near(touches[0].impulse, 5 * GRAVITY * TICK * u, 1e-3 * u);
        assert_near(touches[1].impulse, 3 * GRAVITY * TICK * u, 1e-3 * u);
        fixture_close(w);
    }
}
END_TEST

typedef struct sketch {
    int dot_count, line_count;
    cpVect dots[8], line_ends[8];
} sketch;

static void note_dot(cpFloat size, cpVect at, cpSpaceDebugColor color, cpDataPointer data) {
    sketch *s = data;
    assert_that(size > 0 && color.a == 1 && s->dot_count < 8);
    s->dots[s->dot_count++] = at;
}

static void note_line(cpVect from, cpVect to, cpSpaceDebugColor color, cpDataPointer data) {
    sketch *s = data;
    assert_that(!cpveql(from, to) && color.a == 1 && s->line_count < 8);
    s->line_ends[s->line_count++] = to;
}

static sketch draw(weft_world *w, cpSpaceDebugDrawFlags flags, cpBB view) {
    sketch s = {0};
    cpSpaceDebugDrawOptions options = {
        .drawDot = note_dot, .drawSegment = note_line, .flags = flags, .data = &s};
    (flags & CP_SPACE_DEBUG_DRAW_CONSTRAINTS ? &options.constraintColor : &options.collisionPointColor)->a =
        1;
    assert_ok(weft_draw(w, &options, view));
    return s;
}

START_TEST(joints_and_contacts_are_drawn_where_they_are_when_asked_for) {
    for (size_t run = 0; run < COUNT_OF(units); run++) {
        cpFloat u = units[run];
        weft_world *w = open_in(u);
        add_static(w, floor_in(u, 1));
        weft_object *crate = add_rigid(w, weft_box(u, u), cpv(3 * u, u), cpvzero);
        weft_object *lamp = add_rigid(w, weft_circle(u), cpv(-5 * u, 4 * u), cpvzero);
        weft_pin_joint(w, (weft_joint_def){.a = lamp}, cpv(0, u), cpv(-5 * u, 8 * u));
        step_until_resting(w, crate);
        cpBB all = cpBBNew(-9 * u, -9 * u, 9 * u, 9 * u);
        sketch s = draw(w, CP_SPACE_DEBUG_DRAW_SHAPES, all);
        assert_that(s.dot_count == 0 && s.line_count == 0);
        s = draw(w, CP_SPACE_DEBUG_DRAW_CONSTRAINTS, all);
        assert_that(s.dot_count == 2 && s.line_count == 1);
        assert_vect_near(s.dots[0], cpv(-5 * u, 5 * u), SETTLED * u);
        assert_vect_near(s.dots[1], cpv(-5 * u, 8 * u), 0);
        s = draw(w, CP_SPACE_DEBUG_DRAW_COLLISION_POINTS, all);
        assert_that(s.dot_count == 2 && s.line_count == 2);
        for (int i = 0; i < 2; i++) {
            assert_vect_near(s.dots[i], cpv(s.dots[i].x < s.dots[!i].x ? 2.5 * u : 3.5 * u, 0), SETTLED * u);
            assert_vect_near(cpvsub(s.line_ends[i], s.dots[i]), cpv(0, 0.1 * u), 1e-6 * u);
        }
        assert_that(draw(w, CP_SPACE_DEBUG_DRAW_COLLISION_POINTS, cpBBNew(3 * u, -u, 9 * u, u)).dot_count ==
                    1);
        fixture_close(w);
    }
}
END_TEST

START_TEST(bad_settings_are_refused_by_name_and_change_nothing) {
    weft_world *w = open_with_gravity((weft_world_def){0});
    weft_object *crate = add_crate(w, 0, 0), *wall = add_floor(w);
    uint64_t hash = weft_hash(w);
    weft_body_def def;
    const struct {
        cpFloat *member, value;
        const char *name;
    } cases[] = {{&def.shape.density, -1, "density"},
                 {&def.shape.density, NAN, "density"},
                 {&def.shape.surface_speed, INFINITY, "surface_speed"},
                 {&def.shape.rolling_resistance, -0.1, "rolling_resistance"},
                 {&def.gravity_scale, NAN, "gravity_scale"},
                 {&def.moment, -1, "moment"},
                 {&def.center_of_mass.y, INFINITY, "center_of_mass"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_ok(weft_get_body(w, crate, &def));
        *cases[i].member = cases[i].value;
        weft_set_body(w, crate, &def);
        assert_refused(w, WEFT_ERR_ARGUMENT, cases[i].name);
    }
    weft_set_gravity(w, cpv(0, NAN));
    assert_refused(w, WEFT_ERR_ARGUMENT, "gravity");
    weft_apply_torque(w, crate, INFINITY);
    assert_refused(w, WEFT_ERR_ARGUMENT, "torque");
    weft_apply_torque(w, wall, 1);
    assert_refused(w, WEFT_ERR_STATE, "WEFT_RIGID");
    weft_velocity_at(w, crate, cpv(NAN, 0));
    assert_refused(w, WEFT_ERR_ARGUMENT, "point");
    assert_that(weft_hash(w) == hash);
    fixture_close(w);
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("rigid_settings", densities_give_the_mass_the_centre_and_the_moment,
                    a_given_moment_and_centre_decide_what_an_impulse_and_a_torque_do,
                    a_low_centre_rights_a_ball_and_one_past_its_edge_topples_a_box,
                    gravity_is_scaled_and_belongs_to_the_layer,
                    new_gravity_wakes_every_sleeper_and_the_sleepless_keep_their_island_awake,
                    a_conveyor_drags_by_friction_up_to_its_speed,
                    a_conveyor_that_starts_wakes_its_load_and_a_disc_on_it_takes_a_third_of_its_speed,
                    rolling_resistance_slows_a_disc_at_its_rate_and_the_greater_counts,
                    a_contact_reports_the_impulse_that_it_gave,
                    joints_and_contacts_are_drawn_where_they_are_when_asked_for,
                    bad_settings_are_refused_by_name_and_change_nothing);
}
