/** @file
 * Characters: bodies that walk, jump, ride platforms and push, under the game's control.
 */
#ifndef WEFT_CHARACTERS_H
#define WEFT_CHARACTERS_H

#include <weft/base.h>

WEFT_BEGIN_DECLARATIONS

/** A character's input for one tick, and its abilities. */
typedef struct weft_character_def {
    /**
     * The desired velocity, in units per second. Default: standing still.
     *
     * On the ground, the sideways part is a speed along the ground and relative to it, and an upward part is
     * a jump. In the air the velocity is used unchanged, so the caller must add gravity.
     */
    cpVect velocity;
    cpVect up; /**< The character's up direction, of any length. Default (0, 1). */
    /**
     * In units. The character climbs steps this high at full speed, and follows drops this deep. Default 0.
     */
    cpFloat step_height;
    cpFloat max_slope; /**< Radians, less than pi / 2. Steeper ground is a wall. Default: 50 degrees. */
    /**
     * The largest sideways force that the character applies to a rigid body. Default: its mass x 10 m/s^2.
     */
    cpFloat push_force;
    bool drop; /**< The character falls through one-way shapes. Default off. */
} weft_character_def;

/** What a character touches at the time of the call, before it moves. */
typedef struct weft_character_state {
    bool grounded;   /**< The character stands on something. This is still true in the call that jumps. */
    bool at_wall;    /**< The character touches something on its left or right that it cannot walk onto. */
    bool at_ceiling; /**< The character's head touches something. */
    bool crushed;    /**< Shapes on opposite sides squeeze the character by 1 cm or more. */
    weft_object *ground; /**< The object that it stands on. NULL in the air, and on a host's shape. */
    cpVect normal;       /**< The ground's normal. On the edge of a step, that of the step's top. */
    /** The velocity of the ground under the character, such as a lift, a turning platform or a conveyor. */
    cpVect ground_velocity;
} weft_character_state;

/**
 * Moves a body as a character in this tick, or in the next step if the host calls. Call it in every tick.
 *
 * The body must have one solid shape, and may have any number of sensors. It must be one of these:
 * - Lazy, with WEFT_SLIDE. Rigid bodies cannot push it.
 * - Rigid, with `weightless` and `fixed_rotation`. Heavy bodies knock it back.
 *
 * Both kinds press on rigid ground with `mass * gravity`.
 *
 * The call only stores `def`. The step applies it after all scripts have run, so their order does not matter.
 * `def.velocity` replaces the body's velocity, and ends a weft_move_to(). In a script the call waits, within
 * the tick, for its batch.
 *
 * @return What the character touches; all zero on an error. An unsuitable body is WEFT_ERR_STATE.
 */
WEFT_API weft_character_state weft_move_character(weft_world *w, weft_object *object, weft_character_def def);

WEFT_END_DECLARATIONS
#endif
