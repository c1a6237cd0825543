#include "journal/calls.h"

#define CALL_NAME(name) [CALL_##name] = #name,

const char *call_name(unsigned kind) {
    static const char *const names[LAST_RECORD_KIND + 1] = {[CALL_DEFERRAL] = "the wait of a runaway",
                                                            READING_CALLS(CALL_NAME) WRITING_CALLS(CALL_NAME)
                                                                WAITING_CALLS(CALL_NAME)};
    return kind <= LAST_RECORD_KIND ? names[kind] : NULL;
}
