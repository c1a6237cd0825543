/* The switch under the AArch64 procedure call standard. */
#ifndef WEFT_FIBER_AARCH64_H
#define WEFT_FIBER_AARCH64_H

#include "fiber/stack.h"
#include "platform/float_mode.h"

typedef struct assembly_frame {
    float_mode mode;
    uint64_t padding;
    fiber_stack *stack;              /* x19. These three have this meaning only at a fiber's start. */
    void (*entry)(fiber_task *task); /* x20 */
    fiber_task *task;                /* x21 */
    uint64_t x22_to_x29[8];
    uintptr_t pc;
    double d8_to_d15[8];
} assembly_frame;

#ifdef __ARM_FEATURE_SVE
#define SVE_REGISTERS \
    , "p0", "p1", "p2", "p3", "p4", "p5", "p6", "p7", "p8", "p9", "p10", "p11", "p12", "p13", "p14", "p15"
#else
#define SVE_REGISTERS
#endif

/* Apple keeps x18 for the system, so no code changes it. */
#ifdef __APPLE__
#define PLATFORM_REGISTER
#else
#define PLATFORM_REGISTER , "x18"
#endif

/* x0 is s again on the way back. */
__attribute__((always_inline)) static inline void assembly_enter(fiber_stack *s) {
    register fiber_stack *x0 __asm__("x0") = s;
    __asm__ volatile("adr x30, 1f\n"
                     "b " ASSEMBLY_NAME("assembly_resume") "\n"
                                                           "1:\n"
                                                           "hint #36" /* bti j */
                     :
                     : "r"(x0)
                     : "memory", "cc", "x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11",
                       "x12", "x13", "x14", "x15", "x16", "x17", "x19", "x20", "x21", "x22", "x23", "x24",
                       "x25", "x26", "x27", "x28", "x30", "v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7",
                       "v8", "v9", "v10", "v11", "v12", "v13", "v14", "v15", "v16", "v17", "v18", "v19",
                       "v20", "v21", "v22", "v23", "v24", "v25", "v26", "v27", "v28", "v29", "v30",
                       "v31" PLATFORM_REGISTER SVE_REGISTERS);
}

/* clang-format off */
/* Applies `each` to a frame's pairs of registers, and their offsets. */
#define ASSEMBLY_PAIRS(each)                                                                \
    each("x19", "x20", "16") each("x21", "x22", "32") each("x23", "x24", "48")              \
    each("x25", "x26", "64") each("x27", "x28", "80") each("x29", "x30", "96")              \
    each("d8", "d9", "112") each("d10", "d11", "128") each("d12", "d13", "144")             \
    each("d14", "d15", "160")
#define PAIR_STORE(a, b, at) "stp " a ", " b ", [sp, #" at "]\n"
#define PAIR_LOAD(a, b, at) "ldp " a ", " b ", [sp, #" at "]\n"
#define PAIR_IS_IN_FRAME(a, b, at) ".cfi_offset " a ", " at " - 176\n.cfi_offset " b ", " at " - 168\n"
#define PAIR_IS_LIVE(a, b, at) ".cfi_restore " a "\n.cfi_restore " b "\n"

/* The host goes on at x30, as if it had made a call. */
#define ASSEMBLY_RESUME              \
    "hint #34\n" /* bti c */         \
    "mov x1, sp\n"                   \
    "stp x30, x1, [x0]\n"            \
    "str x29, [x0, #16]\n"           \
    "ldr x1, [x0, #24]\n"            \
    "mov sp, x1\n"                   \
    ".cfi_def_cfa_offset 176\n"      \
    ASSEMBLY_PAIRS(PAIR_IS_IN_FRAME) \
    ASSEMBLY_PAIRS(PAIR_LOAD)        \
    ASSEMBLY_PAIRS(PAIR_IS_LIVE)     \
    "add sp, sp, #176\n"             \
    ".cfi_def_cfa_offset 0\n"        \
    "ret\n"

#define ASSEMBLY_LEAVE               \
    "hint #34\n" /* bti c */         \
    "sub sp, sp, #176\n"             \
    ".cfi_def_cfa_offset 176\n"      \
    ASSEMBLY_PAIRS(PAIR_STORE)       \
    ASSEMBLY_PAIRS(PAIR_IS_IN_FRAME) \
    "mov x1, sp\n"                   \
    "str x1, [x0, #24]\n"            \
    "ldp x30, x1, [x0]\n"            \
    "ldr x29, [x0, #16]\n"           \
    "mov sp, x1\n"                   \
    ".cfi_def_cfa_offset 0\n"        \
    ASSEMBLY_PAIRS(PAIR_IS_LIVE)     \
    "br x30\n"
/* clang-format on */

enum { ASSEMBLY_NOP_SIZE = 4 };

#define ASSEMBLY_ROOT                      \
    ".cfi_undefined x30\n"                 \
    "nop\n"                                \
    "mov x0, x21\n"                        \
    "blr x20\n"                            \
    "mov x0, x19\n"                        \
    "bl " ASSEMBLY_NAME("fiber_exit") "\n" \
                                      "brk #0\n"

#endif
