#include "contest.h"

#include "setup.h"
#include "timing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    bool is_box2d;
    int workers, history;
} contenders[CONTENDER_COUNT] = {
    [BY_WEFT] = {"weft"},
    [BY_BOX2D] = {"box2d", .is_box2d = true},
    [BY_WEFT_WITH_HISTORY] = {"weft-history", .history = HISTORY_TICKS},
    [BY_WEFT_WITH_WORKER] = {"weft-worker", .workers = 1},
    [BY_BOX2D_WITH_WORKER] = {"box2d-worker", .is_box2d = true, .workers = 1},
};

contender contender_named(const char *name) {
    for (contender who = 0; who < CONTENDER_COUNT; who++) {
        if (strcmp(contenders[who].name, name) != 0)
            continue;
        if (contenders[who].is_box2d && !HAVE_BOX2D)
            give_up("CMake did not find Box2D installed");
        return who;
    }
    for (contender who = 0; who < CONTENDER_COUNT; who++)
        fprintf(stderr, "  %s\n", contenders[who].name);
    give_up("'%s' is none of the engines above", name);
}

const gauged_scene *scene_named(const char *name) {
    const gauged_scene *all[SPEED_SCENE_COUNT + QUALITY_SCENE_COUNT + FURTHER_SCENE_COUNT + 3] = {
        &rigid_horde_scene, &lazy_horde_scene, &steer_scene};
    size_t count = 3;
    for (size_t i = 0; i < SPEED_SCENE_COUNT; i++)
        all[count++] = speed_scenes[i];
    for (size_t i = 0; i < QUALITY_SCENE_COUNT; i++)
        all[count++] = &quality_scenes[i].scene;
    for (size_t i = 0; i < FURTHER_SCENE_COUNT; i++)
        all[count++] = further_scenes[i];
    for (size_t i = 0; i < count; i++)
        if (strcmp(all[i]->name, name) == 0)
            return all[i];
    for (size_t i = 0; i < count; i++)
        fprintf(stderr, "  %-12s %s\n", all[i]->name, all[i]->title);
    give_up("'%s' is none of the scenes above", name);
}

size_t scene_size(const settings *chosen, const gauged_scene *scene) {
    return chosen->small ? scene->small_size : scene->full_size;
}

static void add_stages(weft_profile *sum, weft_profile tick) {
    sum->step += tick.step;
    sum->broad_phase += tick.broad_phase;
    sum->lazy += tick.lazy;
    sum->narrow_phase += tick.narrow_phase;
    sum->solver += tick.solver;
    sum->history += tick.history;
}

static void note_stages(const gauged_scene *scene, contender who, const weft_profile *sum,
                        const series *ticks) {
    const double scale = 1e3 / (double)ticks->count;
    report_note("%s, %s: %.3f ms a tick, slowest %.3f", scene->title, contenders[who].name,
                1e3 * series_mean(ticks), 1e3 * series_slowest(ticks));
    report_note(
        "  by the wall clock: step %.3f = broad %.3f, lazy %.3f, narrow %.3f, solver %.3f, history %.3f",
        scale * sum->step, scale * sum->broad_phase, scale * sum->lazy, scale * sum->narrow_phase,
        scale * sum->solver, scale * sum->history);
}

/* `ticks` and `result` may each be NULL, but not for a run that is profiled. */
static void run_once(const gauged_scene *scene, const blueprint *plan, contender who, bool is_profiled,
                     series *ticks, outcome *result) {
    weft_world *w = NULL;
    simulation *run = NULL;
    if (!contenders[who].is_box2d) {
        w = make_world(simulation_world_def(plan, (weft_world_def){.workers = contenders[who].workers,
                                                                   .history = contenders[who].history,
                                                                   .profile = is_profiled}));
        run = simulation_in_weft(plan, w);
    }
#if HAVE_BOX2D
    if (contenders[who].is_box2d)
        run = simulation_in_box2d(plan, contenders[who].workers);
#endif
    if (!run)
        give_up("%s could not make the scene '%s'", contenders[who].name, scene->name);
    weft_profile stages = {0};
    while (run->now < plan->ticks) {
        double start = ticks ? seconds_now(ticks->watch) : 0;
        if (!simulation_tick(run))
            give_up("%s failed a tick of '%s'", contenders[who].name, scene->name);
        /* The first tick is part of building: it fills Weft's trees, and finds all of both engines' pairs. */
        if (ticks && run->now > 1)
            series_record(ticks, (size_t)run->now - 2, start);
        if (is_profiled && run->now > 1)
            add_stages(&stages, run->engine->profile(run));
        if (result)
            gauges_read(scene->gauges, run, &result->errors);
    }
    if (result)
        result->is_asleep = simulation_is_asleep(run);
    if (is_profiled)
        note_stages(scene, who, &stages, ticks);
    simulation_close(run);
    weft_world_destroy(w);
}

