/* The demo in a window: events, the frame's keys and the clock. */
#ifndef DEMO_WINDOW_H
#define DEMO_WINDOW_H

#include "display.h"

/* Starts SDL's video. False if there is no screen to show a window on. */
bool window_possible(void);
/* Runs until the user quits or the session is over. Picking a scene replaces `*current`. */
bool window_run(session **current, display *d);

#endif
