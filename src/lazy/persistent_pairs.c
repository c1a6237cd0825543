#include "lazy/persistent_pairs.h"

int pair_compare(const pair *x, const pair *y) {
    if (x->a.id != y->a.id)
        return x->a.id < y->a.id ? -1 : 1;
    if (x->b.id != y->b.id)
        return x->b.id < y->b.id ? -1 : 1;
    return x->a.shape_index != y->a.shape_index ? x->a.shape_index - y->a.shape_index
                                                : x->b.shape_index - y->b.shape_index;
}

static int compare_persistent_pairs(const void *a, const void *b) {
    return pair_compare(a, b);
}

const sorted_kind set_of_persistent_pairs = {sizeof(persistent_pair), compare_persistent_pairs};

const persistent_pair *persistent_pairs_find_under(const table *persistent_pairs, uint64_t id,
                                                   const pair *p) {
    return sorted_find(&set_of_persistent_pairs, sorted_at(persistent_pairs, id), p);
}

const persistent_pair *persistent_pairs_find(const table *persistent_pairs, const pair *p) {
    if (!persistent_pairs->count)
        return NULL;
    const persistent_pair *persistent = persistent_pairs_find_under(persistent_pairs, p->a.id, p);
    return persistent ? persistent : persistent_pairs_find_under(persistent_pairs, p->b.id, p);
}

bool persistent_pairs_any_broken(const table *persistent_pairs, uint64_t id) {
    sorted_walk walk = {.set = sorted_at(persistent_pairs, id)};
    for (const persistent_pair *found; (found = sorted_next(&walk));)
        if (found->kind == PAIR_BROKEN)
            return true;
    return false;
}

bool persistent_pairs_is_broken(const table *persistent_pairs, const proxy *x, const proxy *y) {
    pair p = pair_of(x, y);
    const persistent_pair *found = persistent_pairs_find(persistent_pairs, &p);
    return found && found->kind == PAIR_BROKEN;
}

bool persistent_pairs_add(heap *h, table *persistent_pairs, uint64_t id, persistent_pair persistent) {
    if (!heap_ready(h))
        return false;
    sorted_put_at(h, &set_of_persistent_pairs, persistent_pairs, id, &persistent);
    return true;
}

bool persistent_pairs_remove(heap *h, table *persistent_pairs, pair p) {
    if (!heap_ready(h))
        return false;
    sorted_remove_at(h, &set_of_persistent_pairs, persistent_pairs, p.a.id, &p);
    sorted_remove_at(h, &set_of_persistent_pairs, persistent_pairs, p.b.id, &p);
    return true;
}

weft_event contact_as_event(const contact_event *c, bool as_b, const host_space *host) {
    shape_ref self = as_b ? c->pair.b : c->pair.a, other = as_b ? c->pair.a : c->pair.b;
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
        .impulse = c->impulse,
        .broke = c->broke,
    };
}
