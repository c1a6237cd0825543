/* A plain hash map from words to words, for data that belongs to no layer. Keys and values are never zero. */
#ifndef WEFT_BASE_KEY_MAP_H
#define WEFT_BASE_KEY_MAP_H

#include "base/heap.h"

typedef struct key_map_entry {
    uint64_t key, value;
} key_map_entry;

/* Zero is the empty map. */
typedef struct key_map {
    key_map_entry *entries;
    size_t count, capacity; /* The capacity is a power of two, and at least twice the count. */
} key_map;

static inline size_t key_map_home(const key_map *m, uint64_t key) {
    return (size_t)((key * 0x9e3779b97f4a7c15U) >> (__builtin_clzll(m->capacity) + 1));
}

/* The entry of key, or the empty one where it would go. */
static inline key_map_entry *key_map_probe(const key_map *m, uint64_t key) {
    size_t at = key_map_home(m, key);
    while (m->entries[at].key && m->entries[at].key != key)
        at = (at + 1) & (m->capacity - 1);
    return &m->entries[at];
}

/* 0 if absent. */
static inline uint64_t key_map_get(const key_map *m, uint64_t key) {
    return m->count ? key_map_probe(m, key)->value : 0;
}

static inline void key_map_prefetch(const key_map *m, uint64_t key) {
    if (m->capacity)
        prefetch_lines(&m->entries[key_map_home(m, key)], 1);
}

/* False when memory runs out. */
bool key_map_put(heap *h, key_map *m, uint64_t key, uint64_t value);
void key_map_remove(key_map *m, uint64_t key);
/* Removes every entry. The map keeps its capacity. */
void key_map_clear(key_map *m);
void key_map_free(heap *h, key_map *m);

#endif
