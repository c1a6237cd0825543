/* The public calls on objects. */
#include "memory/fields.h"
#include "world/world.h"

static weft_status check_arrays(const weft_world *w, const weft_type *type, const unsigned char *data) {
    for (array_walk walk = {.type = type}; data && array_walk_next(&walk);)
        if (!blob_belongs(&w->heap, array_at(data, walk.offset)))
            return error_set(WEFT_ERR_ARGUMENT, "the array in member %s belongs to another world",
                             type->members[walk.member].name);
    return WEFT_OK;
}

weft_object *weft_spawn(weft_world *w, const weft_type *type, const void *data) {
    if (!world_usable(w, __func__))
        return NULL;
    if (type_check(&w->types, type) || check_arrays(w, type, data)) {
        world_refuse(w, __func__);
        return NULL;
    }
    layer_state *state = world_state(w);
    version *v = version_make(&w->heap, &w->chunks, state->next_id, type, w->def.check_writes);
    if (!v) {
        world_out_of_memory(w, __func__);
        return NULL;
    }
    state->next_id++;
    if (data)
        version_fill(v, data);
    if (v->checked)
        version_audit(v);
    roster_add(&w->heap, &state->roster, v);
    scheduler_rouse(&w->scheduler, &state->roster, v);
    return v->reference;
}

static bool prepare_watchers(weft_world *w, blob *watchers) {
    roster *r = &world_state(w)->roster;
    for (size_t i = 0; i < blob_count(watchers, uint64_t); i++) {
        uint64_t id = blob_items(watchers, uint64_t)[i];
        if (version_find(&r->versions, id) && !scheduler_prepare_letter(&w->scheduler, r, id))
            return false;
    }
    return true;
}

bool world_destroy_object(weft_world *w, uint64_t id) {
    layer_state *state = world_state(w);
    roster *r = &state->roster;
    blob *watchers = roster_watchers(r, id);
    if (!prepare_watchers(w, watchers) || !fields_prepare_removal(&w->heap, &state->fields, id) ||
        !heap_ready(&w->heap))
        return false;
    const version *v = version_find(&r->versions, id);
    letter gone = {.kind = WEFT_GONE, .other = v->reference, .other_id = id, .time = world_time(w)};
    blob_retain(watchers);
    fields_remove_object(&w->heap, &state->fields, id);
    table_put(&w->heap, &state->motion.current.bodies, id, NULL);
    scheduler_remove(&w->scheduler, r, v);
    for (size_t i = 0; i < blob_count(watchers, uint64_t); i++) {
        version *watcher = (version *)table_item(&r->versions, blob_items(watchers, uint64_t)[i]);
        if (watcher)
            scheduler_deliver(&w->scheduler, r, watcher, gone);
    }
    blob_release(&w->heap, &watchers);
    return true;
}

weft_status weft_destroy(weft_world *w, weft_object *object) {
    const version *v = world_object(w, __func__, object, "object");
    if (!v)
        return weft_last_status();
    bool own_script = v == w->scheduler.running && world_in_script(w);
    if (!world_destroy_object(w, v->id))
        return world_out_of_memory(w, __func__);
    if (own_script)
        fiber_exit(&w->scheduler.stack);
    return WEFT_OK;
}

bool weft_alive(weft_world *w, weft_object *object) {
    if (!world_usable(w, __func__))
        return false;
    if (reference_check(w, object, "object")) {
        world_refuse(w, __func__);
        return false;
    }
    return object && version_of(&world_state(w)->roster.versions, object);
}

const void *weft_read(weft_world *w, weft_object *object) {
    const version *v = world_object(w, __func__, object, "object");
    return v ? scheduler_data_of(&w->scheduler, v) : NULL;
}

void *weft_write(weft_world *w, weft_object *object) {
    const version *v = world_object(w, __func__, object, "object");
    if (!v || v == w->scheduler.running)
        return v ? scheduler_data_of(&w->scheduler, v) : NULL;
    if (v->sealed)
        scheduler_audit(&w->scheduler, (version *)v);
    version *own = version_edit(&w->heap, &world_state(w)->roster.versions, v->id);
    if (!own) {
        world_out_of_memory(w, __func__);
        return NULL;
    }
    own->sealed = false;
    return own->data;
}

const weft_type *weft_type_of(weft_world *w, weft_object *object) {
    const version *v = world_object(w, __func__, object, "object");
    return v ? v->type : NULL;
}

uint64_t weft_id(weft_world *w, weft_object *object) {
    const version *v = world_object(w, __func__, object, "object");
    return v ? v->id : 0;
}

weft_object *weft_find(weft_world *w, uint64_t id) {
    const version *v = world_usable(w, __func__) ? version_find(&world_state(w)->roster.versions, id) : NULL;
    return v ? v->reference : NULL;
}

weft_object *weft_next(weft_world *w, const weft_type *type, weft_object *previous) {
    if (!world_usable(w, __func__))
        return NULL;
    if (reference_check(w, previous, "previous") ||
        (previous && !anchor_last_id(previous) &&
         error_set(WEFT_ERR_DEAD, "previous died too long ago to tell its place"))) {
        world_refuse(w, __func__);
        return NULL;
    }
    const table *versions = &world_state(w)->roster.versions;
    for (uint64_t id = previous ? anchor_last_id(previous) + 1 : 0; table_seek(versions, &id); id++) {
        const version *v = version_find(versions, id);
        if (!type || v->type == type)
            return v->reference;
    }
    return NULL;
}
