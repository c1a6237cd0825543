#include "scripts/mailbox.h"

const mail *mailbox_move_result(const version *v) {
    const mail *unread = mailbox_items(v);
    for (size_t i = 0, count = mailbox_count(v); i < count; i++)
        if (mail_ends_move(&unread[i]))
            return &unread[i];
    return NULL;
}

weft_event mail_event(const mail *l, weft_object *to) {
    weft_event event = {
        .kind = l->kind, .object = to, .other = l->other, .other_id = l->other_id, .time = l->time};
    if (l->kind == WEFT_ARRIVED)
        event.point = l->message.vector;
    else
        event.message = l->message;
    return event;
}

bool mailbox_prepare(heap *h, version *v) {
    if (!blob_reserve(h, &v->mailbox, blob_size(v->mailbox) + sizeof(mail)))
        return false;
    if (v->mail_taken > mailbox_count(v)) {
        blob_cut(v->mailbox, 0, v->mail_taken * sizeof(mail));
        v->mail_taken = 0;
    }
    return true;
}

void mailbox_add(version *v, mail l) {
    blob_items(v->mailbox, mail)[blob_count(v->mailbox, mail)] = l;
    v->mailbox->size += sizeof l;
}

static void cut(version *v, const mail *l) {
    blob_cut(v->mailbox, (size_t)((const unsigned char *)l - v->mailbox->bytes), sizeof *l);
}

void mailbox_remove(heap *h, version *v, const mail *l) {
    if (l == mailbox_items(v))
        v->mail_taken++;
    else
        cut(v, l);
    if (mailbox_count(v) == 0) {
        blob_release(h, &v->mailbox);
        v->mail_taken = 0;
    }
}

void mailbox_remove_move_results(version *v) {
    for (const mail *l; (l = mailbox_move_result(v));)
        cut(v, l);
}
