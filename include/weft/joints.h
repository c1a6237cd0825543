/** @file
 * Joints between bodies: Chipmunk's ten, with the same arguments and signs, and weld, prismatic and wheel
 * joints.
 *
 * A joint is an object: it has an id, it can be watched, and weft_destroy() removes it. A joint is also
 * destroyed when either of its objects is destroyed or loses its body. A joint has no type and no body.
 *
 * An anchor is in its body's coordinates, like that body's shapes. The ground has the world's coordinates,
 * and an angle of 0. Lengths are in units. Angles are in radians, and are not wrapped.
 *
 * The calls that create a joint return NULL on failure. Creating, changing or destroying a joint wakes its
 * bodies. If a call or a teleport violates a joint, the joint corrects 10% of its error every 1/60 second.
 */
#ifndef WEFT_JOINTS_H
#define WEFT_JOINTS_H

#include <weft/base.h>

WEFT_BEGIN_DECLARATIONS

/** The settings that all joints have. One end must be rigid. The other may be any body, or the ground. */
typedef struct weft_joint_def {
    weft_object *a; /**< An object with a body. Default NULL: the ground. */
    weft_object *b; /**< A different object with a body. Default NULL: the ground. */
    /** The largest force or torque that the joint applies. It does not limit a spring. Default: no limit. */
    cpFloat max_force;
    bool collide; /**< Whether `a` and `b` still collide with each other. Default off. */
    /**
     * The frequency, in Hz, of a spring that pulls toward the pose at the joint's creation. Default: no
     * spring.
     *
     * The spring acts on a pin's length, on the angle of a pivot or a weld, or along the axis of a prismatic
     * joint or a wheel. Other kinds refuse it.
     */
    cpFloat hertz;
    /** Of that spring. At 0 it keeps swinging; at 1 or more it does not overshoot. Default 0. */
    cpFloat damping_ratio;
} weft_joint_def;

/**
 * Which call created a joint. The five kinds from the rotary spring to the motor act only on angles, so one
 * of their bodies must be able to turn.
 */
typedef enum weft_joint_kind {
    WEFT_PIN_JOINT = 1,       /**< weft_pin_joint(). */
    WEFT_SLIDE_JOINT,         /**< weft_slide_joint(). */
    WEFT_PIVOT_JOINT,         /**< weft_pivot_joint(). */
    WEFT_GROOVE_JOINT,        /**< weft_groove_joint(). */
    WEFT_SPRING_JOINT,        /**< weft_spring_joint(). */
    WEFT_ROTARY_SPRING_JOINT, /**< weft_rotary_spring_joint(). */
    WEFT_ROTARY_LIMIT_JOINT,  /**< weft_rotary_limit_joint(). */
    WEFT_RATCHET_JOINT,       /**< weft_ratchet_joint(). */
    WEFT_GEAR_JOINT,          /**< weft_gear_joint(). */
    WEFT_MOTOR_JOINT,         /**< weft_motor_joint(). */
    WEFT_WELD_JOINT,          /**< weft_weld_joint(). */
    WEFT_PRISMATIC_JOINT,     /**< weft_prismatic_joint(). */
    WEFT_WHEEL_JOINT          /**< weft_wheel_joint(). */
} weft_joint_kind;

/** Creates a rod, which keeps two anchors at their current distance. */
WEFT_API weft_object *weft_pin_joint(weft_world *w, weft_joint_def joint, cpVect anchor_a, cpVect anchor_b);
/** Creates a joint that keeps `min <= distance <= max` between two anchors. With `min` 0 it is a rope. */
WEFT_API weft_object *weft_slide_joint(weft_world *w, weft_joint_def joint, cpVect anchor_a, cpVect anchor_b,
                                       cpFloat min, cpFloat max);
/** Creates a hinge. Unlike an anchor, `pivot` is in world coordinates, at the bodies' current poses. */
WEFT_API weft_object *weft_pivot_joint(weft_world *w, weft_joint_def joint, cpVect pivot);
/** Creates a joint that keeps `anchor_b` on a line segment. The segment is in the coordinates of `a`. */
WEFT_API weft_object *weft_groove_joint(weft_world *w, weft_joint_def joint, cpVect groove_start,
                                        cpVect groove_end, cpVect anchor_b);
/**
 * Creates a damped spring between two anchors.
 *
 * `stiffness` is force per unit of stretch, and `damping` is force per unit of speed. The spring is stable at
 * any stiffness.
 */
WEFT_API weft_object *weft_spring_joint(weft_world *w, weft_joint_def joint, cpVect anchor_a, cpVect anchor_b,
                                        cpFloat rest_length, cpFloat stiffness, cpFloat damping);
/** Creates a damped spring that pulls `angle(a) - angle(b)` toward `rest_angle`. */
WEFT_API weft_object *weft_rotary_spring_joint(weft_world *w, weft_joint_def joint, cpFloat rest_angle,
                                               cpFloat stiffness, cpFloat damping);
/** Creates a joint that keeps `min <= angle(b) - angle(a) <= max`. */
WEFT_API weft_object *weft_rotary_limit_joint(weft_world *w, weft_joint_def joint, cpFloat min, cpFloat max);
/**
 * Creates a ratchet: `angle(b) - angle(a)` can pass a tooth only in the direction of the sign of `step`.
 *
 * The teeth are at `phase + n * step`. `step` must not be 0.
 */
