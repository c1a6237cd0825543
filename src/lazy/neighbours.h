/* Finds a leaf's neighbours in the trees, and predicts its events with them, at m->now. Each function that
 * returns bool returns false when memory runs out. */
#ifndef WEFT_LAZY_NEIGHBOURS_H
#define WEFT_LAZY_NEIGHBOURS_H

#include "broadphase/slanted.h"
#include "lazy/pairs.h"

typedef struct proxy_span {
    proxy *const *items;
    size_t count;
} proxy_span;

/* The earliest of a shape's bumps that have been found so far. */
typedef struct first_bump {
    bool found;
    prediction prediction;
} first_bump;

/* The tick at which a box with this expiry is renewed. That renewal finds all later events. */
static inline weft_tick end_of_box(const lazy_motion *m, weft_tick expiry) {
    return expiry != WEFT_FOREVER ? expiry : m->now.tick + LEAF_BOX_MAX_TICKS;
}

/* Whether p, while it is within the box, could have an event with the other shape. */
static inline bool is_related_within(const lazy_motion *m, const proxy *p, const proxy *other, cpBB box) {
    return !proxy_clears_box(other, box, 4 * m->scale->tolerance) &&
           relation_between(p, other) != RELATION_NONE;
}

/* The entry that a proxy has in its tree. */
tree_entry current_entry(const lazy_motion *m, proxy *p);

/* Fills m->neighbours with the leaves whose boxes meet `box`. For a fixed p, it leaves out the still tree. */
bool gather_neighbours(lazy_motion *m, const proxy *p, cpBB box);

/* Predicts a leaf's events with every leaf in its box. With bumps_only, it predicts only bumps. */
bool predict_with_neighbours(lazy_motion *m, tree_entry entry, bool bumps_only);
/* The same, for a survey that is done. */
bool predict_from_survey(lazy_motion *m, const survey *s);
/* The same, to the end of this tick, for a busy body and some shapes of its list. The caller schedules the
 * first bump. */
bool predict_within_tick(lazy_motion *m, const busy_body *b, proxy_span others, bool bumps_only,
                         first_bump *first);

#endif
