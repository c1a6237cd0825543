/* A fortified longjmp aborts when it lands on another stack. */
#undef _FORTIFY_SOURCE
#include "fiber/portable.h"

#include "fiber/fiber.h"
#include "platform/float_mode.h"

/* Lies at the top of the stack, and so in every image. */
typedef struct portable_context {
    _Alignas(FIBER_IMAGE_ALIGNMENT) os_jump_target registers;
} portable_context;

static portable_context *context_of(const fiber_stack *s) {
    return (portable_context *)s->top - 1;
}

static void take_off(fiber_stack *s) {
    if (!OS_JUMP_UNWINDS)
        os_hold_signals(&s->signal_mask);
}

static void land(const fiber_stack *s) {
    if (!OS_JUMP_UNWINDS)
        os_release_signals(&s->signal_mask);
}

static void resume_mode(float_mode mode) {
    float_mode_reset();
    float_mode_restore(&mode);
}

/* Not inlined, so the caller's whole frame lies above this function's frame. */
__attribute__((noinline, no_sanitize_address)) static _Noreturn void jump_to_host(fiber_stack *s) {
    unsigned char *frame = __builtin_frame_address(0);
    s->low = frame - (uintptr_t)frame % FIBER_IMAGE_ALIGNMENT;
    OS_JUMP(&s->host);
}

void portable_leave(fiber_stack *s) {
    volatile float_mode mode = float_mode_get();
    take_off(s);
    if (!OS_SET_JUMP(&context_of(s)->registers))
        jump_to_host(s);
    land(s);
    resume_mode(mode);
}

/* Every fiber starts from this one frame, which every image preserves. */
__attribute__((no_sanitize_address)) static void root(void *stack) {
    fiber_stack *volatile s = stack;
    if (!OS_SET_JUMP(&s->root))
        jump_to_host(s);
    land(s);
    s->entry(s->task);
    fiber_exit(s);
}

static bool enter_root(fiber_stack *s) {
    if (OS_SET_JUMP(&s->host))
        return true;
    os_stack_enter(s->bottom, s->size - sizeof(portable_context), root, s);
    return false;
}

bool portable_open(fiber_stack *s) {
    os_hold_signals(&s->signal_mask);
    bool entered = enter_root(s);
    os_release_signals(&s->signal_mask);
    return entered;
}

void portable_run(fiber_stack *s, bool starting) {
    volatile float_mode mode = float_mode_get();
    take_off(s);
    if (!OS_SET_JUMP(&s->host))
        OS_JUMP(starting ? &s->root : &context_of(s)->registers);
    land(s);
    resume_mode(mode);
}
