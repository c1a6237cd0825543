/* The switch under the AArch64 procedure call standard. */
#ifndef WEFT_FIBER_AARCH64_H
#define WEFT_FIBER_AARCH64_H

#include "fiber/stack.h"

/* FPCR. */
typedef uint64_t float_mode;

typedef struct assembly_frame {
    float_mode mode;
    uint64_t padding;
    fiber_stack *stack;              /* x19. These three have this meaning only at a fiber's start. */
    void (*entry)(fiber_task *task); /* x20 */
    fiber_task *task;                /* x21 */
    uint64_t x22_to_x29[8];
    void (*pc)(void);
    double d8_to_d15[8];
} assembly_frame;

static inline float_mode float_mode_get(void) {
    float_mode mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}

static inline void float_mode_set(float_mode mode) {
    __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory");
}

#ifdef __ARM_FEATURE_SVE
#define SVE_REGISTERS \
    , "p0", "p1", "p2", "p3", "p4", "p5", "p6", "p7", "p8", "p9", "p10", "p11", "p12", "p13", "p14", "p15"
#else
#define SVE_REGISTERS
#endif

/* Moves a frame's registers in or out. */
#define ASSEMBLY_PAIRS(operation)                                                   \
    operation " x19, x20, [sp, #16]\n" operation " x21, x22, [sp, #32]\n" operation \
              " x23, x24, [sp, #48]\n" operation " x25, x26, [sp, #64]\n" operation \
              " x27, x28, [sp, #80]\n" operation " x29, x30, [sp, #96]\n" operation \
              " d8, d9, [sp, #112]\n" operation " d10, d11, [sp, #128]\n" operation \
              " d12, d13, [sp, #144]\n" operation " d14, d15, [sp, #160]\n"

/* x0 is s again on the way back. */
__attribute__((always_inline)) static inline void assembly_enter(fiber_stack *s) {
    register fiber_stack *x0 __asm__("x0") = s;
    __asm__ volatile("adr x1, 1f\n"
                     "str x1, [x0]\n"
                     "mov x1, sp\n"
                     "str x1, [x0, %[sp]]\n"
                     "str x29, [x0, %[fp]]\n"
                     "ldr x1, [x0, %[low]]\n"
                     "mov sp, x1\n" ASSEMBLY_PAIRS("ldp") "add sp, sp, #176\n"
                                                          "ret\n"
                                                          "1:\n"
                                                          "hint #36\n" /* bti j */
                                                          "mov x1, sp\n"
                                                          "str x1, [x0, %[low]]\n"
                                                          "ldr x1, [x0, %[sp]]\n"
                                                          "mov sp, x1\n"
                                                          "ldr x29, [x0, %[fp]]"
                     :
                     : "r"(x0), [sp] "i"(offsetof(fiber_stack, host_sp)),
                       [fp] "i"(offsetof(fiber_stack, host_fp)), [low] "i"(offsetof(fiber_stack, low))
                     : "memory", "cc", "x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11",
                       "x12", "x13", "x14", "x15", "x16", "x17", "x18", "x19", "x20", "x21", "x22", "x23",
                       "x24", "x25", "x26", "x27", "x28", "x30", "v0", "v1", "v2", "v3", "v4", "v5", "v6",
                       "v7", "v8", "v9", "v10", "v11", "v12", "v13", "v14", "v15", "v16", "v17", "v18", "v19",
                       "v20", "v21", "v22", "v23", "v24", "v25", "v26", "v27", "v28", "v29", "v30",
                       "v31" SVE_REGISTERS);
}

/* The fiber's side, which assembly.c assembles. */
#define ASSEMBLY_LEAVE                                                    \
    "hint #34\n" /* bti c */                                              \
    "sub sp, sp, #176\n"                                                  \
    ".cfi_adjust_cfa_offset 176\n" ASSEMBLY_PAIRS("stp") "ldr x1, [x0]\n" \
                                                         "br x1\n"

#define ASSEMBLY_ROOT      \
    ".cfi_undefined x30\n" \
    "mov x0, x21\n"        \
    "blr x20\n"            \
    "mov x0, x19\n"        \
    "bl fiber_exit\n"      \
    "brk #0\n"

#endif
