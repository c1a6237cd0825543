/* Rigid bodies: Chipmunk's solver, run as a pure function of a layer's state.
 *
 * Chipmunk moves bodies first and solves for their next velocities last. So between two steps a body's next
 * tick is a straight line, and lazy motion takes it for a plan like any other: sensors hear it and lazy
 * bodies meet it at the right moment. A tick is lazy_open_tick, rigid_prepare, lazy_advance, rigid_advance.
 *
 * Bodies are taken in id order and contacts in the order of their manifolds, and work is split by its size
 * alone, so no result depends on a tree or on the workers. */
#ifndef WEFT_RIGID_RIGID_H
#define WEFT_RIGID_RIGID_H

#include "base/key_map.h"
#include "rigid/state.h"
#include "workers/pool.h"

#include <weft/world.h>

/* A world's constants, in its units. */
typedef struct rigid_rules {
    cpFloat dt, tolerance;
    cpVect gravity;
    int iterations;
    cpFloat margin;       /* Shapes this close begin to touch, */
    cpFloat slop;         /* and go on touching until this far apart. So deep an overlap is left alone. */
    cpFloat bias;         /* The share of the rest that is undone in a tick. */
    cpFloat bounce_speed; /* A slower approach does not bounce. */
    cpFloat rest_speed, max_speed;
    uint64_t rest_ticks;
} rigid_rules;

/* A world's part. The lists are scratch, and their items are in work.h. */
typedef struct rigid {
    heap *heap;
    lazy_motion *motion;
    rigid_rules rules;
    key_list diverged; /* The ids of the joints and bodies that did so in the last rigid_advance. */

    rigid_state *state;
    body_store *shapes;
    instant now;
    key_list ids;
    key_map places; /* From a mover's id to its place, plus 1. */
    proxy_list neighbours;
    LIST(struct awake_body) awake_bodies;
    LIST(struct candidate) candidates;
    LIST(struct contact) touches;
    LIST(struct awake_joint) awake_joints;
    LIST(struct island) islands;
    LIST(struct stripe) stripes;
    LIST(uint32_t) order;
    LIST(cpBody) solver_bodies;
    LIST(struct solver_contact) solver_contacts;
    LIST(struct solver_joint) solver_joints;
} rigid;

/* def has its defaults filled in. */
void rigid_open(rigid *r, lazy_motion *m, const weft_world_def *def);
void rigid_close(rigid *r);

/* These return false when memory runs out. The first two take shapes in the trees and leave them so. */

/* Wakes what calls have roused, and stops fast bodies short of what they would go through. */
bool rigid_prepare(rigid *r, rigid_state *s, body_store *shapes);
/* After lazy_advance: ends the tick. Reads motion's contacts, and adds its own. */
bool rigid_advance(rigid *r, rigid_state *s, body_store *shapes, pool *workers);
/* After lazy_touching: corrects motion's touches by the manifolds. */
bool rigid_touching(rigid *r, const rigid_state *s, const body_store *shapes, const body_state *b);

#endif
