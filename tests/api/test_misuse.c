#include "suite.h"
#include "support/sandbox.h"

#include <string.h>

static void assert_body_calls_refused(weft_world *w, weft_object *object, weft_status status,
                                      const char *text) {
    weft_body_def body;
    check_refused_status((refusal){HERE, w, status, "weft_get_body", text}, weft_get_body(w, object, &body));
    check_refused_vect((refusal){HERE, w, status, "weft_position", text}, weft_position(w, object));
    check_refused_vect((refusal){HERE, w, status, "weft_velocity", text}, weft_velocity(w, object));
    check_refused_number((refusal){HERE, w, status, "weft_angle", text}, weft_angle(w, object));
    check_refused_pose((refusal){HERE, w, status, "weft_blended_pose", text},
                       weft_blended_pose(w, object, 1));
    check_refused_status((refusal){HERE, w, status, "weft_teleport", text},
                         weft_teleport(w, object, cpvzero, 0));
    check_refused_status((refusal){HERE, w, status, "weft_set_velocity", text},
                         weft_set_velocity(w, object, cpvzero));
    check_refused_status((refusal){HERE, w, status, "weft_move_to", text},
                         weft_move_to(w, object, cpvzero, 1));
    check_refused_count((refusal){HERE, w, status, "weft_touching", text}, weft_touching(w, object, NULL, 0));
    weft_shape shape = weft_circle(1);
    check_refusal((refusal){HERE, w, status, "weft_add_shape", text}, weft_add_shape(w, object, shape) == -1);
    check_refused_status((refusal){HERE, w, status, "weft_remove_shape", text},
                         weft_remove_shape(w, object, 0));
    check_refused_status((refusal){HERE, w, status, "weft_set_shape", text},
                         weft_set_shape(w, object, 0, shape));
    check_refused_status((refusal){HERE, w, status, "weft_get_shape", text},
                         weft_get_shape(w, object, 0, &shape));
    check_refused_status((refusal){HERE, w, status, "weft_edit_body", text},
                         weft_edit_body(w, object, &(weft_body_def){0}));
    check_refused_number((refusal){HERE, w, status, "weft_mass", text}, weft_mass(w, object));
    check_refused_number((refusal){HERE, w, status, "weft_moment", text}, weft_moment(w, object));
    cpBB bounds = weft_bounds(w, object);
    check_refusal((refusal){HERE, w, status, "weft_bounds", text},
                  cpBBContainsBB(cpBBNew(0, 0, 0, 0), bounds));
    check_refused_status((refusal){HERE, w, status, "weft_get_poses", text},
                         weft_get_poses(w, &object, &(weft_pose){0}, 1));
    check_refused_status((refusal){HERE, w, status, "weft_set_velocities", text},
                         weft_set_velocities(w, &object, &cpvzero, 1));
    check_refusal((refusal){HERE, w, status, "weft_move_character", text},
                  !weft_move_character(w, object, (weft_character_def){0}).grounded);
    assert_that(!weft_has_body(w, object));
}

START_TEST(calls_on_a_body_need_one) {
    sandbox s = sandbox_open();
    assert_body_calls_refused(s.world, s.bodiless, WEFT_ERR_STATE, "no body");
    sandbox_close(s);
}
END_TEST

static void assert_object_refused(sandbox s, weft_object *object, const char *text) {
    weft_world *w = s.world;
    actor *data = write_actor(w, s.walker);
    assert_body_calls_refused(w, object, WEFT_ERR_ARGUMENT, text);
    refuses(ARGUMENT, text, weft_destroy, w, object);
    refuses(ARGUMENT, text, weft_read, w, object);
    refuses(ARGUMENT, text, weft_write, w, object);
    refuses(ARGUMENT, text, weft_type_of, w, object);
    refuses(ARGUMENT, text, weft_id, w, object);
    refuses(ARGUMENT, text, weft_set_body, w, object, NULL);
    refuses(ARGUMENT, text, weft_string_set, w, object, &data->text, "x");
    refuses(ARGUMENT, text, weft_array_write, w, object, &data->text, 1);
    refuses(ARGUMENT, text, weft_array_copy, w, object, &data->text, NULL);
    refuses(ARGUMENT, text, weft_field_get, w, s.field, object);
    refuses(ARGUMENT, text, weft_field_set, w, s.field, object, 1);
    refuses(ARGUMENT, text, weft_field_set_bits, w, s.field, object, 1, 1);
    refuses(ARGUMENT, text, weft_send, w, object, (weft_message){0});
    refuses(ARGUMENT, text, weft_watch, w, object, s.walker);
    refuses(ARGUMENT, text, weft_watch, w, s.walker, object);
}

