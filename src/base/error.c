#include "base/error.h"

#include <stdio.h>
#include <string.h>

static _Thread_local saved_error last;

weft_status error_set_list(weft_status status, const char *format, va_list arguments) {
    (void)vsnprintf(last.text, sizeof last.text, format, arguments);
    last.status = status;
    return status;
}

weft_status error_set(weft_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error_set_list(status, format, arguments);
    va_end(arguments);
    return status;
}

weft_status error_prefix(const char *format, ...) {
    char rest[ERROR_TEXT_SIZE];
    memcpy(rest, last.text, sizeof rest);
    va_list arguments;
    va_start(arguments, format);
    error_set_list(last.status, format, arguments);
    va_end(arguments);
    size_t used = strlen(last.text), added = strnlen(rest, sizeof last.text - 1 - used);
    memcpy(last.text + used, rest, added);
    last.text[used + added] = '\0';
    return last.status;
}

weft_status error_no_memory(void) {
    return error_set(WEFT_ERR_MEMORY, "out of memory");
}

saved_error error_save(void) {
    return last;
}

void error_restore(const saved_error *saved) {
    last = *saved;
}

weft_status weft_last_status(void) {
    return last.status;
}

const char *weft_last_error(void) {
    return last.text;
}
