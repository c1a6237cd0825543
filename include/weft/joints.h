/** @file
 * Joints between bodies. They are Chipmunk's ten, with its arguments and its signs.
 *
 * A joint is an object: it has an id, it can be watched, and weft_destroy() ends it. It dies with either of
 * its objects, and when either's body is removed. It has no type, and can have no body of its own.
 *
 * An anchor is in its body's own coordinates, as that body's shapes are. The ground's coordinates are the
 * world's, and its angle is 0. Angles are in radians, and are not wrapped.
 *
 * The calls that make a joint return NULL on failure. Making, changing or destroying one wakes its bodies.
 */
#ifndef WEFT_JOINTS_H
#define WEFT_JOINTS_H

#include <weft/base.h>

WEFT_BEGIN_DECLARATIONS

/** What every joint has. One end must be rigid; the other may be rigid, lazy, static or the ground. */
typedef struct weft_joint_def {
    weft_object *a; /**< An object with a body, or NULL for the ground. */
    weft_object *b; /**< Another, or NULL for the ground. */
    cpFloat
        max_force; /**< The most force, or torque, that it exerts. Default: no limit. Springs have none. */
    bool collide;  /**< Whether `a` and `b` still collide. */
} weft_joint_def;

/** Which call made a joint. The last five act on angles alone, so one of their bodies must be able to turn.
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
    WEFT_MOTOR_JOINT          /**< weft_motor_joint(). */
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
 * `stiffness` is force for each unit of stretch, and `damping` force for each unit of speed. Keep `stiffness`
 * below mass / dt^2: a spring that is too stiff diverges, and is then reported and destroyed.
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

/** A joint as it is now. Members that do not apply to its kind are zero. */
typedef struct weft_joint_info {
    weft_joint_kind kind; /**< What it is. */
    weft_joint_def def;   /**< Its ends. A `max_force` without limit is INFINITY. */
    cpVect point_a;       /**< In the world: `a`'s anchor, a groove's start, or else `a`'s position. */
    cpVect point_b;       /**< In the world: `b`'s anchor, or else `b`'s position. */
    cpVect groove_end;    /**< In the world. */
    cpFloat min;          /**< Of a slide joint or a rotary limit. */
    cpFloat max;          /**< Likewise. */
    cpFloat rest;         /**< A pin's length, or a spring's length or angle at rest. */
    cpFloat stiffness;    /**< Of either spring. */
    cpFloat damping;      /**< Of either spring. */
    cpFloat phase;        /**< Of a ratchet or a gear. */
    cpFloat step;         /**< Of a ratchet. */
    cpFloat ratio;        /**< Of a gear. */
    cpFloat rate;         /**< Of a motor. */
} weft_joint_info;

/** Describes a joint. Here and below, an object that is not a joint of a fitting kind is WEFT_ERR_STATE. */
WEFT_API weft_status weft_get_joint(weft_world *w, weft_object *joint, weft_joint_info *info);
/** The joints, in id order. Start with NULL; `previous` may be the joint just destroyed. */
WEFT_API weft_object *weft_next_joint(weft_world *w, weft_object *previous);
/** The size of the force, or torque, that it exerted in the last tick; while asleep, in its last one awake.
 */
WEFT_API cpFloat weft_joint_force(weft_world *w, weft_object *joint);

/** Changes a motor's rate. A motor whose rate is not 0 keeps its bodies awake. */
WEFT_API weft_status weft_set_motor_rate(weft_world *w, weft_object *joint, cpFloat rate);
/** Changes the limits of a slide joint or a rotary limit. */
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
