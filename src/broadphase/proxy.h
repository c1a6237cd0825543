/* A leaf of the trees: one shape, with all that a worker needs except the motion.
 *
 * A proxy never changes once made, so layers and workers share it. A change of motion leaves the proxy alone.
 * The vertices are in whichever frame spares their readers most work: see PROXY_LOCAL and PROXY_TURNS. */
#ifndef WEFT_BROADPHASE_PROXY_H
#define WEFT_BROADPHASE_PROXY_H

#include "geometry/manifold.h"
#include "geometry/shape_geometry.h"
#include "memory/table.h"

#include <weft/bodies.h>
#include <weft/queries.h>

typedef enum proxy_flag {
    PROXY_SENSOR = 1,
    PROXY_ONE_WAY = 2,
    PROXY_HOST = 4,         /* A shape of the host's space. */
    PROXY_NEVER_MOVES = 8,  /* A static body's shape, which is in the still tree. */
    PROXY_LOCAL = 16,       /* The vertices are relative to the body's position, not to the world. */
    PROXY_TURNS = 32,       /* With PROXY_LOCAL: the body's angle is yet to turn the vertices and one_way. */
    PROXY_RICH_SURFACE = 64 /* The shape has a surface speed, a rolling resistance or a strength. */
} proxy_flag;

/* What a shape does at a contact. The first five are a lazy body's weft_response. */
typedef enum contact_response {
    RESPONSE_STOP = WEFT_STOP,
    RESPONSE_BOUNCE = WEFT_BOUNCE,
    RESPONSE_SLIDE = WEFT_SLIDE,
    RESPONSE_PASS = WEFT_PASS,
    RESPONSE_PUSH = WEFT_PUSH,
    RESPONSE_FIXED, /* Immovable: a static body, or a shape of the host's. */
    RESPONSE_SOLVED /* The rigid solver decides. */
} contact_response;

/* What a ray reads of every candidate comes last, next to the vertices. */
typedef struct proxy {
    counted count;
    uint8_t response;    /* contact_response. */
    uint8_t sweep_level; /* See leaf_boxes.h. No result uses the level, so the logic thread may change it. */
    bool passes_one_way; /* Set for a character, within one tick: it passes through one-way shapes. */
    union {
        shape_geometry *geometry; /* Holds a count. NULL in a proxy that belongs to no body. */
        cpShape *host_shape;      /* With PROXY_HOST. Never dereferenced: the shape may be freed. */
    } source;
    cpFloat friction, elasticity;
    cpVect one_way; /* A unit vector, or zero. */

    uint64_t id; /* The object's, or WEFT_HOST_ID plus the shape's hashid. */
    union {
        weft_object *object;
        cpBody *host_body;
    } owner;
    weft_filter filter; /* Defaults filled in. */
    int32_t shape_index;
    uint32_t flags : 8, vertex_count : 24;
    cpFloat radius;
    cpVect vertices[];
} proxy;

extern const table_kind table_of_proxies;

static inline size_t proxy_size(uint32_t vertex_count) {
    return sizeof(proxy) + vertex_count * sizeof(cpVect);
}

static inline bool proxy_is_rigid(const proxy *p) {
    return p->response == RESPONSE_SOLVED;
}

/* Whether the proxy belongs to a lazy body that has a spin. */
static inline bool proxy_spins(const proxy *p) {
    return (p->flags & PROXY_TURNS) && !proxy_is_rigid(p);
}

/* What follows the vertices of a rigid body's proxy. */
typedef struct rigid_part {
    cpFloat half_width;
    /* The proxy's index in the last list of awake shapes that included it. Only a step reads or writes the
     * index, so no query can see the proxy change. */
    uint32_t place;
    cpVect normals[];
} rigid_part;

#define NO_PLACE UINT32_MAX

static inline size_t rigid_proxy_size(uint32_t vertex_count) {
    return proxy_size(vertex_count) + sizeof(rigid_part) +
           (vertex_count > 1 ? vertex_count * sizeof(cpVect) : 0);
}

static inline rigid_part *proxy_rigid_part(const proxy *p) {
    return (rigid_part *)(p->vertices + p->vertex_count);
}

/* Of a rigid body's proxy, in the body's own coordinates. */
static inline faced_hull proxy_faced_hull(const proxy *p) {
    return (faced_hull){p->vertices, proxy_rigid_part(p)->normals, p->vertex_count, p->radius};
}

/* Prefetches the proxy up to its first vertex, wherever the proxy starts in a cache line. */
static inline void prefetch_proxy(const proxy *p) {
    prefetch_lines(p, 2);
    prefetch_lines(&p->vertices[0].y, 1);
}

void proxy_destroy(heap *h, proxy *p);

static inline void proxy_release(heap *h, proxy *p) {
    if (--p->count.refs == 0)
        proxy_destroy(h, p);
}

/* In the proxy's own frame. */
static inline hull proxy_hull(const proxy *p) {
    return (hull){p->vertices, p->vertex_count, p->radius};
}

static inline cpShape *proxy_host_shape(const proxy *p) {
    return p->flags & PROXY_HOST ? p->source.host_shape : NULL;
}

/* 0 for no limit. */
static inline cpFloat proxy_strength(const proxy *p) {
    return p->flags & PROXY_RICH_SURFACE ? p->source.geometry->shape.strength : 0;
}

static inline bool proxy_is_lazy(const proxy *p) {
    return p->response <= RESPONSE_PUSH;
}

/* Whether lazy motion predicts events between this proxy and a rigid body. */
static inline bool proxy_is_lazy_or_sensor(const proxy *p) {
    return proxy_is_lazy(p) || (p->flags & PROXY_SENSOR);
}

static inline bool filters_meet(weft_filter a, weft_filter b) {
    return (a.group == 0 || a.group != b.group) && (a.categories & ~b.ignores) && (b.categories & ~a.ignores);
}

/* Whether a one-way surface met with this outward normal is solid. The surface is not solid at 84 degrees or
 * more from its solid side, nor to anything that starts inside the shape. */
static inline bool one_way_blocks(cpVect one_way, cpVect normal, bool inside) {
    return !inside && cpvdot(normal, one_way) > 0.1;
}

static inline bool passes_through(const proxy *x, const proxy *y) {
    return (x->passes_one_way && (y->flags & PROXY_ONE_WAY)) ||
           (y->passes_one_way && (x->flags & PROXY_ONE_WAY));
}

/* normal is in the proxy's own frame. */
static inline bool proxy_blocks(const proxy *p, cpVect normal, bool inside) {
    return !(p->flags & PROXY_ONE_WAY) || one_way_blocks(p->one_way, normal, inside);
}

#endif
