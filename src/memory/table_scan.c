/* Reading a table in key order. */
#include "memory/table.h"

static bool seek_below(const table_node *node, unsigned shift, uint64_t *key) {
    unsigned first = table_digit(*key, shift);
    uint64_t above = *key >> shift >> TABLE_BITS << TABLE_BITS;
    for (unsigned present = (unsigned)node->cow.present >> first << first; present; present &= present - 1) {
        unsigned digit = lowest_bit(present);
        if (digit != first)
            *key = (above | digit) << shift;
        if (!shift || seek_below(table_child(node, digit), shift - TABLE_BITS, key))
            return true;
    }
    return false;
}

bool table_seek(const table *t, uint64_t *key) {
    return t->root && *key >> t->shift < TABLE_WIDTH && seek_below(t->root, t->shift, key);
}

bool table_last(const table *t, uint64_t *key) {
    *key = 0;
    const table_node *node = t->root;
    for (unsigned shift = t->shift; node; shift -= TABLE_BITS) {
        unsigned digit = 31 - (unsigned)__builtin_clz(node->cow.present);
        *key |= (uint64_t)digit << shift;
        node = shift ? table_child(node, digit) : NULL;
    }
    return t->root != NULL;
}

static uint64_t *collect_all(const table_node *node, unsigned shift, uint64_t prefix, uint64_t *out) {
    for (unsigned present = node->cow.present; present; present &= present - 1) {
        uint64_t key = prefix << TABLE_BITS | lowest_bit(present);
        if (shift)
            out = collect_all(table_child(node, lowest_bit(present)), shift - TABLE_BITS, key, out);
        else
            *out++ = key;
    }
    return out;
}

bool table_collect(heap *h, const table *t, key_list *out) {
    size_t count = out->count + t->count;
    if (!list_reserve(h, out, count))
        return false;
    if (t->root)
        collect_all(t->root, t->shift, 0, out->items + out->count);
    out->count = count;
    return true;
}

typedef struct collector {
    heap *heap;
    key_list *out;
    uint64_t limit, offset;
} collector;

enum { NODE_LINES = (sizeof(table_node) + CACHE_LINE - 1) / CACHE_LINE, MINIMA_LINES = 2 };

static unsigned due_slots(const table_node *node, unsigned shift, uint64_t limit) {
    const uint64_t *words = shift ? node->least : &node->slots[0].word;
    unsigned due = 0;
#pragma GCC unroll 16
    for (unsigned digit = TABLE_WIDTH; digit-- > 0;)
        due = 2 * due + (words[digit] <= limit);
    return due & node->cow.present;
}

enum { SCAN_BATCH = 4 * PREFETCH_BATCH };

/* Nodes of one level, in key order, that have been prefetched. */
typedef struct scan_batch {
    size_t count;
    const table_node *nodes[SCAN_BATCH];
    uint64_t prefixes[SCAN_BATCH];
} scan_batch;

/* Few keys of a node are due, so a whole batch of nodes is fetched before any is read. */
static bool collect_due(const collector *c, const scan_batch *batch, unsigned shift) {
    scan_batch below;
    below.count = 0;
    for (size_t i = 0; i < batch->count; i++) {
        const table_node *node = batch->nodes[i];
        for (unsigned due = due_slots(node, shift, c->limit); due; due &= due - 1) {
            uint64_t key = batch->prefixes[i] << TABLE_BITS | lowest_bit(due);
            if (!shift && !list_push(c->heap, c->out, key))
                return false;
            if (!shift)
                continue;
            below.nodes[below.count] = table_child(node, lowest_bit(due));
            below.prefixes[below.count] = key;
            prefetch_lines(below.nodes[below.count++], NODE_LINES + (shift > TABLE_BITS ? MINIMA_LINES : 0));
        }
        if (below.count && (below.count > SCAN_BATCH - TABLE_WIDTH || i + 1 == batch->count)) {
            if (!collect_due(c, &below, shift - TABLE_BITS))
                return false;
            below.count = 0;
        }
    }
    return true;
}

bool table_collect_due(heap *h, const table *t, uint64_t limit, key_list *out) {
    scan_batch root;
    root.count = t->root != NULL;
    root.nodes[0] = t->root;
    root.prefixes[0] = 0;
    return collect_due(&(collector){.heap = h, .out = out, .limit = limit}, &root, t->shift);
}

static const table_node no_node;

static unsigned differing_slots(const table_node *a, const table_node *b) {
    unsigned slots = 0;
#pragma GCC unroll 16
    for (unsigned digit = TABLE_WIDTH; digit-- > 0;)
        slots = 2 * slots + (a->slots[digit].word != b->slots[digit].word);
    return slots;
}

