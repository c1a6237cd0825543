/* Four floats at once, on the vector unit that every machine of its kind has. */
#ifndef WEFT_PLATFORM_F32X4_H
#define WEFT_PLATFORM_F32X4_H

#include <stdint.h>

#if defined(__x86_64__)
#include <emmintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

typedef float quad __attribute__((vector_size(16)));
typedef int32_t quad_int __attribute__((vector_size(16)));
typedef uint32_t quad_word __attribute__((vector_size(16)));

static inline quad quad_of(float value) {
    return (quad){value, value, value, value};
}

static inline quad_int quad_of_bytes(const uint8_t *bytes) {
    return (quad_int){bytes[0], bytes[1], bytes[2], bytes[3]};
}

/* truths, here and below, come from a comparison: all ones or all zeros in each lane. */
static inline quad_int quad_pick(quad_int truths, quad_int yes, quad_int no) {
    return (truths & yes) | (~truths & no);
}

/* Machines differ over NaN, so none may reach these two. */
static inline quad quad_min(quad a, quad b) {
#if defined(__x86_64__)
    return _mm_min_ps(a, b);
#elif defined(__aarch64__)
    return vminq_f32(a, b);
#else
    return (quad)quad_pick(a < b, (quad_int)a, (quad_int)b);
#endif
}

static inline quad quad_max(quad a, quad b) {
#if defined(__x86_64__)
    return _mm_max_ps(a, b);
#elif defined(__aarch64__)
    return vmaxq_f32(a, b);
#else
    return (quad)quad_pick(a > b, (quad_int)a, (quad_int)b);
#endif
}

static inline quad quad_abs(quad q) {
    return (quad)((quad_int)q & INT32_MAX);
}

/* Swaps lanes 0 and 1 with lanes 2 and 3. */
static inline quad quad_swap_halves(quad q) {
    return __builtin_shufflevector(q, q, 2, 3, 0, 1);
}

/* The least lane, in every lane. */
static inline quad quad_least(quad q) {
    q = quad_min(q, quad_swap_halves(q));
    return quad_min(q, __builtin_shufflevector(q, q, 1, 0, 3, 2));
}

/* The least lanes of a, b, c and d. */
static inline quad quad_least_of_each(quad a, quad b, quad c, quad d) {
    quad ab = quad_min(__builtin_shufflevector(a, b, 0, 4, 1, 5), __builtin_shufflevector(a, b, 2, 6, 3, 7));
    quad cd = quad_min(__builtin_shufflevector(c, d, 0, 4, 1, 5), __builtin_shufflevector(c, d, 2, 6, 3, 7));
    return quad_min(__builtin_shufflevector(ab, cd, 0, 1, 4, 5), __builtin_shufflevector(ab, cd, 2, 3, 6, 7));
}

/* A bit for each of eight truths. */
static inline unsigned quad_bits(quad_int low, quad_int high) {
#if defined(__x86_64__)
    return (unsigned)(_mm_movemask_ps((quad)low) | _mm_movemask_ps((quad)high) << 4);
#else
    quad_int bits = (low & (quad_int){1, 2, 4, 8}) | (high & (quad_int){16, 32, 64, 128});
#if defined(__aarch64__)
    return (unsigned)vaddvq_s32(bits);
#else
    return (unsigned)(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
#endif
}

#endif
