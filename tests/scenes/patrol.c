#include "patrol.h"

#include "bench_level.h"
#include "bench_random.h"

#include <stdlib.h>
#include <string.h>

#define CONE 0.8  /* Radians. */
#define TURN 0.06 /* Radians a tick. */
#define WALK_SPEED 1.6
#define RUN_SPEED 5.0
#define LONGEST_WALK 12.0
#define WALL_GAP 0.4
#define QUOTED(text) #text
#define TEXT_OF(macro) QUOTED(macro)

enum { WALL = 1, GUARD = 2, INTRUDER = 4 };

cpVect patrol_ray_direction(const guard *g, int ray) {
    return weft_direction(g->heading + CONE * (ray / (PATROL_CONE_RAYS - 1.0) - 0.5));
}

/* Walks up to `distance`, asleep, and stops short of any wall. False if there is no room to. */
static bool walk(weft_world *w, cpVect from, cpVect direction, cpFloat distance, cpFloat speed) {
    weft_ray path = {from, cpvadd(from, cpvmult(direction, distance + WALL_GAP)), PATROL_RADIUS,
                     .scope.filter.ignores = GUARD | INTRUDER};
    cpFloat room = weft_raycast(w, path).alpha * (distance + WALL_GAP) - WALL_GAP;
    return room > WALL_GAP &&
           weft_go_to(w, cpvadd(from, cpvmult(direction, room)), speed).kind == WEFT_ARRIVED;
}

/* Casts one cone of rays. The hit is on an intruder, or a miss. */
static weft_hit glance(weft_world *w, guard *g, cpVect eye) {
    weft_hit seen = {0};
    for (int i = 0; i < PATROL_CONE_RAYS; i++) {
        cpVect end = cpvadd(eye, cpvmult(patrol_ray_direction(g, i), PATROL_SIGHT));
        weft_hit hit = weft_raycast(w, (weft_ray){eye, end, .scope.filter.ignores = GUARD});
        g->reach[i] = (float)(hit.alpha * PATROL_SIGHT);
        g->rays++;
        if (hit.object)
            seen = hit;
    }
    return seen;
}

/* Turns on the spot, with a glance in every tick, until it sees an intruder or has had enough. */
static weft_hit look_about(weft_world *w, guard *g, cpVect eye) {
    cpFloat turn = weft_random(w) % 2 ? TURN : -TURN;
    weft_hit intruder = glance(w, g, eye);
    for (int ticks = 10 + (int)(weft_random(w) % 40); ticks > 0 && !intruder.hit; ticks--) {
        weft_yield(w);
        g->heading += g->reach[PATROL_CONE_RAYS / 2] < 2 ? 3 * turn : turn; /* A wall is dull. */
        intruder = glance(w, g, eye);
    }
    return intruder;
}

static void guard_script(weft_world *w, weft_object *self, void *data) {
    guard *g = data;
    g->mode = GUARD_WALKING;
    /* A draw changes the world, so it has a statement of its own: compilers order arguments differently. */
    cpFloat distance = weft_random_range(w, 1, LONGEST_WALK);
    g->walks += walk(w, weft_position(w, self), weft_direction(g->heading), distance, WALK_SPEED);

    g->mode = GUARD_LOOKING;
    cpVect here = weft_position(w, self);
    weft_hit intruder = look_about(w, g, here);

    if (intruder.hit) {
        g->mode = GUARD_CHASING;
        g->sightings++;
        g->heading = weft_atan2(intruder.point.y - here.y, intruder.point.x - here.x);
        bool ran = walk(w, here, weft_direction(g->heading), intruder.distance, RUN_SPEED);
        g->walks += ran;
        weft_sleep(w, 20);
        if (!ran) /* Or it would stare for ever at an intruder in a corner. */
            g->heading = weft_random_range(w, 0, 2 * CP_PI);
    }
    g->mode = GUARD_WALKING;
    weft_yield(w);
    weft_repeat(w);
}

static void intruder_script(weft_world *w, weft_object *self, void *data) {
    (void)data;
    cpVect direction = weft_direction(weft_random_range(w, 0, 2 * CP_PI));
    walk(w, weft_position(w, self), direction, LONGEST_WALK, RUN_SPEED);
    weft_yield(w);
    weft_repeat(w);
}

static const weft_member guard_members[] = {
    WEFT_MEMBER(guard, mode, WEFT_MEMBER_UINT),        WEFT_MEMBER(guard, heading, WEFT_MEMBER_FLOAT),
    WEFT_FIXED_ARRAY(guard, reach, WEFT_MEMBER_FLOAT), WEFT_MEMBER(guard, rays, WEFT_MEMBER_UINT),
    WEFT_MEMBER(guard, walks, WEFT_MEMBER_UINT),       WEFT_MEMBER(guard, sightings, WEFT_MEMBER_UINT)};

