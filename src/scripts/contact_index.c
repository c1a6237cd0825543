#include "scripts/contact_index.h"

void contact_index_close(heap *h, contact_index *index) {
    list_free(h, &index->entries);
    list_free(h, &index->readers);
    key_map_free(h, &index->places);
}

/* Puts the contact before the object's others. */
static bool add_contact(heap *h, contact_index *index, const version *v, const contact_event *c,
                        key_list *woken) {
    if (!v || v->activity == ACTIVITY_NONE)
        return true;
    uint64_t place = key_map_get(&index->places, v->id);
    if (!place) {
        place = index->readers.count + 1;
        if (!list_push(h, &index->readers, (contact_index_reader){.id = v->id}) ||
            !key_map_put(h, &index->places, v->id, place))
            return false;
    }
    contact_index_reader *reader = &index->readers.items[place - 1];
    if (!list_push(h, &index->entries, (contact_index_entry){.contact_event = c, .next = reader->first}))
        return false;
    reader->first = (uint32_t)index->entries.count;
    bool wakes = v->activity == ACTIVITY_WAITING || (v->activity == ACTIVITY_WALKING && c->kind == WEFT_BUMP);
    if (!wakes || reader->woken)
        return true;
    reader->woken = true;
    return list_push(h, woken, v->id);
}

bool contact_index_fill(heap *h, contact_index *index, blob *contacts, const table *versions,
                        key_list *woken) {
    for (size_t i = 0; i < index->readers.count; i++)
        key_map_remove(&index->places, index->readers.items[i].id);
    index->entries.count = index->readers.count = 0;
    for (size_t i = blob_count(contacts, contact_event); i-- > 0;) {
        const contact_event *c = blob_items(contacts, contact_event) + i;
        if (!add_contact(h, index, version_find(versions, c->pair.a.id), c, woken) ||
            !add_contact(h, index, version_find(versions, c->pair.b.id), c, woken))
            return false;
    }
    return true;
}

contact_index_entry *contact_index_peek(contact_index *index, uint64_t id, weft_event_kind only) {
    uint64_t place = key_map_get(&index->places, id);
    if (!place)
        return NULL;
    contact_index_reader *reader = &index->readers.items[place - 1];
    for (uint32_t at = reader->first; at; at = index->entries.items[at - 1].next) {
        contact_index_entry *entry = &index->entries.items[at - 1];
        if (!entry->taken && (!only || entry->contact_event->kind == only))
            return entry;
        if (entry->taken && at == reader->first)
            reader->first = entry->next;
    }
    return NULL;
}

bool contact_index_wakes(contact_index *index, const version *v) {
    return (v->activity == ACTIVITY_WAITING && contact_index_peek(index, v->id, WEFT_NO_EVENT)) ||
           (v->activity == ACTIVITY_WALKING && contact_index_peek(index, v->id, WEFT_BUMP));
}
