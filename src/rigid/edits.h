/* What the public calls do to a rigid state. No call wakes an island itself, since that work has no bound: a
 * call notes the island in `roused`. The step finds out what a change to a lazy or static body disturbs
 * (wake.c). */
#ifndef WEFT_RIGID_EDITS_H
#define WEFT_RIGID_EDITS_H

#include "rigid/state.h"

/* Each of these is part of a unit of work for the heap. */

/* Makes the next step wake a body, if the body is rigid and asleep. b may be NULL. */
void rigid_rouse(heap *h, rigid_state *s, const body_state *b);
/* Before a body of any kind is replaced or removed. b may be NULL. */
void rigid_forget_body(heap *h, rigid_state *s, const body_state *b);
/* For a rigid body that has just been put in the store. */
void rigid_add_body(heap *h, rigid_state *s, body_state *b, cpVect velocity, cpFloat spin);
/* Makes a rigid body's motion this layer's alone, for a change, and rouses the body. */
rigid_motion *rigid_motion_edit(heap *h, rigid_state *s, body_store *store, uint64_t id);
/* After a teleport, or a change of a body's shapes or settings: the body's manifolds must be found anew. */
void rigid_note_jump(rigid_state *s, rigid_motion *m);

/* Makes the force on a body this layer's alone. NULL when memory runs out. Success counts as a heap_ready. */
applied_force *applied_force_edit(heap *h, rigid_state *s, uint64_t id);

/* These return false when memory runs out. The first two then leave a state that can only be released, so
 * give them a retained copy. */

/* `click` is the angle that a ratchet starts at. */
bool rigid_add_joint(heap *h, rigid_state *s, const body_store *store, uint64_t id, const rigid_joint *joint,
                     cpFloat click);
bool rigid_remove_joint(heap *h, rigid_state *s, const body_store *store, uint64_t id);
/* The joint's ends and `collide` stay as they are. */
bool rigid_change_joint(heap *h, rigid_state *s, const body_store *store, uint64_t id,
                        const rigid_joint *joint);

#endif
