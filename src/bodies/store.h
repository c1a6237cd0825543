/* The body store: a layer's bodies of all three kinds, and the trees over their shapes.
 *
 * A call changes only the current tables. The trees follow later, and for all changes at once, in
 * broadphase_update. Until then queries see the bodies as they were, which is what scripts are promised. */
#ifndef WEFT_BODIES_STORE_H
#define WEFT_BODIES_STORE_H

#include "bodies/broadphase.h"
#include "bodies/leaf_boxes.h"
#include "bodies/tables.h"

/* A layer's part. */
typedef struct body_store {
    body_tables current;
    table turning;   /* By id, the word 1 for each lazy body that turns. */
    table pushers;   /* By id, the word 1 for each lazy body that does PUSH. */
    size_t yielders; /* How many lazy bodies do STOP, BOUNCE or SLIDE. */

    /* Caches. */
    body_tables in_trees;
    broadphase broadphase;        /* Its tick is the layer's. */
    size_t lazy_or_sensor_leaves; /* In the trees. Without any, lazy motion can ignore rigid bodies. */
} body_store;

#define BODY_STORE_MEMBERS(M) \
    M(PART, current)          \
    M(DERIVED, turning)       \
    M(DERIVED, pushers)       \
    M(DERIVED, yielders) M(CACHE, in_trees) M(PART, broadphase) M(CACHE, lazy_or_sensor_leaves)
SCHEMA_COMPLETE(body_store, BODY_STORE_MEMBERS)

/* A world's part. */
typedef struct body_context {
    heap *heap;
    world_scale scale;
    uint64_t next_stamp;
    body_maker maker;

    /* Scratch. */
    comparison changes;
    tree_entry_list new_still, new_moving, new_awake;
} body_context;

void body_context_open(body_context *c, heap *h, cpFloat dt, cpFloat units_per_meter);
void body_context_close(body_context *c);
/* Between steps: see list_trim. */
void body_context_trim(body_context *c);

body_store store_empty(weft_tick now);
body_store store_retain(const body_store *s);
void store_release(heap *h, body_store *s);
void store_drop_caches(heap *h, body_store *s);

static inline instant store_now(const body_store *s) {
    return (instant){s->broadphase.tick, 0};
}

/* NULL if there is no such body. */
static inline const body_state *store_state(const body_store *s, uint64_t id) {
    return state_find(&s->current.states, id);
}

/* Each of these is one unit of work for the heap. Those that take a body take over its count. */

/* Stores b in place of any body with the same id. */
body_state *store_put(body_context *c, body_store *s, body *b, const trajectory *at);
/* Stores b, an edited body, in place of the original. The motion goes on. */
body_state *store_replace(body_context *c, body_store *s, body *b);
void store_remove(body_context *c, body_store *s, uint64_t id);
/* After a teleport: drawing has nothing to blend from. */
void store_forget_last_pose(body_context *c, body_store *s, uint64_t id);
/* Gives a body a trajectory that starts now, and ends any carry. */
body_state *store_redirect(body_context *c, body_store *s, uint64_t id, const trajectory *next);
/* The same, for a state that state_edit has given. The caller then writes the new trajectory in place. */
void store_end_trajectory(body_context *c, body_store *s, body_state *state, uint64_t id, instant now);
/* For a lazy body that has just got its trajectory, which turns unless the spin is 0. */
void store_set_turning(body_context *c, body_store *s, body_state *state, spin_plan spin);

/* After a tick: gives the bodies that turn their new angles, in the trees too. False when memory runs out. */
bool store_turn_bodies(body_context *c, body_store *s);

/* state is the layer's own, and has no carry. False when memory runs out. */
bool store_set_carry(body_context *c, body_store *s, body_state *state, carry pushed);

/* broadphase_update.c */

static inline bool broadphase_is_current(const body_store *s) {
    return s->current.states.root == s->in_trees.states.root && s->current.host.root == s->in_trees.host.root;
}

/* These two bring the trees up to date, and return false when memory runs out. Then the first leaves a store
 * that can only be released, and the second has changed nothing. */
bool broadphase_update(body_context *c, body_store *s);
bool broadphase_update_safely(body_context *c, body_store *s);

/* Between these two calls the caller keeps the trees up to date itself, and nothing may query them. In
 * return, an edit copies no page for the trees' sake. The trees must be current at both. */
void broadphase_detach(heap *h, body_store *s);
void broadphase_attach(heap *h, body_store *s);

#endif
