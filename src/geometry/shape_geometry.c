#include "geometry/shape_geometry.h"

#include "base/hash.h"

static size_t vertex_bytes(const weft_shape *shape) {
    return (size_t)shape->vertex_count * sizeof(cpVect);
}

/* Equal shapes get equal bytes: no padding is copied, and vertices stays NULL. */
static void copy_members(weft_shape *to, const weft_shape *from) {
    memset(to, 0, sizeof *to);
    SCHEMA_COPY(SHAPE_MEMBERS, to, from);
    to->vertex_count = from->kind == WEFT_POLYGON ? from->vertex_count : 0;
}

static bool holds(const shape_geometry *g, const weft_shape *members, const cpVect *vertices) {
    weft_shape own;
    memcpy(&own, &g->shape, sizeof own);
    own.vertices = NULL;
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the padding is zero, and bits matter. */
    return memcmp(&own, members, sizeof own) == 0 &&
           (!own.vertex_count || memcmp(g->vertices, vertices, vertex_bytes(&own)) == 0);
}

shape_geometry *geometry_share(heap *h, geometry_cache *cache, const weft_shape *shape) {
    weft_shape members;
    copy_members(&members, shape);
    uint64_t hash = hash_bytes(&members, sizeof members, 0);
    if (members.vertex_count)
        hash = hash_bytes(shape->vertices, vertex_bytes(&members), hash);
    shape_geometry **entry = &cache->entries[hash % GEOMETRY_CACHE_SIZE];
    if (*entry && holds(*entry, &members, shape->vertices))
        return geometry_retain(*entry);

    shape_geometry *g = try_alloc(h, sizeof *g + vertex_bytes(&members));
    if (!g)
        return NULL;
    g->count.refs = 1;
    memcpy(&g->shape, &members, sizeof members);
    if (members.vertex_count)
        g->shape.vertices = memcpy(g->vertices, shape->vertices, vertex_bytes(&members));
    if (*entry)
        (*entry)->cache_entry = NULL;
    *entry = g;
    g->cache_entry = entry;
    return g;
}

void geometry_release(heap *h, shape_geometry *g) {
    if (--g->count.refs)
        return;
    if (g->cache_entry)
        *g->cache_entry = NULL;
    heap_free(h, g, sizeof *g + vertex_bytes(&g->shape));
}