START_TEST(null_is_refused_where_an_object_is_needed) {
    sandbox s = sandbox_open();
    assert_object_refused(s, NULL, "NULL");
    sandbox_close(s);
}
END_TEST

START_TEST(another_worlds_object_is_refused_by_every_call) {
    static const char text[] = "another world";
    sandbox s = sandbox_open();
    sandbox other = sandbox_open();
    weft_world *w = s.world;
    weft_object *alien = other.walker;
    assert_object_refused(s, alien, text);
    refuses(ARGUMENT, text, weft_alive, w, alien);
    refuses(ARGUMENT, text, weft_next, w, NULL, alien);
    refuses(ARGUMENT, text, weft_send, w, s.walker, (weft_message){.object = alien});
    refuses(ARGUMENT, text, weft_emit, w, (weft_message){.object = alien});
    refuses(ARGUMENT, text, weft_raycast, w, (weft_ray){.scope.ignore = alien});
    refuses(ARGUMENT, text, weft_nearest, w, cpvzero, 1, (weft_scope){.ignore = alien});
    sandbox_close(other);
    assert_object_refused(s, alien, text);
    sandbox_close(s);
}
END_TEST

START_TEST(another_worlds_array_or_request_is_refused) {
    sandbox s = sandbox_open();
    sandbox other = sandbox_open();
    weft_world *w = s.world;
    const actor *alien = read_actor(other.world, other.walker);
    refuses(ARGUMENT, "another world", weft_array_copy, w, s.walker, &write_actor(w, s.walker)->text,
            alien->text);
    refuses(ARGUMENT, "another world", weft_spawn, w, &inert, alien);
    weft_hit hit;
    weft_request *request = weft_submit(other.world, &(weft_ray){0}, &hit, 1);
    refuses(ARGUMENT, "request", weft_ready, w, request);
    refuses(ARGUMENT, "request", weft_finish, w, request);
    w = other.world;
    assert_ok(weft_finish(w, request));
    refuses(ARGUMENT, "request", weft_finish, w, request);
    sandbox_close(other);
    sandbox_close(s);
}
END_TEST

START_TEST(a_field_that_is_null_ended_or_another_worlds_is_refused) {
    sandbox s = sandbox_open();
    sandbox other = sandbox_open();
    weft_world *w = s.world;
    weft_field *bad[] = {NULL, other.field, weft_field_create(w)};
    weft_field_destroy(w, bad[2]);
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        refuses(ARGUMENT, "field", weft_field_get, w, bad[i], s.walker);
        refuses(ARGUMENT, "field", weft_field_set, w, bad[i], s.walker, 1);
        refuses(ARGUMENT, "field", weft_field_set_bits, w, bad[i], s.walker, 1, 1);
        refuses(ARGUMENT, "field", weft_field_count, w, bad[i]);
        refuses_void(ARGUMENT, "field", weft_field_clear, w, bad[i]);
        if (bad[i])
            refuses_void(ARGUMENT, "field", weft_field_destroy, w, bad[i]);
    }
    sandbox_close(other);
    sandbox_close(s);
}
END_TEST

