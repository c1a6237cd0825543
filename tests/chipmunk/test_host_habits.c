/* The host's space, used as Chipmunk's users use it. */
#include "suite.h"
#include "support/actors.h"
#include "support/gallery.h"
#include "support/refusals.h"
#include "support/spaces.h"
#include "world/world.h"

static weft_hit drop_at(weft_world *w, cpFloat x) {
    return weft_raycast(w, (weft_ray){{x, 100}, {x, -100}});
}

#define assert_height(w, x, height) assert_near(drop_at(w, x).point.y, height, 1e-9)

static void close_both(weft_world *w, cpSpace *space) {
    fixture_close(w);
    space_free_all(space);
}

START_TEST(a_random_game_agrees_with_chipmunk_and_with_its_replays_for_any_workers) {
    for (uint64_t seed = 1; seed <= 4; seed++) {
        gallery_result alone = gallery_run((gallery_def){seed, 300, WEFT_NO_WORKERS, 20});
        gallery_result shared = gallery_run((gallery_def){seed, 300, 2, (int)seed});
        ck_assert_str_eq(alone.fault, "");
        ck_assert_str_eq(shared.fault, "");
        ck_assert_uint_eq(alone.hash, shared.hash);
        ck_assert_uint_gt(alone.replayed, 0);
    }
}
END_TEST

START_TEST(a_sleeper_is_followed_though_the_first_of_its_group_stays_put) {
    cpSpace *space = cpSpaceNew();
    cpSpaceSetSleepTimeThreshold(space, 100);
    cpBody *first = cpBodyNew(1, 1), *second = cpBodyNew(1, 1);
    space_add_ball(space, first, cpvzero, 1);
    space_add_ball(space, second, cpv(5, 0), 1);
    weft_world *w = fixture_open((weft_world_def){.space = space});
    for (int y = 1; y <= 4; y++) {
        cpBodySetPosition(second, cpv(5, y));
        cpBodySleep(first);
        cpBodySleepWithGroup(second, first);
        fixture_step(w, 1);
        assert_height(w, 5, y + 1);
    }
    ck_assert_uint_eq(w->host.scans, 1);
    close_both(w, space);
}
END_TEST

START_TEST(a_body_that_moves_and_becomes_static_between_two_looks_is_followed_without_a_scan) {
    cpSpace *space = cpSpaceNew();
    cpSpaceSetSleepTimeThreshold(space, 100);
    cpBody *sleeper = cpBodyNew(1, 1), *arrow = cpBodyNew(1, 1);
    space_add_ball(space, sleeper, cpvzero, 1);
    cpBodySleep(sleeper);
    weft_world *w = fixture_open((weft_world_def){.space = space});
    assert_ok(weft_sync_shape(w, space_add_ball(space, arrow, cpv(5, 0), 1)));
    cpBodySetVelocity(sleeper, cpv(0, 2));
    cpBodySetVelocity(arrow, cpv(0, 3));
    cpSpaceStep(space, 1);
    cpBodySetType(sleeper, CP_BODY_TYPE_STATIC);
    cpBodySetType(arrow, CP_BODY_TYPE_STATIC);
    space_add_ball(space, cpBodyNewKinematic(), cpv(10, 0), 1);
    assert_height(w, 0, 3);
    assert_height(w, 5, 4);
    ck_assert_uint_eq(w->host.scans, 1);
    close_both(w, space);
}
END_TEST

typedef struct ride {
    weft_world *world;
    cpBody *rider;
} ride;

static void carry_rider(cpBody *platform, cpFloat dt) {
    const ride *l = cpBodyGetUserData(platform);
    cpBodyUpdatePosition(platform, dt);
    cpBodySetPosition(l->rider, cpv(0, 7));
    assert_height(l->world, 0, 1);
}

START_TEST(a_sleeper_that_a_position_function_moves_is_followed) {
    cpSpace *space = cpSpaceNew();
    cpSpaceSetSleepTimeThreshold(space, 100);
    ride l = {fixture_open((weft_world_def){.space = space}), cpBodyNew(1, 1)};
    cpBody *platform = cpSpaceAddBody(space, cpBodyNewKinematic());
    cpBodySetUserData(platform, &l);
    cpBodySetPositionUpdateFunc(platform, carry_rider);
    space_add_ball(space, l.rider, cpvzero, 1);
    cpBodySleep(l.rider);
    cpSpaceStep(space, 1);
    cpBodySleep(l.rider);
    assert_height(l.world, 0, 8);
    close_both(l.world, space);
}
END_TEST

