#include "bodies/moving_shape.h"
#include "geometry/impact.h"
#include "query/thin_ray.h"

static __attribute__((noinline)) bool sweep_hit(const query_path *k, const proxy *c, path_hit *out) {
    hull_room room;
    moving_shape target = moving_shape_in(&k->view->states, c, &room);
    cpVect position = position_in_view(k, target.trajectory), from = f64x2_vect(k->from);
    hull shape = k->shape ? *k->shape : (hull){&cpvzero, 1, k->radius};
    impact met;
    if (!hull_sweep(shape, cpvsub(from, position), f64x2_vect(k->step), 1, target.hull, k->tracer->tolerance,
                    &met))
        return false;
    *out = (path_hit){met.time, met.sink_time, met.inside ? from : cpvadd(met.point, position), met.normal};
    return shape_blocks(&target, met.normal, met.inside);
}

bool query_path_hit(const query_path *k, const proxy *c, path_hit *out) {
    if (k->shape || k->radius > 0)
        return sweep_hit(k, c, out);
    fast_hit g = fast_hit_on(k, c, placement_of(k, c), c->vertex_count == 1);
    if (g.unsure)
        return thin_ray_hit(k, c, out);
    if (g.passes_by || !g.crosses || g.alpha > 1)
        return false;
    *out = hit_on_facet(k, c, g.facet, g.alpha);
    return true;
}
