/* Real time. No state of a world may depend on it. */
#ifndef WEFT_PLATFORM_CLOCK_H
#define WEFT_PLATFORM_CLOCK_H

#include <stdint.h>

typedef int64_t nanoseconds;

/* The time since an arbitrary start. This clock never goes back. */
nanoseconds os_now(void);
/* May return early. */
void os_sleep(nanoseconds duration);

#endif
