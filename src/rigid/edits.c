#include "rigid/edits.h"

#include "rigid/mass.h"

void rigid_take_mass(rigid_body *r, const world_scale *scale, const body *b) {
    mass_measure(r, b, scale);
    if (b->settings.fixed_rotation)
        r->inverse_moment = 0;
    r->linear_damping = b->settings.linear_damping;
    r->angular_damping = b->settings.angular_damping;
    r->weightless = b->settings.weightless;
}

blob *rigid_record_make(heap *h, const world_scale *scale, const body *b, const trajectory *at,
                        cpFloat spin) {
    blob *record = blob_make(h, sizeof(rigid_body));
    if (!record)
        return NULL;
    rigid_body *r = blob_items(record, rigid_body);
    *r = (rigid_body){.velocity = at->velocity, .spin = spin};
    rigid_take_mass(r, scale, b);
    r->centre = cpvadd(at->origin, cpvrotate(r->local_centre, at->rotation));
    return record;
}

body_state *rigid_set_travel(body_context *c, body_store *s, uint64_t id, const trajectory *from,
                             cpVect travel) {
    trajectory next = trajectory_redirected(from, travel, store_now(s), c->scale.dt);
    trajectory_end_with_tick(&next, c->scale.dt);
    return store_redirect(c, s, id, &next);
}

void rigid_rouse(heap *h, rigid_state *s, uint64_t id) {
    const rigid_body *r = rigid_body_find(s, id);
    if (r && r->island)
        table_set(h, &s->roused, r->island, 1);
}

void rigid_put_record(heap *h, rigid_state *s, uint64_t id, blob *record) {
    if (!record && !rigid_body_find(s, id))
        return;
    rigid_rouse(h, s, id);
    table_put(h, &s->contact_caches, id, NULL);
    table_put(h, &s->bodies, id, record ? &record->count : NULL);
    table_set(h, &s->awake, id, record != NULL);
}

static bool attach(heap *h, rigid_state *s, uint64_t end, uint64_t joint) {
    if (!end)
        return true;
    if (!id_lists_append(h, &s->joined, end, joint))
        return false;
    rigid_rouse(h, s, end);
    return true;
}

bool rigid_add_joint(heap *h, rigid_state *s, uint64_t id, const rigid_joint *joint) {
    blob *record = blob_make(h, sizeof *joint);
    if (!record)
        return false;
    *blob_items(record, rigid_joint) = *joint;
    table_put(h, &s->joints, id, &record->count);
    return attach(h, s, joint->a, id) && attach(h, s, joint->b, id);
}

static bool detach(heap *h, rigid_state *s, uint64_t end, uint64_t joint) {
    if (!end)
        return true;
    blob *list = blob_reserve_at(h, &s->joined, end, 0);
    if (!list)
        return false;
    size_t place = blob_count(list, uint64_t) - 1;
    while (blob_items(list, uint64_t)[place] != joint)
        place--;
    blob_cut(list, place * sizeof joint, sizeof joint);
    if (!list->size)
        table_put(h, &s->joined, end, NULL);
    rigid_rouse(h, s, end);
    return true;
}

bool rigid_remove_joint(heap *h, rigid_state *s, uint64_t id) {
    const rigid_joint *joint = rigid_joint_find(s, id);
    if (!detach(h, s, joint->a, id) || !detach(h, s, joint->b, id))
        return false;
    table_put(h, &s->joints, id, NULL);
    return true;
}
