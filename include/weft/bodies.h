/** @file
 * Bodies and their motion. A call on an object without a body fails with WEFT_ERR_STATE.
 *
 * Points and vectors are in world coordinates, unless a comment says otherwise. A *move* is what
 * weft_move_to() starts. When other code ends an object's move, that object receives WEFT_INTERRUPTED.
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
/** The most radians that a lazy body may turn in one tick: 90 per second, at 60 ticks per second. */
#define WEFT_MAX_LAZY_TURN 1.5
/**
 * A rigid body that exceeds this many metres or radians per second is stopped, and reported to `on_error`.
 */
#define WEFT_MAX_RIGID_SPEED 1e6

/** How a body moves. */
typedef enum weft_body_kind {
    WEFT_LAZY,   /**< In straight lines, at no cost between contacts. Only a WEFT_PUSH body can turn. */
    WEFT_STATIC, /**< Only by weft_teleport(). */
    WEFT_RIGID   /**< By forces, contacts and joints. */
} weft_body_kind;

/** What a lazy body does at a contact. */
typedef enum weft_response {
    WEFT_STOP,   /**< Stops. */
    WEFT_BOUNCE, /**< Bounces without loss. Two BOUNCE bodies collide by mass; all else is a moving wall. */
    WEFT_SLIDE,  /**< Keeps its velocity along the surface, and loses the rest for good. */
    WEFT_PASS,   /**< Passes through. Neither body is affected, and both receive ENTER and LEAVE. */
    WEFT_PUSH    /**< Keeps its trajectory and spin, as a lift does, even through walls. */
} weft_response;

/** The settings of a body. Other kinds of body ignore the members marked "Rigid only". */
typedef struct weft_body_def {
    weft_body_kind kind; /**< Default WEFT_LAZY. */
    cpVect position;     /**< Of the body's origin, in units. Default (0, 0). */
    cpVect velocity;     /**< Units per second. Must be zero for a static body. Default (0, 0). */
    cpFloat angle;       /**< Radians, anticlockwise. Default 0. */
    weft_shape shape;    /**< The shape, for a body with one. Do not set `shapes` too. Default: none. */
    /** Several shapes, which are copied. An all-zero one leaves its index free. Default: none. */
    const weft_shape *shapes;
    int shape_count;       /**< Number of entries in `shapes`. If it is 0, `shapes` is not read. */
    weft_response on_bump; /**< What a lazy body does at a contact. Default WEFT_STOP. */
    cpFloat mass; /**< In any unit of mass. Default: from the shapes' densities, or 1 if they have none. */
    /** Radians per second, anticlockwise. Only a rigid body or a lazy WEFT_PUSH body may spin. Default 0. */
    cpFloat spin;
    cpFloat linear_damping; /**< Rigid only. Per second: velocity decays as `exp(-damping * t)`. Default 0. */
    cpFloat angular_damping; /**< Rigid only. The same, for spin. Default 0. */
    bool fixed_rotation;     /**< Rigid only. The body never turns. Default off. */
    bool weightless;         /**< Rigid only. Gravity does not act on the body. Default off. */
    bool sleepless;          /**< Rigid only. The body and its island never fall asleep. Default off. */
    cpFloat gravity_scale;   /**< Rigid only. Multiplies gravity. Default 1; for 0, set `weightless`. */
    /**
     * Rigid only. The moment of inertia about the centre of mass, in mass x units^2. Default: from the
     * shapes.
     */
    cpFloat moment;
    /** Rigid only. In the body's coordinates. Default: the shapes' centre, or (0, 0) if `moment` is set. */
    cpVect center_of_mass;
} weft_body_def;

/** A body's position and angle. */
typedef struct weft_pose {
    cpVect position; /**< Of the body's origin. */
    cpFloat angle;   /**< Radians. */
} weft_pose;

