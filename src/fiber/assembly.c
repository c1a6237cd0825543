#include "fiber/assembly.h"

#if FIBER_HAS_ASSEMBLY
_Static_assert(offsetof(fiber_stack, host_pc) == 0 && offsetof(fiber_stack, host_sp) == 8 &&
                   offsetof(fiber_stack, host_fp) == 16 && offsetof(fiber_stack, low) == 24,
               "the assembly has these offsets");
_Static_assert(sizeof(assembly_frame) % 16 == 0, "a frame keeps the stack aligned");

#ifndef ASSEMBLY_FUNCTION
#define ASSEMBLY_FUNCTION(name, body)                                                                 \
    __asm__(".pushsection .text\n.p2align 4\n.globl " name "\n.hidden " name "\n.type " name          \
            ", %function\n" name ":\n.cfi_startproc\n" body ".cfi_endproc\n.size " name ", . - " name \
            "\n.popsection")
#endif

ASSEMBLY_FUNCTION("assembly_resume", ASSEMBLY_RESUME);
ASSEMBLY_FUNCTION("assembly_leave", ASSEMBLY_LEAVE);

/* fiber_root declares that it has no caller. So a backtrace ends here, and a C++ exception that a script does
 * not catch terminates the program instead of unwinding the scheduler. A fiber starts by returning to
 * fiber_root, past a nop, because an unwinder looks up the byte before a return address. */
void fiber_root(void);
ASSEMBLY_FUNCTION("fiber_root", ASSEMBLY_ROOT);

void assembly_prepare(fiber_stack *s) {
    s->low = s->top - sizeof(assembly_frame);
    *assembly_frame_of(s) = (assembly_frame){.mode = float_mode_get(),
                                             .stack = s,
                                             .entry = s->entry,
                                             .task = s->task,
                                             .pc = (uintptr_t)fiber_root + ASSEMBLY_NOP_SIZE};
}
#endif
