#include "platform/forking.h"

#include <pthread.h>

static pthread_once_t registration = PTHREAD_ONCE_INIT;
static bool registered;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* Guards `listeners`. Held all through a fork. */
static fork_listener *listeners;
static _Thread_local bool exempt;

static void tell_all(fork_stage stage) {
    for (fork_listener *l = listeners; l; l = l->next)
        l->hear(l, stage);
}

static void before_fork(void) {
    if (exempt)
        return;
    pthread_mutex_lock(&lock);
    tell_all(FORK_BEFORE);
}

static void in_parent(void) {
    if (exempt)
        return;
    tell_all(FORK_IN_PARENT);
    pthread_mutex_unlock(&lock);
}

/* An exempt thread's child starts afresh, since another thread may have been changing the list. */
static void in_child(void) {
    if (exempt) {
        exempt = false;
        listeners = NULL;
        pthread_mutex_init(&lock, NULL);
        return;
    }
    tell_all(FORK_IN_CHILD);
    pthread_mutex_unlock(&lock);
}

static void register_handlers(void) {
    registered = pthread_atfork(before_fork, in_parent, in_child) == 0;
}

bool forking_listen(fork_listener *listener) {
    pthread_once(&registration, register_handlers);
    if (!registered)
        return false;
    pthread_mutex_lock(&lock);
    listener->next = listeners;
    listeners = listener;
    pthread_mutex_unlock(&lock);
    return true;
}

void forking_forget(fork_listener *listener) {
    pthread_mutex_lock(&lock);
    fork_listener **link = &listeners;
    while (*link && *link != listener)
        link = &(*link)->next;
    if (*link)
        *link = listener->next;
    pthread_mutex_unlock(&lock);
}

bool forking_set_exempt(bool is_exempt) {
    bool was_exempt = exempt;
    exempt = is_exempt;
    return was_exempt;
}
