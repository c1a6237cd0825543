/* The vector instruction sets that kernels are built for, and which of them this processor has. */
#ifndef WEFT_PLATFORM_SIMD_H
#define WEFT_PLATFORM_SIMD_H

#include <stdbool.h>

/* Whether the files named *_avx2.c may use AVX2, FMA and BMI. Otherwise they must be empty. */
#if defined(__x86_64__)
#define SIMD_BUILDS_AVX2 1
#else
#define SIMD_BUILDS_AVX2 0
#endif

typedef enum simd_level { SIMD_SCALAR, SIMD_SSE2, SIMD_AVX2, SIMD_NEON, SIMD_LEVEL_COUNT } simd_level;

bool simd_supported(simd_level level);
simd_level simd_best(void);

#endif
