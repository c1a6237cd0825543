/* Crowds whose every member gets a new velocity in every tick. The size is the count of circles. */
#include "bench_random.h"
#include "gauged_scenes.h"

#include <stdlib.h>
#include <string.h>

#define RADIUS 0.3
#define SPEED 3.0

enum { ROOM = 7, ROOM_PITCH = ROOM + 1, DOOR = 3, PER_ROOM = 20, MAZE_SEED = 1 };

/* The tile (x, y) is the unit square whose lower left corner is that point. Its index is y * side + x. */
typedef struct tile {
    bool is_open;
    size_t steps; /* To the nearest target, plus one. 0 until it is known. */
} tile;

static size_t rooms_along_side(const blueprint *plan) {
    return (size_t)ceil(sqrt((double)plan->size / (double)PER_ROOM));
}

static size_t tiles_along_side(const blueprint *plan) {
    return rooms_along_side(plan) * ROOM_PITCH + 1;
}

static size_t middle_of_room(size_t side, size_t x, size_t y) {
    return (y * side + x) * ROOM_PITCH + (side + 1) * (ROOM_PITCH / 2);
}

static void open_around(tile *tiles, size_t side, size_t middle, size_t width) {
    size_t corner = middle - (side + 1) * (width / 2);
    for (size_t i = 0; i < width * width; i++)
        tiles[corner + i / width * side + i % width].is_open = true;
}

/* Each room has a door to the left or downward, so all are joined. One in four has both, which makes loops.
 */
static void dig_rooms(tile *tiles, size_t side, size_t rooms) {
    bench_random random = {MAZE_SEED};
    for (size_t y = 0; y < rooms; y++) {
        for (size_t x = 0; x < rooms; x++) {
            size_t middle = middle_of_room(side, x, y);
            cpFloat luck = bench_random_range(&random, 0, 8);
            open_around(tiles, side, middle, ROOM);
            if (x > 0 && (y == 0 || luck < 5))
                open_around(tiles, side, middle - ROOM_PITCH / 2, DOOR);
            if (y > 0 && (x == 0 || luck >= 3))
                open_around(tiles, side, middle - side * (ROOM_PITCH / 2), DOOR);
        }
    }
}

/* A breadth-first search from the targets, which are the first `count` tiles of the queue. */
static void count_steps(tile *tiles, size_t side, size_t *queue, size_t count) {
    for (size_t i = 0; i < count; i++)
        tiles[queue[i]].steps = 1;
    for (size_t next = 0; next < count; next++) {
        const size_t at = queue[next], neighbours[] = {at - 1, at + 1, at - side, at + side};
        for (size_t i = 0; i < 4; i++) {
            if (tiles[neighbours[i]].is_open && tiles[neighbours[i]].steps == 0) {
                tiles[neighbours[i]].steps = tiles[at].steps + 1;
                queue[count++] = neighbours[i];
            }
        }
    }
}

static cpVect center_of_tile(size_t side, size_t at) {
    size_t row = at / side;
    return cpv((cpFloat)(at % side) + 0.5, (cpFloat)row + 0.5);
}

/* The centre of the neighbour that is nearest to a target. A diagonal step must not cut a wall's corner. */
static cpVect waypoint_from(const tile *tiles, size_t side, size_t at) {
    size_t best = at;
    for (size_t i = 0; tiles[at].is_open && i < 9; i++) {
        size_t beside = at + i % 3 - 1, above = at + i / 3 * side - side, to = beside + above - at;
        if (tiles[beside].is_open && tiles[above].is_open && tiles[to].is_open &&
            tiles[to].steps < tiles[best].steps)
            best = to;
    }
    return center_of_tile(side, best);
}

/* The outer wall stands for all that is outside it. */
static size_t tile_at(size_t side, cpVect point) {
    cpFloat last = (cpFloat)(side - 1);
    return (size_t)cpfclamp(point.y, 0, last) * side + (size_t)cpfclamp(point.x, 0, last);
}

static void follow_flow(const blueprint *plan, weft_tick now, const weft_pose *poses, cpVect *velocities) {
    (void)now;
    size_t side = tiles_along_side(plan);
    for (size_t i = plan->first_steered; i < plan->body_count; i++) {
        cpVect waypoint = plan->steering_table[tile_at(side, poses[i].position)];
        velocities[i] = cpvmult(cpvnormalize(cpvsub(waypoint, poses[i].position)), SPEED);
    }
}

