/* CROWD: lazy motion against engines that move every body every tick. */
#include "casting.h"
#include "setup.h"

#include <stdlib.h>

/* The peers' trees take several ticks to reach their steady work, and do it in waves of about six. */
enum { COMPARED_TICKS = 12, PEER_TURN_TICKS = 6 };

static void add_peers(const settings *chosen, lineup *all, const bench_crowd *crowd) {
    for (const engine *const *peer = peer_engines(chosen); *peer; peer++)
        if ((*peer)->open_crowd)
            lineup_add(all, (*peer)->open_crowd(crowd));
}

/*
 * A gas is chaotic, so engines can agree only early on: about who has been turned, and on where the others
 * are. The peers notice a contact up to a tick late or early, and miss the slightest ones.
 */
static void check_agreement(const bench_crowd *crowd, scene *ours, scene *theirs) {
    size_t turned = 0;
    size_t disputed = 0;
    for (size_t i = 0; i < crowd->count; i++) {
        bench_mover a = ours->engine->body(ours, i);
        bench_mover b = theirs->engine->body(theirs, i);
        bool a_turned = !cpvnear(a.velocity, crowd->movers[i].velocity, 1e-3);
        bool b_turned = !cpvnear(b.velocity, crowd->movers[i].velocity, 1e-3);
        turned += a_turned;
        disputed += a_turned != b_turned || (!a_turned && !cpvnear(a.position, b.position, 0.01));
    }
    check(disputed <= 10 + turned / 3, "%s disputes %zu movers, where Weft turned %zu", theirs->engine->name,
          disputed, turned);
}

static void check_physics(const bench_crowd *crowd, bool may_jam, scene *ours) {
    double energy_before = 0;
    double energy_after = 0;
    size_t escaped = 0;
    for (size_t i = 0; i < crowd->count; i++) {
        bench_mover now = ours->engine->body(ours, i);
        energy_before += cpvlengthsq(crowd->movers[i].velocity);
        energy_after += cpvlengthsq(now.velocity);
        escaped += !cpBBContainsVect(crowd->walls.bounds, now.position);
    }
    check(escaped == 0, "%zu movers left the square", escaped);
    /* In a jam, a body that is blocked more than WEFT_MAX_BLOCKS times in a tick stops. */
    double change = energy_after / energy_before - 1;
    check(change < 1e-6 && change > (may_jam ? -0.01 : -1e-6),
          "the crowd's energy changed by a factor of %.9g", 1 + change);
}

typedef struct crowd_case {
    const char *name;
    size_t count;
    cpFloat spacing;
    size_t ticks;
    double mean_goal, slowest_goal;
    size_t slants;
} crowd_case;

/* Returns the time of the first step. */
static double run_weft(const bench_crowd *crowd, crowd_case what, series *ticks) {
    scene *ours = weft_engine.open_crowd(crowd);
    double start = seconds_now(THREAD_TIME);
    weft_engine.step(ours);
    double first_step = seconds_now(THREAD_TIME) - start;
    for (size_t tick = 0; tick < what.ticks; tick++) {
        start = seconds_now(ticks->watch);
        weft_engine.step(ours);
        series_record(ticks, tick, start);
    }
    check_physics(crowd, what.spacing <= BENCH_PACKED, ours);
    weft_engine.close(ours);
    return first_step;
}

static void measure_case(const settings *chosen, crowd_case what) {
    bench_crowd crowd = make_crowd(what.count, what.spacing);
    if (what.slants)
        check(bench_crowd_add_slants(&crowd, what.slants, 1), "out of memory");
    lineup all = {0};
    lineup_add(&all, weft_engine.open_crowd(&crowd));
    add_peers(chosen, &all, &crowd);
    runner runners[MAX_ENGINES];
    lineup first_steps = all;
    for (size_t i = 0; i < all.count; i++) {
        runners[i] = (runner){run_scene_step, all.scenes[i], .repeats = 1};
        take_turn(THREAD_TIME, &runners[i]);
        first_steps.seconds[i] = runners[i].seconds;
        for (int tick = 1; tick < COMPARED_TICKS; tick++)
            run_scene_step(all.scenes[i]);
        if (i > 0)
            check_agreement(&crowd, all.scenes[0], all.scenes[i]);
        runners[i] = (runner){run_scene_step, all.scenes[i], .repeats = PEER_TURN_TICKS};
    }

    series ticks = {0};
    for (int turn = 0; turn < long_turns(chosen); turn++) {
        first_steps.seconds[0] = fmin(first_steps.seconds[0], run_weft(&crowd, what, &ticks));
        for (size_t i = 1; i < all.count; i++) {
            take_turn(THREAD_TIME, &runners[i]);
            all.seconds[i] = runners[i].seconds;
        }
    }
    all.seconds[0] = series_mean(&ticks);

    phrase name = say("%s(%s)", what.name, say_count(what.count).text);
    lineup_report(&all, say("%s, mean tick", name.text), what.mean_goal);
    report_speed(say("%s, slowest tick", name.text), series_slowest(&ticks), "Chipmunk", all.seconds[1],
                 what.slowest_goal);
    lineup_report(&first_steps, say("%s, first step", name.text), NO_GOAL);
    lineup_close(&all);
    bench_crowd_free(&crowd);
}

void measure_crowd(const settings *chosen) {
    measure_case(chosen, (crowd_case){"CROWD", 10000, BENCH_SPARSE, SERIES_CAPACITY, 100, NO_GOAL});
    measure_case(chosen, (crowd_case){"CROWD", 100000, BENCH_SPARSE, SERIES_CAPACITY, 100, 20});
}

void measure_dense(const settings *chosen) {
    measure_case(chosen, (crowd_case){"DENSE", 10000, BENCH_DENSE, 300, NO_GOAL, NO_GOAL});
    measure_case(chosen, (crowd_case){"PACKED", 10000, BENCH_PACKED, 60, NO_GOAL, NO_GOAL});
}

/* The box of a long wall that slants is nearly all empty, so each mover lies in the boxes of many. */
void measure_slants(const settings *chosen) {
    measure_case(chosen, (crowd_case){"SLANTS", 100, 60, 300, NO_GOAL, NO_GOAL, .slants = 10000});
}

/* The peers get the movers where Weft has them after ten seconds. */
void measure_movers(const settings *chosen) {
    bench_crowd crowd = make_crowd(10000, BENCH_SPARSE);
    lineup all = {0};
    lineup_add(&all, weft_engine.open_crowd(&crowd));
    for (int tick = 0; tick < 600; tick++)
        weft_engine.step(all.scenes[0]);
    for (size_t i = 0; i < crowd.count; i++)
        crowd.movers[i] = weft_engine.body(all.scenes[0], i);
    add_peers(chosen, &all, &crowd);

    cpSpace *space = cpSpaceNew();
    bench_crowd_add_to_space(&crowd, space);
    weft_ray *rays = make_rays(RAY_POOL, BENCH_SIGHT, &crowd.walls, space);
    race_rays(chosen, THREAD_TIME, &all, rays);
    lineup_report(&all, say("Sight rays in CROWD(10,000)"), 4);
    free(rays);
    bench_space_free(space);
    lineup_close(&all);
    bench_crowd_free(&crowd);
}
