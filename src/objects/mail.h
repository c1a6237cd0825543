/* How a mailbox is stored. scripts/mailbox.h has its operations.
 *
 * Layers share a mailbox until one of them changes it, so with history the mailbox is copied in every tick
 * that brings mail. To keep that copy small, older mail is sealed in pages, which are never written again. A
 * script may take one kind of mail and leave the others, so each kind has a queue of pages of its own. */
#ifndef WEFT_OBJECTS_MAIL_H
#define WEFT_OBJECTS_MAIL_H

#include "memory/table.h"
#include "schema/schema.h"

#include <weft/scripts.h>

/* Sets of kinds of event. */
enum {
    MOVE_RESULTS = WEFT_EVENT_BIT(WEFT_ARRIVED) | WEFT_EVENT_BIT(WEFT_INTERRUPTED),
    ANY_MAIL = MOVE_RESULTS | WEFT_EVENT_BIT(WEFT_MESSAGE) | WEFT_EVENT_BIT(WEFT_GONE),
    ANY_CONTACT = WEFT_EVENT_BIT(WEFT_BUMP) | WEFT_EVENT_BIT(WEFT_ENTER) | WEFT_EVENT_BIT(WEFT_LEAVE),
    ANY_EVENT = ANY_MAIL | ANY_CONTACT,
};

/* ARRIVED or INTERRUPTED, the result of a move; or MESSAGE or GONE. */
typedef struct mail {
    weft_event_kind kind;
    weft_object *other;
    uint64_t other_id;
    cpFloat time;
    weft_message message; /* In an ARRIVED, message.vector is the point reached. */
} mail;

/* The schema's lines for a member named `message`. */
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
    uint64_t number; /* Numbers rise in order of arrival. */
    mail mail;
} mailbox_entry;

enum { MAIL_KINDS = 4 };

/* The sealed mail of one kind: pages from `first` to `end`. Those from `kept` to `first` wait to be freed. */
typedef struct mail_queue {
    uint64_t kept, first, end;
    uint32_t taken; /* How many entries of the first page have been taken. */
} mail_queue;

typedef struct sealed_mail {
    table pages; /* Blobs of entries, by page * MAIL_KINDS + queue. */
    mail_queue queues[MAIL_KINDS];
} sealed_mail;

/* Every sealed entry is older than every loose one. */
typedef struct mailbox {
    counted count;
    uint32_t loose_count, capacity;
    uint32_t counts[MAIL_KINDS]; /* For each kind, the sealed and the loose entries together. */
    uint64_t next_number;
    sealed_mail *sealed; /* Owned by this mailbox. NULL in most, which never seal any mail. */
    mailbox_entry loose[];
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
        if ((*box)->sealed) {
            table_release(h, &(*box)->sealed->pages);
            heap_free(h, (*box)->sealed, sizeof(sealed_mail));
        }
        heap_free(h, *box, mailbox_size((*box)->capacity));
    }
    *box = NULL;
}

#endif
