/* The calls of weft/layers.h. */
#include "world/layers.h"
#include "platform/float_mode.h"

weft_layer *weft_base(weft_world *w) {
    return world_exists(w, __func__) ? w->base->handle : NULL;
}

/* The trees are brought up to date first, or each copy would do that for itself. */
static layer *copy_current(weft_world *w, const char *call) {
    if (w->layers.count == w->layers.capacity) {
        world_fail(w, call, WEFT_ERR_LIMIT, "there are %d layers already, which is the limit",
                   WEFT_MAX_LAYERS);
        return NULL;
    }
    if (!world_update_broadphase(w, call))
        return NULL;
    layer *copy = world_fork(w);
    if (!copy)
        world_out_of_memory(w, call);
    return copy;
}

weft_layer *weft_fork(weft_world *w) {
    DEFAULT_FLOAT_MODE;
    const layer *copy = world_for_host(w, __func__) ? copy_current(w, __func__) : NULL;
    return copy ? copy->handle : NULL;
}

weft_layer *weft_past(weft_world *w, int ticks_ago) {
    DEFAULT_FLOAT_MODE;
    if (!world_for_host(w, __func__))
        return NULL;
    if (ticks_ago < 0 || ticks_ago > w->def.history) {
        world_fail(w, __func__, WEFT_ERR_ARGUMENT,
                   "ticks_ago is %d; it must be from 0 to the world's history, %d", ticks_ago,
                   w->def.history);
        return NULL;
    }
    layer *copy = copy_current(w, __func__);
    if (copy && !layer_rewind(&w->heap, copy, ticks_ago)) {
        world_drop_layer(w, copy);
        world_out_of_memory(w, __func__);
        return NULL;
    }
    return copy ? copy->handle : NULL;
}

static layer *find_layer(const weft_world *w, const char *call, const weft_layer *handle) {
    if (!world_between_steps(w, call))
        return NULL;
    const handle_entry *slot = handles_find(&w->layers, handle, "layer");
    if (!slot)
        world_refuse(w, call);
    return slot ? slot->item : NULL;
}

weft_layer *weft_enter(weft_world *w, weft_layer *handle) {
    layer *entered = find_layer(w, __func__, handle);
    if (!entered)
        return NULL;
    const layer *left = w->current;
    w->current = entered;
    return left->handle;
}

weft_status weft_drop(weft_world *w, weft_layer *handle) {
    layer *l = find_layer(w, __func__, handle);
    if (!l)
        return weft_last_status();
    if (l == w->base || l == w->current)
        return world_fail(w, __func__, WEFT_ERR_STATE, "layer is the %s",
                          l == w->base ? "base; promote another in its place"
                                       : "current one; enter another first");
    world_drop_layer(w, l);
    return WEFT_OK;
}

weft_status weft_promote(weft_world *w, weft_layer *handle) {
    DEFAULT_FLOAT_MODE;
    layer *l = find_layer(w, __func__, handle);
    if (!l)
        return weft_last_status();
    if (l->broken)
        return world_fail(w, __func__, WEFT_ERR_STATE, "layer is broken, since memory ran out within a step");
    world_promote(w, l);
    return world_adopt_host(w, __func__, WEFT_OK);
}
