#include "broadphase/tree_node.h"

tree_node *node_new(heap *h) {
    tree_node *node = heap_take(h, sizeof *node);
    node->cow = (cow_node){.count = {1}};
    for (unsigned slot = 0; slot < TREE_WIDTH; slot++) {
        node->levels[slot] = 0;
        node->expiries[slot] = NEVER;
        node->children[slot] = node_child(node); /* Rays may prefetch it. */
        slot_set_box(node, slot, empty_box());
    }
    return node;
}

static quad_int lesser(quad_int a, quad_int b) {
    return quad_pick(a < b, a, b);
}

static short_tick node_expiry(const tree_node *node) {
    quad_word low = node->expiry_quads[0];
    quad_word high = node->expiry_quads[1];
    quad_int low_never = low == NEVER;
    quad_int high_never = high == NEVER;
    unsigned finite = quad_bits(low_never, high_never) ^ TREE_ALL_SLOTS;
    if (!finite)
        return NEVER;
    /* Ticks wrap, so they are compared as distances from one of them. NEVER stands in as that one. */
    short_tick origin = node->expiries[lowest_bit(finite)];
    quad_int least = lesser((quad_int)(low - origin) & ~low_never, (quad_int)(high - origin) & ~high_never);
    least = lesser(least, __builtin_shufflevector(least, least, 2, 3, 0, 1));
    return origin + (short_tick)(least[0] < least[1] ? least[0] : least[1]);
}

tree_item node_item(tree_node *node, unsigned level) {
    return (tree_item){node_box(node), node_child(node), node_expiry(node), (uint8_t)level};
}

tree_item entry_item(tree_entry entry) {
    cpBB bb = entry.box;
    quad box = {(float)bb.l, (float)bb.b, (float)-bb.r, (float)-bb.t};
    quad_int too_high = {(cpFloat)box[0] > bb.l, (cpFloat)box[1] > bb.b, (cpFloat)box[2] > -bb.r,
                         (cpFloat)box[3] > -bb.t};
    /* The next float down has the next lower bits, or the next higher if it is negative. */
    quad_int negative = (quad_int)box < 0;
    box = (quad)((quad_int)box - (-too_high & (negative | 1)));
    tree_child child = {(unsigned char *)entry.leaf + leaf_kind(entry.leaf)};
    return (tree_item){box_clamped(box), child, shortened(entry.expiry), 0};
}

static void release(heap *h, tree_child child) {
    if (kind_of(child) != CHILD_NODE) {
        collider_release(h, as_leaf(child));
        return;
    }
    tree_node *node = as_node(child);
    if (--node->cow.count.refs)
        return;
    for (unsigned owned = cow_retire(&node->cow); owned; owned &= owned - 1)
        release(h, node->children[lowest_bit(owned)]);
    heap_give(h, node, sizeof *node);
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
