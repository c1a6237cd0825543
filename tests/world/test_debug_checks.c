#include "suite.h"
#include "support/actors.h"

#include <string.h>

static void assert_desync(weft_world *w, const char *type, const char *id, const char *member) {
    weft_tick before = weft_now(w);
    ck_assert_int_eq(weft_step(w), WEFT_ERR_DESYNC);
    ck_assert_int_eq(weft_now(w), before + 1);
    const char *message = fixture_of(w)->message;
    ck_assert_msg(strstr(message, type) && strstr(message, id), "%s", message);
    assert_refused(w, WEFT_ERR_DESYNC, member);
}

/* Its id is 42. */
static weft_object *spawn_suspect(weft_world *w, const weft_type *type) {
    for (int i = 0; i < 41; i++)
        weft_spawn(w, &inert, NULL);
    return weft_spawn(w, type, NULL);
}

START_TEST(check_writes_names_the_member_written_through_weft_read) {
    for (int forked = 0; forked < 2; forked++) {
        weft_world *w = fixture_open((weft_world_def){.check_writes = true});
        weft_object *suspect = spawn_suspect(w, &listening_script);
        fixture_step(w, 2);
        ck_assert(!forked || weft_fork(w));
        ((actor *)weft_read(w, suspect))->place.y = 1;
        assert_desync(w, "listening_script", "42", "place");
        fixture_step(w, 2);
        fixture_close(w);
    }
}
END_TEST

START_TEST(check_writes_finds_a_pointer_kept_across_a_fork) {
    weft_world *w = fixture_open((weft_world_def){.check_writes = true});
    weft_object *suspect = spawn_suspect(w, &inert);
    fixture_step(w, 1);
    actor *kept = write_actor(w, suspect);
    weft_fork(w);
    kept->number = 1;
    assert_desync(w, "inert", "42", "number");
    fixture_close(w);
}
END_TEST

START_TEST(check_writes_looks_in_other_layers_too) {
    weft_world *w = fixture_open((weft_world_def){.check_writes = true});
    weft_object *suspect = spawn_suspect(w, &inert);
    fixture_step(w, 1);
    weft_layer *base = weft_enter(w, weft_fork(w));
    actor *kept = write_actor(w, suspect);
    weft_enter(w, base);
    fixture_step(w, 1);
    kept->other = suspect;
    assert_desync(w, "inert", "42", "other");
    fixture_close(w);
}
END_TEST

START_TEST(check_writes_looks_inside_arrays) {
    weft_world *w = fixture_open((weft_world_def){.check_writes = true});
    weft_object *suspect = spawn_suspect(w, &inert);
    char *kept = weft_array_write(w, suspect, &write_actor(w, suspect)->text, 100);
    fixture_step(w, 1);
    kept[99] = 1;
    assert_desync(w, "inert", "42", "text");
    fixture_close(w);
}
END_TEST

SCRIPT(leaky) {
    weft_yield(w);
    me->number = ++*(int64_t *)fixture_of(w)->user;
    weft_sleep(w, WEFT_FOREVER);
}

START_TEST(check_replay_names_the_member_that_came_from_outside_the_world) {
    int64_t outside = 0;
    weft_world *w = fixture_open((weft_world_def){.check_replay = true, .user = &outside});
    spawn_suspect(w, &leaky);
    fixture_step(w, 1);
    assert_desync(w, "leaky", "42", "differ: leaky 42: number is 2, and 1");
    fixture_step(w, 1);
    ck_assert_uint_eq(weft_get_stats(w).layers, 1);
    fixture_close(w);
}
END_TEST

SCRIPT(crier) {
    assert_ok(weft_emit(w, (weft_message){.code = (int)++*(int64_t *)fixture_of(w)->user}));
    weft_sleep(w, WEFT_FOREVER);
}

START_TEST(check_replay_names_an_effect_that_came_from_outside_the_world) {
    int64_t outside = 0;
    weft_world *w = fixture_open((weft_world_def){.check_replay = true, .user = &outside});
    spawn_suspect(w, &crier);
    assert_desync(w, "world", "effects[0]", "message.code is 2, and 1");
    fixture_close(w);
}
END_TEST

SCRIPT(drifter) {
    cpFloat speed = (cpFloat)++ * (int64_t *)fixture_of(w)->user;
    assert_ok(weft_set_body(w, self, &(weft_body_def){.velocity = {speed, 0}}));
    weft_sleep(w, WEFT_FOREVER);
}

START_TEST(check_replay_names_a_body_that_came_from_outside_the_world) {
    int64_t outside = 0;
    weft_world *w = fixture_open((weft_world_def){.check_replay = true, .user = &outside});
    spawn_suspect(w, &drifter);
    assert_desync(w, "drifter", "42", "body.trajectory.velocity is (2, 0), and (1, 0)");
    fixture_close(w);
}
END_TEST

SCRIPT(clumsy) {
    assert_ok(weft_emit(w, (weft_message){0}));
    weft_sleep(w, -1);
}

START_TEST(check_replay_doubles_no_effect_error_or_count) {
    weft_world *w = fixture_open((weft_world_def){.check_replay = true});
    weft_spawn(w, &clumsy, NULL);
    fixture_step(w, 1);
    assert_refused(w, WEFT_ERR_ARGUMENT, "weft_sleep");
    size_t count = 0;
    weft_effects(w, &count);
    ck_assert(count == 1 && weft_get_stats(w).resumed == 1);
    fixture_close(w);
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("debug_checks", check_writes_names_the_member_written_through_weft_read,
                    check_writes_finds_a_pointer_kept_across_a_fork, check_writes_looks_in_other_layers_too,
                    check_writes_looks_inside_arrays,
                    check_replay_names_the_member_that_came_from_outside_the_world,
                    check_replay_names_an_effect_that_came_from_outside_the_world,
                    check_replay_names_a_body_that_came_from_outside_the_world,
                    check_replay_doubles_no_effect_error_or_count);
}
