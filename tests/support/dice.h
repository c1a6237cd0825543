/* A seeded generator for tests, independent of the library's. Start one with `dice d = {seed};`. */
#ifndef WEFT_TESTS_DICE_H
#define WEFT_TESTS_DICE_H

#include "scenes/bench_random.h"

typedef bench_random dice;

static inline uint64_t dice_bits(dice *d) {
    return bench_random_bits(d);
}

/* From 0 to count - 1. */
static inline int dice_below(dice *d, int count) {
    return (int)(dice_bits(d) % (uint64_t)count);
}

static inline bool dice_one_in(dice *d, int count) {
    return dice_below(d, count) == 0;
}

static inline cpFloat dice_between(dice *d, cpFloat low, cpFloat high) {
    return low + (high - low) * (cpFloat)(dice_bits(d) >> 11) * 0x1p-53;
}

/* In the square from -reach to reach. */
static inline cpVect dice_point(dice *d, cpFloat reach) {
    cpFloat x = dice_between(d, -reach, reach);
    return cpv(x, dice_between(d, -reach, reach));
}

#endif
