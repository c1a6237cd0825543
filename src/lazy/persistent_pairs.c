#include "lazy/persistent_pairs.h"

int pair_compare(const pair *x, const pair *y) {
    if (x->a.id != y->a.id)
        return x->a.id < y->a.id ? -1 : 1;
    if (x->b.id != y->b.id)
        return x->b.id < y->b.id ? -1 : 1;
    return x->a.shape_index != y->a.shape_index ? x->a.shape_index - y->a.shape_index
                                                : x->b.shape_index - y->b.shape_index;
}

static int compare_links(const void *a, const void *b) {
    return pair_compare(a, b);
}

const sorted_kind set_of_links = {sizeof(pair_link), compare_links};

const pair_link *links_find_under(const table *links, uint64_t id, const pair *p) {
    return sorted_find(&set_of_links, sorted_at(links, id), p);
}

const pair_link *links_find(const table *links, const pair *p) {
    if (!links->count)
        return NULL;
    const pair_link *link = links_find_under(links, p->a.id, p);
    return link ? link : links_find_under(links, p->b.id, p);
}

bool links_add(heap *h, table *links, uint64_t id, pair_link link) {
    if (!heap_ready(h))
        return false;
    sorted_put_at(h, &set_of_links, links, id, &link);
    return true;
}

bool links_remove(heap *h, table *links, pair p) {
    if (!heap_ready(h))
        return false;
    sorted_remove_at(h, &set_of_links, links, p.a.id, &p);
    sorted_remove_at(h, &set_of_links, links, p.b.id, &p);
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
