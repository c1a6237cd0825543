#include "geometry/decompose.h"

#include "base/error.h"
#include "geometry/orientation.h"
#include "geometry/triangulate.h"

/* Triangles are joined as disjoint sets. The root of a set stands for its face. */
typedef struct face {
    uint32_t parent;
    uint32_t edge; /* One of the face's half-edges. */
} face;

typedef struct diagonal {
    cpFloat length_squared;
    uint32_t edge;
} diagonal;

static bool longer(const void *x, const void *y) {
    const diagonal *a = x, *b = y;
    return a->length_squared != b->length_squared ? a->length_squared > b->length_squared : a->edge < b->edge;
}

static uint32_t root_of(face *faces, uint32_t at) {
    while (faces[at].parent != at)
        at = faces[at].parent = faces[faces[at].parent].parent;
    return at;
}

/* Whether the corner where `edge` starts stays convex if that edge is removed. */
static bool can_spare(const half_edge *e, uint32_t edge) {
    return orientation(e[e[edge].previous].from, e[edge].from, e[e[e[e[edge].twin].next].next].from) >= 0;
}

static void bypass(half_edge *e, uint32_t edge) {
    uint32_t in = e[edge].previous, out = e[e[edge].twin].next;
    e[in].next = out;
    e[out].previous = in;
}

static void remove_if_spare(half_edge *e, face *faces, uint32_t edge) {
    uint32_t twin = e[edge].twin, kept = root_of(faces, edge / 3), joined = root_of(faces, twin / 3);
    if (!can_spare(e, edge) || !can_spare(e, twin))
        return;
    bypass(e, edge);
    bypass(e, twin);
    faces[joined].parent = kept;
    faces[kept] = (face){kept, e[edge].next};
}

/* A piece that is no wider than rounding has no inside, and shape_check would refuse it. */
static bool has_width(const cpVect *vertices, size_t count, cpFloat rounding) {
    cpFloat area = 0, perimeter = 0;
    for (size_t i = 0; i < count; i++) {
        cpVect from = vertices[i], to = vertices[(i + 1) % count];
        area += cpvcross(cpvsub(from, vertices[0]), cpvsub(to, from)) / 2;
        perimeter += cpvdist(from, to);
    }
    return area > 2 * rounding * perimeter;
}

/* Whether a vertex repeats its neighbour `tip`, or lies on the other edge from there, to within rounding. */
static bool is_noise(cpVect vertex, cpVect tip, cpVect beyond, cpFloat rounding) {
    cpVect own = cpvsub(vertex, tip), other = cpvsub(beyond, tip);
    return cpvlength(own) <= rounding || (cpvdot(own, other) > 0 && cpvlengthsq(own) <= cpvlengthsq(other) &&
                                          fabs(cpvcross(own, other)) <= rounding * cpvlength(other));
}

/* Removes the vertices that is_noise finds, which shape_check would take for an outline that doubles back.
 * Returns how many vertices are left. */
static size_t drop_noise(cpVect *v, size_t count, cpFloat rounding) {
    for (size_t i = 0; count > 2 && i < count;) {
        bool noise = is_noise(v[i], v[(i + 1) % count], v[(i + 2) % count], rounding) ||
                     is_noise(v[i], v[(i + count - 1) % count], v[(i + count - 2) % count], rounding);
        if (noise)
            memmove(v + i, v + i + 1, (--count - i) * sizeof *v);
        i = noise ? 0 : i + 1;
    }
    return count;
}

static void add_piece(cpVect *vertices, size_t count, cpFloat rounding, piece_list *out) {
    count = drop_noise(vertices, count, rounding);
    if (!has_width(vertices, count, rounding))
        return;
    weft_shape *piece = &out->shapes[out->count++];
    *piece = out->like;
    piece->vertices = memcpy(out->storage, vertices, count * sizeof *vertices);
    piece->vertex_count = (int)count;
    out->storage += count;
}

/* A face with too many corners becomes a fan of pieces. */
static void add_face(const half_edge *e, uint32_t first, cpFloat rounding, piece_list *out) {
    cpVect vertices[WEFT_MAX_VERTICES];
    size_t count = 0;
    uint32_t at = first;
    do {
        if (orientation(e[e[at].previous].from, e[at].from, e[e[at].next].from) > 0) {
            if (count == WEFT_MAX_VERTICES) {
                const cpVect cut[] = {vertices[0], vertices[count - 1]};
                add_piece(vertices, count, rounding, out);
                memcpy(vertices, cut, sizeof cut);
                count = 2;
            }
            vertices[count++] = e[at].from;
        }
        at = e[at].next;
    } while (at != first);
    add_piece(vertices, count, rounding, out);
}

static bool join_triangles(heap *h, half_edges *mesh, cpFloat rounding, piece_list *out) {
    half_edge *e = mesh->items;
    size_t count = mesh->count / 3;
    LIST(face) faces = {0};
    LIST(diagonal) diagonals = {0};
    bool room = list_reserve(h, &faces, count) && list_reserve(h, &diagonals, count);
    if (room) {
        for (uint32_t i = 0; i < count; i++)
            faces.items[i] = (face){i, 3 * i};
        for (uint32_t i = 0; i < 3 * count; i++)
            if (e[i].twin < i)
                diagonals.items[diagonals.count++] = (diagonal){cpvdistsq(e[i].from, e[e[i].twin].from), i};
        list_sort(&diagonals, longer);
        for (size_t i = 0; i < diagonals.count; i++)
            remove_if_spare(e, faces.items, diagonals.items[i].edge);
        for (uint32_t i = 0; i < count; i++)
            if (faces.items[i].parent == i)
                add_face(e, faces.items[i].edge, rounding, out);
    }
    list_free(h, &faces);
    list_free(h, &diagonals);
    return room;
}

weft_status decompose(const cpVect *outline, uint32_t count, weft_allocator allocator, piece_list *out) {
    heap h;
    heap_open(&h, allocator);
    simple_polygon polygon = {0};
    half_edges mesh = {0};
    weft_status status = simple_polygon_from(&h, outline, count, &polygon);
    if (!status && !(triangulate(&h, &polygon, &mesh) && join_triangles(&h, &mesh, polygon.rounding, out)))
        status = error_no_memory();
    if (!status && !out->count)
        status =
            error_set(WEFT_ERR_ARGUMENT, "the outline encloses no area, to within rounding; use a segment");
    list_free(&h, &mesh);
    simple_polygon_free(&h, &polygon);
    return status;
}
