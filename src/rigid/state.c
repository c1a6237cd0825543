#include "rigid/state.h"

rigid_state rigid_state_empty(void) {
    table blobs = table_empty(&table_of_blobs), words = table_empty(&table_of_words);
    return (rigid_state){
        .bodies = blobs,
        .contact_caches = blobs,
        .joints = blobs,
        .roused = words,
        .awake = words,
        .islands = blobs,
        .joined = blobs,
        .seen = body_tables_empty(),
    };
}

rigid_state rigid_state_retain(const rigid_state *s) {
    return (rigid_state){
        .bodies = table_retain(s->bodies),
        .contact_caches = table_retain(s->contact_caches),
        .joints = table_retain(s->joints),
        .roused = table_retain(s->roused),
        .awake = table_retain(s->awake),
        .islands = table_retain(s->islands),
        .joined = table_retain(s->joined),
        .seen = body_tables_retain(&s->seen),
    };
}

void rigid_state_release(heap *h, rigid_state *s) {
    table_release(h, &s->bodies);
    table_release(h, &s->contact_caches);
    table_release(h, &s->joints);
    table_release(h, &s->roused);
    table_release(h, &s->awake);
    table_release(h, &s->islands);
    table_release(h, &s->joined);
    body_tables_release(h, &s->seen);
}

bool id_lists_append(heap *h, table *lists, uint64_t key, uint64_t id) {
    size_t size = id_lists_get(lists, key).count * sizeof id;
    blob *list = blob_reserve_at(h, lists, key, size + sizeof id);
    if (list)
        *(uint64_t *)blob_insert(h, &list, size, sizeof id) = id;
    return list != NULL;
}

bool rigid_state_index(heap *h, rigid_state *s) {
    TABLE_EACH (&s->bodies, id) {
        uint64_t island = rigid_body_find(s, id)->island;
        if (island ? !id_lists_append(h, &s->islands, island, id) : !heap_ready(h))
            return false;
        if (!island)
            table_set(h, &s->awake, id, 1);
    }
    TABLE_EACH (&s->joints, id) {
        const rigid_joint *j = rigid_joint_find(s, id);
        if ((j->a && !id_lists_append(h, &s->joined, j->a, id)) ||
            (j->b && !id_lists_append(h, &s->joined, j->b, id)))
            return false;
    }
    return true;
}

const contact_cache *contact_cache_between(const rigid_state *s, const proxy *x, const proxy *y) {
    const proxy *own = owns_pair(x, y) ? x : y, *other = own == x ? y : x;
    return contact_cache_in((blob *)table_item(&s->contact_caches, own->id), own, other);
}

const contact_cache *contact_cache_in(blob *list, const proxy *own, const proxy *other) {
    const contact_cache *items = blob_items(list, contact_cache);
    const contact_cache wanted = {other->id, (uint64_t)own->shape_index, (uint64_t)other->shape_index};
    size_t low = 0, count = blob_count(list, contact_cache);
    for (size_t high = count; low < high;) {
        size_t middle = (low + high) / 2;
        if (contact_cache_before(&items[middle], &wanted))
            low = middle + 1;
        else
            high = middle;
    }
    return low < count && !contact_cache_before(&wanted, &items[low]) ? &items[low] : NULL;
}

bool joints_part(const rigid_state *s, uint64_t id, uint64_t other) {
    id_span joints = id_lists_get(&s->joined, id);
    for (size_t i = 0; i < joints.count; i++) {
        const rigid_joint *j = rigid_joint_find(s, joints.ids[i]);
        if (!j->collide && (j->a == other || j->b == other))
            return true;
    }
    return false;
}
