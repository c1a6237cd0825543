#include "memory/blob.h"

#include <string.h>

#define MAX_CAPACITY ((size_t)UINT32_MAX - HEAP_GRAIN)

static void destroy_blob(heap *h, counted *item) {
    heap_free(h, item, sizeof(blob) + ((blob *)item)->capacity);
}

const table_kind table_of_blobs = {.destroy = destroy_blob};

/* The high half of a product depends on every bit of the address, so no spacing of arenas makes tags agree.
 */
static uint32_t tag_of(const heap *h) {
    return (uint32_t)((uint64_t)(uintptr_t)h / CACHE_LINE * 0x9e3779b97f4a7c15U >> 32);
}

bool blob_belongs(const heap *h, const blob *b) {
    return !b || b->heap_tag == tag_of(h);
}

blob *blob_make(heap *h, size_t size) {
    blob *b = size <= MAX_CAPACITY ? try_alloc(h, sizeof(blob) + heap_rounded(size)) : NULL;
    if (b)
        *b = (blob){{1}, (uint32_t)size, (uint32_t)heap_rounded(size), tag_of(h)};
    return b;
}

bool blob_reserve(heap *h, blob **b, size_t capacity) {
    blob *old = *b;
    if (old && old->count.refs == 1 && old->capacity >= capacity)
        return true;
    size_t size = blob_size(old), ample = size + size / 2;
    if (capacity <= size)
        capacity = size;
    else if (capacity < ample && ample <= MAX_CAPACITY)
        capacity = ample;
    blob *own = blob_make(h, capacity);
    if (!own)
        return false;
    own->size = (uint32_t)size;
    if (old)
        memcpy(own->bytes, old->bytes, size);
    blob_release(h, &old);
    *b = own;
    return true;
}

void *blob_insert(heap *h, blob **b, size_t offset, size_t size) {
    if (!blob_reserve(h, b, blob_size(*b) + size))
        return NULL;
    unsigned char *gap = (*b)->bytes + offset;
    memmove(gap + size, gap, (*b)->size - offset);
    (*b)->size += (uint32_t)size;
    return gap;
}

blob *blob_reserve_at(heap *h, table *t, uint64_t key, size_t capacity) {
    if (!heap_ready(h))
        return NULL;
    counted **slot = table_item(t, key) ? table_edit(h, t, key) : NULL;
    blob *b = slot ? (blob *)*slot : NULL;
    if (!blob_reserve(h, &b, capacity))
        return NULL;
    if (slot)
        *slot = &b->count;
    else
        table_put(h, t, key, &b->count);
    return b;
}

bool blobs_are_equal(const blob *a, const blob *b) {
    return a == b ||
           (blob_size(a) == blob_size(b) && (!blob_size(a) || memcmp(a->bytes, b->bytes, a->size) == 0));
}
