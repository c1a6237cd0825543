/* The switch under the System V x86-64 ABI. */
#ifndef WEFT_FIBER_X86_64_H
#define WEFT_FIBER_X86_64_H

#include "fiber/stack.h"
#include "platform/float_mode.h"

typedef struct assembly_frame {
    float_mode mode;
    fiber_stack *stack;              /* rbx. These three have this meaning only at a fiber's start. */
    void (*entry)(fiber_task *task); /* r12 */
    fiber_task *task;                /* r13 */
    uint64_t r14, r15, rbp;
    uintptr_t pc;
} assembly_frame;

#ifdef __AVX512F__
#define AVX512_REGISTERS                                                                                 \
    , "xmm16", "xmm17", "xmm18", "xmm19", "xmm20", "xmm21", "xmm22", "xmm23", "xmm24", "xmm25", "xmm26", \
        "xmm27", "xmm28", "xmm29", "xmm30", "xmm31", "k0", "k1", "k2", "k3", "k4", "k5", "k6", "k7"
#else
#define AVX512_REGISTERS
#endif

#ifdef __APX_F__
#define APX_REGISTERS                                                                                   \
    , "r16", "r17", "r18", "r19", "r20", "r21", "r22", "r23", "r24", "r25", "r26", "r27", "r28", "r29", \
        "r30", "r31"
#else
#define APX_REGISTERS
#endif

/* Pushes nothing on the host's stack, so its red zone is safe. rdi is s again on the way back. */
__attribute__((always_inline)) static inline void assembly_enter(fiber_stack *s) {
    __asm__ volatile("lea 1f(%%rip), %%rax\n\t"
                     "jmp assembly_resume\n"
                     "1:"
                     :
                     : "D"(s)
                     : "memory", "cc", "rax", "rbx", "rcx", "rdx", "rsi", "r8", "r9", "r10", "r11", "r12",
                       "r13", "r14", "r15", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7",
                       "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15", "st", "st(1)",
                       "st(2)", "st(3)", "st(4)", "st(5)", "st(6)", "st(7)" AVX512_REGISTERS APX_REGISTERS);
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

#define ASSEMBLY_ROOT      \
    ".cfi_undefined rip\n" \
    "nop\n"                \
    "mov %r13, %rdi\n"     \
    "call *%r12\n"         \
    "mov %rbx, %rdi\n"     \
    "call fiber_exit\n"    \
    "ud2\n"

#endif
