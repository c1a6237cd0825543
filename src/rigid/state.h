/* What a layer holds of rigid bodies and joints, beside the body store.
 *
 * Each record is a row of 8-byte words, cpFloat or uint64_t, with no padding and no pointer, in a blob. A
 * layer that has a blob to itself edits it in place. */
#ifndef WEFT_RIGID_STATE_H
#define WEFT_RIGID_STATE_H

#include "lazy/pairs.h"
#include "rigid/placed.h"

#include <weft/joints.h>

/* Its mass, angle and shapes are in its body record, whose plan is the straight line of its next tick: it
 * starts now, with velocity plus drift. A sleeper's plan stands still. */
typedef struct rigid_body {
    cpVect centre, velocity; /* Of mass. */
    cpFloat spin;
    cpVect bias_velocity; /* Motion for one tick that carries no momentum: out of an overlap, or short of a
                             wall. */
    cpFloat bias_spin;
    cpVect force; /* For the coming tick. */
    cpFloat torque;

    cpVect local_centre;
    cpFloat inverse_moment; /* 0 for fixed rotation. */
    cpFloat reach;          /* From the centre to the farthest point of any shape. */
    cpFloat skin;           /* How deep its thinnest shape may sink without any risk of going through. */
    cpFloat linear_damping, angular_damping;
    uint64_t weightless; /* 0 or 1. */

    uint64_t idle_ticks;
    uint64_t island; /* 0 while awake. Asleep, the lowest id among those it fell asleep with. */
} rigid_body;

/* Two shapes that touch. The rigid body owns it; of two, the one with the lower id. */
typedef struct contact_cache {
    uint64_t other; /* As a proxy's id. It may have gone. */
    uint64_t shape_index, other_shape_index;
    uint64_t solid; /* 1, or 0 for a one-way shape that is being passed, or the hidden side of a tile. */
    cpFloat normal_impulses[2], tangent_impulses[2]; /* At the two ends of what they share. */
    uint64_t support; /* Asleep, a digest of the other shape unless that is rigid. Else 0. */
} contact_cache;

/* Members that do not apply to its kind are zero. */
typedef struct rigid_joint {
    uint64_t kind;                         /* weft_joint_kind. */
    uint64_t a, b;                         /* Ids of objects with bodies, or 0 for the ground. */
    uint64_t collide;                      /* 0 or 1. */
    cpFloat max_force;                     /* May be INFINITY. */
    cpVect anchor_a, anchor_b, groove_end; /* A groove starts at anchor_a. */
    cpFloat min, max, rest, stiffness, damping, phase, step, ratio, rate;

    cpFloat click;    /* The angle that a ratchet holds. */
    cpVect impulse;   /* Of the last tick. Only a pivot and a groove use y. */
    uint64_t support; /* Asleep, a digest of the pose of an end that is a lazy or static body. Else 0. */
} rigid_joint;

typedef struct rigid_state {
    table bodies;         /* By id, one rigid_body for each body of kind WEFT_RIGID. */
    table contact_caches; /* By the owner's id, one or more, in the order of other and then of the shapes. */
    table joints;         /* By the joint's own id, one rigid_joint. */
    table roused; /* The word 1 for each island that a call has disturbed. The next step wakes them. */

    /* Indexes, which rigid_state_index makes from the above. */
    table awake;   /* The word 1 for each body whose island is 0. */
    table islands; /* By island, its members' ids in order. Those of a roused one may have left it. */
    table joined;  /* By a body's id, the ids of its joints in order. */

    /* A cache: the shapes as the last step left them, while anything sleeps. */
    body_tables seen;
} rigid_state;

rigid_state rigid_state_empty(void);
rigid_state rigid_state_retain(const rigid_state *s);
void rigid_state_release(heap *h, rigid_state *s);

/* For a load. NULL, or what is wrong with the first four tables, whatever their records hold. It cannot tell
 * whether each joint's own id is a living object's. */
const char *rigid_records_validate(const rigid_state *s, const body_store *bodies, uint64_t next_id);
/* Fills the empty indexes of a state whose records have no fault. False when memory runs out. */
bool rigid_state_index(heap *h, rigid_state *s);

/* For the validator: the same, and its indexes. */
const char *rigid_state_validate(const rigid_state *s, const body_store *bodies, uint64_t next_id);

static inline const rigid_body *rigid_body_find(const rigid_state *s, uint64_t id) {
    return blob_items((blob *)table_item(&s->bodies, id), const rigid_body);
}

static inline const rigid_joint *rigid_joint_find(const rigid_state *s, uint64_t id) {
    return blob_items((blob *)table_item(&s->joints, id), const rigid_joint);
}

/* These two make a record that exists this layer's alone. NULL when memory runs out. */
static inline rigid_body *rigid_body_edit(heap *h, rigid_state *s, uint64_t id) {
    return blob_items(blob_reserve_at(h, &s->bodies, id, 0), rigid_body);
}

static inline rigid_joint *rigid_joint_edit(heap *h, rigid_state *s, uint64_t id) {
    return blob_items(blob_reserve_at(h, &s->joints, id, 0), rigid_joint);
}

static inline bool rigid_body_rests(const rigid_state *s, const rigid_body *b) {
    return b->island && !table_word(&s->roused, b->island);
}

static inline cpVect rigid_body_travel(const rigid_body *b) {
    return cpvadd(b->velocity, b->bias_velocity);
}

/* An entry of islands or of joined. */
typedef struct id_span {
    const uint64_t *ids;
    size_t count;
} id_span;

static inline id_span id_lists_get(const table *lists, uint64_t key) {
    blob *list = (blob *)table_item(lists, key);
    return (id_span){blob_items(list, const uint64_t), blob_count(list, uint64_t)};
}

/* False when memory runs out. */
bool id_lists_append(heap *h, table *lists, uint64_t key, uint64_t id);

static inline bool contact_cache_before(const contact_cache *x, const contact_cache *y) {
    return x->other != y->other               ? x->other < y->other
           : x->shape_index != y->shape_index ? x->shape_index < y->shape_index
                                              : x->other_shape_index < y->other_shape_index;
}

static inline bool owns_pair(const proxy *x, const proxy *y) {
    return is_rigid(x) && (!is_rigid(y) || x->id < y->id);
}

/* These two give NULL if there is none. */
const contact_cache *contact_cache_between(const rigid_state *s, const proxy *x, const proxy *y);
const contact_cache *contact_cache_in(blob *list, const proxy *own, const proxy *other);

/* Whether a joint keeps two bodies from colliding. */
bool joints_part(const rigid_state *s, uint64_t id, uint64_t other);

static inline bool proxies_collide(const rigid_state *s, const proxy *x, const proxy *y) {
    return relation_between(x, y) == RELATION_SOLID && !(s->joined.count && joints_part(s, x->id, y->id));
}

#endif
