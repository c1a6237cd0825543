/* Random calls of the part of the API that is open to the host, scripts and think functions alike, and
 * gremlins: objects that make such calls themselves. Each function makes at most one call that changes the
 * world. */
#ifndef WEFT_TESTS_CALLS_H
#define WEFT_TESTS_CALLS_H

#include "caller.h"

enum { GREMLIN_TYPE_COUNT = 3, MOST_OBJECTS = 90 };

extern const weft_type *const gremlin_types[GREMLIN_TYPE_COUNT];

/* What resumable gremlins know of their host. The world's `user` starts with one. */
typedef struct surroundings {
    weft_field *field;
    bool has_all_fields; /* No more can be made. */
    cpShape *wall;       /* One that the space never loses, or NULL. */
    uint64_t outside;    /* The host may change it at any time. */
} surroundings;

/* Their scripts are resumable, and between them make every call that a journal holds. */
extern const weft_type *const resumable_gremlin_types[GREMLIN_TYPE_COUNT];

void call_anything(caller *c);

/* Some of what call_anything picks from. */
void call_spawn(caller *c);
void call_set_body(caller *c);
void call_edit_shape(caller *c);
void call_decompose(caller *c);
void call_import(caller *c);
void call_edit_body(caller *c);
void call_steer_many(caller *c);
void call_make_character(caller *c);
void call_move_character(caller *c);
void call_push(caller *c);
void call_make_joint(caller *c);
void call_change_joint(caller *c);

#endif
