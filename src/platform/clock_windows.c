#include "platform/clock.h"

#include <windows.h>

enum { MILLISECOND = 1000 * 1000, SECOND = 1000 * MILLISECOND };

nanoseconds os_now(void) {
    LARGE_INTEGER count;
    LARGE_INTEGER rate;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&rate);
    return count.QuadPart / rate.QuadPart * SECOND + count.QuadPart % rate.QuadPart * SECOND / rate.QuadPart;
}

void os_sleep(nanoseconds duration) {
    Sleep((DWORD)((duration + MILLISECOND - 1) / MILLISECOND));
}
