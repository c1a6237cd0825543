#include "platform/threads.h"

#include <process.h>
#include <windows.h>

_Static_assert(sizeof(SRWLOCK) == sizeof(void *) && sizeof(CONDITION_VARIABLE) == sizeof(void *),
               "threads.h keeps each of these as a pointer");

/* The same as on Linux, so that a job has the same stack on both. This reserves only address space. */
enum { STACK_SIZE = 8 * 1024 * 1024 };

static unsigned __stdcall enter(void *argument) {
    const os_thread *thread = argument;
    thread->run(thread->argument);
    return 0;
}

/* Windows has had names for threads since 10, version 1607. */
static void give_name(HANDLE thread, const char *name) {
    typedef HRESULT(WINAPI * describer)(HANDLE thread, const wchar_t *description);
    describer describe = (describer)(void (*)(void))GetProcAddress(GetModuleHandleW(L"kernelbase.dll"),
                                                                   "SetThreadDescription");
    wchar_t wide[16];
    if (describe && MultiByteToWideChar(CP_UTF8, 0, name, -1, wide, ARRAYSIZE(wide)))
        (void)describe(thread, wide);
}

bool os_thread_start(os_thread *thread, const char *name, void (*run)(void *argument), void *argument) {
    *thread = (os_thread){.name = name, .run = run, .argument = argument};
    thread->id =
        (HANDLE)_beginthreadex(NULL, STACK_SIZE, enter, thread, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    if (thread->id)
        give_name(thread->id, name);
    return thread->id != NULL;
}

void os_thread_join(os_thread *thread) {
    WaitForSingleObject(thread->id, INFINITE);
    CloseHandle(thread->id);
}

void os_thread_yield(void) {
    SwitchToThread();
}

void os_mutex_open(os_mutex *mutex) {
    InitializeSRWLock((SRWLOCK *)&mutex->native);
}

/* An SRWLOCK owns no resource, and neither does a condition variable. */
void os_mutex_close(os_mutex *mutex) {
    (void)mutex;
}

void os_mutex_lock(os_mutex *mutex) {
    AcquireSRWLockExclusive((SRWLOCK *)&mutex->native);
}

void os_mutex_unlock(os_mutex *mutex) {
    ReleaseSRWLockExclusive((SRWLOCK *)&mutex->native);
}

static SRWLOCK *lock_of(os_semaphore *semaphore) {
    return (SRWLOCK *)&semaphore->lock;
}

static CONDITION_VARIABLE *posted_of(os_semaphore *semaphore) {
    return (CONDITION_VARIABLE *)&semaphore->posted;
}

/* This avoids the kernel's semaphore, because creating one can fail. */
void os_semaphore_open(os_semaphore *semaphore) {
    InitializeSRWLock(lock_of(semaphore));
    InitializeConditionVariable(posted_of(semaphore));
    semaphore->count = 0;
}

void os_semaphore_close(os_semaphore *semaphore) {
    (void)semaphore;
}

/* The waiter is woken under the lock, since it may free the semaphore as soon as it has the count. */
void os_semaphore_post(os_semaphore *semaphore) {
    AcquireSRWLockExclusive(lock_of(semaphore));
    semaphore->count++;
    WakeConditionVariable(posted_of(semaphore));
    ReleaseSRWLockExclusive(lock_of(semaphore));
}

void os_semaphore_wait(os_semaphore *semaphore) {
    AcquireSRWLockExclusive(lock_of(semaphore));
    while (semaphore->count == 0)
        SleepConditionVariableSRW(posted_of(semaphore), lock_of(semaphore), INFINITE, 0);
    semaphore->count--;
    ReleaseSRWLockExclusive(lock_of(semaphore));
}
