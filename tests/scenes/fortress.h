/* The patrol's own level: halls joined by doors, with pillars in the larger ones. */
#ifndef WEFT_SCENES_FORTRESS_H
#define WEFT_SCENES_FORTRESS_H

#include "map.h"

#include <stdint.h>

/* False when memory runs out. */
bool fortress_make(grid_map *map, uint64_t seed);

#endif
