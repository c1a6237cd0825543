/* A small moving machine for each kind of joint, in a case of three rows. */
#ifndef DEMO_SCENES_EXHIBITS_H
#define DEMO_SCENES_EXHIBITS_H

#include "scene.h"

/* Each keeps an exhibit moving. */
extern const weft_type kicker_type, reverser_type;

void exhibits_build(stage *s, cpBB area);
void exhibits_draw_case(const stage *s, canvas *c, cpBB area);

#endif
