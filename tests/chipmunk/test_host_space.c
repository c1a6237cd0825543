#include "suite.h"
#include "support/actors.h"
#include "support/refusals.h"
#include "support/spaces.h"

#include <chipmunk/chipmunk_structs.h>
#include <chipmunk/chipmunk_unsafe.h>
#include <math.h>

typedef struct hosted {
    cpSpace *space;
    weft_world *world;
} hosted;

/* A floor with its top at 0, from x -50 to 50. */
static hosted host_open(int history) {
    cpSpace *space = cpSpaceNew();
    space_add_wall(space, cpBBNew(-50, -1, 50, 0));
    return (hosted){space, fixture_open((weft_world_def){.space = space, .history = history})};
}

static void host_close(hosted h) {
    fixture_close(h.world);
    space_free_all(h.space);
}

static weft_hit drop_at(weft_world *w, cpFloat x, int ticks_ago) {
    return weft_raycast(w, (weft_ray){{x, 100}, {x, -100}, .scope.ticks_ago = ticks_ago});
}

#define assert_height(w, x, height) assert_near(drop_at(w, x, 0).point.y, height, 1e-9)

static void discard(cpSpace *space, cpShape *shape) {
    cpSpaceRemoveShape(space, shape);
    cpShapeFree(shape);
}

START_TEST(a_step_notices_shapes_added_and_removed) {
    hosted h = host_open(0);
    ck_assert_uint_eq(drop_at(h.world, 0, 0).id, WEFT_HOST_ID);
    cpShape *crate = space_add_wall(h.space, cpBBNew(-1, 0, 1, 2));
    fixture_step(h.world, 1);
    weft_hit hit = drop_at(h.world, 0, 0);
    ck_assert(hit.shape == crate && !hit.object && hit.id == WEFT_HOST_ID + 1);
    discard(h.space, crate);
    fixture_step(h.world, 1);
    assert_height(h.world, 0, 0);
    host_close(h);
}
END_TEST

START_TEST(a_shape_added_where_another_was_freed_is_a_new_shape) {
    hosted h = host_open(1);
    cpCircleShape storage = {0};
    cpShape *shape = &storage.shape;
    for (int radius = 1; radius <= 5; radius++) {
        cpCircleShapeInit(&storage, cpSpaceGetStaticBody(h.space), radius, cpvzero);
        cpSpaceAddShape(h.space, shape);
        fixture_step(h.world, 1);
        assert_height(h.world, 0, radius);
        ck_assert_uint_eq(drop_at(h.world, 0, 0).id, WEFT_HOST_ID + (uint64_t)radius);
        ck_assert(radius == 1 || drop_at(h.world, 0, 1).shape == NULL);
        cpSpaceRemoveShape(h.space, shape);
        cpShapeDestroy(shape);
    }
    host_close(h);
}
END_TEST

START_TEST(a_step_follows_bodies_that_move_and_turn) {
    hosted h = host_open(0);
    cpBody *plank = cpSpaceAddBody(h.space, cpBodyNewKinematic());
    cpSpaceAddShape(h.space, cpSegmentShapeNew(plank, cpv(-5, 0), cpv(5, 0), 0));
    cpBodySetPosition(plank, cpv(0, 10));
    cpBodySetVelocity(plank, cpv(0, 1));
    cpBodySetAngularVelocity(plank, 0.1);
    for (int second = 1; second <= 8; second++) {
        cpSpaceStep(h.space, 1);
        fixture_step(h.world, 1);
        assert_height(h.world, 1, 10 + second + tan(0.1 * second));
    }
    cpBodySetPosition(plank, cpv(20, 3));
    fixture_step(h.world, 1);
    assert_height(h.world, 1, 0);
    assert_height(h.world, 20, 3);
    host_close(h);
}
END_TEST

/* The space may take many steps between two of the world's, and fall asleep in them. */
START_TEST(a_body_is_seen_where_it_fell_asleep_and_again_when_it_wakes) {
    for (int stride = 1; stride <= 300; stride += 299) {
        hosted h = host_open(0);
        cpSpaceSetGravity(h.space, cpv(0, -10));
        cpSpaceSetSleepTimeThreshold(h.space, 0.2);
        cpBody *body = cpBodyNew(1, 1);
        space_add_ball(h.space, body, cpv(0, 5), 1);
        for (int x = 0; x <= 20; x += 10) {
            cpBodySetPosition(body, cpv(x, 5));
            /* Every other time, the world never sees it awake. */
            fixture_step(h.world, x != 10);
            for (int i = 1; i <= 300; i++) {
                cpSpaceStep(h.space, 1.0 / 60);
                if (i % stride == 0) {
                    fixture_step(h.world, 1);
                    assert_height(h.world, x, cpBodyGetPosition(body).y + 1);
                }
            }
            ck_assert(cpBodyIsSleeping(body));
        }
        host_close(h);
    }
}
END_TEST

