/* Predictions, in the order they fall due. Later ticks' wait in the layer, as lists that are only ever
 * added to, which layers share for free; this tick's are in a priority queue. None is ever cancelled: one
 * that a change has made wrong is found out, and dropped, when its time comes. */
#ifndef WEFT_LAZY_EVENT_QUEUE_H
#define WEFT_LAZY_EVENT_QUEUE_H

#include "lazy/persistent_pairs.h"

/* In the order they are taken at one moment. */
typedef enum prediction_kind {
    PREDICT_FURTHER, /* No event: a plan or a persistent pair has lasted to the end of its sight. */
    PREDICT_SEPARATION,
    PREDICT_ARRIVAL,
    PREDICT_BUMP,
    PREDICT_ENTER
} prediction_kind;

typedef struct prediction {
    instant when;
    cpFloat lag; /* From touching to sinking in. At a seam, the true surface has the shorter one. */
    pair pair;   /* Of an arrival, or the end of a body's sight, only a's id. */
    /* Not 0 if this is only the first of a proxy's bumps: that proxy's stamp. If the proxy is still
     * there afterwards, its next must be found. The end of a sight has a mark of the plan or persistent pair
     * that it is for. */
    uint64_t stamp;
    prediction_kind kind;
} prediction;

typedef LIST(prediction) prediction_queue;

/* For the table of later ticks. */
extern const table_kind table_of_event_queues;

/* Negative, zero or positive. A total order that depends on nothing but the predictions. */
int prediction_compare(const prediction *x, const prediction *y);

static inline bool instant_before(instant x, instant y) {
    return x.tick != y.tick ? x.tick < y.tick : x.offset < y.offset;
}

/* seconds, 0 or more, after from. Too far to tell is the tick WEFT_FOREVER. */
instant instant_after(instant from, cpFloat seconds, cpFloat dt);

/* These return false when memory runs out. */
bool event_queue_add(heap *h, table *later, prediction_queue *due, weft_tick now, const prediction *p);
/* Moves a tick's predictions into the queue, in place of what it had. */
bool event_queue_open_tick(heap *h, table *later, prediction_queue *due, weft_tick now);

/* False if there is none. */
bool event_queue_take(prediction_queue *due, prediction *out);

#endif
