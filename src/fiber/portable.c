/* A fortified longjmp aborts when it lands on another stack. */
#undef _FORTIFY_SOURCE
#include "fiber/portable.h"

#include "fiber/fiber.h"
#include "platform/float_mode.h"

#include <ucontext.h>

/* A signal handler that unwinds from within longjmp may crash: on AArch64, glibc describes a scrambled return
 * address as a plain one. So signals wait during a jump, unless a test has stepped through that longjmp. */
#if defined(__x86_64__) && defined(__GLIBC__)
enum { LONGJMP_UNWINDS = true };
#else
enum { LONGJMP_UNWINDS = false };
#endif

/* Lies at the top of the stack, and so in every image. */
typedef struct portable_context {
    _Alignas(FIBER_IMAGE_ALIGNMENT) jmp_buf registers;
} portable_context;

static portable_context *context_of(const fiber_stack *s) {
    return (portable_context *)s->top - 1;
}

__attribute__((noinline)) static void hold_signals(fiber_stack *s) {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &s->signal_mask);
}

static void release_signals(const fiber_stack *s) {
    pthread_sigmask(SIG_SETMASK, &s->signal_mask, NULL);
}

static void take_off(fiber_stack *s) {
    if (!LONGJMP_UNWINDS)
        hold_signals(s);
}

static void land(const fiber_stack *s) {
    if (!LONGJMP_UNWINDS)
        release_signals(s);
}

static void resume_mode(float_mode mode) {
    float_mode_reset();
    float_mode_restore(&mode);
}

/* Its caller's whole frame lies above its own. */
__attribute__((noinline, no_sanitize_address)) static _Noreturn void jump_to_host(fiber_stack *s) {
    unsigned char *frame = __builtin_frame_address(0);
    s->low = frame - (uintptr_t)frame % FIBER_IMAGE_ALIGNMENT;
    _longjmp(s->host, 1);
}

void portable_leave(fiber_stack *s) {
    volatile float_mode mode = float_mode_get();
    take_off(s);
    if (!_setjmp(context_of(s)->registers))
        jump_to_host(s);
    land(s);
    resume_mode(mode);
}

/* Every fiber starts from this one frame, which every image preserves. makecontext passes only ints. */
__attribute__((no_sanitize_address)) static void root(unsigned high, unsigned low) {
    fiber_stack *volatile s = (fiber_stack *)((uintptr_t)high << 32 | low);
    if (!_setjmp(s->root))
        jump_to_host(s);
    land(s);
    s->entry(s->task);
    fiber_exit(s);
}

static bool enter_root(fiber_stack *s) {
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

/* Nor can setcontext be unwound. */
bool portable_open(fiber_stack *s) {
    hold_signals(s);
    bool entered = enter_root(s);
    release_signals(s);
    return entered;
}

void portable_run(fiber_stack *s, bool starting) {
    volatile float_mode mode = float_mode_get();
    take_off(s);
    if (!_setjmp(s->host))
        _longjmp(starting ? s->root : context_of(s)->registers, 1);
    land(s);
    resume_mode(mode);
}
