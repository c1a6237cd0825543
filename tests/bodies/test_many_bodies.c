/* weft_get_poses and weft_set_velocities do what a loop over the single calls does. */
#include "suite.h"
#include "support/actors.h"
#include "support/validate.h"

enum { CROWD = 40, PICKS = 30 };

static void add_crowd(weft_world *w, weft_object **objects) {
    static const weft_body_kind kinds[] = {WEFT_STATIC, WEFT_LAZY, WEFT_LAZY, WEFT_RIGID};
    for (int i = 0, row = 0; i < CROWD; row = ++i / 7) {
        objects[i] = weft_spawn(w, i % 3 ? &listening_thinker : NULL, NULL);
        assert_ok(weft_set_body(w, objects[i],
                                &(weft_body_def){.kind = kinds[i % 4],
                                                 .position = {2 * (i % 7), 2 * row},
                                                 .angle = i,
                                                 .shape = weft_box(1, 0.5),
                                                 .on_bump = (weft_response)(i % 5)}));
    }
}

static weft_body_kind kind_of_body(weft_world *w, weft_object *object) {
    weft_body_def def = {.kind = WEFT_STATIC};
    if (weft_has_body(w, object))
        assert_ok(weft_get_body(w, object, &def));
    return def.kind;
}

/* With repeats, the dead, and velocities that the bodies already have. */
static void pick(weft_world *w, dice *d, weft_object *const *crowd, weft_object **objects,
                 cpVect *velocities) {
    for (int i = 0; i < PICKS; i++) {
        objects[i] = crowd[dice_below(d, CROWD)];
        velocities[i] = !weft_alive(w, objects[i])                   ? cpv(NAN, 0)
                        : kind_of_body(w, objects[i]) == WEFT_STATIC ? cpvzero
                        : dice_one_in(d, 4)                          ? weft_velocity(w, objects[i])
                                                                     : dice_point(d, 3);
    }
}

static void assert_poses_match(weft_world *w, weft_object *const *objects) {
    weft_pose poses[PICKS + 1] = {[PICKS].angle = 7};
    assert_ok(weft_get_poses(w, objects, poses, PICKS));
    for (int i = 0; i < PICKS; i++) {
        bool alive = weft_alive(w, objects[i]);
        assert_that(cpveql(poses[i].position, alive ? weft_position(w, objects[i]) : cpvzero));
        assert_that(poses[i].angle == (alive ? weft_angle(w, objects[i]) : 0));
    }
    assert_that(poses[PICKS].angle == 7);
}

static uint64_t hash_after_a_step(weft_world *w) {
    uint64_t before = weft_hash(w);
    fixture_step(w, 1);
    fixture_of(w)->notes[0] = '\0';
    return before ^ 3 * weft_hash(w);
}

START_TEST(one_call_for_many_is_a_call_for_each) {
    weft_world *w = fixture_open((weft_world_def){.history = 2});
    weft_object *crowd[CROWD], *objects[PICKS];
    cpVect velocities[PICKS];
    dice d = {12};
    add_crowd(w, crowd);
    for (int tick = 0; tick < 200; tick++) {
        weft_object *one = crowd[dice_below(&d, CROWD)];
        if (tick % 25 == 24 && weft_alive(w, one))
            assert_ok(weft_destroy(w, one));
        else if (kind_of_body(w, one) == WEFT_LAZY)
            assert_ok(weft_move_to(w, one, dice_point(&d, 9), 1));
        pick(w, &d, crowd, objects, velocities);
        assert_poses_match(w, objects);

        weft_layer *base = weft_enter(w, weft_fork(w));
        for (int i = 0; i < PICKS; i++)
            if (weft_alive(w, objects[i]))
                assert_ok(weft_set_velocity(w, objects[i], velocities[i]));
        uint64_t expected = hash_after_a_step(w);
        assert_ok(weft_drop(w, weft_enter(w, base)));
        assert_ok(weft_set_velocities(w, objects, velocities, PICKS));
        assert_that(hash_after_a_step(w) == expected);
    }
    fixture_close(w);
}
END_TEST

SCRIPT(traveller) {
    note_event(w, weft_go_to(w, cpv(100, me->place.y), 1));
}

SCRIPT(marshal) {
    assert_ok(weft_move_to(w, self, cpv(100, 9), 1));
    weft_sleep(w, 3);
    weft_object *objects[] = {self, me->other, me->other};
    assert_ok(weft_set_velocities(w, objects, (cpVect[]){{0, 1}, {0, 2}, {0, 3}}, 3));
    note(w, "%g,%g", weft_velocity(w, self).y, weft_velocity(w, me->other).y);
    note_event(w, weft_wait(w, 2));
}

START_TEST(a_script_interrupts_the_moves_of_others_once_and_its_own_never) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *walker = spawn_actor(w, &traveller, (actor){0});
    assert_ok(weft_set_body(w, walker, &(weft_body_def){0}));
    assert_ok(weft_set_body(w, spawn_actor(w, &marshal, (actor){.other = walker}), &(weft_body_def){0}));
    fixture_step(w, 8);
    assert_notes(w, "1,3 INTERRUPTED@3 TIMER@5");
    fixture_close(w);
}
END_TEST

SCRIPT(wanderer) {
    assert_that(weft_go_to(w, cpv(1000, 0), 1).kind == WEFT_INTERRUPTED);
}

/* Closing the world checks that no unit of work outgrew the heap's reserve. */
START_TEST(thousands_of_moves_in_a_fork_are_interrupted_by_one_call) {
    enum { COUNT = 8000 };
    static weft_object *objects[COUNT];
    static cpVect velocities[COUNT];
    weft_world_def def = fixture_def((weft_world_def){0});
    weft_world *w = world_create_tuned(&def, (world_tuning){.fault_injection = true});
    for (int i = 0; i < COUNT; i++) {
        objects[i] = weft_spawn(w, &wanderer, NULL);
        assert_ok(weft_set_body(w, objects[i], &(weft_body_def){0}));
    }
    fixture_step(w, 2);
    weft_layer *base = weft_enter(w, weft_fork(w));
    assert_ok(weft_set_velocities(w, objects, velocities, COUNT));
    fixture_step(w, 1);
    ck_assert_uint_eq(weft_get_stats(w).objects, 0);
    weft_enter(w, base);
    fixture_step(w, 1);
    ck_assert_uint_eq(weft_get_stats(w).objects, COUNT);
    fixture_close(w);
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("many bodies", one_call_for_many_is_a_call_for_each,
                    a_script_interrupts_the_moves_of_others_once_and_its_own_never,
                    thousands_of_moves_in_a_fork_are_interrupted_by_one_call);
}
