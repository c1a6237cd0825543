#include "scripts/mailbox.h"

#include "base/binary_search.h"

#include <string.h>

enum { PAGE_ITEMS = 16 };

static size_t entry_count(const mailbox *box) {
    return box->result_count + box->end - box->sealed;
}

/* A place counts both results and queued items, in order of arrival. Those below mail_taken have been taken.
 */
static size_t place_of_result(const mailbox *box, size_t result) {
    return box->entries[result].position - box->first + result;
}

typedef struct mailbox_place {
    const mailbox *box;
    size_t place;
} mailbox_place;

/* A result that is at the place counts as after it. */
static int compare_with_place(const void *entry, const void *key) {
    const mailbox_place *at = key;
    size_t result = (size_t)((const mailbox_entry *)entry - at->box->entries);
    return place_of_result(at->box, result) < at->place ? -1 : 1;
}

static size_t results_before(const mailbox *box, size_t place) {
    return upper_bound(box->entries, box->result_count, sizeof *box->entries, &(mailbox_place){box, place},
                       compare_with_place);
}

const mail *mailbox_at(const version *v, size_t index) {
    if (index >= mailbox_count(v))
        return NULL;
    const mailbox *box = v->mailbox;
    size_t place = v->mail_taken + index, result = results_before(box, place);
    if (result < box->result_count && place_of_result(box, result) == place)
        return &box->entries[result].mail;
    size_t number = box->first + place - result;
    if (number >= box->sealed)
        return &box->entries[box->result_count + number - box->sealed].mail;
    return blob_items((blob *)table_item(&box->pages, number / PAGE_ITEMS), mail) + number % PAGE_ITEMS;
}

const mail *mailbox_move_result(const version *v) {
    const mailbox *box = v->mailbox;
    if (!box)
        return NULL;
    size_t taken = results_before(box, v->mail_taken);
    return taken < box->result_count ? &box->entries[taken].mail : NULL;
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
        *box = (mailbox){.count = {1}, .capacity = capacity, .pages.kind = &table_of_blobs};
    return box;
}

/* Makes it its holder's alone, with room for so many more entries. */
static bool reserve(heap *h, mailbox **slot, size_t room) {
    mailbox *old = *slot;
    size_t used = entry_count(old);
    bool own = old->count.refs == 1;
    if (own && old->capacity >= used + room)
        return true;
    size_t capacity = used + (own && room < used ? used : room);
    mailbox *box = try_alloc(h, mailbox_size(capacity));
    if (!box)
        return false;
    memcpy(box, old, mailbox_size(used));
    box->count.refs = 1;
    box->capacity = capacity;
    box->pages = table_retain(box->pages);
    mailbox_release(h, slot);
    *slot = box;
    return true;
}

/* The caller corrects the counts afterwards. */
static void cut_entries(mailbox *box, size_t start, size_t count) {
    memmove(box->entries + start, box->entries + start + count,
            (entry_count(box) - start - count) * sizeof *box->entries);
}

static void cut_oldest_results(mailbox *box, size_t count) {
    cut_entries(box, 0, count);
    box->result_count -= count;
}

/* Once no page is in use, numbering starts again from 0. */
static void drop_taken(heap *h, version *v) {
    mailbox *box = v->mailbox;
    size_t results = results_before(box, v->mail_taken);
    box->first += v->mail_taken - results;
    v->mail_taken = 0;
    cut_oldest_results(box, results);
    if (box->first < box->sealed)
        return;
    table_release(h, &box->pages);
    cut_entries(box, box->result_count, box->first - box->sealed);
    for (size_t i = 0; i < box->result_count; i++)
        box->entries[i].position -= box->first;
    box->end -= box->first;
    box->first = box->sealed = 0;
}

static bool drop_taken_pages(heap *h, mailbox *box) {
    for (uint64_t page = 0; table_seek(&box->pages, &page) && page < box->first / PAGE_ITEMS; page++) {
        if (!heap_ready(h))
            return false;
        table_put(h, &box->pages, page, NULL);
    }
    return true;
}

static bool seal_pages(heap *h, mailbox *box) {
    const mailbox_entry *queued = box->entries + box->result_count;
    size_t done = 0;
    for (; box->end - box->sealed - done >= PAGE_ITEMS; done += PAGE_ITEMS) {
        blob *page = blob_make(h, PAGE_ITEMS * sizeof(mail));
        if (!page)
            break;
        for (size_t i = 0; i < PAGE_ITEMS; i++)
            blob_items(page, mail)[i] = queued[done + i].mail;
        table_put(h, &box->pages, (box->sealed + done) / PAGE_ITEMS, &page->count);
    }
    if (done)
        cut_entries(box, box->result_count, done);
    box->sealed += done;
    return box->end - box->sealed < PAGE_ITEMS;
}

bool mailbox_prepare(heap *h, version *v, size_t room) {
    if (!v->mailbox) {
        v->mailbox = make_empty(h, room);
        return v->mailbox != NULL;
    }
    if (!reserve(h, &v->mailbox, room))
        return false;
    if (v->mail_taken)
        drop_taken(h, v);
    return (!v->mailbox->first || drop_taken_pages(h, v->mailbox)) && seal_pages(h, v->mailbox) &&
           heap_ready(h);
}

void mailbox_add(version *v, const mail *l) {
    mailbox *box = v->mailbox;
    mailbox_entry *entry = box->entries + entry_count(box);
    size_t position = box->end;
    if (mail_ends_move(l)) {
        entry = box->entries + box->result_count++;
        memmove(entry + 1, entry, (box->end - box->sealed) * sizeof *entry);
    } else {
        box->end++;
    }
    entry->position = position;
    entry->mail = *l;
}

void mailbox_remove(heap *h, version *v, const mail *l) {
    if (!mail_ends_move(l) || l == mailbox_at(v, 0))
        v->mail_taken++;
    else
        cut_oldest_results(v->mailbox, 1);
    if (mailbox_count(v) == 0) {
        mailbox_release(h, &v->mailbox);
        v->mail_taken = 0;
    }
}

void mailbox_remove_move_results(version *v) {
    cut_oldest_results(v->mailbox, v->mailbox->result_count);
}
