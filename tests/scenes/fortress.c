#include "fortress.h"

#include "bench_random.h"

/* Walls run along every BAY-th row and column, and doors lie between those, so no wall blocks a door. */
#define BAY 8
#define BAYS_ACROSS 23
#define BAYS_DOWN 16
#define DOOR_INSET 3

typedef struct hall {
    int start[2], size[2]; /* In bays: across, then down. */
} hall;

static int below(bench_random *random, int limit) {
    return (int)bench_random_below(random, (size_t)limit);
}

static void build_wall(grid_map *map, bench_random *random, hall whole, int axis, int bay) {
    int length = whole.size[1 - axis];
    int sure_door = below(random, length);
    for (int i = 0; i < length; i++) {
        bool door = i == sure_door || below(random, 3) == 0;
        for (int step = 0; step <= BAY; step++) {
            int along = (whole.start[1 - axis] + i) * BAY + step;
            if (!door || step < DOOR_INSET || step > BAY - DOOR_INSET)
                map_set_wall(map, axis ? along : bay * BAY, axis ? bay * BAY : along, true);
        }
    }
}

static void build_pillars(grid_map *map, hall room, int reach) {
    for (int across = 1; across < room.size[0]; across++)
        for (int down = 1; down < room.size[1]; down++)
            for (int x = -reach; x <= reach; x++)
                for (int y = -reach; y <= reach; y++)
                    map_set_wall(map, (room.start[0] + across) * BAY + x, (room.start[1] + down) * BAY + y,
                                 true);
}

/* NOLINTNEXTLINE(misc-no-recursion): each call halves the hall. */
static void divide(grid_map *map, bench_random *random, hall whole) {
    int axis = whole.size[0] >= whole.size[1] ? 0 : 1;
    int length = whole.size[axis];
    if (length <= 3 || (length <= 5 && below(random, 3) == 0)) {
        build_pillars(map, whole, below(random, 3) > 0);
        return;
    }
    hall first = whole;
    hall second = whole;
    first.size[axis] = 2 + below(random, length - 3);
    second.start[axis] += first.size[axis];
    second.size[axis] -= first.size[axis];
    build_wall(map, random, whole, axis, second.start[axis]);
    divide(map, random, first);
    divide(map, random, second);
}

bool fortress_make(grid_map *map, uint64_t seed) {
    if (!map_create(map, BAYS_ACROSS * BAY + 1, BAYS_DOWN * BAY + 1))
        return false;
    for (int row = 0; row < map->height; row++)
        for (int column = 0; column < map->width; column++)
            map_set_wall(map, column, row, row % (BAYS_DOWN * BAY) == 0 || column % (BAYS_ACROSS * BAY) == 0);
    divide(map, &(bench_random){seed}, (hall){.size = {BAYS_ACROSS, BAYS_DOWN}});
    return true;
}
