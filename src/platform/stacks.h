/* Stacks other than the thread's own: their memory, and the system's way of jumping between them. */
#ifndef WEFT_PLATFORM_STACKS_H
#define WEFT_PLATFORM_STACKS_H

#include <setjmp.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>

size_t os_page_size(void);
/* Returns the lowest of `size` usable bytes, or NULL. Touching the `guard` bytes below them is a fault. Both
 * are whole pages. */
unsigned char *os_stack_map(size_t size, size_t guard);
void os_stack_unmap(unsigned char *bottom, size_t size, size_t guard);

/* Calls `entry` on the given stack. `entry` must never return, and this function returns only if it fails. No
 * unwinder can follow the switch, so hold signals first. */
void os_stack_enter(unsigned char *bottom, size_t size, void (*entry)(void *argument), void *argument);

#ifdef _WIN32
#include "platform/stacks_windows.h"
#else
typedef struct os_jump_target {
    jmp_buf native;
} os_jump_target;

/* As setjmp and longjmp, but across stacks, and leaving the signal mask alone. A fortified longjmp aborts
 * when it lands on another stack, so a file that jumps must begin with #undef _FORTIFY_SOURCE. */
#define OS_SET_JUMP(target) _setjmp((target)->native)
#define OS_JUMP(target) _longjmp((target)->native, 1)

/* Whether a signal handler may unwind from within OS_JUMP. On AArch64 that crashes, because glibc describes a
 * scrambled return address as a plain one. This is true only where a test has stepped through the jump. */
#if defined(__x86_64__) && defined(__GLIBC__)
enum { OS_JUMP_UNWINDS = true };
#else
enum { OS_JUMP_UNWINDS = false };
#endif

typedef struct os_signal_mask {
    sigset_t native;
} os_signal_mask;
#endif

/* Signals to this thread are blocked from the first call until the second. */
void os_hold_signals(os_signal_mask *before);
void os_release_signals(const os_signal_mask *before);

#endif
