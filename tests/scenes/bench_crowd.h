/* A seeded crowd: circles that bounce about a walled square at 1 to 3 m/s. None starts overlapped. */
#ifndef BENCH_CROWD_H
#define BENCH_CROWD_H

#include "bench_level.h"

#define BENCH_CROWD_RADIUS 0.25
/* Spacings, down to the last of these: a crowd of n lives in a square of side spacing * sqrt(n). */
#define BENCH_SPARSE 10.0
#define BENCH_DENSE 1.5
#define BENCH_PACKED 0.55

typedef struct bench_mover {
    cpVect position, velocity;
} bench_mover;

typedef struct bench_crowd {
    bench_mover *movers; /* In no spatial order. NULL if memory ran out. */
    size_t count;
    bench_level walls; /* Four boxes just outside the level's `bounds`, and then any slants. */
} bench_crowd;

bench_crowd bench_crowd_make(size_t count, cpFloat spacing, uint64_t seed);
/* Adds `count` walls of 100 m that slant at 45 degrees, on lines 2 m apart. Each mover is set between two of
 * those lines. Returns false, and changes nothing, when memory runs out. */
bool bench_crowd_add_slants(bench_crowd *crowd, size_t count, uint64_t seed);
void bench_crowd_free(bench_crowd *crowd);

void bench_crowd_add_to_space(const bench_crowd *crowd, cpSpace *space);
/* Spawns the walls, then the movers as `type`. `objects` gets the movers. Either may be NULL. */
weft_status bench_crowd_add_to_world(const bench_crowd *crowd, weft_world *w, const weft_type *type,
                                     weft_object **objects);

#endif
