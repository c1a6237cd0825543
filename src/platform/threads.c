#include "platform/threads.h"

#include "platform/linux_cores.h"

#include <sched.h>
#include <signal.h>

static void *enter(void *argument) {
    const os_thread *thread = argument;
#ifdef __APPLE__
    pthread_setname_np(thread->name); /* Here a thread can name only itself. */
#endif
    thread->run(thread->argument);
    return NULL;
}

/* A thread inherits its creator's mask, so signals are blocked from its very start. */
bool os_thread_start(os_thread *thread, const char *name, void (*run)(void *argument), void *argument) {
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
    sigset_t blocked;
    sigset_t before;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof faults / sizeof faults[0]; i++)
        sigdelset(&blocked, faults[i]);
    *thread = (os_thread){.name = name, .run = run, .argument = argument};
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    bool started = pthread_create(&thread->id, NULL, enter, thread) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
#ifdef __linux__
    cpu_set_t cores;
    if (started && linux_worker_cores(&cores))
        pthread_setaffinity_np(thread->id, sizeof cores, &cores);
    if (started)
        pthread_setname_np(thread->id, name);
#endif
    return started;
}

void os_thread_join(os_thread *thread) {
    pthread_join(thread->id, NULL);
}

void os_thread_yield(void) {
    sched_yield();
}

void os_mutex_open(os_mutex *mutex) {
    *mutex = (os_mutex){PTHREAD_MUTEX_INITIALIZER};
}

void os_mutex_close(os_mutex *mutex) {
    pthread_mutex_destroy(&mutex->native);
}

void os_mutex_lock(os_mutex *mutex) {
    pthread_mutex_lock(&mutex->native);
}

void os_mutex_unlock(os_mutex *mutex) {
    pthread_mutex_unlock(&mutex->native);
}

#ifdef __APPLE__
void os_semaphore_open(os_semaphore *semaphore) {
    *semaphore = (os_semaphore){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, 0};
}

void os_semaphore_close(os_semaphore *semaphore) {
    pthread_cond_destroy(&semaphore->posted);
    pthread_mutex_destroy(&semaphore->lock);
}

void os_semaphore_post(os_semaphore *semaphore) {
    pthread_mutex_lock(&semaphore->lock);
    semaphore->count++;
    pthread_cond_signal(&semaphore->posted);
    pthread_mutex_unlock(&semaphore->lock);
}

void os_semaphore_wait(os_semaphore *semaphore) {
    pthread_mutex_lock(&semaphore->lock);
    while (semaphore->count == 0)
        pthread_cond_wait(&semaphore->posted, &semaphore->lock);
    semaphore->count--;
    pthread_mutex_unlock(&semaphore->lock);
}
#else
void os_semaphore_open(os_semaphore *semaphore) {
    sem_init(&semaphore->native, 0, 0);
}

void os_semaphore_close(os_semaphore *semaphore) {
    sem_destroy(&semaphore->native);
}

void os_semaphore_post(os_semaphore *semaphore) {
    sem_post(&semaphore->native);
}

/* Only a signal makes sem_wait fail. */
void os_semaphore_wait(os_semaphore *semaphore) {
    while (sem_wait(&semaphore->native) != 0)
        continue;
}
#endif
