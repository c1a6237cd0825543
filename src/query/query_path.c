#include "geometry/impact.h"
#include "query/thin_ray.h"

static bool sweep_hit(const query_path *k, const proxy *c, path_hit *out) {
    f64x2 shift = query_path_shift(k, c);
    hull shape = k->shape ? *k->shape : (hull){&cpvzero, 1, k->radius};
    impact met;
    if (!hull_sweep(shape, f64x2_vect(k->from - shift), f64x2_vect(k->step), 1, proxy_hull(c),
                    k->tracer->tolerance, &met))
        return false;
    f64x2 point = met.inside ? k->from : f64x2_load(&met.point) + shift;
    *out = (path_hit){met.time, met.sink_time, f64x2_vect(point), met.normal};
    return proxy_blocks(c, met.normal, met.inside);
}

bool query_path_hit(const query_path *k, const proxy *c, path_hit *out) {
    if (k->shape || k->radius > 0)
        return sweep_hit(k, c, out);
    fast_hit g = fast_hit_on(k, c, c->vertex_count == 1);
    if (g.unsure)
        return thin_ray_hit(k, c, out);
    if (!g.crosses || g.alpha > 1)
        return false;
    *out = hit_on_facet(k, c, g.facet, g.alpha);
    return true;
}
