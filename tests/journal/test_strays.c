/* Scripts that cannot continue: a load restarts and names them, a restore refuses, and check_replay warns. */
#include "suite.h"
#include "support/peers.h"
#include "support/refusals.h"

#include <stdlib.h>
#include <string.h>

typedef enum change {
    SAME,
    OTHER_ARGUMENT,
    OTHER_CALL,
    ONE_READ_MORE,
    ONE_READ_LESS,
    OTHER_DATA,
    RETURNS,
    REPEATS,
    OTHER_WAIT,
    CHANGE_COUNT
} change;
static change changed;

RESUMABLE(guard) {
    note(w, weft_restarted(w) ? "again" : "top");
    me->number += changed == OTHER_DATA ? 2 : 1;
    if (changed != ONE_READ_LESS)
        weft_now(w);
    if (changed == ONE_READ_MORE)
        weft_alive(w, self);
    weft_emit(w, (weft_message){.vector = changed == OTHER_ARGUMENT ? cpv(-1, -2) : cpv(1, 2)});
    if (changed == OTHER_CALL)
        weft_random(w);
    if (changed == RETURNS && !weft_restarted(w))
        return;
    if (changed == REPEATS && !weft_restarted(w))
        weft_repeat(w);
    weft_sleep(w, changed == OTHER_WAIT ? 9 : 8);
}

RESUMABLE(sleeper) {
    weft_sleep(w, 3);
    note(w, "woke@%d", (int)weft_now(w));
}

static weft_world *world_with_guard(void) {
    weft_world *w = fixture_open((weft_world_def){0});
    spawn_actor(w, &guard, (actor){0});
    spawn_actor(w, &sleeper, (actor){0});
    fixture_step(w, 2);
    return w;
}

START_TEST(a_changed_script_is_restarted_and_named_and_the_others_continue) {
    static const char *const causes[] = {
        [OTHER_ARGUMENT] = "it calls weft_emit with other arguments",
        [OTHER_CALL] = "it calls weft_random where its journal has weft_sleep",
        [ONE_READ_MORE] = "it calls weft_alive where its journal has weft_emit",
        [ONE_READ_LESS] = "it calls weft_emit where its journal has weft_now",
        [OTHER_DATA] = "another value in member number",
        [RETURNS] = "it returns before its journal ends",
        [REPEATS] = "it calls weft_repeat before its journal ends",
        [OTHER_WAIT] = "it calls weft_sleep with other arguments",
    };
    for (change c = OTHER_ARGUMENT; c < CHANGE_COUNT; c++) {
        changed = SAME;
        weft_world *w = world_with_guard();
        save saved = save_of(w), snapshot = snapshot_of(w);
        changed = c;
        assert_restore_refused(w, snapshot, TYPES(&guard, &sleeper), causes[c]);
        assert_that(strstr(weft_last_error(), "weft_restore: the script of guard 1 strays: "));
        assert_ok(weft_load_bytes(w, saved.bytes, saved.size, TYPES(&guard, &sleeper)));
        assert_that(strstr(fixture_of(w)->message, "the script of guard 1 starts again from its top"));
        assert_refused(w, WEFT_ERR_DESYNC, causes[c]);
        assert_that(weft_get_stats(w).restarted == 1 && read_actor(w, weft_find(w, 1))->number == 1);
        assert_notes(w, "top top top");
        fixture_step(w, 2);
        assert_notes(w, "again woke@3");
        /* That it was restarted is now a part of its journal. */
        weft_world *peer = join(w, (weft_world_def){0}, TYPES(&guard));
        assert_notes(peer, "again");
        fixture_close(peer);
        fixture_close(w);
        free(saved.bytes);
        free(snapshot.bytes);
    }
}
END_TEST

START_TEST(another_revision_is_restarted_without_a_replay) {
    changed = SAME;
    weft_world *w = world_with_guard();
    weft_type revised = guard, plain = guard;
    revised.revision = 2;
    plain.resumable = false;
    save saved = save_of(w), snapshot = snapshot_of(w);
    assert_notes(w, "top");
    assert_restore_refused(w, snapshot, TYPES(&revised, &sleeper),
                           "type guard has revision 0, but this program's has 2");
    assert_restore_refused(w, snapshot, TYPES(&plain, &sleeper),
                           "type guard differs from this program's in script, think or resumable");
    for (int i = 0; i < 2; i++) {
        assert_ok(weft_load_bytes(w, saved.bytes, saved.size, TYPES(i ? &plain : &revised, &sleeper)));
        assert_that(weft_get_stats(w).restarted == 1);
        fixture_step(w, 2);
        assert_notes(w, "again woke@3");
    }
    fixture_close(w);
    free(saved.bytes);
    free(snapshot.bytes);
}
END_TEST

