/* Guards who look about with rays and walk asleep, in a level that lives in a Chipmunk space.
 * A tile is a metre square, and the map's bottom left corner is the origin. */
#ifndef WEFT_SCENES_PATROL_H
#define WEFT_SCENES_PATROL_H

#include "map.h"

#include <weft/weft.h>

#define PATROL_RADIUS 0.3
#define PATROL_SIGHT 9.0
#define PATROL_CONE_RAYS 7
#define PATROL_MAX_WALLS 250000

typedef enum guard_mode { GUARD_WALKING, GUARD_LOOKING, GUARD_CHASING } guard_mode;

typedef struct guard {
    guard_mode mode;
    cpFloat heading;
    float reach[PATROL_CONE_RAYS]; /* How far each ray of the last glance got. */
    uint32_t rays, walks, sightings;
} guard;

typedef struct patrol_level {
    cpSpace *space;
    cpBB bounds;
    size_t wall_count;
    cpVect *floor; /* The centre of every open tile. */
    size_t floor_count;
} patrol_level;

extern const weft_type guard_type;
extern const weft_type intruder_type;

/* NULL, or the cause of failure. Free the level either way, after the worlds that read it. */
const char *patrol_level_make(patrol_level *level, const grid_map *map);
void patrol_level_free(patrol_level *level);

weft_object *patrol_spawn(weft_world *w, const weft_type *type, cpVect at);
/* Spawns `count` of a type on random open tiles. */
bool patrol_scatter(weft_world *w, const patrol_level *level, const weft_type *type, int count);
/* The direction of one ray of a guard's cone. */
cpVect patrol_ray_direction(const guard *g, int ray);

#endif
