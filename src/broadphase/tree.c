/* Single edits.
 *
 * The tree grows as a B-tree does: a full node splits in two and hands one half to its parent, so no order of
 * insertion can make the tree deep. Unlike a B-tree, this tree leaves out nodes of one child, so a slot may
 * skip levels. That lets the tree take any shape that the bulk builder finds, and lets a huge or remote box
 * stay near the root instead of swelling every node on a path to the bottom.
 *
 * A split leaves at most six items in a node, so it takes three splits on one level to cause one on the next,
 * and n edits add about log3(n) levels. Only a box that stays near the root escapes that count, and a tree of
 * TALL_LEVEL or more lets no new box stay there.
 *
 * Quality lasts under churn because whatever has gone any distance enters again from the root, and so do the
 * items of a node that is underfull. Where two nodes overlap, one gets all new leaves, and the other
 * empties. */
#include "broadphase/tree_node.h"

enum {
    /* Emptier nodes are dissolved. Every query pays for gaps above the bottom, so fewer are allowed there. */
    FEWEST_AT_BOTTOM = 2,
    FEWEST_ABOVE = 4,
    TALL_LEVEL = 12, /* Nodes of five children reach it with 200 million leaves. */
    NO_SLOT = TREE_WIDTH,
};

/* An item stays at its level if it would make a child this many times as large. */
static const float MOST_CHILD_GROWTH = 2;

static void make_path_exclusive(heap *h, tree *t, tree_path *path) {
    path->nodes[0] = t->root = node_exclusive(h, t->root);
    for (unsigned i = 0; i < path->depth; i++)
        path->nodes[i + 1] = node_exclusive_child(h, path->nodes[i], path->slots[i]);
}

static void free_emptied(heap *h, tree_node *node) {
    cow_retire(&node->cow);
    heap_free(h, node, sizeof *node);
}

static tree_item paired(heap *h, tree_item a, tree_item b, unsigned level) {
    tree_node *node = node_new(h);
    slot_fill(node, 0, a);
    slot_fill(node, 1, b);
    return (tree_item){f32x4_min(a.box, b.box), node_child(node), earlier(a.expiry, b.expiry),
                       (uint8_t)level};
}

/* Brings a slot up to date with the node in it. False if the slot was up to date already. */
static bool refit_slot(tree_node *node, unsigned slot) {
    tree_item item = node_item(as_node(node->children[slot]), 0);
    i32x4 moved = item.box != slot_box(node, slot);
    if (!f32x4_bits(moved, moved) && item.expiry == node->expiries[slot])
        return false;
    slot_set_box(node, slot, item.box);
    node->expiries[slot] = item.expiry;
    return true;
}

static void refit_above(const tree_path *path, unsigned depth) {
    while (depth > 0 && refit_slot(path->nodes[depth - 1], path->slots[depth - 1]))
        depth--;
}

/* The slot where a box adds least to the tree's half perimeter. A leaf costs the whole half perimeter of the
 * pair. A node costs its growth and a little of its size, so that a few huge leaves do not draw in everything
 * that they cover.
 */
static unsigned cheapest_slot(const tree_node *node, f32x4 box) {
    f32x4 costs[2];
#pragma GCC unroll 2
    for (size_t half = 0; half < 2; half++) {
        f32x4 growths[4];
        f32x4 sides[4];
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++) {
            sides[i] = node->side_lanes[i][half];
            growths[i] = f32x4_max(sides[i] - box[i], f32x4_of(0));
        }
        f32x4 minus_half_perimeter = (sides[0] + sides[2]) + (sides[1] + sides[3]);
        f32x4 share = (f32x4)f32x4_pick(f32x4_of_bytes(&node->levels[4 * half]) == 0, (i32x4)f32x4_of(1),
                                        (i32x4)f32x4_of(0.005F));
        /* An empty slot's growth is infinite. */
        costs[half] =
            ((growths[0] + growths[1]) + (growths[2] + growths[3])) + f32x4_abs(minus_half_perimeter) * share;
    }
    f32x4 least = f32x4_least(f32x4_min(costs[0], costs[1]));
    return lowest_bit(f32x4_bits(costs[0] == least, costs[1] == least));
}

static unsigned level_at(const tree *t, const tree_path *path, unsigned depth) {
    return depth ? path->nodes[depth - 1]->levels[path->slots[depth - 1]] : t->level;
}

/* Puts an item in the path's last node, where the last slot is its nearest sibling or NO_SLOT. The slots
 * above already cover the item. */
static void place_item(heap *h, tree *t, const tree_path *path, tree_item item) {
    for (unsigned depth = path->depth;; depth--) {
        tree_node *node = path->nodes[depth];
        unsigned sibling = path->slots[depth];
        unsigned level = level_at(t, path, depth);
        bool can_pair = sibling != NO_SLOT && level > item.level + 1U;
        if (node->cow.present != TREE_ALL_SLOTS && (!can_pair || t->level < TALL_LEVEL)) {
            node_add(node, item);
            return;
        }
        if (can_pair) {
            slot_fill(node, sibling, paired(h, slot_take(node, sibling), item, item.level + 1U));
            return;
        }
        item = node_item(node_split(h, node, item), level);
        if (depth == 0) {
            t->root = as_node(paired(h, node_item(node, level), item, ++t->level).child);
            return;
        }
        refit_slot(path->nodes[depth - 1], path->slots[depth - 1]);
    }
}

