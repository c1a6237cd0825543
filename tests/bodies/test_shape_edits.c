/* weft_add_shape, weft_remove_shape, weft_set_shape and weft_get_shape, against arithmetic. */
#include "suite.h"
#include "support/crates.h"
#include "support/saves.h"
#include "support/validate.h"

static const weft_body_kind kinds[] = {WEFT_STATIC, WEFT_LAZY, WEFT_RIGID};

static weft_shape disc_at(cpFloat x, cpFloat y) {
    return (weft_shape){.kind = WEFT_CIRCLE, .a = {x, y}, .radius = 0.5};
}

static weft_shape as_sensor(weft_shape shape) {
    shape.sensor = true;
    return shape;
}

/* Disc i is at (2 i, 0). */
static weft_object *add_row(weft_world *w, weft_body_kind kind, int count) {
    weft_object *row = fixture_body(w, (weft_body_def){.kind = kind});
    for (int i = 0; i < count; i++)
        assert_that(weft_add_shape(w, row, disc_at(2 * i, 0)) == i);
    return row;
}

/* Of what a ray down through x hits, or -1. */
static int index_under(weft_world *w, cpFloat x) {
    weft_hit hit = weft_raycast(w, (weft_ray){{x, 5}, {x, -5}});
    return hit.hit ? hit.shape_index : -1;
}

static weft_event only_contact_in(weft_world *w, int ticks, weft_event_kind kind) {
    weft_event last = {0};
    ck_assert_int_eq(step_counting(w, ticks, kind, &last), 1);
    return last;
}

START_TEST(a_new_shape_takes_the_lowest_free_index_and_no_other_moves) {
    for (size_t k = 0; k < COUNT_OF(kinds); k++) {
        weft_world *w = fixture_open((weft_world_def){0});
        weft_object *row = add_row(w, kinds[k], 5);
        assert_ok(weft_remove_shape(w, row, 3));
        assert_ok(weft_remove_shape(w, row, 0));
        const int left[] = {-1, 1, 2, -1, 4};
        for (int i = 0; i < 5; i++)
            ck_assert_int_eq(index_under(w, 2 * i), left[i]);
        const int taken[] = {0, 3, 5};
        for (int i = 0; i < 3; i++) {
            ck_assert_int_eq(weft_add_shape(w, row, disc_at(20 + 2 * i, 0)), taken[i]);
            ck_assert_int_eq(index_under(w, 20 + 2 * i), taken[i]);
        }
        fixture_close(w);
    }
}
END_TEST

START_TEST(a_gap_is_a_zero_shape_that_a_copy_and_a_save_keep) {
    for (size_t k = 0; k < COUNT_OF(kinds); k++) {
        weft_world *w = fixture_open((weft_world_def){0}), *loaded = fixture_open((weft_world_def){0});
        weft_object *row = add_row(w, kinds[k], 5);
        for (int i = 0; i < 5; i += 2)
            assert_ok(weft_remove_shape(w, row, i));
        weft_body_def def;
        assert_ok(weft_get_body(w, row, &def));
        ck_assert_int_eq(def.shape_count, 4);
        for (int i = 0; i < 4; i++)
            ck_assert(i % 2 ? def.shapes[i].a.x == 2 * i : !def.shapes[i].kind && def.shapes[i].radius == 0);
        def.position.y = 100;
        weft_object *copy = fixture_body(w, def);
        copy_by_saving(w, loaded, NULL, 0);
        ck_assert_uint_eq(weft_hash(loaded), weft_hash(w));
        for (int i = 0; i < 5; i += 2) {
            ck_assert_int_eq(weft_add_shape(w, copy, disc_at(0, 0)), i);
            ck_assert_int_eq(weft_add_shape(loaded, weft_find(loaded, 1), disc_at(0, 0)), i);
        }
        fixture_close(loaded);
        fixture_close(w);
    }
}
END_TEST

