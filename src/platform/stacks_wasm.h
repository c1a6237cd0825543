/* The stack that a WebAssembly program keeps in its memory. The engine's own stack of calls is out of reach.
 */
#ifndef WEFT_PLATFORM_STACKS_WASM_H
#define WEFT_PLATFORM_STACKS_WASM_H

#include "platform/stacks.h"

#include <emscripten/em_macros.h>
#include <emscripten/stack.h>

typedef struct os_stack_place {
    unsigned char *bottom, *pointer, *top;
} os_stack_place;

/* Whether the program was linked with -sSTACK_OVERFLOW_CHECK=2. Known once a stack has been mapped. */
extern bool os_stacks_are_checked;
EM_IMPORT(weft_check_stack_within) void weft_check_stack_within(double bottom, double top);

/* These two are inlined, because a function with a frame moves the stack pointer, and then puts it back. */
__attribute__((always_inline)) static inline unsigned char *os_stack_pointer(void) {
    return (unsigned char *)emscripten_stack_get_current();
}

/* Later calls make their frames at `to`. The caller keeps its own. Returns the place that was in use. */
__attribute__((always_inline)) static inline os_stack_place os_stack_switch(os_stack_place to) {
    os_stack_place from = {(unsigned char *)emscripten_stack_get_end(), os_stack_pointer(),
                           (unsigned char *)emscripten_stack_get_base()};
    emscripten_stack_set_limits(to.top, to.bottom);
    if (os_stacks_are_checked)
        weft_check_stack_within((double)(uintptr_t)to.bottom, (double)(uintptr_t)to.top);
    __asm__ volatile(".globaltype __stack_pointer, i64\n\tlocal.get %0\n\tglobal.set __stack_pointer"
                     :
                     : "r"(to.pointer)
                     : "memory");
    return from;
}

/* Whether the bytes just below a mapped stack are as os_stack_map left them. */
bool os_stack_is_intact(const unsigned char *bottom);
/* Names the cause and traps, as a guard region would. */
_Noreturn void os_stack_overflow(void);

#endif
