/* Where two hulls touch: one point, or the two ends of a stretch that their sides share.
 *
 * cpCollide would need a cpShape for each proxy, and has inputs that it warns of or aborts on. This rests
 * on the kernel that queries use, and has none. */
#ifndef WEFT_GEOMETRY_MANIFOLD_H
#define WEFT_GEOMETRY_MANIFOLD_H

#include "geometry/impact.h"

typedef struct manifold {
    cpVect normal;        /* From b to a. */
    cpFloat distance;     /* The least. Negative in an overlap. */
    cpVect points[2];     /* On b's surface, in order along cpvperp(normal). */
    cpFloat distances[2]; /* To a's surface. */
    bool used[2];         /* An end keeps its number when the other lifts off, and so keeps its impulse. */
} manifold;

/* a is moved by shift. False if they are farther apart than within; ends farther than keep are not used. */
bool manifold_find(const hull *a, cpVect shift, const hull *b, cpFloat within, cpFloat keep, manifold *out);

static inline cpVect manifold_middle(const manifold *p) {
    return p->used[0] && p->used[1] ? cpvlerp(p->points[0], p->points[1], 0.5) : p->points[p->used[1]];
}

#endif
