/* The cases of a thin ray that a fast test leaves open. */
#include "query/thin_ray.h"

#include "geometry/impact.h"

/* A ray in the frame of a proxy's vertices. */
typedef struct local_ray {
    const query_path *path;
    hull shape;
    cpVect from, step;
    cpFloat rounding; /* The error bound of `from`. */
    cpFloat skin;
} local_ray;

typedef struct crossing {
    cpFloat alpha; /* INFINITY if the line misses. */
    facet facet;
} crossing;

static cpVect edge_of(hull h, facet f) {
    return cpvsub(h.vertices[f.to], h.vertices[f.from]);
}

/* A quick test. True means that the start is outside and off the surface; false proves nothing. */
static bool starts_clear(const local_ray *a) {
    cpFloat clear = a->shape.radius + a->skin;
    for (uint32_t i = 0; i < a->shape.count; i++) {
        cpVect edge = edge_of(a->shape, face_from(i, a->shape.count));
        cpFloat height = cpvcross(edge, cpvsub(a->shape.vertices[i], a->from));
        if (height > 0 && height * height > clear * clear * cpvlengthsq(edge))
            return true;
    }
    return false;
}

/* For a start on the surface, with the normal there: whether the ray goes in, and through which face. A ray
 * from a corner that runs along one face and into the other does go in. Otherwise a ray that starts on a seam
 * would travel down the seam. */
static bool heads_in(const local_ray *a, cpVect *normal) {
    const query_path *k = a->path;
    cpFloat meters = k->length * (TOLERANCE_IN_METERS / k->tracer->tolerance);
    cpFloat slack = k->skin * (1 + meters); /* What rounding may leave of a path along a face. */
    if (a->shape.radius > a->skin)
        return cpvdot(*normal, a->step) < -slack;
    cpFloat steepest = -slack;
    for (uint32_t i = 0; i < a->shape.count && a->shape.count > 2; i++) {
        cpVect outward = cpvrperp(edge_of(a->shape, face_from(i, a->shape.count)));
        cpFloat size = cpvlength(outward);
        outward = cpv(outward.x / size, outward.y / size);
        if (cpvdot(outward, cpvsub(a->from, a->shape.vertices[i])) < -2 * a->skin)
            continue;
        cpFloat rise = cpvdot(outward, a->step);
        if (rise > slack)
            return false;
        if (rise < steepest) {
            steepest = rise;
            *normal = outward;
        }
    }
    return steepest < -slack;
}

/* A vertex as the ray sees it, in lengths of its step. */
typedef struct vertex_offset {
    cpFloat ahead, lateral, error_bound;
} vertex_offset;

static vertex_offset offset_of_vertex(const local_ray *a, uint32_t vertex) {
    const query_path *k = a->path;
    cpVect offset = cpvsub(a->shape.vertices[vertex], a->from);
    vertex_offset s = {cpvdot(a->step, offset), cpvcross(a->step, offset),
                       (a->rounding + ROUNDING * manhattan_length(offset)) * k->length};
    if (fabs(s.lateral) <= s.error_bound)
        s.lateral = 0;
    return s;
}

/* Where the line crosses a face that is moved out by the radius. The quotient is mostly rounding if the line
 * all but follows the face, so the result is kept between the face's ends. */
static cpFloat face_alpha(const local_ray *a, facet f, cpFloat lift, cpFloat one_end, cpFloat other_end) {
    cpVect edge = edge_of(a->shape, f);
    cpFloat height = cpvcross(edge, cpvsub(a->shape.vertices[f.from], a->from)) - lift;
    cpFloat rate = cpvcross(edge, a->step);
    cpFloat squared = cpvlengthsq(a->step);
    cpFloat first = cpfmin(one_end, other_end) / squared;
    return rate > 0 ? cpfclamp(height / rate, first, cpfmax(one_end, other_end) / squared) : first;
}

