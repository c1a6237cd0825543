#include "bench_crowd.h"

#include "bench_random.h"

#include <stdlib.h>

enum { WALL_COUNT = 4 };

#define SLANT_LENGTH 100.0
#define SLANT_GAP 2.0

static void build_walls(bench_level *walls, cpFloat side) {
    walls->count = WALL_COUNT;
    walls->bounds = cpBBNew(0, 0, side, side);
    walls->shapes[0] = bench_box(cpBBNew(-1, -1, side + 1, 0));
    walls->shapes[1] = bench_box(cpBBNew(-1, side, side + 1, side + 1));
    walls->shapes[2] = bench_box(cpBBNew(-1, 0, 0, side));
    walls->shapes[3] = bench_box(cpBBNew(side, 0, side + 1, side));
}

bench_crowd bench_crowd_make(size_t count, cpFloat spacing, uint64_t seed) {
    bench_crowd crowd = {.movers = calloc(count + 1, sizeof(bench_mover)),
                         .count = count,
                         .walls.shapes = calloc(WALL_COUNT, sizeof(bench_shape))};
    if (!crowd.movers || !crowd.walls.shapes) {
        bench_crowd_free(&crowd);
        return crowd;
    }
    cpFloat root = sqrt(cpfmax(1, (cpFloat)count));
    build_walls(&crowd.walls, spacing * root);

    /* Each starts anywhere in a grid cell of its own, and takes a random place in the list. */
    size_t columns = (size_t)ceil(root);
    cpFloat cell = spacing * root / (cpFloat)columns;
    cpFloat play = cell / 2 - BENCH_CROWD_RADIUS;
    bench_random random = {seed};
    for (size_t i = 0; i < count; i++) {
        size_t row = i / columns;
        cpVect centre = cpvmult(cpv((cpFloat)(i % columns) + 0.5, (cpFloat)row + 0.5), cell);
        cpVect position = bench_random_point(&random, cpBBNewForCircle(centre, play));
        cpFloat speed = bench_random_range(&random, 1, 3);
        size_t place = bench_random_below(&random, i + 1);
        crowd.movers[i] = crowd.movers[place];
        crowd.movers[place] = (bench_mover){position, cpvmult(bench_random_direction(&random), speed)};
    }
    return crowd;
}

/* The nearest point on a line of slants, or so many gaps beside that line. */
static cpVect onto_slant(cpVect point, cpFloat gaps) {
    cpVect across = cpvnormalize(cpv(1, -1));
    cpFloat line = cpvdot(point, across) / SLANT_GAP;
    return cpvadd(point, cpvmult(across, (round(line - gaps) + gaps - line) * SLANT_GAP));
}

bool bench_crowd_add_slants(bench_crowd *crowd, size_t count, uint64_t seed) {
    bench_level *walls = &crowd->walls;
    bench_shape *shapes = realloc(walls->shapes, (walls->count + count) * sizeof *shapes);
    if (!shapes)
        return false;
    walls->shapes = shapes;
    bench_random random = {seed};
    cpVect half = cpvmult(cpvnormalize(cpv(1, 1)), SLANT_LENGTH / 2);
    for (size_t i = 0; i < count; i++) {
        cpVect middle = onto_slant(bench_random_point(&random, walls->bounds), 0);
        shapes[walls->count++] = (bench_shape){2, 1, 0.1, {cpvsub(middle, half), cpvadd(middle, half)}};
    }
    cpBB all = walls->bounds,
         inner = {all.l + SLANT_GAP, all.b + SLANT_GAP, all.r - SLANT_GAP, all.t - SLANT_GAP};
    for (size_t i = 0; i < crowd->count; i++)
        crowd->movers[i].position = onto_slant(cpBBClampVect(inner, crowd->movers[i].position), 0.5);
    return true;
}

void bench_crowd_free(bench_crowd *crowd) {
    free(crowd->movers);
    bench_level_free(&crowd->walls);
    *crowd = (bench_crowd){0};
}

void bench_crowd_add_to_space(const bench_crowd *crowd, cpSpace *space) {
    bench_level_add_to_space(&crowd->walls, space);
    for (size_t i = 0; i < crowd->count; i++) {
        cpBody *body = cpSpaceAddBody(space, cpBodyNew(1, INFINITY));
        cpBodySetPosition(body, crowd->movers[i].position);
        cpBodySetVelocity(body, crowd->movers[i].velocity);
        cpShapeSetElasticity(cpSpaceAddShape(space, cpCircleShapeNew(body, BENCH_CROWD_RADIUS, cpvzero)), 1);
    }
}

weft_status bench_crowd_add_to_world(const bench_crowd *crowd, weft_world *w, const weft_type *type,
                                     weft_object **objects) {
    weft_status status = bench_level_add_to_world(&crowd->walls, w);
    for (size_t i = 0; status == WEFT_OK && i < crowd->count; i++) {
        weft_body_def body = {.position = crowd->movers[i].position,
                              .velocity = crowd->movers[i].velocity,
                              .shape = weft_circle(BENCH_CROWD_RADIUS),
                              .on_bump = WEFT_BOUNCE};
        weft_object *object = bench_spawn(w, type, &body);
        if (!object)
            return weft_last_status();
        if (objects)
            objects[i] = object;
    }
    return status;
}