/* The caller frees it. NULL if memory runs out. */
static tile *dig_maze(const blueprint *plan) {
    const size_t side = tiles_along_side(plan);
    tile *tiles = calloc(side * side, sizeof *tiles);
    if (tiles)
        dig_rooms(tiles, side, rooms_along_side(plan));
    return tiles;
}

/* Fills the steering table. The targets are open tiles. Returns false if memory runs out. */
static bool lead_to(blueprint *plan, tile *tiles, const size_t *targets, size_t count) {
    const size_t side = tiles_along_side(plan);
    size_t *queue = calloc(side * side + count, sizeof *queue);
    if (!queue)
        return false;
    memcpy(queue, targets, count * sizeof *targets);
    count_steps(tiles, side, queue, count);
    for (size_t at = 1; at < side * side; at++)
        plan->steering_table[at] = waypoint_from(tiles, side, at);
    free(queue);
    return true;
}

bool horde_set_target(blueprint *plan, cpVect target) {
    size_t at = tile_at(tiles_along_side(plan), target);
    tile *tiles = dig_maze(plan);
    bool led = tiles && tiles[at].is_open && lead_to(plan, tiles, &at, 1);
    free(tiles);
    return led;
}

/* The walls are one body, whose shapes are in the order of their tiles. The targets are the rooms in the
 * middle of the maze's four quarters. */
static void add_maze(blueprint *plan) {
    const size_t rooms = rooms_along_side(plan), side = tiles_along_side(plan);
    size_t targets[4];
    for (size_t i = 0; i < 4; i++)
        targets[i] = middle_of_room(side, rooms * (1 + i % 2 * 2) / 4, rooms * (1 + i / 2 * 2) / 4);
    tile *tiles = dig_maze(plan);
    plan->steering_table = calloc(side * side, sizeof *plan->steering_table);
    plan->failed = !tiles || !plan->steering_table || !lead_to(plan, tiles, targets, 4);
    if (!plan->failed) {
        blueprint_add_body(plan, (blueprint_body){BLUEPRINT_STATIC}, blueprint_box(cpv(0.5, 0.5), 1, 1));
        for (size_t at = 1; at < side * side; at++)
            if (!tiles[at].is_open)
                blueprint_add_shape(plan, blueprint_box(center_of_tile(side, at), 1, 1));
    }
    free(tiles);
}

static void draw_horde(blueprint *plan, blueprint_body like) {
    const size_t rooms = rooms_along_side(plan), side = tiles_along_side(plan), per_row = 5;
    bench_random random = {MAZE_SEED};
    plan->ticks = 300;
    plan->gravity = 0;
    plan->steer = follow_flow;
    plan->steers_by_poses = true;
    add_maze(plan);
    plan->first_steered = plan->body_count;
    for (size_t i = 0; i < plan->size; i++) {
        size_t room = i / PER_ROOM, row = i % PER_ROOM / per_row;
        like.position = center_of_tile(side, middle_of_room(side, room % rooms, room / rooms));
        like.position.x += 1.3 * ((cpFloat)(i % per_row) - 2) + bench_random_range(&random, -0.3, 0.3);
        like.position.y += 1.6 * ((cpFloat)row - 1.5) + bench_random_range(&random, -0.3, 0.3);
        blueprint_add_body(plan, like, blueprint_circle(RADIUS));
    }
}

static void draw_rigid_horde(blueprint *plan) {
    draw_horde(plan, (blueprint_body){BLUEPRINT_RIGID, .fixed_rotation = true});
}

static void draw_lazy_horde(blueprint *plan) {
    draw_horde(plan, (blueprint_body){BLUEPRINT_SLIDING});
}

