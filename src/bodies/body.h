/* What a body is: its kind, its settings and its shapes. The body's position and motion are in its
 * body_state.
 *
 * A body never changes once a layer has it. An edit makes a new body, which shares every proxy that the edit
 * left alone. */
#ifndef WEFT_BODIES_BODY_H
#define WEFT_BODIES_BODY_H

#include "broadphase/proxy.h"
#include "geometry/trajectory.h"
#include "memory/blob.h"

#define MIN_MASS 1e-12
#define MAX_MOMENT 1e36

/* What weft_edit_body changes. Defaults are filled in, except those that the shapes give. */
typedef struct body_settings {
    cpFloat mass;
    cpFloat linear_damping, angular_damping;
    weft_response on_bump;
    bool fixed_rotation, weightless, sleepless;
    cpFloat gravity_scale, moment;
    cpVect center_of_mass;
} body_settings;

/* A schema tag: a body that is not rigid keeps the field's default. */
enum { RIGID_ONLY = 1 };

/* weft_body_def has a member of each name. There, zero stands for the default. */
#define BODY_SETTINGS_MEMBERS(M)                                                    \
    M(NUMBER, mass, 1, RANGE_SIZE)                                                  \
    M(NUMBER, linear_damping, 1, RANGE_SIZE, .tags = RIGID_ONLY)                    \
    M(NUMBER, angular_damping, 1, RANGE_SIZE, .tags = RIGID_ONLY)                   \
    M(UNSIGNED, on_bump, 1, RANGE_ENUM(weft_response, WEFT_STOP, WEFT_PUSH))        \
    M(BOOL, fixed_rotation, 1, .tags = RIGID_ONLY)                                  \
    M(BOOL, weightless, 1, .tags = RIGID_ONLY)                                      \
    M(BOOL, sleepless, 2, .tags = RIGID_ONLY)                                       \
    M(NUMBER, gravity_scale, 2, RANGE_COORDINATE, .initial = 1, .tags = RIGID_ONLY) \
    M(NUMBER, moment, 2, RANGE_OF(0, MAX_MOMENT), .tags = RIGID_ONLY)               \
    M(VECTOR, center_of_mass, 2, RANGE_COORDINATE, .tags = RIGID_ONLY)
SCHEMA(body_settings, BODY_SETTINGS_MEMBERS)

/* A def is not saved. Its schema serves to check a def, and proves that no member is ignored. */
#define BODY_DEF_MEMBERS(M)                                                 \
    M(UNSIGNED, kind, 1, RANGE_ENUM(weft_body_kind, WEFT_LAZY, WEFT_RIGID)) \
    M(VECTOR, position, 1, RANGE_COORDINATE)                                \
    M(VECTOR, velocity, 1, RANGE_COORDINATE)                                \
    M(NUMBER, angle, 1, RANGE_COORDINATE)                                   \
    M(PART, shape)                                                          \
    M(PART, shapes)                                                         \
    M(PART, shape_count)                                                    \
    M(NUMBER, spin, 1, RANGE_COORDINATE)                                    \
    BODY_SETTINGS_MEMBERS(M)
SCHEMA(weft_body_def, BODY_DEF_MEMBERS)

/* The shapes after the first. With tables, an edit costs O(log n) for n shapes. */
typedef struct other_shapes {
    table proxies; /* By shape index. */
    table gaps;    /* The word 1 for each free index below shape_count, and perhaps for some above. */
    blob *listing; /* A cache: what body_list_shapes gave, or NULL. */
} other_shapes;

#define OTHER_SHAPES_MEMBERS(M) M(PART, proxies) M(DERIVED, gaps) M(CACHE, listing)
SCHEMA_COMPLETE(other_shapes, OTHER_SHAPES_MEMBERS)

typedef struct body {
    counted count;
    uint32_t shape_count; /* The highest index in use, plus 1. A lower one may be a gap. */
    weft_body_kind kind;
    uint32_t dense_shapes; /* How many shapes have a density. */
    uint64_t id;
    weft_object *object;
    proxy *first;         /* The proxy of shape 0, or NULL. */
    other_shapes *others; /* Not shared. NULL while shape_count is below 2. */
    cpFloat mass;         /* The mass in effect. A static body needs none, and keeps 1. */
    body_settings settings;
} body;

#define BODY_MEMBERS(M)                                                     \
    M(DERIVED, count)                                                       \
    M(PART, shape_count)                                                    \
    M(UNSIGNED, kind, 1, RANGE_ENUM(weft_body_kind, WEFT_LAZY, WEFT_RIGID)) \
    M(DERIVED, dense_shapes)                                                \
    M(DERIVED, id)                                                          \
    M(DERIVED, object)                                                      \
    M(PART, first)                                                          \
    M(PART, others)                                                         \
    M(DERIVED, mass)                                                        \
    M(PART, settings)
