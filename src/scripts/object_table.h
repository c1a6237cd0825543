/* A layer's objects, and the tables that tell a step which of them are due, so that it visits no sleeper.
 *
 * A version holds the truth about what wakes it. `listed` may name more objects than are due, never fewer;
 * one that yields every tick simply stays in it, and so writes to no table. */
#ifndef WEFT_SCRIPTS_OBJECT_TABLE_H
#define WEFT_SCRIPTS_OBJECT_TABLE_H

#include "scripts/mailbox.h"
#include "scripts/type_index.h"

typedef struct object_table {
    table versions; /* By id, as are the others. */
    table listed;   /* 1 for each object to look at in the next step. */
    table timers;   /* The wake-up tick of the others, where they have one. */
    table watches;  /* Sorted sets of the watchers' ids. Some of those may have died. */
    type_index type_index;
} object_table;

#define OBJECT_TABLE_MEMBERS(M) \
    M(PART, versions) M(DERIVED, listed) M(DERIVED, timers) M(PART, watches) M(DERIVED, type_index)
SCHEMA_COMPLETE(object_table, OBJECT_TABLE_MEMBERS)

extern const sorted_kind set_of_ids;

object_table object_table_empty(void);
object_table object_table_retain(const object_table *objects);
void object_table_release(heap *h, object_table *objects);

static inline bool object_table_outgrows_cache(const object_table *objects) {
    return objects->versions.count > CACHED_OBJECTS;
}

/* Whether the object must run in that tick, because it is new, or for its timer or its mail. A loaded script
 * has no stack, and starts. */
static inline bool version_is_due(const version *v, weft_tick tick) {
    if (v->activity == ACTIVITY_NONE)
        return false;
    if (v->timer <= tick || v->activity == ACTIVITY_NEW || (!v->stack && v->type->script))
        return true;
    return v->mailbox && mailbox_count_of(v, version_awaited(v)) > 0;
}

/* Each of these is a unit of work for the heap, on a version that is not shared. */

void object_table_list(heap *h, object_table *objects, version *v);
/* Puts the object in `listed` or in `timers`, so that the step in which it is due finds it. */
void object_table_schedule(heap *h, object_table *objects, version *v, weft_tick next_tick);
/* Takes over the version's count. Its id has been through object_table_prepare_add. */
void object_table_add(heap *h, object_table *objects, version *v);
void object_table_remove(heap *h, object_table *objects, const version *v);

/* These two return false when memory runs out. */

/* Prepares for an object whose id is above all the others. */
static inline bool object_table_prepare_add(heap *h, object_table *objects, uint64_t id) {
    return type_index_prepare_add(h, &objects->type_index, &objects->versions, id);
}

bool object_table_watch(heap *h, object_table *objects, uint64_t watcher, uint64_t watched);

/* The first object at or after id that has this type, or any type if it is NULL. NULL if there is none. */
static inline const version *object_table_seek(const object_table *objects, const weft_type *type,
                                               uint64_t id) {
    if (type)
        return type_index_seek(&objects->type_index, &objects->versions, type, id);
    return table_seek(&objects->versions, &id) ? version_find(&objects->versions, id) : NULL;
}

static inline sorted_set *object_table_watchers(const object_table *objects, uint64_t id) {
    return sorted_at(&objects->watches, id);
}

/* The next living watcher, in a walk over object_table_watchers. NULL after the last. */
static inline const version *object_table_next_watcher(const object_table *objects, sorted_walk *walk) {
    for (const uint64_t *id; walk->set && (id = sorted_next(walk));) {
        const version *v = version_find(&objects->versions, *id);
        if (v)
            return v;
    }
    return NULL;
}

size_t object_table_count_watchers(const object_table *objects, uint64_t id);

#endif
