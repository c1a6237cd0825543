/* The events that wait for an object until it takes them. */
#ifndef WEFT_SCRIPTS_MAILBOX_H
#define WEFT_SCRIPTS_MAILBOX_H

#include "objects/version.h"

/* The kind of each queue. The results of moves come first. */
static const weft_event_kind mail_kinds[MAIL_KINDS] = {WEFT_ARRIVED, WEFT_INTERRUPTED, WEFT_MESSAGE,
                                                       WEFT_GONE};

/* How many items are of these kinds. */
static inline size_t mailbox_count_of(const version *v, unsigned kinds) {
    size_t count = 0;
    for (size_t queue = 0; v->mailbox && queue < MAIL_KINDS; queue++)
        count += kinds & WEFT_EVENT_BIT(mail_kinds[queue]) ? v->mailbox->counts[queue] : 0;
    return count;
}

static inline size_t mailbox_count(const version *v) {
    return mailbox_count_of(v, ANY_MAIL);
}

/* The oldest item of these kinds, or NULL. */
const mail *mailbox_oldest(const version *v, unsigned kinds);
void mail_as_event(const mail *l, weft_object *to, weft_event *out);

/* A walk over all the mail, oldest first. */
typedef struct mailbox_walk {
    const mailbox *box;
    mail_queue queues[MAIL_KINDS];
    size_t loose;
} mailbox_walk;

mailbox_walk mailbox_walk_of(const version *v);
/* NULL after the last. */
const mail *mailbox_next(mailbox_walk *walk);

/* What follows is for a version that is its layer's alone. */

/* After this succeeds, room calls of mailbox_add take no memory, nor does mailbox_remove_move_results. It
 * changes no mail, keeps the room that an earlier call made, and leaves the heap ready. */
bool mailbox_prepare(heap *h, version *v, size_t room);
void mailbox_add(version *v, const mail *l);
/* Removes the oldest item of a kind that is there. False, with no mail changed, when memory runs out. */
bool mailbox_remove(heap *h, version *v, weft_event_kind kind);
/* Removes every ARRIVED and INTERRUPTED. */
void mailbox_remove_move_results(version *v);

#endif
