/* What a character can stand on: a surface that is no steeper than its max_slope, or the edge of a step.
 *
 * A round shape meets the edge of a step at a steep angle, and takes several ticks to pass over it. So a
 * steep contact is ground too, if the shape turns flat at a *rim* that is within step_height of the floor
 * beside it. That needs no memory of how the character got there. */
#ifndef WEFT_CHARACTERS_GROUND_H
#define WEFT_CHARACTERS_GROUND_H

#include "characters/probe.h"

typedef struct ground {
    const proxy *proxy; /* NULL if there is no ground. */
    cpVect rest;        /* The character's position when it stands there. */
    cpVect point;
    cpVect normal; /* The normal that the character walks along. At a corner, that of the flatter face. */
    cpVect contact_normal; /* From the point to the character. */
} ground;

/* A surface whose normal leans up by no more than this is a plain wall, along which nothing can climb or
 * slide. */
#define UPRIGHT 1e-3
/* A surface whose normal points down by more than this is a ceiling. */
#define OVERHEAD 0.5

static inline bool is_walkable(const probe *p, cpVect normal) {
    return probe_height(p, normal) >= p->steepest.x * (1 - 1e-9);
}

/* How much a walkable surface rises for each unit to the right. */
static inline cpFloat gradient_of(const probe *p, cpVect normal) {
    return -probe_sideways(p, normal) / probe_height(p, normal);
}

/* The top of the steep part of a shape, on the side that a surface faces. */
cpVect rim_of(const probe *p, const surface *s);

/* The ground given by a surface that the character touches from `at`. Its proxy is NULL if the character
 * cannot stand there. */
ground ground_on(const probe *p, cpVect at, const surface *s);
/* The ground that the character would come to stand on, at most `reach` below. If the character has sunk into
 * that ground, `rest` is above `at`. */
ground ground_below(const probe *p, cpVect at, cpFloat reach);
/* The ground that the character stands on now. */
ground ground_underfoot(const probe *p, cpVect at);

/* The ground's clockwise surface speed. 0 unless the ground is a conveyor. */
static inline cpFloat ground_belt_speed(const ground *g) {
    return g->proxy->flags & PROXY_RICH_SURFACE ? g->proxy->source.geometry->shape.surface_speed : 0;
}

/* The velocity of a point of a body, or of a shape of the host's, at the start of the tick `now`. s may be
 * NULL. */
cpVect point_velocity(const body_state *s, cpVect point, instant now, cpFloat dt);
/* The velocity of the ground under the character, surface speed included. `bodies` are those that the probe's
 * view shows. */
cpVect ground_velocity(const probe *p, const body_tables *bodies, const ground *g);
/* Whether a character that was in the air only passes this ground, on its way up. */
bool ground_is_passed(const probe *p, const body_tables *bodies, const ground *g, cpVect velocity);

#endif
