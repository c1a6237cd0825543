/* A fiber's stack is one that Windows accepts: it has limits, a guard page, and an end. */
#include "suite.h"

#include "fiber/fiber.h"

#include <windows.h>

enum { STACK_SIZE = 256 * 1024, BACKEND_COUNT = 2, OWN_EXCEPTION = 0x2057 };

struct fiber_task {
    size_t input, output;
};

static fiber_stack stack;
static fiber_task task;
static _Alignas(FIBER_IMAGE_ALIGNMENT) unsigned char image[STACK_SIZE];

static void open_stack(int backend) {
    ck_assert(fiber_stack_open(&stack, STACK_SIZE, (fiber_backend)backend));
    task = (fiber_task){0};
}

static void close_stack(void) {
    fiber_stack_close(&stack);
}

/* Returns how often it waited. */
static int run(void (*entry)(fiber_task *)) {
    int waits = 0;
    for (size_t size = fiber_start(&stack, entry, &task); size; size = fiber_resume(&stack, image, size)) {
        fiber_save(&stack, image);
        waits++;
    }
    return waits;
}

static bool is_within_limits(void) {
    ULONG_PTR low, high;
    GetCurrentThreadStackLimits(&low, &high);
    return (ULONG_PTR)&low > low && (ULONG_PTR)&low < high;
}

static void surveyor(fiber_task *t) {
    t->output += is_within_limits();
    fiber_suspend(&stack);
    t->output += is_within_limits();
}

START_TEST(the_system_knows_the_limits_of_whichever_stack_is_in_use) {
    os_stack_limits before = os_stack_limits_get();
    open_stack(_i);
    ck_assert_int_eq(run(surveyor), 1);
    ck_assert_uint_eq(task.output, 2);
    os_stack_limits after = os_stack_limits_get();
    ck_assert(is_within_limits() && after.handlers == before.handlers && after.base == before.base &&
              after.deallocation == before.deallocation);
}
END_TEST

/* Returns how many of xmm6 to xmm15, rsi and rdi lost their value in a wait. */
__attribute__((noinline)) static size_t count_losses(void) {
    register double a __asm__("xmm6") = 6, b __asm__("xmm7") = 7, c __asm__("xmm8") = 8;
    register double d __asm__("xmm9") = 9, e __asm__("xmm10") = 10, f __asm__("xmm11") = 11;
    register double g __asm__("xmm12") = 12, h __asm__("xmm13") = 13, i __asm__("xmm14") = 14;
    register double j __asm__("xmm15") = 15;
    size_t k = 16, l = 17;
    for (int turn = 0; turn < 2; turn++) {
        __asm__ volatile(""
                         : "+x"(a), "+x"(b), "+x"(c), "+x"(d), "+x"(e), "+x"(f), "+x"(g), "+x"(h), "+x"(i),
                           "+x"(j), "+S"(k), "+D"(l));
        fiber_suspend(&stack);
    }
    return (size_t)(a != 6) + (b != 7) + (c != 8) + (d != 9) + (e != 10) + (f != 11) + (g != 12) + (h != 13) +
           (i != 14) + (j != 15) + (k != 16) + (l != 17);
}

static void keeper(fiber_task *t) {
    t->output = 100 + count_losses();
}

START_TEST(the_registers_that_only_this_abi_keeps_survive_a_wait) {
    open_stack(_i);
    for (size_t size = fiber_start(&stack, keeper, &task); size; size = fiber_resume(&stack, image, size)) {
        fiber_save(&stack, image);
        __asm__ volatile(".irp n, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n\tpxor %%xmm\\n, %%xmm\\n\n\t.endr\n\t"
                         "xor %%esi, %%esi\n\txor %%edi, %%edi"
                         :
                         :
                         : "rsi", "rdi", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13",
                           "xmm14", "xmm15");
    }
    ck_assert_uint_eq(task.output, 100);
}
END_TEST

static void tracer(fiber_task *t) {
    fiber_suspend(&stack);
    CONTEXT context;
    RtlCaptureContext(&context);
    while (context.Rip) {
        DWORD64 module, frame;
        void *data;
        RUNTIME_FUNCTION *function = RtlLookupFunctionEntry(context.Rip, &module, NULL);
        if (!function || context.Rsp > (DWORD64)stack.top)
            return;
        RtlVirtualUnwind(UNW_FLAG_NHANDLER, module, context.Rip, function, &context, &data, &frame, NULL);
    }
    t->output = true;
}

START_TEST(a_backtrace_ends_at_the_top_of_the_stack) {
    open_stack(_i);
    run(tracer);
    ck_assert(task.output);
}
END_TEST

static LONG WINAPI report_crash(EXCEPTION_POINTERS *exception) {
    task.output = exception->ExceptionRecord->ExceptionCode;
    return EXCEPTION_CONTINUE_EXECUTION;
}

