#include "rigid/edits.h"

void rigid_rouse(heap *h, rigid_state *s, const body_state *b) {
    const rigid_motion *m = rigid_motion_of(b);
    if (m && m->island)
        table_set(h, &s->roused, m->island, 1);
}

void rigid_forget_body(heap *h, rigid_state *s, const body_state *b) {
    if (!rigid_motion_of(b))
        return;
    uint64_t id = b->body->id;
    rigid_rouse(h, s, b);
    table_put(h, &s->forces, id, NULL);
    table_put(h, &s->contacts_by_owner, id, NULL);
    table_set(h, &s->awake, id, 0);
    s->stamps.bodies = 0;
}

void rigid_add_body(heap *h, rigid_state *s, body_state *b, cpVect velocity, cpFloat spin) {
    b->rigid = (rigid_motion){.velocity = velocity, .spin = spin, .swing = INFINITY, .is_new = true};
    table_set(h, &s->awake, b->body->id, 1);
    s->stamps.bodies = 0;
}

rigid_motion *rigid_motion_edit(heap *h, rigid_state *s, body_store *store, uint64_t id) {
    body_state *b = state_edit(h, &store->current.states, id);
    rigid_rouse(h, s, b);
    b->rigid.idle_ticks = 0;
    return &b->rigid;
}

void rigid_note_jump(rigid_state *s, rigid_motion *m) {
    m->swing = INFINITY;
    s->stamps.tree = 0;
}

applied_force *applied_force_edit(heap *h, rigid_state *s, uint64_t id) {
    if (table_item(&s->forces, id))
        return blob_items(blob_reserve_at(h, &s->forces, id, 0), applied_force);
    blob *fresh = blob_make(h, sizeof(applied_force));
    if (!fresh)
        return NULL;
    *blob_items(fresh, applied_force) = (applied_force){0};
    table_put(h, &s->forces, id, &fresh->count);
    return blob_items(fresh, applied_force);
}

static void note_joint_change(heap *h, rigid_state *s, const body_store *store, const rigid_joint *joint) {
    rigid_rouse(h, s, store_state(store, joint->a));
    rigid_rouse(h, s, store_state(store, joint->b));
    s->stamps.joints = 0;
}

bool rigid_add_joint(heap *h, rigid_state *s, const body_store *store, uint64_t id, const rigid_joint *joint,
                     cpFloat click) {
    blob *record = blob_make(h, sizeof(joint_record));
    if (!record)
        return false;
    *blob_items(record, joint_record) = (joint_record){.joint = *joint, .carried.click = click};
    table_put(h, &s->joints, id, &record->count);
    joint_links_add(h, s, id, joint);
    note_joint_change(h, s, store, joint);
    return true;
}

bool rigid_remove_joint(heap *h, rigid_state *s, const body_store *store, uint64_t id) {
    if (!heap_ready(h))
        return false;
    const rigid_joint *joint = rigid_joint_find(s, id);
    joint_links_remove(h, s, id, joint);
    note_joint_change(h, s, store, joint);
    table_put(h, &s->joints, id, NULL);
    return true;
}

bool rigid_change_joint(heap *h, rigid_state *s, const body_store *store, uint64_t id,
                        const rigid_joint *joint) {
    joint_record *own = joint_record_edit(h, s, id);
    if (!own)
        return false;
    own->joint = *joint;
    note_joint_change(h, s, store, joint);
    return true;
}
