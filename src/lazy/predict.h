/* Filling the event queue, at m->now, for m->state. Each returns false when memory runs out.
 *
 * Two proxies that will meet both lie in their boxes at that moment, and whichever entered the tree later
 * looked at the other then. So a pair needs looking at only when one of its boxes is new.
 *
 * No prediction is ever cancelled, so a body that is steered in every tick would pile up all that each of its
 * plans foresaw. A new plan therefore has a sight, in proportion to how long the last one lasted. What lies
 * beyond is dropped, and found again at the sight's end if the plan is still there. */
#ifndef WEFT_LAZY_PREDICT_H
#define WEFT_LAZY_PREDICT_H

#include "lazy/lazy.h"

/* For m->new_plans, whose proxies' entries are in m->new_moving, in the same order. */
bool predict_for_new_plans(motion *m);
/* At the end of a sight. */
bool predict_further(motion *m, const prediction *end);
/* For a proxy whose first bump has passed without changing it. */
bool predict_next_bump(motion *m, proxy *c);
/* The end of a persistent pair that has just been made. */
bool predict_for_new_link(motion *m, const persistent_pair *persistent);
/* Opens this tick's event queue, and renews the boxes that end now. */
bool predict_for_renewals(motion *m);
/* Predicts for all that changed since the last tick's motion. */
bool predict_for_tick(motion *m);

/* The moment that a plan arrives at; one that ends with a tick arrives in that tick. */
instant arrival_instant(const plan *p, cpFloat dt);

#endif
