/* The arena's rules: what server and clients all simulate. Its objects use `think`, so that a late joiner's
 * loaded copy continues exactly. */
#ifndef ARENA_GAME_H
#define ARENA_GAME_H

#include "protocol.h"

#include <weft/weft.h>

#define ARENA_HALF_WIDTH 22.0
#define ARENA_HALF_HEIGHT 15.0
#define FIGHTER_RADIUS 0.55
#define DRONE_RADIUS 0.5

enum { RELOAD_TICKS = 18 };

typedef struct fighter {
    int seat;
    cpVect heading;
    uint32_t hits;
} fighter;

extern const weft_type fighter_type, drone_type;

/* Walls, pillars and drones. */
bool game_build(weft_world *w);
weft_status game_load(weft_world *w, const unsigned char *bytes, size_t size);
/* NULL for an empty seat. */
weft_object *game_fighter(weft_world *w, int seat);
/* Whether it is a fighter or a drone. */
bool game_is_target(weft_world *w, weft_object *object);

/* The server's alone: it needs history, which a late joiner lacks. ticks_late is at most ARENA_MAX_LAG. */
verdict game_judge(weft_world *w, weft_object *shooter, const input *in, int ticks_late);
/* Applies a frame and steps. */
weft_status game_step(weft_world *w, const frame *f);

#endif
