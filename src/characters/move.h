/* One character's tick.
 *
 * The body moves in a straight line, under lazy motion or the solver, like any other. So it causes events,
 * and is hit and stopped, as any other body is. A path over a step is no straight line, though. So before
 * bodies move, move_plan raises the character to the top of its path, and afterwards move_settle lowers it
 * onto the ground where the ground then is. Both shifts are cast, so neither passes through anything.
 *
 * Both functions only read, so workers may call them. The caller carries out what they return. */
#ifndef WEFT_CHARACTERS_MOVE_H
#define WEFT_CHARACTERS_MOVE_H

#include "characters/ground.h"

/* A point of a rigid body that a character acts on. */
typedef struct grip {
    uint64_t id; /* 0 if there is no grip. */
    cpVect point, direction;
} grip;

/* A point that is fixed to the ground. */
typedef struct anchor {
    uint64_t id;     /* 0 if the ground cannot move. */
    cpVect local;    /* In the ground's own coordinates. */
    cpVect expected; /* Where the point should be after the tick. */
} anchor;

/* Loose debris under the character's foot: see debris.h. */
typedef struct caught_debris {
    uint64_t id;   /* 0 if there is none. */
    cpVect change; /* Of its velocity. */
} caught_debris;

typedef struct move {
    uint64_t id;
    cpVect origin; /* The character's position at the tick's start. */

    /* What move_plan or move_settle has last asked for. */
    cpVect from, position, velocity;
    bool passes; /* For this tick, no one-way shape may stop the character. */

    /* For move_settle. */
    bool walks, ends_grounded;
    anchor anchor;
    cpVect carried;      /* The ground's velocity, without its surface speed. */
    cpVect tangent;      /* The ground's tangent, at the walk's end. */
    cpFloat covered;     /* The distance walked along the ground. */
    cpFloat owed;        /* What is left of the walk, for when the pushed body has moved. */
    cpFloat goal;        /* Where the character's line should end, sideways. */
    cpFloat raised;      /* How far above the walk's end that line ends. */
    cpFloat slide;       /* The most that a landing on a slope can move the character sideways. */
    cpFloat most_upward; /* The greatest upward speed that a flight may end with. */

    grip weight, push;
    caught_debris caught;
    cpFloat mass_beyond; /* The mass of the bodies that the pushed one pushes in turn. */
    /* The speed that the pushed point needs to keep ahead of the character, and the most that it may get. */
    cpFloat push_speed, wished_speed;

    uint64_t ground; /* From move_settle: the id of the character's ground, or 0. */
} move;

/* `bodies` are those that the probe's view shows. */
move move_plan(const probe *p, const body_tables *bodies, const character *record);
void move_settle(const probe *p, const body_tables *bodies, move *m);

#endif
