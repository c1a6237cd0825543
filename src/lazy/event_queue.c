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

static bool is_later(const void *a, const void *b) {
    const prediction *x = a, *y = b;
    if (x->when.tick == y->when.tick && x->when.offset != y->when.offset)
        return x->when.offset > y->when.offset;
    return prediction_compare(x, y) > 0;
}

/* Puts the earliest prediction at the root. */
static const item_order latest_first = {sizeof(prediction), is_later};

static bool enqueue(heap *h, prediction_queue *due, const prediction *p) {
    if (!list_reserve(h, due, due->count + 1))
        return false;
    binary_heap_push(latest_first, due->items, due->count++, p);
    return true;
}

bool event_queue_take(prediction_queue *due, prediction *out) {
    if (!due->count)
        return false;
    binary_heap_pop(latest_first, due->items, due->count--, out);
    return true;
}

bool event_queue_add(heap *h, table *later, prediction_queue *due, weft_tick now, const prediction *p) {
    if (p->when.tick <= now)
        return enqueue(h, due, p);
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
    due->count = 0;
    for (const event_queue_cell *cell = (event_queue_cell *)table_item(later, (uint64_t)now); cell;
         cell = cell->next)
        if (!enqueue(h, due, &cell->prediction))
            return false;
    if (!heap_ready(h))
        return false;
    table_put(h, later, (uint64_t)now, NULL);
    return true;
}
