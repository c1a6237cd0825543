/* A layer's objects, and the fields that tell which of them a step must look at without visiting a sleeper.
 *
 * A version holds the truth about what wakes it. `listed` may name more objects than are due, never fewer;
 * one that yields every tick simply stays in it, and so writes to no table. */
#ifndef WEFT_SCRIPTS_OBJECT_TABLE_H
#define WEFT_SCRIPTS_OBJECT_TABLE_H

#include "scripts/census.h"
#include "scripts/mailbox.h"

typedef struct roster {
    table versions; /* By id, as are the others. */
    table listed;   /* 1 for each object to look at in the next step. */
    table timers;   /* The wake-up tick of the others, where they have one. */
    table watches;  /* Sorted sets of the watchers' ids. Some of those may have died. */
    census census;
} roster;

roster roster_empty(void);
roster roster_retain(const roster *r);
void roster_release(heap *h, roster *r);

/* Whether its start, its timer or its mail makes it run in that tick. A loaded script has no stack, and
 * starts. */
static inline bool version_is_due(const version *v, weft_tick tick) {
    if (v->activity == ACTIVITY_NONE)
        return false;
    if (v->timer <= tick || v->activity == ACTIVITY_NEW || (!v->stack && v->type->script))
        return true;
    if (!v->mailbox || v->activity <= ACTIVITY_SLEEPING)
        return false;
    return v->activity == ACTIVITY_WAITING ? mailbox_count(v) > 0 : mailbox_move_news(v) != NULL;
}

/* Each of these is a unit of work for the heap, on a version that is this roster's alone. */

void roster_list(heap *h, roster *r, version *v);
/* Enters it where the step of next_tick, or a later one, will find it. */
void roster_file(heap *h, roster *r, version *v, weft_tick next_tick);
/* Takes over the version's count. Its id has been through roster_admit. */
void roster_add(heap *h, roster *r, version *v);
void roster_remove(heap *h, roster *r, const version *v);

/* These two return false when memory runs out. */

/* Prepares for an object whose id is above all the others. */
static inline bool roster_admit(heap *h, roster *r, uint64_t id) {
    return census_admit(h, &r->census, &r->versions, id);
}

bool roster_watch(heap *h, roster *r, uint64_t watcher, uint64_t watched);

static inline sorted_set *roster_watchers(const roster *r, uint64_t id) {
    return sorted_at(&r->watches, id);
}

/* The next living one, in a walk over roster_watchers. NULL after the last. */
static inline const version *roster_next_watcher(const roster *r, sorted_walk *walk) {
    for (const uint64_t *id; walk->set && (id = sorted_next(walk));) {
        const version *v = version_find(&r->versions, *id);
        if (v)
            return v;
    }
    return NULL;
}

size_t roster_count_watchers(const roster *r, uint64_t id);

/* For the validator, between steps: NULL, or what is wrong. */
const char *roster_fault(const roster *r, weft_tick now);

#endif
