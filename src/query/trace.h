/* Queries against the trees. Pure functions that allocate nothing: workers call them. */
#ifndef WEFT_QUERY_TRACE_H
#define WEFT_QUERY_TRACE_H

#include "bodies/broadphase.h"
#include "platform/simd.h"

/* Every SIMD level gives the same bits. */
typedef struct tracer {
    const broadphase *views; /* By a query's ticks_ago. */
    cpFloat dt, tolerance;
    simd_level simd;
} tracer;

typedef struct ray_caller {
    const weft_object *object; /* Not hit. May be NULL. */
    bool any;                  /* Only `hit` is wanted. */
} ray_caller;

/* The queries below have been checked, and answer as weft/queries.h says. A hit on the host's shape names
 * that shape, even if the host has removed it. */

/* Any number of rays, advanced by turns to hide cache misses. callers may be NULL. */
void trace_rays(const tracer *t, const weft_ray *rays, const ray_caller *callers, weft_hit *hits,
                size_t count);

typedef enum shape_query_kind { QUERY_RAY_ALL, QUERY_CAST, QUERY_NEAREST, QUERY_OVERLAP } shape_query_kind;

typedef struct shape_query {
    shape_query_kind kind;
    weft_ray path; /* NEAREST and OVERLAP stand at from. NEAREST's radius is its reach, maybe INFINITY. */
    hull shape;    /* CAST and OVERLAP: turned, relative to from, and with the path's radius added. */
    const weft_object *caller;
} shape_query;

/* Returns the number of hits, and stores the first `capacity` of them. CAST and NEAREST find at most one, and
 * store a miss if they find none. */
size_t trace_shape_query(const tracer *t, const shape_query *p, weft_hit *hits, size_t capacity);

#endif
