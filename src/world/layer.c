#include "world/layer.h"

typedef struct past_view {
    counted count;
    broadphase broadphase;
} past_view;

static void destroy_snapshot(heap *h, counted *item) {
    layer_state_release(h, &((snapshot *)item)->state);
    heap_free(h, item, sizeof(snapshot));
}

static void destroy_view(heap *h, counted *item) {
    broadphase_release(h, &((past_view *)item)->broadphase);
    heap_free(h, item, sizeof(past_view));
}

static const table_kind table_of_snapshots = {.destroy = destroy_snapshot};
static const table_kind table_of_views = {.destroy = destroy_view};

layer_state layer_state_empty(weft_tick now, uint64_t random) {
    return (layer_state){
        .next_id = 1,
        .random = random,
        .objects = object_table_empty(),
        .fields = table_empty(&table_of_tables),
        .bodies = store_empty(now),
        .lazy = lazy_state_empty(),
        .rigid = rigid_state_empty(),
        .characters = table_empty(&table_of_blobs),
    };
}

layer_state layer_state_retain(const layer_state *s) {
    return (layer_state){
        .next_id = s->next_id,
        .random = s->random,
        .objects = object_table_retain(&s->objects),
        .fields = table_retain(s->fields),
        .bodies = store_retain(&s->bodies),
        .lazy = lazy_state_retain(&s->lazy),
        .rigid = rigid_state_retain(&s->rigid),
        .characters = table_retain(s->characters),
        .effects = blob_retain(s->effects),
        .emitted = blob_retain(s->emitted),
    };
}

void layer_state_release(heap *h, layer_state *s) {
    object_table_release(h, &s->objects);
    table_release(h, &s->fields);
    store_release(h, &s->bodies);
    lazy_state_release(h, &s->lazy);
    rigid_state_release(h, &s->rigid);
    table_release(h, &s->characters);
    blob_release(h, &s->effects);
    blob_release(h, &s->emitted);
}

layer layer_from(layer_state state) {
    return (layer){.state = state,
                   .snapshots = table_empty(&table_of_snapshots),
                   .views = table_empty(&table_of_views),
                   .restored_at = NOT_RESTORED};
}

layer layer_retain(const layer *l) {
    return (layer){.state = layer_state_retain(&l->state),
                   .snapshots = table_retain(l->snapshots),
                   .views = table_retain(l->views),
                   .cursor = l->cursor,
                   .restored_at = l->restored_at,
                   .hash_cache = hash_cache_retain(l->hash_cache)};
}

void layer_release(heap *h, layer *l) {
    layer_state_release(h, &l->state);
    table_release(h, &l->snapshots);
    table_release(h, &l->views);
    hash_cache_release(h, &l->hash_cache);
}

static bool forget_between(heap *h, table *by_tick, weft_tick first, weft_tick end) {
    for (uint64_t tick = (uint64_t)first; table_seek(by_tick, &tick) && (weft_tick)tick < end; tick++) {
        if (!heap_ready(h))
            return false;
        table_put(h, by_tick, tick, NULL);
    }
    return true;
}

bool forget_outside(heap *h, table *by_tick, weft_tick first, weft_tick last) {
    return forget_between(h, by_tick, 0, first) && forget_between(h, by_tick, last + 1, WEFT_FOREVER);
}

void layer_keep_view(heap *h, layer *l, broadphase view) {
    past_view *kept = alloc_reserved(h, sizeof *kept);
    *kept = (past_view){{1}, broadphase_retain(view)};
    table_put(h, &l->views, (uint64_t)view.tick, &kept->count);
}

void layer_keep_state(heap *h, layer *l) {
    snapshot *whole = alloc_reserved(h, sizeof *whole);
    *whole = (snapshot){{1}, layer_state_retain(&l->state)};
    table_put(h, &l->snapshots, (uint64_t)state_now(&l->state), &whole->count);
}

bool layer_remember(heap *h, layer *l, int history) {
    weft_tick now = state_now(&l->state);
    if (!heap_ready(h))
        return false;
    layer_keep_state(h, l);
    layer_keep_view(h, l, l->state.bodies.broadphase);
    return forget_outside(h, &l->snapshots, now - history, now) &&
           forget_outside(h, &l->views, now - 2 * (weft_tick)history, now);
}

bool layer_remember_start(heap *h, layer *l, int history) {
    weft_tick now = state_now(&l->state);
    if (l->restored_at != now)
        return layer_remember(h, l, history);
    if (!heap_ready(h))
        return false;
    layer_keep_view(h, l, l->state.bodies.broadphase);
    return true;
}

/* The item that was kept that many ticks ago, or else the oldest. NULL if there is none. */
static const counted *recall(const layer *l, const table *by_tick, int ticks_ago) {
    weft_tick wanted = state_now(&l->state) - ticks_ago;
    uint64_t tick = wanted > 0 ? (uint64_t)wanted : 0;
    return table_seek(by_tick, &tick) ? table_item(by_tick, tick) : NULL;
}

bool layer_rewind(heap *h, layer *l, int ticks_ago) {
    const snapshot *past = (const snapshot *)recall(l, &l->snapshots, ticks_ago);
    if (!past)
        return true;
    layer_state_release(h, &l->state);
    l->state = layer_state_retain(&past->state);
    l->cursor = (host_log_cursor){0};
    weft_tick now = state_now(&l->state);
    return forget_outside(h, &l->snapshots, 0, now) && forget_outside(h, &l->views, 0, now);
}

broadphase layer_view(const layer *l, int ticks_ago) {
    const past_view *past = ticks_ago ? (const past_view *)recall(l, &l->views, ticks_ago) : NULL;
    return past ? past->broadphase : l->state.bodies.broadphase;
}

int layer_view_count(const layer *l, int most) {
    return l->views.count <= (uint64_t)most ? (int)l->views.count : most + 1;
}

const broadphase *layer_kept_view(const layer *l, int ticks_ago) {
    return &((const past_view *)recall(l, &l->views, ticks_ago))->broadphase;
}

bool layer_lacks_past(const layer *l, int ticks_ago) {
    return l->restored_at != NOT_RESTORED && state_now(&l->state) - ticks_ago < l->restored_at;
}
