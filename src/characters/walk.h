/* A walk along the ground, through a world that stands still: up and down slopes and steps, to a wall. */
#ifndef WEFT_CHARACTERS_WALK_H
#define WEFT_CHARACTERS_WALK_H

#include "characters/ground.h"

typedef struct walk {
    cpVect end;
    ground ground; /* The last ground that the character stood on. */
    bool grounded; /* The character still stands on that ground. */
    bool bent;     /* The path is not a straight line. */
    cpFloat top;   /* The greatest height of the character's position on the way. */
    cpFloat left;  /* The distance that was not walked, with the same sign. */
    surface wall;  /* What stopped the walk, if anything did. */
} walk;

/* A distance to the right is positive. The distance is measured along slopes, and level over steps. */
walk walk_along(const probe *p, const ground *from, cpFloat distance);

#endif