START_TEST(a_layer_that_is_null_dropped_or_another_worlds_is_refused) {
    sandbox s = sandbox_open();
    sandbox other = sandbox_open();
    weft_world *w = s.world;
    weft_layer *bad[] = {NULL, other.fork, weft_base(other.world), weft_fork(w)};
    assert_ok(weft_drop(w, bad[3]));
    weft_layer *heir = weft_fork(w);
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        refuses(ARGUMENT, "layer", weft_enter, w, bad[i]);
        refuses(ARGUMENT, "layer", weft_drop, w, bad[i]);
        refuses(ARGUMENT, "layer", weft_promote, w, bad[i]);
        refuses(ARGUMENT, "layer", weft_changes, w, bad[i], NULL, 0);
    }
    assert_ok(weft_drop(w, heir));
    sandbox_close(other);
    sandbox_close(s);
}
END_TEST

START_TEST(neither_the_base_nor_the_current_layer_can_be_dropped) {
    sandbox s = sandbox_open();
    weft_world *w = s.world;
    weft_layer *base = weft_enter(w, s.fork);
    refuses(STATE, "base", weft_drop, w, base);
    refuses(STATE, "current", weft_drop, w, s.fork);
    weft_enter(w, base);
    sandbox_close(s);
}
END_TEST

static void try_to_wait(weft_world *w) {
    refuses_void(STATE, "script", weft_yield, w);
    refuses_void(STATE, "script", weft_sleep, w, 1);
    refuses(STATE, "script", weft_wait, w, 0);
    refuses(STATE, "script", weft_wait_for, w, ~0U, 0);
    refuses(STATE, "script", weft_go_to, w, cpvzero, 1);
    refuses(STATE, "script", weft_restarted, w);
}

static void try_to_be_the_host(weft_world *w) {
    weft_layer *fork = *(weft_layer **)fixture_of(w)->user;
    weft_hit hit;
    refuses(STATE, "host", weft_step, w);
    refuses(STATE, "host", weft_fork, w);
    refuses(STATE, "host", weft_past, w, 0);
    refuses(STATE, "host", weft_enter, w, fork);
    refuses(STATE, "host", weft_drop, w, fork);
    refuses(STATE, "host", weft_promote, w, fork);
    refuses(STATE, "host", weft_changes, w, fork, NULL, 0);
    refuses(STATE, "host", weft_compare, w, w, NULL, NULL);
    refuses(STATE, "host", weft_hash, w);
    refuses(STATE, "host", weft_sync, w);
    refuses(STATE, "host", weft_import_space, w, NULL, NULL, NULL);
    refuses(STATE, "host", weft_set_workers, w, 1);
    refuses(STATE, "host", weft_set_batch_size, w, 1);
    refuses(STATE, "host", weft_submit, w, &(weft_ray){0}, &hit, 1);
    refuses(STATE, "host", weft_draw, w, &(cpSpaceDebugDrawOptions){0}, cpBBNew(0, 0, 1, 1));
    refuses(STATE, "host", weft_save_bytes, w, NULL, 0);
    refuses(STATE, "host", weft_load_bytes, w, &hit, sizeof hit, NULL, 0);
    refuses_void(STATE, "host", weft_world_destroy, w);
}

SCRIPT(usurper) {
    try_to_be_the_host(w);
    refuses_void(ARGUMENT, "ticks", weft_sleep, w, -1);
    refuses(ARGUMENT, "timeout", weft_wait, w, -1);
    refuses(ARGUMENT, "timeout", weft_wait_for, w, ~0U, -1);
    refuses(ARGUMENT, "kinds is 0", weft_wait_for, w, 0, 1);
    refuses(ARGUMENT, "WEFT_EVENT_BIT", weft_wait_for, w, WEFT_BUMP, 1);
    refuses(STATE, "no body", weft_go_to, w, cpvzero, 1);
    assert_ok(weft_set_body(w, self, &(weft_body_def){0}));
    refuses(ARGUMENT, "speed", weft_go_to, w, cpv(1, 1), 0);
    assert_that(!weft_restarted(w));
    note(w, "script");
}

THINK(thinking_usurper) {
    try_to_be_the_host(w);
    try_to_wait(w);
    note(w, "think");
    return WEFT_FOREVER;
}

