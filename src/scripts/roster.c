#include "scripts/roster.h"

roster roster_empty(void) {
    return (roster){table_empty(&table_of_versions), table_empty(&table_of_words),
                    table_empty(&table_of_ticks), table_empty(&table_of_blobs)};
}

roster roster_retain(const roster *r) {
    return (roster){table_retain(r->versions), table_retain(r->listed), table_retain(r->timers),
                    table_retain(r->watches)};
}

void roster_release(heap *h, roster *r) {
    table_release(h, &r->versions);
    table_release(h, &r->listed);
    table_release(h, &r->timers);
    table_release(h, &r->watches);
}

void roster_list(heap *h, roster *r, version *v) {
    if (!v->listed)
        table_set(h, &r->listed, v->id, 1);
    v->listed = true;
}

void roster_file(heap *h, roster *r, version *v, weft_tick next_tick) {
    bool listed = version_is_due(v, next_tick), timed = !listed && v->timer != WEFT_FOREVER;
    if (listed != v->listed)
        table_set(h, &r->listed, v->id, listed);
    if (timed ? table_word(&r->timers, v->id) != (uint64_t)v->timer : v->timed)
        table_set(h, &r->timers, v->id, timed ? (uint64_t)v->timer : 0);
    v->listed = listed;
    v->timed = timed;
}

void roster_add(heap *h, roster *r, version *v) {
    table_put(h, &r->versions, v->id, &v->count);
}

void roster_remove(heap *h, roster *r, uint64_t id) {
    table_set(h, &r->listed, id, 0);
    table_set(h, &r->timers, id, 0);
    table_put(h, &r->watches, id, NULL);
    table_put(h, &r->versions, id, NULL);
}

static void drop_dead_watchers(const roster *r, blob *watchers) {
    uint64_t *ids = blob_items(watchers, uint64_t);
    size_t kept = 0;
    for (size_t i = 0; i < blob_count(watchers, uint64_t); i++)
        if (version_find(&r->versions, ids[i]))
            ids[kept++] = ids[i];
    watchers->size = (uint32_t)(kept * sizeof *ids);
}

/* Where id is among the watchers, or would go. */
static size_t place_among(blob *watchers, uint64_t id) {
    size_t low = 0;
    for (size_t high = blob_count(watchers, uint64_t); low < high;) {
        size_t middle = (low + high) / 2;
        if (blob_items(watchers, uint64_t)[middle] < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The dead are dropped only from a full list, which then gets room for as many again as are left. */
bool roster_watch(heap *h, roster *r, uint64_t watcher, uint64_t watched) {
    blob *watchers = roster_watchers(r, watched);
    size_t place = place_among(watchers, watcher);
    if (place < blob_count(watchers, uint64_t) && blob_items(watchers, uint64_t)[place] == watcher)
        return true;
    watchers = blob_reserve_at(h, &r->watches, watched, sizeof watcher);
    if (watchers && watchers->size == watchers->capacity) {
        drop_dead_watchers(r, watchers);
        watchers = blob_reserve_at(h, &r->watches, watched, 2 * (size_t)watchers->size);
    }
    if (!watchers)
        return false;
    place = place_among(watchers, watcher);
    *(uint64_t *)blob_insert(h, &watchers, place * sizeof watcher, sizeof watcher) = watcher;
    return true;
}

static const char *version_fault(const roster *r, const version *v, weft_tick now) {
    if (anchor_last_id(v->reference) != v->id || anchor_of(v->reference)->holds == 0)
        return "a version has lost its anchor";
    if (v->queued || v->dead)
        return "a version is still marked as in the FIFO";
    if (v->listed != (table_word(&r->listed, v->id) != 0) || v->timed != (table_word(&r->timers, v->id) != 0))
        return "a version's marks differ from the fields";
    if (!v->listed && (version_is_due(v, now - 1) ||
                       table_word(&r->timers, v->id) != (v->timer == WEFT_FOREVER ? 0 : (uint64_t)v->timer)))
        return "an object would never wake";
    return NULL;
}

const char *roster_fault(const roster *r, weft_tick now) {
    const table *tables[] = {&r->versions, &r->listed, &r->timers, &r->watches};
    for (size_t i = 0; i < sizeof tables / sizeof(table *); i++) {
        const char *fault = table_fault(tables[i]);
        for (uint64_t id = 0; !fault && table_seek(tables[i], &id); id++) {
            const version *v = version_find(&r->versions, id);
            fault = !v ? "a dead object has left an entry" : i == 0 ? version_fault(r, v, now) : NULL;
        }
        if (fault)
            return fault;
    }
    return NULL;
}
