/* The switch under the System V x86-64 ABI. */
#ifndef WEFT_FIBER_X86_64_H
#define WEFT_FIBER_X86_64_H

#include "fiber/stack.h"
#include "fiber/x86_64_registers.h"
#include "platform/float_mode.h"

typedef struct assembly_frame {
    float_mode mode;
    fiber_stack *stack;              /* rbx. These three have this meaning only at a fiber's start. */
    void (*entry)(fiber_task *task); /* r12 */
    fiber_task *task;                /* r13 */
    uint64_t r14, r15, rbp;
    uintptr_t pc;
} assembly_frame;

/* Pushes nothing on the host's stack, so its red zone is safe. rdi is s again on the way back. */
__attribute__((always_inline)) static inline void assembly_enter(fiber_stack *s) {
    __asm__ volatile("lea 1f(%%rip), %%rax\n\t"
                     "jmp " ASSEMBLY_NAME("assembly_resume") "\n"
                                                             "1:"
                     :
                     : "D"(s)
                     : "rcx", X86_64_CLOBBERS);
}

/* The caller is the host, which goes on at rax. */
#define ASSEMBLY_HOST_CALLS   \
    ".cfi_def_cfa_offset 0\n" \
    ".cfi_register rip, rax\n"

#define ASSEMBLY_RESUME                                  \
    ASSEMBLY_HOST_CALLS                                  \
    "mov %rax, (%rdi)\n"                                 \
    "mov %rsp, 8(%rdi)\n"                                \
    "mov %rbp, 16(%rdi)\n"                               \
    "mov 24(%rdi), %rsp\n"                               \
    ".cfi_def_cfa_offset 64\n"                           \
    ".cfi_offset rip, -8\n"                              \
    ".cfi_offset rbp, -16\n"                             \
    ".cfi_offset r15, -24\n"                             \
    ".cfi_offset r14, -32\n"                             \
    ".cfi_offset r13, -40\n"                             \
    ".cfi_offset r12, -48\n"                             \
    ".cfi_offset rbx, -56\n"                             \
    ".irp register, rax, rbx, r12, r13, r14, r15, rbp\n" \
    "pop %\\register\n"                                  \
    ".cfi_adjust_cfa_offset -8\n"                        \
    ".cfi_restore \\register\n"                          \
    ".endr\n"                                            \
    "ret\n"

#define ASSEMBLY_LEAVE                                   \
    ".irp register, rbp, r15, r14, r13, r12, rbx, rax\n" \
    "push %\\register\n"                                 \
    ".cfi_adjust_cfa_offset 8\n"                         \
    ".endr\n"                                            \
    ".cfi_offset rbp, -16\n"                             \
    "mov %rsp, 24(%rdi)\n"                               \
    "mov (%rdi), %rax\n"                                 \
    "mov 16(%rdi), %rbp\n"                               \
    "mov 8(%rdi), %rsp\n"                                \
    ".cfi_restore rbp\n" ASSEMBLY_HOST_CALLS "jmp *%rax\n"

enum { ASSEMBLY_NOP_SIZE = 1 };

#define ASSEMBLY_ROOT                        \
    ".cfi_undefined rip\n"                   \
    "nop\n"                                  \
    "mov %r13, %rdi\n"                       \
    "call *%r12\n"                           \
    "mov %rbx, %rdi\n"                       \
    "call " ASSEMBLY_NAME("fiber_exit") "\n" \
                                        "ud2\n"

#endif
