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

static bool collect_due(const collector *c, const table_node *node, unsigned shift, uint64_t prefix) {
    for (unsigned present = node->cow.present; present; present &= present - 1) {
        unsigned digit = lowest_bit(present);
        uint64_t key = prefix << TABLE_BITS | digit;
        if ((shift ? node->least[digit] : node->slots[digit].word) > c->limit)
            continue;
        if (shift ? !collect_due(c, table_child(node, digit), shift - TABLE_BITS, key)
                  : !list_push(c->heap, c->out, key))
            return false;
    }
    return true;
}

bool table_collect_due(heap *h, const table *t, uint64_t limit, key_list *out) {
    return !t->root || collect_due(&(collector){.heap = h, .out = out, .limit = limit}, t->root, t->shift, 0);
}

/* The root of a lower table, b, stands for the first branch of each node above its own level. */
static bool collect_changed(const collector *c, const table_node *a, unsigned shift, const table_node *b,
                            unsigned b_shift, uint64_t prefix) {
    bool level = b_shift == shift;
    unsigned present = (a ? a->cow.present : 0U) | (!b ? 0U : level ? b->cow.present : 1U);
    for (; present; present &= present - 1) {
        unsigned digit = lowest_bit(present);
        uint64_t key = prefix << TABLE_BITS | digit;
        const table_node *in_a = a ? table_child(a, digit) : NULL;
        const table_node *in_b = level && b ? table_child(b, digit) : digit ? NULL : b;
        if (in_a == in_b)
            continue;
        if (shift ? !collect_changed(c, in_a, shift - TABLE_BITS, in_b, level ? shift - TABLE_BITS : b_shift,
                                     key)
                  : !list_push(c->heap, c->out, key + c->offset))
            return false;
    }
    return true;
}

bool table_collect_changed(heap *h, const table *a, const table *b, uint64_t offset, key_list *out) {
    const table *taller = a->shift >= b->shift ? a : b, *lower = taller == a ? b : a;
    return a->root == b->root || collect_changed(&(collector){.heap = h, .out = out, .offset = offset},
                                                 taller->root, taller->shift, lower->root, lower->shift, 0);
}

/* As in collect_changed, b may be lower than a. */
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
