#include "scripts/mailbox.h"

#include <string.h>

/* So many loose entries are sealed. */
enum { MOST_LOOSE = 16 };

static size_t queue_of(weft_event_kind kind) {
    size_t queue = 0;
    while (queue < MAIL_KINDS - 1 && mail_kinds[queue] != kind)
        queue++;
    return queue;
}

static blob *first_page(const mailbox *box, const mail_queue *queues, size_t queue) {
    return (blob *)table_at(&box->sealed->pages, queues[queue].first * MAIL_KINDS + queue);
}

static const mailbox_entry *oldest_sealed(const mailbox *box, const mail_queue *queues, unsigned kinds) {
    const mailbox_entry *oldest = NULL;
    for (size_t queue = 0; queue < MAIL_KINDS; queue++) {
        if (!(kinds & WEFT_EVENT_BIT(mail_kinds[queue])) || queues[queue].first == queues[queue].end)
            continue;
        const mailbox_entry *head =
            blob_items(first_page(box, queues, queue), mailbox_entry) + queues[queue].taken;
        if (!oldest || head->number < oldest->number)
            oldest = head;
    }
    return oldest;
}

static void pass_head(const mailbox *box, mail_queue *queues, size_t queue) {
    if (++queues[queue].taken < blob_count(first_page(box, queues, queue), mailbox_entry))
        return;
    queues[queue].first++;
    queues[queue].taken = 0;
}

/* loose_count if there is none. */
static size_t oldest_loose(const mailbox *box, unsigned kinds) {
    size_t at = 0;
    while (at < box->loose_count && !(kinds & WEFT_EVENT_BIT(box->loose[at].mail.kind)))
        at++;
    return at;
}

const mail *mailbox_oldest(const version *v, unsigned kinds) {
    if (!mailbox_count_of(v, kinds))
        return NULL;
    const mailbox *box = v->mailbox;
    const mailbox_entry *sealed = box->sealed ? oldest_sealed(box, box->sealed->queues, kinds) : NULL;
    return sealed ? &sealed->mail : &box->loose[oldest_loose(box, kinds)].mail;
}

mailbox_walk mailbox_walk_of(const version *v) {
    mailbox_walk walk = {.box = v->mailbox};
    if (walk.box && walk.box->sealed)
        memcpy(walk.queues, walk.box->sealed->queues, sizeof walk.queues);
    return walk;
}

const mail *mailbox_next(mailbox_walk *walk) {
    const mailbox *box = walk->box;
    if (!box)
        return NULL;
    const mailbox_entry *sealed = box->sealed ? oldest_sealed(box, walk->queues, ANY_MAIL) : NULL;
    if (!sealed)
        return walk->loose < box->loose_count ? &box->loose[walk->loose++].mail : NULL;
    pass_head(box, walk->queues, queue_of(sealed->mail.kind));
    return &sealed->mail;
}

void mail_as_event(const mail *l, weft_object *to, weft_event *out) {
    *out = (weft_event){
        .kind = l->kind, .object = to, .other = l->other, .other_id = l->other_id, .time = l->time};
    if (l->kind == WEFT_ARRIVED)
        out->point = l->message.vector;
    else
        out->message = l->message;
}

static mailbox *make_empty(heap *h, size_t capacity) {
    mailbox *box = try_alloc(h, mailbox_size(capacity));
    if (box)
        *box = (mailbox){.count = {1}, .capacity = (uint32_t)capacity};
    return box;
}

/* Makes it its holder's alone, with room for so many more entries. */
static bool reserve(heap *h, mailbox **slot, size_t room) {
    mailbox *old = *slot;
    size_t used = old->loose_count;
    bool own = old->count.refs == 1;
    if (own && old->capacity >= used + room)
        return true;
    size_t capacity = used + (own && room < used ? used : room);
    mailbox *box = try_alloc(h, mailbox_size(capacity));
    if (!box)
        return false;
    memcpy(box, old, mailbox_size(used));
    box->count.refs = 1;
    box->capacity = (uint32_t)capacity;
    if (old->sealed) {
        box->sealed = alloc_reserved(h, sizeof *box->sealed);
        *box->sealed = *old->sealed;
        table_hold(&box->sealed->pages);
    }
    mailbox_release(h, slot);
    *slot = box;
    return true;
}