START_TEST(a_shape_reads_back_as_it_was_given_and_its_vertices_are_copied) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *row = add_row(w, WEFT_LAZY, 2);
    cpVect clockwise[] = {{0, 0}, {0, 1}, {2, 0}};
    weft_shape given = weft_polygon(clockwise, 3, 0.25), got;
    given.filter = (weft_filter){.group = 3, .ignores = 4};
    given.sensor = true;
    given.one_way = cpv(0, 2);
    given.friction = 0.5;
    given.elasticity = 0.75;
    assert_ok(weft_set_shape(w, row, 1, given));
    clockwise[2].x = 99;
    assert_ok(weft_get_shape(w, row, 1, &got));
    assert_ok(weft_set_shape(w, row, 1, got)); /* Its vertices are those of the shape that it replaces. */
    assert_ok(weft_get_shape(w, row, 1, &got));

    /* They outlast every edit that changes no shape. */
    weft_body_def def;
    assert_ok(weft_get_body(w, row, &def));
    assert_ok(weft_edit_body(w, row, &(weft_body_def){.on_bump = WEFT_BOUNCE}));
    assert_ok(weft_teleport(w, row, cpv(1, 1), 1));
    add_row(w, WEFT_LAZY, 8);
    ck_assert(got.kind == WEFT_POLYGON && got.vertex_count == 3 && got.radius == 0.25);
    ck_assert(cpveql(got.vertices[1], cpv(0, 1)) && cpveql(got.vertices[2], cpv(2, 0)));
    ck_assert(got.filter.group == 3 && got.filter.categories == 0 && got.filter.ignores == 4);
    ck_assert(got.sensor && cpveql(got.one_way, cpv(0, 2)) && got.friction == 0.5 && got.elasticity == 0.75);
    ck_assert(def.shapes[0].kind == WEFT_CIRCLE && def.shapes[1].vertices[2].x == 2);
    fixture_close(w);
}
END_TEST

START_TEST(a_shape_is_added_in_the_coordinates_of_a_turned_body) {
    for (size_t k = 0; k < COUNT_OF(kinds); k++) {
        weft_world *w = fixture_open((weft_world_def){0});
        weft_object *arm =
            fixture_body(w, (weft_body_def){.kind = kinds[k], .position = {10, 20}, .angle = CP_PI / 2});
        weft_shape ledge = box_between(2, -1, 6, 1);
        ledge.one_way = cpv(1, 0);
        assert_that(weft_add_shape(w, arm, ledge) == 0);
        weft_hit hit = weft_raycast(w, (weft_ray){{10.5, 30}, {10.5, 0}});
        assert_vect_near(hit.point, cpv(10.5, 26), 1e-12);
        assert_vect_near(hit.normal, cpv(0, 1), 1e-12);
        ck_assert(!weft_raycast(w, (weft_ray){{10.5, 0}, {10.5, 30}}).hit);
        cpBB bounds = weft_bounds(w, arm);
        assert_vect_near(cpv(bounds.l, bounds.b), cpv(9, 22), 1e-12);
        assert_vect_near(cpv(bounds.r, bounds.t), cpv(11, 26), 1e-12);
        fixture_close(w);
    }
}
END_TEST

START_TEST(a_bump_and_a_touch_name_shapes_by_the_indices_that_they_kept) {
    for (size_t k = 0; k < COUNT_OF(kinds); k++) {
        weft_world *w = fixture_open((weft_world_def){0});
        weft_object *row = add_row(w, kinds[k], 4), *faller = add_row(w, WEFT_LAZY, 3);
        assert_ok(weft_edit_body(w, row, &(weft_body_def){.mass = 1e12}));
        assert_ok(weft_teleport(w, faller, cpv(2, 3.01), 0));
        assert_ok(weft_set_velocity(w, faller, cpv(0, -2)));
        fixture_step(w, 5);
        assert_ok(weft_remove_shape(w, row, 0));
        assert_ok(weft_remove_shape(w, row, 1));
        assert_ok(weft_remove_shape(w, faller, 1));
        weft_event bump = only_contact_in(w, 60, WEFT_BUMP), touch;
        ck_assert(bump.object == row && bump.shape_index == 3 && bump.other_shape_index == 2);
        assert_near(bump.time, 1.005, 1e-9);
        ck_assert_uint_eq(weft_touching(w, faller, &touch, 1), 1);
        ck_assert(touch.other == row && touch.shape_index == 2 && touch.other_shape_index == 3);
        fixture_close(w);
    }
}
END_TEST

