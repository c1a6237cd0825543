#include "platform/os.h"

#include "platform/linux_cores.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static size_t in_huge_pages(size_t size) {
    return (size + OS_HUGE_PAGE - 1) / OS_HUGE_PAGE * OS_HUGE_PAGE;
}

/* A large world is walked at random, so this asks for huge pages to reduce TLB misses. Memory that malloc has
 * used before is in small pages already, and would stay so. */
static void *map_huge(size_t size) {
    unsigned char *start =
        mmap(NULL, size + OS_HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return NULL;
    /* The highest place that is aligned, so that blocks mapped one below another join up. */
    size_t before = OS_HUGE_PAGE - (uintptr_t)start % OS_HUGE_PAGE;
    (void)munmap(start, before);
    if (before < OS_HUGE_PAGE)
        (void)munmap(start + before + size, OS_HUGE_PAGE - before);
#ifdef MADV_HUGEPAGE
    (void)madvise(start + before, size, MADV_HUGEPAGE);
#endif
    return start + before;
}

static void *allocate(void *user, size_t size, size_t alignment) {
    (void)user;
    if (size >= OS_HUGE_PAGE)
        return map_huge(in_huge_pages(size));
    void *memory = NULL;
    return posix_memalign(&memory, alignment < sizeof memory ? sizeof memory : alignment, size) ? NULL
                                                                                                : memory;
}

static void release(void *user, void *memory, size_t size) {
    (void)user;
    if (size >= OS_HUGE_PAGE)
        (void)munmap(memory, in_huge_pages(size));
    else
        free(memory);
}

weft_allocator os_allocator(void) {
    return (weft_allocator){.allocate = allocate, .release = release};
}

int os_core_count(void) {
#ifdef __linux__
    cpu_set_t cores;
    long count = linux_worker_cores(&cores) ? CPU_COUNT(&cores) : sysconf(_SC_NPROCESSORS_ONLN);
    int quota = linux_core_quota("");
    count = quota < count ? quota : count;
#else
    long count = sysconf(_SC_NPROCESSORS_ONLN);
#endif
    return count > 0 ? (int)count : 1;
}

void os_print_line(const char *text) {
    (void)fprintf(stderr, "%s\n", text);
}
