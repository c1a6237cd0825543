/* How a mailbox is stored. scripts/mailbox.h has its operations.
 *
 * Layers share a mailbox until one changes it, so with history it is copied in every tick that brings mail.
 * To keep that copy small, older mail is sealed in pages, which are never written again. The result of a move
 * is the only mail that is taken out of turn, so it is never sealed. */
#ifndef WEFT_OBJECTS_MAIL_H
#define WEFT_OBJECTS_MAIL_H

#include "memory/table.h"
#include "schema/schema.h"

#include <weft/events.h>

/* ARRIVED or INTERRUPTED, the result of a move; or MESSAGE or GONE, which are queued. */
typedef struct mail {
    weft_event_kind kind;
    weft_object *other;
    uint64_t other_id;
    cpFloat time;
    weft_message message; /* Of an ARRIVED, the vector is the point. */
} mail;

/* Of a record's member that is named message. */
#define MESSAGE_MEMBERS(M)                     \
    M(SIGNED, message.code, 1, RANGE_ANY)      \
    M(NUMBER, message.value, 1, RANGE_FINITE)  \
    M(VECTOR, message.vector, 1, RANGE_FINITE) \
    M(REFERENCE, message.object, 1)

#define MAIL_MEMBERS(M)                                     \
    M(UNSIGNED, kind, 1, RANGE_OF(WEFT_ARRIVED, WEFT_GONE)) \
    M(IDENTITY, other_id, other, 1)                         \
    M(NUMBER, time, 1, RANGE_FINITE)                        \
    MESSAGE_MEMBERS(M)
SCHEMA(mail, MAIL_MEMBERS)

typedef struct mailbox_entry {
    size_t position; /* Of a result: how many items were queued before it. */
    mail mail;
} mailbox_entry;

/* Queued items are numbered in order of arrival. Those from first to end are in the mailbox. */
typedef struct mailbox {
    counted count;
    size_t first, sealed, end; /* Items below sealed are in pages. */
    size_t result_count, capacity;
    table pages;             /* Blobs of mail, by number. */
    mailbox_entry entries[]; /* The results, then the queued items from sealed on. */
} mailbox;

static inline size_t mailbox_size(size_t capacity) {
    return sizeof(mailbox) + capacity * sizeof(mailbox_entry);
}

static inline mailbox *mailbox_retain(mailbox *box) {
    if (box)
        box->count.refs++;
    return box;
}

static inline void mailbox_release(heap *h, mailbox **box) {
    if (*box && --(*box)->count.refs == 0) {
        if ((*box)->pages.root)
            table_release(h, &(*box)->pages);
        heap_free(h, *box, mailbox_size((*box)->capacity));
    }
    *box = NULL;
}

#endif
