/* The last tick's contacts, indexed by the object that may receive them. They last one tick, so they are
 * indexed anew for each step, and a sleeping object is never written to for a contact that it ignores. */
#ifndef WEFT_SCRIPTS_CONTACT_INDEX_H
#define WEFT_SCRIPTS_CONTACT_INDEX_H

#include "base/key_map.h"
#include "lazy/persistent_pairs.h"
#include "objects/version.h"

typedef struct contact_index_entry {
    const contact_event *contact_event;
    uint32_t next; /* The index plus 1 of the object's next entry of that kind, or 0. */
} contact_index_entry;

enum { CONTACT_KINDS = WEFT_LEAVE - WEFT_BUMP + 1 };

typedef struct contact_index_reader {
    uint64_t id;
    uint32_t first[CONTACT_KINDS]; /* In the form of `next`: the oldest that is not taken. */
    bool woken;
} contact_index_reader;

/* Zero is empty. */
typedef struct contact_index {
    LIST(contact_index_entry) entries; /* Newest first. */
    LIST(contact_index_reader) readers;
    key_map places; /* From an id to its reader's place, plus 1. */
} contact_index;

void contact_index_close(heap *h, contact_index *index);
/* Also appends to woken, in any order, the objects that wait for one of them. False when memory runs out. */
bool contact_index_fill(heap *h, contact_index *index, blob *contacts, const table *versions,
                        key_list *woken);
/* The object's oldest contact of these kinds that is not taken, or NULL. */
const contact_event *contact_index_peek(const contact_index *index, uint64_t id, unsigned kinds);
/* Takes the contact that contact_index_peek gave. */
void contact_index_take(contact_index *index, uint64_t id, const contact_event *c);

#endif
