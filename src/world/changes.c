#include "world/changes.h"

#include "objects/types.h"
#include "schema/values.h"

/* The offset of the first array's pointer at or after from, or else the struct's size. */
static size_t next_array(const version *v, size_t from) {
    size_t first = v->size;
    for (size_t i = 0; v->type && i < v->type->member_count; i++) {
        const weft_member *m = &v->type->members[i];
        size_t offset = m->offset > from ? m->offset : from;
        if (member_is_array(m) && offset < m->offset + m->count * m->size && offset < first)
            first = offset;
    }
    return first;
}

/* For two versions of one object. Arrays are compared by their contents. */
static bool data_differs(const version *a, const version *b) {
    for (size_t at = 0; a != b && at < a->size;) {
        size_t array = next_array(a, at);
        if (memcmp(a->data + at, b->data + at, array - at) != 0 ||
            (array < a->size && !blobs_are_equal(array_at(a->data, array), array_at(b->data, array))))
            return true;
        at = array + sizeof(blob *);
    }
    return false;
}

static bool shapes_differ(const weft_shape *a, const weft_shape *b) {
    return a != b && (schema_difference(weft_shape_schema(), a, b) || a->vertex_count != b->vertex_count ||
                      (a->vertex_count &&
                       memcmp(a->vertices, b->vertices, (size_t)a->vertex_count * sizeof(cpVect)) != 0));
}

static bool bodies_differ(const body *a, const body *b) {
    if (a == b)
        return false;
    if (a->kind != b->kind || a->shape_count != b->shape_count ||
        schema_difference(body_settings_schema(), &a->settings, &b->settings) ||
        shapes_differ(body_shape(a, 0), body_shape(b, 0)))
        return true;
    for (uint64_t i = 1;
         a->shape_count > 1 && table_seek_changed(&a->others->proxies, &b->others->proxies, &i); i++)
        if (shapes_differ(body_shape(a, (uint32_t)i), body_shape(b, (uint32_t)i)))
            return true;
    return false;
}

/* For two bodies of one kind. Each step rewrites the angle of a body that turns, so the spin_plan is compared
 * instead. */
static bool motions_differ(const body_state *a, const body_state *b) {
    const trajectory *x = &a->trajectory, *y = &b->trajectory;
    if (a->turns != b->turns || state_spin(a) != state_spin(b) ||
        !cpveql(state_velocity(a), state_velocity(b)) || !cpveql(x->velocity, y->velocity) ||
        !cpveql(x->origin, y->origin) ||
        (a->turns ? schema_difference(spin_plan_schema(), &a->turning, &b->turning) != NULL
                  : x->angle != y->angle))
        return true;
    if (cpveql(x->velocity, cpvzero))
        return false;
    trajectory turned = *y;
    turned.angle = x->angle;
    return schema_difference(trajectory_schema(), x, &turned) != NULL;
}

static unsigned what_changed(const layer_state *old, const layer_state *fresh, const version *is,
                             uint64_t id) {
    const version *was = version_find(&old->objects.versions, id);
    if (!was || !is || was->reference != is->reference)
        return (was ? WEFT_DESTROYED : 0U) | (is ? WEFT_SPAWNED : 0U);
    const body_state *a = store_state(&old->bodies, id), *b = store_state(&fresh->bodies, id);
    bool body_changed = a != b && (!a || !b || bodies_differ(a->body, b->body) || motions_differ(a, b));
    return (data_differs(was, is) ? WEFT_DATA_CHANGED : 0U) | (body_changed ? WEFT_BODY_CHANGED : 0U);
}

#define NO_ID UINT64_MAX

/* The first id at or after from whose key differs. */
static uint64_t next_changed(const table *a, const table *b, uint64_t from, unsigned ids_per_key) {
    uint64_t key = from / ids_per_key;
    if (!table_seek_changed(a, b, &key))
        return NO_ID;
    return key * ids_per_key > from ? key * ids_per_key : from;
}

/* An edit of a body also writes its state, so the table of bodies adds nothing. */
size_t list_changes(const layer_state *old, const layer_state *fresh, weft_change *changes, size_t capacity) {
    const table *versions[] = {&old->objects.versions, &fresh->objects.versions};
    const table *states[] = {&old->bodies.current.states, &fresh->bodies.current.states};
    uint64_t written = next_changed(versions[0], versions[1], 0, 1);
    uint64_t moved = next_changed(states[0], states[1], 0, PAGE_RECORDS);
    size_t count = 0;
    for (uint64_t id; (id = written < moved ? written : moved) != NO_ID;) {
        const version *is = version_find(versions[1], id);
        unsigned what = what_changed(old, fresh, is, id);
        if (what && count++ < capacity)
            changes[count - 1] = (weft_change){id, is ? is->reference : NULL, what};
        if (id == written)
            written = next_changed(versions[0], versions[1], id + 1, 1);
        if (id == moved)
            moved = next_changed(states[0], states[1], id + 1, PAGE_RECORDS);
    }
    return count;
}
