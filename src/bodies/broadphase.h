/* All that a query reads: the trees, and the states that place their leaves, at the start of one tick. A copy
 * costs four reference counts, and workers may read a copy while the logic thread changes the layer. */
#ifndef WEFT_BODIES_BROADPHASE_H
#define WEFT_BODIES_BROADPHASE_H

#include "bodies/body_state.h"
#include "broadphase/tree.h"

typedef struct broadphase {
    tree still;   /* Static bodies. */
    tree moving;  /* Lazy bodies, sleepers, and the host's shapes. */
    tree awake;   /* Rigid bodies that are awake. */
    table states; /* Read only the trajectories: this table holds no count on the bodies. */
    weft_tick tick;
} broadphase;

static inline broadphase broadphase_empty(weft_tick tick) {
    return (broadphase){.states = table_empty(&table_of_pages), .tick = tick};
}

static inline broadphase broadphase_retain(broadphase view) {
    return (broadphase){tree_retain(view.still), tree_retain(view.moving), tree_retain(view.awake),
                        table_retain(view.states), view.tick};
}

/* Leaves the view empty, at the same tick. */
static inline void broadphase_release(heap *h, broadphase *view) {
    tree_release(h, &view->still);
    tree_release(h, &view->moving);
    tree_release(h, &view->awake);
    table_release(h, &view->states);
}

/* Puts in out the leaves of all the trees whose boxes meet box. False when memory runs out. */
static inline bool broadphase_collect(heap *h, const broadphase *view, cpBB box, proxy_list *out) {
    out->count = 0;
    return tree_collect(h, &view->moving, box, out) && tree_collect(h, &view->still, box, out) &&
           (!view->awake.root || tree_collect(h, &view->awake, box, out));
}

#endif
