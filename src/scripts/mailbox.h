/* The events that wait for an object until it takes them. */
#ifndef WEFT_SCRIPTS_MAILBOX_H
#define WEFT_SCRIPTS_MAILBOX_H

#include "objects/version.h"

static inline bool mail_ends_move(const mail *l) {
    return l->kind == WEFT_ARRIVED || l->kind == WEFT_INTERRUPTED;
}

static inline size_t mailbox_count(const version *v) {
    const mailbox *box = v->mailbox;
    return box ? box->end - box->first + box->result_count - v->mail_taken : 0;
}

/* Index 0 is the oldest. NULL if there is no such item. */
const mail *mailbox_at(const version *v, size_t index);
/* The oldest ARRIVED or INTERRUPTED, or NULL. */
const mail *mailbox_move_result(const version *v);
void mail_as_event(const mail *l, weft_object *to, weft_event *out);

/* What follows is for a version that is its layer's alone. */

/* After this succeeds, room calls of mailbox_add and any removals take no memory. It changes no mail, keeps
 * the room that an earlier call made, and leaves the heap ready. */
bool mailbox_prepare(heap *h, version *v, size_t room);
void mailbox_add(version *v, const mail *l);
/* l is the oldest mail, which needs no mailbox_prepare, or the oldest result of a move. */
void mailbox_remove(heap *h, version *v, const mail *l);
/* Removes every ARRIVED and INTERRUPTED. */
void mailbox_remove_move_results(version *v);

#endif
