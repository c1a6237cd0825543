/* The copy-on-write sorted set: a B-tree of records of one size, for keys that are too wide or too sparse for
 * a table. Finding, adding and removing cost the logarithm of its size, and a change to a shared set copies
 * one path. A node is only as large as its records need, so a set of one costs that record and a header.
 *
 * NULL is the empty set. Each change is one small unit of work for the heap: call heap_ready first. */
#ifndef WEFT_MEMORY_SORTED_H
#define WEFT_MEMORY_SORTED_H

#include "memory/table.h"

enum { SORTED_WIDTH = 16, SORTED_MAX_RECORD = 96 };

/* A record begins with its key, so a key can stand wherever only the order of a record matters. */
typedef struct sorted_kind {
    size_t record_size; /* A multiple of 8, up to SORTED_MAX_RECORD. */
    int (*compare)(const void *a, const void *b);
} sorted_kind;

/* A set is its root node. */
typedef struct sorted_set {
    counted count;
    uint8_t height; /* 0 for a leaf. */
    uint8_t used, capacity;
    uint8_t stride; /* The size of an entry. */
    size_t total;   /* The number of records in this node or below it. */
    /* A leaf's entry is a record. A branch's entry is a copy of a child's first record, and then that
     * child. */
    unsigned char entries[];
} sorted_set;

static inline size_t sorted_count(const sorted_set *set) {
    return set ? set->total : 0;
}

static inline sorted_set *sorted_retain(sorted_set *set) {
    if (set)
        set->count.refs++;
    return set;
}

/* Releases the set, and leaves it empty. */
void sorted_release(heap *h, sorted_set **set);

/* A pointer that these two return is valid until the set changes. */

/* The record with that key, or NULL. */
const void *sorted_find(const sorted_kind *kind, const sorted_set *set, const void *key);
/* The first record at or after key, or NULL. */
const void *sorted_seek(const sorted_kind *kind, const sorted_set *set, const void *key);

/* Replaces the record that has the same key, if there is one. */
void sorted_put(heap *h, const sorted_kind *kind, sorted_set **set, const void *record);
/* key is present, and must not point into the set. */
void sorted_remove(heap *h, const sorted_kind *kind, sorted_set **set, const void *key);

/* Visits the records in order, while the set does not change. Start with only set filled in. */
typedef struct sorted_walk {
    const sorted_set *set;
    size_t taken;
    const sorted_set *leaf;
    unsigned place; /* The index of the next record in `leaf`. */
} sorted_walk;

/* NULL after the last. */
const void *sorted_next(sorted_walk *walk);

/* A table whose items are sets. No item is an empty set. */
extern const table_kind table_of_sorted_sets;

static inline sorted_set *sorted_at(const table *t, uint64_t id) {
    return (sorted_set *)table_item(t, id);
}

void sorted_put_at(heap *h, const sorted_kind *kind, table *t, uint64_t id, const void *record);
/* key may be absent, and must not point into the set. */
void sorted_remove_at(heap *h, const sorted_kind *kind, table *t, uint64_t id, const void *key);

#endif
