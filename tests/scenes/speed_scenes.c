/* Large scenes of rigid bodies, for timing. Their sizes are those of Box2D's benchmarks. */
#include "gauged_scenes.h"

static cpFloat elapsed(const simulation *run) {
    return (cpFloat)run->now * BLUEPRINT_DT;
}

/* The size is the count of boxes in the base. */
static void draw_pyramid(blueprint *plan) {
    plan->ticks = 300;
    plan->sleepless = true;
    blueprint_add_floor(plan, 2 * (cpFloat)plan->size);
    for (size_t row = 0; row < plan->size; row++) {
        size_t length = plan->size - row;
        for (size_t i = 0; i < length; i++) {
            cpVect place = cpv((cpFloat)i - (cpFloat)(length - 1) / 2, (cpFloat)row + 0.5);
            blueprint_add_body(plan, (blueprint_body){.position = place}, blueprint_box(cpvzero, 1, 1));
        }
    }
}

const gauged_scene large_pyramid_scene = {
    "pyramid", "Large pyramid", draw_pyramid, 100, 20, {{"drift", gauge_drift, GAUGE_AT_END, 2}}};

/* The size is the count of knots along a side. */
static void draw_net(blueprint *plan) {
    const size_t side = plan->size, held_each_way = 3;
    plan->ticks = 120;
    plan->sleepless = true;
    for (size_t column = 0; column < side; column++) {
        for (size_t row = 0; row < side; row++) {
            bool held = row == 0 && column + held_each_way >= side / 2 && column <= side / 2 + held_each_way;
            blueprint_body knot = {held ? BLUEPRINT_STATIC : BLUEPRINT_RIGID,
                                   cpv((cpFloat)column, -(cpFloat)row), .ghost = true};
            size_t own = blueprint_add_body(plan, knot, blueprint_circle(0.4));
            if (plan->failed)
                return;
            if (row > 0)
                blueprint_add_joint(plan, (blueprint_joint){BLUEPRINT_HINGE, own - 1, own,
                                                            cpvadd(knot.position, cpv(0, 0.5))});
            if (column > 0 && !(held && plan->bodies[own - side].kind == BLUEPRINT_STATIC))
                blueprint_add_joint(plan, (blueprint_joint){BLUEPRINT_HINGE, own - side, own,
                                                            cpvsub(knot.position, cpv(0.5, 0))});
        }
    }
}

/* Nothing holds up the top corners, so they must droop: by a metre, in a net of 100. */
static cpFloat corner_droop_missing(const simulation *run) {
    cpFloat hundreds = (cpFloat)run->plan->size / 100;
    return run->poses[0].position.y + hundreds * hundreds;
}

const gauged_scene net_scene = {"net",
                                "Net",
                                draw_net,
                                100,
                                20,
                                {{"widest gap at a hinge", gauge_joint_gap, GAUGE_AT_END, 1},
                                 {"droop that a corner lacks", corner_droop_missing, GAUGE_AT_END, 0}}};

#define DRUM_RATE (25 * CP_PI / 180)
#define TUMBLER_BOX 0.25

/* From the drum's centre to the middle of a wall. The walls are 1 thick. */
static cpFloat drum_reach(const blueprint *plan) {
    return 1 + (cpFloat)plan->size / 5;
}

/* The size is the count of boxes along a side of their grid. */
static void draw_tumbler(blueprint *plan) {
    const cpFloat reach = drum_reach(plan), pitch = 0.4;
    plan->ticks = 500;
    size_t drum =
        blueprint_add_body(plan, (blueprint_body){.density = 50}, blueprint_box(cpv(reach, 0), 1, 2 * reach));
    blueprint_add_shape(plan, blueprint_box(cpv(-reach, 0), 1, 2 * reach));
    blueprint_add_shape(plan, blueprint_box(cpv(0, reach), 2 * reach, 1));
    blueprint_add_shape(plan, blueprint_box(cpv(0, -reach), 2 * reach, 1));
    blueprint_add_joint(plan, (blueprint_joint){BLUEPRINT_HINGE, BLUEPRINT_GROUND, drum,
                                                .motor_rate = DRUM_RATE, .motor_torque = 1e8});
    for (size_t row = 0; row < plan->size; row++) {
        for (size_t column = 0; column < plan->size; column++) {
            cpVect place = cpv(1 - reach + pitch * (cpFloat)column, 1 - reach + pitch * (cpFloat)row);
            blueprint_add_body(plan, (blueprint_body){.position = place},
                               blueprint_box(cpvzero, TUMBLER_BOX, TUMBLER_BOX));
        }
    }
}

