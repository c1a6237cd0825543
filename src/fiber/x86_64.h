/* The switch under the System V x86-64 ABI. */
#ifndef WEFT_FIBER_X86_64_H
#define WEFT_FIBER_X86_64_H

#include "fiber/stack.h"

/* The x87 control word, above the control bits of MXCSR. */
typedef uint64_t float_mode;

typedef struct assembly_frame {
    float_mode mode;
    fiber_stack *stack;              /* rbx. These three have this meaning only at a fiber's start. */
    void (*entry)(fiber_task *task); /* r12 */
    fiber_task *task;                /* r13 */
    uint64_t r14, r15, rbp;
    void (*pc)(void);
} assembly_frame;

enum { MXCSR_EXCEPTION_FLAGS = 0x3F };

static inline float_mode float_mode_get(void) {
    uint32_t sse;
    uint16_t x87;
    __asm__ volatile("stmxcsr %0\n\tfnstcw %1" : "=m"(sse), "=m"(x87));
    return (float_mode)x87 << 32 | (sse & ~(uint32_t)MXCSR_EXCEPTION_FLAGS);
}

static inline void float_mode_set(float_mode mode) {
    uint32_t sse = (uint32_t)mode;
    uint16_t x87 = (uint16_t)(mode >> 32);
    __asm__ volatile("ldmxcsr %0\n\tfldcw %1" : : "m"(sse), "m"(x87) : "memory");
}

#ifdef __AVX512F__
#define AVX512_REGISTERS                                                                                 \
    , "xmm16", "xmm17", "xmm18", "xmm19", "xmm20", "xmm21", "xmm22", "xmm23", "xmm24", "xmm25", "xmm26", \
        "xmm27", "xmm28", "xmm29", "xmm30", "xmm31", "k0", "k1", "k2", "k3", "k4", "k5", "k6", "k7"
#else
#define AVX512_REGISTERS
#endif

/* Pushes nothing on the host's stack, so its red zone is safe. rdi is s again on the way back. */
__attribute__((always_inline)) static inline void assembly_enter(fiber_stack *s) {
    __asm__ volatile("lea 1f(%%rip), %%rax\n\t"
                     "mov %%rax, (%%rdi)\n\t"
                     "mov %%rsp, %c[sp](%%rdi)\n\t"
                     "mov %%rbp, %c[fp](%%rdi)\n\t"
                     "mov %c[low](%%rdi), %%rsp\n\t"
                     "pop %%rax\n\t"
                     "pop %%rbx\n\t"
                     "pop %%r12\n\t"
                     "pop %%r13\n\t"
                     "pop %%r14\n\t"
                     "pop %%r15\n\t"
                     "pop %%rbp\n\t"
                     "ret\n"
                     "1:\n\t"
                     "mov %%rsp, %c[low](%%rdi)\n\t"
                     "mov %c[sp](%%rdi), %%rsp\n\t"
                     "mov %c[fp](%%rdi), %%rbp"
                     :
                     : "D"(s), [sp] "i"(offsetof(fiber_stack, host_sp)),
                       [fp] "i"(offsetof(fiber_stack, host_fp)), [low] "i"(offsetof(fiber_stack, low))
                     : "memory", "cc", "rax", "rbx", "rcx", "rdx", "rsi", "r8", "r9", "r10", "r11", "r12",
                       "r13", "r14", "r15", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7",
                       "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15", "st", "st(1)",
                       "st(2)", "st(3)", "st(4)", "st(5)", "st(6)", "st(7)" AVX512_REGISTERS);
}

/* The fiber's side, which assembly.c assembles. */
#define ASSEMBLY_LEAVE                                   \
    ".irp register, rbp, r15, r14, r13, r12, rbx, rax\n" \
    "push %\\register\n"                                 \
    ".cfi_adjust_cfa_offset 8\n"                         \
    ".endr\n"                                            \
    "jmp *(%rdi)\n"

#define ASSEMBLY_ROOT      \
    ".cfi_undefined rip\n" \
    "mov %r13, %rdi\n"     \
    "call *%r12\n"         \
    "mov %rbx, %rdi\n"     \
    "call fiber_exit\n"    \
    "ud2\n"

#endif
