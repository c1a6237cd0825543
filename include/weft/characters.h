/** @file
 * Characters: bodies that walk, jump, ride and push as a game wishes.
 */
#ifndef WEFT_CHARACTERS_H
#define WEFT_CHARACTERS_H

#include <weft/base.h>

WEFT_BEGIN_DECLARATIONS

/** What a character wishes to do in one tick, and what it is able to do. */
typedef struct weft_character_def {
    /**
     * Units a second. On the ground, the sideways part is a speed along the ground and relative to it, and an
     * upward part is a jump. In the air it is taken as it is, so gravity is the caller's.
     */
    cpVect velocity;
    cpVect up; /**< Of any length. Default (0, 1). */
    cpFloat
        step_height;   /**< It climbs steps this high at full speed, and follows ground that drops as far. */
    cpFloat max_slope; /**< Radians, less than pi / 2. Steeper ground is a wall. Default: 50 degrees. */
    cpFloat
        push_force; /**< The most that it exerts sideways on a rigid body. Default: its mass x 10 m/s^2. */
    bool drop;      /**< It falls through one-way shapes. */
} weft_character_def;

/** A character as a call found it, before it moved. */
typedef struct weft_character_state {
    bool grounded;       /**< It stands on something. So it is still true in the call that jumps. */
    bool at_wall;        /**< On its left or its right, it touches something that it cannot walk onto. */
    bool at_ceiling;     /**< Its head touches something. */
    bool crushed;        /**< Shapes on opposite sides leave it too little room, by a centimetre or more. */
    weft_object *ground; /**< What it stands on. NULL in the air, and on a shape of the host's. */
    cpVect normal;       /**< Of the ground. On the edge of a step, of the step's top. */
    /** Of the ground under its feet: a lift's, a turning platform's or a conveyor's. */
    cpVect ground_velocity;
} weft_character_state;

/**
 * Has a body move as a character in this tick; from the host, in the next step. Call it each tick.
 *
 * The body is a lazy one that does WEFT_SLIDE, which no rigid body can move; or a weightless rigid one with
 * `fixed_rotation`, which heavy things knock back. It has one solid shape, and any number of sensors. Either
 * kind weighs on rigid ground, by its mass and the world's gravity.
 *
 * The wish is carried out when bodies move, with the motion that the ground has by then, so the order of
 * scripts does not matter. It takes the place of any velocity that the body was given. In a script the call
 * waits, within the tick, for its batch.
 *
 * @return All zero on an error.
 */
WEFT_API weft_character_state weft_move_character(weft_world *w, weft_object *object, weft_character_def def);

WEFT_END_DECLARATIONS
#endif
