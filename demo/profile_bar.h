/* A bar along the foot of a pane, which shows how a tick's time divides among its stages. */
#ifndef DEMO_PROFILE_BAR_H
#define DEMO_PROFILE_BAR_H

#include "scene.h"

enum { PROFILE_STAGES = 5 };

/* Zero is a bar that has seen no tick. */
typedef struct profile_bar {
    cpFloat seconds[PROFILE_STAGES]; /* A mean that favours the latest ticks. */
    int ticks;
} profile_bar;

/* Call this after each step of a world that was made with `profile`. */
void profile_bar_add(profile_bar *bar, const stage *s);
/* Leaves the canvas as canvas_overlay() does. */
void profile_bar_draw(const profile_bar *bar, canvas *c);

#endif
