/* A busy level that is edited all the time. No cache, worker, SIMD level or other layer changes a result. */
#include "suite.h"
#include "support/crates.h"
#include "support/saves.h"
#include "support/validate.h"

#include <stdlib.h>

enum { TICKS = 200, BINS = 8, BIN_WIDTH = 8, FIXED_OBJECTS = 2, HISTORY = 5 };

static weft_shape any_shape(dice *d) {
    cpFloat size = dice_between(d, 0.15, 0.6);
    const weft_shape all[] = {weft_circle(size), weft_box(2 * size, size), weft_box(size, size),
                              weft_box(4 * size, 0.02), weft_segment(cpvzero, cpv(size, size), 0.1)};
    weft_shape shape = rough(all[dice_below(d, COUNT_OF(all))]);
    shape.elasticity = dice_one_in(d, 5) ? 0.8 : 0;
    shape.rolling_resistance = shape.kind == WEFT_CIRCLE ? 0.3 : 0;
    shape.sensor = dice_one_in(d, 20);
    shape.one_way = cpv(0, dice_one_in(d, 20));
    shape.surface_speed = dice_one_in(d, 60);
    shape.filter.group = dice_one_in(d, 20);
    return shape;
}

/* The bins on the left see most of the action, so those on the right fall asleep. */
static cpVect any_place(dice *d) {
    cpFloat x = dice_between(d, 0, 1);
    return cpv(1 + x * x * (BINS * BIN_WIDTH - 2), dice_between(d, 0.3, 4));
}

static void set_any_body(weft_world *w, dice *d, weft_object *object, cpVect position) {
    weft_shape shapes[] = {any_shape(d), any_shape(d)};
    weft_body_def def = {dice_one_in(d, 4)   ? WEFT_LAZY
                         : dice_one_in(d, 8) ? WEFT_STATIC
                                             : WEFT_RIGID,
                         position, .shapes = shapes};
    def.shape_count = 1 + dice_one_in(d, 4);
    def.on_bump = (weft_response)dice_below(d, 5);
    def.mass = dice_one_in(d, 5) ? 40 : 1;
    if (def.kind != WEFT_STATIC)
        def.velocity = dice_point(d, dice_one_in(d, 3) ? 80 : 3);
    if (def.kind == WEFT_RIGID)
        def.spin = dice_between(d, -20, 20);
    assert_ok(weft_set_body(w, object, &def));
}

static void populate(weft_world *w, uint64_t seed, int layers) {
    dice d = {seed};
    weft_shape tiles[BINS * BIN_WIDTH], walls[BINS + 2];
    for (int i = 0; i < BINS * BIN_WIDTH; i++)
        tiles[i] = rough(box_between(i, -1, i + 1, 0));
    for (int i = 0; i <= BINS; i++)
        walls[i] = weft_segment(cpv(i * BIN_WIDTH, 0), cpv(i * BIN_WIDTH, i % BINS ? 2 : 30), 0);
    walls[BINS + 1] = weft_segment(cpv(0, 30), cpv(BINS * BIN_WIDTH, 30), 0);
    fixture_body(w, (weft_body_def){WEFT_STATIC, .shapes = tiles, .shape_count = COUNT_OF(tiles)});
    fixture_body(w, (weft_body_def){WEFT_STATIC, .shapes = walls, .shape_count = COUNT_OF(walls)});
    for (int layer = 0; layer < layers; layer++)
        for (int x = 0; x < BINS * BIN_WIDTH; x++)
            if (layers > 2 || !dice_one_in(&d, 4))
                add_rigid(w, rough(weft_box(layers > 2 ? 0.99 : 0.7, 0.5)), cpv(x + 0.5, 0.25 + 0.5 * layer),
                          cpvzero);
}

static weft_object *any_body(weft_world *w, dice *d) {
    weft_hit hit = weft_nearest(w, any_place(d), 3, (weft_scope){.sensors = true});
    return hit.object && weft_id(w, hit.object) > FIXED_OBJECTS ? hit.object : NULL;
}

