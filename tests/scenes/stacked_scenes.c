/* Scenes for the quality table in which contacts carry the load. */
#include "bench_random.h"
#include "gauged_scenes.h"

/* The size is the count of boxes. They are stacked a little off centre, as by a player. */
static void draw_tower(blueprint *plan) {
    bench_random random = {1};
    plan->ticks = 1200;
    blueprint_add_floor(plan, 80);
    for (size_t i = 0; i < plan->size; i++) {
        cpVect place = cpv(bench_random_range(&random, -0.02, 0.02), (cpFloat)i + 0.5);
        blueprint_add_body(plan, (blueprint_body){.position = place}, blueprint_box(cpvzero, 1, 1));
    }
}

const gauged_scene tower_scene = {
    "tower", "Tower of boxes", draw_tower, 15, 6, {{"drift", gauge_drift, GAUGE_AT_END, COMPARED}}};

/* The size is the count of storeys. Each is three posts under a slab. */
static void draw_storeys(blueprint *plan) {
    const cpFloat thickness = 0.25, post = 1.5, span = 4;
    plan->ticks = 1200;
    blueprint_add_floor(plan, 80);
    for (size_t i = 0; i < plan->size; i++) {
        cpFloat base = (post + thickness) * (cpFloat)i;
        for (int side = -1; side <= 1; side++)
            blueprint_add_body(plan, (blueprint_body){.position = {side * (span - 1) / 2, base + post / 2}},
                               blueprint_box(cpvzero, 2 * thickness, post));
        blueprint_add_body(plan, (blueprint_body){.position = {0, base + post + thickness / 2}},
                           blueprint_box(cpvzero, span, thickness));
    }
}

const gauged_scene storeys_scene = {
    "storeys", "Tower of posts", draw_storeys, 10, 4, {{"drift", gauge_drift, GAUGE_AT_END, COMPARED}}};

/* The size is the count of stones in the half circle. It is odd, so that there is a keystone to load. */
static void draw_arch(blueprint *plan) {
    const cpFloat inner = 6, outer = 8, wedge = CP_PI / (cpFloat)plan->size;
    plan->ticks = 1200;
    blueprint_add_floor(plan, 80);
    for (size_t i = 0; i < plan->size; i++) {
        cpVect from = weft_direction(wedge * (cpFloat)i), to = weft_direction(wedge * (cpFloat)(i + 1));
        cpVect middle = cpvmult(cpvadd(from, to), (inner + outer) / 4);
        blueprint_shape stone = {BLUEPRINT_QUAD, .corners = {cpvsub(cpvmult(from, inner), middle),
                                                             cpvsub(cpvmult(from, outer), middle),
                                                             cpvsub(cpvmult(to, outer), middle),
                                                             cpvsub(cpvmult(to, inner), middle)}};
        blueprint_add_body(plan, (blueprint_body){.position = middle}, stone);
    }
    for (int i = 0; i < 3; i++)
        blueprint_add_body(plan, (blueprint_body){.position = {0, outer * weft_cos(wedge / 2) + 0.5 + i}},
                           blueprint_box(cpvzero, 2, 1));
}

const gauged_scene arch_scene = {"arch", "Arch", draw_arch,
                                 17,     9,      {{"drift", gauge_drift, GAUGE_AT_END, COMPARED}}};

#define DOMINO_WIDTH 0.15
#define DOMINO_HEIGHT 1.0

/* The size is the count of dominoes. The first starts on its edge, tipped past its balance. */
static void draw_dominoes(blueprint *plan) {
    const cpFloat pitch = 0.6, tip = -0.3;
    const cpVect from_edge = {-DOMINO_WIDTH / 2, DOMINO_HEIGHT / 2};
    plan->ticks = 1200;
    blueprint_add_floor(plan, 4 * (cpFloat)plan->size);
    for (size_t i = 0; i < plan->size; i++) {
        blueprint_body domino = {.angle = i == 0 ? tip : 0};
        domino.position =
            cpvadd(cpv(pitch * (cpFloat)i, 0), cpvrotate(from_edge, weft_direction(domino.angle)));
        blueprint_add_body(plan, domino, blueprint_box(cpvzero, DOMINO_WIDTH, DOMINO_HEIGHT));
    }
}

/* How far two dominoes overlap along the axes of the first. Negative if one of those parts them. */
static cpFloat overlap_on_axes_of(weft_pose first, weft_pose second) {
    cpVect offset = cpvunrotate(cpvsub(second.position, first.position), weft_direction(first.angle));
    cpVect turn = weft_direction(second.angle - first.angle);
    cpFloat along = 1 + fabs(turn.x), across = fabs(turn.y);
    return fmin((along * DOMINO_WIDTH + across * DOMINO_HEIGHT) / 2 - fabs(offset.x),
                (along * DOMINO_HEIGHT + across * DOMINO_WIDTH) / 2 - fabs(offset.y));
}

