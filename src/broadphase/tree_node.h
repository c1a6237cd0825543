/* The trees' node: eight slots in four cache lines, of which a query reads three.
 *
 * A box is the f32x4 (left, bottom, -right, -top). So a union is one minimum, every side rounds the same way,
 * and a box of infinities is empty: it meets nothing, and a query need not ask which slots are in use.
 *
 * A slot holds a leaf or a node. A child keeps its slot for as long as it is in the node, and the node keeps
 * no order among its slots, so an edit writes only what it changes and a copy can go on borrowing the
 * rest. */
#ifndef WEFT_BROADPHASE_TREE_NODE_H
#define WEFT_BROADPHASE_TREE_NODE_H

#include "broadphase/tree.h"
#include "platform/f32x4.h"

#include <math.h>
#include <string.h>

enum {
    TREE_WIDTH = 8,
    TREE_ALL_SLOTS = (1 << TREE_WIDTH) - 1,
    TREE_MAX_LEVEL = 127, /* A bulk build stays below 72, and 2^64 edits add at most 42: see tree.c. */
};

/* Kept in the low bits of a child's address, so that a ray can choose its next step without a cache miss. No
 * node holds CHILD_END, which marks the bottom of a ray's stack. */
typedef enum child_kind { CHILD_NODE, CHILD_CIRCLE, CHILD_OUTLINE, CHILD_END, CHILD_KINDS } child_kind;

/* Twice the tick, wrapped round; or NEVER, which is odd. */
typedef uint32_t short_tick;
enum { NEVER = 1 };

struct tree_node {
    cow_node cow;
    uint8_t levels[TREE_WIDTH]; /* 0 for a leaf. A node's is above those of its children, by one or more. */
    union {
        short_tick expiries[TREE_WIDTH]; /* The earliest expiry in each slot. */
        u32x4 expiry_lanes[2];
    };
    tree_child children[TREE_WIDTH];
    union {
        float sides[4][TREE_WIDTH];
        f32x4 side_lanes[4][2];
    };
};

_Static_assert(sizeof(tree_node) == (size_t)4 * CACHE_LINE, "a node is whole cache lines");

/* What a slot holds, while that child is out of its node. */
typedef struct tree_item {
    f32x4 box;
    tree_child child;
    short_tick expiry;
    uint8_t level;
} tree_item;

/* The way down to a slot: slots[i] is the one taken in nodes[i], for i up to and including depth. */
typedef struct tree_path {
    unsigned depth;
    uint8_t slots[TREE_MAX_LEVEL];
    tree_node *nodes[TREE_MAX_LEVEL];
} tree_path;

static inline child_kind kind_of(tree_child child) {
    return (child_kind)((uintptr_t)child.tagged % CHILD_KINDS);
}

static inline tree_node *as_node(tree_child child) {
    return (tree_node *)child.tagged;
}

static inline proxy *as_leaf(tree_child child) {
    return (proxy *)(child.tagged - kind_of(child));
}

static inline counted *count_of(tree_child child) {
    return (counted *)(child.tagged - kind_of(child));
}

static inline tree_child node_child(tree_node *node) {
    return (tree_child){(unsigned char *)node};
}

static inline child_kind leaf_kind(const proxy *leaf) {
    return leaf->vertex_count == 1 ? CHILD_CIRCLE : CHILD_OUTLINE;
}

static inline f32x4 empty_box(void) {
    return f32x4_of(INFINITY);
}

/* In the plane, a line's chance of crossing a box is in proportion to the half perimeter. */
static inline float box_half_perimeter(f32x4 box) {
    f32x4 extents = box + f32x4_swap_halves(box);
    return -(extents[0] + extents[1]);
}

/* Twice the centre, in lanes 0 and 1. */
static inline f32x4 box_middle(f32x4 box) {
    return box - f32x4_swap_halves(box);
}

/* Far beyond any coordinate, yet sums of sides stay finite. */
static inline f32x4 box_clamped(f32x4 box) {
    return f32x4_max(f32x4_min(box, f32x4_of(1e25F)), f32x4_of(-1e25F));
}

/* The limits, for slots_overlapping, on the sides of a box that meets bb. Rounding keeps order, so any
 * rounding will do. */
static inline f32x4 box_limits(cpBB bb) {
    return box_clamped((f32x4){(float)bb.r, (float)bb.t, (float)-bb.l, (float)-bb.b});
}

/* The same, for a box in the trees' own form. */
static inline f32x4 box_as_limits(f32x4 box) {
    return -f32x4_swap_halves(box);
}

