#include "refusals.h"

#include <string.h>

void check_refusal(refusal expected, bool failed) {
    check_refused(expected.at, expected.world, expected.status, expected.text);
    const char *message = fixture_of(expected.world)->message;
    size_t length = strlen(expected.call);
    check_true(expected.at, strncmp(message, expected.call, length) == 0 && message[length] == ':',
               "\"the message starts with the call's name\"");
    check_true(expected.at, failed, "\"the call returned its failure value\"");
}

void check_refused_status(refusal expected, weft_status result) {
    check_refusal(expected, result == expected.status);
}

void check_refused_pointer(refusal expected, const void *result) {
    check_refusal(expected, result == NULL);
}

void check_refused_count(refusal expected, uint64_t result) {
    check_refusal(expected, result == 0);
}

void check_refused_number(refusal expected, cpFloat result) {
    check_refusal(expected, result == 0);
}

void check_refused_vect(refusal expected, cpVect result) {
    check_refusal(expected, cpveql(result, cpvzero));
}

void check_refused_pose(refusal expected, weft_pose result) {
    check_refusal(expected, cpveql(result.position, cpvzero) && result.angle == 0);
}

void check_refused_hit(refusal expected, weft_hit result) {
    check_refusal(expected, !result.hit && !result.object && !result.shape);
}

void check_refused_event(refusal expected, weft_event result) {
    check_refusal(expected, result.kind == WEFT_NO_EVENT);
}