SCRIPT(plain_script) {
    weft_sleep(w, 10);
}

START_TEST(a_snapshot_names_a_script_that_is_not_resumable_once_it_has_started) {
    weft_world *w = fixture_open((weft_world_def){0});
    spawn_actor(w, &plain_script, (actor){0});
    fixture_close(join(w, (weft_world_def){0}, TYPES(&plain_script)));
    fixture_step(w, 1);
    refuses(STATE, "the script of plain_script 1 would not continue: its type is not resumable",
            weft_snapshot, w, weft_base(w), NULL, 0);
    fixture_close(w);
}
END_TEST

RESUMABLE(forgetful) {
    for (int64_t i = 0; i < me->number; i++)
        weft_yield(w);
    me->number = 5;
    weft_repeat(w);
}

START_TEST(a_full_journal_is_reported_once_and_dropped_until_the_script_repeats) {
    enum { MOST_YIELDS = (WEFT_MAX_JOURNAL - sizeof(actor)) / 8 - 3 };
    weft_world *w = fixture_open((weft_world_def){0}), *loaded = fixture_open((weft_world_def){0});
    spawn_actor(w, &forgetful, (actor){MOST_YIELDS + 20});
    fixture_step(w, MOST_YIELDS);
    fixture_close(join(w, (weft_world_def){0}, TYPES(&forgetful)));
    size_t bytes = weft_get_stats(w).bytes;
    fixture_step(w, 10);
    assert_that(strstr(fixture_of(w)->message, "weft_repeat") &&
                weft_get_stats(w).bytes + WEFT_MAX_JOURNAL < bytes);
    assert_refused(w, WEFT_ERR_LIMIT, "the journal of forgetful 1 has passed 64 KiB");
    refuses(STATE, "forgetful 1 would not continue: its journal has passed the limit", weft_snapshot, w,
            weft_base(w), NULL, 0);
    copy_by_saving(w, loaded, TYPES(&forgetful));
    assert_that(weft_get_stats(loaded).restarted == 1);
    fixture_step(w, 11);
    assert_peers_keep_in_step(w, (joining){3, 8}, TYPES(&forgetful));
    fixture_close(w);
    fixture_close(loaded);
}
END_TEST

RESUMABLE(map_reader) {
    for (int i = 0; i < 20; i++) {
        me->number += ((const char *)weft_array_read(((const actor *)weft_read(w, me->other))->text))[0];
        weft_yield(w);
    }
    weft_repeat(w);
}

START_TEST(the_arrays_that_a_script_reads_count_once_for_each_of_their_values) {
    enum { SIZE = 15000 };
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *map = spawn_actor(w, &inert, (actor){0}),
                *first = spawn_actor(w, &map_reader, (actor){.other = map});
    weft_array_write(w, map, &write_actor(w, map)->text, SIZE);
    weft_array_write(w, first, &write_actor(w, first)->text, (size_t)10 * WEFT_MAX_JOURNAL);
    assert_peers_keep_in_step(w, (joining){2, 18}, TYPES(&map_reader, &inert));
    for (int tick = 1; tick <= 5; tick++) {
        assert_that(!fixture_forgive(w));
        *(char *)weft_array_write(w, map, &write_actor(w, map)->text, SIZE) = (char)tick;
        fixture_step(w, 1);
    }
    assert_refused(w, WEFT_ERR_LIMIT, "the journal of map_reader 2");
    fixture_close(w);
}
END_TEST

RESUMABLE(looker) {
    weft_hit hit = weft_raycast(w, (weft_ray){.to = {10, 0}});
    me->place.x = hit.shape ? cpShapeGetFriction(hit.shape) : -1;
    weft_sleep(w, 5);
    weft_repeat(w);
}

static cpShape *add_wall(cpSpace *space) {
    cpShape *wall =
        cpSpaceAddShape(space, cpSegmentShapeNew(cpSpaceGetStaticBody(space), cpv(5, -1), cpv(5, 1), 0));
    cpShapeSetFriction(wall, 0.25);
    return wall;
}

