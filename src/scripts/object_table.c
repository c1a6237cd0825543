#include "scripts/object_table.h"

static int compare_ids(const void *a, const void *b) {
    const uint64_t *x = a, *y = b;
    return *x < *y ? -1 : *x > *y;
}

const sorted_kind set_of_ids = {sizeof(uint64_t), compare_ids};

object_table object_table_empty(void) {
    return (object_table){table_empty(&table_of_versions), table_empty(&table_of_words),
                          table_empty(&table_of_ticks), table_empty(&table_of_sorted_sets),
                          type_index_empty()};
}

object_table object_table_retain(const object_table *objects) {
    return (object_table){table_retain(objects->versions), table_retain(objects->listed),
                          table_retain(objects->timers), table_retain(objects->watches),
                          type_index_retain(&objects->type_index)};
}

void object_table_release(heap *h, object_table *objects) {
    table_release(h, &objects->versions);
    table_release(h, &objects->listed);
    table_release(h, &objects->timers);
    table_release(h, &objects->watches);
    type_index_release(h, &objects->type_index);
}

void object_table_list(heap *h, object_table *objects, version *v) {
    if (!v->listed)
        table_set(h, &objects->listed, v->id, 1);
    v->listed = true;
}

void object_table_schedule(heap *h, object_table *objects, version *v, weft_tick next_tick) {
    bool listed = version_is_due(v, next_tick), timed = !listed && v->timer != WEFT_FOREVER;
    if (listed != v->listed)
        table_set(h, &objects->listed, v->id, listed);
    if (timed ? table_word(&objects->timers, v->id) != (uint64_t)v->timer : v->timed)
        table_set(h, &objects->timers, v->id, timed ? (uint64_t)v->timer : 0);
    v->listed = listed;
    v->timed = timed;
}

void object_table_add(heap *h, object_table *objects, version *v) {
    table_put(h, &objects->versions, v->id, &v->count);
}

void object_table_remove(heap *h, object_table *objects, const version *v) {
    uint64_t id = v->id;
    if (v->listed)
        table_set(h, &objects->listed, id, 0);
    if (v->timed)
        table_set(h, &objects->timers, id, 0);
    table_put(h, &objects->watches, id, NULL);
    type_index_remove(h, &objects->type_index, v);
    table_put(h, &objects->versions, id, NULL);
}

size_t object_table_count_watchers(const object_table *objects, uint64_t id) {
    size_t count = 0;
    for (sorted_walk walk = {.set = object_table_watchers(objects, id)};
         object_table_next_watcher(objects, &walk);)
        count++;
    return count;
}

static bool drop_dead_watchers(heap *h, object_table *objects, uint64_t watched) {
    uint64_t id = 0;
    for (const uint64_t *next;
         (next = sorted_seek(&set_of_ids, object_table_watchers(objects, watched), &id)); id++) {
        id = *next;
        if (version_find(&objects->versions, id))
            continue;
        if (!heap_ready(h))
            return false;
        sorted_remove_at(h, &set_of_ids, &objects->watches, watched, &id);
    }
    return true;
}

/* Dead watchers are counted only when a set has doubled, and dropped only if they are half of it. So a watch
 * costs constant amortised work for them. */
bool object_table_watch(heap *h, object_table *objects, uint64_t watcher, uint64_t watched) {
    const sorted_set *watchers = object_table_watchers(objects, watched);
    if (sorted_find(&set_of_ids, watchers, &watcher))
        return true;
    size_t count = sorted_count(watchers);
    bool doubled = count && !(count & (count - 1));
    if (doubled && object_table_count_watchers(objects, watched) <= count / 2 &&
        !drop_dead_watchers(h, objects, watched))
        return false;
    if (!heap_ready(h))
        return false;
    sorted_put_at(h, &set_of_ids, &objects->watches, watched, &watcher);
    return true;
}
