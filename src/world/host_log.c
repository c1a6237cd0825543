#include "world/host_log.h"

enum {
    /* A world that is queried and never stepped must not keep every state of the space. Beyond either of
     * these in one tick, the last run is overwritten. */
    MOST_QUERY_RUNS = 4096,
    MOST_HOST_STEPS = 64,
    MOST_SKIPPED = 16, /* The most runs that a replay may skip to find the run of its query. */
};

typedef struct query_run {
    counted count;
    cpTimestamp stamp; /* The space's stamp. */
    table shapes;
    cpVect from, to; /* The ends of the run's first query. */
    uint64_t queries;
} query_run;

/* No layer shares the log, so its items are written in place. */
typedef struct logged_tick {
    counted count;
    bool stepped;
    table shapes;     /* The shapes that the step met. */
    table query_runs; /* In order, from 0. */
} logged_tick;

static void destroy_query_run(heap *h, counted *item) {
    table_release(h, &((query_run *)item)->shapes);
    heap_free(h, item, sizeof(query_run));
}

static void destroy_logged_tick(heap *h, counted *item) {
    table_release(h, &((logged_tick *)item)->shapes);
    table_release(h, &((logged_tick *)item)->query_runs);
    heap_free(h, item, sizeof(logged_tick));
}

static const table_kind table_of_query_runs = {.destroy = destroy_query_run};
static const table_kind table_of_logged_ticks = {.destroy = destroy_logged_tick};
static const weft_ray no_path;

table host_log_empty(void) {
    return table_empty(&table_of_logged_ticks);
}

static logged_tick *find_tick(const table *log, weft_tick now) {
    return (logged_tick *)table_item(log, (uint64_t)now);
}

static query_run *find_query_run(const logged_tick *t, uint64_t index) {
    return (query_run *)table_item(&t->query_runs, index);
}

static query_run *last_query_run(const logged_tick *t) {
    return t->query_runs.count ? find_query_run(t, t->query_runs.count - 1U) : NULL;
}

/* The tick, cut back to the cursor, with the heap ready. NULL when memory runs out. */
static logged_tick *open_tick(heap *h, table *log, weft_tick now, host_log_cursor at) {
    logged_tick *t = find_tick(log, now);
    if (!t) {
        t = try_alloc(h, sizeof *t);
        if (!t)
            return NULL;
        *t = (logged_tick){{1}, false, table_empty(&table_of_proxies), table_empty(&table_of_query_runs)};
        table_put(h, log, (uint64_t)now, &t->count);
    }
    while (t->query_runs.count > at.entered) {
        if (!heap_ready(h))
            return NULL;
        table_put(h, &t->query_runs, t->query_runs.count - 1U, NULL);
    }
    if (at.entered && t->query_runs.count == at.entered)
        last_query_run(t)->queries = at.asked;
    return heap_ready(h) ? t : NULL;
}

static bool is_full(const logged_tick *t, const host_space *hs) {
    return t->query_runs.count == MOST_QUERY_RUNS ||
           hs->last_stamp - find_query_run(t, 0)->stamp > MOST_HOST_STEPS;
}

bool host_log_note_query(table *log, const host_space *hs, weft_tick now, host_log_cursor *at,
                         const weft_ray *path) {
    logged_tick *t = open_tick(hs->heap, log, now, *at);
    if (!t)
        return false;
    query_run *last = last_query_run(t);
    if (!last || (last->shapes.root != hs->shapes.root && !is_full(t, hs))) {
        path = path ? path : &no_path;
        last = alloc_reserved(hs->heap, sizeof *last);
        *last = (query_run){{1}, hs->last_stamp, table_retain(hs->shapes), path->from, path->to, 0};
        table_put(hs->heap, &t->query_runs, t->query_runs.count, &last->count);
    } else if (last->shapes.root != hs->shapes.root) {
        table_assign(hs->heap, &last->shapes, hs->shapes);
    }
    *at = (host_log_cursor){t->query_runs.count, ++last->queries};
    return true;
}

bool host_log_note_step(table *log, const host_space *hs, weft_tick now, host_log_cursor at) {
    logged_tick *t = open_tick(hs->heap, log, now, at);
    if (!t)
        return false;
    t->stepped = true;
    table_assign(hs->heap, &t->shapes, hs->shapes);
    return true;
}

/* A replay may leave out whole runs of queries, such as those for drawing. So this chooses the first run that
 * began with this query, or else the next run. */
static uint64_t choose_query_run(const logged_tick *t, uint64_t next, const weft_ray *path) {
    for (uint64_t i = next; i < t->query_runs.count && i <= next + MOST_SKIPPED; i++) {
        const query_run *s = find_query_run(t, i);
        if (cpveql(s->from, path->from) && cpveql(s->to, path->to))
            return i;
    }
    return next;
}

const table *host_log_replay_query(const table *log, weft_tick now, host_log_cursor *at,
                                   const weft_ray *path) {
    const logged_tick *t = find_tick(log, now);
    if (!t || !t->query_runs.count)
        return host_log_replay_step(log, now);
    if (at->entered >= t->query_runs.count ||
        (at->entered && at->asked < find_query_run(t, at->entered - 1)->queries)) {
        at->asked++;
        return NULL;
    }
    *at = (host_log_cursor){choose_query_run(t, at->entered, path ? path : &no_path) + 1, 1};
    return &find_query_run(t, at->entered - 1)->shapes;
}

const table *host_log_replay_step(const table *log, weft_tick now) {
    const logged_tick *t = find_tick(log, now);
    return t && t->stepped ? &t->shapes : NULL;
}
