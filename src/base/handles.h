/* Handles that users hold on layers, fields and requests. A handle is its slot's address with a generation in
 * the spare bits, so one that is stale, or of another world, is told without following it. */
#ifndef WEFT_BASE_HANDLES_H
#define WEFT_BASE_HANDLES_H

#include "base/heap.h"

typedef struct handle_slot {
    void *item; /* NULL: free. */
    uintptr_t handle;
} handle_slot;

typedef struct handles {
    handle_slot *slots;
    size_t count, capacity;
    size_t next; /* Slots are used in rotation, so that generations wear slowly. */
} handles;

bool handles_open(heap *h, handles *set, size_t capacity);
void handles_close(heap *h, handles *set);

/* There must be room. */
handle_slot *handles_add(handles *set, void *item);
void handles_remove(handles *set, handle_slot *slot);
/* NULL, with an error set that calls the argument name, if the handle is not a living one of this set. */
handle_slot *handles_find(const handles *set, const void *handle, const char *name);

static inline void *handle_of(const handle_slot *slot) {
    return (void *)slot->handle; /* NOLINT(performance-no-int-to-ptr) */
}

#endif
