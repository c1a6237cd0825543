/* Resumable scripts, and worlds that join others by a snapshot, for tests. */
#ifndef WEFT_TESTS_PEERS_H
#define WEFT_TESTS_PEERS_H

#include "actors.h"
#include "saves.h"

/* As SCRIPT, for a type that is resumable. */
#define RESUMABLE(title)                                                                             \
    static void title##_body(weft_world *w, weft_object *self, actor *me);                           \
    static void title##_script(weft_world *w, weft_object *self, void *data) {                       \
        title##_body(w, self, data);                                                                 \
    }                                                                                                \
    static const weft_type title = {ACTOR_TYPE(title), .script = title##_script, .resumable = true}; \
    static void title##_body(SPARE weft_world *w, SPARE weft_object *self, SPARE actor *me)

/* These fail the test if a call does. */

/* A snapshot of the base. */
save snapshot_of(weft_world *w);
/* A new fixture, restored from the base of `from`. The two worlds have the same hash. */
weft_world *join(weft_world *from, weft_world_def def, const weft_type *const *types, size_t type_count);
/* Prints what weft_compare finds, and fails, unless the two hashes are equal. */
void assert_in_step(weft_world *a, weft_world *b);

/* Runs a world for `ticks` ticks. A peer joins before each tick, and must keep in step for `lasting` ticks.
 * Forgives errors. */
typedef struct joining {
    int ticks, lasting;
    weft_world_def def;
    void (*input)(weft_world *w); /* Before each step of every world, or NULL. */
} joining;
void assert_peers_keep_in_step(weft_world *w, joining plan, const weft_type *const *types, size_t type_count);

/* The restore is refused with WEFT_ERR_FORMAT and this text, and leaves the world as it was. */
void assert_restore_refused(weft_world *w, save s, const weft_type *const *types, size_t type_count,
                            const char *text);

#endif
