/* One face for Weft and the engines that it is compared with. What an engine cannot do is NULL. */
#ifndef WEFT_BENCH_ENGINE_H
#define WEFT_BENCH_ENGINE_H

#include "bench.h"
#include "report.h"
#include "timing.h"

#include "scenes/bench_crowd.h"

#define TICK_SECONDS (1.0 / 60)

enum { MAX_ENGINES = 5 };

typedef struct engine engine;

/* The first member of each engine's own struct. */
typedef struct scene {
    const engine *engine;
} scene;

struct engine {
    const char *name;
    bool uses_floats;

    scene *(*open_level)(const bench_level *level);
    scene *(*open_crowd)(const bench_crowd *crowd);
    /* It never falls asleep. */
    scene *(*open_pyramid)(size_t rows, int workers);
    void (*close)(scene *opened);

    /* Sets `hit`, `point`, `normal` and `alpha`. Of a ray's scope it heeds `filter.ignores`. */
    void (*cast)(scene *opened, const weft_ray *rays, weft_hit *hits, size_t count);
    void (*step)(scene *opened);
    bench_mover (*body)(scene *opened, size_t index);
    /* Copies the state into the scene's own buffer, and returns its size. */
    size_t (*snapshot)(scene *opened);
    void (*restore)(scene *opened);
};

extern const engine weft_engine, chipmunk_engine, box2d_engine, embree_engine;

/* Weft's peers, Chipmunk first. Ends with NULL. */
const engine *const *peer_engines(const settings *chosen);
/* The peer that takes snapshots, or NULL. */
const engine *snapshot_engine(const settings *chosen);

/* Takes over a world. The bodies are the objects from the id `first_body` on. */
scene *scene_of_world(weft_world *w, uint64_t first_body);
/* The same for a space that stays the caller's. */
scene *scene_of_space(cpSpace *space);

/* Scenes that run against each other: Weft's first, then its peers' in order. */
typedef struct lineup {
    scene *scenes[MAX_ENGINES];
    double seconds[MAX_ENGINES];
    size_t count;
} lineup;

void lineup_add(lineup *all, scene *opened);
void lineup_close(lineup *all);
/* A row for each peer. `goal` is against Chipmunk. */
void lineup_report(const lineup *all, phrase label, double goal);

/* A scene's step, snapshot and restore, as a runner's `run`. */
void run_scene_step(void *opened);
void run_snapshot(void *opened);
void run_restore(void *opened);

#endif
