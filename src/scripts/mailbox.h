/* The events that wait for an object until it takes them. */
#ifndef WEFT_SCRIPTS_MAILBOX_H
#define WEFT_SCRIPTS_MAILBOX_H

#include "objects/version.h"

/* ARRIVED, INTERRUPTED, MESSAGE or GONE. */
typedef struct mail {
    weft_event_kind kind;
    weft_object *other;
    uint64_t other_id;
    cpFloat time;
    weft_message message; /* Of an ARRIVED, the vector is the point. */
} mail;

static inline bool mail_ends_move(const mail *l) {
    return l->kind == WEFT_ARRIVED || l->kind == WEFT_INTERRUPTED;
}

static inline size_t mailbox_count(const version *v) {
    return blob_count(v->mailbox, mail) - v->mail_taken;
}

/* Oldest first. */
static inline const mail *mailbox_items(const version *v) {
    return v->mailbox ? blob_items(v->mailbox, mail) + v->mail_taken : NULL;
}

/* The oldest ARRIVED or INTERRUPTED, or NULL. */
const mail *mailbox_move_result(const version *v);
weft_event mail_event(const mail *l, weft_object *to);

/* What follows is for a version that is its layer's alone. */

/* After this succeeds, one mailbox_add and any mailbox_remove take no memory. It changes nothing. */
bool mailbox_prepare(heap *h, version *v);
void mailbox_add(version *v, mail l);
/* The oldest mail can be removed without mailbox_prepare. */
void mailbox_remove(heap *h, version *v, const mail *l);
/* Removes every ARRIVED and INTERRUPTED. */
void mailbox_remove_move_results(version *v);

#endif