/* The item's level is below the root's. The tree takes over a count on its child. */
static void insert_item(heap *h, tree *t, tree_item item) {
    tree_path path;
    tree_node *node = t->root = node_exclusive(h, t->root);
    unsigned level = t->level;
    for (path.depth = 0;; path.depth++) {
        path.nodes[path.depth] = node;
        path.slots[path.depth] = NO_SLOT;
        if (level == item.level + 1U || !node->cow.present)
            break;
        /* Near the root, one child nearly always holds the box already. */
        unsigned holders = level > 2 ? slots_overlapping(node, item.box) : 0;
        unsigned slot = lowest_bit(holders | 1U << (TREE_WIDTH - 1));
        if (holders != 1U << slot || node->levels[slot] != level - 1) {
            slot = cheapest_slot(node, item.box);
            if (node->levels[slot] <= item.level) {
                path.slots[path.depth] = (uint8_t)slot;
                break;
            }
            f32x4 box = slot_box(node, slot);
            f32x4 grown = f32x4_min(box, item.box);
            if (box_half_perimeter(grown) > MOST_CHILD_GROWTH * box_half_perimeter(box) &&
                t->level < TALL_LEVEL)
                break;
            slot_set_box(node, slot, grown);
        }
        level = node->levels[slot];
        node->expiries[slot] = earlier(node->expiries[slot], item.expiry);
        path.slots[path.depth] = (uint8_t)slot;
        node = node_exclusive_child(h, node, slot);
    }
    place_item(h, t, &path, item);
}

static bool is_underfull(const tree *t, const tree_path *path, unsigned depth) {
    unsigned rest = path->nodes[depth]->cow.present;
    for (int i = level_at(t, path, depth) > 1 ? FEWEST_ABOVE : FEWEST_AT_BOTTOM; i > 1; i--)
        rest &= rest - 1;
    return !rest;
}

/* Takes the path's node at depth out of the tree, with any ancestors that this empties. */
static void dissolve(heap *h, tree *t, const tree_path *path, unsigned depth) {
    tree_item orphans[FEWEST_ABOVE];
    unsigned count = 0;
    tree_node *node = path->nodes[depth];
    while (node->cow.present)
        orphans[count++] = slot_take(node, lowest_bit(node->cow.present));
    for (; depth > 0 && !path->nodes[depth]->cow.present; depth--)
        free_emptied(h, as_node(slot_take(path->nodes[depth - 1], path->slots[depth - 1]).child));
    refit_above(path, depth);
    while (count)
        insert_item(h, t, orphans[--count]);
}

/* Drops the root while the root is empty, or holds only a node. */
static void lower_root(heap *h, tree *t) {
    for (;;) {
        unsigned present = t->root->cow.present;
        if (!present) {
            tree_release(h, t);
            return;
        }
        if ((present & (present - 1)) || !t->root->levels[lowest_bit(present)])
            return;
        tree_node *root = node_exclusive(h, t->root);
        tree_item only = slot_take(root, lowest_bit(present));
        free_emptied(h, root);
        t->root = as_node(only.child);
        t->level = only.level;
    }
}

/* After a leaf was taken from the end of the path. Dissolves one node at most, which bounds the work. */
static void rebalance(heap *h, tree *t, const tree_path *path) {
    refit_above(path, path->depth);
    unsigned depth = path->depth;
    while (depth > 0 && !is_underfull(t, path, depth))
        depth--;
    if (depth > 0)
        dissolve(h, t, path, depth);
    lower_root(h, t);
}

void tree_insert(heap *h, tree *t, tree_entry entry) {
    if (!t->root) {
        *t = (tree){.level = 1};
        t->root = node_new(h);
    }
    entry.leaf->count.refs++;
    t->count++;
    insert_item(h, t, entry_item(entry));
}

/* Leaves the leaf's slot empty, at the end of an exclusive path, and returns the box that it had. */
static f32x4 drop_leaf(heap *h, tree *t, tree_path *path) {
    make_path_exclusive(h, t, path);
    tree_item item = slot_take(path->nodes[path->depth], path->slots[path->depth]);
    proxy_release(h, as_leaf(item.child));
    return item.box;
}

void tree_remove(heap *h, tree *t, const proxy *leaf, cpVect within) {
    tree_path path;
    if (!tree_locate(t, leaf, within, &path))
        return;
    drop_leaf(h, t, &path);
    t->count--;
    rebalance(h, t, &path);
}

/* Whether each side stays in its cell of a grid about as coarse as the box is large. Unlike a limit on each
 * step, this notices a box that creeps. */
static bool barely_moved(f32x4 before, f32x4 after) {
    f32x4 cell = (f32x4)((i32x4)f32x4_of(box_half_perimeter(before) + 1e-9F) & 0x7F800000);
    /* Adding this rounds to a multiple of half the cell. The odd part keeps round numbers off the lines. */
    f32x4 rounder = cell * 0x1.8p22F;
    f32x4 offset = cell * 0.1F;
    i32x4 moved = (before + offset) + rounder != (after + offset) + rounder;
    return !f32x4_bits(moved, moved);
}

/* True, for example, when a body stops. The new box can then only shrink the nodes above it. */
static bool lies_within(f32x4 inner, f32x4 outer) {
    i32x4 beyond = inner < outer;
    return !f32x4_bits(beyond, beyond);
}

void tree_replace(heap *h, tree *t, const proxy *old, cpVect within, tree_entry entry) {
    tree_path path;
    if (!tree_locate(t, old, within, &path)) {
        tree_insert(h, t, entry);
        return;
    }
    tree_item item = entry_item(entry);
    entry.leaf->count.refs++;
    f32x4 before = drop_leaf(h, t, &path);
    if (barely_moved(before, item.box) || lies_within(item.box, before) || t->count == 1) {
        slot_fill(path.nodes[path.depth], path.slots[path.depth], item);
        refit_above(&path, path.depth);
        return;
    }
    rebalance(h, t, &path);
    insert_item(h, t, item);
}
