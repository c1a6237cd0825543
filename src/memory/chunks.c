#include "memory/chunks.h"

#include "platform/os.h"

#include <string.h>

enum {
    CHUNK_HANDLE_SLOTS = CHUNK_SIZE / sizeof(handle_slot), /* The first is the chunk's header. */
    CHUNKS_A_PAGE = OS_HUGE_PAGE / CHUNK_SIZE,
    MAX_CHUNKS = UINT32_MAX / CHUNK_HANDLE_SLOTS,
    LOW_BITS = 5, /* Spare, since handle slots are aligned to their size. */
    LAST_GENERATION = (1 << (64 - ADDRESS_BITS + LOW_BITS)) - 1,
    /* Free handle slots wait in a queue at least this long, so that a loop over objects can continue from one
     * that was just destroyed, and generations are used up slowly. */
    QUARANTINE = 1024,
};

struct chunk {
    union {
        struct {
            chunks *owner;
            uint32_t number;
        } header;
        handle_slot handle_slots[CHUNK_HANDLE_SLOTS];
    };
};

static handle_slot *handle_slot_at(const chunks *c, uint32_t place) {
    return &c->all.items[place / CHUNK_HANDLE_SLOTS]->handle_slots[place % CHUNK_HANDLE_SLOTS];
}

static weft_object *reference_to(const handle_slot *slot) {
    uintptr_t generation = slot->generation;
    uintptr_t bits = (uintptr_t)slot | generation % (1 << LOW_BITS) | generation >> LOW_BITS << ADDRESS_BITS;
    return (weft_object *)bits; /* NOLINT(performance-no-int-to-ptr) */
}

/* Past the first few, chunks come a huge page at a time. */
static size_t chunks_allocated_with(size_t number) {
    return number < CHUNKS_A_PAGE ? 1 : number % CHUNKS_A_PAGE == 0 ? CHUNKS_A_PAGE : 0;
}

static bool add_chunk(heap *h, chunks *c) {
    size_t number = c->all.count, size = chunks_allocated_with(number) * CHUNK_SIZE;
    if (number == MAX_CHUNKS || !list_reserve(h, &c->all, number + 1))
        return false;
    chunk *added = size ? system_alloc(h, size, CHUNK_SIZE) : c->all.items[number - 1] + 1;
    uintptr_t address = (uintptr_t)added;
    if (!added || address % CHUNK_SIZE || address >> ADDRESS_BITS ||
        !key_map_put(h, &c->addresses, address / CHUNK_SIZE, 1)) {
        system_free(h, size ? added : NULL, size);
        return false;
    }
    memset(added, 0, CHUNK_SIZE);
    added->header.owner = c;
    added->header.number = (uint32_t)number;
    c->all.items[c->all.count++] = added;
    c->fresh++;
    return true;
}

weft_object *chunks_add(heap *h, chunks *c, uint64_t id) {
    handle_slot *slot;
    if (c->free_count > QUARANTINE) {
        slot = handle_slot_at(c, c->first_free);
        c->first_free = slot->next_free;
        c->free_count--;
        slot->generation++;
    } else if (c->fresh % CHUNK_HANDLE_SLOTS != 0 || add_chunk(h, c)) {
        slot = handle_slot_at(c, c->fresh++);
    } else {
        return NULL;
    }
    slot->id = id;
    slot->holds = 0;
    c->handle_slots++;
    return reference_to(slot);
}

void handle_slot_hold(weft_object *reference) {
    handle_slot *slot = handle_slot_of(reference);
    slot->holds++;
    chunk_of(slot)->header.owner->holds++;
}

void handle_slot_release(weft_object *reference) {
    handle_slot *slot = handle_slot_of(reference);
    chunk *home = chunk_of(slot);
    chunks *c = home->header.owner;
    c->holds--;
    if (--slot->holds > 0)
        return;
    c->handle_slots--;
    if (slot->generation == LAST_GENERATION)
        return;
    uint32_t place = home->header.number * CHUNK_HANDLE_SLOTS + (uint32_t)(slot - home->handle_slots);
    if (c->free_count++)
        handle_slot_at(c, c->last_free)->next_free = place;
    else
        c->first_free = place;
    c->last_free = place;
}

const chunks *chunks_of(const weft_object *reference) {
    return chunk_of(handle_slot_of(reference))->header.owner;
}

uint64_t handle_slot_last_id(const weft_object *reference) {
    const handle_slot *slot = handle_slot_of(reference);
    return reference_to(slot) == reference ? slot->id : 0;
}

void chunks_close(heap *h, chunks *c) {
    for (size_t i = 0; i < c->all.count; i++)
        if (chunks_allocated_with(i))
            system_free(h, c->all.items[i], chunks_allocated_with(i) * CHUNK_SIZE);
    list_free(h, &c->all);
    key_map_free(h, &c->addresses);
}
