/* The whole picture: the scene under its camera, the picker above it and the panel beside it. */
#ifndef DEMO_DISPLAY_H
#define DEMO_DISPLAY_H

#include "session.h"

#define MIN_WIDTH 720
#define MIN_HEIGHT 400
#define MAX_SIDE 4096
#define MIN_ZOOM 25 /* Percent. */
#define MAX_ZOOM 25600
#define MAX_BUTTONS 24

/* A place where a click does what a key does. */
typedef struct button {
    cpBB area;
    SDL_Keycode key;
} button;

typedef struct display {
    int width, height;  /* In points. */
    bool bare;          /* The picker and the panel are hidden. */
    cpVect pan;         /* From the centre of the scene's own view. */
    cpFloat zoom;       /* At 1, the scene's own view just fits. */
    const char *banner; /* A text above the scene, such as "paused". */
    char notice[sizeof(((stage *)0)->notice)];
    button buttons[MAX_BUTTONS]; /* As last drawn. */
    int button_count;
} display;

void display_draw(display *d, session *s, canvas *c);
/* Draws the picture again without a window, supersampled, and tells the user the outcome. */
bool display_write_png(const display *d, session *s, const char *path);

/* Whether this point of the window shows the scene. */
bool display_shows_scene(const display *d, cpVect point);
cpVect display_to_world(const display *d, const session *s, cpVect point);
/* What lies under `point` stays there. */
void display_zoom(display *d, const session *s, cpVect point, cpFloat factor);
void display_pan(display *d, const session *s, cpVect points);
cpVect display_scene_center(const display *d, const session *s);

#endif
