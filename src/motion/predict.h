/* Filling the agenda, at m->now, for m->state. Each returns false when memory runs out.
 *
 * Two colliders that will meet both lie in their boxes at that moment, and whichever entered the tree later
 * looked at the other then. So a pair needs looking at only when one of its boxes is new. */
#ifndef WEFT_MOTION_PREDICT_H
#define WEFT_MOTION_PREDICT_H

#include "motion/motion.h"

/* For a collider that has just been given this entry. */
bool predict_all(motion *m, tree_entry entry);
/* For a collider whose first bump has passed without changing it. */
bool predict_next_bump(motion *m, collider *c);
/* The ends of the links listed under an id. */
bool predict_unlinks(motion *m, uint64_t id);
bool predict_unlink(motion *m, const pair_link *link);
/* Opens this tick's agenda, and renews the boxes that end now. */
bool predict_for_renewals(motion *m);
/* Predicts for all that changed since the last tick's motion. */
bool predict_for_tick(motion *m);

/* The moment that a plan arrives at; one that ends with a tick arrives in that tick. */
moment arrival_moment(const plan *p, cpFloat dt);

#endif
