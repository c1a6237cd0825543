#include "geometry/outline.h"

#include "base/error.h"
#include "geometry/hull.h"
#include "geometry/orientation.h"

static cpFloat flushed(cpFloat x) {
    return fabs(x) < SHORTEST_LENGTH ? 0 : x;
}

static void copy_without_repeats(simple_polygon *p, const cpVect *outline, uint32_t count) {
    corner *c = p->corners.items;
    size_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!kept || cpvdist(outline[i], c[kept - 1].at) > p->rounding)
            c[kept++] = (corner){{flushed(outline[i].x), flushed(outline[i].y)}, i, false};
    while (kept > 1 && cpvdist(c[0].at, c[kept - 1].at) <= p->rounding)
        kept--;
    p->corners.count = kept;
}

static cpFloat distance_to_segment(cpVect point, cpVect from, cpVect to) {
    cpVect along = cpvsub(to, from), offset = cpvsub(point, from);
    if (cpvdot(offset, along) <= 0)
        return cpvlength(offset);
    if (cpvdot(offset, along) >= cpvlengthsq(along))
        return cpvdist(point, to);
    return fabs(cpvcross(along, offset)) / cpvlength(along);
}

/* Douglas and Peucker's method, so that many small bends in a row are not taken for a straight line. */
static void drop_collinear(simple_polygon *p) {
    corner *c = p->corners.items;
    size_t count = p->corners.count, start = 0, kept = 0;
    for (size_t i = 0; i < count; i++) {
        c[i].needed =
            distance_to_segment(c[i].at, c[(i + count - 1) % count].at, c[(i + 1) % count].at) > p->rounding;
        start = c[i].needed ? i : start;
    }
    c[start].needed = true;
    for (size_t from = start; from < start + count;) {
        size_t to = from + 1, farthest = from;
        while (!c[to % count].needed)
            to++;
        cpFloat most = p->rounding;
        for (size_t i = from + 1; i < to; i++) {
            cpFloat distance = distance_to_segment(c[i % count].at, c[from % count].at, c[to % count].at);
            farthest = distance > most ? i : farthest;
            most = cpfmax(most, distance);
        }
        c[farthest % count].needed = true;
        from = farthest == from ? to : from;
    }
    for (size_t i = 0; i < count; i++)
        if (c[i].needed)
            c[kept++] = c[i];
    p->corners.count = kept;
}

static bool point_before(cpVect a, cpVect b) {
    return a.x < b.x || (a.x == b.x && a.y < b.y);
}

static bool corner_before(const void *a, const void *b) {
    return point_before(((const corner *)a)->at, ((const corner *)b)->at);
}

static corner corner_at(const simple_polygon *p, size_t index) {
    return p->corners.items[index < p->corners.count ? index : index - p->corners.count];
}

static bool lies_on(cpVect point, cpVect from, cpVect to) {
    return !orientation(from, to, point) && point.x >= cpfmin(from.x, to.x) &&
           point.x <= cpfmax(from.x, to.x) && point.y >= cpfmin(from.y, to.y) &&
           point.y <= cpfmax(from.y, to.y);
}

static weft_status check_spikes(const simple_polygon *p) {
    for (size_t i = 0; i < p->corners.count; i++) {
        corner from = corner_at(p, i), tip = corner_at(p, i + 1), to = corner_at(p, i + 2);
        if (lies_on(from.at, tip.at, to.at) || lies_on(to.at, tip.at, from.at))
            return error_set(WEFT_ERR_ARGUMENT, "the outline doubles back at vertex %u, (%g, %g)", tip.index,
                             tip.at.x, tip.at.y);
    }
    return WEFT_OK;
}

