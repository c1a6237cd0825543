/* The events that wait for an object until it takes them. */
#ifndef WEFT_SCRIPTS_MAILBOX_H
#define WEFT_SCRIPTS_MAILBOX_H

#include "objects/version.h"

/* ARRIVED, INTERRUPTED, MESSAGE or GONE. */
typedef struct letter {
    weft_event_kind kind;
    weft_object *other;
    uint64_t other_id;
    cpFloat time;
    weft_message message; /* Of an ARRIVED, the vector is the point. */
} letter;

static inline bool letter_ends_move(const letter *l) {
    return l->kind == WEFT_ARRIVED || l->kind == WEFT_INTERRUPTED;
}

static inline size_t mailbox_count(const version *v) {
    return blob_count(v->mailbox, letter) - v->mail_taken;
}

/* Oldest first. */
static inline const letter *mailbox_letters(const version *v) {
    return v->mailbox ? blob_items(v->mailbox, letter) + v->mail_taken : NULL;
}

/* The oldest ARRIVED or INTERRUPTED, or NULL. */
const letter *mailbox_move_news(const version *v);
weft_event letter_event(const letter *l, weft_object *to);

/* What follows is for a version that is its layer's alone. */

/* After this succeeds, one mailbox_add and any mailbox_remove take no memory. It changes nothing. */
bool mailbox_prepare(heap *h, version *v);
void mailbox_add(version *v, letter l);
/* The oldest letter can be removed without mailbox_prepare. */
void mailbox_remove(heap *h, version *v, const letter *l);
/* Removes every ARRIVED and INTERRUPTED. */
void mailbox_withdraw_move_news(version *v);

#endif
