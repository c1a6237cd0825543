/* Scenes for the quality table in which joints carry the load. Each starts at rest, level with its pivot. */
#include "gauged_scenes.h"

#define BOB 0.25

/* Returns the bob. */
static size_t add_bob(blueprint *plan, size_t holder, cpVect pivot, cpVect place, cpFloat radius) {
    size_t bob = blueprint_add_body(plan, (blueprint_body){.position = place}, blueprint_circle(radius));
    blueprint_add_joint(plan, (blueprint_joint){BLUEPRINT_HINGE, holder, bob, pivot});
    return bob;
}

/* Of the last body, from the level y = 0. */
static cpFloat height_lost(const simulation *run) {
    return -run->poses[run->body_count - 1].position.y;
}

/* The size is the length of the arm. */
static void draw_pendulum(blueprint *plan) {
    plan->ticks = 3600;
    add_bob(plan, BLUEPRINT_GROUND, cpvzero, cpv((cpFloat)plan->size, 0), 2 * BOB);
}

const gauged_scene pendulum_scene = {"pendulum",
                                     "Long pendulum",
                                     draw_pendulum,
                                     10,
                                     3,
                                     {{"height lost", height_lost, GAUGE_AT_PEAK, COMPARED}}};

/* The size is the length of each arm. The run ends before chaos has magnified every error. */
static void draw_double_pendulum(blueprint *plan) {
    const cpFloat arm = (cpFloat)plan->size;
    plan->ticks = 180;
    size_t upper = add_bob(plan, BLUEPRINT_GROUND, cpvzero, cpv(arm, 0), BOB);
    add_bob(plan, upper, cpv(arm, 0), cpv(2 * arm, 0), BOB);
}

/* From Lagrange's equations, for two discs of one mass. In each vector x is the upper arm's, and y the
 * lower's. Angles are from the x axis. */
static cpVect accelerations_of_arms(const blueprint *plan, cpVect angles, cpVect spins) {
    const cpFloat arm = (cpFloat)plan->size, disc = BOB * BOB / (2 * arm * arm), pull = plan->gravity / arm;
    const cpFloat upper = 2 + disc, lower = 1 + disc;
    cpVect bend = weft_direction(angles.x - angles.y);
    cpVect torques = cpv(-bend.y * spins.y * spins.y - 2 * pull * weft_cos(angles.x),
                         bend.y * spins.x * spins.x - pull * weft_cos(angles.y));
    return cpvmult(cpv(lower * torques.x - bend.x * torques.y, upper * torques.y - bend.x * torques.x),
                   1 / (upper * lower - bend.x * bend.x));
}

/* The true path is found by the midpoint rule, in steps so short that it is right to 0.1 mm. */
static cpFloat stray_from_true_path(const simulation *run) {
    const int steps_in_tick = 64;
    const cpFloat h = BLUEPRINT_DT / steps_in_tick;
    cpVect angles = cpvzero, spins = cpvzero;
    for (weft_tick step = 0; step < run->now * steps_in_tick; step++) {
        cpVect half_angles = cpvadd(angles, cpvmult(spins, h / 2));
        cpVect half_spins = cpvadd(spins, cpvmult(accelerations_of_arms(run->plan, angles, spins), h / 2));
        angles = cpvadd(angles, cpvmult(half_spins, h));
        spins = cpvadd(spins, cpvmult(accelerations_of_arms(run->plan, half_angles, half_spins), h));
    }
    cpVect end =
        cpvmult(cpvadd(weft_direction(angles.x), weft_direction(angles.y)), (cpFloat)run->plan->size);
    return cpvdist(end, run->poses[1].position);
}

const gauged_scene double_pendulum_scene = {
    "double",
    "Double pendulum",
    draw_double_pendulum,
    2,
    1,
    {{"stray from its path", stray_from_true_path, GAUGE_AT_WORST, COMPARED}}};

/* The size is the count of links. */
static void draw_rope(blueprint *plan) {
    const cpFloat half = 0.125;
    plan->ticks = 1200;
    size_t previous = BLUEPRINT_GROUND;
    for (size_t i = 0; i < plan->size; i++) {
        cpVect pivot = cpv(2 * half * (cpFloat)i, 0);
        size_t link = blueprint_add_body(plan, (blueprint_body){.position = {pivot.x + half, 0}, .group = 1},
                                         blueprint_capsule(cpv(-half, 0), cpv(half, 0), 0.05));
        blueprint_add_joint(plan, (blueprint_joint){BLUEPRINT_HINGE, previous, link, pivot});
        previous = link;
    }
}

const gauged_scene rope_scene = {"rope", "Rope", draw_rope,
                                 60,     15,     {{"gap", gauge_joint_gap, GAUGE_AT_WORST, COMPARED}}};

/* The size is the count of balls. They hang a centimetre apart. The last ball's first swing peaks near tick
 * 100. */
static void draw_cradle(blueprint *plan) {
    const cpFloat cord = 2;
    plan->ticks = 120;
    plan->friction = 0;
    plan->elasticity = 1;
    for (size_t i = 0; i < plan->size; i++) {
        cpVect pivot = cpv((2 * BOB + 0.01) * (cpFloat)i, 0);
        add_bob(plan, BLUEPRINT_GROUND, pivot, cpvadd(pivot, i == 0 ? cpv(-cord, 0) : cpv(0, -cord)), BOB);
    }
}

static cpFloat sway_of_middle_balls(const simulation *run) {
    cpFloat sway = 0;
    for (size_t i = 1; i + 1 < run->body_count; i++)
        sway = fmax(sway, cpvdist(run->poses[i].position, run->plan->bodies[i].position));
    return sway;
}

const gauged_scene cradle_scene = {"cradle",
                                   "Newton's cradle",
                                   draw_cradle,
                                   5,
                                   3,
                                   {{"height lost", height_lost, GAUGE_AT_PEAK, COMPARED},
                                    {"sway", sway_of_middle_balls, GAUGE_AT_WORST, COMPARED}}};
