/* A shape as the user gave it, in its body's own coordinates.
 *
 * A geometry never changes, so every version of a body shares it. Equal shapes share one geometry too, which
 * saves memory in a crowd of similar bodies. */
#ifndef WEFT_GEOMETRY_SHAPE_GEOMETRY_H
#define WEFT_GEOMETRY_SHAPE_GEOMETRY_H

#include "base/heap.h"
#include "memory/cow.h"
#include "schema/schema.h"

#include <weft/shapes.h>

/* The kind decides which of a and b count. shape_check judges those, and the vertices. */
#define SHAPE_MEMBERS(M)                                                         \
    M(UNSIGNED, kind, 1, RANGE_ENUM(weft_shape_kind, WEFT_CIRCLE, WEFT_POLYGON)) \
    M(VECTOR, a, 1, RANGE_ANY)                                                   \
    M(VECTOR, b, 1, RANGE_ANY)                                                   \
    M(NUMBER, radius, 1, RANGE_SIZE)                                             \
    M(PART, vertices)                                                            \
    M(PART, vertex_count)                                                        \
    M(UNSIGNED, filter.group, 1, RANGE_ANY)                                      \
    M(UNSIGNED, filter.categories, 1, RANGE_ANY)                                 \
    M(UNSIGNED, filter.ignores, 1, RANGE_ANY)                                    \
    M(BOOL, sensor, 1)                                                           \
    M(VECTOR, one_way, 1, RANGE_COORDINATE)                                      \
    M(NUMBER, friction, 1, RANGE_SIZE)                                           \
    M(NUMBER, elasticity, 1, RANGE_SIZE)                                         \
    M(NUMBER, density, 2, RANGE_SIZE)                                            \
    M(NUMBER, surface_speed, 2, RANGE_COORDINATE)                                \
    M(NUMBER, rolling_resistance, 2, RANGE_SIZE)                                 \
    M(NUMBER, strength, 2, RANGE_SIZE)                                           \
    M(SIGNED, material, 2, RANGE_ANY)
SCHEMA(weft_shape, SHAPE_MEMBERS)

typedef struct shape_geometry {
    counted count;
    struct shape_geometry **cache_entry; /* The cache's entry that points to this geometry, or NULL. */
    weft_shape shape; /* The padding is zero. A polygon's `vertices` points to the array below. */
    cpVect vertices[];
} shape_geometry;

enum { GEOMETRY_CACHE_SIZE = 1024 };

/* Recent shapes, by their hash. The cache holds no reference count, and no result depends on it. Zero is
 * empty. */
typedef struct geometry_cache {
    shape_geometry *entries[GEOMETRY_CACHE_SIZE];
} geometry_cache;

/* For a checked shape. The caller gets one count. NULL when memory runs out. */
shape_geometry *geometry_share(heap *h, geometry_cache *cache, const weft_shape *shape);
void geometry_release(heap *h, shape_geometry *g);

static inline shape_geometry *geometry_retain(shape_geometry *g) {
    g->count.refs++;
    return g;
}

#endif