/**
 * Gives an object a new body, in place of any that it has. A NULL `def` removes the body and its joints.
 *
 * @warning This call ends a move, but the new body gets `def->velocity`. During a move, weft_get_body()
 * returns the move's velocity. So a body that is read and set again keeps going, past its target. Set
 * `velocity` to zero, or call weft_move_to() again. weft_edit_body() and weft_set_shape() keep the move.
 *
 * @return WEFT_ERR_ARGUMENT or WEFT_ERR_LIMIT if `def` is not valid; WEFT_ERR_STATE if the object is a joint.
 */
WEFT_API weft_status weft_set_body(weft_world *w, weft_object *object, const weft_body_def *def);
/**
 * Fills `def` with the body's current state. One shape goes in `shape`, and several go in `shapes`.
 *
 * `moment` and `center_of_mass` are the values that were given, not the computed ones. So is `mass`, if a
 * shape has a density. So if you change the shapes and call weft_set_body(), those values are computed again.
 *
 * A free index below the highest one in use is returned as an all-zero shape. The pointers are valid as long
 * as one from weft_read(), or until the body is set, or one of its shapes is added, set or removed.
 */
WEFT_API weft_status weft_get_body(weft_world *w, weft_object *object, weft_body_def *def);
/** Returns whether the object is alive and has a body. This call never reports an error. */
WEFT_API bool weft_has_body(weft_world *w, weft_object *object);
/**
 * Changes a body's settings to those in `def`, except its kind, shapes, pose, velocity and spin.
 *
 * A zero member means its default, so start from weft_get_body(). The body's move, contacts and joints
 * continue. Setting `fixed_rotation` stops the spin. If no setting differs, the call does nothing.
 */
WEFT_API weft_status weft_edit_body(weft_world *w, weft_object *object, const weft_body_def *def);

/**
 * Adds a shape to a body, at the lowest free index. A shape keeps its index until it is removed.
 *
 * This call and the next two do not rebuild the other shapes. The body's move and joints continue, and so do
 * the contacts of its other shapes. A rigid body wakes and gets a new centre of mass, but every point of it
 * keeps its position and velocity. A mass that comes from densities is computed again.
 *
 * @return The index; -1 on an error, as when a body that moves has WEFT_MAX_MOVING_SHAPES already.
 */
WEFT_API int weft_add_shape(weft_world *w, weft_object *object, weft_shape shape);
/** Removes one shape, and frees its index. Here and below, an index without a shape is WEFT_ERR_ARGUMENT. */
WEFT_API weft_status weft_remove_shape(weft_world *w, weft_object *object, int index);
/** Replaces the shape at `index`. */
WEFT_API weft_status weft_set_shape(weft_world *w, weft_object *object, int index, weft_shape shape);
/** Fills `shape` with the shape at `index`. Its `vertices` are valid as long as those of weft_get_body(). */
WEFT_API weft_status weft_get_shape(weft_world *w, weft_object *object, int index, weft_shape *shape);

/** Returns the position of the body's origin. Reading it changes no state. */
WEFT_API cpVect weft_position(weft_world *w, weft_object *object);
/** Returns the body's velocity, in units per second. For a rigid body, that of its centre of mass. */
WEFT_API cpVect weft_velocity(weft_world *w, weft_object *object);
/** Returns the body's velocity at `point`, including the effect of its spin. */
WEFT_API cpVect weft_velocity_at(weft_world *w, weft_object *object, cpVect point);
/** Returns the body's angle, in radians. */
WEFT_API cpFloat weft_angle(weft_world *w, weft_object *object);
/** Returns the body's angular velocity, in radians per second. */
WEFT_API cpFloat weft_spin(weft_world *w, weft_object *object);
/** Returns a rigid body's centre of mass, or any other body's position. */
WEFT_API cpVect weft_center_of_mass(weft_world *w, weft_object *object);
/** Returns the body's mass. */
WEFT_API cpFloat weft_mass(weft_world *w, weft_object *object);
/** Returns the moment of inertia about the centre of mass; INFINITY unless the body is rigid and can turn. */
WEFT_API cpFloat weft_moment(weft_world *w, weft_object *object);
/** Returns the smallest box around all the body's shapes, sensors included. Without shapes, its position. */
WEFT_API cpBB weft_bounds(weft_world *w, weft_object *object);
/** Returns whether the body is a rigid body that is asleep. It then costs nothing until it is disturbed. */
WEFT_API bool weft_resting(weft_world *w, weft_object *object);
/**
 * Returns a pose between two ticks, for drawing. The blend is a straight line, so it cuts the corner of a
 * bounce. A teleport is not blended.
 *
 * `blend` must be from 0, which is one tick ago, to 1, which is now.
 */
