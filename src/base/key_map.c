#include "base/key_map.h"

#include <string.h>

static bool grow(heap *h, key_map *m) {
    key_map grown = {.count = m->count, .capacity = m->capacity ? 2 * m->capacity : 16};
    grown.entries = system_alloc(h, grown.capacity * sizeof *grown.entries, CACHE_LINE);
    if (!grown.entries)
        return false;
    memset(grown.entries, 0, grown.capacity * sizeof *grown.entries);
    for (size_t i = 0; i < m->capacity; i++)
        if (m->entries[i].key)
            *key_map_probe(&grown, m->entries[i].key) = m->entries[i];
    key_map_free(h, m);
    *m = grown;
    return true;
}

bool key_map_put(heap *h, key_map *m, uint64_t key, uint64_t value) {
    if (2 * (m->count + 1) > m->capacity && !grow(h, m))
        return false;
    key_map_entry *entry = key_map_probe(m, key);
    m->count += !entry->key;
    *entry = (key_map_entry){key, value};
    return true;
}

/* Backward-shift deletion: later entries move into the hole, so there are no tombstones. */
void key_map_remove(key_map *m, uint64_t key) {
    if (!key_map_get(m, key))
        return;
    size_t mask = m->capacity - 1, hole = (size_t)(key_map_probe(m, key) - m->entries);
    for (size_t at = (hole + 1) & mask; m->entries[at].key; at = (at + 1) & mask) {
        if (((at - key_map_home(m, m->entries[at].key)) & mask) >= ((at - hole) & mask)) {
            m->entries[hole] = m->entries[at];
            hole = at;
        }
    }
    m->entries[hole] = (key_map_entry){0};
    m->count--;
}

void key_map_clear(key_map *m) {
    if (m->count)
        memset(m->entries, 0, m->capacity * sizeof *m->entries);
    m->count = 0;
}

void key_map_free(heap *h, key_map *m) {
    system_free(h, m->entries, m->capacity * sizeof *m->entries);
    *m = (key_map){0};
}
