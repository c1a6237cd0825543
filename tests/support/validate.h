/* Checks of the library's own structures. Each returns NULL, or says what is wrong. */
#ifndef WEFT_TESTS_VALIDATE_H
#define WEFT_TESTS_VALIDATE_H

#include "memory/sorted.h"
#include "rigid/state.h"
#include "scripts/object_table.h"
#include "world/lifetime.h"

const char *table_validate(const table *t);
const char *sorted_validate(const sorted_kind *kind, const sorted_set *set);

/* Call these between steps. */
const char *object_table_validate(const object_table *objects, weft_tick now);
const char *rigid_state_validate(const rigid_state *s, const body_store *store);
/* Checks every layer that is not broken. */
const char *world_validate(weft_world *w);

/* What weft_hash must give, from a walk over the whole current layer that uses no cache. */
uint64_t world_plain_hash(const weft_world *w);

/* Drops the current layer's trees and predictions. The next step must rebuild them with no change of result.
 */
weft_status world_rebuild_caches(weft_world *w);

#endif
