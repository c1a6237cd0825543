/* Reference-counted bytes, shared until written: arrays, stacks, old mail. NULL is the empty blob. */
#ifndef WEFT_MEMORY_BLOB_H
#define WEFT_MEMORY_BLOB_H

#include "memory/table.h"

/* The public weft_array is a blob under another name. */
typedef struct weft_array {
    counted count;
    uint32_t size, capacity;
    uint32_t heap_tag; /* Shows whether the array belongs to another world. */
    _Alignas(HEAP_GRAIN) unsigned char bytes[];
} blob;

extern const table_kind table_of_blobs;

#define blob_count(b, type) (blob_size(b) / sizeof(type))
#define blob_items(b, type) ((type *)blob_bytes(b)) /* NOLINT(bugprone-macro-parentheses) */

static inline size_t blob_size(const blob *b) {
    return b ? b->size : 0;
}

static inline void *blob_bytes(blob *b) {
    return b ? b->bytes : NULL;
}

static inline blob *blob_retain(blob *b) {
    if (b)
        b->count.refs++;
    return b;
}

static inline void blob_release(heap *h, blob **b) {
    if (*b && --(*b)->count.refs == 0)
        heap_free(h, *b, sizeof(blob) + (*b)->capacity);
    *b = NULL;
}

bool blob_belongs(const heap *h, const blob *b);
/* Compares the blobs' bytes. */
bool blobs_are_equal(const blob *a, const blob *b);

/* These three fail, and change nothing, when memory runs out or a blob would pass 4 GiB. */

/* A new blob of `size` bytes, which are not cleared. */
blob *blob_make(heap *h, size_t size);
/* Unshares *b, and gives it room for capacity bytes. Its contents stay. */
bool blob_reserve(heap *h, blob **b, size_t capacity);
/* Opens a gap of size bytes at offset, and returns it. */
void *blob_insert(heap *h, blob **b, size_t offset, size_t size);

/* blob_reserve for the blob at `key` in a table_of_blobs. An empty blob is added if the key has none. NULL on
 * failure. Remove the key when its blob ends up empty. */
blob *blob_reserve_at(heap *h, table *t, uint64_t key, size_t capacity);

#endif
