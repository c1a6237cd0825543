/* Handles that users hold on layers, fields and requests. A handle is not an address, because a later world
 * could get the same address. A handle is a slot's number and a generation of 51 bits, which cannot run out
 * in practice. Each set counts generations from a random start, so a handle of another world, living or
 * destroyed, is recognised. */
#ifndef WEFT_BASE_HANDLES_H
#define WEFT_BASE_HANDLES_H

#include "base/heap.h"

enum { HANDLE_SLOT_BITS = 13, HANDLES_MOST = (1 << HANDLE_SLOT_BITS) - 1 };

typedef struct handle_entry {
    void *item; /* NULL if the entry is free. */
    uintptr_t handle;
} handle_entry;

typedef struct handles {
    handle_entry *slots;
    size_t count, capacity;
    size_t next;     /* Where the search for a free slot starts. */
    uintptr_t first; /* The generation that every slot starts with. */
} handles;

/* capacity is at most HANDLES_MOST. */
bool handles_open(heap *h, handles *set, size_t capacity);
void handles_close(heap *h, handles *set);

/* The set must have a free slot. */
handle_entry *handles_add(handles *set, void *item);
void handles_remove(handles *set, handle_entry *slot);
/* Returns NULL if the handle is not a living one of this set, and sets an error that calls the argument
 * `name`. */
handle_entry *handles_find(const handles *set, const void *handle, const char *name);

static inline void *handle_of(const handle_entry *slot) {
    return (void *)slot->handle; /* NOLINT(performance-no-int-to-ptr) */
}

#endif
