/* Saves whose checksum is right and whose contents may be anything. Nothing here needs Check. */
#ifndef WEFT_TESTS_FORGERY_H
#define WEFT_TESTS_FORGERY_H

#include "saves.h"

/* format is the version that the save's header claims. */
save forge_save(unsigned format, const unsigned char *contents, size_t size);

typedef struct trial {
    bool loaded;
    const char *fault; /* NULL if the save was refused cleanly, or did no harm. */
} trial;

/* Loads the save into a world like the showcase's. If that works: saves again, then steps, queries, changes
 * and validates the world. */
trial try_save(save s);

/* Queries round some objects, disturbs them, and steps. NULL if the world stays sound. */
const char *played_fault(weft_world *w);

/* forged_snapshots.c */

/* A snapshot of a few resumable gremlins, with a past. Its bytes are NULL if a script would not continue. */
save small_snapshot(uint64_t seed);
/* As try_save, for a restore into a world like that snapshot's. Also queries, and rolls back to, the past. */
trial try_snapshot(save s);

#endif
