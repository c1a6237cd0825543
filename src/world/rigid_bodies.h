/* The rigid half of the calls that take any body. Their arguments have been checked. */
#ifndef WEFT_WORLD_RIGID_BODIES_H
#define WEFT_WORLD_RIGID_BODIES_H

#include "world/world.h"

/* Refuses through error_set. */
weft_status rigid_motion_check(const weft_world *w, cpVect velocity, cpFloat spin, bool fixed_rotation);

weft_status world_teleport_rigid(weft_world *w, const char *call, const body *b, weft_pose pose);
weft_status world_set_rigid_velocity(weft_world *w, const char *call, const body *b, cpVect velocity);
/* Fills in what the body record does not hold. */
void world_describe_rigid(const weft_world *w, const body *b, weft_body_def *def);

#endif
