/* What a rigid body's shapes say of it. */
#ifndef WEFT_RIGID_MASS_H
#define WEFT_RIGID_MASS_H

#include "rigid/state.h"

/* Sets local_centre, inverse_moment, reach and skin, for one density throughout. Sensors weigh nothing,
 * unless there is nothing else. */
void mass_measure(rigid_body *r, const body *b, const world_scale *scale);
/* How deep it can sink into anything with its middle still well outside. It is small enough to serve as
 * hull_sweep's tolerance. */
cpFloat hull_skin(hull h, cpFloat tolerance);

#endif
