/* What the public calls do to objects and their accelerated fields. Their arguments have been checked. */
#ifndef WEFT_WORLD_OBJECTS_H
#define WEFT_WORLD_OBJECTS_H

#include "world/world.h"

/* Unshares the data of an object that is not running, and returns it. NULL when memory runs out. */
static inline void *world_open_for_writing(weft_world *w, const version *v) {
    if (v->sealed)
        scheduler_audit(&w->scheduler, (version *)v);
    version *own = version_edit(&w->heap, &world_state(w)->objects.versions, v->id);
    if (!own)
        return NULL;
    own->sealed = false;
    if (version_has_journal(own))
        version_journal(own)->written = true;
    own->lent = w->hashing.lending;
    return own->data;
}

/* Clears the field in every layer and in history, and frees its number. */
void world_destroy_field(weft_world *w, uint64_t number);

#endif
