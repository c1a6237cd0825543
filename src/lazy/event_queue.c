#include "lazy/event_queue.h"

typedef struct event_queue_cell {
    counted count;
    struct event_queue_cell *next;
    prediction prediction;
} event_queue_cell;

static void destroy_cells(heap *h, counted *item) {
    for (event_queue_cell *cell = (event_queue_cell *)item, *next; cell; cell = next) {
        next = cell->next && --cell->next->count.refs == 0 ? cell->next : NULL;
        heap_free(h, cell, sizeof *cell);
    }
}

const table_kind table_of_event_queues = {.destroy = destroy_cells};

int prediction_compare(const prediction *x, const prediction *y) {
    if (x->when.tick != y->when.tick || x->when.offset != y->when.offset)
        return instant_before(x->when, y->when) ? -1 : 1;
    if (x->kind != y->kind)
        return x->kind < y->kind ? -1 : 1;
    if (x->lag != y->lag)
        return x->lag < y->lag ? -1 : 1;
    return pair_compare(&x->pair, &y->pair);
}

static inline bool is_later(const void *a, const void *b) {
    const due_prediction *x = a, *y = b;
    if (__builtin_expect(!((x->time ^ y->time) | (x->kind_and_lag ^ y->kind_and_lag)), 0))
        return prediction_compare(x->prediction, y->prediction) > 0;
    return x->time + (x->kind_and_lag > y->kind_and_lag) > y->time;
}

/* Puts the earliest prediction at the root. */
static const item_order latest_first = {sizeof(due_prediction), is_later};

/* A word that rises as the number does. Both zeros give the same one. */
static uint64_t rising_bits(cpFloat number) {
    uint64_t bits;
    number += 0.0;
    memcpy(&bits, &number, sizeof bits);
    return bits >> 63 ? ~bits : bits | (uint64_t)1 << 63;
}

static bool enqueue(heap *h, prediction_queue *due, weft_tick now, const prediction *p) {
    enum { KIND_BITS = 3 };
    due_prediction item = {.prediction =
                               list_reserve(h, due, due->count + 1) ? try_alloc(h, sizeof *p) : NULL};
    if (!item.prediction)
        return false;
    *item.prediction = *p;
    item.busy = p->busy;
    /* Overdue predictions keep the keys 0, and so are compared in full. */
    if (p->when.tick == now) {
        item.time = rising_bits(p->when.offset);
        item.kind_and_lag = (uint64_t)p->kind << (64 - KIND_BITS) | rising_bits(p->lag) >> KIND_BITS;
    }
    binary_heap_push(latest_first, due->items, due->count++, &item);
    return true;
}

bool event_queue_take(heap *h, prediction_queue *due, prediction *out) {
    if (!due->count)
        return false;
    due_prediction first;
    binary_heap_pop(latest_first, due->items, due->count--, &first);
    *out = *first.prediction;
    heap_free(h, first.prediction, sizeof *out);
    return true;
}

bool event_queue_add(heap *h, table *later, prediction_queue *due, weft_tick now, const prediction *p) {
    if (p->when.tick <= now)
        return enqueue(h, due, now, p);
    event_queue_cell *cell = try_alloc(h, sizeof *cell);
    if (!cell)
        return false;
    *cell = (event_queue_cell){{1}, (event_queue_cell *)table_item(later, (uint64_t)p->when.tick), *p};
    if (cell->next)
        cell->next->count.refs++;
    table_put(h, later, (uint64_t)p->when.tick, &cell->count);
    return true;
}

bool event_queue_open_tick(heap *h, table *later, prediction_queue *due, weft_tick now) {
    while (due->count)
        heap_free(h, due->items[--due->count].prediction, sizeof(prediction));
    for (const event_queue_cell *cell = (event_queue_cell *)table_item(later, (uint64_t)now); cell;
         cell = cell->next)
        if (!enqueue(h, due, now, &cell->prediction))
            return false;
    if (!heap_ready(h))
        return false;
    table_put(h, later, (uint64_t)now, NULL);
    return true;
}
