/* The public calls on objects. */
#include "platform/float_mode.h"
#include "world/world.h"

static weft_status check_arrays(const weft_world *w, const weft_type *type, const unsigned char *data) {
    for (array_walk walk = {.type = type}; data && array_walk_next(&walk);)
        if (!blob_belongs(&w->heap, array_at(data, walk.offset)))
            return error_set(WEFT_ERR_ARGUMENT, "the array in member %s belongs to another world",
                             type->members[walk.member].name);
    return WEFT_OK;
}

weft_object *world_spawn(weft_world *w, const weft_type *type, const void *data) {
    layer_state *state = world_state(w);
    if (!object_table_admit(&w->heap, &state->objects, state->next_id))
        return NULL;
    version *v = version_make(&w->heap, &w->chunks, state->next_id, type, w->def.check_writes);
    if (!v)
        return NULL;
    state->next_id++;
    if (data)
        version_fill(v, data);
    if (v->checked)
        version_audit(v);
    object_table_add(&w->heap, &state->objects, v);
    scheduler_rouse(&w->scheduler, &state->objects, v);
    return v->reference;
}

weft_object *weft_spawn(weft_world *w, const weft_type *type, const void *data) {
    if (!world_usable(w, __func__))
        return NULL;
    if (type_check(&w->types, type) || check_arrays(w, type, data)) {
        world_refuse(w, __func__);
        return NULL;
    }
    weft_object *object = world_spawn(w, type, data);
    if (!object)
        world_out_of_memory(w, __func__);
    return object;
}

weft_status weft_destroy(weft_world *w, weft_object *object) {
    DEFAULT_FLOAT_MODE;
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
    return object && version_of(&world_state(w)->objects.versions, object);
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
    version *own = version_edit(&w->heap, &world_state(w)->objects.versions, v->id);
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
    const version *v = world_usable(w, __func__) ? version_find(&world_state(w)->objects.versions, id) : NULL;
    return v ? v->reference : NULL;
}

bool world_id_after(const weft_world *w, const char *call, const weft_object *previous, uint64_t *id) {
    if (!world_usable(w, call))
        return false;
    if (reference_check(w, previous, "previous") ||
        (previous && !handle_slot_last_id(previous) &&
         error_set(WEFT_ERR_DEAD, "previous died too long ago to tell its place"))) {
        world_refuse(w, call);
        return false;
    }
    *id = previous ? handle_slot_last_id(previous) + 1 : 0;
    return true;
}

weft_object *weft_next(weft_world *w, const weft_type *type, weft_object *previous) {
    uint64_t id;
    if (!world_id_after(w, __func__, previous, &id))
        return NULL;
    const object_table *r = &world_state(w)->objects;
    const version *v = type                            ? census_seek(&r->census, &r->versions, type, id)
                       : table_seek(&r->versions, &id) ? version_find(&r->versions, id)
                                                       : NULL;
    return v ? v->reference : NULL;
}
