/** @file
 * Joints between bodies: Chipmunk's ten, with its arguments and its signs, and weld, prismatic and wheel
 * joints.
 *
 * A joint is an object: it has an id, it can be watched, and weft_destroy() ends it. It dies with either of
 * its objects, and when either's body is removed. It has no type, and can have no body of its own.
 *
 * An anchor is in its body's own coordinates, as that body's shapes are. The ground's coordinates are the
 * world's, and its angle is 0. Angles are in radians, and are not wrapped.
 *
 * The calls that make a joint return NULL on failure. Making, changing or destroying one wakes its bodies.
 * A joint that a call or a teleport has violated closes a tenth of its error in each sixtieth of a second.
 */
#ifndef WEFT_JOINTS_H
#define WEFT_JOINTS_H

#include <weft/base.h>

WEFT_BEGIN_DECLARATIONS

/** What every joint has. One end must be rigid; the other may be rigid, lazy, static or the ground. */
typedef struct weft_joint_def {
    weft_object *a; /**< An object with a body, or NULL for the ground. */
    weft_object *b; /**< Another, or NULL for the ground. */
    /** The most force, or torque, that it exerts. Default: no limit. It does not cap a spring. */
    cpFloat max_force;
    bool collide; /**< Whether `a` and `b` still collide. */
    /**
     * The frequency of a spring toward the pose that the joint is made in: on a pin's length, on a pivot's or
     * a weld's angle, or along a prismatic joint's or a wheel's axis. Other kinds refuse it. Default: no
     * spring.
     */
    cpFloat hertz;
    cpFloat damping_ratio; /**< Of that spring. At 0 it keeps swinging; from 1 up it does not overshoot. */
} weft_joint_def;

/**
 * Which call made a joint. Those from the rotary spring to the motor act on angles alone, so one of their
 * bodies must be able to turn.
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

/** A rod: keeps two anchors as far apart as they are now. */
WEFT_API weft_object *weft_pin_joint(weft_world *w, weft_joint_def joint, cpVect anchor_a, cpVect anchor_b);
/** Keeps the distance between two anchors from `min` to `max`. With a `min` of 0 it is a rope. */
WEFT_API weft_object *weft_slide_joint(weft_world *w, weft_joint_def joint, cpVect anchor_a, cpVect anchor_b,
                                       cpFloat min, cpFloat max);
/** A hinge. Unlike an anchor, `pivot` is a point of the world, with the bodies as they are now. */
WEFT_API weft_object *weft_pivot_joint(weft_world *w, weft_joint_def joint, cpVect pivot);
/** Keeps `b`'s anchor on a line segment, whose two ends are in `a`'s coordinates. */
WEFT_API weft_object *weft_groove_joint(weft_world *w, weft_joint_def joint, cpVect groove_start,
                                        cpVect groove_end, cpVect anchor_b);
/**
 * A damped spring between two anchors.
 *
 * `stiffness` is force for each unit of stretch, and `damping` force for each unit of speed. It is stable at
 * any stiffness.
 */
WEFT_API weft_object *weft_spring_joint(weft_world *w, weft_joint_def joint, cpVect anchor_a, cpVect anchor_b,
                                        cpFloat rest_length, cpFloat stiffness, cpFloat damping);
/** A damped spring that draws `a`'s angle less `b`'s toward `rest_angle`. */
WEFT_API weft_object *weft_rotary_spring_joint(weft_world *w, weft_joint_def joint, cpFloat rest_angle,
                                               cpFloat stiffness, cpFloat damping);
/** Keeps `b`'s angle less `a`'s from `min` to `max`. */
WEFT_API weft_object *weft_rotary_limit_joint(weft_world *w, weft_joint_def joint, cpFloat min, cpFloat max);
/** Lets `b`'s angle less `a`'s change only in the direction of `step`. It clicks at `phase` + n `step`. */
WEFT_API weft_object *weft_ratchet_joint(weft_world *w, weft_joint_def joint, cpFloat phase, cpFloat step);
/** Keeps `b`'s angle times `ratio`, less `a`'s, at `phase`. */
WEFT_API weft_object *weft_gear_joint(weft_world *w, weft_joint_def joint, cpFloat phase, cpFloat ratio);
/** Keeps `a`'s spin less `b`'s at `rate`, in radians a second. Give it a `max_force`. */
WEFT_API weft_object *weft_motor_joint(weft_world *w, weft_joint_def joint, cpFloat rate);

/**
 * Holds two bodies together as they are now.
 *
 * This joint and the next two act at `b`'s origin, or at `a`'s if `b` is the ground.
 */
