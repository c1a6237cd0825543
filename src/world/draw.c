/* Drawing through Chipmunk's debug-draw callbacks. */
#include "platform/float_mode.h"
#include "world/world.h"

static cpSpaceDebugColor fill_of(const proxy *c) {
    static const cpSpaceDebugColor by_kind[] = {[WEFT_LAZY] = {0.25F, 0.6F, 0.9F, 1},
                                                [WEFT_STATIC] = {0.45F, 0.47F, 0.52F, 1},
                                                [WEFT_RIGID] = {0.9F, 0.6F, 0.25F, 1}};
    cpSpaceDebugColor fill = by_kind[c->kind];
    if (c->flags & PROXY_SENSOR)
        fill.a = 0.25F;
    return fill;
}

static void draw_proxy(const weft_world *w, const cpSpaceDebugDrawOptions *options, const proxy *c,
                       cpBB view) {
    cpVect shift = proxy_shift(c, (instant){state_now(world_state(w)), 0}, w->def.dt);
    if ((c->flags & PROXY_HOST) || !cpBBIntersects(cpBBOffset(hull_bounds(proxy_hull(c)), shift), view))
        return;
    cpVect at[WEFT_MAX_VERTICES];
    at[0] = cpvadd(c->vertices[0], shift);
    for (uint32_t i = 1; i < c->vertex_count; i++)
        at[i] = cpvadd(c->vertices[i], shift);
    cpSpaceDebugColor outline = options->shapeOutlineColor, fill = fill_of(c);
    if (c->vertex_count == 1 && options->drawCircle) {
        const body *b = body_find(&world_state(w)->motion.current.bodies, c->id);
        options->drawCircle(at[0], b ? b->angle : 0, c->radius, outline, fill, options->data);
    } else if (c->vertex_count == 2 && options->drawFatSegment) {
        options->drawFatSegment(at[0], at[1], c->radius, outline, fill, options->data);
    } else if (c->vertex_count > 2 && options->drawPolygon) {
        options->drawPolygon((int)c->vertex_count, at, c->radius, outline, fill, options->data);
    }
}

weft_status weft_draw(weft_world *w, const cpSpaceDebugDrawOptions *options, cpBB view) {
    DEFAULT_FLOAT_MODE;
    if (!world_for_host(w, __func__))
        return weft_last_status();
    if (!options)
        return world_fail(w, __func__, WEFT_ERR_ARGUMENT, "options is NULL");
    if (!(view.l <= view.r && view.b <= view.t))
        return world_fail(w, __func__, WEFT_ERR_ARGUMENT, "view is (%g, %g) to (%g, %g), which is no box",
                          view.l, view.b, view.r, view.t);
    if (!world_update_broadphase(w, __func__))
        return weft_last_status();
    const broadphase *shown = &world_state(w)->motion.broadphase;
    w->drawn.count = 0;
    if (!tree_collect(&w->heap, &shown->still, view, &w->drawn) ||
        !tree_collect(&w->heap, &shown->moving, view, &w->drawn))
        return world_out_of_memory(w, __func__);
    w->phase = PHASE_CALLBACK;
    for (size_t i = 0; i < w->drawn.count; i++)
        draw_proxy(w, options, w->drawn.items[i], view);
    w->phase = PHASE_HOST;
    return WEFT_OK;
}
