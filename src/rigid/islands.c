/* Islands, and falling asleep. The solver needs no islands, so they are found only when one may be at rest.
 */
#include "rigid/work.h"

/* While some bodies are idle and some are not, islands are found once in this many ticks. */
enum { SLEEP_PERIOD = 8 };

bool find_islands(rigid *r) {
    uint32_t count = (uint32_t)r->awake.bodies.count;
    if (!list_reserve(r->heap, &r->roots, count))
        return false;
    uint32_t *roots = r->roots.items;
    for (uint32_t place = 0; place < count; place++)
        roots[place] = place;
    const contact_array *contacts = r->state->contacts;
    for (uint32_t place = 0; place < count; place++) {
        EACH_IN (contacts->owners[place].contacts, at)
            if (contacts->items[at].manifold.b < count)
                unite(roots, place, contacts->items[at].manifold.b);
    }
    for (size_t i = 0; i < r->joints.joints.count; i++) {
        const solver_joint *j = &r->joints.joints.items[i];
        if (j->a < count && j->b < count)
            unite(roots, j->a, j->b);
    }
    for (uint32_t place = 0; place < count; place++)
        roots[place] = roots[roots[place]];
    return true;
}

static bool row_moves(const rigid *r, uint32_t row) {
    if (row < r->awake.bodies.count || row == SOLVER_GROUND)
        return false;
    return r->rows.items[row].velocity.x != 0 || r->rows.items[row].velocity.y != 0 ||
           r->rows.items[row].spin != 0;
}

/* An island stays awake while one of its motors runs, or a lazy body that it is joined to moves. */
static void mark_driven_bodies(rigid *r) {
    for (size_t i = 0; i < r->joints.driven.count; i++)
        r->awake.bodies.items[r->joints.driven.items[i]].restless = true;
    for (size_t i = 0; r->joints.anchors.count && i < r->joints.joints.count; i++) {
        const solver_joint *j = &r->joints.joints.items[i];
        if (row_moves(r, j->a) || row_moves(r, j->b))
            r->awake.bodies.items[j->a < j->b ? j->a : j->b].restless = true;
    }
}

static bool is_time_to_look(const rigid *r) {
    size_t ready = 0;
    for (size_t place = 0; place < r->awake.bodies.count; place++)
        ready += r->awake.bodies.items[place].idle & !r->awake.bodies.items[place].restless;
    return ready == r->awake.bodies.count || (ready && r->now.tick % SLEEP_PERIOD == 0);
}

static bool keep_contacts(rigid *r, uint32_t place) {
    const contact_owner *owner = &r->state->contacts->owners[place];
    if (!owner->contacts.count)
        return true;
    blob *kept = blob_make(r->heap, owner->contacts.count * sizeof(contact));
    if (!kept)
        return false;
    for (uint32_t i = 0; i < owner->contacts.count; i++) {
        contact c = r->state->contacts->items[owner->contacts.first + i];
        c.support = support_of_contact(r, &c);
        blob_items(kept, contact)[i] = c;
    }
    table_put(r->heap, &r->state->contacts_by_owner, owner->id, &kept->count);
    return true;
}

/* Members come in id order, so the first names the island. `size` is the island's final member count. */
static bool put_to_sleep(rigid *r, uint32_t place, uint64_t island, size_t size) {
    rigid_state *s = r->state;
    uint64_t id = r->awake.ids.items[place];
    blob *members = blob_reserve_at(r->heap, &s->islands, island, size * sizeof id);
    if (!members)
        return false;
    *(uint64_t *)blob_insert(r->heap, &members, members->size, sizeof id) = id;
    if (!keep_contacts(r, place) || !heap_ready(r->heap))
        return false;
    trajectory standing = trajectory_redirected(&store_state(r->store, id)->trajectory, cpvzero,
                                                store_now(r->store), r->rules.dt);
    body_state *record = store_redirect(r->lazy->bodies, r->store, id, &standing);
    record->rigid = (rigid_motion){.island = island, .swing = record->rigid.swing};
    table_set(r->heap, &s->awake, id, 0);
    s->stamps.bodies = 0;
    return true;
}

/* Only a joint with an anchor has a support. */
static bool keep_supports(rigid *r, const uint32_t *sizes) {
    uint32_t count = (uint32_t)r->awake.bodies.count;
    for (size_t i = 0; i < r->joints.joints.count; i++) {
        const solver_joint *j = &r->joints.joints.items[i];
        uint64_t id = r->joints.ids.items[i];
        if (!sizes[r->roots.items[j->a < count ? j->a : j->b]])
            continue;
        const joint_record *record = joint_record_find(r->state, id);
        uint64_t support = support_of_joint(r, &record->joint);
        if (support == record->support)
            continue;
        joint_record *own = joint_record_edit(r->heap, r->state, id);
        if (!own)
            return false;
        own->support = support;
    }
    return true;
}

static bool sleep_resting_islands(rigid *r) {
    uint32_t count = (uint32_t)r->awake.bodies.count;
    if (!find_islands(r) || !list_reserve(r->heap, &r->places, count))
        return false;
    /* By root, the island's size, or 0 if the island stays awake. */
    uint32_t *sizes = memset(r->places.items, 0, count * sizeof *sizes);
    const uint32_t *roots = r->roots.items;
    for (uint32_t place = 0; place < count; place++)
        sizes[roots[place]]++;
    for (uint32_t place = 0; place < count; place++)
        if (!r->awake.bodies.items[place].idle || r->awake.bodies.items[place].restless)
            sizes[roots[place]] = 0;
    for (uint32_t place = 0; place < count; place++)
        if (sizes[roots[place]] &&
            !put_to_sleep(r, place, r->awake.ids.items[roots[place]], sizes[roots[place]]))
            return false;
    return r->state->stamps.bodies ||
           (keep_supports(r, sizes) && broadphase_update(r->lazy->bodies, r->store));
}

bool rigid_sleep(rigid *r) {
    if (r->solved) {
        mark_driven_bodies(r);
        if (is_time_to_look(r) && !sleep_resting_islands(r))
            return false;
    }
    if (!r->state->islands.count)
        body_tables_release(r->heap, &r->state->seen);
    return true;
}
