/* WebAssembly can protect no memory, so a stack has no guard region. Below the stack is a margin with a known
 * pattern at the margin's top, which an overflow is likely to change. */
#include "platform/stacks_wasm.h"

#include "platform/os.h"

#include <emscripten/em_js.h>
#include <stdint.h>

enum { PAGE_SIZE = 4096, MARGIN = 64 * 1024, PATTERN_WORDS = 32 };

#define PATTERN UINT64_C(0x5AFE57AC4B0770E1)

size_t os_page_size(void) {
    return PAGE_SIZE;
}

/* -sSTACK_OVERFLOW_CHECK=2 adds its checks after the link, so only JavaScript can reach their limits. */
/* clang-format off */
EM_JS(bool, weft_stack_is_checked, (void), { return typeof ___set_stack_limits == "function"; })
EM_JS(void, weft_check_stack_within, (double bottom, double top), { ___set_stack_limits(top, bottom); })
/* clang-format on */

bool os_stacks_are_checked;

unsigned char *os_stack_map(size_t size, size_t guard) {
    (void)guard;
    os_stacks_are_checked = weft_stack_is_checked();
    unsigned char *start = os_allocator().allocate(NULL, MARGIN + size, PAGE_SIZE);
    if (!start)
        return NULL;
    uint64_t *pattern = (uint64_t *)(start + MARGIN) - PATTERN_WORDS;
    for (size_t i = 0; i < PATTERN_WORDS; i++)
        pattern[i] = PATTERN;
    return start + MARGIN;
}

void os_stack_unmap(unsigned char *bottom, size_t size, size_t guard) {
    (void)guard;
    os_allocator().release(NULL, bottom - MARGIN, MARGIN + size);
}

bool os_stack_is_intact(const unsigned char *bottom) {
    const uint64_t *pattern = (const uint64_t *)bottom - PATTERN_WORDS;
    uint64_t changes = 0;
    for (size_t i = 0; i < PATTERN_WORDS; i++)
        changes |= pattern[i] ^ PATTERN;
    return !changes;
}

_Noreturn void os_stack_overflow(void) {
    os_print_line("weft: a script has overflowed its stack; raise stack_size");
    __builtin_trap();
}