/* The ball would meet disc 1 after 1.005 s. Each edit comes after that was predicted. */
START_TEST(a_predicted_bump_follows_the_edits_of_either_side) {
    enum { REMOVE, MOVE_AWAY, ADD_NEARER, GROW_BALL, ADD_NOSE, EDIT_COUNT };
    const cpFloat times[EDIT_COUNT] = {2.005, 1.505, 0.505, 0.755, 0.505};
    const int indices[EDIT_COUNT] = {2, 1, 3, 1, 1};
    for (int run = 0; run < 2 * EDIT_COUNT; run++) {
        int edit = run / 2;
        weft_world *w = fixture_open((weft_world_def){0});
        weft_object *row = add_row(w, kinds[run % 2], 3);
        assert_ok(weft_remove_shape(w, row, 0));
        assert_that(weft_add_shape(w, row, disc_at(0, 50)) == 0);
        weft_object *ball = fixture_body(
            w, (weft_body_def){.position = {-1.01, 0}, .velocity = {2, 0}, .shape = disc_at(0, 0)});
        fixture_step(w, 10);
        if (edit == REMOVE)
            assert_ok(weft_remove_shape(w, row, 1));
        else if (edit == MOVE_AWAY)
            assert_ok(weft_set_shape(w, row, 1, disc_at(3, 0)));
        else if (edit == ADD_NEARER)
            assert_that(weft_add_shape(w, row, disc_at(1, 0)) == 3);
        else if (edit == GROW_BALL)
            assert_ok(weft_set_shape(w, ball, 0, weft_circle(1)));
        else
            assert_that(weft_add_shape(w, ball, disc_at(1, 0)) == 1);
        weft_event bump = only_contact_in(w, 150, WEFT_BUMP);
        assert_near(bump.time, times[edit], 1e-9);
        ck_assert(bump.shape_index == indices[edit] && bump.other_shape_index == (edit == ADD_NOSE));
        fixture_close(w);
    }
}
END_TEST

START_TEST(a_shape_that_is_added_behind_a_body_does_not_stop_it) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *level = add_row(w, WEFT_STATIC, 0);
    weft_object *ball = fixture_body(w, (weft_body_def){.velocity = {6, 0}, .shape = disc_at(0, 0)});
    fixture_step(w, 60);
    assert_that(weft_add_shape(w, level, disc_at(3, 0)) == 0);
    ck_assert_int_eq(step_counting(w, 60, WEFT_BUMP, NULL), 0);
    assert_vect_near(weft_position(w, ball), cpv(12, 0), 1e-12);
    fixture_close(w);
}
END_TEST

START_TEST(only_the_edited_shapes_overlap_begins_or_ends) {
    for (size_t k = 0; k < COUNT_OF(kinds); k++) {
        weft_world *w = fixture_open((weft_world_def){0});
        weft_object *row = add_row(w, kinds[k], 3);
        weft_object *zone = fixture_body(w, (weft_body_def){.shape = as_sensor(weft_box(20, 4))});
        ck_assert_int_eq(step_counting(w, 3, WEFT_ENTER, NULL), 3);
        assert_ok(weft_remove_shape(w, row, 1));
        ck_assert_int_eq(only_contact_in(w, 3, WEFT_LEAVE).shape_index, 1);
        assert_ok(weft_set_shape(w, row, 2, disc_at(5, 0)));
        fixture_step(w, 1);
        size_t count;
        weft_contacts(w, &count);
        ck_assert_uint_eq(count, 0);
        assert_ok(weft_set_shape(w, row, 2, disc_at(50, 0)));
        ck_assert_int_eq(only_contact_in(w, 3, WEFT_LEAVE).shape_index, 2);
        assert_that(weft_add_shape(w, row, disc_at(-3, 0)) == 1);
        ck_assert_int_eq(only_contact_in(w, 3, WEFT_ENTER).shape_index, 1);
        assert_ok(weft_remove_shape(w, zone, 0));
        ck_assert_int_eq(step_counting(w, 3, WEFT_LEAVE, NULL), 2);
        fixture_close(w);
    }
}
END_TEST

