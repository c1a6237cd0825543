#include "memory/table.h"

#include <string.h>

enum { MAX_DEPTH = 64 / TABLE_BITS };

static void destroy_nested(heap *h, counted *item) {
    nested_table *nested = (nested_table *)item;
    table_release(h, &nested->table);
    heap_free(h, nested, sizeof *nested);
}

const table_kind table_of_words = {0};
const table_kind table_of_ticks = {.minima = true};
const table_kind table_of_tables = {.destroy = destroy_nested};

nested_table *nested_table_make(heap *h, table contents) {
    nested_table *nested = alloc_reserved(h, sizeof *nested);
    *nested = (nested_table){.count = {1}, .table = contents};
    return nested;
}

static size_t node_size(const table_kind *kind, unsigned shift) {
    return sizeof(table_node) + (kind->minima && shift ? TABLE_WIDTH * sizeof(uint64_t) : 0);
}

static bool holds_counts(const table_kind *kind, unsigned shift) {
    return shift || kind->destroy;
}

static void release_item(heap *h, const table_kind *kind, counted *item) {
    if (--item->refs == 0)
        kind->destroy(h, item);
}

static void release_node(heap *h, const table_kind *kind, table_node *node, unsigned shift) {
    if (--node->cow.count.refs > 0)
        return;
    for (unsigned owned = holds_counts(kind, shift) ? cow_retire(&node->cow) : 0; owned; owned &= owned - 1) {
        if (shift)
            release_node(h, kind, table_child(node, lowest_bit(owned)), shift - TABLE_BITS);
        else
            release_item(h, kind, node->slots[lowest_bit(owned)].item);
    }
    heap_free(h, node, node_size(kind, shift));
}

void table_release(heap *h, table *t) {
    if (!t->root)
        return;
    release_node(h, t->kind, t->root, t->shift);
    t->root = NULL;
    t->count = t->shift = 0;
}

void table_assign(heap *h, table *t, table from) {
    from = table_retain(from);
    table_release(h, t);
    *t = from;
}

static table_node *new_node(heap *h, const table_kind *kind, unsigned shift) {
    table_node *node = alloc_reserved(h, node_size(kind, shift));
    *node = (table_node){.cow.count = {1}};
    if (kind->minima && shift)
        memset(node->least, 0xff, TABLE_WIDTH * sizeof *node->least);
    return node;
}

static table_node *copied_node(heap *h, const table_kind *kind, table_node *node, unsigned shift) {
    table_node *copy = alloc_reserved(h, node_size(kind, shift));
    *copy = *node;
    if (kind->minima && shift)
        memcpy(copy->least, node->least, TABLE_WIDTH * sizeof *node->least);
    cow_copied(&copy->cow, &node->cow, holds_counts(kind, shift) ? node->cow.present : 0);
    return copy;
}

/* Creates or unshares the nodes down to key's leaf. If `path` is not NULL, it gets those nodes, leaf
 * first. */
static inline table_node *open_path(heap *h, table *t, uint64_t key, table_node **path) {
    const table_kind *kind = t->kind;
    unsigned shift = t->shift;
    if (t->root->cow.count.refs > 1)
        t->root = copied_node(h, kind, t->root, shift);
    table_node *node = t->root;
    for (;; shift -= TABLE_BITS) {
        unsigned digit = table_digit(key, shift);
        if (path)
            path[shift / TABLE_BITS] = node;
        node->mark |= 1U << digit;
        cow_claim(&node->cow, digit, node->slots[digit].item);
        if (!shift)
            return node;
        table_node *child = table_child(node, digit);
        if (!child || child->cow.count.refs > 1) {
            child = child ? copied_node(h, kind, child, shift - TABLE_BITS)
                          : new_node(h, kind, shift - TABLE_BITS);
            node->slots[digit].item = &child->cow.count;
            node->cow.present |= (uint16_t)(1U << digit);
        }
        node = child;
    }
}

counted **table_edit(heap *h, table *t, uint64_t key) {
    return &open_path(h, t, key, NULL)->slots[table_digit(key, 0)].item;
}

/* In a leaf an absent word is 0, so subtracting 1 wraps it to UINT64_MAX. In a branch an absent minimum is
 * UINT64_MAX already. */
