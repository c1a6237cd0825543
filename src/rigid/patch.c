#include "rigid/patch.h"

/* The side of a hull that best faces a direction, anticlockwise. */
typedef struct edge {
    cpVect from, to;
} edge;

static edge edge_facing(hull h, cpVect direction) {
    const cpVect *v = h.vertices;
    uint32_t best = 0;
    for (uint32_t i = 1; i < h.count; i++)
        if (cpvdot(cpvsub(v[i], v[best]), direction) > 0)
            best = i;
    edge before = {v[best ? best - 1 : h.count - 1], v[best]};
    edge after = {v[best], v[best + 1 == h.count ? 0 : best + 1]};
    cpVect in = cpvsub(before.to, before.from), out = cpvsub(after.to, after.from);
    /* The cosines between their normals and the direction, squared with their signs, times both lengths. */
    cpFloat in_facing = cpvcross(direction, in), out_facing = cpvcross(direction, out);
    return in_facing * fabs(in_facing) * cpvlengthsq(out) > out_facing * fabs(out_facing) * cpvlengthsq(in)
               ? before
               : after;
}

/* With x along the normal and y across it. */
static cpFloat height_at(edge e, cpFloat y) {
    return e.from.x + (e.to.x - e.from.x) * ((y - e.from.y) / (e.to.y - e.from.y));
}

static edge seen_from(edge e, cpVect origin, cpVect normal) {
    return (edge){cpvunrotate(cpvsub(e.from, origin), normal), cpvunrotate(cpvsub(e.to, origin), normal)};
}

static bool clip_sides(hull a, cpVect shift, hull b, gap nearest, cpFloat keep, patch *out) {
    cpVect normal = nearest.normal;
    edge of_a = seen_from(edge_facing(a, cpvneg(normal)), cpvsub(nearest.point, shift), normal);
    edge of_b = seen_from(edge_facing(b, normal), nearest.point, normal);
    cpFloat ends[] = {cpfmax(of_a.to.y, of_b.from.y), cpfmin(of_a.from.y, of_b.to.y)};
    if (!(ends[1] - ends[0] > keep / 16))
        return false;
    for (int i = 0; i < 2; i++) {
        cpFloat surface = height_at(of_b, ends[i]) + b.radius;
        out->points[i] = cpvadd(nearest.point, cpvrotate(cpv(surface, ends[i]), normal));
        out->distances[i] = height_at(of_a, ends[i]) - a.radius - surface;
        out->used[i] = out->distances[i] <= keep;
    }
    return out->used[0] || out->used[1];
}

bool patch_find(hull a, cpVect shift, hull b, cpFloat within, cpFloat keep, patch *out) {
    gap nearest = hull_gap(a, shift, b);
    if (!(nearest.distance <= within))
        return false;
    out->normal = nearest.normal;
    out->distance = nearest.distance;
    if (a.count == 1 || b.count == 1 || !clip_sides(a, shift, b, nearest, keep, out))
        *out = (patch){nearest.normal, nearest.distance, {nearest.point}, {nearest.distance}, {true}};
    return true;
}
