/* Rigid bodies, awake and asleep. */
#include "engine.h"
#include "setup.h"

#include "scenes/bench_pyramid.h"

#include <stdlib.h>

enum { ROWS = 50, TURN_TICKS = 10 };

static cpFloat sag(scene *pyramid) {
    return bench_pyramid_position(ROWS, 0).y - pyramid->engine->body(pyramid, 0).position.y;
}

/* Leaves each scene's best time for a tick, once the boxes have settled on each other. */
static void race_pyramids(const settings *chosen, int workers, lineup *all) {
    lineup_add(all, weft_engine.open_pyramid(ROWS, workers));
    for (const engine *const *peer = peer_engines(chosen); *peer; peer++)
        if ((*peer)->open_pyramid)
            lineup_add(all, (*peer)->open_pyramid(ROWS, workers));
    const int turns = chosen->quick ? 12 : 30;
    runner runners[MAX_ENGINES];
    for (int turn = 0; turn < turns; turn++) {
        for (size_t i = 0; i < all->count; i++) {
            if (turn <= turns / 2)
                runners[i] = (runner){run_scene_step, all->scenes[i], .repeats = TURN_TICKS};
            take_turn(workers ? WALL_TIME : THREAD_TIME, &runners[i]);
            all->seconds[i] = runners[i].seconds;
        }
    }
    for (size_t i = 0; i < all->count; i++)
        check(fabs(sag(all->scenes[i])) < (double)ROWS / 10, "%s's pyramid fell",
              all->scenes[i]->engine->name);
}

void measure_pyramid(const settings *chosen) {
    lineup alone = {0};
    lineup helped = {0};
    race_pyramids(chosen, 0, &alone);
    lineup_report(&alone, say("PYRAMID, no worker"), 1);
    race_pyramids(chosen, 1, &helped);
    lineup_report(&helped, say("PYRAMID, one worker"), 1.5);
    check(sag(alone.scenes[0]) == sag(helped.scenes[0]), "a worker changed the pyramid's course");
    for (size_t i = 1; i < alone.count; i++) {
        const engine *peer = alone.scenes[i]->engine;
        report_cost(say("PYRAMID, sag"), METRES, fabs(sag(alone.scenes[0])), peer->name,
                    fabs(sag(alone.scenes[i])), peer == &chipmunk_engine ? 1 : NO_GOAL);
    }
    lineup_close(&alone);
    lineup_close(&helped);
}

typedef struct resting {
    weft_world *world;
    weft_object *restless;
} resting;

static void run_resting(void *state) {
    const resting *self = state;
    keep_awake(self->world, self->restless);
    weft_step(self->world);
}

/* One box that is kept awake on the ground and, below it, shelves of boxes that each sleep alone. */
static resting open_resting(size_t sleepers) {
    const size_t shelf_length = 100;
    resting made = {make_world((weft_world_def){.gravity = {0, -BENCH_GRAVITY}})};
    bench_pyramid_add_to_world(1, made.world, &made.restless);
    for (size_t i = 0; i < sleepers; i++) {
        size_t shelf = i / shelf_length;
        cpVect place = cpv(2 * (cpFloat)(i % shelf_length), -10 - 3 * (cpFloat)shelf);
        if (i % shelf_length == 0)
            bench_spawn(made.world, NULL,
                        &(weft_body_def){.kind = WEFT_STATIC,
                                         .position = cpvadd(place, cpv((cpFloat)shelf_length - 1, -1)),
                                         .shape = weft_box(2 * (cpFloat)shelf_length, 1)});
        bench_spawn(made.world, NULL,
                    &(weft_body_def){.kind = WEFT_RIGID, .position = place, .shape = weft_box(1, 1)});
    }
    for (int tick = 0; tick < 120; tick++)
        run_resting(&made);
    return made;
}

void measure_resting(const settings *chosen) {
    size_t count = chosen->quick ? 10000 : 100000;
    resting full = open_resting(count);
    resting empty = open_resting(0);
    runner runners[] = {{run_resting, &full}, {run_resting, &empty}};
    race(chosen, THREAD_TIME, runners, 2);
    report_cost(say("Tick with %s boxes asleep and one awake", say_count(count).text), SECONDS,
                runners[0].seconds, "the one alone", runners[1].seconds, 1.25);
    size_t asleep = 0;
    for (weft_object *box = weft_next(full.world, NULL, NULL); box; box = weft_next(full.world, NULL, box)) {
        weft_body_def body;
        weft_get_body(full.world, box, &body);
        asleep += body.kind == WEFT_RIGID && weft_resting(full.world, box);
    }
    check(asleep == count, "%zu boxes are asleep, not %zu", asleep, count);
    weft_world_destroy(full.world);
    weft_world_destroy(empty.world);
}
