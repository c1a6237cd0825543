#include "scripts/contact_index.h"

void contact_index_close(heap *h, contact_index *box) {
    list_free(h, &box->entries);
    list_free(h, &box->readers);
    key_map_free(h, &box->places);
}

/* Puts the contact before the object's others. */
static bool offer(heap *h, contact_index *box, const version *v, const contact_event *c, key_list *woken) {
    if (!v || v->activity == ACTIVITY_NONE)
        return true;
    uint64_t place = key_map_get(&box->places, v->id);
    if (!place) {
        place = box->readers.count + 1;
        if (!list_push(h, &box->readers, (contact_index_reader){.id = v->id}) ||
            !key_map_put(h, &box->places, v->id, place))
            return false;
    }
    contact_index_reader *reader = &box->readers.items[place - 1];
    if (!list_push(h, &box->entries, (contact_index_entry){.contact_event = c, .next = reader->first}))
        return false;
    reader->first = (uint32_t)box->entries.count;
    bool wakes = v->activity == ACTIVITY_WAITING || (v->activity == ACTIVITY_WALKING && c->kind == WEFT_BUMP);
    if (!wakes || reader->woken)
        return true;
    reader->woken = true;
    return list_push(h, woken, v->id);
}

bool contact_index_fill(heap *h, contact_index *box, blob *contacts, const table *versions, key_list *woken) {
    for (size_t i = 0; i < box->readers.count; i++)
        key_map_remove(&box->places, box->readers.items[i].id);
    box->entries.count = box->readers.count = 0;
    for (size_t i = blob_count(contacts, contact_event); i-- > 0;) {
        const contact_event *c = blob_items(contacts, contact_event) + i;
        if (!offer(h, box, version_find(versions, c->pair.a.id), c, woken) ||
            !offer(h, box, version_find(versions, c->pair.b.id), c, woken))
            return false;
    }
    return true;
}

contact_index_entry *contact_index_peek(contact_index *box, uint64_t id, weft_event_kind only) {
    uint64_t place = key_map_get(&box->places, id);
    if (!place)
        return NULL;
    contact_index_reader *reader = &box->readers.items[place - 1];
    for (uint32_t at = reader->first; at; at = box->entries.items[at - 1].next) {
        contact_index_entry *entry = &box->entries.items[at - 1];
        if (!entry->taken && (!only || entry->contact_event->kind == only))
            return entry;
        if (entry->taken && at == reader->first)
            reader->first = entry->next;
    }
    return NULL;
}

bool contact_index_wakes(contact_index *box, const version *v) {
    return (v->activity == ACTIVITY_WAITING && contact_index_peek(box, v->id, WEFT_NO_EVENT)) ||
           (v->activity == ACTIVITY_WALKING && contact_index_peek(box, v->id, WEFT_BUMP));
}
