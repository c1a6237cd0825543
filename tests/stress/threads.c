/* A thread that cannot be created. The linker sends every call of pthread_create here. */
#include "support/ledger.h"
#include "trial.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

enum { WORKERS = 6, RAYS = 500 };

typedef int thread_creator(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                           void *data);
thread_creator create_really __asm__("__real_pthread_create");
thread_creator create_or_fail __asm__("__wrap_pthread_create");

/* Counts down to the call that fails. 0: none does. */
static atomic_int calls_to_failure;

int create_or_fail(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *), void *data) {
    if (calls_to_failure > 0 && --calls_to_failure == 0)
        return EAGAIN;
    return create_really(thread, attributes, run, data);
}

static void ignore_error(void *user, weft_status status, const char *message) {
    (void)user, (void)status, (void)message;
}

static bool answers_rays(weft_world *w) {
    static weft_ray rays[RAYS];
    static weft_hit hits[RAYS];
    weft_set_body(w, weft_spawn(w, NULL, NULL), &(weft_body_def){.shape = weft_circle(1)});
    return weft_raycast_many(w, rays, hits, RAYS) == WEFT_OK && hits[0].hit && hits[RAYS - 1].hit;
}

void stress_thread_creation(trial *t) {
    for (int nth = 1; nth <= WORKERS; nth++) {
        ledger memory = {0};
        weft_world_def def = {
            .workers = WORKERS, .allocator = ledger_allocator(&memory), .on_error = ignore_error};
        calls_to_failure = nth;
        trial_check(t, weft_world_create(&def) == NULL && strstr(weft_last_error(), "worker"));
        trial_check(t, ledger_is_settled(&memory));

        complaints heard = {0};
        def.workers = 1;
        weft_world *w = trial_world(t, def, &heard);
        calls_to_failure = nth;
        trial_check(t, weft_set_workers(w, WORKERS) != WEFT_OK && heard.count == 1);
        trial_check(t, answers_rays(w));
        weft_world_destroy(w);
        trial_check(t, ledger_is_settled(&memory));
    }
    trial_found(t, "each of %d threads failed to start in turn: refused by name, with no leak", WORKERS);
}
