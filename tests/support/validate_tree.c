#include "support/validate_tree.h"

#include "broadphase/tree_node.h"

static const char *slot_validate(tree_item item, short_tick now, size_t *leaves);

static const char *node_validate(const tree_node *node, unsigned level, short_tick now, size_t *leaves) {
    if (!node->cow.present || (node->cow.borrowed & ~node->cow.present))
        return "a node is empty, or borrows an empty slot";
    if (node->cow.borrowed && (!node->cow.older || node->cow.older->newer != &node->cow))
        return "a node borrows from no older node";
    const char *problem = NULL;
    for (unsigned slot = 0; slot < TREE_WIDTH && !problem; slot++) {
        tree_item item = slot_item(node, slot);
        if (node->cow.present >> slot & 1)
            problem =
                item.level < level ? slot_validate(item, now, leaves) : "a child is not below its parent";
        else if (item.expiry != NEVER || box_half_perimeter(item.box) != -INFINITY)
            problem = "an empty slot has a box or an expiry";
    }
    return problem;
}

static const char *slot_validate(tree_item item, short_tick now, size_t *leaves) {
    if (!count_of(item.child)->refs)
        return "a child has no count";
    if (kind_of(item.child) != (item.level ? CHILD_NODE : leaf_kind(as_leaf(item.child))))
        return "a child is of the wrong kind";
    if (!item.level) {
        ++*leaves;
        if (item.expiry != NEVER && ticks_after(item.expiry, now) > 1 << 20)
            return "an expiry is too far ahead";
        return box_half_perimeter(item.box) >= 0 ? NULL : "a leaf's box is inside out";
    }
    tree_item truth = node_item(as_node(item.child), item.level);
    i32x4 differs = truth.box != item.box;
    if (f32x4_bits(differs, differs))
        return "a box is not the union of those below it";
    if (truth.expiry != item.expiry)
        return "an expiry is not the earliest of those below it";
    return node_validate(as_node(item.child), item.level, now, leaves);
}

const char *tree_validate(const tree *t, weft_tick now) {
    size_t leaves = 0;
    const char *problem = t->root ? node_validate(t->root, t->level, shortened(now), &leaves) : NULL;
    return problem || leaves == t->count ? problem : "the count is not the number of leaves";
}
