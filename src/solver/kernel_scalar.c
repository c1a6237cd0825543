/* One constraint at a time: for any processor, and for the overflow colours. */
#define LANE_COUNT 1
#define KERNEL_NAME solver_kernel_scalar
#include "solver/kernel.h"
