/* SCRIPTS: the whole tick of scripts that each cast a ray. */
#include "engine.h"
#include "setup.h"

#include <stdlib.h>

typedef struct scripts_scene {
    cpSpace *space;
    weft_ray *rays;
    cpFloat *alphas;       /* Chipmunk's answers. */
    weft_world *worlds[2]; /* By their count of workers. */
} scripts_scene;

static void run_plain_loop(void *state) {
    const scripts_scene *self = state;
    for (size_t i = 0; i < SCRIPT_COUNT; i++) {
        cpSegmentQueryInfo found;
        cpSpaceSegmentQueryFirst(self->space, self->rays[i].from, self->rays[i].to, 0, CP_SHAPE_FILTER_ALL,
                                 &found);
        self->alphas[i] = found.alpha;
    }
}

static scripts_scene open_scripts(void) {
    bench_level level = make_level(BENCH_UNIFORM, 10000);
    scripts_scene made = {.space = make_space(&level), .alphas = allocate(SCRIPT_COUNT, sizeof(cpFloat))};
    made.rays = make_rays(SCRIPT_COUNT, BENCH_SIGHT, &level, made.space);
    for (int workers = 0; workers < 2; workers++)
        made.worlds[workers] = make_caster_world(made.rays, SCRIPT_COUNT,
                                                 (weft_world_def){.space = made.space, .workers = workers});
    bench_level_free(&level);
    return made;
}

static void check_and_destroy(const scripts_scene *self, weft_world *w) {
    size_t differences = 0;
    for (size_t i = 0; i < SCRIPT_COUNT; i++) {
        const caster *script = weft_read(w, weft_find(w, i + 1));
        differences += !(fabs(script->alpha - self->alphas[i]) < 1e-7);
    }
    check(differences == 0, "%zu scripts' rays differ from Chipmunk's", differences);
    check(weft_get_stats(w).queries == SCRIPT_COUNT, "a tick asked %zu queries", weft_get_stats(w).queries);
    weft_world_destroy(w);
}

static void check_and_close(scripts_scene *self) {
    run_plain_loop(self);
    for (size_t workers = 0; workers < 2; workers++)
        check_and_destroy(self, self->worlds[workers]);
    free(self->alphas);
    free(self->rays);
    bench_space_free(self->space);
}

static void run_round(void *world) {
    step_times(world, TICKS_A_ROUND);
}

static void measure_journals(const settings *chosen, const scripts_scene *self, int workers) {
    weft_world *w = make_resumable_caster_world(self->rays, SCRIPT_COUNT,
                                                (weft_world_def){.space = self->space, .workers = workers});
    runner runners[] = {{run_round, w}, {run_round, self->worlds[workers]}};
    for (int round = 0; round < 3; round++)
        race(chosen, WALL_TIME, runners, COUNT_OF(runners));
    report_cost(say("SCRIPTS, resumable, %s", workers ? "one worker" : "no worker"), SECONDS,
                runners[0].seconds / (double)TICKS_A_ROUND, "not resumable",
                runners[1].seconds / (double)TICKS_A_ROUND, 1.3);
    check(weft_snapshot(w, weft_base(w), NULL, 0) > 0, "the scripts have no snapshot");
    check_and_destroy(self, w);
}

void measure_scripts(const settings *chosen) {
    scripts_scene self = open_scripts();
    runner runners[] = {{run_plain_loop, &self}, {run_step, self.worlds[0]}, {run_step, self.worlds[1]}};
    for (int round = 0; round < 3; round++)
        race(chosen, WALL_TIME, runners, COUNT_OF(runners));
    report_speed(say("SCRIPTS, no worker"), runners[1].seconds, "Chipmunk", runners[0].seconds, NO_GOAL);
    report_speed(say("SCRIPTS, one worker"), runners[2].seconds, "Chipmunk", runners[0].seconds, 5);
    for (int workers = 0; workers < 2; workers++)
        measure_journals(chosen, &self, workers);
    check_and_close(&self);
}

typedef struct batched_world {
    weft_world *world;
    int batch_size;
} batched_world;

static void run_batched_step(void *state) {
    const batched_world *self = state;
    weft_set_batch_size(self->world, self->batch_size);
    weft_step(self->world);
}

void measure_batches(const settings *chosen) {
    static const int sizes[] = {1, 2, 4, 8, 12, 20, 32, 64, 128, 256};
    scripts_scene self = open_scripts();
    batched_world cases[2 * COUNT_OF(sizes)];
    runner runners[COUNT_OF(cases)];
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cases[i] = (batched_world){self.worlds[i % 2], sizes[i / 2]};
        runners[i] = (runner){run_batched_step, &cases[i]};
    }
    race(chosen, WALL_TIME, runners, COUNT_OF(runners));
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        report_speed(say("Batches of %d, one worker", sizes[i]), runners[2 * i + 1].seconds, "no worker",
                     runners[2 * i].seconds, NO_GOAL);
    check_and_close(&self);
}
