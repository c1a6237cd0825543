#include "rigid/patch.h"

#include "collision/duo.h"

enum { MOST_SIDES_TO_TRY = 12 }; /* Past it, trying each side against each vertex is the slower way. */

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
static cpFloat slope_of(edge e) {
    return (e.to.x - e.from.x) / (e.to.y - e.from.y);
}

static edge seen_from(edge e, cpVect origin, cpVect normal) {
    return (edge){cpvunrotate(cpvsub(e.from, origin), normal), cpvunrotate(cpvsub(e.to, origin), normal)};
}

/* Both sides are in b's place. */
static bool clip_sides(edge of_a, cpFloat radius_a, edge of_b, cpFloat radius_b, cpFloat keep, patch *out) {
    cpVect origin = of_b.from, normal = out->normal;
    of_a = seen_from(of_a, origin, normal);
    of_b = seen_from(of_b, origin, normal);
    cpFloat ends[] = {cpfmax(of_a.to.y, 0), cpfmin(of_a.from.y, of_b.to.y)};
    if (!(ends[1] - ends[0] > keep / 16))
        return false;
    cpFloat slope_a = slope_of(of_a), slope_b = slope_of(of_b);
    for (int i = 0; i < 2; i++) {
        cpFloat surface = slope_b * ends[i] + radius_b;
        out->points[i] = cpvadd(origin, cpvrotate(cpv(surface, ends[i]), normal));
        out->distances[i] = of_a.to.x + slope_a * (ends[i] - of_a.to.y) - radius_a - surface;
        out->used[i] = out->distances[i] <= keep;
    }
    return out->used[0] || out->used[1];
}

static bool clip_hulls(hull a, cpVect shift, hull b, cpFloat keep, patch *out) {
    edge of_a = edge_facing(a, cpvneg(out->normal));
    return clip_sides((edge){cpvadd(of_a.from, shift), cpvadd(of_a.to, shift)}, a.radius,
                      edge_facing(b, out->normal), b.radius, keep, out);
}

/* A side of one outline, and how far the other lies beyond it. */
typedef struct parting_side {
    cpFloat key; /* The distance times its own size, which needs no root. */
    cpVect along;
} parting_side;

static inline parting_side best_side(hull own, hull other, cpVect shift) {
    cpVect sides[MOST_SIDES_TO_TRY];
    cpFloat most = -INFINITY;
    uint32_t best = 0;
    for (uint32_t from = own.count - 1, to = 0; to < own.count; from = to++) {
        cpVect along = cpvsub(own.vertices[to], own.vertices[from]),
               corner = cpvsub(own.vertices[from], shift);
        duo start = duo_load(&corner), outward = {along.y, -along.x}, least = {INFINITY, INFINITY};
        for (uint32_t i = 0; i < other.count; i += 2) {
            duo one = duo_load(&other.vertices[i]),
                two = duo_load(&other.vertices[i + (i + 1 < other.count)]);
            least = duo_min(least, duo_sums((one - start) * outward, (two - start) * outward));
        }
        cpFloat height = cpfmin(least[0], least[1]), key = height * fabs(height) / cpvlengthsq(along);
        sides[to] = along;
        best ^= (best ^ to) & (0U - (key > most)); /* No predictor could learn this branch. */
        most = cpfmax(key, most);
    }
    return (parting_side){most, sides[best]};
}

/* The most that any side parts them by. For outlines that overlap it is their distance, and else no more. */
static cpFloat parting_of(hull a, cpVect shift, hull b, cpVect *normal) {
    parting_side of_a = best_side(a, b, cpvneg(shift)), of_b = best_side(b, a, shift);
    parting_side best = of_a.key > of_b.key ? (parting_side){of_a.key, cpvneg(of_a.along)} : of_b;
    cpFloat length = cpvlength(best.along);
    *normal = cpv(best.along.y / length, (0 - best.along.x) / length);
    return copysign(sqrt(fabs(best.key)), best.key) - (a.radius + b.radius);
}

bool patch_find(hull a, cpVect shift, hull b, cpFloat within, cpFloat keep, patch *out) {
    bool sided = a.count > 1 && b.count > 1;
    /* Most pairs are small polygons that lie side to side, or far apart. Their sides alone tell. */
    if (sided && a.count + b.count > 4 && a.count + b.count <= MOST_SIDES_TO_TRY) {
        out->distance = parting_of(a, shift, b, &out->normal);
        if (out->distance > within)
            return false;
        if (clip_hulls(a, shift, b, keep, out) &&
            cpfmin(out->distances[0], out->distances[1]) <= cpfmin(within, out->distance + keep / 1024))
            return true;
    }
    gap nearest = hull_gap(a, shift, b);
    if (!(nearest.distance <= within))
        return false;
    out->normal = nearest.normal;
    out->distance = nearest.distance;
    if (!sided || !clip_hulls(a, shift, b, keep, out))
        *out = (patch){nearest.normal, nearest.distance, {nearest.point}, {nearest.distance}, {true}};
    return true;
}
