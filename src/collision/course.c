#include "collision/impact.h"
#include "collision/thin_ray.h"

static bool sweep_strike(const course *k, const collider *c, strike *out) {
    cpVect shift = course_shift(k, c);
    impact met;
    if (!hull_sweep(k->shape, cpvsub(k->from, shift), k->step, 1, collider_hull(c), k->tracer->tolerance,
                    &met))
        return false;
    *out = (strike){met.time, met.sink_time, met.inside ? k->from : cpvadd(met.point, shift), met.normal};
    return collider_blocks(c, met.normal, met.inside);
}

bool course_strike(const course *k, const collider *c, strike *out) {
    if (k->shape.count)
        return sweep_strike(k, c, out);
    cpVect from = cpvsub(k->from, course_shift(k, c));
    glance g = {.unsure = true};
    if (c->vertex_count == 1 && can_glance(k, c))
        g = glance_at_circle(k, from, c);
    else if (can_glance_at_outline(k, c))
        g = glance_at_outline(k, from, c, sides_of(c, from, k->step, k->blur * k->length));
    if (g.unsure)
        return thin_ray_strike(k, c, out);
    if (!g.crosses || g.alpha > 1)
        return false;
    *out = (strike){.alpha = g.alpha};
    describe_strike(k, c, g.facet, out);
    return true;
}
