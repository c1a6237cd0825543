/* Growable scratch arrays. They belong to a module, not to a layer, and keep their capacity. */
#ifndef WEFT_BASE_LIST_H
#define WEFT_BASE_LIST_H

#include "base/binary_heap.h"
#include "base/heap.h"

#define LIST(type)                                                     \
    struct {                                                           \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type. */ \
        size_t count, capacity;                                        \
    }

/* NOLINTBEGIN(bugprone-sizeof-expression): lists of pointers are meant. */
/* These two return false, and leave the list as it was, when memory runs out. */
#define list_reserve(h, list, wanted)                                                                 \
    ((wanted) <= (list)->capacity ||                                                                  \
     ((list)->items = list_grown(h, (list)->items, &(list)->capacity, wanted, sizeof *(list)->items), \
      (wanted) <= (list)->capacity))
#define list_push(h, list, ...) \
    (list_reserve(h, list, (list)->count + 1) && ((list)->items[(list)->count++] = (__VA_ARGS__), true))

/* For two lists of one type. */
#define list_swap(a, b)                    \
    do {                                   \
        __typeof__(*(a)) list_held = *(a); \
        *(a) = *(b);                       \
        *(b) = list_held;                  \
    } while (0)

#define list_free(h, list) system_free(h, (list)->items, (list)->capacity * sizeof *(list)->items)
/* Frees a scratch list that one busy tick has left far too large. The caller must be done with its items. */
#define list_trim(h, list)                                                                        \
    (list_is_oversized((list)->count, (list)->capacity, sizeof *(list)->items)                    \
         ? (void)(list_free(h, list), (list)->items = NULL, (list)->count = (list)->capacity = 0) \
         : (void)0)
#define list_sort(list, before) sort_items((list)->items, (list)->count, before)
/* NOLINTEND(bugprone-sizeof-expression) */

typedef LIST(uint64_t) key_list;

static inline bool list_is_oversized(size_t count, size_t capacity, size_t item_size) {
    enum { SMALL_SCRATCH = 2 << 20, MOST_SLACK = 16 };
    return capacity * item_size > SMALL_SCRATCH && count < capacity / MOST_SLACK;
}

/* Returns the grown array, or `items` unchanged when memory runs out. */
void *list_grown(heap *h, void *items, size_t *capacity, size_t wanted, size_t item_size);

void key_list_sort(key_list *keys);

#endif
