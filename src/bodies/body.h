/* A body as one or more layers have it. It never changes once a layer has it: a change makes a new one,
 * and the trees find what changed by comparing tables. */
#ifndef WEFT_BODIES_BODY_H
#define WEFT_BODIES_BODY_H

#include "broadphase/proxy.h"
#include "memory/blob.h"

/* Position as a closed form of time. Only a change of motion makes a new one, so rounding never builds up. */
typedef struct plan {
    cpVect origin, velocity;
    instant start;
    cpFloat duration; /* Until it arrives at target, or INFINITY. */
    cpVect target;
} plan;

/* A body that is being pushed. */
typedef struct carry {
    uint64_t pusher; /* Its id, or 0 for none. */
    int32_t shape_index, pusher_shape_index;
    cpVect normal; /* From the pusher to this body. */
    cpFloat speed; /* The pusher's, along the normal. */
    cpVect own;    /* The velocity that it has once it is let go. */
} carry;

typedef struct body {
    counted count;
    uint32_t shape_count;
    uint8_t kind;     /* weft_body_kind. */
    uint8_t response; /* weft_response. */
    uint8_t blocks;   /* In the tick that its plan started in. */
    uint64_t id;
    weft_object *object;
    plan plan;
    cpFloat angle, mass;
    carry carry;
    weft_pose before; /* At the last tick's start before its plan's, for drawing. Not state. */
    blob *shapes;     /* Its weft_shapes as they were given, then their vertices. */
    proxy *proxies[];
} body;

/* What making a body takes. */
typedef struct body_maker {
    heap *heap;
    cpFloat dt;
    uint64_t next_stamp;
} body_maker;

extern const table_kind table_of_bodies;

static inline const body *body_find(const table *bodies, uint64_t id) {
    return (const body *)table_item(bodies, id);
}

static inline const weft_shape *body_shapes(const body *b) {
    return blob_items(b->shapes, const weft_shape);
}

static inline plan plan_from(cpVect origin, cpVect velocity, instant start) {
    return (plan){.origin = origin, .velocity = velocity, .start = start, .duration = INFINITY};
}

static inline cpVect plan_position(const plan *p, instant at, cpFloat dt) {
    return cpvadd(p->origin, cpvmult(p->velocity, seconds_between(p->start, at, dt)));
}

static inline bool plan_arrives(const plan *p) {
    return p->duration < INFINITY;
}

/* Refuses through error_set, naming the member of def. */
weft_status body_def_check(const weft_body_def *def);
/* The shapes of a def, whichever way it gives them. */
const weft_shape *body_def_shapes(const weft_body_def *def, uint32_t *count);

/* Checked shapes, one or more, in the form of a body's. NULL when memory runs out. */
blob *body_copy_shapes(heap *h, const weft_shape *shapes, uint32_t count);

/* These return a body with a count of 1, or NULL when memory runs out. */

/* From a checked def, with its plan starting now. */
body *body_make(body_maker *m, uint64_t id, weft_object *object, const weft_body_def *def, instant now);
/* From draft, an edited copy of the struct of old, with proxies placed anew. old may be NULL. */
body *body_remake(body_maker *m, const body *draft, const body *old);

void body_release(heap *h, body *b);

/* A draft of old that goes on from where it is at now with another velocity, and is not carried. */
body body_draft(const body *old, cpVect velocity, instant now, cpFloat dt);
/* Moves a draft elsewhere, with nothing to blend from. */
void body_draft_jump(body *draft, weft_pose to);
/* Gives a rigid body that was made standing still, and is not yet in the trees, its velocity for one tick. */
void body_set_travel(body *b, cpVect velocity);
/* Where it was when a tick began that is at most one before its plan's start. */
weft_pose body_pose_at_tick(const body *b, weft_tick tick, cpFloat dt);

#endif
