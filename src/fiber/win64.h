/* The switch under the Windows x64 ABI. Beyond what System V keeps, a function here keeps rsi, rdi and xmm6
 * to xmm15, and the thread's record of its stack's limits must follow the switch. */
#ifndef WEFT_FIBER_WIN64_H
#define WEFT_FIBER_WIN64_H

#include "fiber/stack.h"
#include "fiber/x86_64_registers.h"
#include "platform/float_mode.h"

typedef struct assembly_frame {
    uint64_t xmm[10][2];
    float_mode mode;
    fiber_stack *stack;              /* rbx. These three have this meaning only at a fiber's start. */
    void (*entry)(fiber_task *task); /* r12 */
    fiber_task *task;                /* r13 */
    uint64_t r14, r15, rsi, rdi, rbp;
    uintptr_t pc;
} assembly_frame;

/* rcx is s again on the way back. The host's limits are read each time, since the host's stack grows, and the
 * host may be another thread or a fiber. */
__attribute__((always_inline)) static inline void assembly_enter(fiber_stack *s) {
    os_stack_limits host = os_stack_limits_get();
    os_stack_limits_set(os_stack_limits_of(s->bottom, s->top));
    __asm__ volatile("lea 1f(%%rip), %%rax\n\t"
                     "mov %%rax, (%%rcx)\n\t"
                     "mov %%rsp, 8(%%rcx)\n\t"
                     "mov %%rbp, 16(%%rcx)\n\t"
                     "jmp assembly_resume\n"
                     "1:"
                     :
                     : "c"(s)
                     : "rdi", X86_64_CLOBBERS);
    os_stack_limits_set(host);
}

#define ASSEMBLY_FUNCTION(name, body) \
    __asm__(".text\n.p2align 4\n.globl " name "\n.seh_proc " name "\n" name ":\n" body ".seh_endproc")

#define ASSEMBLY_EACH_PUSHED ".irp register, rbp, rdi, rsi, r15, r14, r13, r12, rbx\n"
#define ASSEMBLY_EACH_XMM ".irp n, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n"

/* Windows can describe only a prologue, so assembly_resume has an empty prologue with the description of
 * assembly_leave's. */
#define ASSEMBLY_RESUME                                                               \
    ASSEMBLY_EACH_PUSHED                                                              \
    ".seh_pushreg %\\register\n"                                                      \
    ".endr\n"                                                                         \
    ".seh_stackalloc 168\n"                                                           \
    ".seh_endprologue\n"                                                              \
    "mov 24(%rcx), %rsp\n" ASSEMBLY_EACH_XMM "movaps 16 * (\\n - 6)(%rsp), %xmm\\n\n" \
    ".endr\n"                                                                         \
    "add $168, %rsp\n"                                                                \
    ".irp register, rbx, r12, r13, r14, r15, rsi, rdi, rbp\n"                         \
    "pop %\\register\n"                                                               \
    ".endr\n"                                                                         \
    "ret\n"

#define ASSEMBLY_LEAVE                                                              \
    ASSEMBLY_EACH_PUSHED                                                            \
    "push %\\register\n"                                                            \
    ".seh_pushreg %\\register\n"                                                    \
    ".endr\n"                                                                       \
    "sub $168, %rsp\n"                                                              \
    ".seh_stackalloc 168\n"                                                         \
    ".seh_endprologue\n" ASSEMBLY_EACH_XMM "movaps %xmm\\n, 16 * (\\n - 6)(%rsp)\n" \
    ".endr\n"                                                                       \
    "mov %rsp, 24(%rcx)\n"                                                          \
    "mov 16(%rcx), %rbp\n"                                                          \
    "mov 8(%rcx), %rsp\n"                                                           \
    "jmp *(%rcx)\n"

enum { ASSEMBLY_NOP_SIZE = 1 };

/* The root's return address is the zero above the stack's top. The 32 bytes are the callee's home space. */
#define ASSEMBLY_ROOT      \
    OS_OUTERMOST_HANDLER   \
    "nop\n"                \
    "sub $32, %rsp\n"      \
    ".seh_stackalloc 32\n" \
    ".seh_endprologue\n"   \
    "mov %r13, %rcx\n"     \
    "call *%r12\n"         \
    "mov %rbx, %rcx\n"     \
    "call fiber_exit\n"    \
    "ud2\n"

#endif
