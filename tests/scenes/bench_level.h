/* Seeded levels of static shapes, in metres: plain data that goes into a cpSpace or a weft_world. */
#ifndef BENCH_LEVEL_H
#define BENCH_LEVEL_H

#include <weft/weft.h>

enum { BENCH_MAX_POINTS = 8, BENCH_CATEGORY_COUNT = 4 };

/* The friction of every shape in a level or a pyramid. Where two meet, their values multiply. */
#define BENCH_FRICTION 0.8

/* One point is a circle, two are a segment, more are an anticlockwise convex polygon. */
typedef struct bench_shape {
    int point_count;
    cpBitmask category; /* One of the lowest BENCH_CATEGORY_COUNT bits. */
    cpFloat radius;
    cpVect points[BENCH_MAX_POINTS]; /* In the world's coordinates. */
} bench_shape;

typedef enum bench_level_kind {
    BENCH_UNIFORM,   /* Boxes, circles and segments, spread evenly over a square of side 6 sqrt(n). */
    BENCH_CLUSTERED, /* Polygons of 3 to 8 corners and of many sizes, in towns with open land between. */
    BENCH_MAZE       /* Unit tiles that wall in corridors three wide. Has about the count asked for. */
} bench_level_kind;

typedef struct bench_level {
    bench_level_kind kind;
    bench_shape *shapes; /* NULL if memory ran out. */
    size_t count;
    cpBB bounds; /* The ground that is played on. Shapes may stick out of it. */
} bench_level;

bench_level bench_level_make(bench_level_kind kind, size_t count, uint64_t seed);
void bench_level_free(bench_level *level);

bench_shape bench_box(cpBB box);
/* The result's `vertices` point into `shape`. */
weft_shape bench_shape_for_weft(const bench_shape *shape);
/* Adds the shape to the space's static body, with an elasticity of 1, so that the other side's value
 * decides. */
cpShape *bench_shape_add_to_space(const bench_shape *shape, cpSpace *space);

void bench_level_add_to_space(const bench_level *level, cpSpace *space);
/* Adds one static object for each shape, in order. */
weft_status bench_level_add_to_world(const bench_level *level, weft_world *w);

/* Spawns an object with a body, or returns NULL and leaves none. `type` may be NULL. */
weft_object *bench_spawn(weft_world *w, const weft_type *type, const weft_body_def *body);
/* Frees a space with its shapes and bodies. Destroy the worlds that read it first. */
void bench_space_free(cpSpace *space);

#endif
