/* All the bodies and shapes of a layer at one time.
 *
 * Nothing keeps a list of what has changed. Code that needs such a list retains the tables, and later
 * compares them with the layer's: the comparison visits only what the two do not share. */
#ifndef WEFT_BODIES_TABLES_H
#define WEFT_BODIES_TABLES_H

#include "bodies/body_state.h"

/* A lazy body that is being pushed. In a pile that a turning shape sweeps along, the normal and the speed are
 * those of the face that began the push. */
typedef struct carry {
    uint64_t pusher; /* The pusher's id, or 0 for none. */
    int32_t shape_index, pusher_shape_index;
    cpVect normal; /* From the pusher to this body. */
    cpFloat speed; /* The pusher's, along the normal. */
    cpVect own;    /* The velocity that the body has once the push ends. */
    bool swept;    /* The push began at a shape that turns. */
} carry;

#define CARRY_MEMBERS(M)                            \
    M(ID, pusher, 1)                                \
    M(UNSIGNED, shape_index, 1, RANGE_INDEX)        \
    M(UNSIGNED, pusher_shape_index, 1, RANGE_INDEX) \
    M(VECTOR, normal, 1, RANGE_WITHIN(1.001))       \
    M(NUMBER, speed, 1, RANGE_WITHIN(MAX_SPEED))    \
    M(VECTOR, own, 1, RANGE_WITHIN(MAX_SPEED))      \
    M(BOOL, swept, 2)
SCHEMA(carry, CARRY_MEMBERS)

typedef struct body_tables {
    table bodies;  /* By object id. */
    table states;  /* Pages of body_state, by object id. */
    table carries; /* By object id, a blob of one carry. Few bodies have one. */
    table host;    /* The host's proxies, by hashid. */
} body_tables;

#define BODY_TABLES_MEMBERS(M) M(PART, bodies) M(PART, states) M(PART, carries) M(UNSAVED, host)
SCHEMA_COMPLETE(body_tables, BODY_TABLES_MEMBERS)

body_tables body_tables_empty(void);
body_tables body_tables_retain(const body_tables *t);
void body_tables_assign(heap *h, body_tables *t, const body_tables *from);
void body_tables_release(heap *h, body_tables *t);

/* NULL if there is no such body. */
static inline const body *body_find(const body_tables *t, uint64_t id) {
    return (const body *)table_item(&t->bodies, id);
}

/* The proxy of a body's shape, or of the host's. NULL if there is none. */
proxy *proxy_find(const body_tables *t, uint64_t id, int32_t shape_index);

static inline carry carry_of(const body_tables *t, const body_state *s) {
    return s->carried ? *blob_items((blob *)table_item(&t->carries, s->body->id), const carry) : (carry){0};
}

/* A body or a shape of the host's that differs between two body_tables. */
typedef struct body_change {
    uint64_t id;                   /* As a proxy's. */
    const body_state *old, *fresh; /* NULL where there is no body, and for a shape of the host's. */
} body_change;

typedef struct proxy_change {
    proxy *old, *fresh; /* Either may be NULL, and they may be the same. */
} proxy_change;

/* Two body_tables under comparison. Its lists are scratch, and zero is empty. */
typedef struct comparison {
    const body_tables *old, *fresh;
    LIST(body_change) bodies;
    LIST(proxy_change) proxies;
    key_list keys;
} comparison;

/* Whether the body has a new trajectory, or was added or removed. Otherwise only its shapes or settings were
 * edited. */
static inline bool change_moves(body_change c) {
    return !c.old || !c.fresh || c.old->stamp != c.fresh->stamp;
}

/* One of c->bodies, for a loop over them all. Also prefetches the states of a later change. */
static inline body_change change_in_turn(const comparison *c, size_t index) {
    enum { AHEAD = 16 };
    if (index + AHEAD < c->bodies.count) {
        prefetch_lines(c->bodies.items[index + AHEAD].old, 2);
        prefetch_lines(c->bodies.items[index + AHEAD].fresh, sizeof(body_state) / CACHE_LINE);
    }
    return c->bodies.items[index];
}

/* These two return false when memory runs out. */

/* Fills c->bodies, in id order. */
bool compare_tables(heap *h, comparison *c, const body_tables *old, const body_tables *fresh);
/* Fills c->proxies for one of c->bodies, in the order of the shapes. Unless `all` is set, lists only the
 * proxies that differ. */
bool compare_proxies(heap *h, comparison *c, body_change change, bool all);
void comparison_free(heap *h, comparison *c);

#endif