START_TEST(a_move_goes_on_through_every_edit) {
    weft_world *w = fixture_open((weft_world_def){.dt = 0.125});
    weft_object *walker = weft_spawn(w, &listening_script, NULL);
    assert_ok(weft_set_body(w, walker, &(weft_body_def){.shape = disc_at(0, 0)}));
    assert_ok(weft_move_to(w, walker, cpv(3, 4), 5));
    fixture_step(w, 2);
    assert_that(weft_add_shape(w, walker, disc_at(1, 0)) == 1);
    fixture_step(w, 1);
    assert_ok(weft_set_shape(w, walker, 1, weft_box(1, 1)));
    assert_ok(weft_edit_body(w, walker, &(weft_body_def){.on_bump = WEFT_PUSH, .mass = 3}));
    fixture_step(w, 1);
    assert_ok(weft_remove_shape(w, walker, 0));
    assert_ok(weft_remove_shape(w, walker, 1));
    assert_vect_near(weft_position(w, walker), cpv(1.5, 2), 1e-12);
    fixture_step(w, 10);
    assert_notes(w, "ARRIVED@8");
    ck_assert(cpveql(weft_position(w, walker), cpv(3, 4)));
    fixture_close(w);
}
END_TEST

START_TEST(a_push_lasts_until_the_shape_that_pushes_is_removed) {
    weft_world *w = fixture_open((weft_world_def){.dt = 0.125});
    weft_object *plough = add_row(w, WEFT_LAZY, 2);
    assert_ok(weft_edit_body(w, plough, &(weft_body_def){.on_bump = WEFT_PUSH}));
    assert_ok(weft_set_velocity(w, plough, cpv(1, 0)));
    weft_object *crate = fixture_body(w, (weft_body_def){.position = {3.5, 0}, .shape = weft_box(1, 1)});
    ck_assert_int_eq(step_counting(w, 8, WEFT_BUMP, NULL), 1);
    assert_ok(weft_remove_shape(w, plough, 0));
    assert_that(weft_add_shape(w, crate, disc_at(0, 9)) == 1);
    ck_assert_int_eq(step_counting(w, 8, WEFT_BUMP, NULL), 0);
    assert_ok(weft_remove_shape(w, plough, 1));
    fixture_step(w, 8);
    assert_vect_near(weft_position(w, crate), cpv(5, 0), 1e-9);
    fixture_close(w);
}
END_TEST

/* A body that is steered has a box with room to turn in. Without shapes, nothing renews that box. */
START_TEST(a_steered_body_that_flew_without_shapes_is_found_where_it_is) {
    for (int flight = 0; flight < 100; flight += 9) {
        weft_world *w = fixture_open((weft_world_def){0});
        weft_object *ghost = add_row(w, WEFT_LAZY, 1);
        for (int tick = 0; tick < 6; tick++) {
            assert_ok(weft_set_velocity(w, ghost, cpv(30 + tick, 0)));
            fixture_step(w, 1);
        }
        assert_ok(weft_remove_shape(w, ghost, 0));
        fixture_step(w, flight);
        assert_that(weft_add_shape(w, ghost, disc_at(0, 0)) == 0);
        for (int tick = 0; tick < 40; tick++) {
            assert_that(index_under(w, weft_position(w, ghost).x) == 0);
            fixture_step(w, 1);
        }
        fixture_close(w);
    }
}
END_TEST

SCRIPT(digger) {
    assert_ok(weft_remove_shape(w, me->other, 1));
    note(w, "%d", weft_add_shape(w, me->other, disc_at(8, 0)));
    note(w, "%d,%d", index_under(w, 2), index_under(w, 8));
    weft_yield(w);
    note(w, "%d,%d", index_under(w, 2), index_under(w, 8));
}

START_TEST(a_scripts_queries_see_its_edits_in_the_next_tick) {
    weft_world *w = fixture_open((weft_world_def){0});
    spawn_actor(w, &digger, (actor){.other = add_row(w, WEFT_STATIC, 3)});
    fixture_step(w, 2);
    assert_notes(w, "1 1,-1 -1,1");
    fixture_close(w);
}
END_TEST

