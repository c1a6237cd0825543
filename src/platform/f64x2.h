/* A cpVect in one vector register. Each lane rounds as plain doubles do, on every machine. */
#ifndef WEFT_PLATFORM_F64X2_H
#define WEFT_PLATFORM_F64X2_H

#include "platform/f32x4.h"

#include <string.h>
#include <weft/base.h>

typedef double f64x2 __attribute__((vector_size(16)));
typedef int64_t i64x2 __attribute__((vector_size(16)));

static inline f64x2 f64x2_load(const cpVect *v) {
    f64x2 d;
    memcpy(&d, v, sizeof d);
    return d;
}

static inline cpVect f64x2_vect(f64x2 d) {
    cpVect v;
    memcpy(&v, &d, sizeof v);
    return v;
}

static inline f64x2 f64x2_abs(f64x2 d) {
    return (f64x2)((i64x2)d & INT64_MAX);
}

static inline f64x2 f64x2_swapped(f64x2 d) {
    return __builtin_shufflevector(d, d, 1, 0);
}

static inline f64x2 f64x2_min(f64x2 a, f64x2 b) {
#if defined(__x86_64__)
    return _mm_min_pd(a, b);
#else
    i64x2 less = a < b;
    return (f64x2)((less & (i64x2)a) | (~less & (i64x2)b));
#endif
}

/* (a.x + a.y, b.x + b.y). */
static inline f64x2 f64x2_sums(f64x2 a, f64x2 b) {
    return __builtin_shufflevector(a, b, 0, 2) + __builtin_shufflevector(a, b, 1, 3);
}

/* The cross products of a with b, and of a with c. */
static inline f64x2 f64x2_crosses(f64x2 a, f64x2 b, f64x2 c) {
    b *= f64x2_swapped(a);
    c *= f64x2_swapped(a);
    return __builtin_shufflevector(b, c, 1, 3) - __builtin_shufflevector(b, c, 0, 2);
}

/* A bit for each lane of a comparison. */
static inline unsigned f64x2_bits(i64x2 truths) {
#if defined(__x86_64__)
    return (unsigned)_mm_movemask_pd((f64x2)truths);
#else
    return (unsigned)((truths[0] & 1) | (truths[1] & 2));
#endif
}

/* x, y, x, y. */
static inline f32x4 f64x2_to_f32x4(f64x2 d) {
    typedef float two_floats __attribute__((vector_size(8)));
    two_floats f = __builtin_convertvector(d, two_floats);
    return __builtin_shufflevector(f, f, 0, 1, 0, 1);
}

#endif
