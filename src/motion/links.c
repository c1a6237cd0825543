#include "motion/links.h"

#include <string.h>

/* A gap with no more links after it is closed at once. */
enum { SHORT_TAIL = 8 };

int pair_compare(const pair *x, const pair *y) {
    if (x->a.id != y->a.id)
        return x->a.id < y->a.id ? -1 : 1;
    if (x->b.id != y->b.id)
        return x->b.id < y->b.id ? -1 : 1;
    return x->a.shape_index != y->a.shape_index ? x->a.shape_index - y->a.shape_index
                                                : x->b.shape_index - y->b.shape_index;
}

/* Whether p is in the list. place gets where it is, or where it would go. */
static bool locate(blob *list, const pair *p, size_t *place) {
    const pair_link *items = blob_items(list, pair_link);
    size_t low = 0, count = blob_count(list, pair_link);
    /* Links that are made at one moment come in order. */
    if (count && pair_compare(&items[count - 1].pair, p) < 0)
        low = count;
    for (size_t high = count; low < high;) {
        size_t middle = (low + high) / 2;
        if (pair_compare(&items[middle].pair, p) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    *place = low;
    return low < count && pair_compare(&items[low].pair, p) == 0;
}

const pair_link *links_find_under(const table *links, uint64_t id, const pair *p) {
    blob *list = (blob *)table_item(links, id);
    size_t place;
    const pair_link *link = list && locate(list, p, &place) ? blob_items(list, pair_link) + place : NULL;
    return link && !link->ended ? link : NULL;
}

const pair_link *links_find(const table *links, const pair *p) {
    if (!links->count)
        return NULL;
    const pair_link *link = links_find_under(links, p->a.id, p);
    return link ? link : links_find_under(links, p->b.id, p);
}

bool links_add(heap *h, table *links, uint64_t id, pair_link link) {
    blob *list = blob_reserve_at(h, links, id, blob_size((blob *)table_item(links, id)) + sizeof link);
    if (!list)
        return false;
    pair_link *items = blob_items(list, pair_link);
    size_t place, count = blob_count(list, pair_link);
    locate(list, &link.pair, &place);
    size_t gap = place;
    while (gap < count && !items[gap].ended)
        gap++;
    if (gap == count)
        list->size += sizeof link;
    memmove(items + place + 1, items + place, (gap - place) * sizeof link);
    items[place] = link;
    return true;
}

static bool remove_under(heap *h, table *links, table *gapped, uint64_t id, const pair *p) {
    size_t place;
    if (!locate((blob *)table_item(links, id), p, &place))
        return true;
    blob *list = blob_reserve_at(h, links, id, 0);
    if (!list)
        return false;
    if (blob_count(list, pair_link) - place > SHORT_TAIL) {
        blob_items(list, pair_link)[place].ended = true;
        table_set(h, gapped, id, 1);
        return true;
    }
    blob_cut(list, place * sizeof(pair_link), sizeof(pair_link));
    if (!list->size)
        table_put(h, links, id, NULL);
    return true;
}

bool links_remove(heap *h, table *links, table *gapped, const pair *p) {
    return remove_under(h, links, gapped, p->a.id, p) && remove_under(h, links, gapped, p->b.id, p);
}

bool links_sweep(heap *h, table *links, table *gapped) {
    TABLE_EACH (gapped, id) {
        blob *list = blob_reserve_at(h, links, id, 0);
        if (!list)
            return false;
        pair_link *items = blob_items(list, pair_link);
        size_t kept = 0;
        for (size_t i = 0; i < blob_count(list, pair_link); i++)
            if (!items[i].ended)
                items[kept++] = items[i];
        list->size = (uint32_t)(kept * sizeof *items);
        if (!kept)
            table_put(h, links, id, NULL);
    }
    table_release(h, gapped);
    return true;
}

weft_event contact_event(const contact *c, bool as_b, const host_space *host) {
    side self = as_b ? c->pair.b : c->pair.a, other = as_b ? c->pair.a : c->pair.b;
    bool of_host = other.id >= WEFT_HOST_ID;
    return (weft_event){
        .kind = c->kind,
        .object = self.object,
        .other = other.object,
        .other_id = other.id,
        .shape = of_host ? host_space_shape(host, other.id) : NULL,
        .shape_index = self.shape_index,
        .other_shape_index = other.shape_index,
        .point = c->point,
        .normal = as_b ? cpvneg(c->normal) : c->normal,
        .speed = c->speed,
        .time = c->time,
    };
}
