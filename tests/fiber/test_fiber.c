#include "suite.h"

#include "fiber/fiber.h"
#include "support/aligned.h"

#include <fenv.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum { STACK_SIZE = 256 * 1024, BACKEND_COUNT = 2 };

struct fiber_task {
    fiber_stack *stack;
    long input, output;
};

/* A fiber that waits, or with size 0 one that has ended. */
typedef struct fiber {
    unsigned char *image;
    size_t size;
} fiber;

static fiber_stack stack;
static fiber_task task;

static void open_stack(int backend) {
    ck_assert(fiber_stack_open(&stack, STACK_SIZE, (fiber_backend)backend));
    task = (fiber_task){.stack = &stack};
}

static void close_stack(void) {
    fiber_stack_close(&stack);
}

static fiber keep(fiber_stack *s, size_t size) {
    if (size == 0)
        return (fiber){0};
    fiber f = {allocate_aligned(size, FIBER_IMAGE_ALIGNMENT), size};
    fiber_save(s, f.image);
    return f;
}

static fiber start(fiber_task *t, void (*entry)(fiber_task *)) {
    return keep(t->stack, fiber_start(t->stack, entry, t));
}

/* Leaves f as it was, so the result is a clone that has run on. */
static fiber branch(fiber_task *t, fiber f, long input) {
    if (!f.image)
        ck_abort_msg("the fiber has ended");
    t->input = input;
    return keep(t->stack, fiber_resume(t->stack, f.image, f.size));
}

static long advance(fiber_task *t, fiber *f, long input) {
    fiber next = branch(t, *f, input);
    free_aligned(f->image);
    *f = next;
    return t->output;
}

__attribute__((noinline)) static void add_input(fiber_task *t, long *sum) {
    fiber_suspend(t->stack);
    *sum += t->input;
}

/* Sums its inputs through a pointer to a local, until one is 0. */
static void adder(fiber_task *t) {
    long sum = 0;
    do {
        add_input(t, &sum);
        t->output = sum;
    } while (t->input != 0);
}

START_TEST(fibers_that_take_turns_keep_their_own_locals) {
    enum { COUNT = 100, ROUNDS = 30 };
    open_stack(_i);
    fiber fibers[COUNT];
    for (int i = 0; i < COUNT; i++)
        fibers[i] = start(&task, adder);
    for (int round = 0; round < ROUNDS; round++)
        for (int i = 0; i < COUNT; i++)
            advance(&task, &fibers[i], i + 1);
    for (int i = 0; i < COUNT; i++) {
        ck_assert_int_eq(advance(&task, &fibers[i], 0), (long)ROUNDS * (i + 1));
        ck_assert_uint_eq(fibers[i].size, 0);
    }
}
END_TEST

START_TEST(one_image_resumes_many_times_as_independent_clones) {
    open_stack(_i);
    fiber original = start(&task, adder);
    advance(&task, &original, 1000);
    fiber left = branch(&task, original, 1);
    fiber right = branch(&task, original, 2);
    ck_assert_int_eq(advance(&task, &left, 0), 1001);
    ck_assert_int_eq(advance(&task, &right, 0), 1002);
    ck_assert_int_eq(advance(&task, &original, 0), 1000);
}
END_TEST

/* More live values than there are registers, of both kinds. */
static void juggler(fiber_task *t) {
    long seed = t->input;
    long a = seed, b = seed + 1, c = seed + 2, d = seed + 3, e = seed + 4, f = seed + 5, g = seed + 6;
    long h = seed + 7, i = seed + 8, j = seed + 9, k = seed + 10;
    double p = (double)a, q = p + 1, r = p + 2, s = p + 3, u = p + 4, v = p + 5, w = p + 6, x = p + 7;
    for (int turn = 0; turn < 5; turn++) {
        if (t->stack)
            fiber_suspend(t->stack);
        a += k, b += a, c += b, d += c, e += d, f += e, g += f, h += g, i += h, j += i, k += j;
        p += x, q += p, r += q, s += r, u += s, v += u, w += v, x += w;
    }
    t->output = k + (long)x;
}

