#include "geometry/triangulate.h"

#include "base/binary_search.h"
#include "geometry/orientation.h"

/* Flips only improve the triangles, so they may stop at any point. */
enum { MOST_FLIP_PASSES = 64 };

/* A corner of what is still to be cut. */
typedef struct ring_node {
    uint32_t previous, next;
    uint32_t outside; /* The half-edge on the other side of the edge from this corner to `next`. */
    bool convex;
    bool blocked; /* The corner is not an ear, and cannot become one until a neighbour is clipped. */
} ring_node;

static cpVect point_of(const simple_polygon *p, uint32_t index) {
    return p->corners.items[index].at;
}

static void classify(const simple_polygon *p, ring_node *ring, uint32_t i) {
    ring[i].convex =
        orientation(point_of(p, ring[i].previous), point_of(p, i), point_of(p, ring[i].next)) > 0;
    ring[i].blocked = !ring[i].convex;
}

static int compare_with_x(const void *item, const void *x) {
    return ((const corner *)item)->at.x < *(const cpFloat *)x ? -1 : 1;
}

/* If any corner is inside the triangle, then a corner that is not convex is too. So only those are tested. A
 * clipped corner stays marked as convex. */
static bool is_ear(const simple_polygon *p, const ring_node *ring, uint32_t tip) {
    cpVect a = point_of(p, ring[tip].previous), b = point_of(p, tip), c = point_of(p, ring[tip].next);
    cpBB box = cpBBExpand(cpBBExpand(cpBBNewForCircle(a, 0), b), c);
    const corner *by_x = p->by_x.items;
    for (size_t i = upper_bound(by_x, p->by_x.count, sizeof *by_x, &box.l, compare_with_x);
         i < p->by_x.count && by_x[i].at.x <= box.r; i++) {
        cpVect at = by_x[i].at;
        uint32_t index = by_x[i].index;
        if (at.y >= box.b && at.y <= box.t && !ring[index].convex && index != ring[tip].previous &&
            index != ring[tip].next && orientation(c, a, at) >= 0 && orientation(a, b, at) >= 0 &&
            orientation(b, c, at) >= 0)
            return false;
    }
    return true;
}

static void pair_up(half_edge *e, uint32_t edge, uint32_t twin) {
    e[edge].twin = twin;
    if (twin != NO_EDGE)
        e[twin].twin = edge;
}

static void clip(const simple_polygon *p, ring_node *ring, uint32_t tip, half_edges *out) {
    uint32_t before = ring[tip].previous, after = ring[tip].next, first = (uint32_t)out->count;
    const uint32_t corners[] = {before, tip, after};
    for (uint32_t i = 0; i < 3; i++) {
        out->items[out->count++] =
            (half_edge){point_of(p, corners[i]), first + (i + 2) % 3, first + (i + 1) % 3, NO_EDGE};
        if (i < 2 || ring[after].next == before)
            pair_up(out->items, first + i, ring[corners[i]].outside);
    }
    ring[before].next = after;
    ring[before].outside = first + 2;
    ring[after].previous = before;
    classify(p, ring, before);
    classify(p, ring, after);
}

/* Every simple polygon has an ear, and the tests are exact, so this ends. Passing over the corner after each
 * ear avoids fans of thin triangles. */
static void clip_ears(const simple_polygon *p, ring_node *ring, half_edges *out) {
    uint32_t count = (uint32_t)p->corners.count;
    for (uint32_t i = 0; i < count; i++) {
        ring[i] =
            (ring_node){.previous = (i + count - 1) % count, .next = (i + 1) % count, .outside = NO_EDGE};
        classify(p, ring, i);
    }
    for (uint32_t tip = 0; count > 2; tip = ring[tip].next) {
        ring[tip].blocked = ring[tip].blocked || !is_ear(p, ring, tip);
        if (ring[tip].blocked)
            continue;
        clip(p, ring, tip, out);
        count--;
        tip = ring[tip].next;
    }
}

/* Whether d is clearly inside the circle through the anticlockwise a, b and c. */
static bool in_circle(cpVect a, cpVect b, cpVect c, cpVect d) {
    a = cpvsub(a, d);
    b = cpvsub(b, d);
    c = cpvsub(c, d);
    cpFloat x = cpvlengthsq(a) * cpvcross(b, c), y = cpvlengthsq(b) * cpvcross(c, a),
            z = cpvlengthsq(c) * cpvcross(a, b);
    return x + y + z > 1e-9 * (fabs(x) + fabs(y) + fabs(z));
}

/* The triangles abc and bad become dbc and cad. */
static bool flip(half_edge *e, uint32_t ab) {
    uint32_t ba = e[ab].twin, ca = e[ab].previous, db = e[ba].previous;
    cpVect a = e[ab].from, b = e[ba].from, c = e[ca].from, d = e[db].from;
    if (!in_circle(a, b, c, d) || orientation(d, b, c) <= 0 || orientation(c, a, d) <= 0)
        return false;
    e[ab].from = d;
    e[ba].from = c;
    pair_up(e, ab, e[db].twin);
    pair_up(e, ba, e[ca].twin);
    pair_up(e, ca, db);
    return true;
}

bool triangulate(heap *h, const simple_polygon *p, half_edges *out) {
    LIST(ring_node) ring = {0};
    if (!list_reserve(h, out, 3 * p->corners.count) || !list_reserve(h, &ring, p->corners.count))
        return false;
    clip_ears(p, ring.items, out);
    list_free(h, &ring);
    bool flipped = true;
    for (int pass = 0; flipped && pass < MOST_FLIP_PASSES; pass++) {
        flipped = false;
        for (uint32_t i = 0; i < out->count; i++)
            flipped |= out->items[i].twin < i && flip(out->items, i);
    }
    return true;
}
