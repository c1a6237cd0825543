/* A search by box that allocates nothing, so workers may make one. */
#ifndef WEFT_BROADPHASE_TREE_WALK_H
#define WEFT_BROADPHASE_TREE_WALK_H

#include "broadphase/tree_node.h"

enum { TREE_WALK_ROOM = (TREE_WIDTH - 1) * TREE_MAX_LEVEL + 2 };

typedef struct tree_walk {
    /* The leaf that tree_walk_next has found. */
    const tree_node *node;
    unsigned slot;

    unsigned slots; /* Of that node, still to be seen. */
    f32x4 limits;
    size_t waiting;
    const tree_node *pending[TREE_WALK_ROOM];
} tree_walk;

static inline void tree_walk_start(tree_walk *walk, const tree *t, f32x4 box) {
    walk->slots = 0;
    walk->limits = box_as_limits(box);
    walk->pending[0] = t->root;
    walk->waiting = t->root != NULL;
}

/* The next leaf whose box meets the walk's. NULL after the last. */
static inline proxy *tree_walk_next(tree_walk *walk) {
    for (;;) {
        while (walk->slots) {
            walk->slot = lowest_bit(walk->slots);
            walk->slots &= walk->slots - 1;
            tree_child child = walk->node->children[walk->slot];
            if (kind_of(child) != CHILD_NODE)
                return as_leaf(child);
            walk->pending[walk->waiting++] = as_node(child);
        }
        if (!walk->waiting)
            return NULL;
        walk->node = walk->pending[--walk->waiting];
        walk->slots = slots_overlapping(walk->node, walk->limits);
    }
}

#endif
