#include "rigid/state.h"

#include "base/binary_search.h"

rigid_state rigid_state_empty(void) {
    table blobs = table_empty(&table_of_blobs), words = table_empty(&table_of_words);
    return (rigid_state){
        .forces = blobs,
        .joints = blobs,
        .roused = words,
        .contacts_by_owner = blobs,
        .awake = words,
        .islands = blobs,
        .joined = table_empty(&table_of_sorted_sets),
        .seen = body_tables_empty(),
    };
}

rigid_state rigid_state_retain(const rigid_state *s) {
    return (rigid_state){
        .gravity = s->gravity,
        .forces = table_retain(s->forces),
        .joints = table_retain(s->joints),
        .roused = table_retain(s->roused),
        .contacts = contact_array_retain(s->contacts),
        .contacts_by_owner = table_retain(s->contacts_by_owner),
        .awake_joints = blob_retain(s->awake_joints),
        .joint_states = blob_retain(s->joint_states),
        .awake = table_retain(s->awake),
        .islands = table_retain(s->islands),
        .joined = table_retain(s->joined),
        .seen = body_tables_retain(&s->seen),
        .stamps = s->stamps,
    };
}

void rigid_state_release(heap *h, rigid_state *s) {
    table_release(h, &s->forces);
    table_release(h, &s->joints);
    table_release(h, &s->roused);
    contact_array_release(h, &s->contacts);
    table_release(h, &s->contacts_by_owner);
    blob_release(h, &s->awake_joints);
    blob_release(h, &s->joint_states);
    table_release(h, &s->awake);
    table_release(h, &s->islands);
    table_release(h, &s->joined);
    body_tables_release(h, &s->seen);
}

static bool add_to_island(heap *h, rigid_state *s, uint64_t island, uint64_t id) {
    size_t size = island_members(s, island).count * sizeof id;
    blob *list = blob_reserve_at(h, &s->islands, island, size + sizeof id);
    if (list)
        *(uint64_t *)blob_insert(h, &list, size, sizeof id) = id;
    return list != NULL;
}

bool rigid_state_index(heap *h, rigid_state *s, const body_tables *bodies) {
    TABLE_EACH (&bodies->bodies, id) {
        const rigid_motion *m = rigid_motion_of(state_at(&bodies->states, id));
        if (m && (m->island ? !add_to_island(h, s, m->island, id) : !heap_ready(h)))
            return false;
        if (m && !m->island)
            table_set(h, &s->awake, id, 1);
    }
    TABLE_EACH (&s->joints, id) {
        if (!heap_ready(h))
            return false;
        joint_links_add(h, s, id, rigid_joint_find(s, id));
    }
    return true;
}

contact_array *contact_array_make(heap *h, uint32_t owner_count, size_t contact_count) {
    size_t size = round_up_to_lines(sizeof(contact_array) + contact_count * sizeof(contact) +
                                    owner_count * sizeof(contact_owner));
    contact_array *array = contact_count < UINT32_MAX ? try_alloc(h, size) : NULL;
    if (array)
        *array = (contact_array){{1}, owner_count, size, (contact_owner *)(array->items + contact_count)};
    return array;
}

bool contact_array_trim(heap *h, contact_array **array) {
    const contact_array *loose = *array;
    size_t count = 0;
    for (uint32_t i = 0; i < loose->owner_count; i++)
        count += loose->owners[i].contacts.count;
    if ((size_t)((const contact *)loose->owners - loose->items) <= count + count / 4)
        return true;
    contact_array *tight = contact_array_make(h, loose->owner_count, count);
    if (!tight)
        return false;
    uint32_t next = 0;
    for (uint32_t i = 0; i < loose->owner_count; i++) {
        range part = loose->owners[i].contacts;
        tight->owners[i] = (contact_owner){loose->owners[i].id, {next, part.count}};
        EACH_IN (part, at)
            tight->items[next++] = loose->items[at];
    }
    contact_array_release(h, array);
    *array = tight;
    return true;
}

void contact_array_release(heap *h, contact_array **array) {
    if (*array && --(*array)->count.refs == 0)
        heap_free(h, *array, (*array)->size);
    *array = NULL;
}

/* For any record that starts with an id. */
static int compare_ids(const void *item, const void *key) {
    uint64_t id = *(const uint64_t *)item, wanted = *(const uint64_t *)key;
    return (id > wanted) - (id < wanted);
}

const uint64_t *id_span_find(id_span span, uint64_t id) {
    return binary_search(span.ids, span.count, sizeof id, &id, compare_ids);
}

contact_span contacts_of(const rigid_state *s, const body_state *owner) {
    uint64_t id = owner->body->id;
    if (owner->rigid.is_new)
        return (contact_span){0};
    blob *own = (blob *)table_item(&s->contacts_by_owner, id);
    if (own || !s->contacts)
        return (contact_span){blob_items(own, const contact), blob_count(own, contact)};
    const contact_owner *found =
        binary_search(s->contacts->owners, s->contacts->owner_count, sizeof *found, &id, compare_ids);
    return found ? (contact_span){s->contacts->items + found->contacts.first, found->contacts.count}
                 : (contact_span){0};
}

static int compare_contacts(const void *item, const void *key) {
    contact_key own = contact_key_of(item), wanted = *(const contact_key *)key;
    return contact_key_before(wanted, own) - contact_key_before(own, wanted);
}

static const contact *contact_in(contact_span contacts, contact_key key) {
    return binary_search(contacts.items, contacts.count, sizeof(contact), &key, compare_contacts);
}

const contact *contact_between(const rigid_state *s, const table *states, const proxy *x, const proxy *y) {
    const proxy *own = owns_pair(x, y) ? x : y, *other = own == x ? y : x;
    const body_state *owner = state_find(states, own->id);
    return rigid_motion_of(owner) ? contact_in(contacts_of(s, owner), contact_key_between(own, other)) : NULL;
}

const solver_joint_state *joint_state_of(const rigid_state *s, uint64_t id) {
    id_span awake = ids_in(s->awake_joints);
    const uint64_t *found = id_span_find(awake, id);
    return found ? blob_items(s->joint_states, const solver_joint_state) + (found - awake.ids)
                 : &joint_record_find(s, id)->carried;
}

static int compare_links(const void *first, const void *second) {
    const joint_link *x = first, *y = second;
    return x->partner != y->partner   ? compare_ids(&x->partner, &y->partner)
           : x->collide != y->collide ? compare_ids(&x->collide, &y->collide)
                                      : compare_ids(&x->joint, &y->joint);
}

const sorted_kind set_of_joint_links = {sizeof(joint_link), compare_links};

void joint_links_add(heap *h, rigid_state *s, uint64_t id, const rigid_joint *j) {
    if (j->a)
        sorted_put_at(h, &set_of_joint_links, &s->joined, j->a, &(joint_link){j->b, j->collide, id});
    if (j->b)
        sorted_put_at(h, &set_of_joint_links, &s->joined, j->b, &(joint_link){j->a, j->collide, id});
}

void joint_links_remove(heap *h, rigid_state *s, uint64_t id, const rigid_joint *j) {
    if (j->a)
        sorted_remove_at(h, &set_of_joint_links, &s->joined, j->a, &(joint_link){j->b, j->collide, id});
    if (j->b)
        sorted_remove_at(h, &set_of_joint_links, &s->joined, j->b, &(joint_link){j->a, j->collide, id});
}

bool joints_part(const rigid_state *s, uint64_t id, uint64_t other) {
    const joint_link *first =
        sorted_seek(&set_of_joint_links, sorted_at(&s->joined, id), &(joint_link){other});
    return first && first->partner == other && !first->collide;
}
