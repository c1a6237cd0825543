/* Islands that sleep and wake, and rigid bodies in forks, saves and on workers. */
#include "suite.h"
#include "support/crates.h"
#include "support/saves.h"
#include "support/spaces.h"
#include "support/validate.h"

START_TEST(a_pyramid_of_twenty_rows_stands_and_falls_asleep) {
    weft_world *w = open_with_gravity((weft_world_def){0});
    add_floor(w);
    weft_object *top = add_pyramid(w, 0, 20);
    step_until_resting(w, top);
    assert_vect_near(weft_position(w, top), cpv(0, 19.5), 0.2);
    fixture_close(w);
}
END_TEST

typedef enum disturbance {
    DESTROY,
    REMOVE_BODY,
    TELEPORT,
    RESHAPE,
    MAKE_SENSOR,
    SET_MOVING,
    MAKE_RIGID,
    DISTURBANCES
} disturbance;

static void disturb(weft_world *w, weft_object *support, disturbance how) {
    weft_body_def def;
    assert_ok(weft_get_body(w, support, &def));
    def.shape.sensor = how == MAKE_SENSOR;
    def.kind = how == SET_MOVING ? WEFT_LAZY : how == MAKE_RIGID ? WEFT_RIGID : def.kind;
    def.velocity.y = how == SET_MOVING ? -5 : 0;
    def.weightless = false;
    if (how == RESHAPE)
        def.shape = box_between(5, -1, 6, 0);
    assert_ok(how == DESTROY    ? weft_destroy(w, support)
              : how == TELEPORT ? weft_teleport(w, support, cpv(50, 0), 0)
                                : weft_set_body(w, support, how == REMOVE_BODY ? NULL : &def));
}

static weft_world *load_copy(weft_world *w) {
    weft_world *copy = open_with_gravity((weft_world_def){0});
    copy_by_saving(w, copy, NULL, 0);
    return copy;
}

/* The body of this id starts to fall in the next step, and in the same way after the caches are lost. */
static void assert_falls_at_once(weft_world *w, uint64_t id, bool after_a_load_too) {
    weft_world *loaded = after_a_load_too ? load_copy(w) : NULL;
    weft_layer *fork = weft_fork(w);
    fixture_step(w, 1);
    assert_near(weft_velocity(w, weft_find(w, id)).y, -GRAVITY * TICK, 0.1);
    fixture_step(w, 5);
    uint64_t expected = weft_hash(w);
    weft_enter(w, fork);
    assert_ok(world_rebuild_caches(w));
    fixture_step(w, 6);
    assert_that(weft_hash(w) == expected);
    if (loaded) {
        fixture_step(loaded, 6);
        assert_that(weft_hash(loaded) == expected);
        fixture_close(loaded);
    }
}

START_TEST(a_sleeper_falls_as_soon_as_its_support_goes) {
    for (int trial = 0; trial < 3 * DISTURBANCES; trial++) {
        weft_world *w = open_with_gravity((weft_world_def){0});
        weft_body_kind kind = (weft_body_kind)(trial % 3);
        disturbance how = (disturbance)(trial / 3);
        weft_object *support = fixture_body(w, (weft_body_def){kind, .shape = box_between(-2, -1, 2, 0)});
        weft_object *below = kind == WEFT_RIGID ? add_static(w, box_between(-3, -2, 3, -1)) : NULL;
        add_crate(w, 0, 0.5);
        weft_object *top = add_crate(w, 0, 1.5);
        step_until_resting(w, top);
        fixture_step(w, 3);
        disturb(w, below && (how == MAKE_RIGID || how == SET_MOVING) ? below : support, how);
        assert_falls_at_once(w, weft_id(w, top), true);
        fixture_close(w);
    }
}
END_TEST

START_TEST(a_sleeper_falls_as_soon_as_what_it_hangs_from_goes) {
    for (disturbance how = DESTROY; how <= DISTURBANCES; how++) {
        if (how == RESHAPE || how == MAKE_SENSOR || how == TELEPORT)
            continue;
        weft_world *w = open_with_gravity((weft_world_def){0});
        weft_object *hook = add_static(w, weft_circle(0.1)), *lamp = add_crate(w, 0, -5);
        weft_object *rope = weft_slide_joint(w, (weft_joint_def){lamp, hook}, cpvzero, cpvzero, 0, 5);
        step_until_resting(w, lamp);
        assert_near(weft_joint_force(w, rope), GRAVITY, 0.1);
        if (how == DISTURBANCES)
            assert_ok(weft_destroy(w, rope));
        else
            disturb(w, hook, how);
        assert_falls_at_once(w, weft_id(w, lamp), true);
        fixture_close(w);
    }
}
END_TEST