/* A call that does not suit the body's kind is refused, which is as good a test. */
static void edit(weft_world *w, dice *d) {
    weft_object *object = any_body(w, d);
    weft_body_def def;
    int what = dice_below(d, 18);
    if (!object || what < 4) {
        set_any_body(w, d, weft_spawn(w, NULL, NULL), any_place(d));
        return;
    }
    cpVect position = weft_position(w, object), vector = dice_point(d, 1);
    switch (what) {
    case 4:
    case 5:
        weft_destroy(w, object);
        break;
    case 6:
        weft_teleport(w, object, any_place(d), vector.x);
        break;
    case 7:
        weft_teleport(w, object, cpvadd(position, cpvmult(vector, 0.01)), weft_angle(w, object));
        break;
    case 8:
        weft_set_velocity(w, object, cpvmult(vector, 30));
        break;
    case 9:
        weft_apply_force(w, object, cpvmult(vector, 300), cpvadd(position, cpv(0.1, 0)));
        break;
    case 10:
        weft_set_shape(w, object, 0, any_shape(d));
        break;
    case 11:
        weft_add_shape(w, object, any_shape(d));
        break;
    case 12:
        weft_remove_shape(w, object, vector.x > 0);
        break;
    case 13:
        weft_get_body(w, object, &def);
        def.mass = 2 + vector.x;
        def.fixed_rotation = def.kind == WEFT_RIGID && vector.y > 0;
        weft_edit_body(w, object, &def);
        break;
    case 14:
        set_any_body(w, d, object, position);
        break;
    case 15:
        weft_pin_joint(w, (weft_joint_def){object, any_body(w, d)}, cpvzero, cpvzero);
        break;
    case 16:
        weft_move_to(w, object, any_place(d), 10);
        break;
    default:
        if (dice_one_in(d, 6))
            weft_set_gravity(w, cpv(vector.x, -GRAVITY));
        else
            weft_destroy(w, weft_next_joint(w, NULL));
    }
}

static void apply_input(weft_world *w, uint64_t seed) {
    dice d = {seed * 1000003 + (uint64_t)weft_now(w)};
    while (weft_now(w) > 40 && dice_one_in(&d, 3))
        edit(w, &d);
    fixture_forgive(w);
}

static void play_tick(weft_world *w, uint64_t seed) {
    apply_input(w, seed);
    assert_ok(weft_step(w));
    fixture_forgive(w);
}

typedef enum disruption {
    UNDISRUPTED,
    REBUILDS,
    OTHER_LAYER, /* It is stepped in turn with this one, with other input. */
    ROLLBACKS,
    SAVES,
    CHECKED,
    FAILURES, /* A fork runs out of memory in its step. */
    DISRUPTIONS
} disruption;

typedef struct run {
    uint64_t seed;
    int layers, ticks, workers;
    simd_level simd;
    disruption disruption;
} run;

static void step_other_layer(weft_world *w, uint64_t seed, weft_layer **other, dice *d) {
    if (*other && dice_one_in(d, 6)) {
        assert_ok(weft_drop(w, *other));
        *other = NULL;
    }
    if (!*other)
        *other = weft_fork(w);
    weft_layer *own = weft_enter(w, *other);
    play_tick(w, seed + 1);
    weft_enter(w, own);
}

static void roll_back(weft_world *w, uint64_t seed, int ticks) {
    for (int i = 0; i < ticks; i++)
        play_tick(w, seed + 1);
    assert_ok(weft_promote(w, weft_past(w, ticks)));
}

/* Returns whether an allocation failed. */
static bool fail_in_fork(weft_world *w, uint64_t seed, size_t nth) {
    ledger *memory = &fixture_of(w)->memory;
    weft_layer *fork = weft_fork(w), *own = weft_enter(w, fork);
    apply_input(w, seed);
    size_t failures = memory->failures;
    ledger_fail_in(memory, nth);
    weft_status status = weft_step(w);
    memory->fail_at = 0;
    assert_that(status == WEFT_OK || (status == WEFT_ERR_MEMORY && memory->failures > failures));
    fixture_forgive(w);
    weft_enter(w, own);
    assert_ok(weft_drop(w, fork));
    return memory->failures > failures;
}

