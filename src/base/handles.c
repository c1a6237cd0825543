#include "base/handles.h"

#include "base/error.h"
#include "base/hash.h"
#include "platform/clock.h"

#define GENERATION ((uintptr_t)1 << HANDLE_SLOT_BITS)

/* Two sets differ in their address or in the time when they were opened. */
static uintptr_t first_generation(const handle_entry *slots) {
    uint64_t words[] = {(uintptr_t)slots, (uint64_t)os_now()};
    return hash_bytes(words, sizeof words, 0) * GENERATION;
}

bool handles_open(heap *h, handles *set, size_t capacity) {
    handle_entry *slots = system_alloc(h, capacity * sizeof *slots, CACHE_LINE);
    if (!slots)
        return false;
    *set = (handles){.slots = slots, .capacity = capacity, .first = first_generation(slots)};
    for (size_t i = 0; i < capacity; i++)
        slots[i] = (handle_entry){.handle = set->first + i + 1};
    return true;
}

void handles_close(heap *h, handles *set) {
    system_free(h, set->slots, set->capacity * sizeof *set->slots);
}

handle_entry *handles_add(handles *set, void *item) {
    handle_entry *slot;
    do {
        slot = &set->slots[set->next];
        set->next = set->next + 1 < set->capacity ? set->next + 1 : 0;
    } while (slot->item);
    slot->item = item;
    set->count++;
    return slot;
}

void handles_remove(handles *set, handle_entry *slot) {
    slot->item = NULL;
    slot->handle += GENERATION;
    set->count--;
}

handle_entry *handles_find(const handles *set, const void *handle, const char *name) {
    size_t index = (uintptr_t)handle % GENERATION - 1;
    if (!handle)
        error_set(WEFT_ERR_ARGUMENT, "%s is NULL", name);
    else if (index >= set->capacity || (uintptr_t)handle - set->first > set->slots[index].handle - set->first)
        error_set(WEFT_ERR_ARGUMENT, "%s belongs to another world, or is no %s at all", name, name);
    else if (set->slots[index].handle != (uintptr_t)handle || !set->slots[index].item)
        error_set(WEFT_ERR_ARGUMENT, "%s is stale: it was dropped, destroyed or finished", name);
    else
        return &set->slots[index];
    return NULL;
}
