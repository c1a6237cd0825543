/* The demo's colours. Cool and dim is what costs nothing; warm and bright is what works this tick. */
#ifndef DEMO_PALETTE_H
#define DEMO_PALETTE_H

#include <stdint.h>

typedef uint32_t color; /* 0xRRGGBBAA. */

#define COLOR_NIGHT 0x0B0F17FFU /* Behind everything. */
#define COLOR_FLOOR 0x111826FFU
#define COLOR_PANEL 0x141B28FFU
#define COLOR_RULE 0x232D40FFU
#define COLOR_WALL 0x323F58FFU
#define COLOR_STEEL 0x5D7094FFU
#define COLOR_MUTED 0x8B9AB5FFU
#define COLOR_TEXT 0xE4EAF5FFU

#define COLOR_BLUE 0x5B9CF5FFU
#define COLOR_TEAL 0x3FD0BDFFU
#define COLOR_GREEN 0x9BDB6BFFU
#define COLOR_AMBER 0xFFC35AFFU
#define COLOR_CORAL 0xFF6B6BFFU
#define COLOR_VIOLET 0xB08CFAFFU

/* `from` at 0, `to` at 1; a share outside that is clamped. */
static inline color color_mix(color from, color to, double share) {
    share = share < 0 ? 0 : share;
    share = share > 1 ? 1 : share;
    color mixed = 0;
    for (unsigned shift = 0; shift < 32; shift += 8) {
        double channel = (from >> shift & 0xFFU) * (1 - share) + (to >> shift & 0xFFU) * share + 0.5;
        mixed |= (color)channel << shift;
    }
    return mixed;
}

/* Multiplies the colour's opacity. */
static inline color color_fade(color solid, double opacity) {
    return color_mix(solid & 0xFFFFFF00U, solid, opacity);
}

#endif
