/* What a joint is, in the world's units and its bodies' own coordinates. Only calls change this record. What
 * the solver carries from tick to tick is a solver_joint_state. */
#ifndef WEFT_RIGID_JOINT_H
#define WEFT_RIGID_JOINT_H

#include "schema/schema.h"
#include "solver/solver.h"

#include <math.h>

/* Members that do not apply to the joint's kind are zero. */
typedef struct rigid_joint {
    uint64_t kind;                         /* weft_joint_kind. */
    uint64_t a, b;                         /* Ids of objects with bodies, or 0 for the ground. */
    uint64_t collide;                      /* 0 or 1. */
    cpFloat max_force;                     /* May be INFINITY. */
    cpVect anchor_a, anchor_b, groove_end; /* A groove starts at anchor_a. */
    cpFloat min, max;                      /* May be infinite. */
    cpFloat rest, stiffness, damping, phase, step, ratio, rate;

    cpVect axis; /* A unit vector in a's axes. */
    /* angle(b) - angle(a) when the joint was made: for a weld, a prismatic joint or a sprung pivot. */
    cpFloat made_angle;
    cpFloat hertz, damping_ratio, motor_rate, motor_force;
    uint64_t limited; /* 0 or 1: a pivot has been given `min` and `max`. */
} rigid_joint;

/* joint_validate checks the numbers, since their ranges depend on the kind. */
#define RIGID_JOINT_MEMBERS(M)                                                          \
    M(UNSIGNED, kind, 2, RANGE_ENUM(weft_joint_kind, WEFT_PIN_JOINT, WEFT_WHEEL_JOINT)) \
    M(ID, a, 2)                                                                         \
    M(ID, b, 2)                                                                         \
    M(BOOL, collide, 2)                                                                 \
    M(NUMBER, max_force, 2, RANGE_ANY, .initial = INFINITY)                             \
    M(VECTOR, anchor_a, 2, RANGE_ANY)                                                   \
    M(VECTOR, anchor_b, 2, RANGE_ANY)                                                   \
    M(VECTOR, groove_end, 2, RANGE_ANY)                                                 \
    M(NUMBER, min, 2, RANGE_ANY)                                                        \
    M(NUMBER, max, 2, RANGE_ANY)                                                        \
    M(NUMBER, rest, 2, RANGE_ANY)                                                       \
    M(NUMBER, stiffness, 2, RANGE_ANY)                                                  \
    M(NUMBER, damping, 2, RANGE_ANY)                                                    \
    M(NUMBER, phase, 2, RANGE_ANY)                                                      \
    M(NUMBER, step, 2, RANGE_ANY)                                                       \
    M(NUMBER, ratio, 2, RANGE_ANY)                                                      \
    M(NUMBER, rate, 2, RANGE_ANY)                                                       \
    M(VECTOR, axis, 2, RANGE_ANY)                                                       \
    M(NUMBER, made_angle, 2, RANGE_ANY)                                                 \
    M(NUMBER, hertz, 2, RANGE_ANY)                                                      \
    M(NUMBER, damping_ratio, 2, RANGE_ANY)                                              \
    M(NUMBER, motor_rate, 2, RANGE_ANY)                                                 \
    M(NUMBER, motor_force, 2, RANGE_ANY)                                                \
    M(BOOL, limited, 2)
SCHEMA(rigid_joint, RIGID_JOINT_MEMBERS)

#define RANGE_IMPULSE RANGE_WITHIN(SOLVER_MAX_IMPULSE)

#define SOLVER_JOINT_STATE_MEMBERS(M)              \
    M(VECTOR, impulse, 2, RANGE_IMPULSE)           \
    M(NUMBER, limit_impulse, 2, RANGE_IMPULSE)     \
    M(NUMBER, spring_impulse, 2, RANGE_IMPULSE)    \
    M(NUMBER, motor_impulse, 2, RANGE_IMPULSE)     \
    M(NUMBER, force, 2, RANGE_OF(0, FLT_MAX))      \
    M(VECTOR, strain, 2, RANGE_IMPULSE)            \
    M(NUMBER, peak_force, 2, RANGE_OF(0, FLT_MAX)) \
    M(NUMBER, click, 2, RANGE_FINITE)
SCHEMA(solver_joint_state, SOLVER_JOINT_STATE_MEMBERS)

/* Sets of kinds. */
#define JOINT_KIND(kind) (1U << (kind))
enum {
    ANGULAR_JOINTS = JOINT_KIND(WEFT_ROTARY_SPRING_JOINT) | JOINT_KIND(WEFT_ROTARY_LIMIT_JOINT) |
                     JOINT_KIND(WEFT_RATCHET_JOINT) | JOINT_KIND(WEFT_GEAR_JOINT) |
                     JOINT_KIND(WEFT_MOTOR_JOINT),
    JOINTS_WITH_AXES = JOINT_KIND(WEFT_PRISMATIC_JOINT) | JOINT_KIND(WEFT_WHEEL_JOINT),
    JOINTS_WITH_MOTORS = JOINTS_WITH_AXES | JOINT_KIND(WEFT_PIVOT_JOINT),
    JOINTS_WITH_HERTZ = JOINTS_WITH_MOTORS | JOINT_KIND(WEFT_PIN_JOINT) | JOINT_KIND(WEFT_WELD_JOINT),
    JOINTS_WITH_LIMITS = JOINT_KIND(WEFT_SLIDE_JOINT) | JOINT_KIND(WEFT_ROTARY_LIMIT_JOINT) |
                         JOINT_KIND(WEFT_PIVOT_JOINT) | JOINT_KIND(WEFT_PRISMATIC_JOINT),
    JOINTS_WITH_TARGETS = JOINT_KIND(WEFT_PIN_JOINT) | JOINT_KIND(WEFT_SLIDE_JOINT) |
                          JOINT_KIND(WEFT_PIVOT_JOINT) | JOINT_KIND(WEFT_SPRING_JOINT),
};

static inline bool joint_is_among(const rigid_joint *j, unsigned kinds) {
    return kinds & JOINT_KIND(j->kind);
}

static inline bool joint_is_angular(const rigid_joint *j) {
    return joint_is_among(j, ANGULAR_JOINTS);
}

/* An island stays awake while one of its motors runs. */
static inline bool joint_motor_runs(const rigid_joint *j) {
    return (j->rate != 0 && j->max_force > 0) || (j->motor_rate != 0 && j->motor_force > 0);
}

/* Checks every member but `a` and `b`, whatever the record holds. Refuses through error_set, by the names
 * that the public calls give the numbers. */
weft_status joint_validate(const rigid_joint *j);

/* `a` and `b` are the solver's indices. Each centre of mass is in its body's own coordinates and the world's
 * units: zero for the ground, and for any body whose solver_pose is that of its origin. */
solver_joint joint_for_solver(const rigid_joint *j, uint32_t a, uint32_t b, cpVect local_center_a,
                              cpVect local_center_b, cpFloat units_per_meter);

/* The size of the force, or torque, in the world's units. */
cpFloat joint_force(const rigid_joint *j, const solver_joint_state *state, cpFloat units_per_meter);

/* From the impulse and the click that format version 1 kept. */
solver_joint_state joint_state_from_version_1(const rigid_joint *j, cpVect impulse, cpFloat click, cpFloat dt,
                                              cpFloat units_per_meter);

#endif
