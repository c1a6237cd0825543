#include "bodies/body.h"

#include "bodies/leaf_boxes.h"

#include <string.h>

static void free_others(heap *h, body *b) {
    if (!b->others)
        return;
    table_release(h, &b->others->proxies);
    table_release(h, &b->others->gaps);
    blob_release(h, &b->others->listing);
    heap_free(h, b->others, sizeof *b->others);
    b->others = NULL;
}

static size_t body_size(weft_body_kind kind) {
    return sizeof(body) + (kind == WEFT_RIGID ? sizeof(body_inertia) : 0);
}

static void destroy_body(heap *h, counted *item) {
    body *b = (body *)item;
    if (b->first)
        proxy_release(h, b->first);
    free_others(h, b);
    heap_free(h, b, body_size(b->kind));
}

const table_kind table_of_bodies = {.destroy = destroy_body};

void body_release(heap *h, body *b) {
    if (--b->count.refs == 0)
        destroy_body(h, &b->count);
}

const weft_shape *body_shape(const body *b, uint32_t index) {
    static const weft_shape gap = {0};
    const proxy *p = body_proxy(b, index);
    return p ? &p->source.geometry->shape : &gap;
}

const weft_shape *body_list_shapes(heap *h, const body *b) {
    if (!b->others)
        return body_shape(b, 0);
    blob **listing = &b->others->listing;
    if (!*listing && (*listing = blob_make(h, b->shape_count * sizeof(weft_shape))))
        for (uint32_t i = 0; i < b->shape_count; i++)
            blob_items(*listing, weft_shape)[i] = *body_shape(b, i);
    return blob_items(*listing, const weft_shape);
}

uint32_t body_lowest_free_index(const body *b) {
    uint64_t gap = 1;
    if (!b->first)
        return 0;
    return b->others && table_seek(&b->others->gaps, &gap) && gap < b->shape_count ? (uint32_t)gap
                                                                                   : b->shape_count;
}

static cpVect direction_of(cpVect v) {
    cpFloat longest = cpfmax(cpfabs(v.x), cpfabs(v.y));
    return cpvnormalize(cpv(v.x / longest, v.y / longest));
}

static contact_response response_of(const body *b) {
    return b->kind == WEFT_STATIC  ? RESPONSE_FIXED
           : b->kind == WEFT_RIGID ? RESPONSE_SOLVED
                                   : (contact_response)b->settings.on_bump;
}

static proxy *make_proxy(heap *h, const body *b, const trajectory *at, uint32_t index, shape_geometry *g) {
    static const unsigned frames[] = {[WEFT_STATIC] = PROXY_NEVER_MOVES,
                                      [WEFT_LAZY] = PROXY_LOCAL,
                                      [WEFT_RIGID] = PROXY_LOCAL | PROXY_TURNS};
    const weft_shape *shape = &g->shape;
    unsigned flags = frames[b->kind] | (at->turns ? PROXY_TURNS : 0U);
    cpVect vertices[WEFT_MAX_VERTICES], rotation = flags & PROXY_TURNS ? cpv(1, 0) : at->rotation;
    hull placed = shape_place(shape, flags & PROXY_LOCAL ? cpvzero : at->origin, rotation, vertices);
    proxy *p = try_alloc(h, (b->kind == WEFT_RIGID ? rigid_proxy_size : proxy_size)(placed.count));
    if (!p)
        return NULL;
    bool one_way = !cpveql(shape->one_way, cpvzero);
    if (placed.count == 1 && cpveql(placed.vertices[0], cpvzero) && !one_way && !at->turns)
        flags &= ~(unsigned)PROXY_TURNS;
    flags |= shape->surface_speed != 0 || shape->rolling_resistance > 0 || shape->strength > 0
                 ? PROXY_RICH_SURFACE
                 : 0U;
    *p = (proxy){
        .count = {1},
        .response = (uint8_t)response_of(b),
        .sweep_level = FIRST_SWEEP_LEVEL,
        .source.geometry = geometry_retain(g),
        .friction = shape->friction,
        .elasticity = shape->elasticity,
        .one_way = one_way ? cpvrotate(direction_of(shape->one_way), rotation) : cpvzero,
        .id = b->id,
        .owner.object = b->object,
        .filter = shape->filter,
        .shape_index = (int32_t)index,
        .flags = (uint8_t)(flags | (shape->sensor ? PROXY_SENSOR : 0U) | (one_way ? PROXY_ONE_WAY : 0U)),
        .vertex_count = (uint16_t)placed.count,
        .radius = placed.radius,
    };
    if (!p->filter.categories)
        p->filter.categories = 1;
    memcpy(p->vertices, placed.vertices, placed.count * sizeof *placed.vertices);
    if (b->kind == WEFT_RIGID) {
        rigid_part *part = proxy_rigid_part(p);
        faced_hull faced = hull_with_faces(placed, part->normals);
        part->half_width = faced_hull_half_width(&faced);
        part->place = NO_PLACE;
    }
    return p;
}

static other_shapes *make_others(heap *h, const other_shapes *from) {
    other_shapes *others = alloc_reserved(h, sizeof *others);
    *others = from ? (other_shapes){table_retain(from->proxies), table_retain(from->gaps)}
                   : (other_shapes){table_empty(&table_of_proxies), table_empty(&table_of_words)};
    return others;
}