static bool free_taken_pages(heap *h, sealed_mail *sealed) {
    for (size_t queue = 0; queue < MAIL_KINDS; queue++) {
        for (mail_queue *q = &sealed->queues[queue]; q->kept < q->first; q->kept++) {
            if (!heap_ready(h))
                return false;
            table_put(h, &sealed->pages, q->kept * MAIL_KINDS + queue, NULL);
        }
    }
    return true;
}

/* Moves every loose entry to a page of its kind, or none. */
static bool seal(heap *h, mailbox *box) {
    size_t counts[MAIL_KINDS] = {0};
    blob *pages[MAIL_KINDS] = {0};
    for (size_t i = 0; i < box->loose_count; i++)
        counts[queue_of(box->loose[i].mail.kind)]++;
    for (size_t queue = 0; queue < MAIL_KINDS; queue++) {
        if (counts[queue] && !(pages[queue] = blob_make(h, counts[queue] * sizeof(mailbox_entry)))) {
            while (queue-- > 0)
                blob_release(h, &pages[queue]);
            return false;
        }
    }
    for (size_t i = box->loose_count; i-- > 0;) {
        size_t queue = queue_of(box->loose[i].mail.kind);
        blob_items(pages[queue], mailbox_entry)[--counts[queue]] = box->loose[i];
    }
    box->loose_count = 0;
    if (!box->sealed) {
        box->sealed = alloc_reserved(h, sizeof *box->sealed);
        *box->sealed = (sealed_mail){.pages = table_empty(&table_of_blobs)};
    }
    for (size_t queue = 0; queue < MAIL_KINDS; queue++)
        if (pages[queue])
            table_put(h, &box->sealed->pages, box->sealed->queues[queue].end++ * MAIL_KINDS + queue,
                      &pages[queue]->count);
    return true;
}

bool mailbox_prepare(heap *h, version *v, size_t room) {
    if (!v->mailbox) {
        v->mailbox = make_empty(h, room);
        return v->mailbox != NULL;
    }
    if (!reserve(h, &v->mailbox, room))
        return false;
    mailbox *box = v->mailbox;
    return (!box->sealed || free_taken_pages(h, box->sealed)) &&
           (box->loose_count < MOST_LOOSE || seal(h, box)) && heap_ready(h);
}

void mailbox_add(version *v, const mail *l) {
    mailbox *box = v->mailbox;
    mailbox_entry *entry = &box->loose[box->loose_count++];
    entry->number = box->next_number++;
    entry->mail = *l;
    box->counts[queue_of(l->kind)]++;
}

bool mailbox_remove(heap *h, version *v, weft_event_kind kind) {
    if (mailbox_count(v) == 1) {
        mailbox_release(h, &v->mailbox);
        return true;
    }
    if (!mailbox_prepare(h, v, 0))
        return false;
    mailbox *box = v->mailbox;
    size_t queue = queue_of(kind);
    box->counts[queue]--;
    if (box->sealed && box->sealed->queues[queue].first < box->sealed->queues[queue].end) {
        pass_head(box, box->sealed->queues, queue);
    } else {
        size_t at = oldest_loose(box, WEFT_EVENT_BIT(kind));
        memmove(box->loose + at, box->loose + at + 1, (--box->loose_count - at) * sizeof *box->loose);
    }
    return true;
}

void mailbox_remove_move_results(version *v) {
    mailbox *box = v->mailbox;
    uint32_t kept = 0;
    for (size_t i = 0; i < box->loose_count; i++)
        if (!(MOVE_RESULTS & WEFT_EVENT_BIT(box->loose[i].mail.kind)))
            box->loose[kept++] = box->loose[i];
    box->loose_count = kept;
    for (size_t queue = 0; MOVE_RESULTS & WEFT_EVENT_BIT(mail_kinds[queue]); queue++) {
        box->counts[queue] = 0;
        if (box->sealed) {
            box->sealed->queues[queue].first = box->sealed->queues[queue].end;
            box->sealed->queues[queue].taken = 0;
        }
    }
}
