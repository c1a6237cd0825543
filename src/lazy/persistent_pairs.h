/* What two shapes have between them that their plans do not show, and the events that they give. */
#ifndef WEFT_LAZY_PERSISTENT_PAIRS_H
#define WEFT_LAZY_PERSISTENT_PAIRS_H

#include "chipmunk/host_space.h"
#include "memory/blob.h"
#include "memory/sorted.h"

typedef struct side {
    uint64_t id;         /* As a collider's. */
    weft_object *object; /* NULL for the host's shape. It may have died. */
    int32_t shape_index;
} side;

/* a has the lower id, so it is never the host's. */
typedef struct pair {
    side a, b;
} pair;

typedef enum link_kind {
    LINK_SENSING, /* They have heard ENTER, and are owed LEAVE. */
    LINK_SUNK,    /* One is a PUSH that goes through the other. They have heard their one BUMP. */
    LINK_CARRYING /* One pushes the other along. */
} link_kind;

typedef struct pair_link {
    pair pair;
    weft_tick since;
    link_kind kind;
} pair_link;

/* BUMP, ENTER or LEAVE, as a hears it. */
typedef struct contact {
    weft_event_kind kind;
    pair pair;
    cpVect point, normal;
    cpFloat speed, time;
} contact;

static inline side side_of(const collider *c) {
    return (side){c->id, c->flags & COLLIDER_HOST ? NULL : c->owner.object, c->shape_index};
}

static inline pair pair_of(const collider *x, const collider *y) {
    return x->id < y->id ? (pair){side_of(x), side_of(y)} : (pair){side_of(y), side_of(x)};
}

/* Negative, zero or positive, by ids and then by shapes. */
int pair_compare(const pair *x, const pair *y);

/* In the order of their pairs. */
extern const sorted_kind set_of_links;

/* links is a table_of_sorted_sets: by a body's id, its links. A link is listed under each side that was not
 * static when it was made, so that a level-wide sensor has no set to keep. */
const pair_link *links_find(const table *links, const pair *p);
const pair_link *links_find_under(const table *links, uint64_t id, const pair *p);
/* These return false when memory runs out. */
bool links_add(heap *h, table *links, uint64_t id, pair_link link);
bool links_remove(heap *h, table *links, pair p);

/* The contact as its a hears it, or as its b does. */
weft_event contact_event(const contact *c, bool as_b, const host_space *host);

#endif
