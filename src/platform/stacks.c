#include "platform/stacks.h"

#include <stdint.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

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

void os_hold_signals(os_signal_mask *before) {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before->native);
}

void os_release_signals(const os_signal_mask *before) {
    pthread_sigmask(SIG_SETMASK, &before->native, NULL);
}