static inline cpBB box_bounds(f32x4 box) {
    return (cpBB){(cpFloat)box[0], (cpFloat)box[1], (cpFloat)-box[2], (cpFloat)-box[3]};
}

static inline unsigned slots_overlapping(const tree_node *node, f32x4 limits) {
    i32x4 met[2];
    for (int half = 0; half < 2; half++) {
        met[half] = (node->side_lanes[0][half] <= limits[0]) & (node->side_lanes[1][half] <= limits[1]) &
                    (node->side_lanes[2][half] <= limits[2]) & (node->side_lanes[3][half] <= limits[3]);
    }
    return f32x4_bits(met[0], met[1]);
}

static inline f32x4 slot_box(const tree_node *node, unsigned slot) {
    return (f32x4){node->sides[0][slot], node->sides[1][slot], node->sides[2][slot], node->sides[3][slot]};
}

static inline void slot_set_box(tree_node *node, unsigned slot, f32x4 box) {
    node->sides[0][slot] = box[0];
    node->sides[1][slot] = box[1];
    node->sides[2][slot] = box[2];
    node->sides[3][slot] = box[3];
}

static inline tree_item slot_item(const tree_node *node, unsigned slot) {
    return (tree_item){slot_box(node, slot), node->children[slot], node->expiries[slot], node->levels[slot]};
}

/* The node takes over a count on the item's child. */
static inline void slot_fill(tree_node *node, unsigned slot, tree_item item) {
    slot_set_box(node, slot, item.box);
    node->children[slot] = item.child;
    node->expiries[slot] = item.expiry;
    node->levels[slot] = item.level;
    node->cow.present |= (uint16_t)(1U << slot);
}

static inline void node_add(tree_node *node, tree_item item) {
    slot_fill(node, lowest_bit(~(unsigned)node->cow.present), item);
}

/* Empties a slot of an exclusive node. The caller takes over the count on its child. */
static inline tree_item slot_take(tree_node *node, unsigned slot) {
    tree_item item = slot_item(node, slot);
    cow_claim(&node->cow, slot, count_of(item.child));
    node->cow.present &= (uint16_t) ~(1U << slot);
    node->expiries[slot] = NEVER;
    slot_set_box(node, slot, empty_box());
    return item;
}

static inline short_tick shortened(weft_tick tick) {
    return tick == WEFT_FOREVER ? NEVER : (short_tick)tick << 1;
}

/* Right while the two are within 2^30 ticks of each other. */
static inline int32_t ticks_after(short_tick tick, short_tick origin) {
    return (int32_t)(tick - origin) / 2;
}

static inline short_tick earlier(short_tick a, short_tick b) {
    short_tick take_b = (a & NEVER) | (~b & NEVER & (b - a) >> 31);
    return a ^ ((a ^ b) & -take_b);
}

static inline f32x4 node_box(const tree_node *node) {
    const f32x4(*sides)[2] = node->side_lanes;
    return f32x4_least_of_each(f32x4_min(sides[0][0], sides[0][1]), f32x4_min(sides[1][0], sides[1][1]),
                               f32x4_min(sides[2][0], sides[2][1]), f32x4_min(sides[3][0], sides[3][1]));
}

/* The node itself if the caller alone holds it, and else a copy. Each is one small unit of work for the heap.
 */
static inline tree_node *node_exclusive(heap *h, tree_node *node) {
    if (node->cow.count.refs == 1)
        return node;
    tree_node *copy = alloc_reserved(h, sizeof *copy);
    memcpy(copy, node, sizeof *copy);
    cow_copied(&copy->cow, &node->cow, node->cow.present);
    return copy;
}

static inline tree_node *node_exclusive_child(heap *h, tree_node *node, unsigned slot) {
    tree_node *child = as_node(node->children[slot]);
    cow_claim(&node->cow, slot, &child->cow.count);
    child = node_exclusive(h, child);
    node->children[slot] = node_child(child);
    return child;
}

/* With no slot in use, and one count for the caller. */
tree_node *node_new(heap *h) __attribute__((returns_nonnull));
/* A node as its parent would hold it. */
tree_item node_item(tree_node *node, unsigned level);
/* Shares a full, exclusive node's items, and one more, with the node that is returned. Each gets three or
 * more. */
tree_node *node_split(heap *h, tree_node *node, tree_item extra);
/* Takes no count on the leaf. */
tree_item entry_item(tree_entry entry);
/* False if the leaf is not in the tree with a box that holds within. */
bool tree_locate(const tree *t, const proxy *leaf, cpVect within, tree_path *path);

#endif