/* Each edge is named by the corner that it starts at. */
static weft_status check_edges(const simple_polygon *p, size_t one, size_t other) {
    size_t low = one < other ? one : other, high = one + other - low;
    if (high - low <= 1 || high - low == p->corners.count - 1)
        return WEFT_OK;
    corner ends[] = {corner_at(p, low), corner_at(p, low + 1), corner_at(p, high), corner_at(p, high + 1)};
    cpVect a = ends[0].at, b = ends[1].at, c = ends[2].at, d = ends[3].at;
    int across = orientation(a, b, c) * orientation(a, b, d);
    if (across > 0)
        return WEFT_OK;
    if (across < 0 && orientation(c, d, a) * orientation(c, d, b) < 0) {
        cpFloat from_a = fabs(cpvcross(cpvsub(d, c), cpvsub(a, c))),
                from_b = fabs(cpvcross(cpvsub(d, c), cpvsub(b, c)));
        cpVect at = cpvlerp(a, b, from_a / (from_a + from_b + DBL_MIN));
        return error_set(WEFT_ERR_ARGUMENT,
                         "the outline crosses itself at (%g, %g): the edge from vertex %u to %u crosses that "
                         "from %u to %u",
                         at.x, at.y, ends[0].index, ends[1].index, ends[2].index, ends[3].index);
    }
    for (int i = 0; i < 4; i++) {
        const corner *edge = i < 2 ? ends + 2 : ends;
        if (lies_on(ends[i].at, edge[0].at, edge[1].at))
            return error_set(
                WEFT_ERR_ARGUMENT,
                "the outline touches itself at (%g, %g): vertex %u is on the edge from vertex %u to %u",
                ends[i].at.x, ends[i].at.y, ends[i].index, edge[0].index, edge[1].index);
    }
    return WEFT_OK;
}

typedef struct edge_box {
    cpBB box;
    size_t edge;
} edge_box;

static bool box_before(const void *a, const void *b) {
    return ((const edge_box *)a)->box.l < ((const edge_box *)b)->box.l;
}

/* Sweep and prune. */
static weft_status check_crossings(heap *h, const simple_polygon *p) {
    size_t count = p->corners.count;
    LIST(edge_box) boxes = {0};
    if (!list_reserve(h, &boxes, count))
        return error_no_memory();
    edge_box *e = boxes.items;
    for (size_t i = 0; i < count; i++)
        e[i] = (edge_box){cpBBExpand(cpBBNewForCircle(corner_at(p, i).at, 0), corner_at(p, i + 1).at), i};
    sort_items(e, count, box_before);
    weft_status status = WEFT_OK;
    for (size_t i = 0; i < count; i++)
        for (size_t k = i + 1; !status && k < count && e[k].box.l <= e[i].box.r; k++)
            if (e[k].box.b <= e[i].box.t && e[i].box.b <= e[k].box.t)
                status = check_edges(p, e[i].edge, e[k].edge);
    list_free(h, &boxes);
    return status;
}

/* The leftmost corner is convex, so its turn is the winding. */
static void wind_anticlockwise(simple_polygon *p) {
    corner *c = p->corners.items;
    size_t count = p->corners.count, first = 0;
    for (size_t i = 1; i < count; i++)
        first = point_before(c[i].at, c[first].at) ? i : first;
    if (orientation(corner_at(p, first + count - 1).at, c[first].at, corner_at(p, first + 1).at) > 0)
        return;
    for (size_t i = 0; i < count / 2; i++) {
        corner held = c[i];
        c[i] = c[count - 1 - i];
        c[count - 1 - i] = held;
    }
}

weft_status simple_polygon_from(heap *h, const cpVect *outline, uint32_t count, simple_polygon *p) {
    if (!list_reserve(h, &p->corners, count) || !list_reserve(h, &p->by_x, count))
        return error_no_memory();
    p->rounding =
        4 * DBL_EPSILON * box_magnitude(hull_bounds((hull){outline, count, 0})) + 4 * SHORTEST_LENGTH;
    copy_without_repeats(p, outline, count);
    drop_collinear(p);
    if (p->corners.count < 3)
        return error_set(WEFT_ERR_ARGUMENT, "the outline encloses no area; use a segment");
    if (check_spikes(p) || check_crossings(h, p))
        return weft_last_status();
    wind_anticlockwise(p);
    p->by_x.count = p->corners.count;
    for (uint32_t i = 0; i < p->corners.count; i++)
        p->by_x.items[i] = (corner){p->corners.items[i].at, i, true};
    list_sort(&p->by_x, corner_before);
    return WEFT_OK;
}

void simple_polygon_free(heap *h, simple_polygon *p) {
    list_free(h, &p->corners);
    list_free(h, &p->by_x);
}
