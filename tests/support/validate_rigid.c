/* What must hold of a layer's rigid state. */
#include "rigid/state.h"
#include "schema/values.h"
#include "validate.h"

static const char *contacts_validate(const rigid_state *s, const body_state *owner) {
    contact_span all = contacts_of(s, owner);
    for (size_t i = 0; i < all.count; i++) {
        if (i && !contact_key_before(contact_key_of(&all.items[i - 1]), contact_key_of(&all.items[i])))
            return "a rigid body's contacts are out of order";
        if (schema_check(contact_schema(), &all.items[i]))
            return "a rigid contact holds a number that is out of range";
    }
    return NULL;
}

static const char *body_validate(const rigid_state *s, const body_state *b, weft_tick now) {
    const rigid_motion *m = &b->rigid;
    const trajectory *t = &b->trajectory;
    uint64_t id = b->body->id;
    if (schema_check(rigid_motion_schema(), m) || schema_check(trajectory_schema(), t))
        return "a rigid body holds a number that is out of range";
    if (m->island ? t->end != TRAJECTORY_ENDLESS || trajectory_moves(t)
                  : t->end != TRAJECTORY_ONE_TICK || t->start.tick < now - 1)
        return "a rigid body's trajectory is not that of its last tick";
    if (m->island ? !id_span_find(island_members(s, m->island), id) : !table_word(&s->awake, id))
        return "a rigid body is neither awake nor in its island";
    return contacts_validate(s, b);
}

static const char *bodies_validate(const rigid_state *s, const body_store *store) {
    size_t awake = 0, with_forces = 0, with_contacts = 0;
    TABLE_EACH (&store->current.bodies, id) {
        const body_state *b = store_state(store, id);
        if (b->is_rigid != (b->body->kind == WEFT_RIGID))
            return "a body and its state differ in kind";
        const char *problem = b->is_rigid ? body_validate(s, b, store->broadphase.tick) : NULL;
        if (problem)
            return problem;
        awake += b->is_rigid && !b->rigid.island;
        with_forces += b->is_rigid && table_item(&s->forces, id);
        with_contacts += b->is_rigid && table_item(&s->contacts_by_owner, id);
    }
    return awake != s->awake.count || with_forces != s->forces.count ||
                   with_contacts != s->contacts_by_owner.count
               ? "a rigid body has gone, and left a record"
               : NULL;
}

static bool is_linked(const rigid_state *s, uint64_t end, joint_link link) {
    return !end || sorted_find(&set_of_joint_links, sorted_at(&s->joined, end), &link);
}

static const char *joints_validate(const rigid_state *s, const body_tables *bodies) {
    size_t links = 0;
    TABLE_EACH (&s->joints, id) {
        const rigid_joint *j = rigid_joint_find(s, id);
        if (body_find(bodies, id) || j->a == j->b || (j->a && !body_find(bodies, j->a)) ||
            (j->b && !body_find(bodies, j->b)))
            return "a joint's ends are not two bodies";
        if (joint_validate(j) || schema_check(solver_joint_state_schema(), joint_state_of(s, id)))
            return "a joint holds a number that is out of range";
        if (!is_linked(s, j->a, (joint_link){j->b, j->collide, id}) ||
            !is_linked(s, j->b, (joint_link){j->a, j->collide, id}))
            return "a body does not list its joint";
        links += (size_t)(j->a != 0) + (size_t)(j->b != 0);
    }
    TABLE_EACH (&s->joined, id) {
        links -= sorted_count(sorted_at(&s->joined, id));
    }
    return links ? "a body lists a joint that has gone" : NULL;
}

const char *rigid_state_validate(const rigid_state *s, const body_store *store) {
    const table *tables[] = {&s->forces, &s->joints,  &s->roused, &s->contacts_by_owner,
                             &s->awake,  &s->islands, &s->joined};
    const char *problem = NULL;
    for (size_t i = 0; !problem && i < sizeof tables / sizeof(table *); i++)
        problem = table_validate(tables[i]);
    if (!problem)
        problem = bodies_validate(s, store);
    return problem ? problem : joints_validate(s, &store->current);
}