START_TEST(a_hit_on_the_hosts_shape_replays_only_while_the_space_has_it) {
    cpSpace *space = cpSpaceNew(), *theirs = cpSpaceNew();
    cpShape *wall = add_wall(space);
    weft_world *w = fixture_open((weft_world_def){space}), *peer = fixture_open((weft_world_def){theirs});
    spawn_actor(w, &looker, (actor){0});
    fixture_step(w, 1);
    save snapshot = snapshot_of(w);
    assert_restore_refused(peer, snapshot, TYPES(&looker),
                           "it has met the host's shape 0, which the space lacks");
    cpShape *their_wall = add_wall(theirs);
    assert_ok(weft_restore(peer, snapshot.bytes, snapshot.size, TYPES(&looker)));
    assert_in_step(w, peer);

    cpSpaceRemoveShape(space, wall);
    refuses(STATE, "looker 1 would not continue: since its last weft_repeat it has met the host's shape 0",
            weft_snapshot, w, weft_base(w), NULL, 0);
    copy_by_saving(w, w, TYPES(&looker));
    assert_refused(w, WEFT_ERR_DESYNC, "looker 1 starts again");
    fixture_close(w);
    fixture_close(peer);
    free(snapshot.bytes);
    cpSpaceFree(space);
    cpSpaceFree(theirs);
    cpShapeFree(wall);
    cpShapeFree(their_wall);
}
END_TEST

RESUMABLE(executioner) {
    const actor *victim = weft_read(w, me->other);
    int64_t number = victim ? victim->number : -1;
    weft_destroy(w, me->other);
    weft_sleep(w, 3);
    note(w, "%d", (int)number);
}

START_TEST(a_type_that_only_a_journal_names_may_change_or_go) {
    weft_type changed_type = inert;
    changed_type.member_count = 1;
    weft_world *w = fixture_open((weft_world_def){0});
    spawn_actor(w, &executioner, (actor){.other = spawn_actor(w, &inert, (actor){42})});
    fixture_step(w, 1);
    save saved = save_of(w), snapshot = snapshot_of(w);
    assert_restore_refused(w, snapshot, TYPES(&executioner), "the type inert, which is not among types");
    assert_restore_refused(w, snapshot, TYPES(&executioner, &changed_type), "type inert has a member other");
    for (size_t types = 2; types > 0; types--) {
        assert_ok(weft_load_bytes(w, saved.bytes, saved.size,
                                  (const weft_type *[]){&executioner, &changed_type}, types));
        assert_that(weft_get_stats(w).restarted == 2 - types);
        fixture_step(w, 4);
    }
    assert_notes(w, "42 -1");
    fixture_close(w);
    free(saved.bytes);
    free(snapshot.bytes);
}
END_TEST

START_TEST(a_journal_that_cannot_be_saved_spoils_no_save) {
    static const weft_type nameless = {NULL, sizeof(actor)};
    weft_world *w = fixture_open((weft_world_def){0});
    spawn_actor(w, &executioner, (actor){.other = weft_spawn(w, &nameless, NULL)});
    fixture_step(w, 1);
    refuses(STATE, "its journal has an object that cannot be saved: its type has no name", weft_snapshot, w,
            weft_base(w), NULL, 0);
    copy_by_saving(w, w, TYPES(&executioner));
    assert_that(weft_get_stats(w).restarted == 1);
    fixture_close(w);
}
END_TEST

static struct {
    weft_tick nap;
    weft_object *player;
} game;

/* place.x says which slip it makes. */
RESUMABLE(slipper) {
    weft_sleep(w, me->place.x == 0   ? game.nap
                  : me->place.x == 1 ? me->number
                                     : 5 + weft_alive(w, game.player));
}

START_TEST(check_replay_finds_what_a_load_would_not_give_back) {
    static const char *const causes[] = {"it calls weft_sleep with other arguments",
                                         "it calls weft_sleep with other arguments",
                                         "it passes weft_alive a reference from outside the world"};
    weft_type undeclared = slipper;
    undeclared.members++;
    undeclared.member_count--;
    for (int slip = 0; slip < 3; slip++) {
        weft_world *w = fixture_open((weft_world_def){.check_replay = true});
        game.nap = 5;
        game.player = weft_spawn(w, NULL, NULL);
        spawn_actor(w, &undeclared, (actor){7, .place.x = slip});
        if (slip == 0)
            fixture_step(w, 2);
        game.nap = 6;
        assert_that(weft_step(w) == WEFT_ERR_DESYNC &&
                    strstr(weft_last_error(), "check_replay: the script of slipper 2 would stray"));
        assert_refused(w, WEFT_ERR_DESYNC, causes[slip]);
        fixture_close(w);
    }
}
END_TEST

