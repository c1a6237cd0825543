/* Predictions, in the order they fall due. Those of this tick are in a priority queue. Those of later ticks
 * are in lists that only grow, so layers can share them. No prediction is ever cancelled. If a change has
 * made one wrong, it is dropped when its time comes. */
#ifndef WEFT_LAZY_EVENT_QUEUE_H
#define WEFT_LAZY_EVENT_QUEUE_H

#include "geometry/trajectory.h"
#include "lazy/persistent_pairs.h"

/* In the order they are taken at one instant. */
typedef enum prediction_kind {
    PREDICT_FURTHER, /* No event: a trajectory or a persistent pair has lasted to the end of its window. */
    PREDICT_SEPARATION,
    PREDICT_ARRIVAL,
    PREDICT_BUMP,
    PREDICT_ENTER
} prediction_kind;

typedef struct prediction {
    instant when;
    cpFloat lag; /* From touching to sinking in. At a seam, the true surface has the shorter one. */
    pair pair;   /* An arrival has only a's id. The end of a window has only a, unless it is a pair's. */
    /* Not 0 if this is only the first of a proxy's bumps: the stamp of its trajectory. If the trajectory is
     * still there afterwards, the next bump must be found. The end of a window has its subject's stamp. */
    uint64_t stamp;
    prediction_kind kind;
    /* Not 0 if this is the first bump of a busy body: that body's place, plus 1. The stamp is then its turn.
     */
    uint32_t busy;
} prediction;

/* Most comparisons in the queue read only these two keys, which rise as prediction_compare does. */
typedef struct due_prediction {
    uint64_t time, kind_and_lag;
    prediction *prediction; /* In the world's heap. */
    uint32_t busy;          /* The prediction's, for prefetching. */
} due_prediction;

typedef LIST(due_prediction) prediction_queue;

/* For the table of later ticks. */
extern const table_kind table_of_event_queues;

/* Negative, zero or positive. A total order that depends on nothing but the predictions. */
int prediction_compare(const prediction *x, const prediction *y);

/* These return false when memory runs out. */
bool event_queue_add(heap *h, table *later, prediction_queue *due, weft_tick now, const prediction *p);
/* Moves a tick's predictions into the queue, which it empties first. */
bool event_queue_open_tick(heap *h, table *later, prediction_queue *due, weft_tick now);

/* The earliest prediction. The queue must not be empty. */
static inline const prediction *event_queue_peek(const prediction_queue *due) {
    return due->items[0].prediction;
}

/* False if the queue is empty. */
bool event_queue_take(heap *h, prediction_queue *due, prediction *out);

#endif