static cpFloat drum_lag(const simulation *run) {
    return drum_reach(run->plan) *
           cpvdist(weft_direction(run->poses[0].angle), weft_direction(DRUM_RATE * elapsed(run)));
}

static cpFloat depth_in_drum_wall(const simulation *run) {
    cpVect rotation = weft_direction(run->poses[0].angle);
    cpFloat farthest = 0;
    for (size_t i = 1; i < run->body_count; i++) {
        cpVect local = cpvunrotate(cpvsub(run->poses[i].position, run->poses[0].position), rotation);
        farthest = fmax(farthest, fmax(fabs(local.x), fabs(local.y)));
    }
    return farthest + TUMBLER_BOX / 2 - (drum_reach(run->plan) - 0.5);
}

static cpFloat tumbler_overlap(const simulation *run) {
    return gauge_crowding(run, 1, TUMBLER_BOX);
}

const gauged_scene tumbler_scene = {"tumbler",
                                    "Tumbler",
                                    draw_tumbler,
                                    45,
                                    14,
                                    {{"lag of the drum's wall", drum_lag, GAUGE_AT_END, 0.1},
                                     {"depth in the wall", depth_in_drum_wall, GAUGE_AT_END, TUMBLER_BOX / 2},
                                     {"overlap", tumbler_overlap, GAUGE_AT_END, TUMBLER_BOX / 2}}};

#define SMASH_BOX 0.4

/* The size is the count of columns. The rows, and the hammer, are in proportion. */
static void draw_smash(blueprint *plan) {
    const size_t rows = plan->size * 2 / 3;
    const cpFloat hammer = (cpFloat)plan->size / 15;
    plan->ticks = 200;
    plan->gravity = 0;
    blueprint_add_body(plan, (blueprint_body){.position = {-20, 0}, .velocity = {40, 0}, .density = 8},
                       blueprint_box(cpvzero, hammer, hammer));
    for (size_t column = 0; column < plan->size; column++) {
        for (size_t row = 0; row < rows; row++) {
            cpVect place =
                cpv(30 + SMASH_BOX * (cpFloat)column, SMASH_BOX * ((cpFloat)row - (cpFloat)rows / 2));
            blueprint_add_body(plan, (blueprint_body){.position = place, .asleep = true},
                               blueprint_box(cpvzero, SMASH_BOX, SMASH_BOX));
        }
    }
}

/* Momentum is kept, so the centre of all the mass must stay on its straight line. */
static cpFloat stray_of_center_of_mass(const simulation *run) {
    cpVect moment = cpvzero;
    cpFloat total = 0;
    for (size_t i = 0; i < run->body_count; i++) {
        const blueprint_body *body = &run->plan->bodies[i];
        cpVect coasted = cpvadd(body->position, cpvmult(body->velocity, elapsed(run)));
        cpFloat mass = blueprint_mass(run->plan, i);
        moment = cpvadd(moment, cpvmult(cpvsub(run->poses[i].position, coasted), mass));
        total += mass;
    }
    return cpvlength(moment) / total;
}

/* The boxes must cost the hammer at least a quarter of its way. */
static cpFloat hammer_overrun(const simulation *run) {
    const blueprint_body *hammer = &run->plan->bodies[0];
    return run->poses[0].position.x - hammer->position.x - 0.75 * hammer->velocity.x * elapsed(run);
}

static cpFloat smash_overlap(const simulation *run) {
    return gauge_crowding(run, 1, SMASH_BOX);
}

const gauged_scene smash_scene = {
    "smash",
    "Smash",
    draw_smash,
    120,
    24,
    {{"stray of the centre of mass", stray_of_center_of_mass, GAUGE_AT_END, 0.5},
     {"overrun of the hammer", hammer_overrun, GAUGE_AT_END, 0},
     {"overlap", smash_overlap, GAUGE_AT_END, 0.75 * SMASH_BOX}}};

const gauged_scene *const speed_scenes[SPEED_SCENE_COUNT] = {&large_pyramid_scene, &net_scene, &tumbler_scene,
                                                             &smash_scene, &ragdolls_scene};
