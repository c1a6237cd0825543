/* The picker along the top, and the panel of figures and keys on the right. Both draw in points. */
#ifndef DEMO_PANEL_H
#define DEMO_PANEL_H

#include "display.h"

#define PICKER_HEIGHT 42
#define PANEL_WIDTH 280

void draw_picker(display *d, const session *s, canvas *c);
void draw_panel(display *d, session *s, canvas *c);

#endif
