#include "world/objects.h"

#include "memory/fields.h"

weft_object *world_spawn(weft_world *w, const weft_type *type, const void *data) {
    layer_state *state = world_state(w);
    if (!object_table_prepare_add(&w->heap, &state->objects, state->next_id))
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
    scheduler_enqueue_if_due(&w->scheduler, &state->objects, v);
    return v->reference;
}

static void wipe(weft_world *w, const layer_state *s, uint64_t number) {
    fields_wipe(&w->heap, &s->fields, number);
}

void world_destroy_field(weft_world *w, uint64_t number) {
    wipe(w, world_state(w), number);
    world_each_state(w, wipe, number);
    handles_remove(&w->fields, &w->fields.slots[number]);
}
