/* The one texture that everything is drawn with: plain white, discs, a glow and the fonts' glyphs. */
#ifndef DEMO_ATLAS_H
#define DEMO_ATLAS_H

#include "canvas.h"

/* SDL has no mipmaps, so there is a disc for every radius up to this many pixels. */
#define ATLAS_DISCS 16
/* Clear pixels round a disc, for its soft edge. */
#define ATLAS_DISC_MARGIN 1
#define ATLAS_GLYPHS 112

typedef struct sprite {
    SDL_FPoint low, high; /* Texture coordinates. */
    int width, height;    /* Pixels. */
} sprite;

typedef struct glyph {
    sprite sprite;
    int left, advance; /* Pixels from the pen. */
} glyph;

typedef struct atlas {
    SDL_Texture *texture;
    SDL_FPoint white;
    sprite discs[ATLAS_DISCS]; /* Of radius 1, 2 and so on. */
    sprite glow;
    glyph glyphs[FONT_COUNT][ATLAS_GLYPHS];
} atlas;

/* On failure the cause is in SDL_GetError(). */
bool atlas_create(atlas *a, SDL_Renderer *renderer, cpFloat density);
void atlas_destroy(atlas *a);
/* The glyph of the first character of `*text`, which then moves past that character. A character that the
 * atlas lacks becomes a question mark. */
const glyph *atlas_next_glyph(const atlas *a, font face, const char **text);

#endif
