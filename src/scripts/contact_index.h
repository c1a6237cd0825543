/* The last tick's contacts, by the object that may hear them. They last one tick, so they are indexed anew
 * for each step, and a sleeper is not written to for those that it sleeps through. */
#ifndef WEFT_SCRIPTS_CONTACT_INDEX_H
#define WEFT_SCRIPTS_CONTACT_INDEX_H

#include "base/key_map.h"
#include "lazy/persistent_pairs.h"
#include "objects/version.h"

typedef struct inbox_entry {
    const contact *contact;
    uint32_t next; /* The place, plus 1, of the object's next; 0 after its last. */
    bool taken;
} inbox_entry;

typedef struct inbox_reader {
    uint64_t id;
    uint32_t first; /* As next. All before it are taken. */
    bool woken;
} inbox_reader;

/* Zero is empty. */
typedef struct inbox {
    LIST(inbox_entry) entries;
    LIST(inbox_reader) readers;
    key_map places; /* From an id to its reader's place, plus 1. */
} inbox;

void inbox_close(heap *h, inbox *box);
/* Also appends to woken, in any order, the objects that wait for one of them. False when memory runs out. */
bool inbox_fill(heap *h, inbox *box, blob *contacts, const table *versions, key_list *woken);
/* The object's oldest that is not taken, of any kind if only is WEFT_NO_EVENT. NULL if there is none. */
inbox_entry *inbox_peek(inbox *box, uint64_t id, weft_event_kind only);
/* Whether one that is not taken wakes the object. */
bool inbox_wakes(inbox *box, const version *v);

#endif
