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
                    a_shape_that_comes_and_goes_costs_no_scan_and_hides_no_other_change,
                    a_shape_that_a_script_removes_loses_its_name_at_once_and_its_place_after_the_step,
                    a_replay_may_leave_out_the_queries_for_drawing_and_add_others,
                    a_world_that_is_queried_and_never_stepped_stops_growing,
                    a_request_whose_scan_runs_out_of_memory_names_no_shape_and_can_be_finished_again);
}