static crossing enter_sharp(const local_ray *a) {
    crossing best = {INFINITY, {0, 0}};
    cpFloat best_slope = 0;
    vertex_offset to = offset_of_vertex(a, 0);
    for (uint32_t i = 0; i < a->shape.count; i++) {
        facet f = face_from(i, a->shape.count);
        vertex_offset from = to;
        to = offset_of_vertex(a, f.to);
        if (from.lateral < 0 || to.lateral > 0)
            continue;
        /* At a vertex alpha comes from that vertex alone, so all the shapes that share it tie. */
        cpFloat alpha = (from.lateral == 0 ? from.ahead : to.ahead) / cpvlengthsq(a->step);
        cpFloat slope = 0;
        if (from.lateral == to.lateral) {
            alpha = cpfmin(from.ahead, to.ahead) / cpvlengthsq(a->step);
            f.from = f.to = from.ahead < to.ahead ? f.from : f.to;
        } else {
            slope = (from.lateral - to.lateral) / cpvlength(edge_of(a->shape, f));
            if (from.lateral != 0 && to.lateral != 0)
                alpha = face_alpha(a, f, 0, from.ahead, to.ahead);
        }
        /* Of a corner's two faces, the one that opposes the ray more. */
        if (alpha < best.alpha || (alpha == best.alpha && slope > best_slope)) {
            best = (crossing){alpha, f};
            best_slope = slope;
        }
    }
    return best;
}

/* The earliest of the discs round the vertices and the faces between them. The discs cover the joins. */
static crossing enter_rounded(const local_ray *a) {
    const query_path *k = a->path;
    cpFloat radius = a->shape.radius;
    cpFloat reach = radius * k->length;
    crossing best = {INFINITY, {0, 0}};
    vertex_offset to = offset_of_vertex(a, 0);
    for (uint32_t i = 0; i < a->shape.count; i++) {
        facet f = face_from(i, a->shape.count);
        vertex_offset from = to;
        to = offset_of_vertex(a, f.to);
        if (fabs(from.lateral) <= reach + from.error_bound) {
            cpFloat half_chord = sqrt(cpfmax((reach - from.lateral) * (reach + from.lateral), 0));
            cpFloat alpha = (from.ahead - half_chord) / cpvlengthsq(a->step);
            if (alpha < best.alpha)
                best = (crossing){alpha, {i, i}};
        }
        if (from.lateral <= to.lateral || from.lateral < -reach || to.lateral > reach)
            continue;
        cpVect edge = edge_of(a->shape, f);
        cpFloat size = cpvlength(edge);
        cpVect lift = cpvmult(cpvrperp(edge), radius / size);
        cpFloat lateral = cpvcross(a->step, lift);
        cpFloat ahead = cpvdot(a->step, lift);
        if (from.lateral + lateral < 0 || to.lateral + lateral > 0)
            continue;
        cpFloat alpha = face_alpha(a, f, radius * size, from.ahead + ahead, to.ahead + ahead);
        if (alpha <= best.alpha)
            best = (crossing){alpha, f};
    }
    return best;
}

bool thin_ray_hit(const query_path *k, const proxy *c, path_hit *out) {
    local_path local = local_path_of(k, c, placement_of(k, c));
    cpVect shift = f64x2_vect(local.position);
    cpVect from = f64x2_vect(k->from);
    local_ray a = {k,
                   proxy_hull(c),
                   f64x2_vect(local.from),
                   f64x2_vect(local.step),
                   ROUNDING * (manhattan_length(from) + manhattan_length(shift)),
                   0};
    cpFloat extent = 0;
    for (uint32_t i = 0; i < a.shape.count; i++)
        extent = cpfmax(extent, manhattan_length(cpvsub(a.shape.vertices[i], a.from)));
    a.skin = k->skin + ROUNDING * (extent + manhattan_length(shift));

    if (!starts_clear(&a)) {
        separation start = hull_distance((hull){&a.from, 1, 0}, cpvzero, a.shape);
        bool inside = start.distance < -a.skin;
        if (!inside && start.distance <= a.skin && !heads_in(&a, &start.normal))
            return false;
        /* A vast shape's skin may be thicker than the margin of the box tests, so that skin decides only
         * misses. */
        if (start.distance <= k->skin) {
            *out = (path_hit){.point = from,
                              .normal = f64x2_vect(direction_in_world(&local, f64x2_load(&start.normal)))};
            return proxy_blocks(c, start.normal, inside);
        }
    }
    if (cpvlengthsq(a.step) < 1e-200)
        return false;
    crossing entry = a.shape.radius > 0 ? enter_rounded(&a) : enter_sharp(&a);
    if (entry.alpha < 0 || entry.alpha > 1)
        return false;
    *out = hit_on_facet(k, c, entry.facet, entry.alpha);
    return proxy_blocks(c, local.rotation ? cpvunrotate(out->normal, *local.rotation) : out->normal, false);
}
