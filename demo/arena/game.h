/* The arena's rules: what server and clients all simulate. A drone is a resumable script, and a fighter uses
 * `think`, so a late joiner's copy of either continues exactly. */
#ifndef ARENA_GAME_H
#define ARENA_GAME_H

#include "protocol.h"

#include <weft/weft.h>

#define ARENA_HALF_WIDTH 22.0
#define ARENA_HALF_HEIGHT 15.0
#define FIGHTER_RADIUS 0.55
#define DRONE_RADIUS 0.5

#define DRONE_SIGHT 7.0

enum { RELOAD_TICKS = 18 };

typedef enum drone_mode { DRONE_PATROLLING, DRONE_LOOKING, DRONE_WAITING, DRONE_FLEEING } drone_mode;

typedef struct drone {
    drone_mode mode;
    cpFloat heading; /* The direction of the drone's last look. */
} drone;

typedef struct fighter {
    int seat;
    cpVect heading;
    uint32_t hits;
} fighter;

extern const weft_type fighter_type, drone_type;

/* Every peer's world must be made from this: `def`, with the history that shots and drones look into. */
weft_world_def game_world_def(weft_world_def def);
/* Walls, pillars and drones. */
bool game_build(weft_world *w);
weft_status game_restore(weft_world *w, const unsigned char *bytes, size_t size);
/* NULL for an empty seat. */
weft_object *game_fighter(weft_world *w, int seat);
/* Whether the object is a fighter or a drone. */
bool game_is_target(weft_world *w, weft_object *object);

/* Only the server calls this: a client takes the verdict from the frame. ticks_late is at most
 * ARENA_MAX_LAG. */
verdict game_judge(weft_world *w, weft_object *shooter, const input *in, int ticks_late);
/* Applies a frame and steps. */
weft_status game_step(weft_world *w, const frame *f);

#endif
