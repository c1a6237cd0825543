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

typedef struct sorter {
    unsigned char *items;
    size_t item_size;
    bool (*before)(const void *a, const void *b);
} sorter;

static bool precedes(const sorter *s, size_t a, size_t b) {
    return s->before(s->items + a * s->item_size, s->items + b * s->item_size);
}

static void exchange(const sorter *s, size_t a, size_t b) {
    unsigned char *x = s->items + a * s->item_size, *y = s->items + b * s->item_size;
    for (size_t at = 0; at < s->item_size; at += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, x + at, sizeof word);
        memcpy(x + at, y + at, sizeof word);
        memcpy(y + at, &word, sizeof word);
    }
}

static void sift_down(const sorter *s, size_t at, size_t count) {
    for (size_t child = 2 * at + 1; child < count; at = child, child = 2 * at + 1) {
        if (child + 1 < count && precedes(s, child, child + 1))
            child++;
        if (!precedes(s, at, child))
            return;
        exchange(s, at, child);
    }
}

void sort_items(void *items, size_t count, size_t item_size, bool (*before)(const void *a, const void *b)) {
    sorter s = {items, item_size, before};
    size_t sorted = 1;
    while (sorted < count && !precedes(&s, sorted, sorted - 1))
        sorted++;
    if (sorted >= count)
        return;
    for (size_t at = count / 2; at-- > 0;)
        sift_down(&s, at, count);
    while (--count > 0) {
        exchange(&s, 0, count);
        sift_down(&s, 0, count);
    }
}

static bool key_before(const void *a, const void *b) {
    return *(const uint64_t *)a < *(const uint64_t *)b;
}

void key_list_sort(key_list *keys) {
    list_sort(keys, key_before);
}
