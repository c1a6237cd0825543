/* Asserts that a call is refused: the call returns its failure value, and reports one error that names the
 * call. */
#ifndef WEFT_TESTS_REFUSALS_H
#define WEFT_TESTS_REFUSALS_H

#include "fixture.h"

typedef struct refusal {
    source_line at;
    weft_world *world;
    weft_status status;
    const char *call, *text;
} refusal;

void check_refusal(refusal expected, bool failed);
void check_refused_status(refusal expected, weft_status result);
void check_refused_pointer(refusal expected, const void *result);
void check_refused_count(refusal expected, uint64_t result);
void check_refused_number(refusal expected, cpFloat result);
void check_refused_vect(refusal expected, cpVect result);
void check_refused_pose(refusal expected, weft_pose result);
void check_refused_hit(refusal expected, weft_hit result);
void check_refused_event(refusal expected, weft_event result);

/* clang-format off */
#define CHECK_FOR(result) _Generic((result), \
    weft_status: check_refused_status,       \
    bool: check_refused_count,               \
    unsigned long: check_refused_count,      \
    unsigned long long: check_refused_count, \
    cpFloat: check_refused_number,           \
    cpVect: check_refused_vect,              \
    weft_pose: check_refused_pose,           \
    weft_hit: check_refused_hit,             \
    weft_event: check_refused_event,         \
    default: check_refused_pointer)
/* clang-format on */

/* These use the variable `w`. `status` is the end of a WEFT_ERR_ name, and `text` is in the message. */
#define refuses(status, text, call, ...) \
    CHECK_FOR(call(__VA_ARGS__))((refusal){HERE, w, WEFT_ERR_##status, #call, text}, call(__VA_ARGS__))
/* For a call that returns nothing. */
#define refuses_void(status, text, call, ...) \
    (call(__VA_ARGS__), check_refusal((refusal){HERE, w, WEFT_ERR_##status, #call, text}, true))

#endif
