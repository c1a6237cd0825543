/* Which leaves two sets of trees do not have in common, at the cost of the nodes that they do not share. */
#ifndef WEFT_BROADPHASE_TREE_DIFF_H
#define WEFT_BROADPHASE_TREE_DIFF_H

#include "broadphase/tree.h"

typedef LIST(tree_child) child_list;

/* Zero is ready for use. */
typedef struct tree_diff {
    proxy_list only_in[2];

    /* Scratch. */
    child_list nodes[2], leaves[2], below;
} tree_diff;

/* Fills only_in, in no particular order. Each side has `count` trees. False when memory runs out. */
bool tree_diff_find(heap *h, tree_diff *d, const tree *first, const tree *second, size_t count);
void tree_diff_free(heap *h, tree_diff *d);

#endif
