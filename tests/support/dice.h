/* A seeded generator for tests, independent of the library's. Start one with `dice d = {seed};`. */
#ifndef WEFT_TESTS_DICE_H
#define WEFT_TESTS_DICE_H

#include <weft/base.h>

typedef struct dice {
    uint64_t state;
} dice;

/* SplitMix64. */
static inline uint64_t dice_bits(dice *d) {
    uint64_t bits = d->state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31);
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
