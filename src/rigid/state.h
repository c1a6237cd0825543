/* What a layer holds of rigid bodies and joints, beside the body store, which has their poses and velocities.
 *
 * What is awake changes in every tick, so its contacts and its joints' impulses lie in flat arrays. What
 * sleeps lies in tables by id, which forks share. A load, too, fills only the tables. Where a record lies is
 * no part of the state: the lookups here hide the difference. */
#ifndef WEFT_RIGID_STATE_H
#define WEFT_RIGID_STATE_H

#include "lazy/pairs.h"
#include "rigid/contact.h"
#include "rigid/joint.h"

/* What calls have applied to a body for the coming tick. */
typedef struct applied_force {
    cpVect force; /* At the body's centre of mass. */
    cpFloat torque;
} applied_force;

/* Far beyond what calls can add up to, and products of a few are still finite. */
#define MAX_FORCE 1e60

#define APPLIED_FORCE_MEMBERS(M) \
    M(VECTOR, force, 2, RANGE_WITHIN(MAX_FORCE)) M(NUMBER, torque, 2, RANGE_WITHIN(MAX_FORCE))
SCHEMA(applied_force, APPLIED_FORCE_MEMBERS)

typedef struct layer_gravity {
    cpVect value;
    bool set;     /* Otherwise the gravity is that of the world's definition. */
    bool changed; /* The next step wakes every sleeper. */
} layer_gravity;

#define LAYER_GRAVITY_MEMBERS(M) M(VECTOR, value, 2, RANGE_COORDINATE) M(BOOL, set, 2) M(BOOL, changed, 2)
SCHEMA(layer_gravity, LAYER_GRAVITY_MEMBERS)

typedef struct joint_record {
    rigid_joint joint;
    solver_joint_state carried; /* Out of date while the joint is in awake_joints. */
    /* A digest of the poses of the joint's ends that are not rigid, when the joint last fell asleep. */
    uint64_t support;
} joint_record;

#define JOINT_RECORD_MEMBERS(M) M(PART, joint) M(PART, carried) M(UNSIGNED, support, 2, RANGE_ANY)
SCHEMA(joint_record, JOINT_RECORD_MEMBERS)

/* One of a body's joints. A body's links are sorted by `partner`, then `collide`, then `joint`. */
typedef struct joint_link {
    uint64_t partner; /* The other end's id, or 0 for the ground. */
    uint64_t collide; /* 0 or 1. Part of the key, so a joint that forbids collision comes first. */
    uint64_t joint;
} joint_link;

extern const sorted_kind set_of_joint_links;

/* Each stamp names the state that a step left, until a call changes that state. 0 names none. The stamps tell
 * the world whether its caches from that step are still valid. */
typedef struct rigid_stamps {
    uint64_t bodies; /* Which bodies are awake, and their shapes and settings. */
    uint64_t joints; /* What the joints are. */
    uint64_t tree;   /* The tree of awake bodies. */
} rigid_stamps;

typedef struct rigid_state {
    layer_gravity gravity;
    table forces; /* By a body's id, a blob of one applied_force. */
    table joints; /* By the joint's own id, a blob of one joint_record. */
    table roused; /* The word 1 for each island that a call has disturbed. The next step wakes them. */

    contact_array *contacts; /* Of the last step, or NULL. */
    table contacts_by_owner; /* By id, a blob of contacts, which counts in place of any that the array has. */
    blob *awake_joints;      /* The ids of the joints last solved, in order. Some may be gone. */
    blob *joint_states;      /* A solver_joint_state for each of those. */

    /* Indexes, which rigid_state_index makes. */
    table awake; /* The word 1 for each rigid body whose island is 0. */
    /* By island, a blob of its members' ids in order. A roused island may list bodies that have left it. */
    table islands;
    table joined; /* By a body's id, a set of joint_link. */

    /* Caches. */
    body_tables seen; /* The bodies as the last step saw them, while anything sleeps. */
    rigid_stamps stamps;
} rigid_state;

#define RIGID_STATE_MEMBERS(M) \
    M(PART, gravity)           \
    M(PART, forces)            \
    M(PART, joints)            \
    M(PART, roused)            \
    M(PART, contacts)          \
    M(PART, contacts_by_owner) \
    M(PART, awake_joints)      \
    M(PART, joint_states)      \
    M(DERIVED, awake)          \
    M(DERIVED, islands)        \
    M(DERIVED, joined)         \
    M(CACHE, seen)             \
    M(CACHE, stamps)