START_TEST(every_register_survives_a_wait) {
    open_stack(_i);
    fiber fibers[2];
    for (int i = 0; i < 2; i++) {
        task.input = i;
        fibers[i] = start(&task, juggler);
    }
    for (int turn = 0; turn < 4; turn++)
        for (int i = 0; i < 2; i++)
            advance(&task, &fibers[i], 0);
    for (int i = 0; i < 2; i++) {
        fiber_task plain = {.input = i};
        juggler(&plain);
        ck_assert_int_eq(advance(&task, &fibers[i], 0), plain.output);
    }
}
END_TEST

__attribute__((noinline)) static long descend(fiber_task *t, long depth) {
    _Alignas(64) volatile long mark[4] = {depth};
    if (depth == 0) {
        fiber_suspend(t->stack);
        if (t->input < 0)
            fiber_exit(t->stack);
        return 0;
    }
    return descend(t, depth - 1) + mark[0];
}

static void diver(fiber_task *t) {
    t->output = descend(t, t->input);
}

START_TEST(a_fiber_waits_at_any_depth) {
    open_stack(_i);
    task.input = 500;
    fiber deep = start(&task, diver);
    task.input = 3;
    fiber shallow = start(&task, diver);
    ck_assert_uint_gt(deep.size, shallow.size + 400 * sizeof(long[4]));
    ck_assert_int_eq(advance(&task, &deep, 0), 500 * 501 / 2);
    ck_assert_int_eq(advance(&task, &shallow, 0), 6);
}
END_TEST

/* Under a sanitizer, what such fibers left behind would overflow a list or poison the next fiber's frames. */
START_TEST(fibers_that_exit_or_are_dropped_leave_nothing_behind) {
    open_stack(_i);
    for (int i = 0; i < 2000; i++) {
        task.input = 100 + i % 7;
        task.output = -1;
        size_t size = fiber_start(&stack, diver, &task);
        if (i % 2) {
            fiber_save(&stack, NULL);
            continue;
        }
        fiber f = keep(&stack, size);
        if (advance(&task, &f, -1) != -1 || f.size != 0)
            ck_abort_msg("the fiber ran on after fiber_exit");
    }
    fiber f = start(&task, adder);
    advance(&task, &f, 7);
    ck_assert_int_eq(advance(&task, &f, 0), 7);
}
END_TEST

static void *add_five(void *f) {
    advance(&task, f, 5);
    return NULL;
}

START_TEST(an_image_resumes_on_another_thread) {
    open_stack(_i);
    fiber f = start(&task, adder);
    for (int i = 0; i < 3; i++) {
        pthread_t thread;
        ck_assert_int_eq(pthread_create(&thread, NULL, add_five, &f), 0);
        pthread_join(thread, NULL);
        advance(&task, &f, 100);
    }
    ck_assert_int_eq(advance(&task, &f, 0), 315);
}
END_TEST

/* Hands each input on, doubled, to an adder on a stack that it opens itself. */
static void relay(fiber_task *t) {
    fiber_task inner = {.stack = malloc(sizeof(fiber_stack))};
    ck_assert(fiber_stack_open(inner.stack, STACK_SIZE, (fiber_backend)t->input));
    fiber f = start(&inner, adder);
    while (f.size) {
        fiber_suspend(t->stack);
        t->output = advance(&inner, &f, 2 * t->input);
    }
    fiber_stack_close(inner.stack);
    free(inner.stack);
}

START_TEST(a_fiber_runs_fibers_of_another_stack) {
    open_stack(_i % BACKEND_COUNT);
    task.input = _i / BACKEND_COUNT;
    fiber f = start(&task, relay);
    ck_assert_int_eq(advance(&task, &f, 3), 6);
    ck_assert_int_eq(advance(&task, &f, 4), 14);
    ck_assert_int_eq(advance(&task, &f, 0), 14);
    ck_assert_uint_eq(f.size, 0);
}
END_TEST

static bool sums_round_up(void) {
    volatile double tiny = 0x1p-60;
    return 1 + tiny > 1;
}

static void rounder(fiber_task *t) {
    fesetround(FE_UPWARD);
    fiber_suspend(t->stack);
    t->output = fegetround() == FE_UPWARD && sums_round_up();
}

