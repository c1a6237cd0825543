/* What the ray kernel shares with the box tests that it is built with. */
#ifndef WEFT_QUERY_CHILD_KEY_H
#define WEFT_QUERY_CHILD_KEY_H

#include "query/slabs.h"
#include "query/thin_ray.h"

#include <string.h>

#define KERNEL_STEP static inline __attribute__((always_inline))

/* A child that a ray has yet to visit: the top bits of the float alpha at which the ray enters the box, then
 * the slot. Child keys compare as their alphas do, so the least of a node's eight says both where to go next
 * and when. */
typedef uint32_t child_key;

enum { CHILD_KEY_SLOT = TREE_WIDTH - 1 };

KERNEL_STEP child_key child_key_for(float alpha, unsigned slot) {
    child_key bits;
    memcpy(&bits, &alpha, sizeof bits);
    return (bits & ~(child_key)CHILD_KEY_SLOT) | slot;
}

/* trace_rays for each simd_level. */
typedef void ray_kernel(const tracer *t, const weft_ray *rays, const ray_caller *callers, weft_hit *hits,
                        size_t count);
ray_kernel trace_rays_scalar, trace_rays_f32x4, trace_rays_avx2;

#endif