static void crasher(fiber_task *t) {
    fiber_suspend(&stack);
    RaiseException(OWN_EXCEPTION, 0, 0, NULL);
    t->output++;
}

START_TEST(an_exception_that_nothing_handles_reaches_the_crash_reporter) {
    open_stack(_i);
    LPTOP_LEVEL_EXCEPTION_FILTER before = SetUnhandledExceptionFilter(report_crash);
    run(crasher);
    SetUnhandledExceptionFilter(before);
    ck_assert_uint_eq(task.output, OWN_EXCEPTION + 1);
}
END_TEST

static EXCEPTION_RECORD overflow;

/* Uses 16 KiB of stack, as a reporter may, and then ends the fiber. */
static LONG WINAPI report_overflow(EXCEPTION_POINTERS *exception) {
    volatile char notes[16 * 1024];
    notes[0] = 1;
    overflow = *exception->ExceptionRecord;
    exception->ContextRecord->Rip = (DWORD64)fiber_exit;
    exception->ContextRecord->Rcx = (DWORD64)&stack;
    exception->ContextRecord->Rsp = (DWORD64)stack.top - STACK_SIZE / 2 - 8;
    return notes[0] ? EXCEPTION_CONTINUE_EXECUTION : EXCEPTION_CONTINUE_SEARCH;
}

__attribute__((noinline)) static size_t descend(size_t depth) {
    volatile size_t mark[4] = {depth};
    return depth ? descend(depth - 1) + mark[0] : 0;
}

static void diver(fiber_task *t) {
    t->output = descend(STACK_SIZE);
}

static void leaper(fiber_task *t) {
    volatile char frame[4 * STACK_SIZE];
    frame[t->input] = 1;
    t->output = frame[t->input] == 1;
}

START_TEST(an_overflow_is_reported_as_one_at_the_guard_page) {
    open_stack(_i % BACKEND_COUNT);
    overflow = (EXCEPTION_RECORD){0};
    LPTOP_LEVEL_EXCEPTION_FILTER before = SetUnhandledExceptionFilter(report_overflow);
    run(_i / BACKEND_COUNT ? leaper : diver);
    SetUnhandledExceptionFilter(before);
    ck_assert_uint_eq(task.output, 0);
    ck_assert_uint_eq(overflow.ExceptionCode, EXCEPTION_STACK_OVERFLOW);
    ck_assert_uint_le((ULONG_PTR)stack.bottom - overflow.ExceptionInformation[1], os_page_size());
}
END_TEST

static void hoarder(fiber_task *t) {
    volatile char frame[STACK_SIZE - 8192];
    frame[t->input] = 1;
    fiber_suspend(&stack);
    t->output = frame[t->input] == 1;
}

START_TEST(a_frame_that_is_probed_may_fill_the_stack) {
    open_stack(_i);
    run(hoarder);
    ck_assert(task.output);
}
END_TEST

static uint16_t x87_control(void) {
    uint16_t word;
    __asm__ volatile("fnstcw %0" : "=m"(word));
    return word;
}

/* As a program built with MSVC has it. */
START_TEST(a_host_with_53_bits_of_x87_precision_is_in_the_default_mode_and_keeps_them) {
    const uint16_t before = x87_control(), usual = 0x027F;
    __asm__ volatile("fldcw %0" : : "m"(usual));
    bool is_default = float_mode_is_default(float_mode_get());
    float_mode_set_default();
    uint16_t after = x87_control();
    __asm__ volatile("fldcw %0" : : "m"(before));
    ck_assert(is_default && after == usual);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("stacks");
    tcase_add_checked_fixture(tests, NULL, close_stack);
    tcase_add_loop_test(tests, the_system_knows_the_limits_of_whichever_stack_is_in_use, 0, BACKEND_COUNT);
    tcase_add_loop_test(tests, the_registers_that_only_this_abi_keeps_survive_a_wait, 0, BACKEND_COUNT);
    tcase_add_loop_test(tests, a_backtrace_ends_at_the_top_of_the_stack, 0, BACKEND_COUNT);
    tcase_add_loop_test(tests, an_exception_that_nothing_handles_reaches_the_crash_reporter, 0,
                        BACKEND_COUNT);
    tcase_add_loop_test(tests, an_overflow_is_reported_as_one_at_the_guard_page, 0, 2 * BACKEND_COUNT);
    tcase_add_loop_test(tests, a_frame_that_is_probed_may_fill_the_stack, 0, BACKEND_COUNT);
    tcase_add_test(tests, a_host_with_53_bits_of_x87_precision_is_in_the_default_mode_and_keeps_them);
    Suite *suite = suite_create("stacks on Windows");
    suite_add_tcase(suite, tests);
    return suite;
}
