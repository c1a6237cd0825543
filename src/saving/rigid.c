/* Rigid bodies' motion, forces and contacts, and joints. */
#include "rigid/edits.h"
#include "saving/rows.h"
#include "saving/version_1.h"

void save_rigid_body(saver *s, const body_state *b) {
    const rigid_state *state = &s->state->rigid;
    save_record(s, rigid_motion_schema(), &b->rigid);
    bool pushed = table_item(&state->forces, b->body->id) != NULL;
    contact_span contacts = contacts_of(state, b);
    put_unsigned(&s->out, 2 * contacts.count + pushed);
    applied_force force = applied_force_of(state, b->body->id);
    if (pushed)
        save_record(s, applied_force_schema(), &force);
    for (size_t i = 0; i < contacts.count; i++)
        save_record(s, contact_schema(), &contacts.items[i]);
}

contact *load_contact_room(loader *l, uint64_t id, size_t count) {
    blob *all = count && !l->in.status ? blob_make(l->heap, count * sizeof(contact)) : NULL;
    if (!all) {
        reader_got(&l->in, count == 0);
        return NULL;
    }
    table_put(l->heap, &l->state.rigid.contacts_by_owner, id, &all->count);
    return memset(all->bytes, 0, all->size);
}

static void read_rigid_body(loader *l, uint64_t id, saved_body *out) {
    read_record(l, rigid_motion_schema(), &out->state.rigid);
    size_t left = (size_t)(l->in.end - l->in.at) / shortest_record(&l->in, contact_schema());
    uint64_t parts = get_between(&l->in, "the count of rigid contacts", 0, 2 * left + 1);
    out->pushed = parts % 2;
    if (out->pushed)
        read_record(l, applied_force_schema(), &out->force);
    contact *contacts = load_contact_room(l, id, parts / 2);
    for (size_t i = 0; contacts && !l->in.status && i < parts / 2; i++)
        read_record(l, contact_schema(), &contacts[i]);
}

static void check_contacts(loader *l, uint64_t id, const rigid_motion *m) {
    blob *all = (blob *)table_item(&l->state.rigid.contacts_by_owner, id);
    reader_expect(&l->in, !all || !m->is_new, "a new body has contacts");
    contact *items = blob_items(all, contact);
    for (size_t i = 0; i < blob_count(all, contact) && check_record(&l->in, contact_schema(), &items[i]);
         i++) {
        const contact *c = &items[i];
        reader_expect(&l->in, !i || contact_key_before(contact_key_of(c - 1), contact_key_of(c)),
                      "a rigid body's contacts are out of order");
        reader_expect(&l->in, c->manifold.point_count || (c->slack == 0 && !c->touching),
                      "a rigid contact touches at no point");
        reader_expect(&l->in,
                      c->slack == 0 ||
                          fabs(cpvlengthsq(cpv(c->manifold.normal.x, c->manifold.normal.y)) - 1) < 0.01,
                      "a rigid contact has no normal");
    }
}

/* An awake body's trajectory is the line of its last tick, or stands where a call has put the body since. */
static void check_motion(loader *l, saved_body *saved) {
    rigid_motion *m = &saved->state.rigid;
    const trajectory *t = &saved->state.trajectory;
    if (!check_record(&l->in, rigid_motion_schema(), m))
        return;
    reader_expect(&l->in, m->island < l->state.next_id, "a rigid body sleeps in an island that never was");
    reader_expect(&l->in,
                  m->island ? t->end == TRAJECTORY_ENDLESS && !trajectory_moves(t)
                            : t->end == TRAJECTORY_ONE_TICK && t->start.offset == 0 &&
                                  t->start.tick >= state_now(&l->state) - 1,
                  "a rigid body's trajectory is not that of its last tick");
}

void load_rigid_body(loader *l, uint64_t id, saved_body *saved) {
    (l->in.format == 1 ? read_version_1_rigid_body : read_rigid_body)(l, id, saved);
    check_motion(l, saved);
    check_contacts(l, id, &saved->state.rigid);
    if (!saved->pushed || !check_record(&l->in, applied_force_schema(), &saved->force))
        return;
    applied_force *force = applied_force_edit(l->heap, &l->state.rigid, id);
    if (reader_got(&l->in, force != NULL))
        *force = saved->force;
}

void save_joint(saver *s, uint64_t id) {
    const joint_record *record = joint_record_find(&s->state->rigid, id);
    save_record(s, rigid_joint_schema(), &record->joint);
    save_record(s, solver_joint_state_schema(), joint_state_of(&s->state->rigid, id));
    save_record(s, joint_record_schema(), record);
}

static void read_joint(loader *l, joint_record *out) {
    read_record(l, rigid_joint_schema(), &out->joint);
    read_record(l, solver_joint_state_schema(), &out->carried);
    read_record(l, joint_record_schema(), out);
}

void load_joint(loader *l, const version *v) {
    reader_expect(&l->in, !v->type, "a joint has a type");
    joint_record record = {0};
    (l->in.format == 1 ? read_version_1_joint : read_joint)(l, &record);
    check_record(&l->in, rigid_joint_schema(), &record.joint);
    check_record(&l->in, solver_joint_state_schema(), &record.carried);
    if (!l->in.status && joint_validate(&record.joint))
        reader_adopt_error(&l->in);
    blob *kept = l->in.status ? NULL : blob_make(l->heap, sizeof record);
    if (!reader_got(&l->in, kept != NULL))
        return;
    *blob_items(kept, joint_record) = record;
    table_put(l->heap, &l->state.rigid.joints, v->id, &kept->count);
}

void save_rigid_world(saver *s) {
    uint64_t previous = 0;
    put_unsigned(&s->out, s->state->rigid.roused.count);
    TABLE_EACH (&s->state->rigid.roused, island) {
        put_unsigned(&s->out, island - previous);
        previous = island;
    }
    save_record(s, layer_gravity_schema(), &s->state->rigid.gravity);
}

static void check_joint_ends(loader *l) {
    const body_tables *bodies = &l->state.bodies.current;
    TABLE_EACH (&l->state.rigid.joints, id) {
        const rigid_joint *j = rigid_joint_find(&l->state.rigid, id);
        reader_expect(&l->in, !body_find(bodies, id), "a joint has a body");
        reader_expect(
            &l->in, j->a != j->b && (!j->a || body_find(bodies, j->a)) && (!j->b || body_find(bodies, j->b)),
            "a joint's ends are not two bodies");
    }
}

void load_rigid_world(loader *l) {
    rigid_state *s = &l->state.rigid;
    uint64_t island = 0;
    for (size_t left = get_count(&l->in, "islands", 1); left && !l->in.status; left--) {
        island = load_next_id(l, island);
        if (reader_got(&l->in, heap_ready(l->heap)))
            table_set(l->heap, &s->roused, island, 1);
    }
    load_record(l, layer_gravity_schema(), &s->gravity);
    check_joint_ends(l);
    if (!l->in.status && l->in.format == 1)
        order_version_1_contacts(l);
    if (!l->in.status && (l->has_rigid_bodies || s->joints.count))
        reader_got(&l->in, rigid_state_index(l->heap, s, &l->state.bodies.current));
}
