/* What lies along an awake shape's path, and ways to change that path. Shared by continuous.c and cores.c. */
#ifndef WEFT_RIGID_OBSTACLES_H
#define WEFT_RIGID_OBSTACLES_H

#include "rigid/shape_pair.h"

typedef struct obstacle {
    const proxy *proxy;          /* NULL for none. */
    uint32_t shape, other_shape; /* other_shape may be NOT_AWAKE. */
    cpFloat time;
} obstacle;

typedef struct obstacle_search {
    rigid *rigid;
    void (*meet)(struct obstacle_search *search, obstacle found);
    bool skips_awake, skips_outsiders;
    /* After lazy motion, the trees have a lazy body only at the end of its path. This is the farthest that a
     * lazy body may have travelled. */
    cpFloat lazy_travel;
} obstacle_search;

/* Calls `meet` for each solid shape near the path. The order depends on the trees, but the set of shapes does
 * not. */
void search_along_path(obstacle_search *s, uint32_t shape);
/* Whether an outsider is one of those shapes. `path` is the shape's box. */
bool may_meet_outsider(const rigid *r, uint32_t shape, f32x4 path, const proxy *other);

/* `room` must outlast the pair. */
void place_obstacle(const rigid *r, const obstacle *o, faced_hull_room *room, shape_pair *out);
/* By time, and then by the shapes' ids and indices. Any obstacle comes before none. */
bool obstacle_before(const obstacle *x, const obstacle *y);

/* Once lazy motion has gone on, a lazy body's path is known, and the body has bumped whatever it ran into. */
static inline bool is_after_lazy(const rigid *r) {
    return r->solved;
}

/* For a pair with a one-way shape: whether the pair is solid to a hit along this normal. */
bool is_held_by_one_way(const rigid *r, const shape_pair *p, cpFloat start_separation, cpVect normal);
/* The normal of a manifold at the time `from`, turned with its face to the tick's end. */
cpVect final_normal(const swept_pair *s, const manifold *m, cpFloat from);

/* From `time` on, the body keeps its pose relative to the pair's `b`. */
void ride_on_obstacle(awake_body *b, const swept_pair *s, cpFloat time);
/* Call this when a body's travel has been changed from `old_travel`. False when memory runs out. */
bool note_cut_path(rigid *r, awake_body *b, cpVect old_travel);

/* cores.c */
/* For any thread. Whether a shape's path would take the core of the smaller of the two bodies into the
 * other. */
bool breaches_core(const rigid *r, const obstacle *o);
/* Changes paths until no core is breached. Starts from the bodies in r->guarded, and appends the changed
 * bodies to r->queue. */
bool guard_cores(rigid *r, cpFloat lazy_travel);

#endif
