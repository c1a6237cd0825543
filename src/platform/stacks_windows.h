/* The part of stacks.h that is Windows's own. */
#ifndef WEFT_PLATFORM_STACKS_WINDOWS_H
#define WEFT_PLATFORM_STACKS_WINDOWS_H

#include <setjmp.h>
#include <stdbool.h>
#include <stdint.h>

enum { WINDOWS_PAGE = 4096 };

/* The fields of a thread's environment block that describe the current stack. Exceptions, longjmp and
 * __chkstk all rely on them, so they must change whenever the stack does. */
typedef struct os_stack_limits {
    uintptr_t handlers;     /* ExceptionList. Wine chains frames there, and Windows on x64 does not. */
    uintptr_t base;         /* StackBase: above every frame. */
    uintptr_t limit;        /* StackLimit: the lowest byte that needs no probe. */
    uintptr_t deallocation; /* DeallocationStack: a guard page near it means an overflow, and not growth. */
} os_stack_limits;

static inline os_stack_limits os_stack_limits_get(void) {
    os_stack_limits now;
    __asm__ volatile("mov %%gs:0, %0\n\tmov %%gs:8, %1\n\tmov %%gs:16, %2\n\tmov %%gs:0x1478, %3"
                     : "=r"(now.handlers), "=r"(now.base), "=r"(now.limit), "=r"(now.deallocation));
    return now;
}

static inline void os_stack_limits_set(os_stack_limits to) {
    __asm__ volatile("mov %0, %%gs:0\n\tmov %1, %%gs:8\n\tmov %2, %%gs:16\n\tmov %3, %%gs:0x1478"
                     :
                     : "r"(to.handlers), "r"(to.base), "r"(to.limit), "r"(to.deallocation)
                     : "memory");
}

/* The limits of a stack from os_stack_map, which has a page of zeros above its top. `deallocation` is three
 * pages below the bottom: too few for the system to grow the stack, and enough to raise the overflow
 * exception. */
static inline os_stack_limits os_stack_limits_of(const unsigned char *bottom, const unsigned char *top) {
    return (os_stack_limits){.handlers = UINTPTR_MAX,
                             .base = (uintptr_t)top + WINDOWS_PAGE,
                             .limit = (uintptr_t)bottom,
                             .deallocation = (uintptr_t)bottom - 3 * WINDOWS_PAGE};
}

/* Goes in the assembly of a stack's outermost function. An exception that gets so far then meets the
 * process's filter, as on a thread's own stack: C++ terminates, and a crash reporter is called. */
#define OS_OUTERMOST_HANDLER ".seh_handler os_unhandled_exception, @except\n"

typedef struct os_jump_target {
    jmp_buf native;
    os_stack_limits limits;
} os_jump_target;

static inline jmp_buf *os_jump_prepare(os_jump_target *target) {
    target->limits = os_stack_limits_get();
    return &target->native;
}

_Noreturn void os_jump(os_jump_target *target);

/* longjmp unwinds only if setjmp was given a frame. */
#define OS_SET_JUMP(target) _setjmp(*os_jump_prepare(target), NULL)
#define OS_JUMP(target) os_jump(target)

/* No signal interrupts a thread here. */
enum { OS_JUMP_UNWINDS = true };

typedef struct os_signal_mask {
    char unused;
} os_signal_mask;

#endif
