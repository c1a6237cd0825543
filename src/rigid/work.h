/* The stages of rigid_advance, in order, and what they hand on. Each returns false when memory runs out. */
#ifndef WEFT_RIGID_WORK_H
#define WEFT_RIGID_WORK_H

#include "geometry/manifold.h"
#include "rigid/joint.h"
#include "rigid/rigid.h"

#define NOT_AWAKE UINT32_MAX
/* An impulse above this is of no use to the next tick. */
#define MAX_IMPULSE 1e50

/* Consecutive items of a list. */
typedef struct range {
    uint32_t first, count;
} range;

/* A body that is awake. Both its records are the layer's alone, so a worker may write to them. */
typedef struct awake_body {
    uint64_t id;
    rigid_body *state;
    body_state *record;   /* At its new pose, and not yet in the trees. */
    blob *contact_caches; /* The last tick's. */
    /* How far its shapes may stray from the boxes that they have in the tree. Of two movers, the one with the
     * greater looks for the other. */
    cpFloat aabb_margin;
    range touches;
    uint32_t island, stripe;
    uint32_t slot;           /* In solver_bodies. */
    bool no_lazy_neighbours; /* It has no sensor, and saw none nor any lazy body within reach of its velocity.
                              */
    cpVect expected;         /* That velocity. */
    bool diverged;
} awake_body;

/* Two shapes whose boxes meet. own owns the pair. */
typedef struct candidate {
    const proxy *own, *other;
    uint32_t awake_body, other_awake_body; /* The other may be NOT_AWAKE. */
} candidate;

typedef struct contact {
    candidate shapes;
    bool touching, solid, was_solid;
    manifold manifold;
    cpVect surface_velocity; /* Of an other that is not rigid. */
    cpFloat speed;           /* Of approach, before the solve. */
    cpFloat normal_impulses[2], tangent_impulses[2];
} contact;

/* A joint of a mover. */
typedef struct awake_joint {
    uint64_t id;
    rigid_joint *state;
    uint32_t a, b; /* One may be NOT_AWAKE. */
    bool diverged;
} awake_joint;

/* Movers that touch or are tied. Its movers, seam and ties are stretches of the list order, which holds
 * places in the other lists. */
typedef struct island {
    range stripes;      /* One, unless it is large. */
    range awake_bodies; /* Those of all its stripes. */
    range seam;         /* The touches between two stripes. */
    range awake_joints;
    bool restless; /* Something outside it moves it. */
    bool falls_asleep;
} island;

/* A part of an island that one thread can solve while others solve the rest. */
typedef struct stripe {
    range awake_bodies, touches; /* Of the list order. */
    uint32_t island;
    uint32_t ground; /* A slot. Chipmunk writes even to what cannot move, so no two stripes share one. */
    bool still, flung;
} stripe;

#define EACH_IN(part, at) for (uint32_t at = (part).first; (at) < (part).first + (part).count; (at)++)

typedef struct solver_contact {
    cpArbiter arbiter;
    struct cpContact points[2];
} solver_contact;

typedef struct solver_joint {
    constraint constraint;
    cpBody fixed_end;
    bool active;
} solver_joint;

/* sleep.c */
bool wake_island(rigid *r, uint64_t island);
/* Wakes the islands whose surroundings are not as they left them. */
bool wake_disturbed(rigid *r);
/* strikes.c: gives rigid bodies the impulses of the lazy ones that bumped them in this tick. */
bool take_lazy_impulses(rigid *r);
/* gather.c: moves all that is awake, wakes what that touches, and fills movers, touches and ties. */
bool gather_movers(rigid *r);
/* narrow.c: measures a mover's touches. For any thread. */
void measure_contacts(const rigid *r, uint32_t place);
/* islands.c */
bool find_islands(rigid *r);
/* solve.c: gives every mover its next velocity. */
bool solve_islands(rigid *r, pool *workers);
/* arbiter.c: makes the solver's contact at a place in the order, and keeps its impulses. For any thread. */
void arbiter_load(const rigid *r, uint32_t at, cpBody *ground);
void arbiter_store(const rigid *r, uint32_t at);
/* sleep.c: for an island whose manifolds and joints have been stored. */
bool put_to_sleep(rigid *r, const island *sleepy);

/* fast.c, for rigid_prepare: replans an awake body if it would tunnel. */
bool stop_short(rigid *r, uint64_t id);
/* turning.c, for that: cuts turn short if it would. The body's centre travels between two points. */
bool limit_turn(rigid *r, const body *b, cpVect from, cpVect to, cpFloat *turn);

typedef void stage(const rigid *r, uint32_t item);
/* Calls run for each item, on the workers too if there is more than one grain of them. workers may be NULL.
 */
void share_work(pool *workers, range items, uint32_t grain, stage *run, const rigid *r);

/* Fills neighbours from both trees. */
static inline bool collect_neighbours(rigid *r, const body_store *shapes, cpBB box) {
    return broadphase_collect(r->heap, &shapes->broadphase, box, &r->neighbours);
}

static inline const table *current_states(const rigid *r) {
    return &r->shapes->current.states;
}

/* As the trees have them. */
static inline const table *states_in_trees(const rigid *r) {
    return &r->shapes->broadphase.states;
}

static inline cpBody *solver_body(const rigid *r, uint32_t place) {
    return &r->solver_bodies.items[r->awake_bodies.items[place].slot];
}

static inline cpVect point_velocity(const rigid_body *b, cpVect point) {
    return cpvadd(b->velocity, cpvmult(cpvperp(cpvsub(point, b->centre)), b->spin));
}

#endif