static bool is_dense(const proxy *p) {
    return p && p->source.geometry->shape.density > 0;
}

/* One unit of work for the heap, on a body that no layer has yet. Takes over p, which is NULL for a gap. */
static void put_proxy(heap *h, body *b, uint32_t index, proxy *p) {
    b->dense_shapes += (uint32_t)(is_dense(p) - (b->dense_shapes && is_dense(body_proxy(b, index))));
    if (!index) {
        if (b->first)
            proxy_release(h, b->first);
        b->first = p;
        return;
    }
    if (!b->others)
        b->others = make_others(h, NULL);
    table_put(h, &b->others->proxies, index, p ? &p->count : NULL);
    table_set(h, &b->others->gaps, index, !p);
}

/* g is NULL for a gap. */
static bool put_geometry(heap *h, body *b, const trajectory *at, uint32_t index, shape_geometry *g) {
    proxy *p = g ? make_proxy(h, b, at, index, g) : NULL;
    if (g ? !p : !heap_ready(h))
        return false;
    put_proxy(h, b, index, p);
    return true;
}

static bool put_shape(body_maker *m, body *b, const trajectory *at, uint32_t index, const weft_shape *shape) {
    if (!shape || !shape->kind)
        return put_geometry(m->heap, b, at, index, NULL);
    shape_geometry *g = geometry_share(m->heap, &m->shapes, shape);
    if (!g)
        return false;
    bool put = put_geometry(m->heap, b, at, index, g);
    geometry_release(m->heap, g);
    return put;
}

/* Computes what follows from the shapes. If `made` is false, frees the body instead and returns NULL. */
static body *finish(const body_maker *m, body *b, bool made) {
    heap *h = m->heap;
    if (!made) {
        body_release(h, b);
        return NULL;
    }
    uint64_t last = 0;
    if (b->others && !table_last(&b->others->proxies, &last))
        free_others(h, b);
    b->shape_count = last || b->first ? (uint32_t)last + 1 : 0;
    b->mass = b->kind == WEFT_STATIC ? 1 : body_find_mass(b, m->units_per_meter);
    if (b->kind == WEFT_RIGID)
        *(body_inertia *)(b + 1) = body_find_inertia(b, m->units_per_meter);
    return b;
}

static body *copy_body(heap *h, const body *old) {
    body *b = try_alloc(h, body_size(old->kind));
    if (!b)
        return NULL;
    *b = *old;
    b->count.refs = 1;
    if (b->first)
        b->first->count.refs++;
    if (b->others)
        b->others = make_others(h, old->others);
    return b;
}

/* What weft_get_body gave must outlast an edit that changes no shape. */
static body *copy_with_listing(heap *h, const body *old) {
    body *b = copy_body(h, old);
    if (b && b->others)
        b->others->listing = blob_retain(old->others->listing);
    return b;
}

static bool remake_proxies(heap *h, body *b, const body *old, const trajectory *at) {
    EACH_PROXY (old, from) {
        proxy *p = make_proxy(h, b, at, (uint32_t)from->shape_index, from->source.geometry);
        if (!p)
            return false;
        p->sweep_level = from->sweep_level;
        put_proxy(h, b, (uint32_t)from->shape_index, p);
    }
    return true;
}

body *body_make(body_maker *m, uint64_t id, weft_object *object, const weft_body_def *def,
                const trajectory *at) {
    body *b = try_alloc(m->heap, body_size(def->kind));
    if (!b)
        return NULL;
    *b = (body){.count = {1},
                .kind = def->kind,
                .id = id,
                .object = object,
                .settings = body_settings_from(def, def->kind)};
    uint32_t count;
    const weft_shape *shapes = body_def_shapes(def, &count);
    bool made = true;
    for (uint32_t i = 0; made && i < count; i++)
        made = put_shape(m, b, at, i, &shapes[i]);
    return finish(m, b, made);
}

body *body_from_parts(body_maker *m, const body *bare, shape_geometry *const *shapes, uint32_t count,
                      const trajectory *at) {
    body *b = copy_body(m->heap, bare);
    if (!b)
        return NULL;
    bool made = true;
    for (uint32_t i = 0; made && i < count; i++)
        made = put_geometry(m->heap, b, at, i, shapes[i]);
    return finish(m, b, made);
}

body *body_with_shape(body_maker *m, const body *old, const trajectory *at, uint32_t index,
                      const weft_shape *shape) {
    body *b = copy_body(m->heap, old);
    return b ? finish(m, b, put_shape(m, b, at, index, shape)) : NULL;
}

body *body_with_settings(body_maker *m, const body *old, const trajectory *at, body_settings settings) {
    body *b = copy_with_listing(m->heap, old);
    if (!b)
        return NULL;
    b->settings = settings;
    return finish(m, b, response_of(b) == response_of(old) || remake_proxies(m->heap, b, old, at));
}

body *body_placed_anew(body_maker *m, const body *old, const trajectory *at) {
    body *b = copy_with_listing(m->heap, old);
    return b ? finish(m, b, remake_proxies(m->heap, b, old, at)) : NULL;
}
