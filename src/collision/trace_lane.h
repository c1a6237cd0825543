/* One ray's place in the trees, for trace_kernel.h and the box tests that it is built with. */
#ifndef WEFT_COLLISION_TRACE_LANE_H
#define WEFT_COLLISION_TRACE_LANE_H

#include "collision/slabs.h"
#include "collision/thin_ray.h"

#include <string.h>

/* A child that is still to be visited: the top bits of the float alpha of its box, its parent's depth and its
 * slot. So tickets compare as their alphas do, eight fit a register, and sorting them needs no second array.
 */
typedef int32_t ticket;

enum { TICKET_SLOT_BITS = 3, TICKET_PLACE_MASK = ((TREE_MAX_LEVEL + 1) << TICKET_SLOT_BITS) - 1 };

typedef struct lane {
    slabs slabs;
    uint32_t depth; /* Of next's parent. */
    tree_child next;
    ticket *top;                /* Of the stack, whose bottom ticket leads to CHILD_END. */
    const tree_child **parents; /* The children of the node that the ray is in, at each depth. */
    tree_child roots[3];        /* Those at depth 0. */

    course course;
    screen screen;
    bool any;
    bool described; /* best has its point and normal; otherwise facet will give them. */
    facet facet;
    const collider *leader;
    strike best;
} lane;

static inline ticket ticket_bits(float alpha) {
    ticket bits;
    memcpy(&bits, &alpha, sizeof bits);
    return bits;
}

static inline ticket last_useful_ticket(const slabs *s) {
    return ticket_bits(s->limit) | TICKET_PLACE_MASK;
}

/* Pushes a ticket for each of the slots, the nearest on top. Returns the new top. */
static inline ticket *push_sorted(ticket *top, unsigned slots, const float *alphas, uint32_t place) {
    const ticket *bottom = top;
    for (; slots; slots &= slots - 1) {
        unsigned slot = lowest_bit(slots);
        ticket new = (ticket_bits(alphas[slot]) & ~TICKET_PLACE_MASK) | (ticket)(place | slot);
        ticket *at = top++;
        for (; at > bottom && at[-1] < new; at--)
            at[0] = at[-1];
        *at = new;
    }
    return top;
}

/* trace_rays for each simd_level. */
typedef void ray_kernel(const tracer *t, const weft_ray *rays, const ray_asker *askers, weft_hit *hits,
                        size_t count);
ray_kernel trace_rays_scalar, trace_rays_quad, trace_rays_avx2;

#endif
