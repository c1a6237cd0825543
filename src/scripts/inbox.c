#include "scripts/inbox.h"

static bool entry_before(const void *x, const void *y) {
    const inbox_entry *a = x, *b = y;
    return a->id != b->id ? a->id < b->id : a->contact < b->contact;
}

static bool offer(heap *h, inbox *box, const version *v, const contact *c, key_list *woken) {
    if (!v || v->activity == ACTIVITY_NONE)
        return true;
    bool wakes = v->activity == ACTIVITY_WAITING || (v->activity == ACTIVITY_WALKING && c->kind == WEFT_BUMP);
    return list_push(h, box, (inbox_entry){.id = v->id, .contact = c}) &&
           (!wakes || list_push(h, woken, v->id));
}

bool inbox_fill(heap *h, inbox *box, blob *contacts, const table *versions, key_list *woken) {
    box->count = 0;
    for (size_t i = 0; i < blob_count(contacts, contact); i++) {
        const contact *c = blob_items(contacts, contact) + i;
        if (!offer(h, box, version_find(versions, c->pair.a.id), c, woken) ||
            !offer(h, box, version_find(versions, c->pair.b.id), c, woken))
            return false;
    }
    list_sort(box, entry_before);
    return true;
}

inbox_entry *inbox_peek(inbox *box, uint64_t id, weft_event_kind only) {
    size_t first = 0;
    for (size_t end = box->count; first < end;) {
        size_t middle = (first + end) / 2;
        if (box->items[middle].id < id)
            first = middle + 1;
        else
            end = middle;
    }
    if (first == box->count || box->items[first].id != id)
        return NULL;
    uint32_t *skipped = &box->items[first].skipped;
    for (size_t at = first + *skipped; at < box->count && box->items[at].id == id; at++) {
        inbox_entry *entry = &box->items[at];
        if (entry->taken)
            *skipped += at == first + *skipped;
        else if (!only || entry->contact->kind == only)
            return entry;
    }
    return NULL;
}

bool inbox_wakes(inbox *box, const version *v) {
    return (v->activity == ACTIVITY_WAITING && inbox_peek(box, v->id, WEFT_NO_EVENT)) ||
           (v->activity == ACTIVITY_WALKING && inbox_peek(box, v->id, WEFT_BUMP));
}
