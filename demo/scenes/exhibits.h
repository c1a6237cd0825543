/* A small moving machine for each kind of joint, in a case of two rows, and how joints are drawn. */
#ifndef DEMO_SCENES_EXHIBITS_H
#define DEMO_SCENES_EXHIBITS_H

#include "scene.h"

/* It keeps an exhibit moving. */
extern const weft_type kicker_type;

void exhibits_build(stage *s, cpBB area);
void exhibits_draw_case(canvas *c, cpBB area);
void draw_joints(const stage *s, canvas *c);

#endif
