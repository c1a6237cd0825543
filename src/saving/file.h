/* Saves on disk. Both calls refuse through error_set, and leave it to the caller to name the path. */
#ifndef WEFT_SAVING_FILE_H
#define WEFT_SAVING_FILE_H

#include "base/heap.h"

typedef struct file_bytes {
    unsigned char *bytes; /* From system_alloc. */
    size_t size;
} file_bytes;

/* Allocates only once the file's head has shown that the file is a save, and has the stated size. */
weft_status file_read_save(heap *h, const char *path, file_bytes *out);
/* Replaces a file atomically: even after a crash or a power cut, it has all the old bytes or all the new. */
weft_status file_replace(const char *path, const unsigned char *bytes, size_t size);

#endif
