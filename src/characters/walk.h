/* A walk along the ground, through a world that stands still: up and down slopes and steps, to a wall. */
#ifndef WEFT_CHARACTERS_WALK_H
#define WEFT_CHARACTERS_WALK_H

#include "characters/ground.h"

typedef struct walk {
    cpVect end;
    ground ground; /* The last that it stood on. */
    bool grounded; /* It still does. */
    bool bent;     /* Its path is no straight line. */
    cpFloat top;   /* The greatest height of its position on the way. */
    cpFloat left;  /* Of the distance, with the same sign. */
    surface wall;  /* What stopped it, if anything did. */
} walk;

/* A distance to the right is positive. It is measured along slopes, and level over steps. */
walk walk_along(const probe *p, const ground *from, cpFloat distance);

#endif
