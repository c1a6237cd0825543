/** @file
 * Bodies and their motion. A call on an object without a body fails with WEFT_ERR_STATE.
 */
#ifndef WEFT_BODIES_H
#define WEFT_BODIES_H

#include <weft/events.h>
#include <weft/shapes.h>

WEFT_BEGIN_DECLARATIONS

/** The most shapes in a body that moves. A static body may have any number. */
#define WEFT_MAX_MOVING_SHAPES 256
/** A lazy body that is blocked more often than this in one tick stops. A turning body may still push it. */
#define WEFT_MAX_BLOCKS 8
/** The most radians that a lazy body may turn in one tick: 90 a second, at 60 ticks a second. */
#define WEFT_MAX_LAZY_TURN 1.5
/** A rigid body past this many metres, or radians, a second has diverged: it is reported, and stopped. */
#define WEFT_MAX_RIGID_SPEED 1e6

/** How a body moves. */
typedef enum weft_body_kind {
    WEFT_LAZY,   /**< In straight lines, at no cost between contacts. It turns only if it does PUSH. */
    WEFT_STATIC, /**< Only by weft_teleport(). */
    WEFT_RIGID   /**< By forces, contacts and joints. */
} weft_body_kind;

/** What a lazy body does at a contact. */
typedef enum weft_response {
    WEFT_STOP,   /**< Stands still. */
    WEFT_BOUNCE, /**< Reflects without loss: by mass off another BOUNCE, as off a moving wall otherwise. */
    WEFT_SLIDE,  /**< Keeps the part of its velocity along the surface, and does not regain the rest. */
    WEFT_PASS,   /**< Goes through. Neither side is disturbed, and both hear ENTER and LEAVE. */
    WEFT_PUSH    /**< Keeps its trajectory and spin, as a lift does, even through walls. */
} weft_response;

/** How to make a body. */
typedef struct weft_body_def {
    weft_body_kind kind;      /**< Default: lazy. */
    cpVect position;          /**< Of the origin of its shapes. */
    cpVect velocity;          /**< Units a second. Zero for a static body. */
    cpFloat angle;            /**< Radians, anticlockwise. */
    weft_shape shape;         /**< One shape, */
    const weft_shape *shapes; /**< or several, or none. Copied. One that is all zero is a gap. */
    int shape_count;          /**< Of `shapes`. */
    weft_response on_bump;    /**< Lazy bodies. */
    cpFloat mass;             /**< Default: from the shapes' densities, or 1 if they have none. */
    cpFloat spin;             /**< Rigid bodies, and lazy ones that do PUSH. Radians a second. */
    cpFloat linear_damping;   /**< Rigid bodies. The rate, per second, at which velocity decays. */
    cpFloat angular_damping;  /**< Rigid bodies. The same for spin. */
    bool fixed_rotation;      /**< Rigid bodies. Nothing turns it. */
    bool weightless;          /**< Rigid bodies. Gravity does not act on it. */
    bool sleepless;           /**< Rigid bodies. It never falls asleep, and so neither does its island. */
    cpFloat gravity_scale;    /**< Rigid bodies. Multiplies gravity. Default 1; `weightless` is none. */
    cpFloat moment; /**< Rigid bodies. Of inertia, about the centre of mass. Default: the shapes'. */
    /** Rigid bodies. In the body's own coordinates. Zero is the shapes' centre, unless `moment` is set. */
    cpVect center_of_mass;
} weft_body_def;

/** Where a body is. */
typedef struct weft_pose {
    cpVect position; /**< Of its origin. */
    cpFloat angle;   /**< Radians. */
} weft_pose;

/** Gives an object a body, in place of any it has. `def` NULL removes it. */
WEFT_API weft_status weft_set_body(weft_world *w, weft_object *object, const weft_body_def *def);
/**
 * The body as it is now, in a form that weft_set_body() takes: one shape in `shape`, more in `shapes`.
 *
 * `moment` and `center_of_mass` are as they were given, and so is `mass` if a shape has a density. So after a
 * change of the shapes, weft_set_body() works them out anew.
 *
 * A free index below the highest one in use is a gap: a shape that is all zero. The pointers last as
 * weft_read()'s do, or until that object's body is next set or one of its shapes is added, set or removed.
 */
WEFT_API weft_status weft_get_body(weft_world *w, weft_object *object, weft_body_def *def);
/** Whether the object is alive and has a body. It is never an error to ask. */
WEFT_API bool weft_has_body(weft_world *w, weft_object *object);
/**
 * Changes a body's settings to those of `def`: all but its kind, shapes, pose, velocity and spin.
 *
 * Its move, contacts and joints go on. Setting `fixed_rotation` stops its spin. Setting what it has does
 * nothing.
 */
WEFT_API weft_status weft_edit_body(weft_world *w, weft_object *object, const weft_body_def *def);

/**
 * Adds a shape to a body, at the lowest index that is free. A shape keeps its index for as long as it lives.
 *
 * This call and the next two cost what that one shape does. The body's move and joints go on, and so do the
 * contacts of its other shapes. A rigid body wakes and gets a new centre of mass; every point of it keeps its
 * place and its velocity.
 *
 * @return The index; -1 on an error.
 */
