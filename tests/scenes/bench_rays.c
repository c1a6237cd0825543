#include "bench_rays.h"

#include "bench_random.h"

enum { MAX_ATTEMPTS = 100000 };

/* Enough that engines which work in floats agree that the point is outside. */
static const cpFloat clearance = 0.02;

static bool find_open_point(const bench_level *level, cpSpace *space, bench_random *random, cpVect *point) {
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        cpBB area = level->bounds;
        if (level->kind == BENCH_CLUSTERED && level->count > 0)
            area = cpBBNewForCircle(level->shapes[bench_random_below(random, level->count)].points[0], 10);
        *point = bench_random_point(random, area);
        if (!cpSpacePointQueryNearest(space, *point, clearance, CP_SHAPE_FILTER_ALL, NULL))
            return true;
    }
    return false;
}

bool bench_rays_fill(weft_ray *rays, size_t count, bench_ray_kind kind, const bench_level *level,
                     cpSpace *space, uint64_t seed) {
    static const cpFloat lengths[BENCH_RAY_KIND_COUNT] = {2, 30, 300, 30};
    const cpVect fan_step = cpvforangle(CP_PI / 2 / (BENCH_FAN_RAYS - 1));
    bench_random random = {seed};
    cpVect from = cpvzero;
    cpVect direction = cpvzero;
    for (size_t i = 0; i < count; i++) {
        if (kind == BENCH_FAN && i % BENCH_FAN_RAYS != 0)
            direction = cpvrotate(direction, fan_step);
        else if (find_open_point(level, space, &random, &from))
            direction = kind == BENCH_FEET ? cpv(0, -1) : bench_random_direction(&random);
        else
            return false;
        rays[i] = (weft_ray){.from = from, .to = cpvadd(from, cpvmult(direction, lengths[kind]))};
    }
    return true;
}