SCHEMA_COMPLETE(rigid_state, RIGID_STATE_MEMBERS)

rigid_state rigid_state_empty(void);
rigid_state rigid_state_retain(const rigid_state *s);
void rigid_state_release(heap *h, rigid_state *s);

/* For a load: fills the empty indexes. False when memory runs out. */
bool rigid_state_index(heap *h, rigid_state *s, const body_tables *bodies);

static inline bool rigid_state_has_bodies(const rigid_state *s) {
    return s->awake.count || s->islands.count;
}

/* NULL unless the body is there, and is rigid. */
static inline const rigid_motion *rigid_motion_of(const body_state *b) {
    return b && b->is_rigid ? &b->rigid : NULL;
}

static inline bool rigid_body_rests(const rigid_state *s, const rigid_motion *m) {
    return m->island && !s->gravity.changed && !table_word(&s->roused, m->island);
}

static inline applied_force applied_force_of(const rigid_state *s, uint64_t id) {
    const applied_force *found = blob_items((blob *)table_item(&s->forces, id), const applied_force);
    return found ? *found : (applied_force){0};
}

/* Contacts. */

/* With one count, and room for the given owners and contacts. NULL when memory runs out. */
contact_array *contact_array_make(heap *h, uint32_t owner_count, size_t contact_count);
/* Replaces an array that has much unused room by a tight copy. False when memory runs out. */
bool contact_array_trim(heap *h, contact_array **array);
void contact_array_release(heap *h, contact_array **array);

static inline contact_array *contact_array_retain(contact_array *array) {
    if (array)
        array->count.refs++;
    return array;
}

/* The contacts that a rigid body owns. */
contact_span contacts_of(const rigid_state *s, const body_state *owner);

static inline bool owns_pair(const proxy *x, const proxy *y) {
    return proxy_is_rigid(x) && (!proxy_is_rigid(y) || x->id < y->id);
}

/* For two shapes of which one at least is rigid, in either order. NULL if they have no contact. */
const contact *contact_between(const rigid_state *s, const table *states, const proxy *x, const proxy *y);

/* Joints. */

/* NULL if there is no such joint. */
static inline const joint_record *joint_record_find(const rigid_state *s, uint64_t id) {
    return blob_items((blob *)table_item(&s->joints, id), const joint_record);
}

static inline const rigid_joint *rigid_joint_find(const rigid_state *s, uint64_t id) {
    const joint_record *record = joint_record_find(s, id);
    return record ? &record->joint : NULL;
}

/* Makes a record that exists this layer's alone. NULL when memory runs out. */
static inline joint_record *joint_record_edit(heap *h, rigid_state *s, uint64_t id) {
    return blob_items(blob_reserve_at(h, &s->joints, id, 0), joint_record);
}

/* For a joint that exists. */
const solver_joint_state *joint_state_of(const rigid_state *s, uint64_t id);

static inline sorted_walk joint_links_of(const rigid_state *s, uint64_t id) {
    return (sorted_walk){.set = sorted_at(&s->joined, id)};
}

/* Lists a joint under each of its ends, or takes it from there. One unit of work for the heap. */
void joint_links_add(heap *h, rigid_state *s, uint64_t id, const rigid_joint *j);
void joint_links_remove(heap *h, rigid_state *s, uint64_t id, const rigid_joint *j);

/* Whether a joint keeps two bodies from colliding. */
bool joints_part(const rigid_state *s, uint64_t id, uint64_t other);

static inline bool proxies_collide(const rigid_state *s, const proxy *x, const proxy *y) {
    return relation_between(x, y) == RELATION_SOLID && !(s->joined.count && joints_part(s, x->id, y->id));
}

/* Islands. */

typedef struct id_span {
    const uint64_t *ids;
    size_t count;
} id_span;

static inline id_span ids_in(blob *list) {
    return (id_span){blob_items(list, const uint64_t), blob_count(list, uint64_t)};
}

/* NULL if the id is not in the span, which must be sorted. */
const uint64_t *id_span_find(id_span span, uint64_t id);

static inline id_span island_members(const rigid_state *s, uint64_t island) {
    return ids_in((blob *)table_item(&s->islands, island));
}

#endif