START_TEST(sync_takes_in_edits_to_static_shapes) {
    for (int whole = 0; whole < 2; whole++) {
        hosted h = host_open(0);
        weft_world *w = h.world;
        cpBody *post = cpBodyNewStatic();
        cpShape *shape = space_add_ball(h.space, post, cpvzero, 1);
        assert_ok(whole ? weft_sync(w) : weft_sync_shape(w, shape));
        assert_height(w, 0, 1);

        cpCircleShapeSetRadius(shape, 3);
        cpBodySetPosition(post, cpv(10, 1));
        assert_ok(whole ? weft_sync(w) : weft_sync_shape(w, shape));
        assert_height(w, 0, 0);
        assert_height(w, 10, 4);
        ck_assert_uint_eq(drop_at(w, 10, 0).id, WEFT_HOST_ID + 1);

        cpShapeSetSensor(shape, true);
        assert_ok(whole ? weft_sync(w) : weft_sync_shape(w, shape));
        assert_height(w, 10, 0);

        cpShapeSetSensor(shape, false);
        cpSpaceRemoveShape(h.space, shape);
        assert_ok(whole ? weft_sync(w) : weft_sync_shape(w, shape));
        cpShapeFree(shape);
        assert_height(w, 10, 0);
        fixture_step(w, 1);
        assert_height(w, 10, 0);
        host_close(h);
    }
}
END_TEST

START_TEST(a_body_that_changes_type_is_still_followed) {
    hosted h = host_open(0);
    cpBody *body = cpBodyNewStatic();
    space_add_ball(h.space, body, cpvzero, 1);
    fixture_step(h.world, 1);
    cpBodySetType(body, CP_BODY_TYPE_KINEMATIC);
    cpBodySetVelocity(body, cpv(0, 1));
    cpSpaceStep(h.space, 1);
    fixture_step(h.world, 1);
    assert_height(h.world, 0, 2);
    cpSpaceStep(h.space, 1);
    cpBodySetType(body, CP_BODY_TYPE_STATIC);
    fixture_step(h.world, 1);
    assert_height(h.world, 0, 3);
    host_close(h);
}
END_TEST

enum { COLUMNS = 40 };

/* Adds or removes the shape of one column, and tells the world or leaves it to notice. */
static void change_column(hosted h, dice *d, cpShape **columns) {
    int x = dice_below(d, COLUMNS);
    cpShape *old = columns[x];
    columns[x] = NULL;
    if (old) {
        cpSpaceRemoveShape(h.space, old);
    } else if (dice_one_in(d, 2)) {
        columns[x] = space_add_wall(h.space, cpBBNew(x - 0.4, 0, x + 0.4, dice_between(d, 1, 9)));
    } else {
        columns[x] = space_add_ball(h.space, cpBodyNewKinematic(), cpv(x, dice_between(d, 1, 9)), 0.4);
        cpBodySetVelocity(cpShapeGetBody(columns[x]), cpv(0, dice_below(d, 2)));
    }
    if (dice_one_in(d, 3))
        assert_ok(weft_sync_shape(h.world, old ? old : columns[x]));
    cpShapeFree(old);
}

START_TEST(any_mix_of_changes_is_mirrored_with_a_tree_or_a_spatial_hash) {
    for (int hashed = 0; hashed < 2; hashed++) {
        hosted h = host_open(0);
        cpShape *columns[COLUMNS] = {0};
        dice d = {6};
        for (int tick = 0; tick < 500; tick++) {
            if (hashed && tick == 20)
                cpSpaceUseSpatialHash(h.space, 2, 100);
            for (int changes = dice_below(&d, 4); changes > 0; changes--)
                change_column(h, &d, columns);
            cpSpaceStep(h.space, 0.01);
            fixture_step(h.world, 1);
            for (int x = 0; x < COLUMNS; x++) {
                assert_height(h.world, x, columns[x] ? cpShapeGetBB(columns[x]).t : 0);
                assert_that(!columns[x] || drop_at(h.world, x, 0).shape == columns[x]);
            }
        }
        host_close(h);
    }
}
END_TEST

