#include "memory/table_marks.h"

#define SLOT_BITS (((uint64_t)1 << TABLE_WIDTH) - 1)
#define LAST_STAMP (UINT64_MAX >> TABLE_WIDTH)

/* A node's key in an outline. The word at that key has the node's stamp in its high bits, and the slots that
 * were in use in its low bits. The trailing zeros of a place tell its level, and neighbours have places that
 * are close together. */
static uint64_t place_of(unsigned shift, uint64_t prefix) {
    return (2 * prefix + 1) << shift;
}

typedef struct search {
    heap *heap;
    outline_search *shared;
    const table *outline;
    key_list *out;
} search;

static bool spend(const search *s) {
    return s->shared->budget && --s->shared->budget;
}

/* The outline and the table may differ in height. So a node may be lower than shift, and then stands for the
 * first branch; and a first branch may be in the outline though its parent is not. */
static bool find_changes(const search *s, table_node *node, unsigned node_shift, unsigned shift,
                         uint64_t prefix) {
    table_node *here = node_shift == shift ? node : NULL;
    uint64_t place = place_of(shift, prefix), old = table_word(s->outline, place);
    uint64_t slots = (old & SLOT_BITS) | (here ? here->cow.present : 0U) | (shift && !prefix);
    if (here && old && old >> TABLE_WIDTH == here->mark >> TABLE_WIDTH)
        slots = here->mark & SLOT_BITS;
    if (slots && (here || old) &&
        !(spend(s) && list_push(s->heap, &s->shared->edits, (outline_edit){place, here})))
        return false;
    for (; slots; slots &= slots - 1) {
        unsigned digit = lowest_bit((unsigned)slots);
        uint64_t key = prefix << TABLE_BITS | digit;
        bool done =
            !shift ? spend(s) && list_push(s->heap, s->out, key)
            : here ? find_changes(s, table_child(here, digit), shift - TABLE_BITS, shift - TABLE_BITS, key)
                   : find_changes(s, digit ? NULL : node, node_shift, shift - TABLE_BITS, key);
        if (!done)
            return false;
    }
    return true;
}

bool outline_find_changes(heap *h, outline_search *s, const table *outline, const table *t, key_list *out) {
    unsigned shift = t->shift > outline->shift ? t->shift : outline->shift;
    return find_changes(&(search){h, s, outline, out}, t->root, t->shift, shift, 0);
}

bool outline_apply(heap *h, outline_search *s, table *outline, outline_edit edit) {
    if (s->last_stamp == LAST_STAMP || !heap_ready(h))
        return false;
    table_node *node = edit.node;
    if (node && node->mark & SLOT_BITS)
        node->mark = ++s->last_stamp << TABLE_WIDTH;
    table_set(h, outline, edit.place, node ? node->mark | node->cow.present : 0);
    return true;
}

void table_mark_changed(const table *t, uint64_t key) {
    table_node *node = t->root;
    for (unsigned shift = t->shift;; shift -= TABLE_BITS) {
        node->mark |= 1U << table_digit(key, shift);
        if (!shift)
            return;
        node = table_child(node, table_digit(key, shift));
    }
}

/* The sum is in the bits above SLOT_BITS. */
static uint64_t sum_below(table_node *node, unsigned shift, uint64_t prefix, table_term *term, bool cached) {
    if (cached && !(node->mark & SLOT_BITS))
        return node->mark;
    uint64_t sum = 0;
    for (unsigned present = node->cow.present; present; present &= present - 1) {
        unsigned digit = lowest_bit(present);
        uint64_t key = prefix << TABLE_BITS | digit;
        sum += shift ? sum_below(table_child(node, digit), shift - TABLE_BITS, key, term, cached)
                     : term(key, node->slots[digit].item) << TABLE_WIDTH;
    }
    if (cached)
        node->mark = sum;
    return sum;
}

uint64_t table_sum(const table *t, table_term *term) {
    return t->root ? sum_below(t->root, t->shift, 0, term, false) >> TABLE_WIDTH : 0;
}

uint64_t table_sum_cached(const table *t, table_term *term) {
    return t->root ? sum_below(t->root, t->shift, 0, term, true) >> TABLE_WIDTH : 0;
}
