/* Hashes of state. A reference counts as its object's id, so no address enters one. */
#ifndef WEFT_SAVING_HASHING_H
#define WEFT_SAVING_HASHING_H

#include "world/layer.h"

uint64_t hash_of_state(const layer_state *s);
/* Parts of that, for saying where two states differ. */
uint64_t hash_of_object(const layer_state *s, const version *v);
uint64_t hash_of_member(const layer_state *s, const version *v, const weft_member *member);
/* These are output, not state. */
uint64_t hash_of_effects(const layer_state *s);

#endif
