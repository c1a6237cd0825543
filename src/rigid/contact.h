/* What a layer keeps of two shapes that touch, or nearly do. */
#ifndef WEFT_RIGID_CONTACT_H
#define WEFT_RIGID_CONTACT_H

#include "broadphase/proxy.h"
#include "rigid/joint.h"

/* A rigid body owns the contact. Of two rigid bodies, the one with the lower id does. The owner is the
 * solver's `a`. */
typedef struct contact {
    /* In metres. With no points the shapes do not act on each other: one is a one-way shape that is being
     * passed, or the hidden side of a tile. */
    solver_contact manifold;

    int32_t other_shape_index;
    uint64_t other;   /* As a proxy's id. The other body may no longer exist. */
    uint64_t support; /* Asleep, a digest of the other shape if that shape is not rigid. Else 0. */
    float slack;      /* How far the shapes may yet move before the manifold must be found anew. */
    uint16_t shape_index;
    bool with_rigid;
    bool touching; /* The shapes have received BUMP, and have not parted since. */
} contact;

#define RANGE_PUSH RANGE_OF(0, SOLVER_MAX_IMPULSE)
#define RANGE_LENGTH RANGE_WITHIN(FLT_MAX)

#define CONTACT_MEMBERS(M)                                               \
    M(DERIVED, manifold.a)                                               \
    M(DERIVED, manifold.b)                                               \
    M(UNSIGNED, manifold.point_count, 2, RANGE_OF(0, 2))                 \
    M(DERIVED, manifold.friction)                                        \
    M(DERIVED, manifold.elasticity)                                      \
    M(DERIVED, manifold.rolling_resistance)                              \
    M(DERIVED, manifold.surface_speed)                                   \
    M(NUMBER, manifold.rolling_impulse, 2, RANGE_IMPULSE)                \
    M(VECTOR, manifold.normal, 2, RANGE_WITHIN(1.001))                   \
    M(NUMBER, manifold.separation[0], 2, RANGE_LENGTH)                   \
    M(NUMBER, manifold.separation[1], 2, RANGE_LENGTH)                   \
    M(NUMBER, manifold.normal_impulse[0], 2, RANGE_PUSH)                 \
    M(NUMBER, manifold.normal_impulse[1], 2, RANGE_PUSH)                 \
    M(NUMBER, manifold.tangent_impulse, 2, RANGE_IMPULSE)                \
    M(NUMBER, manifold.total_impulse, 2, RANGE_PUSH)                     \
    M(VECTOR, manifold.arms[0].a, 2, RANGE_LENGTH)                       \
    M(VECTOR, manifold.arms[0].b, 2, RANGE_LENGTH)                       \
    M(VECTOR, manifold.arms[1].a, 2, RANGE_LENGTH)                       \
    M(VECTOR, manifold.arms[1].b, 2, RANGE_LENGTH)                       \
    M(DERIVED, manifold.strength)                                        \
    M(ID, other, 2)                                                      \
    M(UNSIGNED, support, 2, RANGE_ANY)                                   \
    M(SIGNED, other_shape_index, 2, RANGE_INDEX)                         \
    M(NUMBER, slack, 2, RANGE_OF(0, 1))                                  \
    M(UNSIGNED, shape_index, 2, RANGE_OF(0, WEFT_MAX_MOVING_SHAPES - 1)) \
    M(BOOL, with_rigid, 2)                                               \
    M(BOOL, touching, 2)
SCHEMA(contact, CONTACT_MEMBERS)

_Static_assert(sizeof(contact) == (size_t)2 * CACHE_LINE, "a contact is whole cache lines");

/* An owner's contacts are in the order of these members. */
typedef struct contact_key {
    uint32_t own; /* Twice the shape's index, plus with_rigid. */
    int32_t other_shape_index;
    uint64_t other;
} contact_key;

static inline contact_key contact_key_of(const contact *c) {
    return (contact_key){2U * c->shape_index + c->with_rigid, c->other_shape_index, c->other};
}

static inline contact_key contact_key_between(const proxy *own, const proxy *other) {
    return (contact_key){2U * (uint32_t)own->shape_index + proxy_is_rigid(other), other->shape_index,
                         other->id};
}

static inline bool contact_key_before(contact_key x, contact_key y) {
    return x.own != y.own       ? x.own < y.own
           : x.other != y.other ? x.other < y.other
                                : x.other_shape_index < y.other_shape_index;
}

/* For sort_items. */
static inline bool contact_before(const void *x, const void *y) {
    return contact_key_before(contact_key_of(x), contact_key_of(y));
}

typedef struct contact_span {
    const contact *items;
    size_t count;
} contact_span;

/* Consecutive items of a list. */
typedef struct range {
    uint32_t first, count;
} range;

#define EACH_IN(part, at) for (uint32_t at = (part).first; (at) < (part).first + (part).count; (at)++)

typedef struct contact_owner {
    uint64_t id;
    range contacts;
} contact_owner;

/* The contacts of all the bodies that were awake in one step, in one block. The next step writes a new array,
 * so history keeps this one without a copy. There may be unused records between two owners' contacts. */
typedef struct contact_array {
    counted count;
    uint32_t owner_count;
    size_t size;           /* In bytes. */
    contact_owner *owners; /* In id order. They lie after the contacts. */
    _Alignas(CACHE_LINE) contact items[];
} contact_array;

#endif
