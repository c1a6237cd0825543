/* A layer's random generator: SplitMix64, whose whole state is one word. */
#include "geometry/hull.h"
#include "platform/float_mode.h"
#include "world/world.h"

static uint64_t next_bits(uint64_t *state) {
    uint64_t bits = *state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

uint64_t weft_random(weft_world *w) {
    return world_usable(w, __func__) ? next_bits(&world_state(w)->random) : 0;
}

cpFloat weft_random_range(weft_world *w, cpFloat low, cpFloat high) {
    DEFAULT_FLOAT_MODE;
    if (!world_usable(w, __func__))
        return 0;
    if (!isfinite(high - low) || low > high) {
        world_fail(w, __func__, WEFT_ERR_ARGUMENT,
                   "low is %g and high is %g; they must be finite, and low no more than high", low, high);
        return 0;
    }
    cpFloat number = low + (high - low) * ((cpFloat)(next_bits(&world_state(w)->random) >> 11) * 0x1p-53);
    return number < high ? number : low;
}