START_TEST(only_scripts_wait_and_only_the_host_steps_or_forks) {
    sandbox s = sandbox_open();
    try_to_wait(s.world);
    sandbox_close(s);

    weft_layer *fork = NULL;
    weft_world *w = fixture_open((weft_world_def){.history = 1, .user = (void *)&fork});
    fork = weft_fork(w);
    weft_spawn(w, &usurper, NULL);
    weft_spawn(w, &thinking_usurper, NULL);
    fixture_step(w, 1);
    assert_notes(w, "script think");
    ck_assert(weft_now(w) == 1 && weft_get_stats(w).layers == 2);
    fixture_close(w);
}
END_TEST

THINK(backward_thinker) {
    return -5;
}

START_TEST(a_negative_delay_from_think_is_reported_by_type) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_spawn(w, &backward_thinker, NULL);
    fixture_step(w, 3);
    assert_refused(w, WEFT_ERR_ARGUMENT, "backward_thinker");
    fixture_close(w);
}
END_TEST

static void assert_names(const char *call) {
    const char *message = weft_last_error();
    ck_assert_msg(weft_last_status() == WEFT_ERR_ARGUMENT &&
                      strncmp(message, call, strcspn(call, "(")) == 0 && strstr(message, "NULL"),
                  "after %s: %s", call, message);
}

#define needs_a_world(...) ((void)(__VA_ARGS__), assert_names(#__VA_ARGS__))

