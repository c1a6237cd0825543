/* The events of a pair of shapes of which one or both turn. They are found for one tick at a time, from the
 * tick's start or from the later start of a trajectory, so they have the same bits whenever they are asked
 * for.
 *
 * A lazy body cannot follow an arc. So one that a turning shape pushes takes a chord: the straight line that
 * leaves it on the surface at the tick's end. Then it is let go, and bumped again. */
#ifndef WEFT_LAZY_TURNING_PAIRS_H
#define WEFT_LAZY_TURNING_PAIRS_H

#include "lazy/pairs.h"
#include "lazy/response.h"

static inline bool pair_turns(const moving_shape *a, const moving_shape *b) {
    return proxy_spins(a->proxy) || proxy_spins(b->proxy);
}

/* These two complete a prediction for pair_predict. */
bool turning_predict_bump(const lazy_motion *m, const moving_shape *a, const moving_shape *b, prediction *out,
                          contact_geometry *where);
bool turning_predict_enter(const lazy_motion *m, const moving_shape *a, const moving_shape *b,
                           prediction *out);

/* When a sensor's overlap ends. False unless that is in this tick. */
bool turning_predict_leave(const lazy_motion *m, const moving_shape *a, const moving_shape *b, instant *when);

/* As pair_measure, at a time in this tick. */
cpFloat turning_measure(const lazy_motion *m, const moving_shape *a, const moving_shape *b, cpFloat time,
                        contact_geometry *out);

/* As respond, where `pusher` turns and `rider` gives way. The normal points to the rider. */
bool turning_respond(const lazy_motion *m, response_body *rider, const response_body *pusher,
                     contact_geometry where);

#endif
