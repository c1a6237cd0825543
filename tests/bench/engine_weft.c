#include "engine.h"
#include "setup.h"

#include "scenes/bench_pyramid.h"

#include <stdlib.h>

typedef struct weft_scene {
    scene base;
    weft_world *world;
    uint64_t first_body;
    weft_object *restless; /* The rigid body that keeps the others awake, or NULL. */
} weft_scene;

static weft_scene *own(scene *opened) {
    return (weft_scene *)opened;
}

scene *scene_of_world(weft_world *w, uint64_t first_body) {
    weft_scene *made = allocate(1, sizeof *made);
    *made = (weft_scene){{&weft_engine}, w, first_body};
    return &made->base;
}

static scene *open_level(const bench_level *level) {
    weft_world *w = make_world((weft_world_def){0});
    bench_level_add_to_world(level, w);
    return scene_of_world(w, 1);
}

static scene *open_crowd(const bench_crowd *crowd) {
    return scene_of_world(make_crowd_world(crowd, (weft_world_def){0}), crowd->walls.count + 1);
}

static scene *open_pyramid(size_t rows, int workers) {
    const uint64_t top_box = 2;
    weft_world *w = make_world((weft_world_def){.workers = workers, .gravity = {0, -BENCH_GRAVITY}});
    bench_pyramid_add_to_world(rows, w, NULL);
    scene *opened = scene_of_world(w, top_box);
    own(opened)->restless = weft_find(w, top_box);
    return opened;
}

static void close_scene(scene *opened) {
    if (own(opened)->restless) {
        weft_world *w = own(opened)->world;
        check(!weft_resting(w, weft_find(w, weft_get_stats(w).objects)), "the pyramid's base fell asleep");
    }
    weft_world_destroy(own(opened)->world);
    free(opened);
}

static void cast(scene *opened, const weft_ray *rays, weft_hit *hits, size_t count) {
    weft_raycast_many(own(opened)->world, rays, hits, count);
}

static void step(scene *opened) {
    if (own(opened)->restless)
        keep_awake(own(opened)->world, own(opened)->restless);
    weft_step(own(opened)->world);
}

static bench_mover body(scene *opened, size_t index) {
    weft_world *w = own(opened)->world;
    weft_object *object = weft_find(w, own(opened)->first_body + index);
    return (bench_mover){weft_position(w, object), weft_velocity(w, object)};
}

const engine weft_engine = {.name = "Weft",
                            .open_level = open_level,
                            .open_crowd = open_crowd,
                            .open_pyramid = open_pyramid,
                            .close = close_scene,
                            .cast = cast,
                            .step = step,
                            .body = body};