WEFT_API weft_object *weft_weld_joint(weft_world *w, weft_joint_def joint);
/**
 * Lets `b` slide along an axis, from `min` to `max` of where it is now, and keeps it from turning against
 * `a`.
 *
 * `axis` is a direction of the world, of any length but 0. It turns with `a`. An infinite limit is none.
 */
WEFT_API weft_object *weft_prismatic_joint(weft_world *w, weft_joint_def joint, cpVect axis, cpFloat min,
                                           cpFloat max);
/** Lets `b` turn about its origin, and ride up to `travel` each way along an axis, on the spring of `hertz`.
 */
WEFT_API weft_object *weft_wheel_joint(weft_world *w, weft_joint_def joint, cpVect axis, cpFloat travel);

/** A joint as it is now. Members that do not apply to its kind are zero. */
typedef struct weft_joint_info {
    weft_joint_kind kind; /**< What it is. */
    weft_joint_def def;   /**< Its ends. A `max_force` without limit is INFINITY. */
    cpVect point_a;       /**< In the world: `a`'s anchor, a groove's start, or else `a`'s position. */
    cpVect point_b;       /**< In the world: `b`'s anchor, or else `b`'s position. */
    cpVect groove_end;    /**< In the world. */
    cpFloat min;          /**< The lower limit, if `limited`. A wheel's is minus its travel. */
    cpFloat max;          /**< The upper limit, likewise. */
    cpFloat rest;         /**< A pin's length, or a spring's length or angle at rest. */
    cpFloat stiffness;    /**< Of either spring. */
    cpFloat damping;      /**< Of either spring. */
    cpFloat phase;        /**< Of a ratchet or a gear. */
    cpFloat step;         /**< Of a ratchet. */
    cpFloat ratio;        /**< Of a gear. */
    cpFloat rate;         /**< Of a motor joint. */
    cpVect axis;          /**< In the world, with a length of 1: of a prismatic joint or a wheel. */
    cpFloat motor_rate;   /**< From weft_set_joint_motor(). */
    cpFloat motor_force;  /**< Likewise. */
    bool limited;         /**< Whether `min` and `max` apply. A pivot has no limits until it is given them. */
} weft_joint_info;

/** Describes a joint. Here and below, an object that is not a joint of a fitting kind is WEFT_ERR_STATE. */
WEFT_API weft_status weft_get_joint(weft_world *w, weft_object *joint, weft_joint_info *info);
/** The joints, in id order. Start with NULL; `previous` may be the joint just destroyed. */
WEFT_API weft_object *weft_next_joint(weft_world *w, weft_object *previous);
/**
 * The size of the mean force that it exerted in the last tick; while asleep, in its last one awake.
 *
 * For a joint that acts on angles alone this is a torque. For the others it leaves torques out.
 */
WEFT_API cpFloat weft_joint_force(weft_world *w, weft_object *joint);

/** Changes a motor joint's rate. A motor whose rate is not 0 keeps its bodies awake. */
WEFT_API weft_status weft_set_motor_rate(weft_world *w, weft_object *joint, cpFloat rate);
/**
 * Drives `b` relative to `a`: anticlockwise round a pivot or a wheel, or along a prismatic joint's axis.
 *
 * That is the opposite sign to weft_motor_joint()'s. `max_force` is the motor's own, and a torque if it
 * turns: 0 is off, and INFINITY is no limit. A motor that is on, with a rate that is not 0, keeps its bodies
 * awake.
 */
WEFT_API weft_status weft_set_joint_motor(weft_world *w, weft_object *joint, cpFloat rate, cpFloat max_force);
/**
 * Changes the limits of a slide joint, a rotary limit, a prismatic joint or a pivot.
 *
 * On a pivot they limit `angle(b) - angle(a)`. An infinite limit is none.
 */
WEFT_API weft_status weft_set_joint_limits(weft_world *w, weft_object *joint, cpFloat min, cpFloat max);
/** Changes a joint's `max_force`. Here 0 is no force at all, so that a motor coasts; INFINITY is no limit. */
WEFT_API weft_status weft_set_joint_max_force(weft_world *w, weft_object *joint, cpFloat max_force);
/**
 * Moves the ground's anchor of a pin, slide, pivot or spring joint to a point of the world.
 *
 * A mouse grab is a pivot joint to the ground, with a `max_force`, and this call each tick.
 */
WEFT_API weft_status weft_set_joint_target(weft_world *w, weft_object *joint, cpVect point);

WEFT_END_DECLARATIONS
#endif