const weft_type guard_type = {.name = "guard",
                              .size = sizeof(guard),
                              .script = guard_script,
                              .members = guard_members,
                              .member_count = sizeof guard_members / sizeof guard_members[0],
                              .resumable = true};
const weft_type intruder_type = {.name = "intruder", .script = intruder_script, .resumable = true};

weft_object *patrol_spawn(weft_world *w, const weft_type *type, cpVect at) {
    weft_body_def body = {.position = at, .shape = weft_circle(PATROL_RADIUS)};
    /* People pass through each other, so no doorway ever jams. */
    body.shape.filter =
        (weft_filter){.categories = type == &guard_type ? GUARD : INTRUDER, .ignores = GUARD | INTRUDER};
    weft_object *person = bench_spawn(w, type, &body);
    guard *g = person && type == &guard_type ? weft_write(w, person) : NULL;
    if (g)
        g->heading = weft_random_range(w, 0, 2 * CP_PI);
    return person;
}

bool patrol_scatter(weft_world *w, const patrol_level *level, const weft_type *type, int count) {
    for (int i = 0; i < count; i++)
        if (!patrol_spawn(w, type, level->floor[weft_random(w) % level->floor_count]))
            return false;
    return true;
}

static bool row_is_wall(const grid_map *map, int row, int first, int end) {
    for (int column = first; column < end; column++)
        if (!map_is_wall(map, column, row))
            return false;
    return true;
}

/* Removes from `rest` a rectangle of wall whose top left tile is given: as wide as can be, then as deep. */
static cpBB take_rectangle(grid_map *rest, int column, int row) {
    int right = column;
    while (right < rest->width && map_is_wall(rest, right, row))
        right++;
    int bottom = row;
    for (; bottom < rest->height && row_is_wall(rest, bottom, column, right); bottom++)
        for (int i = column; i < right; i++)
            map_set_wall(rest, i, bottom, false);
    return cpBBNew(column, rest->height - bottom, right, rest->height - row);
}

static const char *survey(patrol_level *level, const grid_map *map, grid_map *rest, cpBB *walls) {
    cpFloat right = map->width;
    cpFloat top = map->height;
    /* A map may be open at its edge. */
    const cpBB fence[] = {
        {-1, -1, right + 1, 0}, {-1, top, right + 1, top + 1}, {-1, 0, 0, top}, {right, 0, right + 1, top}};
    memcpy(walls, fence, sizeof fence);
    level->wall_count = sizeof fence / sizeof fence[0];
    level->bounds = cpBBMerge(fence[0], fence[1]);
    for (int row = 0; row < map->height; row++)
        for (int column = 0; column < map->width; column++) {
            if (!map_is_wall(map, column, row))
                level->floor[level->floor_count++] = cpv(column + 0.5, top - row - 0.5);
            if (!map_is_wall(rest, column, row))
                continue;
            if (level->wall_count == PATROL_MAX_WALLS)
                return "the map needs more than " TEXT_OF(PATROL_MAX_WALLS) " boxes for its walls";
            walls[level->wall_count++] = take_rectangle(rest, column, row);
        }
    return level->floor_count ? NULL : "the map has no tile to walk on";
}

/* In a shuffled order: row by row, Chipmunk's own tree would grow into a list. */
static void build_walls(cpSpace *space, cpBB *walls, size_t count) {
    bench_random random = {0};
    for (; count > 0; count--) {
        cpBB *drawn = &walls[bench_random_below(&random, count)];
        cpShape *shape = cpBoxShapeNew2(cpSpaceGetStaticBody(space), *drawn, 0);
        cpShapeSetFilter(shape, cpShapeFilterNew(CP_NO_GROUP, WALL, CP_ALL_CATEGORIES));
        cpSpaceAddShape(space, shape);
        *drawn = walls[count - 1];
    }
}

const char *patrol_level_make(patrol_level *level, const grid_map *map) {
    size_t tiles = (size_t)map->width * (size_t)map->height;
    *level = (patrol_level){.space = cpSpaceNew(), .floor = malloc(tiles * sizeof *level->floor)};
    cpBB *walls = malloc(PATROL_MAX_WALLS * sizeof *walls);
    grid_map rest = {0};
    const char *cause = "out of memory";
    if (level->floor && walls && map_create(&rest, map->width, map->height)) {
        memcpy(rest.walls, map->walls, tiles * sizeof *rest.walls);
        cause = survey(level, map, &rest, walls);
    }
    if (!cause)
        build_walls(level->space, walls, level->wall_count);
    map_free(&rest);
    free(walls);
    return cause;
}

void patrol_level_free(patrol_level *level) {
    if (level->space)
        bench_space_free(level->space);
    free(level->floor);
    *level = (patrol_level){0};
}
