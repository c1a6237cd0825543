/* Four lanes: SSE2 or NEON. */
#define LANE_COUNT 4
#define KERNEL_NAME solver_kernel_f32x4
#include "solver/kernel.h"
