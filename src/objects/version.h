/* One object as one or more layers have it: its struct, and the state of its script or think function. */
#ifndef WEFT_OBJECTS_VERSION_H
#define WEFT_OBJECTS_VERSION_H

#include "memory/blob.h"
#include "memory/chunks.h"
#include "objects/journal.h"
#include "objects/mail.h"
#include "schema/schema.h"

#include <weft/objects.h>

/* What wakes an object, besides its timer. */
typedef enum activity {
    ACTIVITY_NONE,     /* The object has no script or think function. */
    ACTIVITY_NEW,      /* The object starts at the first chance. */
    ACTIVITY_SLEEPING, /* Nothing else wakes the object. */
    ACTIVITY_WAITING,  /* Any event whose kind the object does not ignore. */
    ACTIVITY_WALKING,  /* The end of the object's move, or a bump. */
    ACTIVITY_PUSHING,  /* The end of the object's move. */
} activity;

typedef struct version {
    counted count;
    uint8_t activity;
    bool restarted : 1; /* The script was started again, after a load. */
    bool listed : 1;    /* The object is in the layer's table of those to look at in the next step. */
    bool timed : 1;     /* The object is in the layer's table of timers. */
    bool queued : 1;    /* The object is in the FIFO, or running. Never set between steps. */
    bool dead : 1;      /* The object was destroyed while queued, and the FIFO frees this version. */
    bool checked : 1;   /* Checksums come last, for check_writes. */
    bool sealed : 1;    /* The checksums are valid: no write was allowed since. */
    uint8_t lent; /* The world's `lending` when a writable pointer to `data` was last given out, or 0. */
    bool journaled : 1; /* The script is resumable, and a journal follows `data`. */
    bool packed : 1;    /* The image in `stack` is packed: see scripts/packed_images.h. */
    blob *stack;        /* A waiting script's image. */
    const weft_type *type;
    weft_tick timer;
    uint32_t ignored; /* The kinds of event that weft_wait_for leaves out. 0 in any other wait. */
    uint32_t size;    /* The size of `data`. */
    mailbox *mailbox;
    uint64_t id;
    weft_object *reference;
    _Alignas(HEAP_GRAIN) unsigned char data[];
} version;

/* `data` is a PART, which the object's type describes. */
#define VERSION_MEMBERS(M)                                                            \
    M(DERIVED, count)                                                                 \
    M(UNSIGNED, activity, 1, RANGE_OF(ACTIVITY_NONE, ACTIVITY_PUSHING))               \
    M(UNSAVED, restarted)                                                             \
    M(DERIVED, listed)                                                                \
    M(DERIVED, timed)                                                                 \
    M(DERIVED, queued)                                                                \
    M(DERIVED, dead)                                                                  \
    M(DERIVED, checked)                                                               \
    M(CACHE, sealed)                                                                  \
    M(CACHE, lent)                                                                    \
    M(DERIVED, journaled)                                                             \
    M(UNSAVED, packed)                                                                \
    M(UNSAVED, stack)                                                                 \
    M(PART, type)                                                                     \
    M(UNSIGNED, timer, 1, RANGE_OF(0, WEFT_FOREVER), .initial_integer = WEFT_FOREVER) \
    M(UNSIGNED, ignored, 2, RANGE_OF(0, ANY_EVENT))                                   \
    M(DERIVED, size)                                                                  \
    M(PART, mailbox)                                                                  \
    M(PART, id)                                                                       \
    M(DERIVED, reference)
SCHEMA_FLEXIBLE(version, VERSION_MEMBERS)

/* The version must be journaled. */
static inline journal *version_journal(const version *v) {
    return (journal *)(v->data + heap_rounded(v->size));
}

/* Whether a load could continue the object's script. */
static inline bool version_has_journal(const version *v) {
    return v->journaled && version_journal(v)->last;
}

/* The kinds of event that wake the object. */
static inline unsigned version_awaited(const version *v) {
    return v->activity == ACTIVITY_WAITING   ? ANY_EVENT & ~v->ignored
           : v->activity == ACTIVITY_WALKING ? MOVE_RESULTS | WEFT_EVENT_BIT(WEFT_BUMP)
           : v->activity == ACTIVITY_PUSHING ? MOVE_RESULTS
                                             : 0U;
}

extern const table_kind table_of_versions;

/* Makes a version with a new reference and zeroed data. NULL when memory runs out. */
version *version_make(heap *h, chunks *c, uint64_t id, const weft_type *type, bool checked);
/* Copies a struct in, and shares its arrays. */
void version_fill(version *v, const void *data);
/* Replaces a shared version in its slot by a clone. NULL when memory runs out. */
version *version_clone_into(heap *h, counted **slot);
void version_release(heap *h, version *v);

static inline const version *version_find(const table *versions, uint64_t id) {
    return (const version *)table_item(versions, id);
}

/* NULL if the reference, which must be this world's, is dead in that table. */
static inline const version *version_of(const table *versions, const weft_object *reference) {
    handle_slot *slot = handle_slot_of(reference);
    prefetch_lines(chunk_of(slot), 1);
    prefetch_lines(slot->last_version, 2);
    prefetch_lines(slot->last_leaf, 3);
    const table_node *leaf = table_leaf(versions, slot->id);
    const version *v = leaf ? (const version *)leaf->slots[table_digit(slot->id, 0)].item : NULL;
    if (!v || v->reference != reference)
        return NULL;
    if (slot->last_version != v || slot->last_leaf != leaf) {
        slot->last_version = v;
        slot->last_leaf = leaf;
    }
    return v;
}

/* Unshares the version of a living object, and returns it. NULL when memory runs out. */
static inline version *version_edit(heap *h, table *versions, uint64_t id) {
    if (!heap_ready(h))
        return NULL;
    counted **slot = table_edit(h, versions, id);
    return (*slot)->refs == 1 ? (version *)*slot : version_clone_into(h, slot);
}

/* For a checked version: compares the checksums if the version is sealed, and takes them anew. Returns NULL,
 * or the name of a member that was written without weft_write. The version is sealed afterwards. */
const char *version_audit(version *v);

#endif