static uint64_t least_in(const table_node *node, unsigned shift) {
    const uint64_t *words = shift ? node->least : &node->slots[0].word;
    uint64_t bias = !shift, even = UINT64_MAX, odd = UINT64_MAX;
#pragma GCC unroll 8
    for (unsigned digit = 0; digit < TABLE_WIDTH; digit += 2) {
        even = words[digit] - bias < even ? words[digit] - bias : even;
        odd = words[digit + 1] - bias < odd ? words[digit + 1] - bias : odd;
    }
    uint64_t least = even < odd ? even : odd;
    return least == UINT64_MAX ? least : least + bias;
}

static inline void make_room_for(heap *h, table *t, uint64_t key) {
    while (key >> t->shift >= TABLE_WIDTH) {
        unsigned shift = t->shift;
        t->shift = (uint8_t)(shift + TABLE_BITS);
        if (!t->root)
            continue;
        table_node *top = new_node(h, t->kind, t->shift);
        top->slots[0].item = &t->root->cow.count;
        top->mark = top->cow.present = 1;
        if (t->kind->minima)
            top->least[0] = least_in(t->root, shift);
        t->root = top;
    }
    if (!t->root)
        t->root = new_node(h, t->kind, t->shift);
}

/* Call this after key's word has changed from old to word, where UINT64_MAX stands for absent. */
static void update_minima(const table *t, table_node *const *path, uint64_t key, uint64_t old,
                          uint64_t word) {
    for (unsigned shift = TABLE_BITS; shift <= t->shift; shift += TABLE_BITS) {
        uint64_t *least = &path[shift / TABLE_BITS]->least[table_digit(key, shift)];
        uint64_t was = *least;
        if (word < was)
            *least = word;
        else if (old == was)
            *least = least_in(path[shift / TABLE_BITS - 1], shift - TABLE_BITS);
        if (*least == was)
            return;
    }
}

static void free_empty_nodes(heap *h, table *t, table_node *const *path, uint64_t key) {
    for (unsigned shift = 0;; shift += TABLE_BITS) {
        table_node *node = path[shift / TABLE_BITS];
        node->slots[table_digit(key, shift)].word = 0;
        node->cow.present &= (uint16_t) ~(1U << table_digit(key, shift));
        if (node->cow.present)
            return;
        release_node(h, t->kind, node, shift);
        if (shift == t->shift) {
            *t = table_empty(t->kind);
            return;
        }
    }
}

/* Returns the word that was there. */
static uint64_t exchange(heap *h, table *t, uint64_t key, uint64_t word) {
    if (!word && !table_word(t, key))
        return 0;
    table_node *path[MAX_DEPTH];
    make_room_for(h, t, key);
    table_node *leaf = open_path(h, t, key, path);
    unsigned digit = table_digit(key, 0);
    uint64_t old = leaf->slots[digit].word;
    leaf->slots[digit].word = word;
    if (!old) {
        leaf->cow.present |= (uint16_t)(1U << digit);
        t->count++;
    } else if (!word) {
        leaf->cow.present &= (uint16_t) ~(1U << digit);
        t->count--;
    }
    if (t->kind->minima)
        update_minima(t, path, key, old ? old : UINT64_MAX, word ? word : UINT64_MAX);
    if (!word)
        free_empty_nodes(h, t, path, key);
    return old;
}

void table_set(heap *h, table *t, uint64_t key, uint64_t word) {
    exchange(h, t, key, word);
}

void table_clear_bits(heap *h, table *t, uint64_t key, uint64_t bits) {
    uint64_t *word = &open_path(h, t, key, NULL)->slots[table_digit(key, 0)].word;
    if (*word & ~bits)
        *word &= ~bits;
    else
        exchange(h, t, key, 0);
}

/* As exchange, for an item that is not NULL. No node is freed and a table of items has no minima, so no path
 * is needed. */
static counted *exchange_item(heap *h, table *t, uint64_t key, counted *item) {
    make_room_for(h, t, key);
    table_node *leaf = open_path(h, t, key, NULL);
    unsigned digit = table_digit(key, 0);
    counted *old = leaf->slots[digit].item;
    leaf->slots[digit].item = item;
    leaf->cow.present |= (uint16_t)(1U << digit);
    t->count += !old;
    return old;
}

void table_put(heap *h, table *t, uint64_t key, counted *item) {
    counted *old = item ? exchange_item(h, t, key, item) : table_item(t, key);
    if (old && !item)
        exchange(h, t, key, 0);
    if (old)
        release_item(h, t->kind, old);
}
