/* What the public calls do to a rigid state. None wakes an island itself, which is work without bound: they
 * note it in roused. What a change to a lazy or static body disturbs, the step finds out (sleep.c). */
#ifndef WEFT_RIGID_EDITS_H
#define WEFT_RIGID_EDITS_H

#include "rigid/state.h"

/* The record for a body that was just made. NULL when memory runs out. */
blob *rigid_record_make(heap *h, const world_scale *scale, const body *b, const trajectory *at, cpFloat spin);
/* Sets all that follows from the body's shapes and settings. */
void rigid_take_mass(rigid_body *r, const world_scale *scale, const body *b);

/* These three are part of a unit of work for the heap. */

/* Gives a body the straight line of its next tick, from where `from` is now. */
body_state *rigid_set_travel(body_context *c, body_store *s, uint64_t id, const trajectory *from,
                             cpVect travel);

/* Has the next step wake a body, if it is rigid and asleep. */
void rigid_rouse(heap *h, rigid_state *s, uint64_t id);
/* Takes over record, in place of any that id has. NULL leaves it none. */
void rigid_put_record(heap *h, rigid_state *s, uint64_t id, blob *record);

/* These two return false when memory runs out, and leave a state that can only be released. Give them a
 * retained copy. */

/* id is above any other joint's. */
bool rigid_add_joint(heap *h, rigid_state *s, uint64_t id, const rigid_joint *joint);
bool rigid_remove_joint(heap *h, rigid_state *s, uint64_t id);

#endif
