/* What a reference points to. A handle slot is an object's identity, the same in every layer; each layer
 * finds the object's version in its own table, by id. Handle slots live in chunks that are aligned to their
 * size and stay until the world ends, so masking a reference finds its chunk, and a stale one is always safe
 * to look at. The reference's spare bits hold the handle slot's generation; a handle slot that has used them
 * all up is retired. */
#ifndef WEFT_MEMORY_CHUNKS_H
#define WEFT_MEMORY_CHUNKS_H

#include "base/key_map.h"
#include "base/list.h"

enum { CHUNK_SIZE = 128 * 1024, ADDRESS_BITS = 48 };

typedef struct handle_slot {
    uint64_t id; /* Stays after the object dies, until the handle slot is used again. */
    uint32_t generation;
    union {
        uint32_t holds;     /* The number of versions that hold this slot, in all layers. */
        uint32_t next_free; /* A place: chunk number * slots per chunk + index in the chunk. */
    };
    /* The last known addresses of the version and of the table's leaf above it. They are only prefetched. In
     * a large world each is a cache miss, which then overlaps the walk down the table. */
    const void *last_version, *last_leaf;
} handle_slot;

typedef struct chunk chunk;

/* Zero is an empty set. The struct must not move, since its chunks point back to it. */
typedef struct chunks {
    key_map addresses; /* The chunks' addresses, so that another world's pointer is never followed. */
    LIST(chunk *) all;
    uint32_t fresh, first_free, last_free; /* Places, as in `next_free`. */
    size_t free_count;
    size_t handle_slots, holds; /* The slots in use, and the sum of their holds. */
} chunks;

void chunks_close(heap *h, chunks *c);
/* A new reference, with no hold yet. NULL when memory runs out. */
weft_object *chunks_add(heap *h, chunks *c, uint64_t id);
void handle_slot_hold(weft_object *reference);
/* Releasing the last hold frees the handle slot. */
void handle_slot_release(weft_object *reference);

static inline handle_slot *handle_slot_of(const weft_object *reference) {
    uintptr_t address = (uintptr_t)reference & (((uintptr_t)1 << ADDRESS_BITS) - sizeof(handle_slot));
    return (handle_slot *)address; /* NOLINT(performance-no-int-to-ptr) */
}

static inline chunk *chunk_of(handle_slot *slot) {
    return (chunk *)(slot - (uintptr_t)slot % CHUNK_SIZE / sizeof *slot);
}

/* Whether this world made the reference, whether it is stale or not. */
static inline bool chunks_own(const chunks *c, const weft_object *reference) {
    return key_map_get(&c->addresses, (uintptr_t)handle_slot_of(reference) / CHUNK_SIZE) != 0;
}

/* The set that made a reference, which must be a living world's. */
const chunks *chunks_of(const weft_object *reference);
/* The id of a reference of this world, dead or not. Returns 0 once the reference's handle slot has been used
 * again. */
uint64_t handle_slot_last_id(const weft_object *reference);

#endif
