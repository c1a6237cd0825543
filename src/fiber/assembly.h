/* The assembly back end. A fiber leaves by an ordinary call, which pushes an assembly_frame and jumps to the
 * host. The host enters by popping that frame and returning.
 *
 * A profiler's signal may unwind from any instruction. Inline assembly cannot know how the compiler describes
 * the frame round it, so the stack pointer changes only in assembly_resume and assembly_leave. Their unwind
 * information gives as their caller whichever side owns the stack at that instruction. The host reaches
 * assembly_resume by a jump, which the return predictor does not see. */
#ifndef WEFT_FIBER_ASSEMBLY_H
#define WEFT_FIBER_ASSEMBLY_H

#include "fiber/stack.h"

/* Mach-O has directives of its own, and puts an underscore before each name of C's. */
#ifdef __APPLE__
#define ASSEMBLY_NAME(name) "_" name
#define ASSEMBLY_LABEL(name) ".text\n.p2align 4\n.private_extern _" name "\n_" name ":\n"
#define ASSEMBLY_FUNCTION(name, body) __asm__(ASSEMBLY_LABEL(name) ".cfi_startproc\n" body ".cfi_endproc")
#else
#define ASSEMBLY_NAME(name) name
#endif

#if (defined(__ELF__) || defined(__APPLE__)) && defined(__x86_64__)
#define FIBER_HAS_ASSEMBLY 1
#include "fiber/x86_64.h"
#elif (defined(__ELF__) || defined(__APPLE__)) && defined(__aarch64__)
#define FIBER_HAS_ASSEMBLY 1
#include "fiber/aarch64.h"
#elif defined(_WIN32) && defined(__x86_64__)
#define FIBER_HAS_ASSEMBLY 1
#include "fiber/win64.h"
#else
#define FIBER_HAS_ASSEMBLY 0
#endif

#if FIBER_HAS_ASSEMBLY
void assembly_leave(fiber_stack *s);
/* Writes a frame that calls s->entry, and points s->low at it. */
void assembly_prepare(fiber_stack *s);

static inline assembly_frame *assembly_frame_of(const fiber_stack *s) {
    return (assembly_frame *)s->low;
}

/* Runs the fiber whose frame is at s->low until it leaves. Setting a mode is slow, and seldom needed. */
__attribute__((always_inline)) static inline void assembly_run(fiber_stack *s) {
    float_mode host = float_mode_get();
    if (__builtin_expect(assembly_frame_of(s)->mode != host, false))
        float_mode_set(assembly_frame_of(s)->mode);
    assembly_enter(s);
    float_mode fiber = float_mode_get();
    assembly_frame_of(s)->mode = fiber;
    if (__builtin_expect(fiber != host, false))
        float_mode_set(host);
}
#endif

#endif