static void keep_text(void *user, uint64_t id, const char *text) {
    (void)id;
    note(user, "%s", text);
}

START_TEST(a_comparison_names_the_first_call_in_which_journals_differ) {
    changed = SAME;
    weft_world *w = world_with_guard();
    changed = OTHER_ARGUMENT;
    weft_world *other = world_with_guard();
    assert_notes(w, "top");
    assert_that(weft_hash(w) != weft_hash(other) && weft_compare(w, other, keep_text, w) == 1);
    assert_that(strstr(fixture_of(w)->notes,
                       "guard 1: journal[1] is weft_emit, whose arguments and answers hash to "));
    fixture_close(w);
    fixture_close(other);
}
END_TEST

/* It fills its journal within one turn, and then ends or repeats. */
RESUMABLE(hasty) {
    for (int i = 0; !me->number && i < WEFT_MAX_JOURNAL; i++)
        weft_now(w);
    if (weft_id(w, self) == 1)
        return;
    if (!me->number++)
        weft_repeat(w);
    weft_sleep(w, 5);
}

START_TEST(a_journal_that_is_full_only_within_a_tick_is_no_error) {
    weft_world *w = fixture_open((weft_world_def){0});
    spawn_actor(w, &hasty, (actor){0});
    spawn_actor(w, &hasty, (actor){0});
    fixture_step(w, 1);
    assert_that(weft_get_stats(w).objects == 1);
    assert_peers_keep_in_step(w, (joining){1, 8}, TYPES(&hasty));
    fixture_close(w);
}
END_TEST

/* A type's struct in two versions of a game. */
typedef struct narrow {
    int16_t level;
    uint8_t count;
    float speed;
    char name[4];
} narrow;

typedef struct wide {
    int64_t level;
    uint32_t count;
    double speed;
    char name[9];
} wide;

#define CHILD_TYPE(kind)                                                                          \
    static const weft_member kind##_members[] = {                                                 \
        WEFT_MEMBER(kind, level, WEFT_MEMBER_INT), WEFT_MEMBER(kind, count, WEFT_MEMBER_UINT),    \
        WEFT_MEMBER(kind, speed, WEFT_MEMBER_FLOAT), WEFT_MEMBER(kind, name, WEFT_MEMBER_BYTES)}; \
    static const weft_type kind##_child = {"child", sizeof(kind), .members = kind##_members,      \
                                           .member_count = 4}
CHILD_TYPE(narrow);
CHILD_TYPE(wide);

static const weft_type *child_type;
static const void *child_data;

RESUMABLE(parent) {
    weft_spawn(w, child_type, child_data);
    weft_sleep(w, 5);
}

START_TEST(a_script_continues_after_the_members_of_what_it_spawned_have_grown) {
    child_type = &narrow_child;
    child_data = &(narrow){-3, 200, 0.5F, "Ann"};
    weft_world *w = fixture_open((weft_world_def){0});
    spawn_actor(w, &parent, (actor){0});
    fixture_step(w, 2);
    save saved = save_of(w);
    child_type = &wide_child;
    child_data = &(wide){-3, 200, 0.5, "Ann"};
    assert_ok(weft_load_bytes(w, saved.bytes, saved.size, TYPES(&parent, &wide_child)));
    assert_that(weft_get_stats(w).restarted == 0);
    child_data = &(wide){0xfffd, 200, 0.5, "Ann"};
    weft_load_bytes(w, saved.bytes, saved.size, TYPES(&parent, &wide_child));
    assert_refused(w, WEFT_ERR_DESYNC, "it calls weft_spawn with other arguments");
    fixture_close(w);
    free(saved.bytes);
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("strays", a_changed_script_is_restarted_and_named_and_the_others_continue,
                    another_revision_is_restarted_without_a_replay,
                    a_snapshot_names_a_script_that_is_not_resumable_once_it_has_started,
                    a_full_journal_is_reported_once_and_dropped_until_the_script_repeats,
                    the_arrays_that_a_script_reads_count_once_for_each_of_their_values,
                    a_hit_on_the_hosts_shape_replays_only_while_the_space_has_it,
                    a_type_that_only_a_journal_names_may_change_or_go,
                    a_journal_that_cannot_be_saved_spoils_no_save,
                    check_replay_finds_what_a_load_would_not_give_back,
                    a_comparison_names_the_first_call_in_which_journals_differ,
                    a_journal_that_is_full_only_within_a_tick_is_no_error,
                    a_script_continues_after_the_members_of_what_it_spawned_have_grown);
}
