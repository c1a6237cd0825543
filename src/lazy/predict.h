/* Filling the event queue, at m->now. Each function returns false when memory runs out.
 *
 * Two shapes that will meet both lie in their boxes at that time, and whichever got its box or its trajectory
 * later looked at the other then. So a pair needs looking at only when a box or a trajectory is new. A body
 * whose fat box overlaps no other is alone: a new trajectory in that box needs no look, until a newcomer's
 * look finds the box.
 *
 * No prediction is ever cancelled, so a body that is steered in every tick would pile up all that each of its
 * trajectories foresaw. A new trajectory therefore has a sight, in proportion to how long the last one
 * lasted. What lies beyond is dropped, and found again at the sight's end if the trajectory is still there.
 */
#ifndef WEFT_LAZY_PREDICT_H
#define WEFT_LAZY_PREDICT_H

#include "lazy/lazy.h"

/* Opens this tick's event queue, and renews the boxes that end now. */
bool predict_for_renewals(lazy_motion *m);
/* Predicts for all that changed since the last tick's motion. */
bool predict_for_tick(lazy_motion *m);
/* For m->redirections, whose proxies' entries are in m->new_entries, in the same order. */
bool predict_for_redirections(lazy_motion *m);
/* At the end of a sight. */
bool predict_further(lazy_motion *m, const prediction *end);
/* For a proxy whose first bump has passed without changing its trajectory. */
bool predict_next_bump(lazy_motion *m, proxy *p);
/* The end of a persistent pair that has just been made. */
bool predict_for_new_pair(lazy_motion *m, const persistent_pair *persistent);

#endif
