#include "fuzzer.h"
#include "scenes/map.h"

#include <string.h>

static const char *refusal_fault(const grid_map *map, const map_error *error) {
    if (map->width || map->height || map->walls)
        return "a refused map is not left empty";
    if (error->line < 0 || !error->cause[0])
        return "a refusal has no cause, or no sound line";
    for (const char *c = error->cause; *c; c++)
        if (*c < ' ' || *c > '~')
            return "a refusal's cause is not safe to print";
    return NULL;
}

/* Spells the map plainly, and reads that. */
static const char *map_fault(const grid_map *map, size_t file_size) {
    if (map->width < 1 || map->width > MAP_MAX_SIDE || map->height < 1 || map->height > MAP_MAX_SIDE)
        return "a map's size is past its limits";
    size_t tiles = (size_t)map->width * (size_t)map->height;
    if (tiles > file_size)
        return "a map has more tiles than its file has bytes";
    char *text = NULL;
    size_t size = 0;
    FILE *plain = open_memstream(&text, &size);
    (void)fprintf(plain, "type octile\nheight %d\nwidth %d\nmap", map->height, map->width);
    for (int row = 0; row < map->height; row++)
        for (int column = -1; column < map->width; column++)
            (void)fputc(column < 0 ? '\n' : map_is_wall(map, column, row) ? '@' : '.', plain);
    (void)fclose(plain);
    grid_map again;
    bool same = map_parse(&again, text, size, &(map_error){0}) && again.width == map->width &&
                again.height == map->height && memcmp(again.walls, map->walls, tiles) == 0;
    map_free(&again);
    free(text);
    return same ? NULL : "a map differs from its plain spelling";
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    grid_map map;
    map_error error = {0};
    stop_on(map_parse(&map, (const char *)bytes, size, &error) ? map_fault(&map, size)
                                                               : refusal_fault(&map, &error));
    map_free(&map);
    return 0;
}
