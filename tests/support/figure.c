#include "figure.h"

#include <math.h>

figure figure_circle(cpVect centre, cpFloat radius) {
    return (figure){1, radius, {centre}};
}

figure figure_box(cpVect low, cpVect high) {
    return (figure){4, 0, {low, {high.x, low.y}, high, {low.x, high.y}}};
}

figure figure_segment(cpVect a, cpVect b, cpFloat radius) {
    return (figure){2, radius, {a, b}};
}

static figure polygon_on_an_ellipse(dice *d, cpVect half) {
    figure f = {.count = 3 + dice_below(d, FIGURE_MAX_VERTICES - 2)};
    for (int i = 0; i < f.count; i++) {
        cpVect on_circle = cpvforangle(2 * CP_PI * (i + dice_between(d, 0, 0.7)) / f.count);
        f.vertices[i] = cpv(on_circle.x * half.x, on_circle.y * half.y);
    }
    return f;
}

figure figure_random(dice *d, figure_kind kind, cpFloat size) {
    cpVect half = cpvadd(cpv(0.45 * size, 0.45 * size), dice_point(d, 0.25 * size));
    cpFloat radius = dice_between(d, 0.05, 0.3) * size, angle = dice_between(d, 0, 2 * CP_PI);
    if (kind == FIGURE_CIRCLE)
        return figure_circle(cpvzero, half.x);
    figure f = figure_box(cpvneg(half), half);
    if (kind == FIGURE_BOX)
        return f;
    if (kind == FIGURE_CAPSULE || kind == FIGURE_SEGMENT)
        f = figure_segment(cpv(-half.x, 0), cpv(half.x, 0), 0);
    else if (kind != FIGURE_TURNED_BOX)
        f = polygon_on_an_ellipse(d, half);
    f.radius = kind == FIGURE_CAPSULE || kind == FIGURE_ROUNDED_POLYGON ? radius : 0;
    return figure_placed(f, cpvzero, angle);
}

figure figure_any(dice *d, cpFloat size) {
    return figure_random(d, (figure_kind)dice_below(d, FIGURE_KIND_COUNT), size);
}

figure figure_placed(figure f, cpVect position, cpFloat angle) {
    for (int i = 0; i < f.count; i++)
        f.vertices[i] = cpvadd(position, cpvrotate(f.vertices[i], cpvforangle(angle)));
    return f;
}

weft_shape figure_shape(const figure *f) {
    if (f->count == 1)
        return (weft_shape){.kind = WEFT_CIRCLE, .a = f->vertices[0], .radius = f->radius};
    if (f->count == 2)
        return weft_segment(f->vertices[0], f->vertices[1], f->radius);
    return weft_polygon(f->vertices, f->count, f->radius);
}

cpShape *figure_chipmunk(const figure *f, cpBody *body) {
    if (f->count == 1)
        return cpCircleShapeNew(body, f->radius, f->vertices[0]);
    if (f->count == 2)
        return cpSegmentShapeNew(body, f->vertices[0], f->vertices[1], f->radius);
    return cpPolyShapeNewRaw(body, f->count, f->vertices, f->radius);
}

static cpVect offset_of(const figure *a, int i, cpVect shift, const figure *b, int j) {
    return cpvadd(cpvsub(a->vertices[i], b->vertices[j]), shift);
}

static cpVect edge_of(const figure *f, int i) {
    return cpvsub(f->vertices[(i + 1) % f->count], f->vertices[i]);
}

cpFloat figure_separation(const figure *a, cpVect shift, const figure *b, cpVect axis) {
    cpFloat lowest = INFINITY, highest = -INFINITY;
    for (int i = 0; i < a->count; i++)
        lowest = cpfmin(lowest, cpvdot(axis, offset_of(a, i, shift, b, 0)));
    for (int j = 0; j < b->count; j++)
        highest = cpfmax(highest, cpvdot(axis, offset_of(b, j, cpvzero, b, 0)));
    return lowest - highest - a->radius - b->radius;
}

/* The best separation along the normals of b's edges, and along a segment itself. */
static cpFloat best_axis(const figure *a, cpVect shift, const figure *b) {
    cpFloat best = -INFINITY;
    for (int j = 0; b->count > 1 && j < b->count; j++) {
        cpVect along = cpvnormalize(edge_of(b, j));
        best = cpfmax(best, figure_separation(a, shift, b, cpvrperp(along)));
        if (b->count == 2)
            best = cpfmax(best, figure_separation(a, shift, b, along));
    }
    return best;
}

static cpFloat vertices_to_edges(const figure *a, cpVect shift, const figure *b) {
    cpFloat least = INFINITY;
    for (int j = 0; j < b->count; j++) {
        cpVect edge = edge_of(b, j);
        for (int i = 0; i < a->count; i++) {
            cpVect offset = offset_of(a, i, shift, b, j);
            cpFloat part = b->count == 1 ? 0 : cpfclamp01(cpvdot(offset, edge) / cpvlengthsq(edge));
            least = cpfmin(least, cpvdistsq(offset, cpvmult(edge, part)));
        }
    }
    return sqrt(least);
}

cpFloat figure_distance(const figure *a, cpVect shift, const figure *b) {
    cpFloat radius = a->radius + b->radius;
    cpFloat separation = cpfmax(best_axis(a, shift, b), best_axis(b, cpvneg(shift), a));
    if (a->count + b->count > 2 && separation < -radius)
        return separation;
    return cpfmin(vertices_to_edges(a, shift, b), vertices_to_edges(b, cpvneg(shift), a)) - radius;
}

cpFloat figure_point_distance(cpVect point, const figure *f) {
    figure dot = figure_circle(point, 0);
    return figure_distance(&dot, cpvzero, f);
}

cpFloat encounter_distance(encounter e, cpFloat time) {
    return figure_distance(e.a, cpvadd(e.shift, cpvmult(e.velocity, time)), e.b);
}

/* The distance is convex in time, so a golden-section search finds its least. */
cpFloat encounter_closest(encounter e, cpFloat limit) {
    const cpFloat golden = 0.6180339887498949;
    cpFloat low = 0, high = limit, left = high - golden * limit, right = golden * limit;
    cpFloat at_left = encounter_distance(e, left), at_right = encounter_distance(e, right);
    for (int i = 0; i < 56; i++) {
        if (at_left <= at_right) {
            high = right;
            right = left;
            at_right = at_left;
            left = high - golden * (high - low);
            at_left = encounter_distance(e, left);
        } else {
            low = left;
            left = right;
            at_left = at_right;
            right = low + golden * (high - low);
            at_right = encounter_distance(e, right);
        }
    }
    return left;
}

cpFloat encounter_crossing(encounter e, cpFloat level, cpFloat outside, cpFloat inside) {
    for (int i = 0; i < 52; i++) {
        cpFloat middle = (outside + inside) / 2;
        *(encounter_distance(e, middle) > level ? &outside : &inside) = middle;
    }
    return inside;
}
