#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* NOLINT: the C library's own switch for sched_getaffinity. */
#endif
#include "base/os.h"

#include <sched.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* A large world is walked at random, so it asks for huge pages to spare the address cache. */
static void *allocate(void *user, size_t size, size_t alignment) {
    (void)user;
    bool huge = size >= OS_HUGE_PAGE;
    void *memory = NULL;
    if (alignment < sizeof memory)
        alignment = sizeof memory;
    if (posix_memalign(&memory, huge ? OS_HUGE_PAGE : alignment, size) != 0)
        return NULL;
#ifdef MADV_HUGEPAGE
    if (huge)
        (void)madvise(memory, size, MADV_HUGEPAGE);
#endif
    return memory;
}

static void release(void *user, void *memory, size_t size) {
    (void)user;
    (void)size;
    free(memory);
}

weft_allocator os_allocator(void) {
    return (weft_allocator){.allocate = allocate, .release = release};
}

int os_core_count(void) {
#ifdef __linux__
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) == 0)
        return CPU_COUNT(&cores);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (int)online : 1;
}
