#include "saving/file.h"

#include "base/error.h"
#include "platform/files.h"
#include "saving/framing.h"

static weft_status refuse(const os_failure *why) {
    return error_set(WEFT_ERR_IO, "%s", why->text);
}

static weft_status read_start(os_file file, unsigned char *bytes, size_t size) {
    os_failure why;
    return os_file_read_start(file, bytes, size, &why) ? WEFT_OK : refuse(&why);
}

static weft_status read_save(heap *h, os_file file, file_bytes *out) {
    unsigned char head[FRAMING_HEAD];
    if (read_start(file, head, file.size < sizeof head ? file.size : sizeof head) ||
        framing_check_head(head, file.size))
        return weft_last_status();
    unsigned char *bytes = system_alloc(h, file.size, CACHE_LINE);
    weft_status status = bytes ? read_start(file, bytes, file.size) : error_no_memory();
    if (status)
        system_free(h, bytes, file.size);
    else
        *out = (file_bytes){bytes, file.size};
    return status;
}

weft_status file_read_save(heap *h, const char *path, file_bytes *out) {
    os_file file;
    os_failure why;
    if (!os_file_open(path, &file, &why))
        return refuse(&why);
    weft_status status = read_save(h, file, out);
    os_file_close(file);
    return status;
}

weft_status file_replace(const char *path, const unsigned char *bytes, size_t size) {
    os_failure why;
    return os_file_replace(path, bytes, size, &why) ? WEFT_OK : refuse(&why);
}