static cpFloat depth_in_wall(const simulation *run) {
    const blueprint *plan = run->plan;
    const size_t side = tiles_along_side(plan);
    bool *is_wall = calloc(side * side, sizeof *is_wall);
    if (!is_wall)
        return NAN;
    for (size_t i = 0; i < plan->bodies[0].shape_count; i++)
        is_wall[tile_at(side, plan->shapes[i].a)] = true;
    cpFloat clearance = RADIUS;
    for (size_t i = plan->first_steered; i < run->body_count; i++) {
        cpVect at = run->poses[i].position;
        for (int corner = 0; corner < 4; corner++) {
            size_t near =
                tile_at(side, cpvadd(at, cpv(corner & 1 ? RADIUS : -RADIUS, corner & 2 ? RADIUS : -RADIUS)));
            cpBB box = cpBBNewForExtents(center_of_tile(side, near), 0.5, 0.5);
            if (is_wall[near])
                clearance = fmin(clearance, cpvdist(at, cpBBClampVect(box, at)));
        }
    }
    free(is_wall);
    return RADIUS - clearance;
}

static cpFloat horde_overlap(const simulation *run) {
    return gauge_crowding(run, run->plan->first_steered, 2 * RADIUS);
}

/* On average, the circles must get half a room from their starts. */
static cpFloat travel_missing(const simulation *run) {
    cpFloat sum = 0;
    for (size_t i = run->plan->first_steered; i < run->body_count; i++)
        sum += cpvdist(run->poses[i].position, run->plan->bodies[i].position);
    return (cpFloat)ROOM / 2 - sum / (cpFloat)run->plan->size;
}

/* No circle's centre may reach a wall, or come close to another's. */
#define HORDE_GAUGES                                                      \
    {                                                                     \
        {"depth in a wall", depth_in_wall, GAUGE_AT_WORST, 0.9 * RADIUS}, \
            {"overlap", horde_overlap, GAUGE_AT_WORST, 1.5 * RADIUS}, {   \
            "travel that is missing", travel_missing, GAUGE_AT_END, 0     \
        }                                                                 \
    }

const gauged_scene rigid_horde_scene = {"horde", "HORDE, rigid", draw_rigid_horde, 5000, 320, HORDE_GAUGES};
const gauged_scene lazy_horde_scene = {"lazyhorde", "HORDE, lazy", draw_lazy_horde, 5000, 320, HORDE_GAUGES};

enum { HEADINGS = 1024, HEADING_STRIDE = 389 };

/* Each circle starts on a heading of its own, and turns to the next in every tick. */
static cpVect turning_velocity(const blueprint *plan, size_t body, weft_tick now) {
    return plan->steering_table[(body * HEADING_STRIDE + (size_t)now) % HEADINGS];
}

static void turn_all(const blueprint *plan, weft_tick now, const weft_pose *poses, cpVect *velocities) {
    (void)poses;
    for (size_t i = 0; i < plan->body_count; i++)
        velocities[i] = turning_velocity(plan, i, now);
}

/* The circles are too far apart to meet in the time. */
static void draw_steer(blueprint *plan) {
    const size_t side = (size_t)ceil(sqrt((double)plan->size));
    plan->ticks = 60;
    plan->gravity = 0;
    plan->steer = turn_all;
    plan->steering_table = calloc(HEADINGS, sizeof *plan->steering_table);
    plan->failed = !plan->steering_table;
    for (size_t i = 0; !plan->failed && i < HEADINGS; i++)
        plan->steering_table[i] = cpvmult(weft_direction(2 * CP_PI * (cpFloat)i / (cpFloat)HEADINGS), SPEED);
    for (size_t i = 0; i < plan->size; i++) {
        size_t row = i / side;
        cpVect place = cpv((cpFloat)(i % side) - (cpFloat)side / 2, (cpFloat)row - (cpFloat)side / 2);
        blueprint_add_body(plan, (blueprint_body){BLUEPRINT_SLIDING, cpvmult(place, 10)},
                           blueprint_circle(RADIUS));
    }
}

static cpFloat stray_from_course(const simulation *run) {
    cpFloat stray = 0;
    for (size_t i = 0; i < run->body_count; i++) {
        cpVect expected = run->plan->bodies[i].position;
        for (weft_tick tick = 0; tick < run->now; tick++)
            expected = cpvadd(expected, cpvmult(turning_velocity(run->plan, i, tick), BLUEPRINT_DT));
        stray = fmax(stray, cpvdist(expected, run->poses[i].position));
    }
    return stray;
}

/* The limit allows for an engine that works in floats. */
const gauged_scene steer_scene = {
    "steer", "STEER", draw_steer,
    50000,   1000,    {{"stray from its course", stray_from_course, GAUGE_AT_END, 0.01}}};
