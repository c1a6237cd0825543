/* The numbers that a joint's kernel works on. JOINT_MEMBERS declares them once as floats, which joint_setup.c
 * fills in, and once as lanes.
 *
 * Every class but the plain hinge has one *coordinate*: an angle, a distance, or a travel along an axis. Its
 * spring, motor and limits are the same for all. A coordinate that is fixed is at a limit that both pushes
 * and pulls. */
#ifndef WEFT_SOLVER_JOINT_MEMBERS_H
#define WEFT_SOLVER_JOINT_MEMBERS_H

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types. */
#define JOINT_MEMBERS(number, vector)                                                                   \
    vector arm_a, arm_b; /* From each centre to its anchor, at the tick's start. */                     \
    vector offset;       /* From a's anchor to b's, at the tick's start. */                             \
    vector impulse;      /* As in solver_joint_state, but for a substep. */                             \
    vector total;        /* Over the tick. A plain hinge ends after the next two. */                    \
    /* Of the impulse that the bodies have had in this substep. The arms turn, so this tells the next   \
     * substep what its warm start lacks. */                                                            \
    number given_torque_a, given_torque_b;                                                              \
    vector given_push;                                                                                  \
                                                                                                        \
    number cap;    /* On the size of `impulse`. */                                                      \
    number slack;  /* The error at which the spring reaches the cap. Beyond it the joint gives way. */  \
    vector axis;   /* A line's axis. An angle has a's factor in x, and a distance its length. */        \
    number change; /* The coordinate's change since the tick's start. */                                \
    number lower_gap, upper_gap, limit_cap, limit_slack, limit_impulse;                                 \
    number limit_floor; /* -limit_cap if the coordinate is fixed, or else 0. */                         \
    number stretch, stiffness, damping, spring_impulse; /* The factors give impulses. */                \
    number spring_pull; /* The part due to stiffness, at this substep's start. */                       \
    number motor_speed, motor_cap, motor_impulse;                                                       \
                                                                                                        \
    /* A line's errors across its axis and in its angle, and what drives the angle: a prismatic joint's \
     * hold, or a wheel's motor. `impulse` has the impulses of both. */                                 \
    number cross_error, angle_error, angle_speed, angle_cap, angle_slack;                               \
    number angle_held; /* 1 or 0. */
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
