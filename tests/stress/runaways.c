/* Runaways: scripts that never stop of themselves must not hang a tick or corrupt anything. */
#include "support/ledger.h"
#include "trial.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { RUNAWAYS_OF_EACH_KIND = 8, BOMB_ALLOCATIONS = 60, OVERFLOW_STACK = 128 * 1024, FRAME_BYTES = 512 };

static void ask_for_ever(weft_world *w, weft_object *self, void *data) {
    (void)self;
    for (;; ++*(int64_t *)data)
        weft_raycast(w, (weft_ray){.to = {1, 0}});
}

static weft_tick send_for_ever(weft_world *w, weft_object *self, void *data, weft_event why) {
    ++*(int64_t *)data;
    weft_send(w, why.other ? why.other : self, (weft_message){0});
    return WEFT_FOREVER;
}

/* Its data is how many children each generation has. */
static void spawn_for_ever(weft_world *w, weft_object *self, void *data) {
    for (int64_t i = 0; i < *(int64_t *)data; i++)
        weft_spawn(w, weft_type_of(w, self), data);
}

static const weft_type asker = {.name = "asker", .size = sizeof(int64_t), .script = ask_for_ever};
static const weft_type sender = {.name = "sender", .size = sizeof(int64_t), .think = send_for_ever};
static const weft_type spawner = {.name = "spawner", .size = sizeof(int64_t), .script = spawn_for_ever};

static void hold_back(trial *t) {
    complaints heard = {0};
    weft_world *w = trial_world(t, (weft_world_def){0}, &heard);
    weft_object *counters[2];
    for (int i = 0; i < RUNAWAYS_OF_EACH_KIND; i++) {
        counters[0] = weft_spawn(w, &asker, NULL);
        counters[1] = weft_spawn(w, &sender, NULL);
        weft_spawn(w, &spawner, &(int64_t){1});
    }
    do {
        heard = (complaints){0};
        trial_check(t, weft_step(w) == WEFT_OK && heard.count > 0 && heard.last == WEFT_ERR_LIMIT);
        trial_check(t, weft_get_stats(w).objects == (size_t)3 * RUNAWAYS_OF_EACH_KIND);
        for (int i = 0; i < 2; i++) {
            int64_t *turns = weft_write(w, counters[i]);
            trial_check(t, *turns >= WEFT_MAX_ROUNDS - 1 && *turns <= WEFT_MAX_ROUNDS + 2);
            *turns = 0;
        }
    } while (trial_goes_on(t, 0.7));
    trial_found(t, "scripts that ask, send or spawn for ever were reported and held back for %d ticks",
                (int)weft_now(w));
    weft_world_destroy(w);
}

/* Rounds cannot bound what doubles in each, so this ends when the allocator has had enough. */
static void survive_a_spawn_bomb(trial *t) {
    complaints heard = {0};
    ledger memory = {.keep_failing = true};
    weft_world *w = trial_world(t, (weft_world_def){.allocator = ledger_allocator(&memory)}, &heard);
    weft_layer *before = weft_fork(w);
    weft_spawn(w, &spawner, &(int64_t){2});
    ledger_fail_in(&memory, BOMB_ALLOCATIONS);
    trial_check(t, weft_step(w) == WEFT_ERR_MEMORY);
    trial_check(t, weft_promote(w, before) == WEFT_OK);
    memory.fail_at = 0;
    trial_check(t, weft_step(w) == WEFT_OK && weft_get_stats(w).objects == 0);
    weft_world_destroy(w);
    trial_check(t, ledger_is_settled(&memory));
    trial_found(t, "a population that doubled until memory ran out broke only its own layer");
}

static void fill_a_mailbox(trial *t) {
    complaints heard = {0};
    weft_world *w = trial_world(t, (weft_world_def){0}, &heard);
    weft_object *deaf = weft_spawn(w, &asker, NULL);
    size_t bytes = 0;
    for (int i = 0; i < 100 * WEFT_MAX_MAILBOX; i++) {
        trial_check(t, weft_send(w, deaf, (weft_message){0}) ==
                           (i < WEFT_MAX_MAILBOX ? WEFT_OK : WEFT_ERR_LIMIT));
        bytes = i == WEFT_MAX_MAILBOX ? weft_get_stats(w).bytes : bytes;
    }
    trial_check(t, weft_get_stats(w).bytes == bytes);
    weft_world_destroy(w);
    trial_found(t, "a mailbox took %d messages, and refused the next %zu", WEFT_MAX_MAILBOX, heard.count);
}

/* NOLINTNEXTLINE(misc-no-recursion): it is meant to overflow. */
static int64_t descend(int64_t depth, volatile char *above) {
    volatile char frame[FRAME_BYTES] = {above[0]};
    return depth == 0 ? 0 : descend(depth - 1, frame) + frame[0];
}

static void overflow(weft_world *w, weft_object *self, void *data) {
    (void)w, (void)self;
    descend(*(int64_t *)data, data);
}

static void exit_quietly(int signal_number) {
    _Exit(signal_number);
}

/* Returns the exit status of a process whose script calls this deep: the signal's number if it got one. */
static int status_at_depth(trial *t, int64_t depth) {
    static const weft_type diver = {.name = "diver", .size = sizeof(int64_t), .script = overflow};
    static char signal_stack[256 * 1024];
    pid_t child = fork();
    if (child == 0) {
        sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, NULL);
        sigaction(SIGSEGV, &(struct sigaction){.sa_handler = exit_quietly, .sa_flags = SA_ONSTACK}, NULL);
        weft_world *w =
            trial_world(t, (weft_world_def){.workers = WEFT_NO_WORKERS, .stack_size = OVERFLOW_STACK}, NULL);
        weft_spawn(w, &diver, &depth);
        _Exit(weft_step(w) == WEFT_OK ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    int status = 0;
    return child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static void overflow_a_stack(trial *t) {
    trial_check(t, status_at_depth(t, OVERFLOW_STACK / FRAME_BYTES / 4) == EXIT_SUCCESS);
    /* Only a little too deep: without a guard page, this would land in other memory and return. */
    trial_check(t, status_at_depth(t, OVERFLOW_STACK / FRAME_BYTES * 5 / 4) == SIGSEGV);
    trial_found(t, "a stack overflow stopped its process at the guard page");
}

void stress_runaways(trial *t) {
    overflow_a_stack(t);
    fill_a_mailbox(t);
    survive_a_spawn_bomb(t);
    hold_back(t);
}
