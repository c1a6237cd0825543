/* Fibers that take turns on one stack.
 *
 * A waiting fiber is its image: a copy of the part of the stack that it uses. An image always returns to the
 * same addresses, so it is plain bytes. An image may be cloned, resumed many times, dropped, and resumed from
 * another thread, though only on the stack that made it. A fiber may run fibers of another stack.
 *
 * Each fiber keeps its own floating-point mode, and starts with its host's.
 *
 * Speed rests on the processor's return predictor. A resumed fiber returns through calls that the fiber
 * before it made, which is predicted well as long as the host leaves no call of its own open in between. So
 * the host's side is inlined, and belongs in the scheduler's loop itself. */
#ifndef WEFT_FIBER_FIBER_H
#define WEFT_FIBER_FIBER_H

#include "fiber/assembly.h"
#include "fiber/stack.h"

#include <string.h>

enum {
    FIBER_IMAGE_ALIGNMENT = 16, /* An image's size is a multiple of this too. */
    /* A frame larger than this could step over the guard. The guard costs address space only. */
    FIBER_GUARD_SIZE = 16 * 1024 * 1024,
    FIBER_MIN_STACK_SIZE = 16 * 1024,
};

fiber_backend fiber_best_backend(void);

/* Rounds size up. Where there is no assembly, both back ends mean the portable one. */
bool fiber_stack_open(fiber_stack *s, size_t size, fiber_backend backend);
/* Does nothing to a stack that is zeroed, or that failed to open. */
void fiber_stack_close(fiber_stack *s);

/* Runs `entry` in a new fiber. Returns the size of the fiber's image if the fiber suspends, or 0 if it
 * ends. */
size_t fiber_start(fiber_stack *s, void (*entry)(fiber_task *task), fiber_task *task);

size_t fiber_resume_indirectly(fiber_stack *s, const unsigned char *image, size_t size);
void fiber_save_indirectly(fiber_stack *s, unsigned char *image);

#if FIBER_HAS_ASSEMBLY
__attribute__((always_inline)) static inline size_t fiber_run_directly(fiber_stack *s) {
    assembly_run(s);
    if (!s->ended)
        return (size_t)(s->top - s->low);
    s->ended = false;
    return 0;
}
#endif

/* Continues a copy of image, and returns as fiber_start does. The image is not read once the fiber runs. */
__attribute__((always_inline)) static inline size_t fiber_resume(fiber_stack *s, const unsigned char *image,
                                                                 size_t size) {
#if FIBER_HAS_ASSEMBLY
    if (__builtin_expect(s->direct, true)) {
        s->low = s->top - size;
        memcpy(s->low, image, size);
        return fiber_run_directly(s);
    }
#endif
    return fiber_resume_indirectly(s, image, size);
}

/* Must follow each start or resume that returned a size. NULL discards the fiber. */
static inline void fiber_save(fiber_stack *s, unsigned char *image) {
    if (__builtin_expect(!s->direct, false))
        fiber_save_indirectly(s, image);
    else if (image)
        memcpy(image, s->low, (size_t)(s->top - s->low));
}

static inline bool fiber_stack_holds(const fiber_stack *s, const void *address) {
    return (uintptr_t)address - (uintptr_t)s->bottom < s->size;
}

/* Called in the fiber. As a function's last act this is a tail call, which keeps that frame out of the
 * image. */
static inline void fiber_suspend(fiber_stack *s) {
    s->leave(s);
}

/* Called in the fiber: ends the fiber without unwinding. */
_Noreturn void fiber_exit(fiber_stack *s);

#endif
