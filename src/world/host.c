/* How layers get the host's shapes. The base reads the space, and any other layer reads the log of what the
 * base met. Within a step, a layer keeps the shapes that the step began with, which are the ones in the
 * log. */
#include "world/world.h"

static void give_shapes(weft_world *w, layer *l, const table *shapes) {
    if (shapes && shapes->root != l->state.bodies.current.host.root)
        table_assign(&w->heap, &l->state.bodies.current.host, *shapes);
}

weft_status world_adopt_host(weft_world *w, const char *call, weft_status status) {
    if (status != WEFT_ERR_MEMORY)
        give_shapes(w, w->base, &w->host.shapes);
    return status ? world_refuse(w, call) : WEFT_OK;
}

/* These two return false if memory ran out. */

static bool look_at_host(weft_world *w, const char *call) {
    return world_adopt_host(w, call, host_space_update(&w->host)) != WEFT_ERR_MEMORY;
}

/* The space is read whenever it shows a change, so the result does not depend on which call read it last. If
 * the space shows no change, a script may still have synced a shape. */
static bool notice_changes(weft_world *w, const char *call) {
    if (host_space_outdated(&w->host) || host_space_stepped(&w->host))
        return look_at_host(w, call);
    give_shapes(w, w->base, &w->host.shapes);
    return true;
}

bool world_notice_removals(weft_world *w, const char *call) {
    return !host_space_outdated(&w->host) || look_at_host(w, call);
}

static bool keeps_log(const weft_world *w) {
    return w->host.space && w->def.history;
}

bool world_meet_host(weft_world *w) {
    weft_tick now = state_now(world_state(w));
    if (w->current != w->base) {
        give_shapes(w, w->current, host_log_replay_step(&w->host_log, now));
        return world_notice_removals(w, "weft_step");
    }
    return look_at_host(w, "weft_step") &&
           (!keeps_log(w) || (host_log_note_step(&w->host_log, &w->host, now, w->base->cursor) &&
                              forget_outside(&w->heap, &w->host_log, now + 1 - w->def.history, now)));
}

static bool update_trees(weft_world *w) {
    return broadphase_is_current(world_bodies(w)) || broadphase_update_safely(&w->bodies, world_bodies(w));
}

bool world_update_broadphase(weft_world *w, const char *call) {
    if (!world_is_idle(w))
        return true;
    if (!notice_changes(w, call))
        return false;
    if (update_trees(w))
        return true;
    world_out_of_memory(w, call);
    return false;
}

/* The queries of on_error are not logged, since a replay need not fail where the first run did. */
bool world_update_for_query(weft_world *w, const char *call, const weft_ray *path) {
    if (w->phase != PHASE_HOST || !keeps_log(w))
        return world_update_broadphase(w, call);
    if (!notice_changes(w, call))
        return false;
    layer *l = w->current;
    weft_tick now = state_now(&l->state);
    host_log_cursor cursor = l->cursor;
    if (l != w->base)
        give_shapes(w, l, host_log_replay_query(&w->host_log, now, &cursor, path));
    if (!update_trees(w) ||
        (l == w->base && !host_log_note_query(&w->host_log, &w->host, now, &cursor, path))) {
        world_out_of_memory(w, call);
        return false;
    }
    l->cursor = cursor;
    return true;
}
