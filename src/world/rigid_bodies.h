/* The rigid half of the edits of bodies. Each function that returns bool returns false, with nothing changed,
 * when memory runs out. The others refuse through error_set. */
#ifndef WEFT_WORLD_RIGID_BODIES_H
#define WEFT_WORLD_RIGID_BODIES_H

#include "world/world.h"

/* NULL unless the body is rigid. */
static inline const rigid_body *world_rigid_body(const weft_world *w, const body_state *s) {
    return rigid_body_find(&world_state(w)->rigid, s->body->id);
}

weft_status rigid_motion_check(const weft_world *w, cpVect velocity, cpFloat spin, bool fixed_rotation);

/* Makes edited the body's rigid state, if it is within the limits, and wakes the body. */
weft_status world_change_rigid(weft_world *w, const body_state *s, rigid_body edited);
bool world_teleport_rigid(weft_world *w, const body_state *s, weft_pose pose);
bool world_set_rigid_velocity(weft_world *w, const body_state *s, cpVect velocity);
/* Works out the mass of an edit that is about to replace the body. Every point keeps its velocity. Success
 * counts as a heap_ready. */
weft_status world_reshape_rigid(weft_world *w, const body_state *s, const body *edited);

#endif
