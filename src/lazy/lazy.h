/* Lazy motion: bodies follow their trajectories, and time goes from one predicted contact to the next.
 *
 * What happens is defined without the caches: of all pairs of shapes, the one whose next event (pairs.h)
 * comes first is taken, then the next. The trees and the event queue only avoid testing the other pairs.
 *
 * A layer keeps its tables of bodies as they were when it last predicted. The bodies that differ from those
 * need new predictions. */
#ifndef WEFT_LAZY_LAZY_H
#define WEFT_LAZY_LAZY_H

#include "base/radix_sort.h"
#include "bodies/store.h"
#include "lazy/busy_set.h"
#include "lazy/event_queue.h"
#include "workers/pool.h"

/* A layer's part. */
typedef struct lazy_state {
    table persistent_pairs;
    blob *contacts; /* The contact events of the last step. */

    /* Caches. */
    body_tables predicted;
    table event_queue;
    table arrivals; /* By object id, the tick that its trajectory arrives in, plus 1. */
    blob *busy;     /* The busy_record of each body that may be busy in the next tick. */
} lazy_state;

#define LAZY_STATE_MEMBERS(M) \
    M(PART, persistent_pairs) \
    M(PART, contacts) M(CACHE, predicted) M(CACHE, event_queue) M(CACHE, arrivals) M(CACHE, busy)
SCHEMA_COMPLETE(lazy_state, LAZY_STATE_MEMBERS)

typedef struct arrival {
    uint64_t id;
    cpVect point;
    cpFloat time;
} arrival;

/* A body that a response has just given another trajectory. */
typedef struct redirection {
    uint64_t id;
    weft_tick lasted; /* How many ticks its previous trajectory lasted. */
    busy_body *busy;  /* Set if the body is busy and in its range. Its leaf then keeps its entry. */
} redirection;

/* A body that a PUSH will move in this tick, itself or through others. */
typedef struct pushed_body {
    uint64_t id;
    cpVect velocity; /* What the push alone gives it. */
} pushed_body;

/* A lazy body's answer to a push that has been foreseen. */
typedef struct foreseen_push {
    const proxy *pusher, *shape;
    cpVect velocity;
    carry carry;          /* None for a BOUNCE. */
    cpVect point, normal; /* From the pusher to the shape. */
    cpFloat approach;
    bool bumps; /* Lazy motion will not find this meeting itself. */
} foreseen_push;

/* A window is open while the predictions of one trajectory or pair are made: see prediction_window.h. */
typedef struct prediction_window {
    weft_tick end;      /* WEFT_FOREVER while no window is open. */
    unsigned allowance; /* How many more predictions from beyond the end may be kept. */
    bool cut_short;     /* A prediction was dropped. */
} prediction_window;

/* What a search round one leaf has found: see surveys.h. */
typedef struct survey {
    uint64_t id;
    const body_state *owner;
    tree_entry entry;
    uint32_t neighbours;   /* All the leaves in its box, its own included. */
    uint32_t first, count; /* The leaves that it could meet, in the list of candidates. */
    bool any_related;
    bool done;
} survey;

/* A world's part. */
typedef struct lazy_motion {
    heap *heap;
    body_context *bodies;
    const world_scale *scale;

    /* Of the last lazy_advance. */
    LIST(contact_event) contacts;
    LIST(arrival) arrivals;
    key_list redirected; /* While anything is awake: the ids of the redirected bodies, some more than once. */
    size_t predictions;

    LIST(pushed_body) pushed; /* In id order. rigid/pushes.c fills it for the tick in progress. */

    /* Scratch. */
    lazy_state *state;
    body_store *store;
    pool *workers;
    instant now;
    prediction_queue due;
    prediction_window window;
    LIST(redirection) redirections;
    tree_entry_list new_entries;
    key_list ids;
    proxy_list neighbours, expired, candidates;
    LIST(survey) surveys;
    LIST(contact_event) touches;
    busy_set busy;

    /* See lookahead.h. */
    key_list upcoming;
    size_t upcoming_fetched;
    cpFloat fetched_until; /* Seconds into the tick. */
    radix_scratch sorting;
} lazy_motion;

void lazy_open(lazy_motion *m, body_context *bodies);
void lazy_close(lazy_motion *m);

lazy_state lazy_state_empty(void);
lazy_state lazy_state_retain(const lazy_state *s);
void lazy_state_release(heap *h, lazy_state *s);
void lazy_state_drop_caches(heap *h, lazy_state *s);

/* The functions that return bool return false when memory runs out. */

/* Begins a tick, with the trees current. From here every box in them lasts to the tick's end. Until
 * lazy_close_tick the trees are detached: whoever changes a trajectory changes its leaves too. */
bool lazy_open_tick(lazy_motion *m, lazy_state *s, body_store *store, pool *workers);
/* Appends the ids of the sleepers that a PUSH would reach in this tick. */
bool lazy_collect_pushed(lazy_motion *m, key_list *out);
/* Sets a body moving before the solve, which must know of it. */
bool lazy_begin_push(lazy_motion *m, const foreseen_push *push);
/* NULL if the body is not in m->pushed. */
const pushed_body *lazy_find_pushed(const lazy_motion *m, uint64_t id);
/* For an awake body that has just got its line for this tick. */
bool lazy_predict_for_line(lazy_motion *m, const body *b);
/* For two shapes of which one has just given way to the other. */
bool lazy_break_pair(lazy_motion *m, const pair *p);
/* Takes the layer through that tick, and leaves its events in m. */
bool lazy_advance(lazy_motion *m);
void lazy_close_tick(lazy_motion *m);
/* Makes m's contacts the state's. */
bool lazy_keep_contacts(lazy_motion *m, lazy_state *s);
/* Puts in touches what b rests on or overlaps, in any order, each as b would receive it, with b as the pair's
 * a. The other shapes are as the trees have them. */
bool lazy_touching(lazy_motion *m, const body_store *store, const body_state *b);

#endif
