/* Threads, and the means by which they wait for each other. None of these structs may move while in use. */
#ifndef WEFT_PLATFORM_THREADS_H
#define WEFT_PLATFORM_THREADS_H

#include <stdbool.h>

#ifdef _WIN32
/* A HANDLE, an SRWLOCK and a CONDITION_VARIABLE are one pointer each. Using void * keeps the macros of
 * <windows.h> out of this header. */
typedef void *native_thread;
typedef void *native_mutex;
#else
#include <pthread.h>
#include <semaphore.h>

typedef pthread_t native_thread;
typedef pthread_mutex_t native_mutex;
#endif

typedef struct os_thread {
    native_thread id;
    const char *name;
    void (*run)(void *argument);
    void *argument;
} os_thread;

/* The thread leaves signals to the host's threads, except those that its own faults raise. Debuggers show
 * `name`, which has at most 15 bytes. The thread does not inherit a pin to one core. False if the system
 * gives no thread. */
bool os_thread_start(os_thread *thread, const char *name, void (*run)(void *argument), void *argument);
void os_thread_join(os_thread *thread);
/* Offers this core to another thread. */
void os_thread_yield(void);

/* Without threads a pool starts no workers, however many were asked for. */
#ifdef __wasm__
enum { OS_HAS_THREADS = false };
#else
enum { OS_HAS_THREADS = true };
#endif

/* Tells the processor that this is one turn of a loop that waits for another thread. */
static inline void spin_hint(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#endif
}

typedef struct os_mutex {
    native_mutex native;
} os_mutex;

void os_mutex_open(os_mutex *mutex);
void os_mutex_close(os_mutex *mutex);
void os_mutex_lock(os_mutex *mutex);
void os_mutex_unlock(os_mutex *mutex);

typedef struct os_semaphore {
#ifdef __APPLE__
    /* On macOS sem_init always fails, and libdispatch's semaphores do not survive a fork(). */
    pthread_mutex_t lock;
    pthread_cond_t posted;
    unsigned count;
#elif defined(_WIN32)
    void *lock, *posted;
    unsigned count;
#else
    sem_t native;
#endif
} os_semaphore;

/* The count starts at 0. A child of fork() may reopen an inherited semaphore, which then forgets its
 * waiters. */
void os_semaphore_open(os_semaphore *semaphore);
void os_semaphore_close(os_semaphore *semaphore);
void os_semaphore_post(os_semaphore *semaphore);
/* Waits until the count is above 0, and takes one from the count. */
void os_semaphore_wait(os_semaphore *semaphore);

#endif
