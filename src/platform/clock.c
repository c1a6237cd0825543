#include "platform/clock.h"

#include <time.h>

enum { SECOND = 1000 * 1000 * 1000 };

nanoseconds os_now(void) {
    struct timespec time = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &time);
    return (nanoseconds)time.tv_sec * SECOND + time.tv_nsec;
}

void os_sleep(nanoseconds duration) {
    (void)nanosleep(&(struct timespec){.tv_sec = duration / SECOND, .tv_nsec = duration % SECOND}, NULL);
}