typedef struct error_probe {
    weft_world *world;
    weft_hit hits[3];
} error_probe;

static void probe_on_error(void *user, weft_status status, const char *message) {
    (void)status, (void)message;
    error_probe *p = user;
    for (size_t i = 0; i < COUNT_OF(p->hits); i++)
        p->hits[i] = drop_at(p->world, 5 * (cpFloat)i);
}

START_TEST(a_query_from_on_error_sees_the_changes_made_since_the_last_query) {
    cpSpace *space = cpSpaceNew();
    cpShape *wall = space_add_wall(space, cpBBNew(-1, 0, 1, 1));
    error_probe p = {0};
    weft_world *w = p.world =
        weft_world_create(&(weft_world_def){.space = space, .on_error = probe_on_error, .user = &p});
    weft_object *doomed = fixture_body(w, (weft_body_def){.position = {5, 0}, .shape = weft_circle(1)});
    assert_ok(weft_step(w));
    cpSpaceRemoveShape(space, wall);
    cpShapeFree(wall);
    assert_ok(weft_destroy(w, doomed));
    weft_object *added = fixture_body(w, (weft_body_def){.position = {10, 0}, .shape = weft_circle(1)});
    ck_assert_int_eq(weft_sync_shape(w, NULL), WEFT_ERR_ARGUMENT);
    ck_assert(!p.hits[0].hit && !p.hits[1].hit && p.hits[2].object == added);
    weft_world_destroy(w);
    space_free_all(space);
}
END_TEST

static void swing(weft_world *w, cpSpace *space, cpBody *fighter, int syncs) {
    cpShape *blade = cpSpaceAddShape(space, cpCircleShapeNew(fighter, 1, cpvzero));
    cpSpaceStep(space, 1);
    cpSpaceRemoveShape(space, blade);
    for (; syncs > 0; syncs--)
        assert_ok(weft_sync_shape(w, blade));
    cpShapeFree(blade);
}

START_TEST(a_shape_that_comes_and_goes_costs_no_scan_and_hides_no_other_change) {
    cpSpace *space = cpSpaceNew();
    cpShape *wall = space_add_wall(space, cpBBNew(9, 0, 11, 1));
    cpBody *fighter = cpSpaceAddBody(space, cpBodyNewKinematic());
    weft_world *w = fixture_open((weft_world_def){.space = space});
    for (int i = 0; i < 5; i++) {
        swing(w, space, fighter, 1);
        fixture_step(w, 1);
    }
    ck_assert_uint_eq(w->host.scans, 1);

    swing(w, space, fighter, 2);
    cpSpaceRemoveShape(space, wall);
    cpShapeFree(wall);
    space_add_wall(space, cpBBNew(19, 0, 21, 2));
    fixture_step(w, 1);
    ck_assert(!drop_at(w, 10).hit);
    assert_height(w, 20, 2);
    close_both(w, space);
}
END_TEST

SCRIPT(wrecker) {
    weft_hit hit = drop_at(w, 0);
    note(w, "%s", hit.shape ? "named" : hit.hit ? "nameless" : "miss");
    if (!hit.shape)
        return;
    cpSpaceRemoveShape(cpShapeGetSpace(hit.shape), hit.shape);
    assert_ok(weft_sync_shape(w, hit.shape));
    cpShapeFree(hit.shape);
}

START_TEST(a_shape_that_a_script_removes_loses_its_name_at_once_and_its_place_after_the_step) {
    cpSpace *space = cpSpaceNew();
    space_add_wall(space, cpBBNew(-1, 0, 1, 1));
    weft_world *w = fixture_open((weft_world_def){.space = space});
    weft_spawn(w, &wrecker, NULL);
    weft_spawn(w, &wrecker, NULL);
    fixture_step(w, 1);
    assert_notes(w, "named nameless");
    ck_assert(!drop_at(w, 0).hit);
    close_both(w, space);
}
END_TEST

