#include "base/handles.h"

#include "base/error.h"

#define GENERATION ((uintptr_t)1 << 48)

bool handles_open(heap *h, handles *set, size_t capacity) {
    handle_slot *slots = heap_borrow(h, capacity * sizeof *slots, CACHE_LINE);
    if (!slots)
        return false;
    for (size_t i = 0; i < capacity; i++)
        slots[i] = (handle_slot){.handle = (uintptr_t)&slots[i]};
    *set = (handles){.slots = slots, .capacity = capacity};
    return true;
}

void handles_close(heap *h, handles *set) {
    heap_return(h, set->slots, set->capacity * sizeof *set->slots);
}

handle_slot *handles_add(handles *set, void *item) {
    handle_slot *slot;
    do {
        slot = &set->slots[set->next];
        set->next = set->next + 1 < set->capacity ? set->next + 1 : 0;
    } while (slot->item);
    slot->item = item;
    set->count++;
    return slot;
}

void handles_remove(handles *set, handle_slot *slot) {
    slot->item = NULL;
    slot->handle += GENERATION;
    set->count--;
}

handle_slot *handles_find(const handles *set, const void *handle, const char *name) {
    size_t index = ((uintptr_t)handle - (uintptr_t)set->slots) % GENERATION / sizeof *set->slots;
    if (!handle)
        error_set(WEFT_ERR_ARGUMENT, "%s is NULL", name);
    else if (index >= set->capacity)
        error_set(WEFT_ERR_ARGUMENT, "%s belongs to another world, or is no %s at all", name, name);
    else if (set->slots[index].handle != (uintptr_t)handle || !set->slots[index].item)
        error_set(WEFT_ERR_ARGUMENT, "%s is stale: it was dropped, destroyed or finished", name);
    else
        return &set->slots[index];
    return NULL;
}
