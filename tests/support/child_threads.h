/* ThreadSanitizer and QEMU 7 end a child of fork() that starts a thread, if its parent had several. */
#ifndef WEFT_TESTS_CHILD_THREADS_H
#define WEFT_TESTS_CHILD_THREADS_H

#include "platform/sanitizers.h"

#include <pthread.h>
#include <stdbool.h>
#include <sys/wait.h>
#include <unistd.h>

static inline void *pass_through(void *mutex) {
    pthread_mutex_lock(mutex);
    pthread_mutex_unlock(mutex);
    return NULL;
}

/* Finds out by trying, without Weft. */
static inline bool a_child_can_start_threads(void) {
    enum { PATIENCE = 60 };
    if (tsan_call_depth)
        return false;
    pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER, open = PTHREAD_MUTEX_INITIALIZER;
    pthread_t thread;
    pthread_mutex_lock(&gate);
    pthread_create(&thread, NULL, pass_through, &gate);
    pid_t child = fork();
    if (child == 0) {
        close(STDOUT_FILENO);
        close(STDERR_FILENO);
        alarm(PATIENCE);
        _exit(pthread_create(&thread, NULL, pass_through, &open) || pthread_join(thread, NULL));
    }
    pthread_mutex_unlock(&gate);
    pthread_join(thread, NULL);
    int status = -1;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

#endif
