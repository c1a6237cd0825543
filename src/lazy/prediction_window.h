/* Limits how far ahead predictions are kept.
 *
 * No prediction is ever cancelled, so a body that is steered in every tick would fill the queue with the
 * predictions of trajectories that it has left. A new trajectory therefore gets a window, whose length is in
 * proportion to how long the last trajectory lasted. Predictions beyond the window are dropped. If the
 * trajectory is still there when the window ends, they are made again.
 *
 * Each function that returns bool returns false when memory runs out. */
#ifndef WEFT_LAZY_PREDICTION_WINDOW_H
#define WEFT_LAZY_PREDICTION_WINDOW_H

#include "lazy/lazy.h"

/* Of trajectories that end at random, one in this many outlasts its window, and is predicted twice. */
enum { WINDOW_IN_LIFETIMES = 16 };

/* Queues a prediction, unless it lies beyond the open window. */
static inline bool schedule_prediction(lazy_motion *m, const prediction *p) {
    if (p->when.tick >= m->window.end) {
        if (!m->window.allowance) {
            m->window.cut_short = true;
            return true;
        }
        m->window.allowance--;
    }
    return event_queue_add(m->heap, &m->state->event_queue, &m->due, m->now.tick, p);
}

/* `lasted` is how many ticks the subject's last trajectory lasted. */
static inline void window_open(lazy_motion *m, weft_tick lasted, unsigned allowance) {
    m->window =
        (prediction_window){m->now.tick + WINDOW_IN_LIFETIMES * (lasted > 1 ? lasted : 1), allowance, false};
}

/* If the window dropped a prediction, queues a PREDICT_FURTHER with this subject and stamp. */
static inline bool window_close(lazy_motion *m, pair subject, uint64_t stamp) {
    /* Member by member, since copying a struct that has just been written stalls. */
    weft_tick last = m->window.end;
    bool cut_short = m->window.cut_short;
    m->window = (prediction_window){.end = WEFT_FOREVER};
    if (!cut_short)
        return true;
    prediction end = {.when = {last, 0}, .pair = subject, .stamp = stamp, .kind = PREDICT_FURTHER};
    return schedule_prediction(m, &end);
}

#endif
