/* Reads a cpSpace for weft_import_space, and notes what cannot carry over. The reader never locks the space,
 * because unlocking runs its post-step callbacks. */
#ifndef WEFT_CHIPMUNK_SPACE_READER_H
#define WEFT_CHIPMUNK_SPACE_READER_H

#include "base/key_map.h"
#include "base/list.h"

#include <weft/bodies.h>

enum { SUBJECT_SIZE = 128, LOSS_SIZE = 384 };

typedef struct import_loss {
    char text[LOSS_SIZE];
} import_loss;

/* `object` is the caller's to fill in. */
typedef struct found_body {
    cpBody *body;
    weft_object *object;
} found_body;

typedef struct found_constraint {
    cpConstraint *constraint;
    weft_object *object;
} found_constraint;

typedef struct space_reader {
    heap *heap;
    cpSpace *space;
    cpFloat units_per_meter;
    cpFloat damping_rate;
    bool out_of_memory;

    /* In an order that follows from the calls that built the space, and not from addresses. */
    LIST(found_body) bodies;
    LIST(found_constraint) constraints;
    key_map places; /* From the address of a body or a constraint to its index in its list, plus 1. */

    char subject[SUBJECT_SIZE]; /* Names what is being read, for the texts of losses. */
    LIST(import_loss) losses;

    /* The shapes and vertices of the last body that was read. */
    LIST(weft_shape) shapes;
    LIST(cpVect) vertices;
} space_reader;

/* Finds the bodies and the constraints, asleep or awake. */
space_reader space_reader_open(heap *h, cpSpace *space, cpFloat units_per_meter);
void space_reader_close(space_reader *r);

/* NULL for the space's static body if that has no shapes and is at the origin, since it then stands for the
 * ground. */
const found_body *space_reader_find(const space_reader *r, const cpBody *body);
/* Notes something of the current subject that cannot be copied. */
void space_reader_lose(space_reader *r, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Makes a constraint the subject, and notes its callbacks and its biases. */
void space_reader_begin_constraint(space_reader *r, const cpConstraint *c, const char *kind);

/* body_reader.c */

/* Makes a body the subject. The result is not checked, but its shapes are. The shapes last until the next
 * call. */
weft_body_def space_reader_read_body(space_reader *r, cpBody *source);
/* The origin of the imported object, in the cpBody's coordinates. A lazy body turns about its origin, so for
 * a kinematic body that spins this is the centre of gravity. */
cpVect imported_origin(cpBody *source);

#endif
