/* A body's mass and inertia, computed from its shapes and settings. */
#include "bodies/body.h"
#include "geometry/moments.h"

/* The least radius of gyration, in metres. The solver inverts matrices whose terms differ by a factor of (arm
 * / radius of gyration)^2. */
#define LEAST_GYRATION 1e-3
/* Densities can give any mass, and the solver's floats cannot hold its inverse beyond this. */
#define MAX_DENSE_MASS 1e30

/* If any shape has a density, each shape is weighted by its own density. Otherwise sensors count only when
 * the body has no solid shape. */
static moments moments_of_shapes(const body *b, cpVect origin, cpFloat units_per_meter) {
    moments solids = {0}, sensors = {0};
    EACH_PROXY (b, p) {
        hull h = proxy_hull(p);
        /* So a bare segment weighs as a rod. */
        h.radius = h.count > 2 ? h.radius : cpfmax(h.radius, TOLERANCE_IN_METERS * units_per_meter);
        if (b->dense_shapes)
            moments_add(&solids, moments_scaled(hull_moments(h, origin), p->source.geometry->shape.density),
                        cpvzero);
        else
            moments_add(p->flags & PROXY_SENSOR ? &sensors : &solids, hull_moments(h, origin), cpvzero);
    }
    return solids.area > 0 ? solids : sensors;
}

static cpVect first_vertex(const body *b) {
    return b->shape_count ? body_next_proxy(b, 0)->vertices[0] : cpvzero;
}

cpFloat body_find_mass(const body *b, cpFloat units_per_meter) {
    if (b->settings.mass > 0 || !b->dense_shapes)
        return b->settings.mass > 0 ? b->settings.mass : 1;
    return cpfclamp(moments_of_shapes(b, first_vertex(b), units_per_meter).area, MIN_MASS, MAX_DENSE_MASS);
}

body_inertia body_find_inertia(const body *b, cpFloat units_per_meter) {
    const body_settings *settings = &b->settings;
    body_inertia found = {.center = first_vertex(b), .reach = b->shape_count ? 0 : units_per_meter};
    moments all = moments_of_shapes(b, found.center, units_per_meter);
    cpFloat gyration_squared = units_per_meter * units_per_meter;
    if (all.area > 0) {
        cpVect offset = cpv(all.first.x / all.area, all.first.y / all.area);
        gyration_squared = cpfmax(all.second / all.area - cpvlengthsq(offset),
                                  LEAST_GYRATION * LEAST_GYRATION * gyration_squared);
        found.center = cpvadd(found.center, offset);
    }
    if (settings->moment > 0 || !cpveql(settings->center_of_mass, cpvzero))
        found.center = settings->center_of_mass;
    found.moment = settings->fixed_rotation ? INFINITY
                   : settings->moment > 0   ? settings->moment
                                            : b->mass * gyration_squared;
    found.inverse_moment = 1 / found.moment;
    EACH_PROXY (b, p) {
        for (uint32_t k = 0; k < p->vertex_count; k++)
            found.reach = cpfmax(found.reach, cpvdist(p->vertices[k], found.center) + p->radius);
    }
    return found;
}
