/* Scenes of jointed figures. */
#include "gauged_scenes.h"

enum { FLOORS = 5, SQUAD = 5, TICKS_BETWEEN_SQUADS = 8, BONES = 11, FALL_TICKS = 200 };

#define FLOOR_PITCH 45.0
#define DROP 40.0
#define SQUAD_PITCH 6.25
#define TILE 0.5

/* An upright capsule, on a hinge at the height `joint`. */
typedef struct bone {
    size_t parent;
    cpFloat bottom, top, radius;
    cpFloat joint, min, max;
    cpFloat friction; /* The torque that the hinge resists with. */
} bone;

/* Seen from the side, facing right, with its soles at 0. */
static const bone skeleton[BONES] = {
    {0, 0.92, 0.98, 0.1},                          /* pelvis */
    {0, 1.08, 1.34, 0.095, 1.02, -0.8, 0.1, 0.03}, /* chest */
    {1, 1.52, 1.58, 0.08, 1.44, -0.8, 0.5, 0.01},  /* head */
    {0, 0.56, 0.86, 0.06, 0.9, -0.3, 1.4, 0.05},   /* thigh */
    {3, 0.05, 0.46, 0.05, 0.5, -1.8, 0, 0.03},     /* shin */
    {0, 0.56, 0.86, 0.06, 0.9, -0.5, 1.2, 0.05},   /* thigh */
    {5, 0.05, 0.46, 0.05, 0.5, -1.8, 0, 0.03},     /* shin */
    {1, 1.1, 1.32, 0.04, 1.35, -0.5, 2.4, 0.02},   /* upper arm */
    {7, 0.8, 1.04, 0.03, 1.07, 0, 2, 0.005},       /* forearm */
    {1, 1.1, 1.32, 0.04, 1.35, -0.7, 2.2, 0.02},   /* upper arm */
    {9, 0.8, 1.04, 0.03, 1.07, 0, 2, 0.005},       /* forearm */
};

/* A figure stands along the unit vector `up`. */
static void add_figure(blueprint *plan, cpVect soles, cpVect up, blueprint_body like) {
    size_t pelvis = plan->body_count;
    for (size_t i = 0; i < BONES; i++) {
        const bone *b = &skeleton[i];
        cpFloat half = (b->top - b->bottom) / 2;
        like.position = cpvadd(soles, cpvmult(up, b->bottom + half));
        size_t own = blueprint_add_body(plan, like,
                                        blueprint_capsule(cpvmult(up, -half), cpvmult(up, half), b->radius));
        if (i > 0)
            blueprint_add_joint(plan, (blueprint_joint){BLUEPRINT_HINGE, pelvis + b->parent, own,
                                                        cpvadd(soles, cpvmult(up, b->joint)), b->min, b->max,
                                                        .hertz = 5, .damping_ratio = 0.5,
                                                        .motor_torque = b->friction});
    }
}

/* Figures rain on five floors of tiles. Every few ticks a squad appears high above each floor, one place
 * further along. The size is the count of figures. */
static void draw_ragdolls(blueprint *plan) {
    const size_t per_place = (size_t)FLOORS * SQUAD, places = (plan->size + per_place - 1) / per_place;
    /* With room at each end, for a figure that is thrown aside. */
    const cpFloat width = SQUAD_PITCH * (cpFloat)(places + 3);
    const size_t tiles = (size_t)(width / TILE);
    plan->ticks = 360;
    for (size_t level = 0; level < FLOORS; level++) {
        blueprint_body ground = {BLUEPRINT_STATIC, {-width / 2, FLOOR_PITCH * (cpFloat)level - TILE / 2}};
        blueprint_add_body(plan, ground, blueprint_box(cpvzero, TILE, TILE));
        for (size_t i = 1; i <= tiles; i++)
            blueprint_add_shape(plan, blueprint_box(cpv(TILE * (cpFloat)i, 0), TILE, TILE));
    }
    for (size_t i = 0; i < plan->size; i++) {
        size_t member = i % SQUAD, level = i / SQUAD % FLOORS, place = i / per_place;
        cpVect soles = cpv(SQUAD_PITCH * (cpFloat)(place + 2) - width / 2 + 0.5 * (cpFloat)member - 1,
                           FLOOR_PITCH * (cpFloat)level + DROP);
        /* A figure that landed upright would not fold, but bounce like a rod. */
        add_figure(plan, soles, weft_direction(CP_PI / 2 + 0.3 + 0.02 * (cpFloat)((member + place) % SQUAD)),
                   (blueprint_body){.group = (uint16_t)(1 + member),
                                    .born = (weft_tick)place * TICKS_BETWEEN_SQUADS});
    }
}

static cpFloat height_over_floor(const simulation *run, size_t body) {
    cpFloat start = run->plan->bodies[body].position.y;
    return run->poses[body].position.y - FLOOR_PITCH * floor(start / FLOOR_PITCH);
}

static cpFloat depth_in_floor(const simulation *run) {
    cpFloat depth = 0;
    for (size_t i = FLOORS; i < run->body_count; i++)
        depth = fmax(depth, -height_over_floor(run, i));
    return depth;
}

static cpFloat mean_height_of_the_fallen(const simulation *run) {
    cpFloat sum = 0, count = 0;
    for (size_t i = FLOORS; i < run->body_count && run->plan->bodies[i].born + FALL_TICKS <= run->now; i++) {
        sum += height_over_floor(run, i);
        count++;
    }
    return sum / count;
}

/* As the mean, over the hinges, of the arc at the far end of the bone. */
static cpFloat bend_past_limits(const simulation *run) {
    cpFloat sum = 0;
    for (size_t i = 0; i < run->joint_count; i++) {
        const blueprint_joint *hinge = &run->plan->joints[i];
        cpFloat bend = run->poses[hinge->b].angle - run->poses[hinge->a].angle;
        cpFloat from_middle = fabs(remainder(bend - (hinge->min + hinge->max) / 2, 2 * CP_PI));
        cpFloat length = 2 * cpvlength(blueprint_anchor(run->plan, hinge, hinge->b));
        sum += length * fmax(0, from_middle - (hinge->max - hinge->min) / 2);
    }
    return sum / (cpFloat)run->joint_count;
}

const gauged_scene ragdolls_scene = {
    "ragdolls",
    "Ragdolls",
    draw_ragdolls,
    1000,
    30,
    {{"depth in the floor", depth_in_floor, GAUGE_AT_END, TILE / 2},
     {"mean height of the fallen", mean_height_of_the_fallen, GAUGE_AT_END, 1},
     {"widest gap at a hinge", gauge_joint_gap, GAUGE_AT_END, 0.5},
     {"mean bend past the limits", bend_past_limits, GAUGE_AT_END, 0.01}}};

/* The size is the count of figures. They fall across each other, nearly level, into one heap. */
static void draw_heap(blueprint *plan) {
    plan->ticks = 1200;
    blueprint_add_floor(plan, 80);
    for (size_t i = 0; i < plan->size; i++) {
        cpVect up = weft_direction(i % 2 ? 0.2 : CP_PI - 0.3);
        add_figure(plan, cpv(-0.8 * up.x, 0.5 + 0.8 * (cpFloat)i), up,
                   (blueprint_body){.group = (uint16_t)(1 + i)});
    }
}

const gauged_scene heap_scene = {"heap",
                                 "Heap of ragdolls",
                                 draw_heap,
                                 8,
                                 3,
                                 {{"gap", gauge_joint_gap, GAUGE_AT_WORST, COMPARED},
                                  {"gap at the end", gauge_joint_gap, GAUGE_AT_END, COMPARED}}};
