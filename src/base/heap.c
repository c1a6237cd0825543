#include "base/heap.h"

#include "platform/os.h"

enum {
    SLAB_MIN = 256 * 1024,
    RUNS_IN_HEAP = 256,               /* A run is at most 1/256 of all slabs, so unused ends add little. */
    IDLE_LARGE_MIN = 4 * 1024 * 1024, /* Idle large blocks may total this many bytes more than are in use. */
};

struct heap_slab {
    _Alignas(CACHE_LINE) heap_slab *next;
    size_t size;
};

struct heap_large {
    heap_large *next;
    size_t size;
};

void heap_open(heap *h, weft_allocator allocator) {
    *h = (heap){.allocator = allocator.allocate ? allocator : os_allocator()};
}

void *system_alloc(heap *h, size_t size, size_t alignment) {
    return h->allocator.allocate(h->allocator.user, size, alignment);
}

void system_free(heap *h, void *memory, size_t size) {
    if (!memory)
        return;
    asan_unpoison(memory, size);
    h->allocator.release(h->allocator.user, memory, size);
}

void heap_close(heap *h) {
    while (h->slabs) {
        heap_slab *slab = h->slabs;
        h->slabs = slab->next;
        system_free(h, slab, slab->size);
    }
    for (size_t i = 0; i < HEAP_LARGE_CLASSES; i++) {
        while (h->large[i]) {
            heap_large *block = h->large[i];
            h->large[i] = block->next;
            system_free(h, block, block->size);
        }
    }
}

void heap_enable_fault_injection(heap *h) {
    h->fault_injection = true;
    h->reserve_full = false;
    h->taken = 0;
}

static bool ask_allocator(heap *h) {
    if (h->taken > h->most_taken)
        h->most_taken = h->taken;
    h->taken = 0;
    void *memory = system_alloc(h, HEAP_GRAIN, HEAP_GRAIN);
    system_free(h, memory, HEAP_GRAIN);
    return memory != NULL;
}

bool heap_refill_reserve(heap *h) {
    if (h->fault_injection && !ask_allocator(h))
        return false;
    if (!h->spare) {
        size_t size = h->slab_bytes < OS_HUGE_PAGE ? SLAB_MIN : OS_HUGE_PAGE;
        heap_slab *slab = system_alloc(h, size, CACHE_LINE);
        if (!slab)
            return false;
        *slab = (heap_slab){.next = h->slabs, .size = size};
        asan_poison(slab + 1, size - sizeof *slab);
        h->slabs = h->spare = slab;
        h->slab_bytes += size;
    }
    h->reserve_full = !h->fault_injection;
    return true;
}

/* Whole lines come from the top of the slab and the rest from the bottom, so neither needs padding. */
static heap_run cut_run(heap *h, size_t size) {
    if ((size_t)(h->high - h->low) < size) {
        h->low = (unsigned char *)(h->spare + 1);
        h->high = (unsigned char *)h->spare + h->spare->size;
        h->spare = NULL;
        h->reserve_full = false;
    }
    /* Once the spare slab is in use, a run is a single block, so that the reserve lasts for the unit of
     * work. */
    size_t left = (size_t)(h->high - h->low), wanted = h->spare ? h->slab_bytes / RUNS_IN_HEAP : 0;
    wanted = wanted < left ? wanted : left;
    size_t bytes = wanted > size ? wanted - wanted % size : size;
    if (size % CACHE_LINE == 0) {
        h->high -= bytes;
        return (heap_run){h->high, h->high + bytes};
    }
    h->low += bytes;
    return (heap_run){h->low - bytes, h->low};
}

/* Blocks of one size come from one run, so that a walk over objects of one type touches few pages. */
void *heap_carve(heap *h, size_t size) {
    heap_run *run = &h->runs[size / HEAP_GRAIN];
    if (run->next == run->end)
        *run = cut_run(h, size);
    unsigned char *block = run->next;
    run->next += size;
    asan_unpoison(block, size);
    return block;
}

/* Rounds size up to a quarter step between two powers of two, and returns that step's number. */
static size_t large_class(size_t *size) {
    size_t shift = (size_t)(61 - __builtin_clzll(*size - 1));
    size_t quarters = ((*size - 1) >> shift) + 1;
    *size = quarters << shift;
    return shift * 4 + quarters - 5;
}

void *try_alloc_large(heap *h, size_t size) {
    if (size > (size_t)1 << 46)
        return NULL;
    size_t rounded = size;
    heap_large **idle = &h->large[large_class(&rounded)];
    heap_large *block = *idle;
    if (block) {
        *idle = block->next;
        h->idle_large_bytes -= rounded;
        asan_unpoison(block, size);
    } else {
        block = system_alloc(h, rounded, CACHE_LINE);
    }
    if (block)
        h->bytes += rounded;
    return block;
}

void heap_free_large(heap *h, void *memory, size_t size) {
    heap_large **idle = &h->large[large_class(&size)];
    h->bytes -= size;
    if (h->idle_large_bytes + size > IDLE_LARGE_MIN + h->bytes) {
        system_free(h, memory, size);
        return;
    }
    heap_large *block = memory;
    *block = (heap_large){.next = *idle, .size = size};
    asan_poison(block + 1, size - sizeof *block);
    *idle = block;
    h->idle_large_bytes += size;
}