static weft_world *open_level(run r) {
    weft_world_def def = fixture_def((weft_world_def){.workers = r.workers,
                                                      .gravity = {0, -GRAVITY},
                                                      .history = r.disruption == ROLLBACKS ? HISTORY : 0,
                                                      .check_replay = r.disruption == CHECKED});
    weft_world *w =
        world_create_tuned(&def, (world_tuning){r.simd, FIBER_PORTABLE, r.disruption == FAILURES});
    populate(w, r.seed, r.layers);
    return w;
}

/* An undisrupted run fills `hashes`, if the first is 0. Any other must match them. */
static void play(run r, uint64_t *hashes) {
    weft_world *w = open_level(r);
    weft_layer *other = NULL;
    dice d = {r.seed};
    bool records = !hashes[0];
    for (int tick = 0; tick < r.ticks; tick++) {
        if (r.disruption == OTHER_LAYER)
            step_other_layer(w, r.seed, &other, &d);
        if (r.disruption == ROLLBACKS && tick && dice_one_in(&d, 4))
            roll_back(w, r.seed, 1 + dice_below(&d, HISTORY));
        if (r.disruption == FAILURES)
            fail_in_fork(w, r.seed, 1 + (size_t)dice_below(&d, 1 << dice_below(&d, 10)));
        apply_input(w, r.seed);
        if (r.disruption == REBUILDS && dice_one_in(&d, 2))
            assert_ok(world_rebuild_caches(w));
        if (r.disruption == SAVES && dice_one_in(&d, 3))
            copy_by_saving(w, w, NULL, 0);
        assert_ok(weft_step(w));
        assert_that(!fixture_forgive(w) || fixture_of(w)->status == WEFT_ERR_LIMIT);
        if (records)
            hashes[tick] = weft_hash(w);
        else if (weft_hash(w) != hashes[tick])
            ck_abort_msg("seed %d, disruption %d: tick %d differs", (int)r.seed, r.disruption, tick);
    }
    fixture_close(w);
}

/* WEFT_REPLAY_SEEDS sets how many. */
START_TEST(no_cache_layer_or_load_changes_a_result) {
    const char *wanted = getenv("WEFT_REPLAY_SEEDS");
    for (uint64_t seed = 0, count = wanted ? strtoull(wanted, NULL, 10) : 3; seed < count; seed++) {
        uint64_t hashes[TICKS] = {0};
        for (disruption how = UNDISRUPTED; how < DISRUPTIONS; how++)
            play((run){seed, 2, TICKS, 0, simd_best(), how}, hashes);
    }
}
END_TEST

/* It has enough contacts for the workers to share each stage. */
START_TEST(no_worker_or_simd_level_changes_a_result) {
    uint64_t hashes[TICKS] = {0};
    run r = {1, 9, 90, 0, simd_best()};
    play(r, hashes);
    for (r.simd = 0; r.simd < SIMD_LEVEL_COUNT; r.simd++) {
        r.workers = 1 + (int)r.simd;
        if (simd_supported(r.simd))
            play(r, hashes);
    }
}
END_TEST

START_TEST(each_allocation_of_a_step_may_fail_and_harms_no_other_layer) {
    enum { FIRST = 70, LAST = 74 };
    uint64_t hashes[TICKS] = {0};
    run r = {5, 1, LAST, 0, simd_best()};
    play(r, hashes);
    r.disruption = FAILURES;
    weft_world *w = open_level(r);
    for (int tick = 0; tick < LAST; tick++) {
        size_t nth = 1;
        while (tick >= FIRST && fail_in_fork(w, r.seed, nth))
            nth++;
        assert_that(tick < FIRST || nth > 5);
        play_tick(w, r.seed);
        assert_that(weft_hash(w) == hashes[tick]);
    }
    fixture_close(w);
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("rigid_replay", no_cache_layer_or_load_changes_a_result,
                    no_worker_or_simd_level_changes_a_result,
                    each_allocation_of_a_step_may_fail_and_harms_no_other_layer);
}
