/* A car on two sprung wheels drives over logs. The size is the count of logs. */
#include "gauged_scenes.h"

#define WHEEL_RADIUS 0.4
#define TRAVEL 0.15
#define SPEED 6.0
#define LOG_PITCH 4.5

enum { CHASSIS = 1 };

static void draw_car(blueprint *plan) {
    const cpFloat road = LOG_PITCH * (cpFloat)(plan->size + 4);
    plan->ticks = (weft_tick)(road / SPEED / BLUEPRINT_DT);
    plan->friction = 0.9;
    blueprint_add_floor(plan, 4 * road);
    for (size_t i = 0; i < plan->size; i++) {
        /* Each is half buried, or more. */
        cpVect center = cpv(LOG_PITCH * (cpFloat)(i + 2), -0.05 * (cpFloat)(i % 3));
        blueprint_add_shape(plan, (blueprint_shape){BLUEPRINT_CIRCLE, center, .radius = 0.2});
    }
    blueprint_add_body(plan, (blueprint_body){.position = {0, 0.9}, .density = 2},
                       blueprint_box(cpvzero, 3.4, 0.5));
    for (int side = -1; side <= 1; side += 2) {
        size_t wheel = blueprint_add_body(plan, (blueprint_body){.position = {1.3 * side, WHEEL_RADIUS}},
                                          blueprint_circle(WHEEL_RADIUS));
        blueprint_add_joint(plan, (blueprint_joint){BLUEPRINT_WHEEL, CHASSIS, wheel, .travel = TRAVEL,
                                                    .hertz = 5, .damping_ratio = 0.7,
                                                    .motor_rate = -SPEED / WHEEL_RADIUS, .motor_torque = 5});
    }
}

/* The farthest that a wheel's centre is from the stretch of the chassis that it may ride along. */
static cpFloat stray_of_wheels(const simulation *run) {
    const weft_pose chassis = run->poses[CHASSIS];
    cpFloat stray = 0;
    for (size_t i = 0; i < run->joint_count; i++) {
        const blueprint_joint *joint = &run->plan->joints[i];
        cpVect local = cpvunrotate(cpvsub(run->poses[joint->b].position, chassis.position),
                                   weft_direction(chassis.angle));
        cpVect offset = cpvsub(local, blueprint_anchor(run->plan, joint, CHASSIS));
        stray = fmax(stray, cpvlength(cpv(offset.x, fmax(0, fabs(offset.y) - TRAVEL))));
    }
    return stray;
}

/* It must cover two thirds of the way that its motors would take it on a smooth road. */
static cpFloat way_missing(const simulation *run) {
    return SPEED * (cpFloat)run->now * BLUEPRINT_DT * 2 / 3 - run->poses[CHASSIS].position.x;
}

const gauged_scene car_scene = {"car",
                                "Car",
                                draw_car,
                                20,
                                5,
                                {{"stray of a wheel", stray_of_wheels, GAUGE_AT_WORST, COMPARED},
                                 {"way that is missing", way_missing, GAUGE_AT_END, 0}}};
