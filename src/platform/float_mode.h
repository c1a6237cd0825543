/* A thread's floating-point mode: its rounding, its handling of subnormal numbers, and its traps.
 *
 * Results are bit-identical only in the default mode, and a host may have set another without knowing it, as
 * loading a library built with -ffast-math does. Reading the mode is quick. Setting it is slow, and seldom
 * needed. */
#ifndef WEFT_PLATFORM_FLOAT_MODE_H
#define WEFT_PLATFORM_FLOAT_MODE_H

#include <stdbool.h>
#include <stdint.h>

#if defined(__x86_64__) || defined(__aarch64__)
typedef uint64_t float_mode;

#ifdef __x86_64__
/* A mode is the x87 control word, above the control bits of MXCSR. */
#define FLOAT_MODE_DEFAULT ((float_mode)0x037F << 32 | 0x1F80)
enum { X86_EXCEPTION_FLAGS = 0x3F };

/* Windows starts a thread with 53 bits of x87 precision, mingw-w64 gives the first one 64, and neither lets a
 * program change that. So there the precision is no part of a mode: it reads as 64 bits, and is never set. */
#ifdef _WIN32
enum { X87_FIXED_BITS = 0x0300 };
#else
enum { X87_FIXED_BITS = 0 };
#endif

static inline float_mode float_mode_get(void) {
    uint32_t sse;
    uint16_t x87;
    __asm__ volatile("stmxcsr %0\n\tfnstcw %1" : "=m"(sse), "=m"(x87));
    return (float_mode)(x87 | X87_FIXED_BITS) << 32 | (sse & ~(uint32_t)X86_EXCEPTION_FLAGS);
}

/* Keeps the exception flags, unless the new mode unmasks one that the x87 has raised: that would trap. */
static inline void float_mode_set(float_mode mode) {
    uint32_t sse;
    uint16_t x87;
    __asm__ volatile("stmxcsr %0\n\tfnstsw %1" : "=m"(sse), "=m"(x87));
    if (x87 & ~(mode >> 32) & X86_EXCEPTION_FLAGS)
        __asm__ volatile("fnclex");
    sse = (sse & X86_EXCEPTION_FLAGS) | (uint32_t)mode;
    __asm__ volatile("fnstcw %0" : "=m"(x87));
    x87 = (uint16_t)((x87 & X87_FIXED_BITS) | (mode >> 32 & ~(float_mode)X87_FIXED_BITS));
    __asm__ volatile("ldmxcsr %0\n\tfldcw %1" : : "m"(sse), "m"(x87) : "memory");
}
#else
/* A mode is FPCR. */
#define FLOAT_MODE_DEFAULT ((float_mode)0)

static inline float_mode float_mode_get(void) {
    float_mode mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}

static inline void float_mode_set(float_mode mode) {
    __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory");
}
#endif

static inline bool float_mode_is_default(float_mode mode) {
    return mode == FLOAT_MODE_DEFAULT;
}

static inline void float_mode_set_default(void) {
    float_mode_set(FLOAT_MODE_DEFAULT);
}
#elif defined(__wasm__)
/* WebAssembly has no mode but the default. */
typedef uint8_t float_mode;

static inline float_mode float_mode_get(void) {
    return 0;
}

static inline void float_mode_set(float_mode mode) {
    (void)mode;
}

static inline bool float_mode_is_default(float_mode mode) {
    (void)mode;
    return true;
}

static inline void float_mode_set_default(void) {}
#else
#include <fenv.h>

typedef fenv_t float_mode;

static inline float_mode float_mode_get(void) {
    float_mode mode;
    (void)fegetenv(&mode);
    return mode;
}

static inline void float_mode_set(float_mode mode) {
    (void)fesetenv(&mode);
}

/* C gives no way to compare two environments, so the default is always set. */
static inline bool float_mode_is_default(float_mode mode) {
    (void)mode;
    return false;
}

static inline void float_mode_set_default(void) {
    (void)fesetenv(FE_DFL_ENV);
}
#endif

/* Sets the default mode, and returns the one that it found. */
static inline float_mode float_mode_reset(void) {
    float_mode found = float_mode_get();
    if (__builtin_expect(!float_mode_is_default(found), false))
        float_mode_set_default();
    return found;
}

/* Undoes float_mode_reset. The mode must be the default.
 *
 * A compiler does not know that arithmetic depends on the mode. If the compiler could tell that this branch
 * goes the same way as the one in float_mode_reset, it would copy the code between them, and hoist the
 * copies' arithmetic above both. `volatile` prevents that. */
static inline void float_mode_restore(const volatile float_mode *found) {
    float_mode mode = *found;
    if (__builtin_expect(!float_mode_is_default(mode), false))
        float_mode_set(mode);
}

/* The rest of the scope runs in the default mode. A script may wait within the scope, since the guard is a
 * local and a fiber keeps its own mode. Leaving the scope does not read the mode. The game's code may change
 * the mode, so follow each call of it with float_mode_reset. */
#define DEFAULT_FLOAT_MODE                                                                        \
    __attribute__((cleanup(float_mode_restore), unused)) const volatile float_mode callers_mode = \
        float_mode_reset()

/* The job starts in the default mode, and the caller's mode is restored afterwards. */
static inline void float_mode_run_job(void (*job)(void *data), void *data) {
    DEFAULT_FLOAT_MODE;
    job(data);
    float_mode_reset();
}

#endif
