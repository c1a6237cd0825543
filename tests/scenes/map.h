/* Grid maps in the Moving AI Lab's format: the lines "type octile", "height H", "width W" and "map",
 * then H rows of W characters, the top row first. */
#ifndef WEFT_SCENES_MAP_H
#define WEFT_SCENES_MAP_H

#include <stdbool.h>
#include <stddef.h>

#define MAP_MAX_SIDE 4096
/* Room for the largest map in UTF-16, with its line ends. */
#define MAP_MAX_BYTES ((size_t)40 << 20)

typedef struct grid_map {
    int width, height;
    bool *walls; /* Row by row, from the top. */
} grid_map;

typedef struct map_error {
    int line; /* From 1; 0 when the fault is not in any one line. */
    char cause[160];
} map_error;

/* On failure these fill `error` and leave `map` empty. */
bool map_parse(grid_map *map, const char *bytes, size_t size, map_error *error);
bool map_read(grid_map *map, const char *path, map_error *error);

/* A map without walls. False when memory runs out. */
bool map_create(grid_map *map, int width, int height);
void map_free(grid_map *map);

/* Everything outside the map is wall. */
bool map_is_wall(const grid_map *map, int column, int row);
void map_set_wall(grid_map *map, int column, int row, bool wall);

#endif