START_TEST(a_null_world_is_refused_by_every_call) {
    weft_world_destroy(NULL);
    weft_ray ray = {0};
    weft_message message = {0};
    size_t count = 0;
    needs_a_world(weft_step(NULL));
    needs_a_world(weft_sync(NULL));
    needs_a_world(weft_import_space(NULL, NULL, NULL, NULL));
    needs_a_world(weft_sync_shape(NULL, NULL));
    needs_a_world(weft_set_workers(NULL, 0));
    needs_a_world(weft_set_batch_size(NULL, 0));
    needs_a_world(weft_now(NULL));
    needs_a_world(weft_dt(NULL));
    needs_a_world(weft_user(NULL));
    needs_a_world(weft_get_stats(NULL));
    needs_a_world(weft_get_profile(NULL));
    needs_a_world(weft_hash(NULL));
    needs_a_world(weft_random(NULL));
    needs_a_world(weft_random_range(NULL, 0, 0));
    needs_a_world(weft_draw(NULL, NULL, cpBBNew(0, 0, 1, 1)));
    needs_a_world(weft_spawn(NULL, NULL, NULL));
    needs_a_world(weft_destroy(NULL, NULL));
    needs_a_world(weft_alive(NULL, NULL));
    needs_a_world(weft_read(NULL, NULL));
    needs_a_world(weft_write(NULL, NULL));
    needs_a_world(weft_type_of(NULL, NULL));
    needs_a_world(weft_id(NULL, NULL));
    needs_a_world(weft_find(NULL, 0));
    needs_a_world(weft_next(NULL, NULL, NULL));
    needs_a_world(weft_array_write(NULL, NULL, NULL, 0));
    needs_a_world(weft_array_copy(NULL, NULL, NULL, NULL));
    needs_a_world(weft_string_set(NULL, NULL, NULL, NULL));
    needs_a_world(weft_field_create(NULL));
    needs_a_world(weft_field_destroy(NULL, NULL));
    needs_a_world(weft_field_get(NULL, NULL, NULL));
    needs_a_world(weft_field_set(NULL, NULL, NULL, 0));
    needs_a_world(weft_field_set_bits(NULL, NULL, NULL, 0, 0));
    needs_a_world(weft_field_clear(NULL, NULL));
    needs_a_world(weft_field_count(NULL, NULL));
    needs_a_world(weft_send(NULL, NULL, message));
    needs_a_world(weft_watch(NULL, NULL, NULL));
    needs_a_world(weft_emit(NULL, message));
    needs_a_world(weft_effects(NULL, &count));
    needs_a_world(weft_contacts(NULL, &count));
    needs_a_world(weft_yield(NULL));
    needs_a_world(weft_sleep(NULL, 0));
    needs_a_world(weft_wait(NULL, 0));
    needs_a_world(weft_wait_for(NULL, ~0U, 0));
    needs_a_world(weft_go_to(NULL, cpvzero, 0));
    needs_a_world(weft_restarted(NULL));
    needs_a_world(weft_run_job(NULL, NULL, NULL, 0));
    needs_a_world(weft_set_body(NULL, NULL, NULL));
    needs_a_world(weft_get_body(NULL, NULL, NULL));
    needs_a_world(weft_edit_body(NULL, NULL, NULL));
    needs_a_world(weft_add_shape(NULL, NULL, weft_circle(1)));
    needs_a_world(weft_remove_shape(NULL, NULL, 0));
    needs_a_world(weft_set_shape(NULL, NULL, 0, weft_circle(1)));
    needs_a_world(weft_get_shape(NULL, NULL, 0, NULL));
    needs_a_world(weft_mass(NULL, NULL));
    needs_a_world(weft_moment(NULL, NULL));
    needs_a_world(weft_bounds(NULL, NULL));
    needs_a_world(weft_get_poses(NULL, NULL, NULL, 0));
    needs_a_world(weft_set_velocities(NULL, NULL, NULL, 0));
    needs_a_world(weft_position(NULL, NULL));
    needs_a_world(weft_velocity(NULL, NULL));
    needs_a_world(weft_angle(NULL, NULL));
    needs_a_world(weft_blended_pose(NULL, NULL, 0));
    needs_a_world(weft_teleport(NULL, NULL, cpvzero, 0));
    needs_a_world(weft_set_velocity(NULL, NULL, cpvzero));
    needs_a_world(weft_move_to(NULL, NULL, cpvzero, 0));
    needs_a_world(weft_touching(NULL, NULL, NULL, 0));
    needs_a_world(weft_raycast(NULL, ray));
    needs_a_world(weft_raycast_any(NULL, ray));
    needs_a_world(weft_raycast_many(NULL, NULL, NULL, 0));
    needs_a_world(weft_raycast_all(NULL, ray, NULL, 0));
    needs_a_world(weft_shapecast(NULL, weft_circle(1), 0, ray));
    needs_a_world(weft_nearest(NULL, cpvzero, 0, ray.scope));
    needs_a_world(weft_overlap(NULL, weft_circle(1), cpvzero, 0, ray.scope, NULL, 0));
    needs_a_world(weft_submit(NULL, NULL, NULL, 0));
    needs_a_world(weft_ready(NULL, NULL));
    needs_a_world(weft_finish(NULL, NULL));
    needs_a_world(weft_base(NULL));
    needs_a_world(weft_fork(NULL));
    needs_a_world(weft_past(NULL, 0));
    needs_a_world(weft_enter(NULL, NULL));
    needs_a_world(weft_drop(NULL, NULL));
    needs_a_world(weft_promote(NULL, NULL));
    needs_a_world(weft_changes(NULL, NULL, NULL, 0));
}
END_TEST

