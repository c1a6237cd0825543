/* Reading a file, and replacing one whole. A call that returns false has filled `why`. */
#ifndef WEFT_PLATFORM_FILES_H
#define WEFT_PLATFORM_FILES_H

#include <stdbool.h>
#include <stddef.h>

/* Such as "cannot open it: Permission denied". The caller names the path. */
typedef struct os_failure {
    char text[256];
} os_failure;

typedef struct os_file {
    int native;
    size_t size; /* The file's size when it was opened. */
} os_file;

/* For reading. Refuses anything but a regular file, and never waits for a pipe's writer. */
bool os_file_open(const char *path, os_file *out, os_failure *why);
/* Reads exactly the first `size` bytes. */
bool os_file_read_start(os_file file, unsigned char *bytes, size_t size, os_failure *why);
void os_file_close(os_file file);

/* Replaces a file atomically: even after a crash or a power cut, it has all the old bytes or all the new.
 * Follows symbolic links, and keeps the old file's permissions. */
bool os_file_replace(const char *path, const unsigned char *bytes, size_t size, os_failure *why);

#endif
