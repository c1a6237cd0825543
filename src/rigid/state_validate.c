/* What must hold of a rigid state: for a load, whose records may hold anything, and for the validator. */
#include "rigid/joint.h"

/* Far beyond any number that a step or a call leaves, and products of a few are still finite. */
#define LARGEST 1e60

static bool numbers_sound(const cpFloat *numbers, size_t count, cpFloat least) {
    for (size_t i = 0; i < count; i++)
        if (!(numbers[i] >= least && numbers[i] <= LARGEST))
            return false;
    return true;
}

#define ALL_SOUND(least, ...) \
    numbers_sound((const cpFloat[]){__VA_ARGS__}, sizeof((cpFloat[]){__VA_ARGS__}) / sizeof(cpFloat), least)

static const char *body_validate(const rigid_state *s, const body_store *bodies, uint64_t id,
                                 uint64_t next_id) {
    const body_state *b = store_state(bodies, id);
    if (!b || b->body->kind != WEFT_RIGID ||
        blob_size((blob *)table_item(&s->bodies, id)) != sizeof(rigid_body))
        return "a rigid record has no rigid body";
    const rigid_body *r = rigid_body_find(s, id);
    if (!ALL_SOUND(-LARGEST, r->centre.x, r->centre.y, r->velocity.x, r->velocity.y, r->spin,
                   r->bias_velocity.x, r->bias_velocity.y, r->bias_spin, r->force.x, r->force.y, r->torque,
                   r->local_centre.x, r->local_centre.y) ||
        !ALL_SOUND(0, r->inverse_moment, r->reach, r->skin, r->linear_damping, r->angular_damping) ||
        r->skin == 0 || r->weightless > 1 || r->island >= next_id)
        return "a rigid body holds a number that is out of range";
    bool still = cpveql(b->trajectory.velocity, cpvzero);
    if (!cpveql(b->trajectory.velocity, rigid_body_travel(r)) || trajectory_arrives(&b->trajectory) ||
        b->carried ||
        (!still && (rigid_body_rests(s, r) || b->trajectory.start.tick != bodies->broadphase.tick)))
        return "a rigid body's plan is not its next tick";
    return NULL;
}

static const char *contact_caches_validate(const rigid_state *s, uint64_t id) {
    blob *list = (blob *)table_item(&s->contact_caches, id);
    if (!rigid_body_find(s, id) || !list->size || list->size % sizeof(contact_cache))
        return "a list of contacts has no rigid body, or is empty";
    const contact_cache *items = blob_items(list, contact_cache);
    for (const contact_cache *m = items; m < items + blob_count(list, contact_cache); m++) {
        if (m > items && !contact_cache_before(m - 1, m))
            return "a rigid body's contacts are out of order";
        if (m->solid > 1 || m->shape_index > INT32_MAX || m->other_shape_index > INT32_MAX ||
            !ALL_SOUND(-LARGEST, m->normal_impulses[0], m->normal_impulses[1], m->tangent_impulses[0],
                       m->tangent_impulses[1]))
            return "a rigid contact holds a number that is out of range";
    }
    return NULL;
}

static const char *joint_validate(const rigid_state *s, const body_tables *bodies, uint64_t id) {
    if (blob_size((blob *)table_item(&s->joints, id)) != sizeof(rigid_joint) || body_find(bodies, id))
        return "a joint has a body, or a record of the wrong size";
    const rigid_joint *j = rigid_joint_find(s, id);
    if (j->a == j->b || (j->a && !body_find(bodies, j->a)) || (j->b && !body_find(bodies, j->b)))
        return "a joint's ends are not two bodies";
    if (j->kind < WEFT_PIN_JOINT || j->kind > WEFT_MOTOR_JOINT || j->collide > 1 || joint_check(j) ||
        !ALL_SOUND(-LARGEST, j->click, j->impulse.x, j->impulse.y))
        return "a joint holds a number that is out of range";
    return NULL;
}

const char *rigid_records_validate(const rigid_state *s, const body_store *bodies, uint64_t next_id) {
    const body_tables *all = &bodies->current;
    const char *fault = NULL;
    for (uint64_t id = 0; !fault && table_seek(&all->bodies, &id); id++)
        if (body_find(all, id)->kind == WEFT_RIGID && !table_item(&s->bodies, id))
            fault = "a rigid body has no rigid record";
    for (uint64_t id = 0; !fault && table_seek(&s->bodies, &id); id++)
        fault = body_validate(s, bodies, id, next_id);
    for (uint64_t id = 0; !fault && table_seek(&s->contact_caches, &id); id++)
        fault = contact_caches_validate(s, id);
    for (uint64_t id = 0; !fault && table_seek(&s->joints, &id); id++)
        fault = joint_validate(s, all, id);
    uint64_t beyond = next_id;
    if (!fault && table_seek(&s->roused, &beyond))
        fault = "an island that never was is to wake";
    return fault;
}

static bool lists(const table *by_key, uint64_t key, uint64_t id) {
    id_span list = id_lists_get(by_key, key);
    for (size_t i = 0; i < list.count; i++)
        if (list.ids[i] == id)
            return true;
    return false;
}

static const char *index_validate(const rigid_state *s) {
    size_t awake = 0, ends = 0;
    TABLE_EACH (&s->bodies, id) {
        uint64_t island = rigid_body_find(s, id)->island;
        awake += !island;
        if (island ? !lists(&s->islands, island, id) : !table_word(&s->awake, id))
            return "a rigid body is neither awake nor in its island";
    }
    TABLE_EACH (&s->joints, id) {
        const rigid_joint *j = rigid_joint_find(s, id);
        ends += (size_t)(j->a != 0) + (size_t)(j->b != 0);
        if ((j->a && !lists(&s->joined, j->a, id)) || (j->b && !lists(&s->joined, j->b, id)))
            return "a body does not list its joint";
    }
    TABLE_EACH (&s->joined, id) {
        ends -= id_lists_get(&s->joined, id).count;
    }
    return awake != s->awake.count || ends ? "an index lists a body or a joint that has gone" : NULL;
}

const char *rigid_state_validate(const rigid_state *s, const body_store *bodies, uint64_t next_id) {
    const table *tables[] = {&s->bodies, &s->contact_caches, &s->joints, &s->roused,
                             &s->awake,  &s->islands,        &s->joined};
    const char *fault = NULL;
    for (size_t i = 0; !fault && i < sizeof tables / sizeof(table *); i++)
        fault = table_validate(tables[i]);
    if (!fault)
        fault = rigid_records_validate(s, bodies, next_id);
    return fault ? fault : index_validate(s);
}
