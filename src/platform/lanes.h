/* LANE_COUNT floats at once: 1, 4 or 8, as the including file defines it. Code that is written with these
 * compiles at each width, and each lane rounds as plain C does, signed zeros and NaN included. */
#ifndef WEFT_PLATFORM_LANES_H
#define WEFT_PLATFORM_LANES_H

#include "platform/f32x4.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

#if LANE_COUNT == 8
#include <immintrin.h>
#endif

#define LANES_INLINE static inline __attribute__((always_inline))

/* A mask comes from a comparison, and combines with & and |. */
#if LANE_COUNT == 1
typedef float lanes;
typedef int lane_mask;
#else
typedef float lanes __attribute__((vector_size(4 * LANE_COUNT)));
typedef int32_t lane_mask __attribute__((vector_size(4 * LANE_COUNT)));
#endif

/* A row of four floats for each lane. */
typedef struct lane_rows {
    lanes x, y, z, w;
} lane_rows;

LANES_INLINE lanes lanes_of(float value) {
    return value - (lanes){0};
}

LANES_INLINE lanes lanes_pick(lane_mask mask, lanes yes, lanes no) {
#if LANE_COUNT == 1
    return mask ? yes : no;
#else
    return (lanes)((mask & (lane_mask)yes) | (~mask & (lane_mask)no));
#endif
}

/* These two give b if the values are equal, or if either is NaN. NEON's min and max instructions behave
 * otherwise, so they are not used. */
LANES_INLINE lanes lanes_min(lanes a, lanes b) {
#if LANE_COUNT == 8
    return _mm256_min_ps(a, b);
#elif LANE_COUNT == 4 && defined(__x86_64__)
    return _mm_min_ps(a, b);
#else
    return lanes_pick(a < b, a, b);
#endif
}

LANES_INLINE lanes lanes_max(lanes a, lanes b) {
#if LANE_COUNT == 8
    return _mm256_max_ps(a, b);
#elif LANE_COUNT == 4 && defined(__x86_64__)
    return _mm_max_ps(a, b);
#else
    return lanes_pick(a > b, a, b);
#endif
}

/* NaN becomes `low`. */
LANES_INLINE lanes lanes_clamp(lanes value, lanes low, lanes high) {
    return lanes_min(lanes_max(value, low), high);
}

LANES_INLINE lanes lanes_abs(lanes a) {
#if LANE_COUNT == 1
    return fabsf(a);
#else
    return (lanes)((lane_mask)a & INT32_MAX);
#endif
}

LANES_INLINE lanes lanes_sqrt(lanes a) {
#if LANE_COUNT == 1
    return sqrtf(a);
#elif LANE_COUNT == 8
    return _mm256_sqrt_ps(a);
#elif defined(__x86_64__)
    return _mm_sqrt_ps(a);
#elif defined(__aarch64__)
    return vsqrtq_f32(a);
#else
    return (lanes){sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3])};
#endif
}

LANES_INLINE float lanes_get(lanes a, uint32_t lane) {
#if LANE_COUNT == 1
    (void)lane;
    return a;
#else
    return a[lane];
#endif
}

LANES_INLINE bool lanes_holds(lane_mask mask, uint32_t lane) {
#if LANE_COUNT == 1
    (void)lane;
    return mask;
#else
    return mask[lane];
#endif
}

LANES_INLINE bool lanes_any(lane_mask mask) {
#if LANE_COUNT == 1
    return mask;
#elif LANE_COUNT == 8
    return _mm256_movemask_ps((lanes)mask);
#else
    return mask[0] | mask[1] | mask[2] | mask[3];
#endif
}

#if LANE_COUNT > 1
#if LANE_COUNT == 8
#define LANES_SHUFFLE(a, b, i, j, k, l) \
    __builtin_shufflevector(a, b, i, j, (k) + 8, (l) + 8, (i) + 4, (j) + 4, (k) + 12, (l) + 12)
#else
#define LANES_SHUFFLE(a, b, i, j, k, l) __builtin_shufflevector(a, b, i, j, (k) + 4, (l) + 4)
#endif

/* Transposes each 4 x 4 block. Recent x86 cores run this shuffle on two ports, and an unpack on one. */
LANES_INLINE lane_rows lanes_transposed(lane_rows in) {
    lanes low_xy = LANES_SHUFFLE(in.x, in.y, 0, 1, 0, 1), high_xy = LANES_SHUFFLE(in.x, in.y, 2, 3, 2, 3);
    lanes low_zw = LANES_SHUFFLE(in.z, in.w, 0, 1, 0, 1), high_zw = LANES_SHUFFLE(in.z, in.w, 2, 3, 2, 3);
    return (lane_rows){LANES_SHUFFLE(low_xy, low_zw, 0, 2, 0, 2), LANES_SHUFFLE(low_xy, low_zw, 1, 3, 1, 3),
                       LANES_SHUFFLE(high_xy, high_zw, 0, 2, 0, 2),
                       LANES_SHUFFLE(high_xy, high_zw, 1, 3, 1, 3)};
}

/* The row of lane `first`, and with 8 lanes that of lane `first` + 4 too. */
LANES_INLINE lanes lanes_load_row(const char *base, const size_t *offsets, int first) {
#if LANE_COUNT == 8
    return _mm256_loadu2_m128((const float *)(base + offsets[first + 4]),
                              (const float *)(base + offsets[first]));
#else
    lanes row;
    memcpy(&row, base + offsets[first], sizeof row);
    return row;
#endif
}

LANES_INLINE void lanes_store_row(char *base, const size_t *offsets, int first, lanes row) {
#if LANE_COUNT == 8
    _mm256_storeu2_m128((float *)(base + offsets[first + 4]), (float *)(base + offsets[first]), row);
#else
    memcpy(base + offsets[first], &row, sizeof row);
#endif
}
#endif

/* Each lane's row is at its offset, in bytes, from `base`. This is faster than a hardware gather. */
LANES_INLINE lane_rows lanes_gather(const void *base, const size_t *offsets) {
#if LANE_COUNT == 1
    const float *row = (const float *)((const char *)base + offsets[0]);
    return (lane_rows){row[0], row[1], row[2], row[3]};
#else
    return lanes_transposed((lane_rows){lanes_load_row(base, offsets, 0), lanes_load_row(base, offsets, 1),
                                        lanes_load_row(base, offsets, 2), lanes_load_row(base, offsets, 3)});
#endif
}

LANES_INLINE void lanes_scatter(void *base, const size_t *offsets, lane_rows rows) {
#if LANE_COUNT == 1
    float *row = (float *)((char *)base + offsets[0]);
    row[0] = rows.x;
    row[1] = rows.y;
    row[2] = rows.z;
    row[3] = rows.w;
#else
    rows = lanes_transposed(rows);
    lanes_store_row(base, offsets, 0, rows.x);
    lanes_store_row(base, offsets, 1, rows.y);
    lanes_store_row(base, offsets, 2, rows.z);
    lanes_store_row(base, offsets, 3, rows.w);
#endif
}

/* Unrolled, so that an array of offsets stays in registers. */
#define EACH_LANE(lane) _Pragma("GCC unroll 8") for (uint32_t lane = 0; (lane) < LANE_COUNT; (lane)++)

#endif
