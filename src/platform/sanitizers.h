/* The sanitizers' run-time calls, as weak references: each is NULL unless the program links that sanitizer.
 * A sanitized game therefore works with a library that was built plainly. */
#ifndef WEFT_PLATFORM_SANITIZERS_H
#define WEFT_PLATFORM_SANITIZERS_H

#include <stddef.h>

#ifdef _WIN32
/* A weak reference cannot reach into a DLL, which is where a sanitizer would be. */
#define SANITIZER_CALL(result, name, parameters, symbol) static result(*const name) parameters = NULL
#elif defined(__APPLE__)
/* Apple's linker refuses a weak reference that no library defines. So sanitizers.c looks each one up. */
#ifndef SANITIZER_CALL
#define SANITIZER_CALL(result, name, parameters, symbol) extern result(*name) parameters
#endif
#else
#define SANITIZER_CALL(result, name, parameters, symbol) \
    result name parameters __asm__(symbol) __attribute__((weak))
#endif

SANITIZER_CALL(void, asan_shadow_mapping, (size_t * scale, size_t *offset), "__asan_get_shadow_mapping");
SANITIZER_CALL(void, asan_start_switch, (void **fake_stack, const void *bottom, size_t size),
               "__sanitizer_start_switch_fiber");
SANITIZER_CALL(void, asan_finish_switch, (void *fake_stack, const void **old_bottom, size_t *old_size),
               "__sanitizer_finish_switch_fiber");

SANITIZER_CALL(size_t, tsan_call_depth, (void), "__tsan_testonly_shadow_stack_current_size");
SANITIZER_CALL(void, tsan_enter_call, (void *caller), "__tsan_func_entry");
SANITIZER_CALL(void, tsan_leave_call, (void), "__tsan_func_exit");
SANITIZER_CALL(void, tsan_acquire, (const void *address), "__tsan_acquire");
SANITIZER_CALL(void, tsan_release, (const void *address), "__tsan_release");

/* These two act only in a library that was itself built with AddressSanitizer. */
#if defined(__SANITIZE_ADDRESS__)
#define ASAN_POISONS 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define ASAN_POISONS 1
#endif
#endif
#ifdef ASAN_POISONS
#include <sanitizer/asan_interface.h>
#define asan_poison(memory, size) __asan_poison_memory_region(memory, size)
#define asan_unpoison(memory, size) __asan_unpoison_memory_region(memory, size)
#else
#define asan_poison(memory, size) ((void)(memory), (void)(size))
#define asan_unpoison(memory, size) ((void)(memory), (void)(size))
#endif

#if defined(__SANITIZE_THREAD__)
#define TSAN_SEES_ATOMICS 1
#elif defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define TSAN_SEES_ATOMICS 1
#endif
#endif
#ifndef TSAN_SEES_ATOMICS
#define TSAN_SEES_ATOMICS 0
#endif

/* Call these two beside an atomic release or acquire, to tell a ThreadSanitizer that cannot see the library's
 * atomics. If the library itself is built with ThreadSanitizer they do nothing, so the real atomics are
 * checked. */
static inline void announce_release(const void *address) {
    if (!TSAN_SEES_ATOMICS && tsan_release)
        tsan_release(address);
}

static inline void announce_acquire(const void *address) {
    if (!TSAN_SEES_ATOMICS && tsan_acquire)
        tsan_acquire(address);
}

#endif