WEFT_API weft_object *weft_ratchet_joint(weft_world *w, weft_joint_def joint, cpFloat phase, cpFloat step);
/** Creates a gear, which keeps `ratio * angle(b) - angle(a) = phase`. `ratio` must not be 0. */
WEFT_API weft_object *weft_gear_joint(weft_world *w, weft_joint_def joint, cpFloat phase, cpFloat ratio);
/** Creates a motor, which keeps `spin(a) - spin(b) = rate`, in radians per second. Give it a `max_force`. */
WEFT_API weft_object *weft_motor_joint(weft_world *w, weft_joint_def joint, cpFloat rate);

/**
 * Creates a joint that holds two bodies in their current relative pose.
 *
 * This joint and the next two act at the origin of `b`, or at the origin of `a` if `b` is the ground.
 */
WEFT_API weft_object *weft_weld_joint(weft_world *w, weft_joint_def joint);
/**
 * Creates a piston: `b` slides along an axis, and cannot turn relative to `a`.
 *
 * `min` and `max` limit the travel from the current position, and may be infinite. `axis` is a direction in
 * world coordinates, of any length but 0. The axis turns with `a`.
 */
WEFT_API weft_object *weft_prismatic_joint(weft_world *w, weft_joint_def joint, cpVect axis, cpFloat min,
                                           cpFloat max);
/**
 * Creates a wheel: `b` turns freely about its origin, and slides up to `travel` each way along an axis.
 *
 * `hertz` sets the suspension's spring. `axis` is as in weft_prismatic_joint().
 */
WEFT_API weft_object *weft_wheel_joint(weft_world *w, weft_joint_def joint, cpVect axis, cpFloat travel);

/** A joint's current state. Members that do not apply to its kind are zero. */
typedef struct weft_joint_info {
    weft_joint_kind kind; /**< Which call created the joint. */
    weft_joint_def def;   /**< Its bodies and settings. An unlimited `max_force` is INFINITY. */
    /** In world coordinates: the anchor of `a`, a groove's start, or else the position of `a`. */
    cpVect point_a;
    cpVect point_b;      /**< In world coordinates: the anchor of `b`, or else the position of `b`. */
    cpVect groove_end;   /**< In world coordinates. */
    cpFloat min;         /**< The lower limit, if `limited`. For a wheel, `-travel`. */
    cpFloat max;         /**< The upper limit, if `limited`. For a wheel, `travel`. */
    cpFloat rest;        /**< A pin's length, or a spring's length or angle at rest. */
    cpFloat stiffness;   /**< Of either spring. */
    cpFloat damping;     /**< Of either spring. */
    cpFloat phase;       /**< Of a ratchet or a gear. */
    cpFloat step;        /**< Of a ratchet. */
    cpFloat ratio;       /**< Of a gear. */
    cpFloat rate;        /**< Of a motor joint. */
    cpVect axis;         /**< Of a prismatic joint or a wheel: a unit vector in world coordinates. */
    cpFloat motor_rate;  /**< The `rate` from weft_set_joint_motor(). */
    cpFloat motor_force; /**< The `max_force` from weft_set_joint_motor(). */
    bool limited; /**< Whether `min` and `max` apply. A pivot has none until weft_set_joint_limits(). */
} weft_joint_info;

/** Fills `info`. Here and below, an object that is not a joint of a suitable kind is WEFT_ERR_STATE. */
WEFT_API weft_status weft_get_joint(weft_world *w, weft_object *joint, weft_joint_info *info);
/** Returns the next joint in id order, or NULL. Start with NULL. `previous` may be a joint just destroyed. */
WEFT_API weft_object *weft_next_joint(weft_world *w, weft_object *previous);
/**
 * Returns the magnitude of the joint's mean force in the last tick in which it was awake.
 *
 * For a joint that acts only on angles, the result is a torque. For other joints, torques are not included.
 */
WEFT_API cpFloat weft_joint_force(weft_world *w, weft_object *joint);

/** Changes a motor joint's rate. A motor whose rate is not 0 keeps its bodies awake. */
WEFT_API weft_status weft_set_motor_rate(weft_world *w, weft_object *joint, cpFloat rate);
/**
 * Drives `b` relative to `a`: anticlockwise around a pivot or a wheel, or along a prismatic joint's axis.
 *
 * `rate` is in radians or units per second, and has the opposite sign to that of weft_motor_joint().
 * `max_force` limits only the motor, and is a torque if the motor turns: 0 switches the motor off, and
 * INFINITY is no limit. A motor that is on, with a rate other than 0, keeps its bodies awake.
 */
WEFT_API weft_status weft_set_joint_motor(weft_world *w, weft_object *joint, cpFloat rate, cpFloat max_force);
/**
 * Changes the limits of a slide joint, a rotary limit, a prismatic joint or a pivot.
 *
 * A pivot's limits apply to `angle(b) - angle(a)`. An infinite value means no limit.
 */
WEFT_API weft_status weft_set_joint_limits(weft_world *w, weft_object *joint, cpFloat min, cpFloat max);
/** Changes a joint's `max_force`. Here 0 is no force at all, so that a motor coasts; INFINITY is no limit. */
WEFT_API weft_status weft_set_joint_max_force(weft_world *w, weft_object *joint, cpFloat max_force);
/**
 * Moves the ground anchor of a pin, slide, pivot or spring joint to `point`. One end must be the ground.
 *
 * To drag a body with the mouse, create a pivot to the ground with a `max_force`, and call this in each tick.
 */
WEFT_API weft_status weft_set_joint_target(weft_world *w, weft_object *joint, cpVect point);

WEFT_END_DECLARATIONS
#endif
