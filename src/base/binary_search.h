/* The one binary search. These functions are always inlined, so a constant `compare` is inlined too. */
#ifndef WEFT_BASE_BINARY_SEARCH_H
#define WEFT_BASE_BINARY_SEARCH_H

#include <stddef.h>

/* Negative if the item comes before the key, zero if it has that key, and positive if it comes after. */
typedef int key_comparison(const void *item, const void *key);

/* How many of the sorted items come before the key or have it. Items lie `stride` bytes apart. */
static inline __attribute__((always_inline)) size_t
upper_bound(const void *items, size_t count, size_t stride, const void *key, key_comparison *compare) {
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = (low + high) / 2;
        if (compare((const unsigned char *)items + middle * stride, key) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The last item that has the key, or NULL. */
static inline __attribute__((always_inline)) const void *
binary_search(const void *items, size_t count, size_t stride, const void *key, key_comparison *compare) {
    size_t rank = upper_bound(items, count, stride, key, compare);
    const void *last = rank ? (const unsigned char *)items + (rank - 1) * stride : NULL;
    return last && compare(last, key) == 0 ? last : NULL;
}

#endif