START_TEST(a_null_world_is_refused_by_rigid_bodies_joints_and_saves) {
    weft_joint_def joint = {0};
    needs_a_world(weft_spin(NULL, NULL));
    needs_a_world(weft_center_of_mass(NULL, NULL));
    needs_a_world(weft_resting(NULL, NULL));
    needs_a_world(weft_set_spin(NULL, NULL, 0));
    needs_a_world(weft_apply_impulse(NULL, NULL, cpvzero, cpvzero));
    needs_a_world(weft_apply_force(NULL, NULL, cpvzero, cpvzero));
    needs_a_world(weft_pin_joint(NULL, joint, cpvzero, cpvzero));
    needs_a_world(weft_slide_joint(NULL, joint, cpvzero, cpvzero, 0, 0));
    needs_a_world(weft_pivot_joint(NULL, joint, cpvzero));
    needs_a_world(weft_groove_joint(NULL, joint, cpvzero, cpvzero, cpvzero));
    needs_a_world(weft_spring_joint(NULL, joint, cpvzero, cpvzero, 0, 0, 0));
    needs_a_world(weft_rotary_spring_joint(NULL, joint, 0, 0, 0));
    needs_a_world(weft_rotary_limit_joint(NULL, joint, 0, 0));
    needs_a_world(weft_ratchet_joint(NULL, joint, 0, 0));
    needs_a_world(weft_gear_joint(NULL, joint, 0, 0));
    needs_a_world(weft_motor_joint(NULL, joint, 0));
    needs_a_world(weft_get_joint(NULL, NULL, NULL));
    needs_a_world(weft_next_joint(NULL, NULL));
    needs_a_world(weft_joint_force(NULL, NULL));
    needs_a_world(weft_set_motor_rate(NULL, NULL, 0));
    needs_a_world(weft_set_joint_limits(NULL, NULL, 0, 0));
    needs_a_world(weft_set_joint_max_force(NULL, NULL, 0));
    needs_a_world(weft_set_joint_target(NULL, NULL, cpvzero));
    needs_a_world(weft_save(NULL, NULL));
    needs_a_world(weft_load(NULL, NULL, NULL, 0));
    needs_a_world(weft_save_bytes(NULL, NULL, 0));
    needs_a_world(weft_load_bytes(NULL, NULL, 0, NULL, 0));
}
END_TEST

typedef struct listener {
    weft_world *world;
    int errors, hits, refusals;
} listener;

static void ask_and_wait(void *user, weft_status status, const char *message) {
    (void)status, (void)message;
    listener *l = user;
    weft_ray ray = {{-5, 0}, {5, 0}};
    weft_hit hit;
    l->errors++;
    l->hits += weft_raycast(l->world, ray).hit + weft_raycast_any(l->world, ray);
    l->hits += weft_raycast_many(l->world, &ray, &hit, 1) == WEFT_OK && hit.hit;
    l->hits += weft_nearest(l->world, cpvzero, 5, ray.scope).hit;
    weft_yield(l->world);
    l->refusals += strstr(weft_last_error(), "inside on_error") != NULL;
    l->refusals += weft_wait(l->world, 5).kind == WEFT_NO_EVENT;
    l->refusals += weft_sync_shape(l->world, NULL) == WEFT_ERR_STATE;
}

static void sleep_backwards(weft_world *w, weft_object *self, void *data) {
    (void)self, (void)data;
    weft_sleep(w, -1);
}

START_TEST(on_error_in_a_script_is_answered_at_once_and_cannot_wait) {
    static const weft_type type = {.name = "clumsy", .script = sleep_backwards};
    listener l = {0};
    weft_world *w = l.world = weft_world_create(&(weft_world_def){.on_error = ask_and_wait, .user = &l});
    fixture_body(w, (weft_body_def){.shape = weft_circle(1)});
    for (int i = 0; i < 5; i++)
        weft_spawn(w, &type, NULL);
    assert_ok(weft_step(w));
    ck_assert(l.errors == 5 && l.hits == 5 * 4 && l.refusals == 5 * 3);
    ck_assert_uint_eq(weft_get_stats(w).objects, 1);
    weft_world_destroy(w);
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF(
        "misuse", on_error_in_a_script_is_answered_at_once_and_cannot_wait, calls_on_a_body_need_one,
        null_is_refused_where_an_object_is_needed, another_worlds_object_is_refused_by_every_call,
        another_worlds_array_or_request_is_refused, a_field_that_is_null_ended_or_another_worlds_is_refused,
        a_layer_that_is_null_dropped_or_another_worlds_is_refused,
        neither_the_base_nor_the_current_layer_can_be_dropped,
        only_scripts_wait_and_only_the_host_steps_or_forks, a_negative_delay_from_think_is_reported_by_type,
        a_null_world_is_refused_by_every_call, a_null_world_is_refused_by_rigid_bodies_joints_and_saves);
}
