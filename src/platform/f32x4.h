/* Four floats at once, on the baseline vector unit: SSE2 on x86-64, and NEON on AArch64. */
#ifndef WEFT_PLATFORM_F32X4_H
#define WEFT_PLATFORM_F32X4_H

#include <stdbool.h>
#include <stdint.h>

#if defined(__x86_64__)
#include <emmintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

typedef float f32x4 __attribute__((vector_size(16)));
typedef int32_t i32x4 __attribute__((vector_size(16)));
typedef uint32_t u32x4 __attribute__((vector_size(16)));

static inline f32x4 f32x4_of(float value) {
    return (f32x4){value, value, value, value};
}

static inline i32x4 f32x4_of_bytes(const uint8_t *bytes) {
    return (i32x4){bytes[0], bytes[1], bytes[2], bytes[3]};
}

/* truths, here and below, come from a comparison: all ones or all zeros in each lane. */
static inline i32x4 f32x4_pick(i32x4 truths, i32x4 yes, i32x4 no) {
    return (truths & yes) | (~truths & no);
}

/* Processors treat NaN differently in min and max, so no argument of these two may be NaN. */
static inline f32x4 f32x4_min(f32x4 a, f32x4 b) {
#if defined(__x86_64__)
    return _mm_min_ps(a, b);
#elif defined(__aarch64__)
    return vminq_f32(a, b);
#else
    return (f32x4)f32x4_pick(a < b, (i32x4)a, (i32x4)b);
#endif
}

static inline f32x4 f32x4_max(f32x4 a, f32x4 b) {
#if defined(__x86_64__)
    return _mm_max_ps(a, b);
#elif defined(__aarch64__)
    return vmaxq_f32(a, b);
#else
    return (f32x4)f32x4_pick(a > b, (i32x4)a, (i32x4)b);
#endif
}

static inline f32x4 f32x4_abs(f32x4 q) {
    return (f32x4)((i32x4)q & INT32_MAX);
}

/* Swaps lanes 0 and 1 with lanes 2 and 3. */
static inline f32x4 f32x4_swap_halves(f32x4 q) {
    return __builtin_shufflevector(q, q, 2, 3, 0, 1);
}

/* The least lane, in every lane. */
static inline f32x4 f32x4_least(f32x4 q) {
    q = f32x4_min(q, f32x4_swap_halves(q));
    return f32x4_min(q, __builtin_shufflevector(q, q, 1, 0, 3, 2));
}

/* The least lanes of a, b, c and d. */
static inline f32x4 f32x4_least_of_each(f32x4 a, f32x4 b, f32x4 c, f32x4 d) {
    f32x4 ab =
        f32x4_min(__builtin_shufflevector(a, b, 0, 4, 1, 5), __builtin_shufflevector(a, b, 2, 6, 3, 7));
    f32x4 cd =
        f32x4_min(__builtin_shufflevector(c, d, 0, 4, 1, 5), __builtin_shufflevector(c, d, 2, 6, 3, 7));
    return f32x4_min(__builtin_shufflevector(ab, cd, 0, 1, 4, 5),
                     __builtin_shufflevector(ab, cd, 2, 3, 6, 7));
}

static inline bool f32x4_all(i32x4 truths) {
#if defined(__x86_64__)
    return _mm_movemask_ps((f32x4)truths) == 15;
#else
    return (truths[0] & truths[1] & truths[2] & truths[3]) != 0;
#endif
}

/* Packs eight comparison results into eight bits. */
static inline unsigned f32x4_bits(i32x4 low, i32x4 high) {
#if defined(__x86_64__)
    return (unsigned)(_mm_movemask_ps((f32x4)low) | _mm_movemask_ps((f32x4)high) << 4);
#else
    i32x4 bits = (low & (i32x4){1, 2, 4, 8}) | (high & (i32x4){16, 32, 64, 128});
#if defined(__aarch64__)
    return (unsigned)vaddvq_s32(bits);
#else
    return (unsigned)(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
#endif
}

#endif