START_TEST(a_replay_may_leave_out_the_queries_for_drawing_and_add_others) {
    cpSpace *space = cpSpaceNew();
    cpBody *lift = cpBodyNewKinematic();
    space_add_ball(space, lift, cpvzero, 1);
    cpBodySetVelocity(lift, cpv(0, 1));
    weft_world *w = fixture_open((weft_world_def){.space = space, .history = 4});
    for (int tick = 0; tick < 6; tick++) {
        if (tick % 2)
            drop_at(w, 0.5);
        cpSpaceStep(space, 1);
        if (tick % 2)
            assert_height(w, 0, tick + 2);
        fixture_step(w, 1);
    }
    weft_enter(w, weft_past(w, 4));
    for (int tick = 2; tick < 6; tick++) {
        assert_height(w, 0, tick + 2);
        assert_height(w, 0, tick + 2);
        fixture_step(w, 1);
    }
    close_both(w, space);
}
END_TEST

START_TEST(a_replay_may_ask_anything_if_the_space_is_stepped_straight_after_the_world) {
    cpSpace *space = cpSpaceNew();
    cpBody *platform = cpBodyNewKinematic();
    space_add_ball(space, platform, cpvzero, 1);
    cpBodySetVelocity(platform, cpv(0, 1));
    weft_world *w = fixture_open((weft_world_def){.space = space, .history = 6});
    for (int tick = 0; tick < 8; tick++) {
        for (int asked = 0; asked < tick % 3; asked++)
            drop_at(w, 0.5);
        fixture_step(w, 1);
        cpSpaceStep(space, 1);
    }
    weft_enter(w, weft_past(w, 6));
    for (int tick = 2; tick < 8; tick++) {
        for (int asked = 0; asked < 3; asked++)
            assert_height(w, 0, tick + 1);
        fixture_step(w, 1);
    }
    close_both(w, space);
}
END_TEST

START_TEST(a_world_that_is_queried_and_never_stepped_stops_growing) {
    cpSpace *space = cpSpaceNew();
    cpBody *lift = cpBodyNewKinematic();
    space_add_ball(space, lift, cpvzero, 1);
    cpBodySetVelocity(lift, cpv(0, 1));
    weft_world *w = fixture_open((weft_world_def){.space = space, .history = 4});
    size_t bytes = 0;
    for (int i = 1; i <= 400; i++) {
        cpSpaceStep(space, 0.125);
        assert_height(w, 0, 1 + i * 0.125);
        bytes = i == 100 ? weft_get_stats(w).bytes : bytes;
    }
    ck_assert_uint_eq(weft_get_stats(w).bytes, bytes);
    close_both(w, space);
}
END_TEST

START_TEST(a_request_whose_scan_runs_out_of_memory_names_no_shape_and_can_be_finished_again) {
    cpSpace *space = cpSpaceNew();
    cpShape *doomed = space_add_wall(space, cpBBNew(-1, 0, 1, 1));
    cpShape *kept = space_add_wall(space, cpBBNew(4, 0, 6, 1));
    weft_world *w = fixture_open((weft_world_def){.space = space});
    weft_hit hits[2];
    weft_request *request = weft_submit(w, (weft_ray[]){{{0, 9}, {0, 0}}, {{5, 9}, {5, 0}}}, hits, 2);
    for (int i = 0; i < 100; i++)
        space_add_wall(space, cpBBNew(10 + i, 0, 11 + i, 1));
    cpSpaceRemoveShape(space, doomed);
    cpShapeFree(doomed);
    ledger_fail_in(&fixture_of(w)->memory, 1);
    refuses(MEMORY, "out of memory", weft_finish, w, request);
    ck_assert(!hits[0].shape && !hits[1].shape);
    assert_ok(weft_finish(w, request));
    ck_assert(hits[0].hit && !hits[0].shape && hits[1].shape == kept);
    close_both(w, space);
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("host_habits", a_random_game_agrees_with_chipmunk_and_with_its_replays_for_any_workers,
                    a_sleeper_is_followed_though_the_first_of_its_group_stays_put,
                    a_body_that_moves_and_becomes_static_between_two_looks_is_followed_without_a_scan,
                    a_sleeper_that_a_position_function_moves_is_followed,
                    a_query_from_on_error_sees_the_changes_made_since_the_last_query,
                    a_replay_may_ask_anything_if_the_space_is_stepped_straight_after_the_world,
                    a_shape_that_comes_and_goes_costs_no_scan_and_hides_no_other_change,
                    a_shape_that_a_script_removes_loses_its_name_at_once_and_its_place_after_the_step,
                    a_replay_may_leave_out_the_queries_for_drawing_and_add_others,
                    a_world_that_is_queried_and_never_stepped_stops_growing,
                    a_request_whose_scan_runs_out_of_memory_names_no_shape_and_can_be_finished_again);
}
