#include "rigid/mass.h"

/* Metres. The solver inverts matrices whose terms span the square of an arm over this. */
#define LEAST_GYRATION 1e-3
/* Just under the half past which hull_sweep would take a shape for one without thickness. */
#define SKIN_SHARE 0.45

/* Integrals over an area: of 1, of the position, and of its square. */
typedef struct moments {
    cpFloat area;
    cpVect first;
    cpFloat second;
} moments;

/* part is taken about the point at. */
static void add_moments(moments *sum, moments part, cpVect at) {
    sum->area += part.area;
    sum->first = cpvadd(sum->first, cpvadd(part.first, cpvmult(at, part.area)));
    sum->second += part.second + 2 * cpvdot(at, part.first) + part.area * cpvlengthsq(at);
}

static moments triangle(cpVect a, cpVect b) {
    cpFloat area = cpvcross(a, b) / 2;
    return (moments){area, cpvmult(cpvadd(a, b), area / 3),
                     area * (cpvlengthsq(a) + cpvdot(a, b) + cpvlengthsq(b)) / 6};
}

static moments sector(cpFloat radius, cpFloat angle, cpVect normals_apart) {
    cpFloat area = angle * radius * radius / 2;
    return (moments){area, cpvmult(cpvrperp(normals_apart), radius * radius * radius / 3),
                     area * radius * radius / 2};
}

static cpVect normal_after(hull h, uint32_t i) {
    return cpvnormalize(cpvrperp(cpvsub(h.vertices[(i + 1) % h.count], h.vertices[i])));
}

/* A fan of triangles, a strip along each side and a sector at each corner. */
static void add_hull(moments *sum, hull h, cpVect origin) {
    cpFloat radius = h.radius;
    cpVect apex = h.vertices[0];
    if (h.count == 1) {
        add_moments(sum, sector(radius, 2 * CP_PI, cpvzero), cpvsub(apex, origin));
        return;
    }
    for (uint32_t i = 0; i < h.count; i++) {
        uint32_t next = (i + 1) % h.count;
        cpVect from = h.vertices[i], to = h.vertices[next];
        cpVect normal = normal_after(h, i), following = normal_after(h, next);
        cpFloat length = cpvdist(from, to), strip = length * radius;
        cpFloat turn = atan2(fabs(cpvcross(normal, following)), cpvdot(normal, following));
        add_moments(sum, triangle(cpvsub(from, apex), cpvsub(to, apex)), cpvsub(apex, origin));
        add_moments(sum, (moments){strip, cpvzero, strip * (length * length + radius * radius) / 12},
                    cpvadd(cpvsub(cpvlerp(from, to, 0.5), origin), cpvmult(normal, radius / 2)));
        add_moments(sum, sector(radius, turn, cpvsub(following, normal)), cpvsub(to, origin));
    }
}

cpFloat hull_skin(hull h, cpFloat tolerance) {
    cpFloat area = 0, perimeter = 0;
    for (uint32_t from = h.count - 1, to = 0; h.count > 2 && to < h.count; from = to++) {
        area += cpvcross(cpvsub(h.vertices[from], h.vertices[0]), cpvsub(h.vertices[to], h.vertices[0])) / 2;
        perimeter += cpvdist(h.vertices[from], h.vertices[to]);
    }
    return cpfmax(SKIN_SHARE * (h.radius + (h.count > 2 ? area / perimeter : 0)), tolerance);
}

void mass_measure(rigid_body *r, const body *b, const world_scale *scale) {
    cpVect origin = b->shape_count ? body_next_proxy(b, 0)->vertices[0] : cpvzero;
    moments solids = {0}, sensors = {0};
    r->skin = WEFT_MAX_COORDINATE;
    EACH_PROXY (b, p) {
        hull h = proxy_hull(p);
        bool sensor = p->flags & PROXY_SENSOR;
        if (!sensor)
            r->skin = cpfmin(r->skin, hull_skin(h, scale->tolerance));
        /* So a bare segment weighs as a rod. */
        h.radius = h.count > 2 ? h.radius : cpfmax(h.radius, scale->tolerance);
        add_hull(sensor ? &sensors : &solids, h, origin);
    }
    moments all = solids.area > 0 ? solids : sensors;
    cpFloat meter = scale->units_per_meter, gyration_squared = meter * meter;
    r->local_centre = origin;
    if (all.area > 0) {
        cpVect offset = cpv(all.first.x / all.area, all.first.y / all.area);
        gyration_squared = cpfmax(all.second / all.area - cpvlengthsq(offset),
                                  LEAST_GYRATION * LEAST_GYRATION * gyration_squared);
        r->local_centre = cpvadd(origin, offset);
    }
    r->inverse_moment = 1 / (b->settings.mass * gyration_squared);
    r->reach = b->shape_count ? 0 : meter;
    EACH_PROXY (b, p) {
        hull h = proxy_hull(p);
        for (uint32_t k = 0; k < h.count; k++)
            r->reach = cpfmax(r->reach, cpvdist(h.vertices[k], r->local_centre) + h.radius);
    }
}
