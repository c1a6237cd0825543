/* The registers that a fiber may have changed when its host goes on, under either x86-64 ABI. */
#ifndef WEFT_FIBER_X86_64_REGISTERS_H
#define WEFT_FIBER_X86_64_REGISTERS_H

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

/* All but rsp, rbp, and rdi and rcx, one of which holds the first argument. */
#define X86_64_CLOBBERS                                                                                   \
    "memory", "cc", "rax", "rbx", "rdx", "rsi", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15",     \
        "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", \
        "xmm12", "xmm13", "xmm14", "xmm15", "st", "st(1)", "st(2)", "st(3)", "st(4)", "st(5)", "st(6)",   \
        "st(7)" AVX512_REGISTERS APX_REGISTERS

#endif
