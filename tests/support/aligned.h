/* Aligned memory from the C library. On Windows, free() cannot release such memory. */
#ifndef WEFT_TESTS_ALIGNED_H
#define WEFT_TESTS_ALIGNED_H

#include <stdlib.h>

#ifdef _WIN32
#include <malloc.h>

static inline void *allocate_aligned(size_t size, size_t alignment) {
    return _aligned_malloc(size, alignment);
}

static inline void free_aligned(void *memory) {
    _aligned_free(memory);
}
#else
static inline void *allocate_aligned(size_t size, size_t alignment) {
    void *memory = NULL;
    return posix_memalign(&memory, alignment < sizeof memory ? sizeof memory : alignment, size) ? NULL
                                                                                                : memory;
}

static inline void free_aligned(void *memory) {
    free(memory);
}
#endif

#endif
