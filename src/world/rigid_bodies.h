/* The rigid half of the edits of bodies. Each function that returns bool returns false, with nothing changed,
 * when memory runs out. The others refuse through error_set. */
#ifndef WEFT_WORLD_RIGID_BODIES_H
#define WEFT_WORLD_RIGID_BODIES_H

#include "world/world.h"

/* The body's centre of mass, in the world, now. */
static inline cpVect world_rigid_center(const weft_world *w, const body_state *s) {
    return state_center(s, store_now(world_bodies(w)), w->def.dt);
}

weft_status rigid_motion_check(const weft_world *w, cpVect velocity, cpFloat spin, bool fixed_rotation);

/* These wake the body. */

bool world_set_rigid_velocity(weft_world *w, const body_state *s, cpVect velocity);
/* Refuses a motion that is beyond the limits. */
weft_status world_set_rigid_motion(weft_world *w, const body_state *s, cpVect velocity, cpFloat spin);
bool world_add_force(weft_world *w, const body_state *s, applied_force added);
bool world_teleport_rigid(weft_world *w, const body_state *s, weft_pose pose);
/* For an edit that is about to replace the body. Every point keeps its velocity. Success counts as a
 * heap_ready. */
weft_status world_reshape_rigid(weft_world *w, const body_state *s, const body *edited);

#endif
