/* The rigid solver: one tick of soft constraints in substeps, after Erin Catto's "Solver2D" (2024).
 *
 * The solver is a pure function of its input arrays. The order of the contacts and joints decides the result;
 * the workers, the SIMD level and earlier calls do not. The solver knows no ids, shapes or layers.
 *
 * Lengths are in metres, whatever the world's unit is. Vectors are in the world's axes unless a member says
 * otherwise. Every input must be finite, except where a member allows INFINITY. Every output is finite. */
#ifndef WEFT_SOLVER_SOLVER_H
#define WEFT_SOLVER_SOLVER_H

#include "platform/simd.h"
#include "workers/parallel_for.h"

#include <weft/joints.h>

/* In place of a body's index: anything that is immovable and at rest. Its pose is the world's frame. */
#define SOLVER_GROUND UINT32_MAX
/* No velocity or spin comes out with a component greater than this. A body that reaches this limit has
 * diverged. */
#define SOLVER_MAX_SPEED 1e9F

/* No impulse comes out greater than this. */
#define SOLVER_MAX_IMPULSE 1e33F

typedef struct solver_vector {
    float x, y;
} solver_vector;

/* With an inverse mass of 0 a body is immovable: it keeps its velocity and spin, and all else must be 0. */
typedef struct solver_body {
    solver_vector velocity; /* The velocity of the centre of mass. */
    float spin;
    float inverse_mass;
    solver_vector acceleration; /* Gravity, and force over mass. */
    float angular_acceleration;
    float inverse_moment;                  /* 0 if the body cannot turn. At most 1e36. */
    float linear_damping, angular_damping; /* Velocity decays as exp(-damping * time). */
} solver_body;

/* A body's result. Travel is not velocity times dt: it sums the substeps, and includes the push out of
 * overlap. */
typedef struct solver_motion {
    solver_vector velocity;
    float spin;
    uint32_t constrained; /* Not 0 if a contact or a joint can move the body. */
    solver_vector travel;
    float turn;
    float unused; /* Padding, so that each half of the struct is one vector. */
} solver_motion;

/* Two shapes that touch, or may touch within the tick. At least one body must be movable.
 *
 * The solver writes only `separation` and the members named `*_impulse`. The normal, tangent and rolling
 * impulses warm-start the next tick; each is the last substep's force times dt, and 0 for a new point. */
typedef struct solver_contact {
    uint32_t a, b;        /* Indices of bodies, or SOLVER_GROUND. */
    uint32_t point_count; /* 0 to 2. With 0 the record is skipped. A point that is not in use may be stale. */
    float friction;
    float elasticity;
    float rolling_resistance; /* The most torque for each unit of normal force: a length. */
    /* Friction drives (velocity of b - velocity of a) . (normal.y, -normal.x) to this. The value is the sum
     * of the two shapes' clockwise surface speeds. */
    float surface_speed;
    float rolling_impulse;

    solver_vector normal; /* From a to b. */
    float separation[2];  /* At the tick's start, and then at its end. All of an overlap is pushed out. */

    float normal_impulse[2];
    /* On b, along (normal.y, -normal.x). Both points lie on that line, so they share one impulse. */
    float tangent_impulse;
    float total_impulse; /* Output: along the normal, over the whole tick, bounces included. */

    struct solver_arms {
        solver_vector a,
            b; /* From each centre of mass to the point. The ground's may be any finite vector. */
    } arms[2];

    /* The most that `total_impulse` may be, bounces aside. 0 is no limit. Used only with `any_strength`. */
    float strength;
} solver_contact;

/* A body's pose at the tick's start. Only joints read poses. */
typedef struct solver_pose {
    cpVect center;   /* The centre of mass. */
    cpVect rotation; /* The cosine and sine of the angle. */
    cpFloat angle;   /* Not wrapped. */
} solver_pose;

/* A joint's definition, which changes only when a call changes the joint or its bodies, or when their indices
 * change. Members mean what they do in weft_joint_info, and those that do not apply to the kind are 0. */
typedef struct solver_joint {
    uint32_t a, b;   /* Indices of bodies, or SOLVER_GROUND. A joint that can move neither exerts nothing. */
    uint8_t kind;    /* weft_joint_kind. */
    bool plain;      /* A pivot that uses no member after its anchors, and has no `max_force`. */
    float max_force; /* Along a line. May be INFINITY. */
    cpVect anchor_a,
        anchor_b;     /* From each centre of mass, in that body's axes. A groove starts at anchor_a. */
    float max_torque; /* May be INFINITY. */
    float motor_rate, motor_force; /* A motor joint's rate is spin(a) - spin(b), and max_torque caps it. */
    float hertz, damping_ratio;
    float stiffness, damping;

    cpFloat min,
        max; /* May be infinite. A groove runs from 0 to its length, and a wheel from -travel to travel. */
    /* A pin's or a spring's length, a rotary spring's rest angle, a gear's or a ratchet's phase, or else
     * angle(b) - angle(a) as the joint was made. */
    cpFloat rest;
    cpFloat ratio; /* A gear's ratio, or a ratchet's step. */
    cpVect axis;   /* Of a groove, a prismatic joint or a wheel: a unit vector in a's axes. */
} solver_joint;

/* What a joint carries from tick to tick. The impulses are the last substep's force times dt, and start at 0.
 */
typedef struct solver_joint_state {
    /* For a pivot or a weld, the impulse on b. A joint with an axis has the impulse across that axis in x,
     * and a prismatic joint has its angular impulse in y. */
    solver_vector impulse;
    float
        /* The impulse of the limits, or of what fixes the coordinate, along the joint's length, axis or
         * angle. */
        limit_impulse;
    float spring_impulse, motor_impulse;
    float force; /* Output: the size of the mean force, or torque, over the tick. */
    /* How far the load had stretched the joint at the tick's end: a length in x, and an angle in y. Any
     * further error is *excess*, from a call or a teleport, and is closed gently. */
    solver_vector strain;
    float peak_force; /* For a joint that holds its angle: the greatest recent `force`. */
    cpFloat click;    /* The angle(b) - angle(a) that a ratchet holds. */
} solver_joint_state;

typedef struct solver_tick {
    cpFloat dt;
    int iterations;     /* The world's `iterations`. With `dt` it sets the number of substeps. */
    float bounce_speed; /* A slower approach does not bounce. */
    simd_level simd;

    uint32_t body_count;
    const solver_body *bodies;
    const solver_pose *poses; /* By body. Only those that a joint names need be set. */
    solver_motion *motions;   /* Output, by body. */

    uint32_t contact_count;
    solver_contact *contacts;
    bool any_strength;
    /* Bytes from one contact to the next, so that a contact can be part of a larger record. */
    size_t contact_stride;

    uint32_t joint_count;
    const solver_joint *joints;
    solver_joint_state *joint_states;
} solver_tick;

/* Scratch space, kept so that a steady tick allocates nothing. All zero is an empty one. */
typedef struct solver {
    struct solver_block {
        void *memory;
        size_t size;
    } graph, lanes;
} solver;

void solver_free(solver *s, heap *h);

/* Each substep moves a body by its velocity after gravity. So in free fall, with n substeps,
 * travel = velocity * dt + acceleration * dt^2 * (n + 1) / (2 n). */
int solver_substeps(int iterations, cpFloat dt);

/* The team must be open. False if memory runs out, and then nothing has been written. */
bool solver_solve(solver *s, heap *h, parallel_team *team, const solver_tick *tick);

#endif
