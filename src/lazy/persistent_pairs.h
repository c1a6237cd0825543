/* The state of two shapes that their trajectories do not show: they overlap as sensors, or one has sunk into
 * the other, carries it or has broken it. Also the contact events of pairs. */
#ifndef WEFT_LAZY_PERSISTENT_PAIRS_H
#define WEFT_LAZY_PERSISTENT_PAIRS_H

#include "chipmunk/host_space.h"
#include "memory/blob.h"
#include "memory/sorted.h"

typedef struct shape_ref {
    uint64_t id;         /* As a proxy's. */
    weft_object *object; /* NULL for a host's shape. The object may have died. */
    int32_t shape_index;
} shape_ref;

/* a has the lower id, so it is never the host's. */
typedef struct pair {
    shape_ref a, b;
} pair;

typedef enum persistence {
    PAIR_SENSING,  /* Both sides have received ENTER, and will receive LEAVE. */
    PAIR_SUNK,     /* One side is a PUSH that goes through the other. Their one BUMP is sent. */
    PAIR_CARRYING, /* One side pushes the other along. */
    PAIR_BROKEN    /* The strength of one has given way to the other, which is rigid. */
} persistence;

typedef struct persistent_pair {
    pair pair;
    weft_tick since;
    persistence kind;
} persistent_pair;

/* Where and how a pair meets, as its a sees it. */
typedef struct contact_geometry {
    cpVect point, normal;
    cpFloat speed;
    bool sinking; /* Of a bump: they only touch, but have used up most of the tolerance. */
} contact_geometry;

/* BUMP, ENTER or LEAVE, as a receives it. */
typedef struct contact_event {
    weft_event_kind kind;
    pair pair;
    cpVect point, normal;
    cpFloat speed, time, impulse;
    bool broke;
} contact_event;

/* Of a record's member that is named pair. */
#define PAIR_MEMBERS(M)                             \
    M(IDENTITY, pair.a.id, pair.a.object, 1)        \
    M(UNSIGNED, pair.a.shape_index, 1, RANGE_INDEX) \
    M(IDENTITY, pair.b.id, pair.b.object, 1)        \
    M(UNSIGNED, pair.b.shape_index, 1, RANGE_INDEX)

#define PERSISTENT_PAIR_MEMBERS(M)                            \
    PAIR_MEMBERS(M)                                           \
    M(UNSIGNED, kind, 1, RANGE_OF(PAIR_SENSING, PAIR_BROKEN)) \
    M(TICK, since, 1)
SCHEMA(persistent_pair, PERSISTENT_PAIR_MEMBERS)

#define CONTACT_EVENT_MEMBERS(M)                          \
    M(UNSIGNED, kind, 1, RANGE_OF(WEFT_BUMP, WEFT_LEAVE)) \
    PAIR_MEMBERS(M)                                       \
    M(VECTOR, point, 1, RANGE_FINITE)                     \
    M(VECTOR, normal, 1, RANGE_FINITE)                    \
    M(NUMBER, speed, 1, RANGE_FINITE)                     \
    M(NUMBER, time, 1, RANGE_FINITE)                      \
    M(NUMBER, impulse, 2, RANGE_OF(0, DBL_MAX))           \
    M(BOOL, broke, 2)
SCHEMA(contact_event, CONTACT_EVENT_MEMBERS)

static inline shape_ref shape_ref_of(const proxy *c) {
    return (shape_ref){c->id, c->flags & PROXY_HOST ? NULL : c->owner.object, c->shape_index};
}

static inline pair pair_of(const proxy *x, const proxy *y) {
    return x->id < y->id ? (pair){shape_ref_of(x), shape_ref_of(y)}
                         : (pair){shape_ref_of(y), shape_ref_of(x)};
}

/* Negative, zero or positive, by ids and then by shapes. */
int pair_compare(const pair *x, const pair *y);

/* In the order of their pairs. */
extern const sorted_kind set_of_persistent_pairs;

/* `persistent_pairs` is a table_of_sorted_sets, from a body's id to its persistent pairs. A persistent pair
 * is listed under each side that was not static when it was made, so that a level-wide sensor has no set to
 * keep. */
const persistent_pair *persistent_pairs_find(const table *persistent_pairs, const pair *p);
const persistent_pair *persistent_pairs_find_under(const table *persistent_pairs, uint64_t id, const pair *p);
bool persistent_pairs_any_broken(const table *persistent_pairs, uint64_t id);
bool persistent_pairs_is_broken(const table *persistent_pairs, const proxy *x, const proxy *y);
/* These return false when memory runs out. */
bool persistent_pairs_add(heap *h, table *persistent_pairs, uint64_t id, persistent_pair persistent);
bool persistent_pairs_remove(heap *h, table *persistent_pairs, pair p);

/* The contact as its a receives it, or as its b does. */
weft_event contact_as_event(const contact_event *c, bool as_b, const host_space *host);

#endif
