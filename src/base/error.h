/* Each thread's last error. The module that finds an error sets it, and the public call reports it. */
#ifndef WEFT_BASE_ERROR_H
#define WEFT_BASE_ERROR_H

#include <stdarg.h>
#include <weft/base.h>

enum { ERROR_TEXT_SIZE = 512 };

/* Records this thread's last error, without the call's name, and returns status. */
weft_status error_set(weft_status status, const char *format, ...)
    __attribute__((format(printf, 2, 3), cold));
weft_status error_set_list(weft_status status, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0), cold));
/* Puts text before the last error's, as in "weft_set_body: " or "shapes[2].". Returns its status. */
weft_status error_prefix(const char *format, ...) __attribute__((format(printf, 1, 2), cold));
weft_status error_no_memory(void) __attribute__((cold));

/* For work that may set errors on its way to success, which must leave the last error alone. */
typedef struct saved_error {
    weft_status status;
    char text[ERROR_TEXT_SIZE];
} saved_error;

saved_error error_save(void);
void error_restore(const saved_error *saved);

#endif
