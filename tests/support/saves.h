/* Saves in memory, for tests. */
#ifndef WEFT_TESTS_SAVES_H
#define WEFT_TESTS_SAVES_H

#include "fixture.h"

typedef struct save {
    unsigned char *bytes; /* From malloc. */
    size_t size;
} save;

/* Expands to two arguments: a list of types, and its length. */
#define TYPES(...)                           \
    (const weft_type *const[]){__VA_ARGS__}, \
        sizeof((const weft_type *const[]){__VA_ARGS__}) / sizeof(weft_type *)

/* These fail the test if a call does. */

save save_of(weft_world *w);
save save_from_file(const char *path);
/* Loads the base of from over the base of to. */
void copy_by_saving(weft_world *from, weft_world *to, const weft_type *const *types, size_t type_count);

/* Frees both, and tells whether they were equal. */
bool saves_were_equal(save a, save b);
/* The load is refused with this status and text, and leaves the world as it was. */
void assert_load_refused(weft_world *w, save s, const weft_type *const *types, size_t type_count,
                         weft_status status, const char *text);

#endif