START_TEST(a_query_may_pass_through_one_of_the_hosts_bodies) {
    hosted h = host_open(0);
    cpBody *body = cpBodyNewKinematic();
    space_add_ball(h.space, body, cpv(0, 5), 1);
    fixture_step(h.world, 1);
    assert_near(weft_raycast(h.world, (weft_ray){{0, 9}, {0, -9}, .scope.ignore_body = body}).point.y, 0,
                1e-9);
    host_close(h);
}
END_TEST

START_TEST(the_hosts_shapes_are_not_hashed) {
    hosted h = host_open(0);
    uint64_t hash = weft_hash(h.world);
    space_add_wall(h.space, cpBBNew(0, 0, 1, 1));
    assert_ok(weft_sync(h.world));
    ck_assert_uint_eq(weft_hash(h.world), hash);
    host_close(h);
}
END_TEST

START_TEST(a_fork_keeps_what_the_host_removed_but_not_its_pointer) {
    hosted h = host_open(0);
    weft_world *w = h.world;
    cpShape *crate = space_add_wall(h.space, cpBBNew(-1, 0, 1, 2));
    fixture_step(w, 1);
    weft_layer *fork = weft_fork(w);
    discard(h.space, crate);
    fixture_step(w, 3);
    space_add_wall(h.space, cpBBNew(9, 0, 11, 3));
    weft_enter(w, fork);
    fixture_step(w, 10);
    weft_hit hit = drop_at(w, 0, 0);
    ck_assert(hit.id == WEFT_HOST_ID + 1 && hit.shape == NULL);
    assert_height(w, 10, 0);

    assert_ok(weft_promote(w, fork));
    fixture_step(w, 1);
    assert_height(w, 0, 0);
    assert_height(w, 10, 3);
    host_close(h);
}
END_TEST

SCRIPT(gauge) {
    for (;;) {
        note(w, "%.0f", drop_at(w, 0, 0).point.y);
        weft_yield(w);
    }
}

START_TEST(the_past_and_a_replay_meet_the_hosts_shapes_where_they_were) {
    hosted h = host_open(4);
    weft_world *w = h.world;
    cpBody *lift = cpBodyNewKinematic();
    space_add_ball(h.space, lift, cpvzero, 1);
    weft_spawn(w, &gauge, NULL);
    for (int tick = 0; tick < 6; tick++) {
        cpBodySetPosition(lift, cpv(0, tick));
        fixture_step(w, 1);
    }
    assert_notes(w, "1 2 3 4 5 6");
    for (int ago = 0; ago <= 4; ago++)
        assert_near(drop_at(w, 0, ago).point.y, 6 - ago, 1e-9);

    cpBodySetPosition(lift, cpv(0, 6));
    for (int again = 0; again < 2; again++) {
        weft_layer *replay = weft_past(w, 3);
        weft_enter(w, replay);
        fixture_step(w, 3);
        assert_notes(w, "4 5 6");
        assert_ok(weft_promote(w, replay));
    }
    fixture_step(w, 1);
    assert_notes(w, "7");
    host_close(h);
}
END_TEST

SCRIPT(name_checker) {
    for (;; weft_yield(w))
        note(w, "%s", drop_at(w, 0, 0).shape ? "named" : "nameless");
}

START_TEST(a_shape_freed_since_the_last_step_is_named_by_no_replay_and_no_contact) {
    for (int replay = 0; replay < 2; replay++) {
        hosted h = host_open(1);
        weft_world *w = h.world;
        cpShape *crate = space_add_wall(h.space, cpBBNew(-1, 0, 1, 2));
        weft_spawn(w, &name_checker, NULL);
        fixture_body(w, (weft_body_def){.position = {2, 1}, .velocity = {-60, 0}, .shape = weft_circle(0.5)});
        fixture_step(w, 1);
        assert_notes(w, "named");
        if (replay)
            weft_enter(w, weft_past(w, 1));
        discard(h.space, crate);
        fixture_step(w, replay);
        assert_notes(w, replay ? "nameless" : "");
        size_t count;
        const weft_event *bump = weft_contacts(w, &count);
        ck_assert(count == 1 && bump->other_id == WEFT_HOST_ID + 1 && !bump->shape);
        host_close(h);
    }
}
END_TEST

