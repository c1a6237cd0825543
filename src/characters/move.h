/* One character's tick.
 *
 * The body moves in a straight line, under lazy motion or the solver, like any other. So it is heard, hit and
 * stopped as any other is. A path over a step is no straight line, though. So before bodies move, move_plan
 * raises the character to the top of its path, and afterwards move_settle lowers it onto the ground as that
 * then is. Both shifts are cast, so neither passes through anything.
 *
 * Both functions only read, so workers may call them. The caller carries out what they return. */
#ifndef WEFT_CHARACTERS_MOVE_H
#define WEFT_CHARACTERS_MOVE_H

#include "characters/ground.h"

/* A point of a rigid body that a character acts on. */
typedef struct grip {
    uint64_t id; /* 0: there is none. */
    cpVect point, direction;
} grip;

/* A point that is fixed to the ground. */
typedef struct anchor {
    uint64_t id;     /* 0 if the ground cannot move. */
    cpVect local;    /* In the ground's own coordinates. */
    cpVect expected; /* Where it should be after the tick. */
} anchor;

typedef struct move {
    uint64_t id;
    cpVect origin; /* Where the tick found it. */

    /* What move_plan or move_settle has last asked for. */
    cpVect from, position, velocity;
    bool passes; /* For this tick, no one-way shape may stop it. */

    /* For move_settle. */
    bool walks, ends_grounded;
    anchor anchor;
    cpVect carried;      /* The ground's velocity, without its belt. */
    cpVect tangent;      /* Of the ground, at the walk's end. */
    cpFloat covered;     /* Along the ground. */
    cpFloat owed;        /* What is left of the walk, for when the body that it pushes has moved. */
    cpFloat goal;        /* Where its line should end, sideways. */
    cpFloat raised;      /* How far above the walk's end its line ends. */
    cpFloat slide;       /* The most that a landing on a slope can move it sideways. */
    cpFloat most_upward; /* The speed that a flight may end with. */

    grip weight, push;
    cpFloat mass_beyond;              /* Of the bodies that the pushed one pushes in turn. */
    cpFloat push_speed, wished_speed; /* Of the pushed point: to keep ahead of it, and at the very most. */

    uint64_t ground; /* From move_settle: the id of what it stands on, or 0. */
} move;

/* `bodies` are those that the probe's view shows. */
move move_plan(const probe *p, const body_tables *bodies, const character *record);
void move_settle(const probe *p, const body_tables *bodies, move *m);

#endif
