#include "platform/stacks.h"

#include <windows.h>

/* Below the guard page, for whatever handles an overflow. The rest of the guard cannot be touched at all. */
enum { HANDLER_ROOM = 64 * 1024 };

size_t os_page_size(void) {
    return WINDOWS_PAGE;
}

unsigned char *os_stack_map(size_t size, size_t guard) {
    unsigned char *start = VirtualAlloc(NULL, guard + size + WINDOWS_PAGE, MEM_RESERVE, PAGE_NOACCESS);
    if (!start)
        return NULL;
    unsigned char *bottom = start + guard;
    size_t room = guard < HANDLER_ROOM ? guard : HANDLER_ROOM;
    DWORD before;
    if (VirtualAlloc(bottom - room, room + size + WINDOWS_PAGE, MEM_COMMIT, PAGE_READWRITE) &&
        VirtualProtect(bottom - WINDOWS_PAGE, WINDOWS_PAGE, PAGE_READWRITE | PAGE_GUARD, &before))
        return bottom;
    os_stack_unmap(bottom, size, guard);
    return NULL;
}

void os_stack_unmap(unsigned char *bottom, size_t size, size_t guard) {
    (void)size;
    (void)VirtualFree(bottom - guard, 0, MEM_RELEASE);
}

/* OS_OUTERMOST_HANDLER names this function. It does what the handler at the root of a thread's own stack
 * does. */
EXCEPTION_DISPOSITION os_unhandled_exception(EXCEPTION_RECORD *record, void *frame, CONTEXT *context,
                                             void *dispatcher);

EXCEPTION_DISPOSITION os_unhandled_exception(EXCEPTION_RECORD *record, void *frame, CONTEXT *context,
                                             void *dispatcher) {
    (void)frame;
    (void)dispatcher;
    LONG verdict = UnhandledExceptionFilter(&(EXCEPTION_POINTERS){record, context});
    if (verdict == EXCEPTION_EXECUTE_HANDLER)
        TerminateProcess(GetCurrentProcess(), record->ExceptionCode);
    return verdict == EXCEPTION_CONTINUE_EXECUTION ? ExceptionContinueExecution : ExceptionContinueSearch;
}

/* A return address of zero ends every walk of the stack. */
_Noreturn void call_on_stack(void *argument, void (*entry)(void *argument), unsigned char *top);
__asm__(".text\n"
        ".globl call_on_stack\n"
        ".seh_proc call_on_stack\n"
        "call_on_stack:\n" OS_OUTERMOST_HANDLER "mov %r8, %rsp\n"
        "push $0\n"
        "sub $40, %rsp\n"
        ".seh_stackalloc 40\n"
        ".seh_endprologue\n"
        "call *%rdx\n"
        "ud2\n"
        ".seh_endproc");

void os_stack_enter(unsigned char *bottom, size_t size, void (*entry)(void *argument), void *argument) {
    os_stack_limits_set(os_stack_limits_of(bottom, bottom + size));
    call_on_stack(argument, entry, bottom + size);
}

/* Under Control Flow Guard, longjmp refuses a target that is outside the limits. */
void os_jump(os_jump_target *target) {
    os_stack_limits_set(target->limits);
    longjmp(target->native, 1);
}

void os_hold_signals(os_signal_mask *before) {
    (void)before;
}

void os_release_signals(const os_signal_mask *before) {
    (void)before;
}
