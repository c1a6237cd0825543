/* Seeded rays, of the kinds that games cast. */
#ifndef BENCH_RAYS_H
#define BENCH_RAYS_H

#include "bench_level.h"

enum { BENCH_RAY_KIND_COUNT = 4, BENCH_FAN_RAYS = 20 };

typedef enum bench_ray_kind {
    BENCH_FEET,  /* 2 long, down. */
    BENCH_SIGHT, /* 30 long, in any direction. */
    BENCH_FAR,   /* 300 long, in any direction. */
    BENCH_FAN    /* BENCH_FAN_RAYS in a row from one point, 30 long, over 90 degrees. */
} bench_ray_kind;

/*
 * Fills `rays` with thin, unfiltered rays that start outside all shapes of `space`, which holds `level`.
 * They start anywhere in the level's bounds; in a clustered level, in the towns.
 * Returns false if the level has next to no open ground.
 */
bool bench_rays_fill(weft_ray *rays, size_t count, bench_ray_kind kind, const bench_level *level,
                     cpSpace *space, uint64_t seed);

#endif
