#include "trial.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

double wall_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

bool trial_goes_on(const trial *t, double share) {
    return !t->fault[0] && wall_seconds() - t->started < t->seconds * share;
}

void trial_found(trial *t, const char *format, ...) {
    if (t->fault[0] || t->finding_count == TRIAL_MOST_FINDINGS)
        return;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(t->findings[t->finding_count++], sizeof t->findings[0], format, arguments);
    va_end(arguments);
}

bool trial_expect(trial *t, bool holds, const char *format, ...) {
    if (holds || t->fault[0])
        return holds;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(t->fault, sizeof t->fault, format, arguments);
    va_end(arguments);
    return false;
}

static void count_complaint(void *user, weft_status status, const char *message) {
    (void)message;
    complaints *heard = user;
    heard->count++;
    heard->last = status;
}

static void fail_on_error(void *user, weft_status status, const char *message) {
    trial_expect(user, status == WEFT_OK, "%s", message);
}

weft_world *trial_world(trial *t, weft_world_def def, complaints *heard) {
    def.on_error = heard ? count_complaint : fail_on_error;
    def.user = heard ? (void *)heard : t;
    weft_world *w = weft_world_create(&def);
    if (!trial_expect(t, w != NULL, "%s", weft_last_error()))
        _Exit(EXIT_FAILURE);
    return w;
}
