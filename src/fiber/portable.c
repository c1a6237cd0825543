/* A fortified longjmp aborts when it lands on another stack. */
#undef _FORTIFY_SOURCE
#include "fiber/portable.h"

#include "fiber/fiber.h"

#include <fenv.h>
#include <ucontext.h>

/* Lies at the top of the stack, and so in every image. */
typedef struct portable_context {
    _Alignas(FIBER_IMAGE_ALIGNMENT) jmp_buf registers;
} portable_context;

static portable_context *context_of(const fiber_stack *s) {
    return (portable_context *)s->top - 1;
}

static void restore_rounding(int mode) {
    if (fegetround() != mode)
        (void)fesetround(mode);
}

/* Its caller's whole frame lies above its own. */
__attribute__((noinline, no_sanitize_address)) static _Noreturn void jump_to_host(fiber_stack *s) {
    unsigned char *frame = __builtin_frame_address(0);
    s->low = frame - (uintptr_t)frame % FIBER_IMAGE_ALIGNMENT;
    _longjmp(s->host, 1);
}

void portable_leave(fiber_stack *s) {
    volatile int mode = fegetround();
    if (!_setjmp(context_of(s)->registers))
        jump_to_host(s);
    restore_rounding(mode);
}

/* Every fiber starts from this one frame, which every image preserves. makecontext passes only ints. */
__attribute__((no_sanitize_address)) static void root(unsigned high, unsigned low) {
    fiber_stack *volatile s = (fiber_stack *)((uintptr_t)high << 32 | low);
    if (!_setjmp(s->root))
        jump_to_host(s);
    s->entry(s->task);
    fiber_exit(s);
}

bool portable_open(fiber_stack *s) {
    ucontext_t context;
    if (getcontext(&context) != 0)
        return false;
    context.uc_stack = (stack_t){.ss_sp = s->bottom, .ss_size = s->size - sizeof(portable_context)};
    context.uc_link = NULL;
    makecontext(&context, (void (*)(void))root, 2, (unsigned)((uintptr_t)s >> 32), (unsigned)(uintptr_t)s);
    if (_setjmp(s->host))
        return true;
    (void)setcontext(&context);
    return false;
}

void portable_run(fiber_stack *s, bool starting) {
    volatile int mode = fegetround();
    if (!_setjmp(s->host))
        _longjmp(starting ? s->root : context_of(s)->registers, 1);
    restore_rounding(mode);
}
