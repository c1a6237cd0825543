/* How the demo draws each kind of joint. */
#ifndef DEMO_SCENES_JOINT_DRAWING_H
#define DEMO_SCENES_JOINT_DRAWING_H

#include "scene.h"

/* Draws every joint that has a place, at its bodies' blended poses. */
void draw_joints(const stage *s, canvas *c);

#endif