START_TEST(a_rounding_mode_stays_with_its_fiber) {
    open_stack(_i);
    fiber f = start(&task, rounder);
    ck_assert(fegetround() == FE_TONEAREST && !sums_round_up());
    fesetround(FE_DOWNWARD);
    ck_assert_int_eq(advance(&task, &f, 0), true);
    ck_assert(fegetround() == FE_DOWNWARD && !sums_round_up());
    fesetround(FE_TONEAREST);
}
END_TEST

static void sleeper(fiber_task *t) {
    for (;;)
        fiber_suspend(t->stack);
}

#ifdef _WIN32
enum { HOME_SPACE = 32 }; /* What this ABI has each caller set aside for its callee. */
#else
enum { HOME_SPACE = 0 };
#endif

START_TEST(a_plain_sleeper_has_a_small_image) {
    open_stack(FIBER_ASSEMBLY);
    fiber f = start(&task, sleeper);
    ck_assert_uint_eq(f.size % FIBER_IMAGE_ALIGNMENT, 0);
#if FIBER_HAS_ASSEMBLY
    if (stack.direct)
        ck_assert_uint_le(f.size, sizeof(assembly_frame) + 64 + HOME_SPACE);
#endif
    free_aligned(f.image);
}
END_TEST

#ifndef _WIN32 /* It has no signals. tests/platforms/windows/test_stacks.c overflows a stack there. */
static void exit_if_in_guard(int signal, siginfo_t *fault, void *context) {
    (void)signal;
    (void)context;
    const unsigned char *at = fault->si_addr;
    _exit(at < stack.bottom && at >= stack.bottom - FIBER_GUARD_SIZE ? SIGSEGV : EXIT_FAILURE);
}

static void leaper(fiber_task *t) {
    volatile char frame[4 * STACK_SIZE];
    frame[t->input] = 1;
    t->output = frame[t->input] == 1;
}

START_TEST(an_overflow_hits_the_guard) {
    static char spare[STACK_SIZE];
    open_stack(_i % BACKEND_COUNT);
    sigaltstack(&(stack_t){.ss_sp = spare, .ss_size = sizeof spare}, NULL);
    struct sigaction action = {.sa_sigaction = exit_if_in_guard, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigaction(SIGSEGV, &action, NULL);
    bool in_one_leap = _i / BACKEND_COUNT;
    task.input = in_one_leap ? 0 : STACK_SIZE;
    fiber_start(&stack, in_one_leap ? leaper : diver, &task);
}
END_TEST
#endif

START_TEST(a_stack_too_large_to_map_is_refused) {
    ck_assert(!fiber_stack_open(&stack, SIZE_MAX, fiber_best_backend()));
    ck_assert(!fiber_stack_open(&stack, (size_t)1 << 60, fiber_best_backend()));
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("fiber");
    tcase_add_checked_fixture(tests, NULL, close_stack);
    tcase_add_loop_test(tests, fibers_that_take_turns_keep_their_own_locals, 0, BACKEND_COUNT);
    tcase_add_loop_test(tests, one_image_resumes_many_times_as_independent_clones, 0, BACKEND_COUNT);
    tcase_add_loop_test(tests, every_register_survives_a_wait, 0, BACKEND_COUNT);
    tcase_add_loop_test(tests, a_fiber_waits_at_any_depth, 0, BACKEND_COUNT);
    tcase_add_loop_test(tests, fibers_that_exit_or_are_dropped_leave_nothing_behind, 0, BACKEND_COUNT);
    tcase_add_loop_test(tests, an_image_resumes_on_another_thread, 0, BACKEND_COUNT);
    tcase_add_loop_test(tests, a_fiber_runs_fibers_of_another_stack, 0, BACKEND_COUNT * BACKEND_COUNT);
    tcase_add_loop_test(tests, a_rounding_mode_stays_with_its_fiber, 0, BACKEND_COUNT);
    tcase_add_test(tests, a_plain_sleeper_has_a_small_image);
#ifndef _WIN32
    tcase_add_loop_exit_test(tests, an_overflow_hits_the_guard, SIGSEGV, 0, 2 * BACKEND_COUNT);
#endif
    tcase_add_test(tests, a_stack_too_large_to_map_is_refused);
    Suite *suite = suite_create("fiber");
    suite_add_tcase(suite, tests);
    return suite;
}