WEFT_API weft_pose weft_blended_pose(weft_world *w, weft_object *object, cpFloat blend);

/** Stores the pose of each object in `poses`. A dead object gets a zero pose, and is not an error. */
WEFT_API weft_status weft_get_poses(weft_world *w, weft_object *const *objects, weft_pose *poses,
                                    size_t count);

/**
 * Puts a body at a new pose, with no collisions on the way.
 *
 * The body keeps its spin and velocity. But if it was making a move, the move ends and the body stops.
 */
WEFT_API weft_status weft_teleport(weft_world *w, weft_object *object, cpVect position, cpFloat angle);
/**
 * Sets the body's velocity, in units per second, and ends its move.
 *
 * If the body has that velocity already, the call does nothing, and a move continues. A static body refuses
 * any velocity but zero, with WEFT_ERR_STATE.
 */
WEFT_API weft_status weft_set_velocity(weft_world *w, weft_object *object, cpVect velocity);
/** Calls weft_set_velocity() on each living object, in order. If one is refused, no body changes. */
WEFT_API weft_status weft_set_velocities(weft_world *w, weft_object *const *objects, const cpVect *velocities,
                                         size_t count);
/**
 * Starts a straight move that stops exactly at `target`, with WEFT_ARRIVED. The call does not wait.
 *
 * `speed` is in units per second, and must be more than 0. The call removes the ARRIVED or INTERRUPTED of an
 * earlier move from the mailbox.
 *
 * @return WEFT_ERR_STATE if the body is not lazy.
 */
WEFT_API weft_status weft_move_to(weft_world *w, weft_object *object, cpVect target, cpFloat speed);

/**
 * Sets the body's spin, in radians per second. If the body has that spin already, the call does nothing.
 *
 * The body must be rigid without `fixed_rotation`, or lazy with WEFT_PUSH. A lazy body turns about its
 * origin, no contact changes its spin, and its move continues.
 */
WEFT_API weft_status weft_set_spin(weft_world *w, weft_object *object, cpFloat spin);
/**
 * Applies an impulse at `point`, which changes the body's velocity and spin at once.
 *
 * This call and the next two fail with WEFT_ERR_STATE if the body is not rigid.
 */
WEFT_API weft_status weft_apply_impulse(weft_world *w, weft_object *object, cpVect impulse, cpVect point);
/** Adds a force at `point`, which acts for one tick and keeps the body awake. */
WEFT_API weft_status weft_apply_force(weft_world *w, weft_object *object, cpVect force, cpVect point);
/** Adds an anticlockwise torque, which acts for one tick and keeps the body awake. */
WEFT_API weft_status weft_apply_torque(weft_world *w, weft_object *object, cpFloat torque);

/**
 * Lists the body's current contacts: WEFT_BUMP for a solid one, and WEFT_ENTER for an overlap that does not
 * block.
 *
 * The call never waits, even in a script. Like a query, within a step it sees the other bodies as they were
 * at the start of the tick.
 *
 * @return The number of contacts. The first `capacity` are stored, in id order.
 */
WEFT_API size_t weft_touching(weft_world *w, weft_object *object, weft_event *contacts, size_t capacity);

WEFT_END_DECLARATIONS
#endif
