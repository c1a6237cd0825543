/* SplitMix64 (Steele, Lea and Flood, 2014): a random generator whose whole state is one word. Saves and
 * replays depend on its sequence. */
#ifndef WEFT_BASE_SPLITMIX64_H
#define WEFT_BASE_SPLITMIX64_H

#include <stdint.h>

static inline uint64_t splitmix64_next(uint64_t *state) {
    uint64_t bits = *state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

#endif
