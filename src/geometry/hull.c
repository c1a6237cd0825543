#include "geometry/hull.h"

#include "base/error.h"
#include "geometry/shape_geometry.h"
#include "platform/maths.h"
#include "schema/values.h"

#include <float.h>
#include <math.h>

static bool in_range(cpFloat value) {
    return fabs(value) <= WEFT_MAX_COORDINATE;
}

weft_status check_number(const char *name, cpFloat value) {
    if (in_range(value))
        return WEFT_OK;
    return error_set(WEFT_ERR_ARGUMENT, "%s is %g; it must be finite, and at most %g in size", name, value,
                     WEFT_MAX_COORDINATE);
}

weft_status check_size(const char *name, cpFloat value) {
    if (value < 0)
        return error_set(WEFT_ERR_ARGUMENT, "%s is %g; it must be 0 or more", name, value);
    return check_number(name, value);
}

weft_status check_vector(const char *name, cpVect value) {
    if (in_range(value.x) && in_range(value.y))
        return WEFT_OK;
    return error_set(WEFT_ERR_ARGUMENT, "%s is (%g, %g); it must be finite, and at most %g in size", name,
                     value.x, value.y, WEFT_MAX_COORDINATE);
}

/* An outline's two end vertices along its longer axis, and its greatest distance from the line between
 * them. */
typedef struct spread {
    uint32_t first, last;
    cpFloat width;
    cpFloat rounding; /* Lengths up to this are noise in the outline's coordinates. */
} spread;

static spread spread_of(const cpVect *vertices, uint32_t count) {
    cpBB box = hull_bounds((hull){vertices, count, 0});
    cpVect axis = box.r - box.l >= box.t - box.b ? cpv(1, 0) : cpv(0, 1);
    spread s = {.rounding = 4 * DBL_EPSILON * box_magnitude(box) + SHORTEST_LENGTH};
    for (uint32_t i = 1; i < count; i++) {
        if (cpvdot(vertices[i], axis) < cpvdot(vertices[s.first], axis))
            s.first = i;
        if (cpvdot(vertices[i], axis) > cpvdot(vertices[s.last], axis))
            s.last = i;
    }
    cpVect along = cpvnormalize(cpvsub(vertices[s.last], vertices[s.first]));
    for (uint32_t i = 0; i < count; i++)
        s.width = cpfmax(s.width, fabs(cpvcross(along, cpvsub(vertices[i], vertices[s.first]))));
    return s;
}

/* A convex outline turns one way only, and once round. */
static weft_status check_turns(const cpVect *vertices, uint32_t count, spread s) {
    uint32_t corners[WEFT_MAX_VERTICES], corner_count = 1;
    corners[0] = 0;
    for (uint32_t i = 1; i < count; i++)
        if (cpvdist(vertices[i], vertices[corners[corner_count - 1]]) > s.rounding)
            corners[corner_count++] = i;
    while (corner_count > 1 && cpvdist(vertices[0], vertices[corners[corner_count - 1]]) <= s.rounding)
        corner_count--;

    /* Collinear vertices that were once stored as floats are not a dent. */
    cpFloat slack = s.rounding + 1e-6 * s.width, turned = 0;
    int left_turn = -1, right_turn = -1;
    for (uint32_t i = 0; i < corner_count; i++) {
        cpVect at = vertices[corners[i]];
        cpVect in = cpvsub(at, vertices[corners[(i + corner_count - 1) % corner_count]]);
        cpVect out = cpvsub(vertices[corners[(i + 1) % corner_count]], at);
        cpFloat cross = cpvcross(in, out), dot = cpvdot(in, out);
        if (dot < 0 && fabs(cross) <= s.rounding * cpvlength(cpvadd(in, out)) / 4)
            return error_set(WEFT_ERR_ARGUMENT, "vertices double back at vertex %u; they must be convex",
                             corners[i]);
        turned += maths_atan2(cross, dot);
        if (dot < 0 || fabs(cross) > slack * cpvlength(cpvadd(in, out)))
            *(cross > 0 ? &left_turn : &right_turn) = (int)corners[i];
    }
    if (fabs(fabs(turned) - 2 * CP_PI) > 1)
        return error_set(WEFT_ERR_ARGUMENT,
                         "vertices cross themselves; they must go once round a convex outline");
    int dent = turned > 0 ? right_turn : left_turn;
    if (dent >= 0)
        return error_set(WEFT_ERR_ARGUMENT,
                         "vertices are concave at vertex %d; split the polygon into convex shapes", dent);
    return WEFT_OK;
}

static weft_status check_polygon(const cpVect *vertices, int count) {
    if (count < 3 || count > WEFT_MAX_VERTICES)
        return error_set(WEFT_ERR_ARGUMENT, "vertex_count is %d; it must be from 3 to %d", count,
                         WEFT_MAX_VERTICES);
    if (!vertices)
        return error_set(WEFT_ERR_ARGUMENT, "vertices is NULL");
    for (int i = 0; i < count; i++)
        if (check_vector("", vertices[i]))
            return error_prefix("vertices[%d]", i);
    spread s = spread_of(vertices, (uint32_t)count);
    if (s.width <= s.rounding)
        return error_set(WEFT_ERR_ARGUMENT, "vertices enclose no area; use a segment");
    return check_turns(vertices, (uint32_t)count, s);
}

