/* The joints and contacts of weft_draw. A callback that the options lack is left out. */
#ifndef WEFT_WORLD_DRAW_RIGID_H
#define WEFT_WORLD_DRAW_RIGID_H

#include "world/world.h"

void draw_joints(const weft_world *w, const cpSpaceDebugDrawOptions *options, cpBB view);
/* Draws the contacts that a shape owns. */
void draw_contacts(const weft_world *w, const cpSpaceDebugDrawOptions *options, const proxy *shape,
                   cpBB view);

#endif
