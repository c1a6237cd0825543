/* A pyramid of unit boxes of mass 1, centred on x = 0, on ground whose top is y = 0. */
#ifndef BENCH_PYRAMID_H
#define BENCH_PYRAMID_H

#include "bench_level.h"

/* Downward, in m/s^2. The caller makes the world or space, and must set this gravity. */
#define BENCH_GRAVITY 10.0

size_t bench_pyramid_count(size_t rows);
/* Where a box's centre starts. Box 0 is the top, and the rows follow downward. */
cpVect bench_pyramid_position(size_t rows, size_t index);
bench_shape bench_pyramid_ground(size_t rows);

/* Each adds the ground, then the boxes. The array gets the boxes, and may be NULL. */
void bench_pyramid_add_to_space(size_t rows, cpSpace *space, cpBody **bodies);
weft_status bench_pyramid_add_to_world(size_t rows, weft_world *w, weft_object **objects);

#endif
