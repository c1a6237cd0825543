#include "platform/os.h"

#include <emscripten/console.h>
#include <stdint.h>
#include <stdlib.h>

/* Emscripten's malloc wrongly succeeds for 2^53 bytes or more, which JavaScript cannot count. */
static void *allocate(void *user, size_t size, size_t alignment) {
    (void)user;
    if (size > UINT32_MAX)
        return NULL;
    void *memory = NULL;
    return posix_memalign(&memory, alignment < sizeof memory ? sizeof memory : alignment, size) ? NULL
                                                                                                : memory;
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
    return 1;
}

void os_print_line(const char *text) {
    emscripten_err(text);
}
