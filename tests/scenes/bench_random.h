/* The scenes' own generator (SplitMix64), so that a scene does not depend on the world it is put in. */
#ifndef BENCH_RANDOM_H
#define BENCH_RANDOM_H

#include <weft/base.h>

typedef struct bench_random {
    uint64_t state;
} bench_random;

static inline uint64_t bench_random_bits(bench_random *random) {
    uint64_t bits = random->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

static inline size_t bench_random_below(bench_random *random, size_t limit) {
    return bench_random_bits(random) % limit;
}

static inline cpFloat bench_random_range(bench_random *random, cpFloat low, cpFloat high) {
    return low + (high - low) * ((cpFloat)(bench_random_bits(random) >> 11) * 0x1p-53);
}

static inline cpVect bench_random_point(bench_random *random, cpBB box) {
    cpFloat x = bench_random_range(random, box.l, box.r);
    return cpv(x, bench_random_range(random, box.b, box.t));
}

static inline cpVect bench_random_direction(bench_random *random) {
    return cpvforangle(bench_random_range(random, 0, 2 * CP_PI));
}

#endif
