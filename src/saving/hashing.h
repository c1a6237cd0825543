/* The hash of a state. A reference counts as its object's id, so no address enters the hash.
 *
 * Each id has a few parts, which are hashed one by one and summed. A sum has no order, so cached_hash.h can
 * replace one term without a look at the others. compare.c names whatever is hashed here. */
#ifndef WEFT_SAVING_HASHING_H
#define WEFT_SAVING_HASHING_H

#include "saving/state_hasher.h"

/* Walks everything, uses no cache, and takes no memory. */
uint64_t hash_of_state(const layer_state *s);

/* 0 if the id has no such part. */
uint64_t hash_of_part(state_hasher *h, state_part part, uint64_t id);
/* Adds the world's own state to the sum of all parts. The cost grows with the last step's contact events and
 * the roused islands. */
uint64_t hash_from_sum(state_hasher *h, uint64_t sum);

/* The hash of an object's id, its type's name and its declared members. */
uint64_t hash_of_members(const layer_state *s, const version *v);

/* offset is that of a table in a layer_state. */
static inline const table *state_table(const layer_state *s, size_t offset) {
    return (const table *)((const unsigned char *)s + offset);
}

#endif
