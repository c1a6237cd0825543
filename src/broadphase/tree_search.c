/* The logic thread's searches: by box, by leaf and by expiry. */
#include "broadphase/tree_node.h"

enum {
    BREADTH = 32, /* A search goes breadth first while no more nodes than this wait. */
    PENDING_ROOM = 1024,
    SLOTS_AT_ONCE = 3,
};

_Static_assert(BREADTH + TREE_WIDTH + (TREE_WIDTH - 1) * TREE_MAX_LEVEL < PENDING_ROOM,
               "the ring holds all that wait");

bool tree_locate(const tree *t, const proxy *leaf, cpVect within, tree_path *path) {
    if (!t->root)
        return false;
    f32x4 limits = box_limits((cpBB){within.x, within.y, within.x, within.y});
    uint8_t untried[TREE_MAX_LEVEL];
    unsigned depth = 0;
    path->nodes[0] = t->root;
    unsigned slots = slots_overlapping(t->root, limits);
    for (;;) {
        while (!slots) {
            if (depth == 0)
                return false;
            slots = untried[--depth];
        }
        unsigned slot = lowest_bit(slots);
        slots &= slots - 1;
        path->slots[depth] = (uint8_t)slot;
        tree_child child = path->nodes[depth]->children[slot];
        if (kind_of(child) == CHILD_NODE) {
            untried[depth++] = (uint8_t)slots;
            path->nodes[depth] = as_node(child);
            slots = slots_overlapping(as_node(child), limits);
        } else if (as_leaf(child) == leaf) {
            path->depth = depth;
            return true;
        }
    }
}

tree_entry tree_find(const tree *t, const proxy *leaf, cpVect within, weft_tick now) {
    tree_path path;
    if (!tree_locate(t, leaf, within, &path))
        return (tree_entry){0};
    tree_item item = slot_item(path.nodes[path.depth], path.slots[path.depth]);
    return (tree_entry){
        .leaf = as_leaf(item.child),
        .box = {(cpFloat)item.box[0], (cpFloat)item.box[1], (cpFloat)-item.box[2], (cpFloat)-item.box[3]},
        .expiry = item.expiry == NEVER ? WEFT_FOREVER : now + ticks_after(item.expiry, shortened(now)),
    };
}

typedef struct leaf_filter {
    bool by_expiry;
    short_tick now;
    f32x4 limits;
} leaf_filter;

static inline unsigned slots_expired(const tree_node *node, short_tick now) {
    const u32x4 *expiries = node->expiry_lanes;
    return f32x4_bits((expiries[0] != NEVER) & ((i32x4)(expiries[0] - now) <= 0),
                      (expiries[1] != NEVER) & ((i32x4)(expiries[1] - now) <= 0));
}

static inline __attribute__((always_inline)) bool collect(heap *h, const tree *t, leaf_filter s,
                                                          proxy_list *out) {
    if (!t->root)
        return true;
    const tree_node *pending[PENDING_ROOM];
    pending[0] = t->root;
    for (size_t first = 0, end = 1; first != end;) {
        /* The oldest has had most time to arrive in the cache. Taking the newest bounds how many wait. */
        const tree_node *node = pending[(end - first <= BREADTH ? first++ : --end) % PENDING_ROOM];
        if (!list_reserve(h, out, out->count + TREE_WIDTH + 1))
            return false;
        size_t found = out->count;
        unsigned slots = s.by_expiry ? slots_expired(node, s.now) : slots_overlapping(node, s.limits);
        /* No branch predictor can tell how many slots are met, or what they hold. So a fixed number are
         * written to both lists, and each is kept in one or in none. */
        for (unsigned filler = slots; slots;) {
#pragma GCC unroll 3
            for (int i = 0; i < SLOTS_AT_ONCE; i++, slots &= slots - 1) {
                tree_child child = node->children[lowest_bit(slots | filler << TREE_WIDTH) % TREE_WIDTH];
                unsigned met = slots != 0, is_node = kind_of(child) == CHILD_NODE;
                prefetch_lines(child.tagged + is_node * offsetof(tree_node, children), 3);
                pending[end % PENDING_ROOM] = (const tree_node *)count_of(child);
                out->items[found] = as_leaf(child);
                end += met & is_node;
                found += met & !is_node;
            }
        }
        out->count = found;
    }
    return true;
}

bool tree_collect(heap *h, const tree *t, cpBB box, proxy_list *out) {
    return collect(h, t, (leaf_filter){.limits = box_limits(box)}, out);
}

bool tree_collect_expired(heap *h, const tree *t, weft_tick now, proxy_list *out) {
    return collect(h, t, (leaf_filter){.by_expiry = true, .now = shortened(now)}, out);
}