static weft_status check_outline(const weft_shape *shape) {
    switch (shape->kind) {
    case WEFT_CIRCLE:
        return check_vector("a", shape->a);
    case WEFT_SEGMENT:
    case WEFT_BOX:
        if (check_vector("a", shape->a) || check_vector("b", shape->b))
            return WEFT_ERR_ARGUMENT;
        if (shape->kind == WEFT_BOX && shape->radius == 0 &&
            (shape->a.x == shape->b.x || shape->a.y == shape->b.y))
            return error_set(WEFT_ERR_ARGUMENT,
                             "a and b make a box with no area; give it a size or a radius");
        return WEFT_OK;
    case WEFT_POLYGON:
        return check_polygon(shape->vertices, shape->vertex_count);
    }
    return error_set(WEFT_ERR_ARGUMENT,
                     "kind is %d; it must be WEFT_CIRCLE, WEFT_SEGMENT, WEFT_BOX or WEFT_POLYGON",
                     (int)shape->kind);
}

weft_status shape_check(const weft_shape *shape) {
    return check_outline(shape) ? WEFT_ERR_ARGUMENT : schema_check(weft_shape_schema(), shape);
}

uint32_t shape_vertex_room(const weft_shape *shape) {
    switch (shape->kind) {
    case WEFT_CIRCLE:
        return 1;
    case WEFT_SEGMENT:
        return 2;
    case WEFT_BOX:
        return 4;
    case WEFT_POLYGON:
        break;
    }
    return (uint32_t)shape->vertex_count;
}

hull shape_place(const weft_shape *shape, cpVect position, cpVect rotation, cpVect *vertices) {
    cpVect a = shape->a, b = shape->b;
    const cpVect ends[] = {a, b}, corners[] = {a, {b.x, a.y}, b, {a.x, b.y}};
    const cpVect *outline = shape->kind == WEFT_POLYGON ? shape->vertices
                            : shape->kind == WEFT_BOX   ? corners
                                                        : ends;
    uint32_t count = shape_vertex_room(shape);
    for (uint32_t i = 0; i < count; i++)
        vertices[i] = cpvadd(position, cpvrotate(outline[i], rotation));
    return hull_from_outline(vertices, count, shape->radius);
}

static bool turns_left(cpVect from, cpVect at, cpVect to) {
    cpVect in = cpvsub(at, from), out = cpvsub(to, at);
    return cpvcross(in, out) > 0 && cpvlengthsq(in) > SHORTEST_LENGTH * SHORTEST_LENGTH &&
           cpvlengthsq(out) > SHORTEST_LENGTH * SHORTEST_LENGTH;
}

static bool always_turns_left(const cpVect *vertices, uint32_t count) {
    for (uint32_t from = count - 2, at = count - 1, to = 0; to < count; from = at, at = to++)
        if (!turns_left(vertices[from], vertices[at], vertices[to]))
            return false;
    return true;
}

static void reverse(cpVect *vertices, uint32_t count) {
    for (uint32_t i = 0; i < count / 2; i++) {
        cpVect kept = vertices[i];
        vertices[i] = vertices[count - 1 - i];
        vertices[count - 1 - i] = kept;
    }
}

/* Graham's scan, from a vertex that is surely on the hull. Returns how many are left. */
static uint32_t keep_left_turns(cpVect *vertices, uint32_t count, uint32_t start) {
    reverse(vertices, start);
    reverse(vertices + start, count - start);
    reverse(vertices, count);
    cpFloat area = 0;
    for (uint32_t i = 2; i < count; i++)
        area += cpvcross(cpvsub(vertices[i - 1], vertices[0]), cpvsub(vertices[i], vertices[0]));
    if (area < 0)
        reverse(vertices + 1, count - 1);

    uint32_t kept = 1;
    for (uint32_t i = 1; i <= count; i++) {
        cpVect next = vertices[i % count];
        while (kept > 1 && !turns_left(vertices[kept - 2], vertices[kept - 1], next))
            kept--;
        if (i < count)
            vertices[kept++] = next;
    }
    /* The start may be in the middle of a side. */
    if (kept > 2 && !turns_left(vertices[kept - 1], vertices[0], vertices[1]))
        vertices[0] = vertices[--kept];
    return kept;
}

hull hull_from_outline(cpVect *vertices, uint32_t count, cpFloat radius) {
    if (count == 1 || (count > 2 && always_turns_left(vertices, count)))
        return (hull){vertices, count, radius};
    spread s = spread_of(vertices, count);
    cpVect first = vertices[s.first], last = vertices[s.last];
    count = count > 2 && s.width > s.rounding ? keep_left_turns(vertices, count, s.first) : 2;
    if (count > 2)
        return (hull){vertices, count, radius};
    vertices[0] = first;
    vertices[1] = last;
    return (hull){vertices, cpvdist(first, last) > SHORTEST_LENGTH ? 2 : 1, radius};
}

hull hull_turned(hull h, cpVect rotation, cpVect *vertices) {
    for (uint32_t i = 0; i < h.count; i++)
        vertices[i] = cpvrotate(h.vertices[i], rotation);
    return hull_from_outline(vertices, h.count, h.radius);
}

cpBB hull_bounds(hull h) {
    cpBB box = {h.vertices[0].x, h.vertices[0].y, h.vertices[0].x, h.vertices[0].y};
    for (uint32_t i = 1; i < h.count; i++)
        box = cpBBExpand(box, h.vertices[i]);
    return box_grown(box, h.radius);
}

uint32_t farthest_vertex(hull h, cpVect direction) {
    uint32_t best = 0;
    for (uint32_t i = 1; i < h.count; i++)
        if (cpvdot(cpvsub(h.vertices[i], h.vertices[best]), direction) > 0)
            best = i;
    return best;
}