START_TEST(what_a_fork_or_a_query_meets_does_not_depend_on_earlier_queries) {
    for (int variant = 0; variant < 4; variant++) {
        hosted h = host_open(0);
        weft_world *w = h.world;
        cpBody *lift = cpBodyNewKinematic();
        space_add_ball(h.space, lift, cpvzero, 1);
        cpBodySetVelocity(lift, cpv(0, 1));
        fixture_step(w, 1);
        space_add_wall(h.space, cpBBNew(9, 0, 11, 3));
        if (variant % 2)
            assert_height(w, 10, 3);
        cpSpaceStep(h.space, 2);
        if (variant / 2)
            weft_enter(w, weft_fork(w));
        assert_height(w, 10, 3);
        assert_height(w, 0, 3);
        host_close(h);
    }
}
END_TEST

START_TEST(a_promoted_layer_meets_the_space_as_it_is_now) {
    hosted h = host_open(2);
    weft_world *w = h.world;
    fixture_step(w, 3);
    assert_ok(weft_sync_shape(w, space_add_wall(h.space, cpBBNew(-1, 0, 1, 2))));
    weft_layer *replay = weft_past(w, 2);
    weft_enter(w, replay);
    fixture_step(w, 2);
    assert_height(w, 0, 0);
    assert_ok(weft_promote(w, replay));
    assert_height(w, 0, 2);
    host_close(h);
}
END_TEST

START_TEST(a_fork_does_not_meet_the_shapes_of_a_future_that_was_undone) {
    hosted h = host_open(8);
    weft_world *w = h.world;
    cpShape *crate = space_add_wall(h.space, cpBBNew(-1, 0, 1, 2));
    fixture_step(w, 8);
    assert_ok(weft_promote(w, weft_past(w, 6)));
    discard(h.space, crate);
    fixture_step(w, 1);
    weft_enter(w, weft_fork(w));
    fixture_step(w, 2);
    assert_height(w, 0, 0);
    host_close(h);
}
END_TEST

START_TEST(sync_shape_needs_a_shape_of_the_worlds_own_space) {
    hosted h = host_open(0);
    weft_world *w = h.world;
    cpSpace *elsewhere = cpSpaceNew();
    cpShape *alien = space_add_wall(elsewhere, cpBBNew(0, 0, 1, 1));
    refuses(ARGUMENT, "shape", weft_sync_shape, w, NULL);
    refuses(ARGUMENT, "another space", weft_sync_shape, w, alien);
    host_close(h);
    w = fixture_open((weft_world_def){0});
    refuses(STATE, "no space", weft_sync_shape, w, alien);
    fixture_close(w);
    space_free_all(elsewhere);
}
END_TEST

START_TEST(a_host_body_that_has_blown_up_spoils_no_other_answer) {
    hosted h = host_open(0);
    cpBody *body = cpBodyNewKinematic();
    space_add_ball(h.space, body, cpv(0, 5), 1);
    fixture_step(h.world, 1);
    const cpFloat wild[] = {NAN, INFINITY, 1e300};
    for (size_t i = 0; i < COUNT_OF(wild); i++) {
        body->transform.tx = body->p.x = wild[i];
        fixture_step(h.world, 1);
        assert_height(h.world, 10, 0);
    }
    assert_refused(h.world, WEFT_ERR_ARGUMENT, "shape 1");
    body->p.x = 0;
    cpBodySetPosition(body, cpv(0, 7));
    fixture_step(h.world, 1);
    assert_height(h.world, 0, 8);

    host_close(h);
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("host_space", a_step_notices_shapes_added_and_removed,
                    a_shape_added_where_another_was_freed_is_a_new_shape,
                    a_step_follows_bodies_that_move_and_turn,
                    a_body_is_seen_where_it_fell_asleep_and_again_when_it_wakes,
                    sync_takes_in_edits_to_static_shapes, a_body_that_changes_type_is_still_followed,
                    any_mix_of_changes_is_mirrored_with_a_tree_or_a_spatial_hash,
                    a_query_may_pass_through_one_of_the_hosts_bodies, the_hosts_shapes_are_not_hashed,
                    a_fork_keeps_what_the_host_removed_but_not_its_pointer,
                    the_past_and_a_replay_meet_the_hosts_shapes_where_they_were,
                    a_shape_freed_since_the_last_step_is_named_by_no_replay_and_no_contact,
                    what_a_fork_or_a_query_meets_does_not_depend_on_earlier_queries,
                    a_promoted_layer_meets_the_space_as_it_is_now,
                    a_fork_does_not_meet_the_shapes_of_a_future_that_was_undone,
                    sync_shape_needs_a_shape_of_the_worlds_own_space,
                    a_host_body_that_has_blown_up_spoils_no_other_answer);
}