START_TEST(a_sleeper_falls_when_the_hosts_shape_goes) {
    cpSpace *space = cpSpaceNew();
    cpShape *ground = space_add_wall(space, cpBBNew(-5, -1, 5, 0));
    weft_world *w = open_with_gravity((weft_world_def){.space = space, .history = 10});
    weft_object *crate = add_crate(w, 0, 0.5);
    step_until_resting(w, crate);
    assert_ok(weft_sync(w));
    assert_ok(world_rebuild_caches(w));
    fixture_step(w, 2);
    assert_that(weft_resting(w, crate));
    cpSpaceRemoveShape(space, ground);
    cpShapeFree(ground);
    assert_falls_at_once(w, weft_id(w, crate), false);
    fixture_close(w);
    space_free_all(space);
}
END_TEST

START_TEST(only_the_island_that_is_disturbed_wakes) {
    for (int how = 0; how < 7; how++) {
        weft_world *w = open_with_gravity((weft_world_def){0});
        weft_object *floor = add_floor(w), *far = add_crate(w, 20, 0.5);
        weft_object *low = add_crate(w, 0, 0.5), *high = add_crate(w, 0, 1.5);
        step_until_resting(w, high);
        assert_ok(weft_teleport(w, floor, cpvzero, 0));
        assert_ok(weft_set_velocity(w, low, cpvzero));
        add_static(w, box_between(0.6, 0, 2, 5));
        fixture_step(w, 2);
        assert_that(weft_resting(w, low) && weft_resting(w, far));
        switch (how) {
        case 0:
            assert_ok(weft_apply_force(w, high, cpv(0, -1e-6), weft_position(w, high)));
            break;
        case 1:
            assert_ok(weft_apply_impulse(w, high, cpv(-0.1, 0), weft_position(w, high)));
            break;
        case 2:
            assert_ok(weft_set_spin(w, high, 0.1));
            break;
        case 3:
            add_rigid(w, weft_circle(0.2), cpv(-0.75, 1.5), cpv(5, 0));
            break;
        case 4:
            fixture_body(w, (weft_body_def){WEFT_LAZY, {-0.75, 1.5}, {5, 0}, .shape = weft_circle(0.2)});
            break;
        case 5:
            add_static(w, box_between(-2, 1.2, -0.45, 1.8));
            break;
        default:
            assert_ok(weft_destroy(w, high));
        }
        fixture_step(w, 1);
        assert_that(!weft_resting(w, low) && weft_resting(w, far));
        fixture_close(w);
    }
}
END_TEST

START_TEST(sleepers_are_neither_copied_nor_looked_at) {
    size_t growth[2];
    for (int many = 0; many < 2; many++) {
        weft_world *w = fixture_open((weft_world_def){0});
        add_rigid(w, weft_circle(1), cpv(0, -9), cpv(1, 0));
        for (int i = 0; i < (many ? 4000 : 300); i++)
            add_crate(w, 2 * i, 0);
        fixture_step(w, 40);
        size_t before = weft_get_stats(w).bytes;
        weft_enter(w, weft_fork(w));
        fixture_step(w, 20);
        assert_that(weft_get_stats(w).predictions <= 1);
        growth[many] = weft_get_stats(w).bytes - before;
        fixture_close(w);
    }
    assert_that(growth[1] < 2 * growth[0]);
}
END_TEST

/* Piles, one of them large, a chain and a lift, a little after a cannonball has struck. */
static weft_world *open_collapse(int workers, int rows) {
    weft_world *w = open_with_gravity((weft_world_def){.workers = workers});
    add_floor(w);
    add_pyramid(w, 0, rows);
    for (int pile = 0; pile < 4; pile++)
        add_pyramid(w, 30 + 5 * pile, 3);
    weft_object *link = NULL;
    for (int i = 0; i < 6; i++) {
        weft_object *next = add_rigid(w, weft_box(1, 0.2), cpv(30.5 + i, 6), cpvzero);
        assert_that(weft_pivot_joint(w, (weft_joint_def){next, link}, cpv(30 + i, 6)) != NULL);
        link = next;
    }
    fixture_body(
        w, (weft_body_def){WEFT_LAZY, {50, 0.5}, {-1, 0}, .shape = weft_box(1, 1), .on_bump = WEFT_PUSH});
    fixture_body(w, (weft_body_def){WEFT_RIGID, {-30, 3}, {90, 0}, .shape = weft_circle(0.8), .mass = 30});
    fixture_step(w, 30);
    return w;
}

START_TEST(a_fork_and_a_load_in_mid_collapse_hash_like_their_source) {
    enum { TICKS = 600 };
    static uint64_t hashes[TICKS];
    weft_world *w = open_collapse(0, 8), *loaded = load_copy(w);
    weft_layer *fork = weft_fork(w);
    for (int tick = 0; tick < TICKS; tick++) {
        fixture_step(w, 1);
        hashes[tick] = weft_hash(w);
    }
    weft_enter(w, fork);
    for (int tick = 0; tick < TICKS; tick++) {
        if (tick % 7 == 3)
            assert_ok(world_rebuild_caches(w));
        fixture_step(w, 1);
        fixture_step(loaded, 1);
        assert_that(weft_hash(w) == hashes[tick] && weft_hash(loaded) == hashes[tick]);
    }
    fixture_close(loaded);
    fixture_close(w);
}
END_TEST

