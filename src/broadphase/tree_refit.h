/* A tree whose leaves all move in every tick. Replacing them one by one would cost ten times what it costs to
 * give every node new boxes in one pass, and to build the tree anew once those passes have made the tree
 * poor.
 *
 * The leaves are numbered: each is a rigid body's proxy, and has a `place`. */
#ifndef WEFT_BROADPHASE_TREE_REFIT_H
#define WEFT_BROADPHASE_TREE_REFIT_H

#include "broadphase/tree_node.h"

/* A node, with numbers in place of its pointers. */
typedef struct indexed_node {
    const tree_node *node;
    uint32_t links[TREE_WIDTH]; /* A leaf's place, or a node's index. */
    uint32_t end;               /* The index after the last node below this one. */
    uint8_t leaves;             /* A bit for each slot that holds a leaf, */
    uint8_t marked;             /* for each of those that is marked, */
    uint8_t unmarked;           /* and for each slot with an unmarked leaf in it or below it. */
} indexed_node;

/* A tree's nodes, in preorder. The index is valid until the tree next changes by any other call. */
typedef LIST(indexed_node) tree_index;

/* By place. */
typedef struct leaf_boxes {
    const f32x4 *boxes;
    const bool *marks;
} leaf_boxes;

/* Gives each leaf its box, and brings the index up to date. The index must be valid, or else empty. False
 * when memory runs out, and then the tree can only be released. */
bool tree_refit(heap *h, tree *t, leaf_boxes leaves, tree_index *index);

/* Two places, the lower in the high half. */
typedef uint64_t place_pair;

enum { PAIR_BATCH = 256 };

/* Where a search puts what it finds. `flush` must empty the batch. */
typedef struct pair_batch {
    void (*flush)(struct pair_batch *batch);
    size_t count;
    place_pair pairs[PAIR_BATCH];
} pair_batch;

/* Finds the leaves whose boxes meet those of one node's marked leaves. Over all nodes, that gives each pair
 * with a marked leaf once. Returns how many nodes were visited. For any thread. */
size_t tree_find_pairs(const tree_index *index, uint32_t own, pair_batch *out);

#endif
