/* Lazy motion: bodies follow plans, and time goes from one predicted contact to the next.
 *
 * What happens is defined without the caches: of all pairs of shapes, the one whose next event (pairs.h)
 * comes first is taken, then the next. The trees and the agenda only spare looking at the others.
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
    table host;   /* The host's colliders, by hashid. */
} shape_tables;

/* A layer's part. */
typedef struct motion_state {
    shape_tables current;
    table links;
    blob *contacts; /* Of the last step. */

    /* Caches. */
    shape_tables published, predicted;
    scenery scenery; /* Its tick is the layer's. */
    table agenda;
    table arrivals; /* By object id, the tick that its plan arrives in, plus 1. */
} motion_state;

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

/* How far ahead predictions are kept, while those for one plan or link are made: see predict.h. */
typedef struct sight {
    weft_tick end;      /* WEFT_FOREVER at other times. */
    unsigned allowance; /* So many more are kept from beyond the end. */
    bool cut_short;     /* One was not kept. */
} sight;

/* A world's part. */
typedef struct motion {
    heap *heap;
    measures scale;
    body_maker maker;

    /* Of the last motion_advance. */
    LIST(contact) contacts;
    LIST(arrival) arrivals;
    size_t predictions;

    /* Scratch. */
    motion_state *state;
    moment now;
    prediction_queue due;
    sight sight;
    LIST(new_plan) new_plans;
    key_list ids;
    collider_list neighbours, expired;
    LIST(contact) touches;
    tree_entry_list new_still, new_moving;
} motion;

void motion_open(motion *m, heap *h, cpFloat dt, cpFloat units_per_meter);
void motion_close(motion *m);

motion_state motion_state_empty(weft_tick now);
motion_state motion_state_retain(const motion_state *s);
void motion_state_release(heap *h, motion_state *s);
void motion_state_drop_caches(heap *h, motion_state *s);

static inline scenery scenery_retain(scenery view) {
    return (scenery){tree_retain(view.still), tree_retain(view.moving), view.tick};
}

static inline void scenery_release(heap *h, scenery *view) {
    tree_release(h, &view->still);
    tree_release(h, &view->moving);
}

/* NULL past the last of that id's, or if there is no such body or host shape. */
collider *shape_tables_collider(const shape_tables *t, uint64_t id, int32_t shape_index);
void shape_tables_assign(heap *h, shape_tables *t, const shape_tables *from);
void shape_tables_release(heap *h, shape_tables *t);
/* Puts in ids the colliders' ids whose entries differ. */
bool shape_tables_compare(heap *h, const shape_tables *a, const shape_tables *b, key_list *ids);

static inline bool motion_is_published(const motion_state *s) {
    return s->current.bodies.root == s->published.bodies.root &&
           s->current.host.root == s->published.host.root;
}

/* These return false when memory runs out. */

/* Brings the trees up to date. If it fails, the state can only be released. */
bool motion_publish(motion *m, motion_state *s);
/* The same, but a failure changes nothing. */
bool motion_publish_safely(motion *m, motion_state *s);
/* Begins a published state's tick. From here every box in its trees lasts to the tick's end. */
bool motion_open_tick(motion *m, motion_state *s);
/* Takes it, published, through that tick. Leaves its events in m, and the state published. */
bool motion_advance(motion *m, motion_state *s);
/* Makes m's contacts the state's. */
bool motion_keep_contacts(motion *m, motion_state *s);
/* Puts in touches what b rests on or overlaps, in any order, each as b hears it, with b as the pair's a. */
bool motion_touching(motion *m, const motion_state *s, const body *b);

/* For the validator: NULL, or what is wrong. */
const char *motion_fault(const motion *m, const motion_state *s);

#endif
