#include "base/list.h"

#include <string.h>

enum { FIRST_CAPACITY = 64 };

void *list_grown(heap *h, void *items, size_t *capacity, size_t wanted, size_t item_size) {
    size_t grown = *capacity ? *capacity * 2 : FIRST_CAPACITY;
    if (grown < wanted)
        grown = wanted;
    void *moved = grown <= SIZE_MAX / 2 / item_size ? system_alloc(h, grown * item_size, CACHE_LINE) : NULL;
    if (!moved)
        return items;
    if (items)
        memcpy(moved, items, *capacity * item_size);
    system_free(h, items, *capacity * item_size);
    *capacity = grown;
    return moved;
}

static bool key_before(const void *a, const void *b) {
    return *(const uint64_t *)a < *(const uint64_t *)b;
}

void key_list_sort(key_list *keys) {
    list_sort(keys, key_before);
}
