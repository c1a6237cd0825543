/* Gathering the joints of the awake bodies, in the form that the solver takes. */
#include "rigid/edits.h"
#include "rigid/shape_pair.h"

static uint32_t mapped_place(const rigid *r, uint64_t id) {
    return id ? (uint32_t)(key_map_get(&r->joints.places, id) - 1) : NOT_AWAKE;
}

static bool map_places(rigid *r) {
    key_map_clear(&r->joints.places);
    for (size_t place = 0; place < r->awake.ids.count; place++)
        if (!key_map_put(r->heap, &r->joints.places, r->awake.ids.items[place], place + 1))
            return false;
    return true;
}

/* A joint between two awake bodies is listed from the body with the higher id. */
static bool list_joints_of(rigid *r, awake_body *b) {
    awake_joints *set = &r->joints;
    b->parted.first = (uint32_t)set->parted.count;
    sorted_walk walk = joint_links_of(r->state, b->id);
    for (const joint_link *link; walk.set && (link = sorted_next(&walk));) {
        bool own = link->partner < b->id || mapped_place(r, link->partner) == NOT_AWAKE;
        if ((!link->collide && !list_push(r->heap, &set->parted, link->partner)) ||
            (own && !list_push(r->heap, &set->ids, link->joint)))
            return false;
    }
    b->parted.count = (uint32_t)set->parted.count - b->parted.first;
    return true;
}

typedef struct joint_end {
    uint32_t row;
    cpVect local_center;
} joint_end;

static bool find_end(rigid *r, uint64_t id, bool driven, joint_end *out) {
    uint32_t place = mapped_place(r, id);
    if (place != NOT_AWAKE) {
        *out = (joint_end){place, r->awake.bodies.items[place].local_center};
        return !driven || list_push(r->heap, &r->joints.driven, place);
    }
    *out = (joint_end){id ? (uint32_t)(r->awake.bodies.count + r->joints.anchors.count) : SOLVER_GROUND};
    if (!id)
        return true;
    /* Only a forged save can join an awake body to a sleeper. */
    if (!heap_ready(r->heap))
        return false;
    rigid_rouse(r->heap, r->state, store_state(r->store, id));
    return list_push(r->heap, &r->joints.anchors, id);
}

/* A joint that is no longer awake takes its impulses back into its record. */
static bool retire_joint(rigid *r, uint64_t id, const solver_joint_state *carried) {
    if (!joint_record_find(r->state, id))
        return true;
    joint_record *own = joint_record_edit(r->heap, r->state, id);
    if (own)
        own->carried = *carried;
    return own != NULL;
}

static bool convert_joints(rigid *r, solver_joint_state *states) {
    awake_joints *set = &r->joints;
    id_span old = ids_in(r->state->awake_joints);
    const solver_joint_state *old_states = blob_items(r->state->joint_states, const solver_joint_state);
    size_t at = 0;
    for (size_t i = 0; i < set->ids.count; i++) {
        uint64_t id = set->ids.items[i];
        for (; at < old.count && old.ids[at] < id; at++)
            if (!retire_joint(r, old.ids[at], &old_states[at]))
                return false;
        const joint_record *record = joint_record_find(r->state, id);
        states[i] = at < old.count && old.ids[at] == id ? old_states[at++] : record->carried;
        const rigid_joint *j = &record->joint;
        joint_end a, b;
        if (!find_end(r, j->a, joint_motor_runs(j), &a) || !find_end(r, j->b, joint_motor_runs(j), &b))
            return false;
        set->joints.items[i] =
            joint_for_solver(j, a.row, b.row, a.local_center, b.local_center, r->rules.units_per_meter);
    }
    for (; at < old.count; at++)
        if (!retire_joint(r, old.ids[at], &old_states[at]))
            return false;
    return true;
}

static bool list_joints(rigid *r) {
    awake_joints *set = &r->joints;
    rigid_state *s = r->state;
    set->ids.count = set->anchors.count = set->parted.count = set->driven.count = 0;
    if (s->joints.count && !map_places(r))
        return false;
    for (size_t place = 0; place < r->awake.bodies.count; place++)
        if (!list_joints_of(r, &r->awake.bodies.items[place]))
            return false;
    size_t count = set->ids.count;
    if (!radix_sort(r->heap, &r->sorting, &set->ids, UINT64_MAX) ||
        !list_reserve(r->heap, &set->joints, count))
        return false;
    set->joints.count = count;

    blob *ids = count ? blob_make(r->heap, count * sizeof(uint64_t)) : NULL;
    blob *states = ids ? blob_make(r->heap, count * sizeof(solver_joint_state)) : NULL;
    bool made = (!count || states) && convert_joints(r, blob_items(states, solver_joint_state));
    if (ids)
        memcpy(ids->bytes, set->ids.items, ids->size);
    blob_release(r->heap, &s->awake_joints);
    blob_release(r->heap, &s->joint_states);
    s->awake_joints = ids;
    s->joint_states = states;
    return made;
}

/* An anchor's row is immovable, and stands at its body's origin. */
static void load_anchor(rigid *r, size_t row, uint64_t id) {
    const body_state *anchor = store_state(r->store, id);
    outsider_path path = outsider_path_of(r, anchor);
    cpVect velocity = cpvmult(path.travel, r->rules.meter / r->rules.dt);
    r->rows.items[row] = (solver_body){.velocity = {(float)velocity.x, (float)velocity.y},
                                       .spin = (float)(path.turn / r->rules.dt)};
    r->poses.items[row] = (solver_pose){cpvmult(path.start, r->rules.meter), anchor->trajectory.rotation,
                                        anchor->trajectory.angle};
}

bool gather_joints(rigid *r) {
    rigid_stamps *layer = &r->state->stamps;
    if (!layer->joints || layer->joints != r->stamps.joints) {
        r->stamps.joints = 0;
        if (!list_joints(r))
            return false;
        layer->joints = r->stamps.joints = ++r->next_stamp;
    }
    const key_list *anchors = &r->joints.anchors;
    size_t first = r->awake.bodies.count, end = first + anchors->count;
    if (!list_reserve(r->heap, &r->rows, end) || !list_reserve(r->heap, &r->poses, end))
        return false;
    r->rows.count = end;
    for (size_t i = 0; i < anchors->count; i++)
        load_anchor(r, first + i, anchors->items[i]);
    return true;
}
