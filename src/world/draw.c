/* Drawing through Chipmunk's debug-draw callbacks. */
#include "platform/float_mode.h"
#include "world/draw_rigid.h"

static cpSpaceDebugColor fill_of(const proxy *c) {
    static const cpSpaceDebugColor by_kind[] = {[WEFT_LAZY] = {0.25F, 0.6F, 0.9F, 1},
                                                [WEFT_STATIC] = {0.45F, 0.47F, 0.52F, 1},
                                                [WEFT_RIGID] = {0.9F, 0.6F, 0.25F, 1}};
    cpSpaceDebugColor fill = by_kind[c->response == RESPONSE_FIXED ? WEFT_STATIC
                                     : proxy_is_lazy(c)            ? WEFT_LAZY
                                                                   : WEFT_RIGID];
    if (c->flags & PROXY_SENSOR)
        fill.a = 0.25F;
    return fill;
}

static void draw_proxy(const weft_world *w, const cpSpaceDebugDrawOptions *options, const proxy *c,
                       cpBB view) {
    if (c->flags & PROXY_HOST)
        return;
    const broadphase *shown = &world_bodies(w)->broadphase;
    hull_room room;
    moving_shape shape = moving_shape_in(&shown->states, c, &room);
    cpVect position = shape_position(&shape, (instant){shown->tick, 0}, w->def.dt);
    if (!cpBBIntersects(cpBBOffset(hull_bounds(shape.hull), position), view))
        return;
    cpVect *at = room.vertices;
    uint32_t count = shape.hull.count;
    for (uint32_t i = 0; i < count; i++)
        at[i] = cpvadd(shape.hull.vertices[i], position);
    cpSpaceDebugColor outline = options->shapeOutlineColor, fill = fill_of(c);
    if (count == 1 && options->drawCircle) {
        options->drawCircle(at[0], state_at(&shown->states, c->id)->trajectory.angle, c->radius, outline,
                            fill, options->data);
    } else if (count == 2 && options->drawFatSegment) {
        options->drawFatSegment(at[0], at[1], c->radius, outline, fill, options->data);
    } else if (count > 2 && options->drawPolygon) {
        options->drawPolygon((int)count, at, c->radius, outline, fill, options->data);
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
    const broadphase *shown = &world_state(w)->bodies.broadphase;
    w->drawn.count = 0;
    if (!tree_collect(&w->heap, &shown->still, view, &w->drawn) ||
        !tree_collect(&w->heap, &shown->moving, view, &w->drawn) ||
        !tree_collect(&w->heap, &shown->awake, view, &w->drawn))
        return world_out_of_memory(w, __func__);
    w->phase = PHASE_CALLBACK;
    for (size_t i = 0; i < w->drawn.count; i++)
        draw_proxy(w, options, w->drawn.items[i], view);
    if (options->flags & CP_SPACE_DEBUG_DRAW_CONSTRAINTS)
        draw_joints(w, options, view);
    for (size_t i = 0; options->flags & CP_SPACE_DEBUG_DRAW_COLLISION_POINTS && i < w->drawn.count; i++)
        draw_contacts(w, options, w->drawn.items[i], view);
    w->phase = PHASE_HOST;
    return WEFT_OK;
}
