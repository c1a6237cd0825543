/* Tells each pool of a fork(), which copies only the thread that calls it. The system gives its handlers no
 * argument, so the listeners are in one list for the whole process. A system without fork() tells them
 * nothing. */
#ifndef WEFT_PLATFORM_FORKING_H
#define WEFT_PLATFORM_FORKING_H

#include <stdbool.h>

typedef enum fork_stage { FORK_BEFORE, FORK_IN_PARENT, FORK_IN_CHILD } fork_stage;

/* Make this the first member of the listener's struct, and set `hear`. That function runs on the thread that
 * forks, for one fork at a time. */
typedef struct fork_listener {
    void (*hear)(struct fork_listener *listener, fork_stage stage);
    struct fork_listener *next;
} fork_listener;

/* False if the system has no memory for the handlers. */
bool forking_listen(fork_listener *listener);
/* Does nothing if the listener is not in the list. */
void forking_forget(fork_listener *listener);

/* No listener is told of an exempt thread's forks. Returns whether this thread was exempt before.
 *
 * A worker is exempt: a listener may be waiting for it, so it must never wait for a listener. So is any
 * thread while it runs a job. musl lets one thread fork at a time, so a listener that waited there for
 * another job that forks would wait for ever. */
bool forking_set_exempt(bool is_exempt);

#endif
