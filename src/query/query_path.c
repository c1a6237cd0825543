#include "geometry/impact.h"
#include "query/thin_ray.h"

static bool sweep_strike(const course *k, const collider *c, strike *out) {
    duo shift = course_shift(k, c);
    hull shape = k->shape ? *k->shape : (hull){&cpvzero, 1, k->radius};
    impact met;
    if (!hull_sweep(shape, duo_vect(k->from - shift), duo_vect(k->step), 1, collider_hull(c),
                    k->tracer->tolerance, &met))
        return false;
    duo point = met.inside ? k->from : duo_load(&met.point) + shift;
    *out = (strike){met.time, met.sink_time, duo_vect(point), met.normal};
    return collider_blocks(c, met.normal, met.inside);
}

bool course_strike(const course *k, const collider *c, strike *out) {
    if (k->shape || k->radius > 0)
        return sweep_strike(k, c, out);
    glance g = glance_at(k, c, c->vertex_count == 1);
    if (g.unsure)
        return thin_ray_strike(k, c, out);
    if (!g.crosses || g.alpha > 1)
        return false;
    *out = strike_on(k, c, g.facet, g.alpha);
    return true;
}
