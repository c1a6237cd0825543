#include "platform/os.h"

#include <malloc.h>
#include <stdio.h>
#include <windows.h>

/* From this size up, a block has pages of its own, so its alignment costs address space but no memory. */
enum { LARGE_BLOCK = 128 * 1024 };

static void *map_large(size_t size, size_t alignment) {
    unsigned char *start =
        size < SIZE_MAX - alignment ? VirtualAlloc(NULL, size + alignment, MEM_RESERVE, PAGE_NOACCESS) : NULL;
    if (!start)
        return NULL;
    void *block = VirtualAlloc(start + -(uintptr_t)start % alignment, size, MEM_COMMIT, PAGE_READWRITE);
    if (!block)
        (void)VirtualFree(start, 0, MEM_RELEASE);
    return block;
}

static void *allocate(void *user, size_t size, size_t alignment) {
    (void)user;
    return size >= LARGE_BLOCK ? map_large(size, alignment) : _aligned_malloc(size, alignment);
}

static void release(void *user, void *memory, size_t size) {
    (void)user;
    MEMORY_BASIC_INFORMATION region;
    if (size < LARGE_BLOCK)
        _aligned_free(memory);
    else if (VirtualQuery(memory, &region, sizeof region))
        (void)VirtualFree(region.AllocationBase, 0, MEM_RELEASE);
}

weft_allocator os_allocator(void) {
    return (weft_allocator){.allocate = allocate, .release = release};
}

/* A process that spans several groups of processors has no mask. */
int os_core_count(void) {
    DWORD_PTR own;
    DWORD_PTR all;
    if (GetProcessAffinityMask(GetCurrentProcess(), &own, &all) && own)
        return __builtin_popcountll(own);
    DWORD active = GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    return active ? (int)active : 1;
}

/* A game with a window has no console, so the debugger is told too. */
void os_print_line(const char *text) {
    (void)fprintf(stderr, "%s\n", text);
    (void)fflush(stderr);
    if (IsDebuggerPresent()) {
        OutputDebugStringA(text);
        OutputDebugStringA("\n");
    }
}
