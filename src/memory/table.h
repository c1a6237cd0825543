/* The copy-on-write table: a radix tree from 64-bit keys to words or to counted items. A layer keeps all its
 * state in such tables, so a fork is a few calls of table_retain. Keys are ids and ticks: small, dense, and
 * visited in order. Zero and NULL are absent, and a node is freed with its last entry.
 *
 * Each change is one small unit of work for the heap: call heap_ready first. */
#ifndef WEFT_MEMORY_TABLE_H
#define WEFT_MEMORY_TABLE_H

#include "base/list.h"
#include "memory/cow.h"

enum { TABLE_BITS = 4, TABLE_WIDTH = 1 << TABLE_BITS };

typedef struct table_kind {
    /* Frees an item whose count has reached zero. NULL: the table holds words. */
    void (*destroy)(heap *h, counted *item);
    bool minima; /* Each branch keeps the least word below it, for table_collect_due. */
} table_kind;

extern const table_kind table_of_words, table_of_ticks;

typedef struct table_node {
    cow_node cow;
    uint64_t mark; /* See table_marks.h. Every edit below a slot sets bit number `slot`. */
    union {
        uint64_t word;
        counted *item; /* Above the leaves, a table_node. */
    } slots[TABLE_WIDTH];
    uint64_t least[]; /* Above the leaves of a table with minima: one for each slot. */
} table_node;

_Static_assert(sizeof(table_node) % HEAP_GRAIN == 0, "the mark lies in room that the heap would round up to");

typedef struct table {
    table_node *root;
    const table_kind *kind;
    uint64_t count : 56;
    uint64_t shift : 8; /* The key's bits below the root's digit. */
} table;

static inline table table_empty(const table_kind *kind) {
    return (table){.kind = kind};
}

/* Counts one more holder of the root, for a copy of the struct that the caller makes. */
static inline void table_hold(const table *t) {
    if (t->root)
        t->root->cow.count.refs++;
}

static inline table table_retain(table t) {
    table_hold(&t);
    return t;
}

/* Releases the table's contents, and leaves it empty. */
void table_release(heap *h, table *t);
/* Makes t share from's contents. */
void table_assign(heap *h, table *t, table from);

static inline unsigned table_digit(uint64_t key, unsigned shift) {
    return (unsigned)(key >> shift) % TABLE_WIDTH;
}

/* For a node above the leaves. NULL if the slot is empty. */
static inline table_node *table_child(const table_node *node, unsigned digit) {
    return (table_node *)node->slots[digit].item;
}

static inline const table_node *table_leaf(const table *t, uint64_t key) {
    const table_node *node = key >> t->shift < TABLE_WIDTH ? t->root : NULL;
    for (unsigned shift = t->shift; node && shift; shift -= TABLE_BITS)
        node = table_child(node, table_digit(key, shift));
    return node;
}

static inline uint64_t table_word(const table *t, uint64_t key) {
    const table_node *leaf = table_leaf(t, key);
    return leaf ? leaf->slots[table_digit(key, 0)].word : 0;
}

static inline counted *table_item(const table *t, uint64_t key) {
    const table_node *leaf = table_leaf(t, key);
    return leaf ? leaf->slots[table_digit(key, 0)].item : NULL;
}

/* For a key that is present. */
static inline counted *table_at(const table *t, uint64_t key) {
    const table_node *node = t->root;
    for (unsigned shift = t->shift; shift; shift -= TABLE_BITS)
        node = table_child(node, table_digit(key, shift));
    return node->slots[table_digit(key, 0)].item;
}

/* A word of 0 removes the key. */
void table_set(heap *h, table *t, uint64_t key, uint64_t word);
/* For a key that is present, in a table without minima. */
void table_clear_bits(heap *h, table *t, uint64_t key, uint64_t bits);
/* Takes over one count on item, and releases the item that was there. NULL removes. */
void table_put(heap *h, table *t, uint64_t key, counted *item);
/* Unshares the path to a key that is present, so that changing that key takes no memory. Returns the item's
 * slot; the item itself is unshared only if its count is 1. */
counted **table_edit(heap *h, table *t, uint64_t key);

/* For up to PREFETCH_BATCH keys, which may be absent: finds each key's leaf, or NULL, and prefetches the
 * leaves. */
void table_prefetch_leaves(const table *t, const uint64_t *keys, size_t count, const table_node **leaves);
/* Prefetches the keys' leaves, and then the first `lines` cache lines of their items. */
void table_prefetch_items(const table *t, const uint64_t *keys, size_t count, size_t lines);

/* Moves *key to the first present key at or after it. False if there is none. */
bool table_seek(const table *t, uint64_t *key);
/* Sets key to the highest that is present. False if there is none. */
bool table_last(const table *t, uint64_t *key);
#define TABLE_EACH(t, key) for (uint64_t key = 0; table_seek(t, &(key)); (key)++)
/* Moves *key to the first key at or after it whose entries differ. False if there is none. Nodes that the two
 * tables share are not visited. */
bool table_seek_changed(const table *a, const table *b, uint64_t *key);

/* These append keys in order, and return false when memory runs out. */
bool table_collect(heap *h, const table *t, key_list *out);
/* The keys whose word is limit or less. The others are not visited. */
bool table_collect_due(heap *h, const table *t, uint64_t limit, key_list *out);
/* The keys whose entries differ, each plus offset. Nodes that the two tables share are not visited. */
bool table_collect_changed(heap *h, const table *a, const table *b, uint64_t offset, key_list *out);

/* A table as an item of another. */
typedef struct nested_table {
    counted count;
    table table;
} nested_table;

extern const table_kind table_of_tables;

/* The nested table takes ownership of `contents`. */
nested_table *nested_table_make(heap *h, table contents);

#endif
