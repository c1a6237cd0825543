/* Bare proxies and a counted heap, for tests of the trees that need no world. */
#ifndef WEFT_TESTS_LEAVES_H
#define WEFT_TESTS_LEAVES_H

#include "broadphase/tree.h"
#include "fixture.h"

#include <stdlib.h>
#include <string.h>

static inline void open_counted_heap(heap *h, ledger *book) {
    *book = (ledger){0};
    heap_open(h, ledger_allocator(book));
}

/* Fails the test on a leak. */
static inline void close_counted_heap(heap *h, const ledger *book) {
    ck_assert_uint_eq(h->bytes, 0);
    heap_close(h);
    ck_assert(ledger_is_settled(book));
}

/* A still, solid proxy of category 1, with one count for the caller. */
static inline proxy *leaf_new(heap *h, uint64_t id, hull shape) {
    proxy *leaf = try_alloc(h, proxy_size(shape.count));
    if (!leaf)
        abort();
    memset(leaf, 0, sizeof *leaf);
    leaf->count.refs = 1;
    leaf->id = id;
    leaf->filter.categories = 1;
    leaf->vertex_count = shape.count & 0xFFFFFF;
    leaf->radius = shape.radius;
    memcpy(leaf->vertices, shape.vertices, shape.count * sizeof(cpVect));
    return leaf;
}

#endif
