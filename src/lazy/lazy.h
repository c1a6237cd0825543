/* Lazy motion: bodies follow plans, and time goes from one predicted contact to the next.
 *
 * What happens is defined without the caches: of all pairs of shapes, the one whose next event (pairs.h)
 * comes first is taken, then the next. The trees and the event queue only spare looking at the others.
 *
 * Nothing keeps a list of what has changed. A layer keeps its tables of bodies as they were when it last
 * brought the trees up to date, and when it last predicted; what differs from those is the work to do. */
#ifndef WEFT_LAZY_LAZY_H
#define WEFT_LAZY_LAZY_H

#include "bodies/body.h"
#include "bodies/horizon.h"
#include "lazy/event_queue.h"
#include "query/trace.h"

typedef struct shape_tables {
    table bodies; /* By object id. */
    table host;   /* The host's proxies, by hashid. */
} shape_tables;

/* A layer's part. */
typedef struct lazy_state {
    shape_tables current;
    table persistent_pairs;
    blob *contacts; /* Of the last step. */

    /* Caches. */
    shape_tables in_trees, predicted;
    broadphase broadphase; /* Its tick is the layer's. */
    table event_queue;
    table arrivals; /* By object id, the tick that its plan arrives in, plus 1. */
} lazy_state;

typedef struct arrival {
    uint64_t id;
    cpVect point;
    cpFloat time;
} arrival;

/* A body that a response has just given another plan. */
typedef struct new_plan {
    uint64_t id;
    weft_tick lasted; /* The plan before it. */
} new_plan;

/* How far ahead predictions are kept, while those for one plan or persistent pair are made: see predict.h. */
typedef struct sight {
    weft_tick end;      /* WEFT_FOREVER at other times. */
    unsigned allowance; /* So many more are kept from beyond the end. */
    bool cut_short;     /* One was not kept. */
} sight;

/* A world's part. */
typedef struct motion {
    heap *heap;
    world_scale scale;
    body_maker maker;

    /* Of the last lazy_advance. */
    LIST(contact_event) contacts;
    LIST(arrival) arrivals;
    size_t predictions;

    /* Scratch. */
    lazy_state *state;
    instant now;
    prediction_queue due;
    sight sight;
    LIST(new_plan) new_plans;
    key_list ids;
    proxy_list neighbours, expired;
    LIST(contact_event) touches;
    tree_entry_list new_still, new_moving;
} motion;

void lazy_open(motion *m, heap *h, cpFloat dt, cpFloat units_per_meter);
void lazy_close(motion *m);

lazy_state lazy_state_empty(weft_tick now);
lazy_state lazy_state_retain(const lazy_state *s);
void lazy_state_release(heap *h, lazy_state *s);
void lazy_state_drop_caches(heap *h, lazy_state *s);

static inline broadphase broadphase_retain(broadphase view) {
    return (broadphase){tree_retain(view.still), tree_retain(view.moving), view.tick};
}

static inline void broadphase_release(heap *h, broadphase *view) {
    tree_release(h, &view->still);
    tree_release(h, &view->moving);
}

/* NULL past the last of that id's, or if there is no such body or host shape. */
proxy *shape_tables_proxy(const shape_tables *t, uint64_t id, int32_t shape_index);
void shape_tables_assign(heap *h, shape_tables *t, const shape_tables *from);
void shape_tables_release(heap *h, shape_tables *t);
/* Puts in ids the proxies' ids whose entries differ. */
bool shape_tables_compare(heap *h, const shape_tables *a, const shape_tables *b, key_list *ids);

static inline bool broadphase_is_current(const lazy_state *s) {
    return s->current.bodies.root == s->in_trees.bodies.root && s->current.host.root == s->in_trees.host.root;
}

/* These return false when memory runs out. */

/* Brings the trees up to date. If it fails, the state can only be released. */
bool broadphase_update(motion *m, lazy_state *s);
/* The same, but a failure changes nothing. */
bool broadphase_update_safely(motion *m, lazy_state *s);
/* Begins a in the trees state's tick. From here every box in its trees lasts to the tick's end. */
bool lazy_open_tick(motion *m, lazy_state *s);
/* Takes it, in the trees, through that tick. Leaves its events in m, and the state in the trees. */
bool lazy_advance(motion *m, lazy_state *s);
/* Makes m's contacts the state's. */
bool lazy_keep_contacts(motion *m, lazy_state *s);
/* Puts in touches what b rests on or overlaps, in any order, each as b hears it, with b as the pair's a. */
bool lazy_touching(motion *m, const lazy_state *s, const body *b);

/* For the validator: NULL, or what is wrong. */
const char *lazy_validate(const motion *m, const lazy_state *s);

#endif
