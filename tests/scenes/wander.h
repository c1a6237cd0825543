/* WANDER: scripts that each pick a point, look that way, walk there and rest, among static boxes. */
#ifndef WEFT_SCENES_WANDER_H
#define WEFT_SCENES_WANDER_H

#include <weft/weft.h>

#define WANDER_RADIUS 0.3
#define WANDER_SPACING 6.0

/* All the scripts have started by this tick. */
enum { WANDER_START_TICKS = 120 };

extern const weft_type wanderer_type;

/* On a square grid whose corner is the origin, with one box to every ten. Returns false if a call fails. */
bool wander_add_to_world(weft_world *w, size_t count);

#endif