WEFT_API int weft_add_shape(weft_world *w, weft_object *object, weft_shape shape);
/** Removes one shape, and frees its index. Here and below, an index without a shape is WEFT_ERR_ARGUMENT. */
WEFT_API weft_status weft_remove_shape(weft_world *w, weft_object *object, int index);
/** Puts a shape in place of the one that has this index. */
WEFT_API weft_status weft_set_shape(weft_world *w, weft_object *object, int index, weft_shape shape);
/** One shape, as it was given. Its `vertices` last as weft_get_body()'s do. */
WEFT_API weft_status weft_get_shape(weft_world *w, weft_object *object, int index, weft_shape *shape);

/** Where the body is now. Reading it changes nothing. */
WEFT_API cpVect weft_position(weft_world *w, weft_object *object);
/** Its velocity now; of a rigid body, its centre of mass's. */
WEFT_API cpVect weft_velocity(weft_world *w, weft_object *object);
/** The velocity of the part of it that is at a point of the world. */
WEFT_API cpVect weft_velocity_at(weft_world *w, weft_object *object, cpVect point);
/** Its angle now. */
WEFT_API cpFloat weft_angle(weft_world *w, weft_object *object);
/** Its spin now, in radians a second. */
WEFT_API cpFloat weft_spin(weft_world *w, weft_object *object);
/** Its centre of mass now, in the world. Unless it is rigid, its position. */
WEFT_API cpVect weft_center_of_mass(weft_world *w, weft_object *object);
/** Its mass. */
WEFT_API cpFloat weft_mass(weft_world *w, weft_object *object);
/** Its moment of inertia about its centre of mass. INFINITY unless it is rigid and can turn. */
WEFT_API cpFloat weft_moment(weft_world *w, weft_object *object);
/** The least box that holds all its shapes now, sensors included. Without shapes, its position. */
WEFT_API cpBB weft_bounds(weft_world *w, weft_object *object);
/** Whether it is a rigid body that has come to rest, and costs nothing until something disturbs it. */
WEFT_API bool weft_resting(weft_world *w, weft_object *object);
/** For drawing between ticks: `blend` 0 is one tick ago, 1 is now. A teleport is not blended. */
WEFT_API weft_pose weft_blended_pose(weft_world *w, weft_object *object, cpFloat blend);

/** Stores the pose of each object in `poses`. That of a dead object is zero, and is no error. */
WEFT_API weft_status weft_get_poses(weft_world *w, weft_object *const *objects, weft_pose *poses,
                                    size_t count);

/** Puts a body somewhere else. It keeps its spin, and its velocity unless that was a weft_move_to()'s. */
WEFT_API weft_status weft_teleport(weft_world *w, weft_object *object, cpVect position, cpFloat angle);
/** Sets its velocity, and ends any weft_move_to(). Setting the velocity it has does nothing. */
WEFT_API weft_status weft_set_velocity(weft_world *w, weft_object *object, cpVect velocity);
/** Does weft_set_velocity() for each object, in order, and skips the dead. If one is refused, none changes.
 */
WEFT_API weft_status weft_set_velocities(weft_world *w, weft_object *const *objects, const cpVect *velocities,
                                         size_t count);
/**
 * Starts a lazy body on a straight move that ends exactly at `target`, with WEFT_ARRIVED. Does not wait.
 *
 * It withdraws the ARRIVED or INTERRUPTED of an older move from the mailbox.
 */
WEFT_API weft_status weft_move_to(weft_world *w, weft_object *object, cpVect target, cpFloat speed);

/**
 * Sets the spin of a rigid body, or of a lazy one that does WEFT_PUSH. Setting the spin it has does nothing.
 *
 * A lazy body turns about its origin, and keeps its spin whatever it meets. Its weft_move_to() goes on.
 */
WEFT_API weft_status weft_set_spin(weft_world *w, weft_object *object, cpFloat spin);
/** Changes a rigid body's velocity and spin at once, by an impulse at a point of the world. */
WEFT_API weft_status weft_apply_impulse(weft_world *w, weft_object *object, cpVect impulse, cpVect point);
/** Adds a force, at a point of the world, that acts on a rigid body for one tick. It keeps the body awake. */
WEFT_API weft_status weft_apply_force(weft_world *w, weft_object *object, cpVect force, cpVect point);
/** Adds a torque, anticlockwise, that acts on a rigid body for one tick. It keeps the body awake. */
WEFT_API weft_status weft_apply_torque(weft_world *w, weft_object *object, cpFloat torque);

/**
 * What the object rests on, as WEFT_BUMP, or overlaps without blocking, as WEFT_ENTER, now.
 *
 * It answers at once, in a script too, and like a query sees others as the tick found them.
 *
 * @return How many there are, in id order. The first `capacity` are stored.
 */
WEFT_API size_t weft_touching(weft_world *w, weft_object *object, weft_event *contacts, size_t capacity);

WEFT_END_DECLARATIONS
#endif
