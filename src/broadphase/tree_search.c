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
        .box = box_bounds(item.box),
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

static bool slot_holds(const tree_node *node, unsigned slot, tree_entry entry) {
    tree_item item = entry_item(entry);
    i32x4 differs = slot_box(node, slot) != item.box;
    return !f32x4_bits(differs, differs) && node->expiries[slot] == item.expiry;
}

void tree_search_many(const tree *t, tree_searches *searches) {
    enum { RING = 16 * PREFETCH_BATCH };
    _Static_assert((int)TREE_SEARCH_SLACK >= (int)TREE_WIDTH, "one node's leaves fit");
    f32x4 limits[PREFETCH_BATCH];
    const tree_node *nodes[RING];
    uint8_t askers[RING];
    size_t end = 0, count = searches->count;
    for (uint32_t open = t->root ? searches->open : 0; open; open &= open - 1, end++) {
        askers[end] = (uint8_t)lowest_bit(open);
        nodes[end] = t->root;
        limits[askers[end]] = box_limits(searches->entries[askers[end]].box);
    }
    for (size_t at = 0; at != end; at++) {
        const tree_node *node = nodes[at % RING];
        uint8_t asker = askers[at % RING];
        if (end - at + TREE_WIDTH > RING || count > searches->capacity) {
            searches->open &= ~(1U << asker);
            continue;
        }
        const proxy *own = searches->entries[asker].leaf;
        for (unsigned slots = slots_overlapping(node, limits[asker]); slots; slots &= slots - 1) {
            tree_child child = node->children[lowest_bit(slots)];
            unsigned is_node = kind_of(child) == CHILD_NODE ? 1 : 0;
            prefetch_lines(child.tagged + is_node * offsetof(tree_node, children), 3);
            nodes[end % RING] = as_node(child);
            askers[end % RING] = asker;
            searches->found[count] = (found_leaf){as_leaf(child), asker};
            end += is_node;
            count += !is_node;
            if (as_leaf(child) == own && slot_holds(node, lowest_bit(slots), searches->entries[asker]))
                searches->confirmed |= 1U << asker;
        }
    }
    searches->count = count;
}

size_t tree_prefetch(const tree *t, const cpBB *boxes, size_t count, const proxy **leaves, size_t capacity) {
    enum { MOST_VISITS = 24 * PREFETCH_BATCH };
    f32x4 limits[PREFETCH_BATCH];
    tree_child children[MOST_VISITS + TREE_WIDTH];
    uint8_t askers[MOST_VISITS + TREE_WIDTH];
    size_t end = 0, found = 0;
    for (; t->root && end < count; end++) {
        limits[end] = box_limits(boxes[end]);
        children[end] = t->top;
        askers[end] = (uint8_t)end;
    }
    for (size_t at = 0; at < end; at++) {
        if (kind_of(children[at]) != CHILD_NODE) {
            if (found < capacity)
                leaves[found++] = as_leaf(children[at]);
            continue;
        }
        const tree_node *node = as_node(children[at]);
        for (unsigned slots = end < MOST_VISITS ? slots_overlapping(node, limits[askers[at]]) : 0; slots;
             slots &= slots - 1) {
            children[end] = node->children[lowest_bit(slots)];
            prefetch_lines(children[end].tagged, 3);
            __builtin_prefetch(children[end].tagged +
                               (kind_of(children[end]) == CHILD_NODE ? 3 * CACHE_LINE : 0));
            askers[end++] = askers[at];
        }
    }
    return found;
}
