/* A scene of bodies and joints as plain data, in metres and kilograms, so that every engine is given the same
 * one. simulation.h runs it. */
#ifndef BLUEPRINT_H
#define BLUEPRINT_H

#include <weft/weft.h>

#define BLUEPRINT_DT (1.0 / 60)
/* In place of a body's index, at one end of a joint. */
#define BLUEPRINT_GROUND SIZE_MAX

typedef enum blueprint_shape_kind {
    BLUEPRINT_CIRCLE,  /* The centre `a`, and `radius`. */
    BLUEPRINT_CAPSULE, /* The ends `a` and `b`, and `radius`. */
    BLUEPRINT_BOX,     /* The lower left corner `a`, and the upper right corner `b`. */
    BLUEPRINT_QUAD     /* Four `corners`, convex and anticlockwise. */
} blueprint_shape_kind;

/* In its body's own coordinates. */
typedef struct blueprint_shape {
    blueprint_shape_kind kind;
    cpVect a, b;
    cpFloat radius;
    cpVect corners[4];
} blueprint_shape;

typedef enum blueprint_body_kind {
    BLUEPRINT_RIGID,
    BLUEPRINT_STATIC,
    BLUEPRINT_SLIDING /* Weft's lazy body with WEFT_SLIDE. Elsewhere, a rigid body that cannot turn. */
} blueprint_body_kind;

typedef struct blueprint_body {
    blueprint_body_kind kind;
    cpVect position, velocity;
    cpFloat angle;
    cpFloat density; /* Default 1. */
    cpFloat damping; /* Of velocity and of spin, per second. */
    bool fixed_rotation;
    bool asleep;    /* At the start, in an engine that can make a body so. Weft cannot. */
    bool ghost;     /* Ghosts ignore each other, by category. */
    uint16_t group; /* Bodies of one group ignore each other. 0 is no group. */
    weft_tick born; /* The body is made just before this tick. Bodies are in order of `born`. */
    size_t first_shape, shape_count;
} blueprint_body;

typedef enum blueprint_joint_kind { BLUEPRINT_HINGE, BLUEPRINT_WELD, BLUEPRINT_WHEEL } blueprint_joint_kind;

/* A joint is made as soon as both its bodies are. The bodies start at the angle 0, and do not collide. */
typedef struct blueprint_joint {
    blueprint_joint_kind kind;
    size_t a, b;
    cpVect pivot;                     /* In the world, at the start. For all but a hinge, `b`'s position. */
    cpFloat min, max;                 /* Limit a hinge's angle(b) - angle(a). If equal, there is no limit. */
    cpFloat travel;                   /* A wheel rides this far each way along `a`'s y axis. */
    cpFloat hertz, damping_ratio;     /* Of a spring toward the start. At 0 Hz, no spring. */
    cpFloat motor_rate, motor_torque; /* Turns `b` anticlockwise. Without torque, no motor. */
} blueprint_joint;

typedef struct blueprint blueprint;

/* Gives a velocity for each body from `first_steered` on. Both arrays are indexed by body. */
typedef void blueprint_steering(const blueprint *plan, weft_tick now, const weft_pose *poses,
                                cpVect *velocities);

/* Starts zeroed. If memory runs out, `failed` is set and additions are dropped. */
struct blueprint {
    size_t size; /* The number that the scene was made from. */
    weft_tick ticks;
    cpFloat gravity;    /* Downward. */
    cpFloat friction;   /* Of every contact, after its two sides are combined. */
    cpFloat elasticity; /* Likewise. */
    bool sleepless;

    blueprint_body *bodies;
    blueprint_shape *shapes;
    blueprint_joint *joints;
    size_t body_count, shape_count, joint_count;

    blueprint_steering *steer; /* Called before each tick, or NULL. */
    bool steers_by_poses;      /* If not, `steer` gets old poses. */
    size_t first_steered;
    cpVect *steering_table; /* For `steer`. Freed with the blueprint. */

    bool failed;
};

blueprint_shape blueprint_circle(cpFloat radius);
blueprint_shape blueprint_capsule(cpVect a, cpVect b, cpFloat radius);
blueprint_shape blueprint_box(cpVect center, cpFloat width, cpFloat height);

/* Returns the body's index. */
size_t blueprint_add_body(blueprint *plan, blueprint_body body, blueprint_shape shape);
/* Adds a shape to the last body. */
void blueprint_add_shape(blueprint *plan, blueprint_shape shape);
/* A static box whose top is y = 0, centred on x = 0. */
void blueprint_add_floor(blueprint *plan, cpFloat width);
void blueprint_add_joint(blueprint *plan, blueprint_joint joint);
void blueprint_free(blueprint *plan);

cpFloat blueprint_mass(const blueprint *plan, size_t body);
/* A joint's pivot, in the coordinates of one of its ends. */
cpVect blueprint_anchor(const blueprint *plan, const blueprint_joint *joint, size_t body);

#endif
