/* The one binary heap, for priority queues and sorting. Its root, item 0, is an item that comes before no
 * other. These functions are always inlined, so a constant order costs no more than a loop written for that
 * order. */
#ifndef WEFT_BASE_BINARY_HEAP_H
#define WEFT_BASE_BINARY_HEAP_H

#include <stdbool.h>
#include <string.h>

typedef struct item_order {
    size_t item_size;
    bool (*before)(const void *a, const void *b);
} item_order;

#define BINARY_HEAP_INLINE static inline __attribute__((always_inline))

/* Adds an item to a heap of `count` items, which has room for one more. */
BINARY_HEAP_INLINE void binary_heap_push(item_order order, void *items, size_t count, const void *item) {
    unsigned char *bytes = items;
    size_t size = order.item_size, at = count;
    for (; at > 0 && order.before(bytes + (at - 1) / 2 * size, item); at = (at - 1) / 2)
        memcpy(bytes + at * size, bytes + (at - 1) / 2 * size, size);
    memcpy(bytes + at * size, item, size);
}

/* Replaces the item at `at`, and moves the new one down to its place. `item` must not point into the heap. */
BINARY_HEAP_INLINE void binary_heap_sift_down(item_order order, void *items, size_t count, size_t at,
                                              const void *item) {
    unsigned char *bytes = items;
    size_t size = order.item_size;
    for (size_t child = 2 * at + 1; child < count; at = child, child = 2 * at + 1) {
        if (child + 1 < count)
            child += order.before(bytes + child * size, bytes + (child + 1) * size);
        if (!order.before(item, bytes + child * size))
            break;
        memcpy(bytes + at * size, bytes + child * size, size);
    }
    memcpy(bytes + at * size, item, size);
}

/* Moves the root of a heap of `count` items to `root`, which leaves a heap of count - 1. */
BINARY_HEAP_INLINE void binary_heap_pop(item_order order, void *items, size_t count, void *root) {
    memcpy(root, items, order.item_size);
    if (count > 1)
        binary_heap_sift_down(order, items, count - 1, 0,
                              (unsigned char *)items + (count - 1) * order.item_size);
}

/* Heapsort, with `spare` as room for one item. Input that is sorted already takes one pass. */
BINARY_HEAP_INLINE void binary_heap_sort(item_order order, void *items, size_t count, void *spare) {
    unsigned char *bytes = items;
    size_t size = order.item_size, sorted = 1;
    while (sorted < count && !order.before(bytes + sorted * size, bytes + (sorted - 1) * size))
        sorted++;
    if (sorted >= count)
        return;
    for (size_t at = count / 2; at-- > 0;)
        binary_heap_sift_down(order, items, count, at, memcpy(spare, bytes + at * size, size));
    for (; count > 1; count--) {
        binary_heap_pop(order, items, count, spare);
        memcpy(bytes + (count - 1) * size, spare, size);
    }
}

/* Sorts a typed array. The sort is not stable. Unlike qsort it allocates nothing, so workers may call it. */
/* NOLINTBEGIN(bugprone-sizeof-expression): arrays of pointers are meant. */
#define sort_items(items, count, before) \
    binary_heap_sort((item_order){sizeof *(items), before}, items, count, &(__typeof__(*(items))){0})
/* NOLINTEND(bugprone-sizeof-expression) */

#endif
