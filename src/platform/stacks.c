#include "platform/stacks.h"

#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

#ifndef MAP_STACK
#define MAP_STACK 0
#endif

size_t os_page_size(void) {
    return (size_t)sysconf(_SC_PAGESIZE);
}

unsigned char *os_stack_map(size_t size, size_t guard) {
    unsigned char *start =
        mmap(NULL, guard + size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (start == MAP_FAILED)
        return NULL;
    if (mprotect(start + guard, size, PROT_READ | PROT_WRITE) == 0)
        return start + guard;
    os_stack_unmap(start + guard, size, guard);
    return NULL;
}

void os_stack_unmap(unsigned char *bottom, size_t size, size_t guard) {
    (void)munmap(bottom - guard, guard + size);
}

/* musl has no makecontext, and macOS deprecates it. The cleared registers end a walk of the frames. */
#if defined(__x86_64__) && !defined(__GLIBC__)
void os_stack_enter(unsigned char *bottom, size_t size, void (*entry)(void *argument), void *argument) {
    __asm__ volatile("mov %0, %%rsp\n\t"
                     "xor %%ebp, %%ebp\n\t"
                     "push %%rbp\n\t"
                     "jmp *%1"
                     :
                     : "c"((uintptr_t)(bottom + size) / 16 * 16), "a"(entry), "D"(argument)
                     : "memory");
}
#elif defined(__aarch64__) && !defined(__GLIBC__)
void os_stack_enter(unsigned char *bottom, size_t size, void (*entry)(void *argument), void *argument) {
    register void *x0 __asm__("x0") = argument;
    register uintptr_t x1 __asm__("x1") = (uintptr_t)(bottom + size) / 16 * 16;
    register void (*x16)(void *) __asm__("x16") = entry; /* A function's landing pad admits a jump by x16. */
    __asm__ volatile("mov sp, x1\n\t"
                     "mov x29, xzr\n\t"
                     "mov x30, xzr\n\t"
                     "br x16"
                     :
                     : "r"(x0), "r"(x1), "r"(x16)
                     : "memory");
}
#else
#include <ucontext.h>

typedef struct first_call {
    void (*entry)(void *argument);
    void *argument;
} first_call;

/* makecontext passes only ints. Neither of these two functions returns, so AddressSanitizer would never
 * unpoison their frames. */
__attribute__((no_sanitize_address)) static void begin(unsigned high, unsigned low) {
    const first_call *call = (const first_call *)((uintptr_t)high << 32 | low);
    call->entry(call->argument);
}

__attribute__((no_sanitize_address)) void os_stack_enter(unsigned char *bottom, size_t size,
                                                         void (*entry)(void *argument), void *argument) {
    first_call call = {entry, argument};
    ucontext_t context;
    if (getcontext(&context) != 0)
        return;
    context.uc_stack = (stack_t){.ss_sp = bottom, .ss_size = size};
    context.uc_link = NULL;
    makecontext(&context, (void (*)(void))begin, 2, (unsigned)((uintptr_t)&call >> 32),
                (unsigned)(uintptr_t)&call);
    (void)setcontext(&context);
}
#endif

void os_hold_signals(os_signal_mask *before) {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before->native);
}

void os_release_signals(const os_signal_mask *before) {
    pthread_sigmask(SIG_SETMASK, &before->native, NULL);
}