static void judge(const contest *held, const blueprint *plan, contender who) {
    const gauged_scene *scene = held->scene;
    const outcome *result = &held->outcomes[who], *plain = &held->outcomes[BY_WEFT];
    const char *name = contenders[who].name;
    check(!plan->sleepless || !result->is_asleep, "%s, %s: it fell asleep", scene->title, name);
    for (size_t i = 0; i < MAX_GAUGES && scene->gauges[i].name; i++) {
        const gauge *g = &scene->gauges[i];
        cpFloat error = result->errors.values[i];
        check(error <= g->limit, "%s, %s: the %s is %g m; the limit is %g m", scene->title, name, g->name,
              error, g->limit);
        if (who == BY_WEFT || who == BY_BOX2D)
            report_note("%s, %s: %s %.4g m", scene->title, name, g->name, error);
        else if (!contenders[who].is_box2d && plain->ran)
            check(error == plain->errors.values[i], "%s, %s: the %s differs from that of weft alone",
                  scene->title, name, g->name);
    }
}

static bool is_chosen(const settings *chosen, const contest *held, contender who) {
    if (chosen->scene && scene_named(chosen->scene) != held->scene)
        return false;
    if (chosen->engine)
        return held->entered[who] && who == contender_named(chosen->engine);
    return held->entered[who] && (HAVE_BOX2D || !contenders[who].is_box2d) &&
           !(chosen->quick && (contenders[who].workers || contenders[who].history));
}

void contest_run(const settings *chosen, contest *held) {
    const int turns = held->is_timed && !chosen->quick && !chosen->engine ? long_turns(chosen) : 1;
    blueprint plan = scene_blueprint(held->scene, scene_size(chosen, held->scene));
    if (held->is_timed && plan.ticks > SERIES_CAPACITY)
        give_up("the scene '%s' has too many ticks to time", held->scene->name);
    series *ticks = allocate(CONTENDER_COUNT, sizeof *ticks);
    for (int turn = 0; turn < turns; turn++) {
        for (contender who = 0; who < CONTENDER_COUNT; who++) {
            if (!is_chosen(chosen, held, who))
                continue;
            outcome *result = &held->outcomes[who];
            ticks[who].watch = contenders[who].workers ? WALL_TIME : THREAD_TIME;
            /* Every turn takes the same course. Gauges disturb the caches, so only the first has them. */
            run_once(held->scene, &plan, who, held->is_timed && chosen->engine,
                     held->is_timed ? &ticks[who] : NULL, turn == 0 ? result : NULL);
            result->ran = true;
            result->seconds = held->is_timed ? series_mean(&ticks[who]) : 0;
            if (turn == 0)
                judge(held, &plan, who);
        }
    }
    free(ticks);
    blueprint_free(&plan);
}

void contest_report(const contest *held, phrase label, contender weft, contender peer, double goal) {
    const outcome *own = &held->outcomes[weft], *other = &held->outcomes[peer];
    if (own->ran && other->ran)
        report_speed(label, own->seconds, "Box2D", other->seconds, goal);
    else if (own->ran)
        report_amount(label, SECONDS, own->seconds, NO_GOAL);
    else if (other->ran)
        report_note("%s, Box2D: %s", label.text, say_amount(SECONDS, other->seconds).text);
}
