/* A small world on which bad calls are tried. Closing it checks that none of them changed anything. */
#ifndef WEFT_TESTS_SANDBOX_H
#define WEFT_TESTS_SANDBOX_H

#include "actors.h"
#include "refusals.h"

typedef struct sandbox {
    weft_world *world;
    weft_object *walker;   /* A waiting script with text and a field value, in the middle of a move. */
    weft_object *wall;     /* Static. */
    weft_object *bodiless; /* An inert actor. */
    weft_field *field;
    weft_layer *fork;
    uint64_t hash;
} sandbox;

enum { SANDBOX_HISTORY = 2 };

sandbox sandbox_open(void);
void sandbox_close(sandbox s);

#endif
