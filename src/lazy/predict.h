/* Fills the event queue, at m->now. Each function returns false when memory runs out.
 *
 * When two shapes meet, each lies in its box. The one that got its box or its trajectory last searched the
 * trees then, and found the other. So a pair is tested only when a box or a trajectory is new.
 *
 * A body whose fat box overlaps no other box is *alone*. A new trajectory inside that box needs no search,
 * until the search of another body finds the box. */
#ifndef WEFT_LAZY_PREDICT_H
#define WEFT_LAZY_PREDICT_H

#include "lazy/lazy.h"

/* Opens this tick's event queue, and renews the boxes that end now. */
bool predict_for_renewals(lazy_motion *m);
/* Predicts for all that changed since the last tick's motion. */
bool predict_for_tick(lazy_motion *m);
/* Makes the busy bodies' lists, and predicts their events in this tick. */
bool predict_for_busy_bodies(lazy_motion *m);
/* With bumps_only, it predicts only bumps. */
bool predict_for_busy_body(lazy_motion *m, busy_body *b, bool bumps_only);
/* For m->redirections, whose proxies' entries are in m->new_entries, in the same order. */
bool predict_for_redirections(lazy_motion *m);
/* For the PREDICT_FURTHER that ends a window: see prediction_window.h. */
bool predict_further(lazy_motion *m, const prediction *end);
/* For a proxy whose first bump has passed without changing its trajectory. */
bool predict_next_bump(lazy_motion *m, proxy *p);

#endif
