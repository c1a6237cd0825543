#include "memory/sorted.h"

#include "base/binary_search.h"

#include <string.h>

/* Two neighbours merge if they have at most this many entries together. The limit is well under a full node,
 * so that adding and removing by turns does not split and merge each time. */
enum { MERGED_MOST = SORTED_WIDTH * 3 / 4, CHILD_SIZE = sizeof(sorted_set *) };

_Static_assert(sizeof(sorted_set) + (size_t)SORTED_WIDTH * (SORTED_MAX_RECORD + CHILD_SIZE) <= HEAP_SMALL_MAX,
               "a node comes from the heap's reserve");

static unsigned char *entry_at(const sorted_set *node, unsigned place) {
    return (unsigned char *)node->entries + (size_t)place * node->stride;
}

static sorted_set **child_at(const sorted_set *node, unsigned place) {
    return (sorted_set **)(entry_at(node, place + 1) - CHILD_SIZE);
}

static size_t node_size(size_t capacity, size_t stride) {
    return sizeof(sorted_set) + capacity * stride;
}

static sorted_set *new_node(heap *h, unsigned height, size_t stride, unsigned room) {
    unsigned capacity = 1;
    while (capacity < room)
        capacity *= 2;
    sorted_set *node = alloc_reserved(h, node_size(capacity, stride));
    *node = (sorted_set){
        .count = {1}, .height = (uint8_t)height, .capacity = (uint8_t)capacity, .stride = (uint8_t)stride};
    return node;
}

static void destroy_node(heap *h, counted *item) {
    sorted_set *node = (sorted_set *)item;
    for (unsigned i = 0; node->height && i < node->used; i++)
        sorted_release(h, child_at(node, i));
    heap_free(h, node, node_size(node->capacity, node->stride));
}

const table_kind table_of_sorted_sets = {.destroy = destroy_node};

void sorted_release(heap *h, sorted_set **set) {
    if (*set && --(*set)->count.refs == 0)
        destroy_node(h, &(*set)->count);
    *set = NULL;
}

/* The children of the copied entries become shared. */
static void append_entries(sorted_set *to, const sorted_set *from, unsigned first, unsigned count) {
    memcpy(entry_at(to, to->used), entry_at(from, first), (size_t)count * from->stride);
    to->used = (uint8_t)(to->used + count);
    if (!from->height)
        to->total += count;
    for (unsigned i = first; from->height && i < first + count; i++)
        to->total += sorted_retain(*child_at(from, i))->total;
}

static sorted_set *copied_part(heap *h, const sorted_set *node, unsigned first, unsigned count,
                               unsigned room) {
    sorted_set *part = new_node(h, node->height, node->stride, room);
    append_entries(part, node, first, count);
    return part;
}

/* Unshares the node in a slot, and sizes it for `more` further entries. */
static sorted_set *own_node(heap *h, sorted_set **slot, unsigned more) {
    sorted_set *node = *slot;
    unsigned room = node->used + more;
    if (node->count.refs == 1 && room <= node->capacity && room * 4 > node->capacity)
        return node;
    sorted_set *copy = copied_part(h, node, 0, node->used, room);
    sorted_release(h, slot);
    return *slot = copy;
}

static unsigned char *open_entry(sorted_set *node, unsigned place) {
    memmove(entry_at(node, place + 1), entry_at(node, place), (size_t)(node->used++ - place) * node->stride);
    return entry_at(node, place);
}

static void close_entry(sorted_set *node, unsigned place) {
    memmove(entry_at(node, place), entry_at(node, place + 1), (size_t)(--node->used - place) * node->stride);
}

static void set_child(sorted_set *node, unsigned place, sorted_set *child) {
    memcpy(entry_at(node, place), child->entries, (size_t)node->stride - CHILD_SIZE);
    *child_at(node, place) = child;
}

/* How many of the node's entries are at or before `key`. */
static unsigned rank_in(const sorted_kind *kind, const sorted_set *node, const void *key) {
    return (unsigned)upper_bound(node->entries, node->used, node->stride, key, kind->compare);
}

const void *sorted_find(const sorted_kind *kind, const sorted_set *set, const void *key) {
    for (unsigned rank; set && (rank = rank_in(kind, set, key)); set = *child_at(set, rank - 1))
        if (!set->height)
            return kind->compare(entry_at(set, rank - 1), key) == 0 ? entry_at(set, rank - 1) : NULL;
    return NULL;
}

const void *sorted_seek(const sorted_kind *kind, const sorted_set *set, const void *key) {
    const void *after = NULL;
    while (set) {
        unsigned rank = rank_in(kind, set, key);
        if (rank && kind->compare(entry_at(set, rank - 1), key) == 0)
            return entry_at(set, rank - 1);
        if (rank < set->used)
            after = entry_at(set, rank);
        set = rank && set->height ? *child_at(set, rank - 1) : NULL;
    }
    return after;
}

