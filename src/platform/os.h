/* The default allocator, the count of cores, and the default place for errors. */
#ifndef WEFT_PLATFORM_OS_H
#define WEFT_PLATFORM_OS_H

#include <weft/base.h>

enum { OS_HUGE_PAGE = 2 * 1024 * 1024 };

weft_allocator os_allocator(void);
/* The cores that this thread and the workers that it starts can keep busy: 1 or more. */
int os_core_count(void);
/* Writes a line where a developer will see it: to stderr. */
void os_print_line(const char *text);

#endif
