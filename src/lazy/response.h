/* What two bodies do when they bump: arithmetic on velocities, and nothing else. */
#ifndef WEFT_LAZY_RESPONSE_H
#define WEFT_LAZY_RESPONSE_H

#include "bodies/tables.h"

/* Rounding in a response changes a velocity by less than this fraction of its length. */
#define VELOCITY_ROUNDING 1e-12

/* The cosine beyond which a pushed body does not pass the push on. */
#define LEAST_DRIVE 0.1

/* One side of a bump. respond changes the last three members. */
typedef struct response_body {
    const proxy *proxy;
    cpFloat mass;
    cpVect velocity;
    carry carry; /* A rigid body that is being pushed names itself, and has only a normal. */
    /* In this tick. Past WEFT_MAX_BLOCKS it is jammed: it stands still, as a wall, unless it is swept. */
    unsigned blocks;
} response_body;

/* normal points from b to a, and they approach along it. Returns false if neither gives way, so that one
 * must go through the other. Otherwise at least one has been blocked once more. */
bool respond(response_body *a, response_body *b, cpVect normal);

#endif
