#include "broadphase/tree_refit.h"

#include "broadphase/tree_walk.h"

typedef struct refit {
    heap *heap;
    leaf_boxes leaves;
    tree_index *index;
    bool indexed; /* The index has the leaves' places already. */
    uint32_t next;
} refit;

static void number_leaves(indexed_node *entry, const tree_node *node) {
    entry->leaves = 0;
    for (unsigned slots = node->cow.present; slots; slots &= slots - 1) {
        unsigned slot = lowest_bit(slots);
        if (node->levels[slot])
            continue;
        entry->leaves |= (uint8_t)(1U << slot);
        entry->links[slot] = proxy_rigid_part(as_leaf(node->children[slot]))->place;
    }
}

/* node is exclusive. */
static bool refit_node(refit *r, tree_node *node) {
    uint32_t own = r->next++;
    if (!r->indexed) {
        if (!list_reserve(r->heap, r->index, r->next))
            return false;
        number_leaves(&r->index->items[own], node);
    }
    unsigned leaves = r->index->items[own].leaves, marked = 0;
    for (unsigned slots = leaves; slots; slots &= slots - 1) {
        unsigned slot = lowest_bit(slots);
        uint32_t place = r->index->items[own].links[slot];
        slot_set_box(node, slot, r->leaves.boxes[place]);
        marked |= (unsigned)r->leaves.marks[place] << slot;
    }
    unsigned unmarked = leaves & ~marked;
    for (unsigned slots = node->cow.present & ~leaves; slots; slots &= slots - 1) {
        unsigned slot = lowest_bit(slots);
        uint32_t below = r->index->items[own].links[slot] = r->next;
        if (!heap_ready(r->heap))
            return false;
        tree_node *child = node_exclusive_child(r->heap, node, slot);
        if (!refit_node(r, child))
            return false;
        slot_set_box(node, slot, node_box(child));
        unmarked |= (unsigned)(r->index->items[below].unmarked != 0) << slot;
    }
    indexed_node *entry = &r->index->items[own];
    entry->node = node;
    entry->end = r->next;
    entry->marked = (uint8_t)marked;
    entry->unmarked = (uint8_t)unmarked;
    return true;
}

bool tree_refit(heap *h, tree *t, leaf_boxes leaves, tree_index *index) {
    refit r = {h, leaves, index, .indexed = index->count > 0};
    index->count = 0;
    if (!t->root)
        return true;
    if (!heap_ready(h) || !refit_node(&r, t->root = node_exclusive(h, t->root)))
        return false;
    index->count = r.next;
    return true;
}

/* Pairs one leaf with some of a node's. */
static inline void add_pairs(pair_batch *out, uint32_t place, const indexed_node *own, unsigned slots) {
    if (out->count > PAIR_BATCH - TREE_WIDTH)
        out->flush(out);
    size_t count = out->count;
    for (; slots; slots &= slots - 1) {
        uint32_t other = own->links[lowest_bit(slots)];
        uint32_t low = place < other ? place : other;
        out->pairs[count++] = (place_pair)low << 32 | (place ^ other ^ low);
    }
    out->count = count;
}

/* A pair of marked leaves is found from the one that comes first in the index. */
size_t tree_find_pairs(const tree_index *index, uint32_t own_index, pair_batch *out) {
    const indexed_node *nodes = index->items, *own = &nodes[own_index];
    f32x4 box = empty_box();
    for (unsigned slots = own->marked; slots; slots &= slots - 1)
        box = f32x4_min(box, slot_box(own->node, lowest_bit(slots)));
    f32x4 limits = box_as_limits(box);

    uint32_t pending[TREE_WALK_ROOM];
    pending[0] = 0;
    size_t visits = 0;
    for (size_t waiting = 1; waiting; visits++) {
        uint32_t at = pending[--waiting];
        const indexed_node *entry = &nodes[at];
        unsigned met = slots_overlapping(entry->node, limits);
        for (unsigned slots = met & ~(unsigned)entry->leaves; slots; slots &= slots - 1) {
            unsigned slot = lowest_bit(slots);
            pending[waiting] = entry->links[slot];
            waiting += (nodes[entry->links[slot]].end > own_index) | (entry->unmarked >> slot & 1);
        }
        unsigned candidates = met & entry->leaves & (at < own_index ? entry->unmarked : TREE_ALL_SLOTS);
        for (; candidates; candidates &= candidates - 1) {
            unsigned slot = lowest_bit(candidates);
            unsigned partners = slots_overlapping(own->node, box_as_limits(slot_box(entry->node, slot)));
            if (at == own_index && own->marked >> slot & 1)
                partners &= (1U << slot) - 1;
            add_pairs(out, entry->links[slot], own, partners & own->marked);
        }
    }
    return visits;
}