/* a and b are of one level, and either may be NULL. */
static bool collect_changed(const collector *c, const table_node *a, const table_node *b, unsigned shift,
                            uint64_t prefix) {
    a = a ? a : &no_node;
    b = b ? b : &no_node;
    unsigned differing = differing_slots(a, b);
    for (unsigned slots = shift ? differing : 0; slots; slots &= slots - 1) {
        prefetch_lines(table_child(a, lowest_bit(slots)), NODE_LINES);
        prefetch_lines(table_child(b, lowest_bit(slots)), NODE_LINES);
    }
    for (; differing; differing &= differing - 1) {
        unsigned digit = lowest_bit(differing);
        uint64_t key = prefix << TABLE_BITS | digit;
        if (shift ? !collect_changed(c, table_child(a, digit), table_child(b, digit), shift - TABLE_BITS, key)
                  : !list_push(c->heap, c->out, key + c->offset))
            return false;
    }
    return true;
}

/* The root of a lower table, b, stands for the first branch of each node above its own level. */
static bool collect_changed_from(const collector *c, const table_node *a, unsigned shift, const table_node *b,
                                 unsigned b_shift) {
    if (shift == b_shift)
        return a == b || collect_changed(c, a, b, shift, 0);
    if (!collect_changed_from(c, a ? table_child(a, 0) : NULL, shift - TABLE_BITS, b, b_shift))
        return false;
    for (unsigned present = a ? a->cow.present & ~1U : 0; present; present &= present - 1)
        if (!collect_changed(c, table_child(a, lowest_bit(present)), NULL, shift - TABLE_BITS,
                             lowest_bit(present)))
            return false;
    return true;
}

bool table_collect_changed(heap *h, const table *a, const table *b, uint64_t offset, key_list *out) {
    const table *taller = a->shift >= b->shift ? a : b, *lower = taller == a ? b : a;
    return a->root == b->root || collect_changed_from(&(collector){.heap = h, .out = out, .offset = offset},
                                                      taller->root, taller->shift, lower->root, lower->shift);
}

/* As in collect_changed_from, b may be lower than a. */
static bool seek_changed(const table_node *a, unsigned shift, const table_node *b, unsigned b_shift,
                         uint64_t *key) {
    bool level = b_shift == shift;
    unsigned first = table_digit(*key, shift);
    unsigned present = (a ? a->cow.present : 0U) | (!b ? 0U : level ? b->cow.present : 1U);
    uint64_t above = *key >> shift >> TABLE_BITS << TABLE_BITS;
    for (present = present >> first << first; present; present &= present - 1) {
        unsigned digit = lowest_bit(present);
        const table_node *in_a = a ? table_child(a, digit) : NULL;
        const table_node *in_b = level && b ? table_child(b, digit) : digit ? NULL : b;
        if (in_a == in_b)
            continue;
        if (digit != first)
            *key = (above | digit) << shift;
        if (!shift || seek_changed(in_a, shift - TABLE_BITS, in_b, level ? shift - TABLE_BITS : b_shift, key))
            return true;
    }
    return false;
}

bool table_seek_changed(const table *a, const table *b, uint64_t *key) {
    const table *taller = a->shift >= b->shift ? a : b, *lower = taller == a ? b : a;
    return a->root != b->root && *key >> taller->shift < TABLE_WIDTH &&
           seek_changed(taller->root, taller->shift, lower->root, lower->shift, key);
}

void table_prefetch_leaves(const table *t, const uint64_t *keys, size_t count, const table_node **leaves) {
    for (size_t i = 0; i < count; i++)
        leaves[i] = keys[i] >> t->shift < TABLE_WIDTH ? t->root : NULL;
    for (unsigned shift = t->shift; shift; shift -= TABLE_BITS) {
        size_t lines = shift > 2 * TABLE_BITS
                           ? 0
                           : NODE_LINES + (t->kind->minima && shift > TABLE_BITS ? MINIMA_LINES : 0);
        for (size_t i = 0; i < count; i++) {
            leaves[i] = leaves[i] ? table_child(leaves[i], table_digit(keys[i], shift)) : NULL;
            if (leaves[i])
                prefetch_lines(leaves[i], lines);
        }
    }
}

void table_prefetch_items(const table *t, const uint64_t *keys, size_t count, size_t lines) {
    const table_node *leaves[PREFETCH_BATCH];
    table_prefetch_leaves(t, keys, count, leaves);
    for (size_t i = 0; i < count; i++)
        if (leaves[i])
            prefetch_lines(leaves[i]->slots[table_digit(keys[i], 0)].item, lines);
}
