/* Drawing: anti-aliased shapes and text, gathered into a few calls of SDL_RenderGeometry.
 *
 * A scene draws in the world's units, y up. After canvas_overlay() the scene draws in points of its pane,
 * from the top left corner, y down. A point is a pixel of an ordinary screen. Later shapes cover earlier
 * ones, and what lies outside the pane costs next to nothing. */
#ifndef DEMO_CANVAS_H
#define DEMO_CANVAS_H

#include "palette.h"

#include <SDL.h>
#include <chipmunk/chipmunk.h>
#include <stdbool.h>

#define CANVAS_MAX_CORNERS 256

typedef struct canvas canvas;

typedef enum font { FONT_BODY, FONT_SMALL, FONT_BOLD, FONT_TITLE, FONT_COUNT } font;
typedef enum alignment { ALIGN_LEFT, ALIGN_CENTER, ALIGN_RIGHT } alignment;

typedef struct text_style {
    color ink;
    font font;
    alignment align;
} text_style;

void canvas_disc(canvas *c, cpVect center, cpFloat radius, color fill);
/* A light that fades from its centre to nothing at `radius`. */
void canvas_glow(canvas *c, cpVect center, cpFloat radius, color light);
/* The box's edges lie on whole pixels, so that tiles meet without seams. A box is at least a point each
 * way. */
void canvas_box(canvas *c, cpBB box, color fill);
/* Convex, in either winding, with `radius` added all round, or taken off. Two corners make a capsule. */
void canvas_polygon(canvas *c, const cpVect *corners, int count, cpFloat radius, color fill);
/* The colour blends from corner to corner. Not anti-aliased, so that neighbours join. */
void canvas_triangle(canvas *c, const cpVect corners[3], const color colors[3]);

/* A `width` is in points, at any zoom. */
void canvas_line(canvas *c, cpVect from, cpVect to, cpFloat width, color ink);
void canvas_streak(canvas *c, cpVect from, cpVect to, cpFloat width, color from_ink, color to_ink);
void canvas_ring(canvas *c, cpVect center, cpFloat radius, cpFloat width, color ink);

/* One line of UTF-8, whose middle is level with `at`. The text's size does not change with the zoom. */
void canvas_text(canvas *c, cpVect at, text_style style, const char *text);
cpFloat canvas_text_width(const canvas *c, font face, const char *text); /* In points. */

void canvas_overlay(canvas *c);
cpBB canvas_visible(const canvas *c);  /* The pane, in the units now in use. */
cpFloat canvas_point(const canvas *c); /* The length of one point, in the units now in use. */

/* Only the frame uses the rest. */

/* Where on the screen a part of the world is shown. */
typedef struct viewport {
    SDL_Rect pane; /* In points. */
    cpVect center;
    cpFloat zoom; /* Points a unit. */
} viewport;

/* `density` is pixels a point. On failure NULL, with the cause in SDL_GetError(). */
canvas *canvas_create(SDL_Renderer *renderer, cpFloat density);
void canvas_destroy(canvas *c);
void canvas_look(canvas *c, viewport view);
void canvas_flush(canvas *c);

#endif