START_TEST(a_rigid_body_keeps_the_place_and_velocity_of_every_point) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *dumbbell = fixture_body(w, (weft_body_def){.kind = WEFT_RIGID,
                                                            .position = {1, 1},
                                                            .velocity = {3, 0},
                                                            .angle = CP_PI / 2,
                                                            .spin = 2,
                                                            .shape = disc_at(0, 0)});
    assert_that(weft_add_shape(w, dumbbell, disc_at(4, 0)) == 1);
    assert_vect_near(weft_position(w, dumbbell), cpv(1, 1), 1e-12);
    assert_vect_near(weft_center_of_mass(w, dumbbell), cpv(1, 3), 1e-6);
    assert_vect_near(weft_velocity(w, dumbbell), cpv(3 - 2 * 2, 0), 1e-6);
    assert_ok(weft_remove_shape(w, dumbbell, 0));
    assert_vect_near(weft_velocity(w, dumbbell), cpv(3 - 2 * 4, 0), 1e-6);
    ck_assert(weft_spin(w, dumbbell) == 2 && weft_mass(w, dumbbell) == 1);
    fixture_step(w, 60);
    assert_vect_near(weft_center_of_mass(w, dumbbell), cpv(1 - 5, 5), 1e-4);
    fixture_close(w);
}
END_TEST

START_TEST(a_resting_crate_falls_when_its_own_tile_goes) {
    weft_world *w = open_with_gravity((weft_world_def){0});
    weft_object *tiles = add_row(w, WEFT_STATIC, 0);
    for (int i = 0; i < 3; i++)
        assert_that(weft_add_shape(w, tiles, rough(box_between(4 * i - 2, -1, 4 * i + 2, 0))) == i);
    weft_object *stays = add_crate(w, 8, 0.5), *falls = add_crate(w, 4, 0.5);
    step_until_resting(w, stays);
    step_until_resting(w, falls);
    assert_ok(weft_remove_shape(w, tiles, 0));
    fixture_step(w, 1);
    ck_assert(weft_resting(w, stays));
    assert_ok(weft_remove_shape(w, tiles, 1));
    ck_assert_int_eq(step_counting(w, 60, WEFT_BUMP, NULL), 0);
    assert_near(weft_position(w, falls).y, 0.5 - GRAVITY / 2, 0.3);
    assert_near(weft_position(w, stays).y, 0.5, SETTLED);
    weft_event touch;
    ck_assert(weft_touching(w, stays, &touch, 1) == 1 && touch.other_shape_index == 2);
    fixture_close(w);
}
END_TEST

START_TEST(an_edit_wakes_a_rigid_body_and_its_other_contacts_go_on) {
    weft_world *w = open_with_gravity((weft_world_def){0});
    add_floor(w);
    weft_object *stack = add_rigid(w, rough(box_between(-1, 1, 1, 2)), cpvzero, cpvzero);
    assert_that(weft_add_shape(w, stack, rough(box_between(-1, 0, 1, 1))) == 1);
    step_until_resting(w, stack);
    assert_ok(weft_set_shape(w, stack, 0, rough(box_between(-2, 1, 2, 2))));
    ck_assert(!weft_resting(w, stack));
    ck_assert_int_eq(step_counting(w, 60, WEFT_BUMP, NULL), 0);
    step_until_resting(w, stack);
    assert_ok(weft_remove_shape(w, stack, 1));
    ck_assert_int_eq(only_contact_in(w, 60, WEFT_BUMP).other_shape_index, 0);
    step_until_resting(w, stack);
    assert_near(weft_position(w, stack).y, -1, SETTLED);
    fixture_close(w);
}
END_TEST

