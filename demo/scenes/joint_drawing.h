/* How the demo draws each kind of joint. */
#ifndef DEMO_SCENES_JOINT_DRAWING_H
#define DEMO_SCENES_JOINT_DRAWING_H

#include "scene.h"

/* Every joint that has a place, where it is between ticks. */
void draw_joints(const stage *s, canvas *c);

#endif
