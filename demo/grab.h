/* The mouse's grip on a rigid body. */
#ifndef DEMO_GRAB_H
#define DEMO_GRAB_H

#include "scene.h"

/* The grip is an object, so a rewind or a load restores or removes the grip along with its joint. */
extern const weft_type grab_type;

/* Takes, drags and lets go of a rigid body. Returns whether one is held. */
bool grab_follow(stage *s, const controls *user);
void grab_draw(const stage *s, canvas *c);

#endif
