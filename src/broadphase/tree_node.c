#include "broadphase/tree_node.h"

tree_node *node_new(heap *h) {
    tree_node *node = alloc_reserved(h, sizeof *node);
    node->cow = (cow_node){.count = {1}};
    for (unsigned slot = 0; slot < TREE_WIDTH; slot++) {
        node->levels[slot] = 0;
        node->expiries[slot] = NEVER;
        node->children[slot] = node_child(node); /* Rays may prefetch an empty slot's child. */
        slot_set_box(node, slot, empty_box());
    }
    return node;
}

static i32x4 lesser(i32x4 a, i32x4 b) {
    return f32x4_pick(a < b, a, b);
}

static short_tick node_expiry(const tree_node *node) {
    u32x4 low = node->expiry_lanes[0];
    u32x4 high = node->expiry_lanes[1];
    i32x4 low_never = low == NEVER;
    i32x4 high_never = high == NEVER;
    unsigned finite = f32x4_bits(low_never, high_never) ^ TREE_ALL_SLOTS;
    if (!finite)
        return NEVER;
    /* Ticks wrap, so they are compared as distances from one of them. NEVER stands in as that one. */
    short_tick origin = node->expiries[lowest_bit(finite)];
    i32x4 least = lesser((i32x4)(low - origin) & ~low_never, (i32x4)(high - origin) & ~high_never);
    least = lesser(least, __builtin_shufflevector(least, least, 2, 3, 0, 1));
    return origin + (short_tick)(least[0] < least[1] ? least[0] : least[1]);
}

tree_item node_item(tree_node *node, unsigned level) {
    return (tree_item){node_box(node), node_child(node), node_expiry(node), (uint8_t)level};
}

tree_item entry_item(tree_entry entry) {
    cpBB bb = entry.box;
    f32x4 box = {(float)bb.l, (float)bb.b, (float)-bb.r, (float)-bb.t};
    i32x4 too_high = {(cpFloat)box[0] > bb.l, (cpFloat)box[1] > bb.b, (cpFloat)box[2] > -bb.r,
                      (cpFloat)box[3] > -bb.t};
    /* The next float down has the next lower bits, or the next higher if the float is negative. */
    i32x4 negative = (i32x4)box < 0;
    box = (f32x4)((i32x4)box - (-too_high & (negative | 1)));
    tree_child child = {(unsigned char *)entry.leaf + leaf_kind(entry.leaf)};
    return (tree_item){box_clamped(box), child, shortened(entry.expiry), 0};
}

static void release(heap *h, tree_child child) {
    if (kind_of(child) != CHILD_NODE) {
        proxy_release(h, as_leaf(child));
        return;
    }
    tree_node *node = as_node(child);
    if (--node->cow.count.refs)
        return;
    for (unsigned owned = cow_retire(&node->cow); owned; owned &= owned - 1)
        release(h, node->children[lowest_bit(owned)]);
    heap_free(h, node, sizeof *node);
}

tree tree_retain(tree t) {
    if (t.root)
        t.root->cow.count.refs++;
    return t;
}

void tree_release(heap *h, tree *t) {
    if (t->root)
        release(h, node_child(t->root));
    *t = (tree){0};
}
