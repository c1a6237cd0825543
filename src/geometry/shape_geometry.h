/* A shape as the user gave it, in its body's own coordinates.
 *
 * It never changes, so every version of a body shares it. Equal shapes share one too, which makes a crowd of
 * like bodies small. */
#ifndef WEFT_GEOMETRY_SHAPE_GEOMETRY_H
#define WEFT_GEOMETRY_SHAPE_GEOMETRY_H

#include "base/heap.h"
#include "memory/cow.h"

#include <weft/shapes.h>

typedef struct shape_geometry {
    counted count;
    struct shape_geometry **cache_entry; /* Where the cache names it, or NULL. */
    weft_shape shape;                    /* Its padding is zero, and a polygon points to vertices. */
    cpVect vertices[];
} shape_geometry;

enum { GEOMETRY_CACHE_SIZE = 1024 };

/* Recent shapes, by their hash. It holds no count, and no result depends on it. Zero is empty. */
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
