/* A world's memory. Logic thread only.
 *
 * Any write to a copy-on-write structure may allocate, so checking each allocation would put a failure
 * path in the middle of every change. The heap keeps a reserve instead. Work is done in bounded units:
 * heap_ready, which can fail and changes nothing, then any number of alloc_reserved calls that add up to
 * less than HEAP_RESERVE, which cannot. A loop over users' data calls heap_ready on each turn. */
#ifndef WEFT_BASE_HEAP_H
#define WEFT_BASE_HEAP_H

#include "platform/sanitizers.h"

#include <weft/base.h>

enum {
    CACHE_LINE = 64,
    PREFETCH_BATCH = 32,    /* The number of objects whose cache misses are made to overlap. */
    CACHED_OBJECTS = 16384, /* A world with at most this many objects needs no prefetching. */
    HEAP_GRAIN = 16,
    HEAP_SMALL_MAX = 2048,
    HEAP_RESERVE = 252 * 1024,
    HEAP_LARGE_CLASSES = 4 * 48, /* Four for each power of two that an address can span. */
};

typedef struct heap_block {
    struct heap_block *next;
} heap_block;

typedef struct heap_run {
    unsigned char *next, *end;
} heap_run;

typedef struct heap_slab heap_slab;
typedef struct heap_large heap_large;

typedef struct heap {
    bool reserve_full; /* heap_ready has nothing to do. */
    size_t bytes;      /* In use through alloc_reserved and try_alloc. */
    heap_block *small[HEAP_SMALL_MAX / HEAP_GRAIN + 1];
    heap_run runs[HEAP_SMALL_MAX / HEAP_GRAIN + 1];
    unsigned char *low, *high; /* The unused part of the current slab. */
    heap_slab *slabs, *spare;
    size_t slab_bytes;
    heap_large *large[HEAP_LARGE_CLASSES]; /* Freed, and kept so that a steady tick allocates nothing. */
    size_t idle_large_bytes;
    weft_allocator allocator;

    /* For tests: every heap_ready asks the allocator, so that each can be made to fail, and the most
     * that one unit of work took is recorded. */
    bool fault_injection;
    size_t taken, most_taken;
} heap;

/* An allocator without functions means the system's. */
void heap_open(heap *h, weft_allocator allocator);
void heap_close(heap *h);
void heap_enable_fault_injection(heap *h);

/* Calls the allocator directly, for scratch space and for memory that lasts as long as the world. NULL on
 * failure. */
void *system_alloc(heap *h, size_t size, size_t alignment);
void system_free(heap *h, void *memory, size_t size);

bool heap_refill_reserve(heap *h);
void *heap_carve(heap *h, size_t size);
void *try_alloc_large(heap *h, size_t size);
void heap_free_large(heap *h, void *memory, size_t size);

/* `memory` may be any address. gcc drops calls of a function that only prefetches, because it sees no side
 * effect. The empty asm statement counts as one. */
static inline void prefetch_lines(const void *memory, size_t lines) {
    for (size_t line = 0; line < lines; line++)
        __builtin_prefetch(
            (const void *)((uintptr_t)memory + line * CACHE_LINE)); /* NOLINT(*-no-int-to-ptr) */
    __asm__ volatile("");
}

/* The size of the next prefetch batch, when `left` items remain. */
static inline size_t batch_of(size_t left) {
    return left < PREFETCH_BATCH ? left : PREFETCH_BATCH;
}

static inline bool heap_ready(heap *h) {
    return h->reserve_full || heap_refill_reserve(h);
}

static inline size_t heap_rounded(size_t size) {
    return (size + HEAP_GRAIN - 1) & ~(size_t)(HEAP_GRAIN - 1);
}

static inline size_t round_up_to_lines(size_t size) {
    return (size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
}

/* Cannot fail; size is from 1 to HEAP_SMALL_MAX. If size is a multiple of CACHE_LINE, the block is aligned to
 * a cache line. */
static inline void *alloc_reserved(heap *h, size_t size) {
    size = heap_rounded(size);
    heap_block *block = h->small[size / HEAP_GRAIN];
    h->bytes += size;
    h->taken += size;
    if (!block)
        return heap_carve(h, size);
    asan_unpoison(block, size);
    h->small[size / HEAP_GRAIN] = block->next;
    prefetch_lines(block->next, 2);
    return block;
}

/* Any size above 0. NULL on failure. Success counts as a heap_ready. */
static inline void *try_alloc(heap *h, size_t size) {
    if (!heap_ready(h))
        return NULL;
    return size <= HEAP_SMALL_MAX ? alloc_reserved(h, size) : try_alloc_large(h, size);
}

/* Frees memory from alloc_reserved or try_alloc. `size` must be the size that was asked for. */
static inline void heap_free(heap *h, void *memory, size_t size) {
    if (size > HEAP_SMALL_MAX) {
        heap_free_large(h, memory, size);
        return;
    }
    size = heap_rounded(size);
    heap_block *block = memory;
    block->next = h->small[size / HEAP_GRAIN];
    h->small[size / HEAP_GRAIN] = block;
    h->bytes -= size;
    asan_poison(block, size);
}

#endif
