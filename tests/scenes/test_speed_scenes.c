/* The benchmark's five large scenes, made small. Nothing about how one is run may change its end. */
#include "scenes/gauged_scenes.h"
#include "suite.h"
#include "support/fixture.h"
#include "support/validate.h"

#include <stdlib.h>

enum { DETOUR_TICKS = 12, DETOURS = 4 };

typedef struct variation variation;

/* Leaves the simulation at the tick where it found it. Returns the world that it is then in. */
typedef weft_world *detour(simulation *run, weft_world *w, const variation *v);

struct variation {
    int workers, history;
    simd_level simd;
    detour *take_detour; /* Called at even intervals, or NULL. */
};

static weft_world *open_world(const blueprint *plan, const variation *v) {
    weft_world_def def = fixture_def(
        simulation_world_def(plan, (weft_world_def){.workers = v->workers, .history = v->history}));
    weft_world *w = world_create_tuned(&def, (world_tuning){.simd = v->simd});
    ck_assert_ptr_nonnull(w);
    return w;
}

static void run_ticks(simulation *run, int ticks) {
    for (int i = 0; i < ticks; i++)
        assert_that(simulation_tick(run));
}

/* The old layer runs ahead first, so it writes to all that the two share. */
static weft_world *go_on_in_a_fork(simulation *run, weft_world *w, const variation *v) {
    (void)v;
    const simulation before = *run;
    weft_layer *fork = weft_fork(w);
    run_ticks(run, DETOUR_TICKS);
    assert_ok(weft_promote(w, fork));
    *run = before;
    return w;
}

static weft_world *run_ahead_and_roll_back(simulation *run, weft_world *w, const variation *v) {
    const simulation before = *run;
    run_ticks(run, v->history);
    assert_ok(weft_promote(w, weft_past(w, v->history)));
    *run = before;
    return w;
}

static weft_world *go_on_from_a_save(simulation *run, weft_world *w, const variation *v) {
    size_t size = weft_save_bytes(w, NULL, 0);
    void *bytes = malloc(size);
    ck_assert_uint_eq(weft_save_bytes(w, bytes, size), size);
    weft_world *loaded = open_world(run->plan, v);
    assert_ok(weft_load_bytes(loaded, bytes, size, NULL, 0));
    free(bytes);
    simulation_move_to(run, loaded);
    fixture_close(w);
    return loaded;
}

/* Also fails the test if a gauge passes its limit, so that the runs cannot agree by doing nothing. */
static uint64_t hash_at_end(const gauged_scene *scene, variation v) {
    blueprint plan = scene_blueprint(scene, scene->small_size);
    weft_world *w = open_world(&plan, &v);
    simulation *run = simulation_in_weft(&plan, w);
    ck_assert_ptr_nonnull(run);
    readings errors = {0};
    while (run->now < plan.ticks) {
        /* The first detour comes early, while the ragdolls are still being made. */
        if (v.take_detour && run->now % (plan.ticks / DETOURS) == 1)
            w = v.take_detour(run, w, &v);
        run_ticks(run, 1);
        gauges_read(scene->gauges, run, &errors);
    }
    for (size_t i = 0; i < MAX_GAUGES && scene->gauges[i].name; i++)
        ck_assert_msg(errors.values[i] <= scene->gauges[i].limit, "%s: the %s is %g m", scene->title,
                      scene->gauges[i].name, errors.values[i]);
    uint64_t hash = weft_hash(w);
    simulation_close(run);
    fixture_close(w);
    blueprint_free(&plan);
    return hash;
}

static void assert_ends_with(uint64_t expected, const gauged_scene *scene, const char *how, variation v) {
    ck_assert_msg(hash_at_end(scene, v) == expected, "%s ends differently %s (%d workers, SIMD level %d)",
                  scene->title, how, v.workers, (int)v.simd);
}

START_TEST(a_scene_ends_alike_for_any_workers_and_simd_level_and_through_forks_rollbacks_and_saves) {
    const gauged_scene *scene = speed_scenes[_i];
    const simd_level best = simd_best();
    const uint64_t expected = hash_at_end(scene, (variation){.simd = best});
    assert_ends_with(expected, scene, "with a worker", (variation){.workers = 1, .simd = best});
    assert_ends_with(expected, scene, "with workers", (variation){.workers = 3, .simd = best});
    for (simd_level simd = 0; simd < SIMD_LEVEL_COUNT; simd++)
        if (simd != best && simd_supported(simd))
            assert_ends_with(expected, scene, "at another SIMD level", (variation){.simd = simd});
    assert_ends_with(expected, scene, "through forks",
                     (variation){.simd = best, .take_detour = go_on_in_a_fork});
    assert_ends_with(
        expected, scene, "through rollbacks",
        (variation){.history = DETOUR_TICKS, .simd = best, .take_detour = run_ahead_and_roll_back});
    assert_ends_with(expected, scene, "through saves",
                     (variation){.simd = best, .take_detour = go_on_from_a_save});
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("speed scenes");
    tcase_add_loop_test(
        tests, a_scene_ends_alike_for_any_workers_and_simd_level_and_through_forks_rollbacks_and_saves, 0,
        SPEED_SCENE_COUNT);
    Suite *suite = suite_create("speed scenes");
    suite_add_tcase(suite, tests);
    return suite;
}
