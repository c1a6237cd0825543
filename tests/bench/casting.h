/* Races scenes over the same rays, and compares their hits. */
#ifndef WEFT_BENCH_CASTING_H
#define WEFT_BENCH_CASTING_H

#include "engine.h"

/* A call casts a slice, and the next call the next, so that no cache or branch predictor learns the rays. */
enum { RAY_SLICE = 5120, RAY_POOL = 8 * RAY_SLICE };

/* Checks the peers' hits against Weft's, over the first RAY_SLICE rays. */
void check_hits(const lineup *all, const weft_ray *rays);
/* Does that, then sets each scene's `seconds` to its time for one of these RAY_POOL rays. */
void race_rays(const settings *chosen, stopwatch watch, lineup *all, const weft_ray *rays);

#endif
