/* Eight lanes. */
#include "solver/work.h"

#if SIMD_BUILDS_AVX2
#define LANE_COUNT 8
#define KERNEL_NAME solver_kernel_avx2
#include "solver/kernel.h"
#endif
