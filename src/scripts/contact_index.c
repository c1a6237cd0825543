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
    uint32_t *first = &reader->first[c->kind - WEFT_BUMP];
    if (!list_push(h, &index->entries, (contact_index_entry){.contact_event = c, .next = *first}))
        return false;
    *first = (uint32_t)index->entries.count;
    if (!(version_awaited(v) & WEFT_EVENT_BIT(c->kind)) || reader->woken)
        return true;
    reader->woken = true;
    return list_push(h, woken, v->id);
}

/* For both sides of a batch of contacts, from `last` backward. */
static void look_ahead(const table *versions, const contact_event *last, size_t left) {
    uint64_t ids[PREFETCH_BATCH];
    size_t count = batch_of(2 * left);
    for (size_t i = 0; i < count; i++)
        ids[i] = i % 2 ? (last - i / 2)->pair.a.id : (last - i / 2)->pair.b.id;
    table_prefetch_items(versions, ids, count, 1);
}

bool contact_index_fill(heap *h, contact_index *index, blob *contacts, const table *versions,
                        key_list *woken) {
    for (size_t i = 0; i < index->readers.count; i++)
        key_map_remove(&index->places, index->readers.items[i].id);
    index->entries.count = index->readers.count = 0;
    for (size_t i = blob_count(contacts, contact_event); i-- > 0;) {
        const contact_event *c = blob_items(contacts, contact_event) + i;
        if (versions->count > CACHED_OBJECTS &&
            (blob_count(contacts, contact_event) - 1 - i) % (PREFETCH_BATCH / 2) == 0)
            look_ahead(versions, c, i + 1);
        if (!add_contact(h, index, version_find(versions, c->pair.a.id), c, woken) ||
            !add_contact(h, index, version_find(versions, c->pair.b.id), c, woken))
            return false;
    }
    return true;
}

const contact_event *contact_index_peek(const contact_index *index, uint64_t id, unsigned kinds) {
    uint64_t place = kinds & ANY_CONTACT ? key_map_get(&index->places, id) : 0;
    if (!place)
        return NULL;
    const uint32_t *first = index->readers.items[place - 1].first;
    uint32_t oldest = 0;
    for (unsigned i = 0; i < CONTACT_KINDS; i++)
        if (kinds & WEFT_EVENT_BIT(WEFT_BUMP + i) && first[i] > oldest)
            oldest = first[i];
    return oldest ? index->entries.items[oldest - 1].contact_event : NULL;
}

void contact_index_take(contact_index *index, uint64_t id, const contact_event *c) {
    uint32_t *first = &index->readers.items[key_map_get(&index->places, id) - 1].first[c->kind - WEFT_BUMP];
    *first = index->entries.items[*first - 1].next;
}
