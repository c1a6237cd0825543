/* A profiler unwinds the stack from a signal, which may come at any instruction of a switch. */
#include "suite.h"

#include "fiber/fiber.h"
#include "platform/sanitizers.h"

#include <signal.h>
#include <sys/time.h>
#include <unwind.h>

enum { STACK_SIZE = 256 * 1024, BACKEND_COUNT = 2, MOST_FRAMES = 64, SAMPLES = 2000 };
enum { FRAMES_TO_INTERRUPTED = 4 }; /* Two of the handler, the signal's, and the one that it interrupted. */

struct fiber_task {
    int turns;
};

static fiber_stack stack;
static volatile uintptr_t host_caller; /* Every backtrace on the host's stack passes this return address, */
static uintptr_t fiber_base;           /* and every one on the fiber's passes this function. */
static volatile sig_atomic_t watching, samples, samples_in_fiber, astray;

typedef struct walk {
    int frames;
    bool met_host, met_fiber;
    uintptr_t last;
} walk;

static _Unwind_Reason_Code visit(struct _Unwind_Context *frame, void *argument) {
    walk *w = argument;
    w->last = _Unwind_GetIP(frame);
    w->met_host |= _Unwind_GetIP(frame) == host_caller;
    w->met_fiber |= _Unwind_GetRegionStart(frame) == fiber_base;
    return ++w->frames < MOST_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

/* On AArch64 the linker gives its stubs no unwind information, so a backtrace stops in one. */
static bool stopped_in_a_stub(const walk *w) {
#ifdef __aarch64__
    return !w->met_host && !w->met_fiber && w->last && w->frames <= FRAMES_TO_INTERRUPTED &&
           !_Unwind_FindEnclosingFunction((void *)(w->last + 1));
#else
    (void)w;
    return false;
#endif
}

static void sample(int signal) {
    (void)signal;
    if (!watching)
        return;
    walk w = {0};
    _Unwind_Backtrace(visit, &w);
    samples++;
    samples_in_fiber += w.met_fiber;
    /* Within the C library's longjmp, a backtrace is as good as that library makes it. */
    if (stack.backend == FIBER_ASSEMBLY && !stopped_in_a_stub(&w))
        astray += w.met_host == w.met_fiber;
    astray += w.frames == MOST_FRAMES;
}

static _Unwind_Reason_Code note_base(struct _Unwind_Context *frame, void *argument) {
    (void)argument;
    if (_Unwind_GetIP(frame) == fiber_base)
        fiber_base = _Unwind_GetRegionStart(frame);
    return _URC_NO_REASON;
}

static void find_base(fiber_task *t) {
    (void)t;
    fiber_base = (uintptr_t)__builtin_return_address(0);
    _Unwind_Backtrace(note_base, NULL);
}

/* The locals are no return addresses, so an unwinder that takes one for that goes astray. The alloca makes
 * the frame depend on the frame pointer. */
static void idler(fiber_task *t) {
    volatile double *locals = __builtin_alloca((size_t)t->turns * 8 * sizeof *locals);
    for (int i = 0; i < t->turns * 8; i++)
        locals[i] = 1.5 + i;
    for (int turn = 0; turn < t->turns; turn++)
        fiber_suspend(&stack);
}

__attribute__((always_inline)) static inline void live_one_life(void) {
    static _Alignas(FIBER_IMAGE_ALIGNMENT) unsigned char image[4096];
    static fiber_task task = {.turns = 3};
    for (size_t size = fiber_start(&stack, idler, &task); size; size = fiber_resume(&stack, image, size))
        fiber_save(&stack, image);
}

__attribute__((noinline)) static void plain_host(void) {
    live_one_life();
}

__attribute__((noinline)) static void host_with_frame_pointer(void) {
    static volatile size_t size = 64;
    volatile char *locals = __builtin_alloca(size);
    locals[0] = 1;
    live_one_life();
    locals[0] = 0;
}

__attribute__((noinline)) static void watch_both_hosts(void) {
    host_caller = (uintptr_t)__builtin_return_address(0);
    watching = true;
    plain_host();
    host_with_frame_pointer();
    watching = false;
}

/* The first life binds the C library's calls, which is no part of a switch. */
static void prepare(int backend) {
    ck_assert(fiber_stack_open(&stack, STACK_SIZE, (fiber_backend)backend));
    fiber_start(&stack, find_base, NULL);
    watch_both_hosts();
    samples = samples_in_fiber = astray = 0;
}

static void conclude(void) {
    ck_assert_int_eq(astray, 0);
    ck_assert_int_gt(samples_in_fiber, 0);
    ck_assert_int_lt(samples_in_fiber, samples);
    fiber_stack_close(&stack);
}

#ifdef __x86_64__
/* While the trap flag is set, each instruction raises SIGTRAP. */
__attribute__((noinline)) static void flip_trap_flag(void) {
    __asm__ volatile("pushf\n\txorq $0x100, (%%rsp)\n\tpopf" : : : "memory", "cc");
}

START_TEST(a_backtrace_is_right_at_every_instruction) {
    prepare(_i);
    sigaction(SIGTRAP, &(struct sigaction){.sa_handler = sample}, NULL);
    flip_trap_flag();
    watch_both_hosts();
    flip_trap_flag();
    conclude();
}
END_TEST
#endif

/* The timer is set anew each time, so that the program gets on however slow a backtrace is. */
static void sample_and_set_timer(int signal) {
    sample(signal);
    if (samples < SAMPLES)
        setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 200}, NULL);
}

START_TEST(a_backtrace_is_right_at_every_sample_of_a_timer) {
    prepare(_i);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = sample_and_set_timer}, NULL);
    sample_and_set_timer(0);
    while (samples < SAMPLES)
        watch_both_hosts();
    conclude();
}
END_TEST

static void sample_once(fiber_task *t) {
    (void)t;
    sample(0);
}

START_TEST(a_backtrace_in_a_fiber_ends_at_its_root) {
    prepare(_i);
    watching = true;
    fiber_start(&stack, sample_once, NULL);
    watching = false;
    ck_assert_int_eq(samples_in_fiber, 1);
    ck_assert_int_eq(astray, 0);
    fiber_stack_close(&stack);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("unwinding");
    tcase_add_loop_test(tests, a_backtrace_in_a_fiber_ends_at_its_root, 0, BACKEND_COUNT);
    /* A sanitizer holds signals back, and cannot be entered again from within itself. */
    if (!asan_shadow_mapping && !tsan_call_depth) {
#ifdef __x86_64__
        tcase_add_loop_test(tests, a_backtrace_is_right_at_every_instruction, 0, BACKEND_COUNT);
#endif
        tcase_add_loop_test(tests, a_backtrace_is_right_at_every_sample_of_a_timer, 0, BACKEND_COUNT);
    }
    Suite *suite = suite_create("unwinding");
    suite_add_tcase(suite, tests);
    return suite;
}
