#include "scripts/contact_index.h"

void inbox_close(heap *h, inbox *box) {
    list_free(h, &box->entries);
    list_free(h, &box->readers);
    key_map_free(h, &box->places);
}

/* Puts the contact before the object's others. */
static bool offer(heap *h, inbox *box, const version *v, const contact *c, key_list *woken) {
    if (!v || v->activity == ACTIVITY_NONE)
        return true;
    uint64_t place = key_map_get(&box->places, v->id);
    if (!place) {
        place = box->readers.count + 1;
        if (!list_push(h, &box->readers, (inbox_reader){.id = v->id}) ||
            !key_map_put(h, &box->places, v->id, place))
            return false;
    }
    inbox_reader *reader = &box->readers.items[place - 1];
    if (!list_push(h, &box->entries, (inbox_entry){.contact = c, .next = reader->first}))
        return false;
    reader->first = (uint32_t)box->entries.count;
    bool wakes = v->activity == ACTIVITY_WAITING || (v->activity == ACTIVITY_WALKING && c->kind == WEFT_BUMP);
    if (!wakes || reader->woken)
        return true;
    reader->woken = true;
    return list_push(h, woken, v->id);
}

bool inbox_fill(heap *h, inbox *box, blob *contacts, const table *versions, key_list *woken) {
    for (size_t i = 0; i < box->readers.count; i++)
        key_map_remove(&box->places, box->readers.items[i].id);
    box->entries.count = box->readers.count = 0;
    for (size_t i = blob_count(contacts, contact); i-- > 0;) {
        const contact *c = blob_items(contacts, contact) + i;
        if (!offer(h, box, version_find(versions, c->pair.a.id), c, woken) ||
            !offer(h, box, version_find(versions, c->pair.b.id), c, woken))
            return false;
    }
    return true;
}

inbox_entry *inbox_peek(inbox *box, uint64_t id, weft_event_kind only) {
    uint64_t place = key_map_get(&box->places, id);
    if (!place)
        return NULL;
    inbox_reader *reader = &box->readers.items[place - 1];
    for (uint32_t at = reader->first; at; at = box->entries.items[at - 1].next) {
        inbox_entry *entry = &box->entries.items[at - 1];
        if (!entry->taken && (!only || entry->contact->kind == only))
            return entry;
        if (entry->taken && at == reader->first)
            reader->first = entry->next;
    }
    return NULL;
}

bool inbox_wakes(inbox *box, const version *v) {
    return (v->activity == ACTIVITY_WAITING && inbox_peek(box, v->id, WEFT_NO_EVENT)) ||
           (v->activity == ACTIVITY_WALKING && inbox_peek(box, v->id, WEFT_BUMP));
}
