/* Reporting the differences between two states, which may be of two worlds. Each report is
 * "SUBJECT: WHAT is A, and B". */
#ifndef WEFT_SAVING_DIFFERENCES_H
#define WEFT_SAVING_DIFFERENCES_H

#include "saving/phrases.h"

typedef void difference_listener(void *user, uint64_t id, const char *text);

typedef struct comparer {
    state_hasher a, b;           /* A reference counts as it does in a hash. */
    difference_listener *report; /* Or NULL. */
    void *user;
    uint64_t id; /* The id of the subject. 0 is the world. */
    size_t count;
} comparer;

/* `what` is the format of a name. The name is formatted only if there is a difference. */

void report_difference(comparer *c, const char *a, const char *b, const char *what, ...)
    __attribute__((format(printf, 4, 5)));
void compare_counts(comparer *c, uint64_t a, uint64_t b, const char *what, ...)
    __attribute__((format(printf, 4, 5)));
/* Reports each field that differs, as WHAT.field; or the whole record, if the other record is NULL. Returns
 * whether both records exist. With `what` NULL, a field has only its own name. */
bool compare_records(comparer *c, const schema *of, const void *a, const void *b, const char *what, ...)
    __attribute__((format(printf, 5, 6)));

/* compare_members.c: the types and the declared members of two objects with the subject's id. */
void compare_members(comparer *c, const version *a, const version *b);

#endif
