#include "session.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

double seconds_now(void) {
    return (double)SDL_GetPerformanceCounter() / (double)SDL_GetPerformanceFrequency();
}

static int workers_for_weft(const settings *options) {
    return options->workers ? options->workers : WEFT_NO_WORKERS;
}

session *session_open(const scene *chosen, settings *options) {
    session *s = calloc(1, sizeof *s);
    scene_state *state = chosen->state_size ? calloc(1, chosen->state_size) : NULL;
    if (!s || (chosen->state_size && !state)) {
        free(s);
        free(state);
        complain("out of memory");
        return NULL;
    }
    s->scene = chosen;
    s->settings = options;
    s->stage = (stage){.state = state,
                       .def = {.on_error = session_hear_error,
                               .workers = workers_for_weft(options),
                               .batch_size = options->batch_size,
                               .seed = options->seed,
                               .check_writes = options->check,
                               .check_replay = options->check},
                       .headless = options->headless,
                       .blend = 1};
    if (!chosen->open(&s->stage) || !session_label(s))
        stage_fail(&s->stage, "%s cannot start: %s", chosen->name, weft_last_error());
    return s;
}

void session_close(session *s) {
    if (!s)
        return;
    weft_world_destroy(s->stage.world);
    s->stage.world = NULL;
    if (s->scene->close)
        s->scene->close(&s->stage);
    if (s->scene->state_size)
        free(s->stage.state);
    free(s);
}

void session_step(session *s) {
    double start = seconds_now();
    if (s->scene->step)
        s->scene->step(&s->stage);
    else if (weft_step(s->stage.world) != WEFT_OK)
        stage_fail(&s->stage, "%s", weft_last_error());
    double taken = seconds_now() - start;
    s->tick_seconds[s->ticks++ % GRAPH_TICKS] = taken;
    s->seconds += taken;
    weft_stats stats = weft_get_stats(s->stage.world);
    s->queries += stats.queries;
    s->batches += stats.batches;
    s->worker_batches += stats.worker_batches;
    if (s->scene->observe && !s->stage.failed)
        s->scene->observe(&s->stage);
    if (s->settings->hashes)
        printf("tick %" PRId64 " hash %016" PRIx64 "\n", weft_now(s->stage.world), weft_hash(s->stage.world));
}

void session_rewind(session *s, int ticks) {
    weft_layer *past = weft_past(s->stage.world, ticks);
    if (past)
        weft_promote(s->stage.world, past);
}

bool session_retune(session *s) {
    int workers = workers_for_weft(s->settings);
    if (weft_set_workers(s->stage.world, workers) != WEFT_OK ||
        weft_set_batch_size(s->stage.world, s->settings->batch_size) != WEFT_OK)
        return false;
    s->stage.def.workers = workers;
    s->stage.def.batch_size = s->settings->batch_size;
    return true;
}

bool session_over(const session *s) {
    return s->stage.failed || s->stage.finished ||
           (s->settings->ticks != TICKS_NOT_GIVEN && s->ticks >= s->settings->ticks);
}

void session_print_summary(session *s) {
    readout out = {0};
    readout_add(&out, "scene", "%s", s->scene->name);
    readout_count(&out, "ticks", (uint64_t)s->ticks);
    readout_count(&out, "workers", (uint64_t)s->settings->workers);
    readout_count(&out, "batch size", (uint64_t)s->settings->batch_size);
    readout_count(&out, "objects", weft_get_stats(s->stage.world).objects);
    if (s->loaded)
        readout_count(&out, "scripts restarted", s->restarted);
    if (s->scene->report)
        s->scene->report(&s->stage, &out);
    readout_count(&out, "rays in all", s->queries);
    readout_count(&out, "batches in all", s->batches);
    readout_count(&out, "batches on workers", s->worker_batches);
    readout_add(&out, "mean tick", "%.3f ms", s->ticks ? 1000 * s->seconds / (double)s->ticks : 0);
    for (int i = 0; i < out.count; i++)
        printf("%-22s %s\n", out.rows[i].label, out.rows[i].value);
    printf("hash %016" PRIx64 "\n", weft_hash(s->stage.world));
}