SCHEMA(body, BODY_MEMBERS)

/* What follows a rigid body in memory. Computed from the body's shapes and settings. */
typedef struct body_inertia {
    cpVect center;                  /* The centre of mass, in the body's coordinates. */
    cpFloat moment, inverse_moment; /* INFINITY and 0 for fixed rotation. */
    cpFloat reach;                  /* From the centre to the farthest point of any shape. */
} body_inertia;

static inline const body_inertia *body_inertia_of(const body *b) {
    return (const body_inertia *)(b + 1);
}

/* The impulse that a lazy body gives a rigid one that it runs into. */
static inline cpFloat blow_of_lazy_body(const body *lazy, const body *struck, cpFloat lever,
                                        cpFloat approach) {
    cpFloat give = 1 / struck->mass + lever * lever * body_inertia_of(struck)->inverse_moment +
                   (lazy->settings.on_bump == WEFT_PUSH ? 0 : 1 / lazy->mass);
    return cpfmax(approach, 0) * (lazy->settings.on_bump == WEFT_BOUNCE ? 2 : 1) / give;
}

/* body_mass.c. Each function visits all the shapes. The second needs the body's `mass`. */
cpFloat body_find_mass(const body *b, cpFloat units_per_meter);
body_inertia body_find_inertia(const body *b, cpFloat units_per_meter);

extern const table_kind table_of_bodies;

/* NULL for a gap, and past the last shape. */
static inline proxy *body_proxy(const body *b, uint32_t index) {
    return !index ? b->first : b->others ? (proxy *)table_item(&b->others->proxies, index) : NULL;
}

/* The first proxy whose index is from or above. NULL if there is none. */
static inline proxy *body_next_proxy(const body *b, uint32_t from) {
    uint64_t index = from;
    if (!from && b->first)
        return b->first;
    return b->others && table_seek(&b->others->proxies, &index) ? body_proxy(b, (uint32_t)index) : NULL;
}

#define EACH_PROXY(b, p) \
    for (proxy * (p) = body_next_proxy(b, 0); (p); (p) = body_next_proxy(b, (uint32_t)(p)->shape_index + 1))

/* The shape as it was given, or one that is all zero for a gap. */
const weft_shape *body_shape(const body *b, uint32_t index);
/* All the shapes, gaps included. The array lasts as long as b. NULL when memory runs out. */
const weft_shape *body_list_shapes(heap *h, const body *b);
uint32_t body_lowest_free_index(const body *b);

/* Refuses through error_set, naming the member of def. */
weft_status body_def_check(const weft_body_def *def);
/* The same, for the members that are settings. */
weft_status body_settings_check(const weft_body_def *def);
/* The same, for the spin of a lazy body. `status` is the error for a spin on a body that does not PUSH. */
weft_status lazy_spin_check(cpFloat spin, weft_response on_bump, cpFloat dt, weft_status status);
/* Refuses settings that no def could give to a body of this kind. Each setting is already in its range. */
weft_status body_settings_validate(const body_settings *settings, weft_body_kind kind);
/* The shapes of a def, whichever way it gives them. */
const weft_shape *body_def_shapes(const weft_body_def *def, uint32_t *count);
body_settings body_settings_from(const weft_body_def *def, weft_body_kind kind);
bool body_settings_equal(const body_settings *a, const body_settings *b);
void body_settings_describe(const body_settings *settings, weft_body_def *def);

/* What making a body takes. */
typedef struct body_maker {
    heap *heap;
    cpFloat units_per_meter;
    geometry_cache shapes;
} body_maker;

/* These return a body with a count of 1, or NULL when memory runs out. `at` is the body's trajectory. */

/* From a checked def. */
body *body_make(body_maker *m, uint64_t id, weft_object *object, const weft_body_def *def,
                const trajectory *at);
/* From a body that has no shapes yet, and its shapes. NULL among those is a gap. */
body *body_from_parts(body_maker *m, const body *bare, shape_geometry *const *shapes, uint32_t count,
                      const trajectory *at);
/* A checked shape in place of any that has the index. NULL leaves a gap. */
body *body_with_shape(body_maker *m, const body *old, const trajectory *at, uint32_t index,
                      const weft_shape *shape);
body *body_with_settings(body_maker *m, const body *old, const trajectory *at, body_settings settings);
/* With every proxy made anew, for a body that body_outgrows_proxies. */
body *body_placed_anew(body_maker *m, const body *old, const trajectory *at);

/* Whether a jump to another pose, or the start or end of a spin, changes what the body's proxies hold. */
static inline bool body_outgrows_proxies(const body *b, const trajectory *from, const trajectory *to) {
    return b->kind == WEFT_STATIC || from->turns != to->turns ||
           (b->kind == WEFT_LAZY && !to->turns && !cpveql(from->rotation, to->rotation));
}

void body_release(heap *h, body *b);

#endif