START_TEST(workers_change_no_result) {
    uint64_t hashes[3];
    for (int i = 0; i < 3; i++) {
        weft_world *w = open_collapse(i * i, 30);
        fixture_step(w, 20);
        hashes[i] = weft_hash(w);
        fixture_close(w);
    }
    assert_that(hashes[1] == hashes[0] && hashes[2] == hashes[0]);
}
END_TEST

START_TEST(a_steady_tick_asks_nothing_of_the_allocator) {
    weft_world *w = open_with_gravity((weft_world_def){.history = 4});
    add_floor(w);
    weft_object *top = add_pyramid(w, 0, 10), *wheel = add_rigid(w, weft_circle(1), cpv(30, 5), cpvzero);
    weft_pivot_joint(w, (weft_joint_def){wheel}, cpv(30, 5));
    weft_motor_joint(w, (weft_joint_def){wheel}, 1);
    size_t calls = 0;
    for (int tick = 0; tick < 200; tick++) {
        if (tick == 100)
            calls = fixture_of(w)->memory.calls;
        assert_ok(weft_apply_force(w, top, cpv(0, -1e-6), weft_position(w, top)));
        fixture_step(w, 1);
    }
    assert_that(!weft_resting(w, top) && fixture_of(w)->memory.calls == calls);
    fixture_close(w);
}
END_TEST

static weft_object *add_junk(weft_world *w, dice *d, weft_body_kind kind, cpVect position) {
    cpFloat size = dice_between(d, 0.1, 0.5);
    const weft_shape parts[] = {rough(weft_box(2 * size, size)),
                                rough(weft_segment(cpvzero, cpv(size, 0.4), 0.1)), rough(weft_circle(size))};
    int first = dice_below(d, 3);
    return fixture_body(w,
                        (weft_body_def){kind, position, dice_point(d, 30), dice_between(d, 0, 7),
                                        .shapes = parts + first, .shape_count = 1 + dice_below(d, 3 - first),
                                        .on_bump = WEFT_BOUNCE, .angular_damping = 1});
}

/* Lazy balls fly about a closed room, and rigid junk is thrown in. Walls and sensors come and go. */
static uint64_t play_room(uint64_t seed, bool forgetful) {
    dice d = {seed};
    weft_world *w = open_with_gravity((weft_world_def){0});
    const cpVect corners[] = {{-8, 0}, {8, 0}, {8, 12}, {-8, 12}};
    for (int i = 0; i < 4; i++)
        add_static(w, rough(weft_segment(corners[i], corners[(i + 1) % 4], 0)));
    weft_object *junk[24], *visitor = NULL;
    for (int row = 0, i = 0; row < 3; row++)
        for (int column = 0; column < 8; column++, i++)
            junk[i] = add_junk(w, &d, i < 2 ? WEFT_LAZY : WEFT_RIGID, cpv(1.8 * column - 6.3, 3 + 2 * row));
    uint64_t hash = 0;
    for (int tick = 0; tick < 500; tick++) {
        if (tick % 40 == 0) {
            weft_shape shape = weft_circle(dice_between(&d, 0.2, 1));
            shape.sensor = dice_one_in(&d, 2);
            shape.a = cpv(dice_between(&d, -6, 6), dice_between(&d, 2, 4));
            assert_that(!visitor || weft_destroy(w, visitor) == WEFT_OK);
            visitor = add_static(w, shape);
        }
        if (forgetful && tick % 3 == 0)
            assert_ok(world_rebuild_caches(w));
        fixture_step(w, 1);
        hash = 31 * hash + weft_hash(w);
    }
    for (size_t i = 2; i < COUNT_OF(junk); i++)
        assert_that(cpBBContainsVect(cpBBNew(-8, 0, 8, 12), weft_center_of_mass(w, junk[i])));
    fixture_close(w);
    return hash;
}

START_TEST(a_room_of_junk_keeps_it_all_and_needs_no_cache) {
    for (uint64_t seed = 0; seed < 8; seed++)
        assert_that(play_room(seed, true) == play_room(seed, false));
    /* In these, junk strikes a wall or a corner while it spins fast. */
    static const uint64_t seeds[] = {51, 74, 77, 130, 352};
    for (size_t i = 0; i < COUNT_OF(seeds); i++)
        assert_that(play_room(seeds[i], true) == play_room(seeds[i], false));
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF(
        "rigid_sleep", a_pyramid_of_twenty_rows_stands_and_falls_asleep,
        a_sleeper_falls_as_soon_as_its_support_goes, a_sleeper_falls_as_soon_as_what_it_hangs_from_goes,
        a_sleeper_falls_when_the_hosts_shape_goes, only_the_island_that_is_disturbed_wakes,
        sleepers_are_neither_copied_nor_looked_at, a_fork_and_a_load_in_mid_collapse_hash_like_their_source,
        workers_change_no_result, a_room_of_junk_keeps_it_all_and_needs_no_cache,
        a_steady_tick_asks_nothing_of_the_allocator);
}
