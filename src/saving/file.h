/* Saves on disk. Both calls refuse through error_set, and leave it to the caller to name the path. */
#ifndef WEFT_SAVING_FILE_H
#define WEFT_SAVING_FILE_H

#include "base/heap.h"

typedef struct file_bytes {
    unsigned char *bytes; /* From system_alloc. */
    size_t size;
} file_bytes;

/* Allocates only once the file's head has shown it to be a save, of the size that it has. */
weft_status file_read_save(heap *h, const char *path, file_bytes *out);
/* Whenever the process or the machine stops, path holds all of its old bytes or all of these. */
weft_status file_replace(const char *path, const unsigned char *bytes, size_t size);

#endif
