/* A long wall that slants has a box that is nearly all empty. This test rejects the wall for a search that
 * meets the box and not the wall. The test affects no result. */
#ifndef WEFT_BROADPHASE_SLANTED_H
#define WEFT_BROADPHASE_SLANTED_H

#include "broadphase/proxy.h"

#include <float.h>

/* Whether the box lies wholly outside one edge of a shape that never moves, by more than the margin. */
static inline bool proxy_clears_box(const proxy *p, cpBB box, cpFloat margin) {
    if (p->vertex_count < 2 || (p->flags & (PROXY_LOCAL | PROXY_NEVER_MOVES)) != PROXY_NEVER_MOVES)
        return false;
    cpVect centre = cpBBCenter(box), from = p->vertices[p->vertex_count - 1];
    cpVect reach = {box.r - centre.x + p->radius + margin, box.t - centre.y + p->radius + margin};
    for (uint32_t i = 0; i < p->vertex_count; from = p->vertices[i++]) {
        cpVect outward = cpvrperp(cpvsub(p->vertices[i], from)), offset = cpvsub(centre, from);
        cpFloat rounding = 16 * DBL_EPSILON * (fabs(centre.x) + fabs(centre.y) + fabs(from.x) + fabs(from.y));
        if (cpvdot(offset, outward) >
            fabs(outward.x) * (reach.x + rounding) + fabs(outward.y) * (reach.y + rounding))
            return true;
    }
    return false;
}

#endif