static cpFloat overlap_of_dominoes(const simulation *run) {
    cpFloat deepest = 0;
    for (size_t i = 2; i < run->body_count; i++)
        deepest = fmax(deepest, fmin(overlap_on_axes_of(run->poses[i - 1], run->poses[i]),
                                     overlap_on_axes_of(run->poses[i], run->poses[i - 1])));
    return deepest;
}

static cpFloat height_of_highest_domino(const simulation *run) {
    cpFloat highest = 0;
    for (size_t i = 1; i < run->body_count; i++)
        highest = fmax(highest, run->poses[i].position.y);
    return highest;
}

const gauged_scene dominoes_scene = {
    "dominoes",
    "Dominoes",
    draw_dominoes,
    30,
    8,
    {{"overlap", overlap_of_dominoes, GAUGE_AT_WORST, COMPARED},
     {"height of the highest centre", height_of_highest_domino, GAUGE_AT_END, DOMINO_HEIGHT / 3}}};

#define GRAIN 0.5
#define PADDLE_RATE 2.0

enum { PADDLE = 1, FIRST_GRAIN = 2, DRUM_SIDES = 32 };

/* From the centre to the middle of a side's inner face. */
static cpFloat drum_radius(const blueprint *plan) {
    return GRAIN * (cpFloat)plan->size / 2;
}

static cpVect drum_corner(const blueprint *plan, int corner, cpFloat depth) {
    const cpFloat step = 2 * CP_PI / (cpFloat)DRUM_SIDES;
    return cpvmult(weft_direction(step * (corner - 0.5)), (drum_radius(plan) + depth) / weft_cos(step / 2));
}

static blueprint_shape drum_side(const blueprint *plan, int side) {
    return (blueprint_shape){BLUEPRINT_QUAD,
                             .corners = {drum_corner(plan, side, 0), drum_corner(plan, side, 1),
                                         drum_corner(plan, side + 1, 1), drum_corner(plan, side + 1, 0)}};
}

/* The size is the drum's width, in grains. Balls and boxes by turns fill a grid over the whole of it. */
static void draw_churn(blueprint *plan) {
    const cpFloat radius = drum_radius(plan), pitch = 1.05 * GRAIN;
    plan->ticks = 600;
    plan->friction = 0.2;
    blueprint_add_body(plan, (blueprint_body){BLUEPRINT_STATIC}, drum_side(plan, 0));
    for (int side = 1; side < DRUM_SIDES; side++)
        blueprint_add_shape(plan, drum_side(plan, side));
    blueprint_add_body(plan, (blueprint_body){.density = 10}, blueprint_box(cpvzero, 1.4 * radius, GRAIN));
    blueprint_add_joint(plan, (blueprint_joint){BLUEPRINT_HINGE, BLUEPRINT_GROUND, PADDLE,
                                                .motor_rate = PADDLE_RATE, .motor_torque = 1e6});
    const int reach = (int)plan->size / 2;
    for (int row = -reach; row <= reach; row++) {
        for (int column = -reach; column <= reach; column++) {
            cpVect place = cpv(pitch * column, pitch * row);
            if (row != 0 && cpvlength(place) < radius - 0.75 * GRAIN)
                blueprint_add_body(plan, (blueprint_body){.position = place},
                                   (row + column) % 2 ? blueprint_box(cpvzero, GRAIN, GRAIN)
                                                      : blueprint_circle(GRAIN / 2));
        }
    }
}

/* Of the circle that fits in a grain. */
static cpFloat depth_in_churn_wall(const simulation *run) {
    cpFloat farthest = 0;
    for (int side = 0; side < DRUM_SIDES; side++) {
        cpVect outward = weft_direction(2 * CP_PI * side / (cpFloat)DRUM_SIDES);
        for (size_t i = FIRST_GRAIN; i < run->body_count; i++)
            farthest = fmax(farthest, cpvdot(run->poses[i].position, outward));
    }
    return farthest + GRAIN / 2 - drum_radius(run->plan);
}

static cpFloat overlap_of_grains(const simulation *run) {
    return gauge_crowding(run, FIRST_GRAIN, GRAIN);
}

/* At a metre from the axle. */
static cpFloat lag_of_paddle(const simulation *run) {
    return cpvdist(weft_direction(run->poses[PADDLE].angle),
                   weft_direction(PADDLE_RATE * (cpFloat)run->now * BLUEPRINT_DT));
}

const gauged_scene churn_scene = {
    "churn",
    "Churn",
    draw_churn,
    24,
    12,
    {{"depth in the wall", depth_in_churn_wall, GAUGE_AT_WORST, COMPARED},
     {"overlap", overlap_of_grains, GAUGE_AT_WORST, COMPARED},
     {"depth in the wall at the end", depth_in_churn_wall, GAUGE_AT_END, GRAIN / 2},
     {"lag of the paddle", lag_of_paddle, GAUGE_AT_WORST, 0.5}}};