START_TEST(a_joint_holds_the_same_point_after_the_centre_of_mass_has_moved) {
    weft_world *w = open_with_gravity((weft_world_def){0});
    weft_object *bob = add_rigid(w, disc_at(0, -2), cpvzero, cpvzero);
    weft_object *hinge = weft_pivot_joint(w, (weft_joint_def){.a = bob}, cpvzero);
    fixture_step(w, 5);
    assert_that(weft_add_shape(w, bob, disc_at(4, -2)) == 1);
    assert_ok(weft_edit_body(w, bob, &(weft_body_def){.mass = 5, .angular_damping = 6, .linear_damping = 2}));
    for (int tick = 0; tick < 600; tick++) {
        fixture_step(w, 1);
        assert_vect_near(weft_position(w, bob), cpvzero, 2 * SETTLED);
    }
    ck_assert(weft_alive(w, hinge));
    assert_near(weft_angle(w, bob), -CP_PI / 4, 0.05);
    fixture_close(w);
}
END_TEST

typedef struct removal_cost {
    size_t bytes, heap_units, predictions;
} removal_cost;

/* Of one removal and the step after it, with history on and a body in flight. */
static removal_cost cost_of_a_removal_among(int count) {
    enum { COLUMNS = 32, REMOVALS = 8 };
    weft_world_def def = fixture_def((weft_world_def){.history = 30});
    weft_world *w = world_create_tuned(&def, (world_tuning){.fault_injection = true});
    weft_object *level = add_row(w, WEFT_STATIC, 0);
    for (int i = 0, row = 0; i < count; row = ++i / COLUMNS)
        assert_that(weft_add_shape(w, level, disc_at(2 * (i % COLUMNS), -2 * row)) == i);
    fixture_body(w, (weft_body_def){.position = {0, 9}, .velocity = {0.1, 0}, .shape = weft_circle(1)});
    fixture_step(w, 2);
    removal_cost cost = {weft_get_stats(w).bytes, fixture_of(w)->memory.calls};
    for (int i = 0; i < REMOVALS; i++) {
        assert_ok(weft_remove_shape(w, level, 1 + i * (count / REMOVALS)));
        fixture_step(w, 1);
        cost.predictions += weft_get_stats(w).predictions;
    }
    cost.bytes = (weft_get_stats(w).bytes - cost.bytes) / REMOVALS;
    cost.heap_units = (fixture_of(w)->memory.calls - cost.heap_units) / REMOVALS;
    ck_assert(weft_raycast(w, (weft_ray){{2, 1}, {2, 0}, .scope.ticks_ago = REMOVALS}).shape_index == 1);
    ck_assert(!weft_raycast(w, (weft_ray){{2, 1}, {2, 0}}).hit);
    fixture_close(w);
    return cost;
}

START_TEST(removing_one_of_100000_shapes_takes_the_work_of_one_of_1000) {
    removal_cost few = cost_of_a_removal_among(1000), many = cost_of_a_removal_among(100000);
    ck_assert_uint_le(many.bytes, 2 * few.bytes);
    ck_assert_uint_le(many.heap_units, few.heap_units + 2);
    ck_assert_uint_le(many.predictions, few.predictions);
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF(
        "shape edits", a_new_shape_takes_the_lowest_free_index_and_no_other_moves,
        a_gap_is_a_zero_shape_that_a_copy_and_a_save_keep,
        a_shape_reads_back_as_it_was_given_and_its_vertices_are_copied,
        a_shape_is_added_in_the_coordinates_of_a_turned_body,
        a_bump_and_a_touch_name_shapes_by_the_indices_that_they_kept,
        a_predicted_bump_follows_the_edits_of_either_side,
        a_shape_that_is_added_behind_a_body_does_not_stop_it, only_the_edited_shapes_overlap_begins_or_ends,
        a_move_goes_on_through_every_edit, a_push_lasts_until_the_shape_that_pushes_is_removed,
        a_steered_body_that_flew_without_shapes_is_found_where_it_is,
        a_scripts_queries_see_its_edits_in_the_next_tick,
        a_rigid_body_keeps_the_place_and_velocity_of_every_point,
        a_resting_crate_falls_when_its_own_tile_goes, an_edit_wakes_a_rigid_body_and_its_other_contacts_go_on,
        a_joint_holds_the_same_point_after_the_centre_of_mass_has_moved,
        removing_one_of_100000_shapes_takes_the_work_of_one_of_1000);
}
