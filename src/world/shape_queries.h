/* Casts, overlaps, nearest points and all the hits of a ray. */
#ifndef WEFT_WORLD_SHAPE_QUERIES_H
#define WEFT_WORLD_SHAPE_QUERIES_H

#include "world/query_common.h"

/* A checked query, as the caller gave it. */
typedef struct shape_query_args {
    shape_query query;
    const weft_shape *shape; /* NULL for none. */
    cpFloat angle;
    weft_hit *hits;
    size_t capacity;
} shape_query_args;

/* Returns how many hits there are. A script waits for them. If memory runs out, the call is refused. */
size_t world_query_shapes(weft_world *w, const char *call, const shape_query_args *q);

#endif