/* The node is not shared, and has room for an entry. Its total stays as it is. */
static void split_child(heap *h, sorted_set *node, unsigned place) {
    enum { HALF = SORTED_WIDTH / 2 };
    sorted_set *full = *child_at(node, place);
    open_entry(node, place + 1);
    set_child(node, place, copied_part(h, full, 0, HALF, HALF));
    set_child(node, place + 1, copied_part(h, full, HALF, HALF, HALF));
    sorted_release(h, &full);
}

/* The node in the slot is not full. Returns whether the key is new. */
static bool put_below(heap *h, const sorted_kind *kind, sorted_set **slot, const void *record) {
    sorted_set *node = *slot;
    unsigned rank = rank_in(kind, node, record), place = rank ? rank - 1 : 0;
    bool added;
    if (!node->height) {
        added = !rank || kind->compare(entry_at(node, place), record) != 0;
        node = own_node(h, slot, added);
        memcpy(added ? open_entry(node, rank) : entry_at(node, place), record, kind->record_size);
    } else {
        bool splits = (*child_at(node, place))->used == SORTED_WIDTH;
        node = own_node(h, slot, splits);
        if (splits) {
            split_child(h, node, place);
            place += kind->compare(entry_at(node, place + 1), record) <= 0;
        }
        added = put_below(h, kind, child_at(node, place), record);
        set_child(node, place, *child_at(node, place));
    }
    node->total += added;
    return added;
}

void sorted_put(heap *h, const sorted_kind *kind, sorted_set **set, const void *record) {
    if (!*set) {
        *set = new_node(h, 0, kind->record_size, 1);
    } else if ((*set)->used == SORTED_WIDTH) {
        sorted_set *top = new_node(h, (*set)->height + 1U, kind->record_size + CHILD_SIZE, 2);
        top->used = 1;
        top->total = (*set)->total;
        set_child(top, 0, *set);
        *set = top;
    }
    put_below(h, kind, set, record);
}

/* Merges the children at `place` and `place + 1`, if they are small enough. */
static bool merge_children(heap *h, sorted_set *node, unsigned place) {
    sorted_set **left = child_at(node, place), **right = child_at(node, place + 1);
    if ((*left)->used + (*right)->used > MERGED_MOST)
        return false;
    append_entries(own_node(h, left, (*right)->used), *right, 0, (*right)->used);
    sorted_release(h, right);
    close_entry(node, place + 1);
    return true;
}

/* The key must be present. A node that is emptied leaves NULL in its slot. */
static void remove_below(heap *h, const sorted_kind *kind, sorted_set **slot, const void *key) {
    if ((*slot)->total == 1) {
        sorted_release(h, slot);
        return;
    }
    sorted_set *node = own_node(h, slot, 0);
    unsigned place = rank_in(kind, node, key) - 1;
    node->total--;
    if (node->height)
        remove_below(h, kind, child_at(node, place), key);
    if (!node->height || !*child_at(node, place)) {
        close_entry(node, place);
        return;
    }
    set_child(node, place, *child_at(node, place));
    if (!(place > 0 && merge_children(h, node, place - 1)) && place + 1 < node->used)
        merge_children(h, node, place);
}

void sorted_remove(heap *h, const sorted_kind *kind, sorted_set **set, const void *key) {
    if ((*set)->total == 1) {
        sorted_release(h, set);
        return;
    }
    remove_below(h, kind, set, key);
    while ((*set)->height && (*set)->used == 1) {
        sorted_set *only = sorted_retain(*child_at(*set, 0));
        sorted_release(h, set);
        *set = only;
    }
}

const void *sorted_next(sorted_walk *walk) {
    if (walk->taken == sorted_count(walk->set))
        return NULL;
    if (!walk->leaf || walk->place == walk->leaf->used) {
        const sorted_set *node = walk->set;
        for (size_t skipped = walk->taken; node->height;) {
            unsigned place = 0;
            while (skipped >= (*child_at(node, place))->total)
                skipped -= (*child_at(node, place++))->total;
            node = *child_at(node, place);
        }
        walk->leaf = node;
        walk->place = 0;
    }
    walk->taken++;
    return entry_at(walk->leaf, walk->place++);
}

void sorted_put_at(heap *h, const sorted_kind *kind, table *t, uint64_t id, const void *record) {
    counted **slot = table_item(t, id) ? table_edit(h, t, id) : NULL;
    sorted_set *set = slot ? (sorted_set *)*slot : NULL;
    sorted_put(h, kind, &set, record);
    if (slot)
        *slot = &set->count;
    else
        table_put(h, t, id, &set->count);
}

void sorted_remove_at(heap *h, const sorted_kind *kind, table *t, uint64_t id, const void *key) {
    sorted_set *set = sorted_at(t, id);
    if (!sorted_find(kind, set, key))
        return;
    if (set->total == 1) {
        table_put(h, t, id, NULL);
        return;
    }
    counted **slot = table_edit(h, t, id);
    sorted_remove(h, kind, &set, key);
    *slot = &set->count;
}
