/* A cpVect in one vector register. Each lane rounds as plain doubles do, on every machine. */
#ifndef WEFT_PLATFORM_F64X2_H
#define WEFT_PLATFORM_F64X2_H

#include "platform/f32x4.h"

#include <string.h>
#include <weft/base.h>

typedef double duo __attribute__((vector_size(16)));
typedef int64_t duo_int __attribute__((vector_size(16)));

static inline duo duo_load(const cpVect *v) {
    duo d;
    memcpy(&d, v, sizeof d);
    return d;
}

static inline cpVect duo_vect(duo d) {
    cpVect v;
    memcpy(&v, &d, sizeof v);
    return v;
}

static inline duo duo_abs(duo d) {
    return (duo)((duo_int)d & INT64_MAX);
}

static inline duo duo_swapped(duo d) {
    return __builtin_shufflevector(d, d, 1, 0);
}

static inline duo duo_min(duo a, duo b) {
#if defined(__x86_64__)
    return _mm_min_pd(a, b);
#else
    duo_int less = a < b;
    return (duo)((less & (duo_int)a) | (~less & (duo_int)b));
#endif
}

/* x + y of a, and of b. */
static inline duo duo_sums(duo a, duo b) {
    return __builtin_shufflevector(a, b, 0, 2) + __builtin_shufflevector(a, b, 1, 3);
}

/* The cross products of a with b, and of a with c. */
static inline duo duo_crosses(duo a, duo b, duo c) {
    b *= duo_swapped(a);
    c *= duo_swapped(a);
    return __builtin_shufflevector(b, c, 1, 3) - __builtin_shufflevector(b, c, 0, 2);
}

/* A bit for each lane of a comparison. */
static inline unsigned duo_bits(duo_int truths) {
#if defined(__x86_64__)
    return (unsigned)_mm_movemask_pd((duo)truths);
#else
    return (unsigned)((truths[0] & 1) | (truths[1] & 2));
#endif
}

/* x, y, x, y. */
static inline quad duo_quad(duo d) {
    typedef float two_floats __attribute__((vector_size(8)));
    two_floats f = __builtin_convertvector(d, two_floats);
    return __builtin_shufflevector(f, f, 0, 1, 0, 1);
}

#endif
