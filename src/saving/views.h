/* The past, as a snapshot holds it for `ticks_ago`: of each tick, only what a query reads.
 *
 * The oldest view is written as its differences from the present, and each later one as its differences from
 * the one before. So a tick costs what changed in that tick. */
#ifndef WEFT_SAVING_VIEWS_H
#define WEFT_SAVING_VIEWS_H

#include "saving/rows.h"

enum {
    QUERY_FLAGS = PROXY_SENSOR | PROXY_ONE_WAY | PROXY_HOST | PROXY_NEVER_MOVES | PROXY_LOCAL | PROXY_TURNS
};

/* What a query reads of a proxy, but for its owner and its vertices. */
typedef struct past_leaf {
    uint8_t flags;
    weft_filter filter;
    cpFloat radius;
    cpVect one_way;
} past_leaf;

#define PAST_LEAF_MEMBERS(M)                        \
    M(UNSIGNED, flags, 2, RANGE_OF(0, QUERY_FLAGS)) \
    M(UNSIGNED, filter.group, 2, RANGE_ANY)         \
    M(UNSIGNED, filter.categories, 2, RANGE_ANY)    \
    M(UNSIGNED, filter.ignores, 2, RANGE_ANY)       \
    M(NUMBER, radius, 2, RANGE_SIZE)                \
    M(VECTOR, one_way, 2, RANGE_WITHIN(1.001))
SCHEMA(past_leaf, PAST_LEAF_MEMBERS)

typedef struct leaf_key {
    uint64_t id;
    int32_t shape_index;
} leaf_key;

static inline int leaf_key_compare(const void *a, const void *b) {
    const leaf_key *x = a, *y = b;
    return x->id != y->id ? (x->id < y->id ? -1 : 1)
                          : (x->shape_index > y->shape_index) - (x->shape_index < y->shape_index);
}

static inline leaf_key key_of_leaf(const proxy *p) {
    return (leaf_key){p->id, p->shape_index};
}

/* The layer's trees are up to date. */
void save_views(saver *s, const layer *l);
/* The trees of the loader's state are up to date. */
void load_views(loader *l, layer *into);

#endif
