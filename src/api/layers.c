/* The calls of weft/layers.h. */
#include "world/layers.h"
#include "platform/float_mode.h"
#include "saving/compare.h"
#include "world/changes.h"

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
    if (layer_lacks_past(w->current, ticks_ago)) {
        world_fail(w, __func__, WEFT_ERR_STATE,
                   "ticks_ago is %d, which is before tick %lld, when this layer was restored from a snapshot",
                   ticks_ago, (long long)w->current->restored_at);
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

weft_layer *weft_enter(weft_world *w, weft_layer *handle) {
    layer *entered = world_find_layer(w, __func__, handle);
    if (!entered)
        return NULL;
    const layer *left = w->current;
    w->current = entered;
    return left->handle;
}

weft_status weft_drop(weft_world *w, weft_layer *handle) {
    layer *l = world_find_layer(w, __func__, handle);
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
    layer *l = world_find_layer(w, __func__, handle);
    if (!l)
        return weft_last_status();
    if (l->broken)
        return world_fail(w, __func__, WEFT_ERR_STATE, "layer is broken, since memory ran out within a step");
    world_promote(w, l);
    return world_adopt_host(w, __func__, WEFT_OK);
}

size_t weft_changes(weft_world *w, weft_layer *since, weft_change *changes, size_t capacity) {
    DEFAULT_FLOAT_MODE;
    const layer *old = world_for_host(w, __func__) ? world_find_layer(w, __func__, since) : NULL;
    if (!old)
        return 0;
    if (old->broken)
        world_fail(w, __func__, WEFT_ERR_STATE, "since is broken, because memory ran out within a step");
    else if (!changes && capacity)
        world_fail(w, __func__, WEFT_ERR_ARGUMENT, "changes is NULL, but capacity is %zu", capacity);
    else
        return list_changes(&old->state, world_state(w), changes, capacity);
    return 0;
}

/* The states are retained, so that nothing that `report` does can free what is being read. */
size_t weft_compare(weft_world *a, weft_world *b, void (*report)(void *user, uint64_t id, const char *text),
                    void *user) {
    DEFAULT_FLOAT_MODE;
    if (!a || !b) {
        world_fail(a ? a : b, __func__, WEFT_ERR_ARGUMENT, "%s is NULL", a ? "b" : "a");
        return 0;
    }
    if (!world_for_host(a, __func__) || !world_for_host(b, __func__))
        return 0;
    layer_state one = layer_state_retain(world_state(a)), other = layer_state_retain(world_state(b));
    a->phase = b->phase = PHASE_CALLBACK;
    size_t count = compare_states(&one, &other, report, user);
    a->phase = b->phase = PHASE_HOST;
    layer_state_release(&a->heap, &one);
    layer_state_release(&b->heap, &other);
    return count;
}
