#include "engine.h"
#include "setup.h"

#include "scenes/bench_pyramid.h"

#include <stdlib.h>

typedef struct chipmunk_scene {
    scene base;
    cpSpace *space;
    bool owns_space;
    cpBody **bodies; /* In the order of adding. */
    size_t body_count;
} chipmunk_scene;

static chipmunk_scene *own(scene *opened) {
    return (chipmunk_scene *)opened;
}

scene *scene_of_space(cpSpace *space) {
    chipmunk_scene *made = allocate(1, sizeof *made);
    *made = (chipmunk_scene){{&chipmunk_engine}, space};
    return &made->base;
}

static void list_body(cpBody *body, void *opened) {
    own(opened)->bodies[own(opened)->body_count++] = body;
}

static scene *adopt(cpSpace *space, size_t body_count) {
    scene *opened = scene_of_space(space);
    own(opened)->owns_space = true;
    own(opened)->bodies = allocate(body_count + 1, sizeof(cpBody *));
    cpSpaceEachBody(space, list_body, opened);
    /* The default suits pixels. This is Box2D's, for metres. */
    cpSpaceSetCollisionSlop(space, 0.005);
    return opened;
}

static scene *open_level(const bench_level *level) {
    return adopt(make_space(level), 0);
}

/* The spatial hash, at any cell size, is no faster here than the default tree. */
static scene *open_crowd(const bench_crowd *crowd) {
    cpSpace *space = cpSpaceNew();
    cpSpaceSetIterations(space, 1); /* Enough for bodies that meet in pairs. */
    bench_crowd_add_to_space(crowd, space);
    return adopt(space, crowd->count);
}

static scene *open_pyramid(size_t rows, int workers) {
    (void)workers;
    cpSpace *space = cpSpaceNew();
    cpSpaceSetGravity(space, cpv(0, -BENCH_GRAVITY));
    bench_pyramid_add_to_space(rows, space, NULL);
    return adopt(space, bench_pyramid_count(rows));
}

static void close_scene(scene *opened) {
    if (own(opened)->owns_space)
        bench_space_free(own(opened)->space);
    free(own(opened)->bodies);
    free(opened);
}

static void cast(scene *opened, const weft_ray *rays, weft_hit *hits, size_t count) {
    for (size_t i = 0; i < count; i++) {
        cpShapeFilter filter = {CP_NO_GROUP, CP_ALL_CATEGORIES, ~rays[i].scope.filter.ignores};
        cpSegmentQueryInfo found;
        hits[i].hit =
            cpSpaceSegmentQueryFirst(own(opened)->space, rays[i].from, rays[i].to, 0, filter, &found);
        hits[i].point = found.point;
        hits[i].normal = found.normal;
        hits[i].alpha = found.alpha;
    }
}

static void step(scene *opened) {
    cpSpaceStep(own(opened)->space, TICK_SECONDS);
}

static bench_mover body(scene *opened, size_t index) {
    const cpBody *found = own(opened)->bodies[index];
    return (bench_mover){cpBodyGetPosition(found), cpBodyGetVelocity(found)};
}

const engine chipmunk_engine = {.name = "Chipmunk",
                                .open_level = open_level,
                                .open_crowd = open_crowd,
                                .open_pyramid = open_pyramid,
                                .close = close_scene,
                                .cast = cast,
                                .step = step,
                                .body = body};
