/* The public calls on accelerated fields. A field's number is the place of its handle. */
#include "memory/fields.h"

#include "world/world.h"

static bool find_field(const weft_world *w, const char *call, const weft_field *field, uint64_t *number) {
    const handle_entry *slot = handles_find(&w->fields, field, "field");
    if (slot)
        *number = (uint64_t)(slot - w->fields.slots);
    else
        world_refuse(w, call);
    return slot != NULL;
}

weft_field *weft_field_create(weft_world *w) {
    if (!world_exists(w, __func__))
        return NULL;
    if (w->fields.count < w->fields.capacity)
        return handle_of(handles_add(&w->fields, w));
    world_fail(w, __func__, WEFT_ERR_LIMIT, "there are %d fields already, which is the limit",
               WEFT_MAX_FIELDS);
    return NULL;
}

static void wipe(weft_world *w, const layer_state *s, uint64_t number) {
    fields_wipe(&w->heap, &s->fields, number);
}

void weft_field_destroy(weft_world *w, weft_field *field) {
    uint64_t number;
    if (!world_exists(w, __func__) || !field || !find_field(w, __func__, field, &number))
        return;
    wipe(w, world_state(w), number);
    world_each_state(w, wipe, number);
    handles_remove(&w->fields, &w->fields.slots[number]);
}

static const version *find_both(const weft_world *w, const char *call, const weft_field *field,
                                weft_object *object, uint64_t *number) {
    return world_usable(w, call) && find_field(w, call, field, number)
               ? world_object(w, call, object, "object")
               : NULL;
}

uint64_t weft_field_get(weft_world *w, const weft_field *field, weft_object *object) {
    uint64_t number;
    const version *v = find_both(w, __func__, field, object, &number);
    return v ? fields_get(&world_state(w)->fields, number, v->id) : 0;
}

static weft_status set_bits(weft_world *w, const char *call, const weft_field *field, weft_object *object,
                            uint64_t bits, uint64_t mask) {
    uint64_t number;
    const version *v = find_both(w, call, field, object, &number);
    if (!v)
        return weft_last_status();
    if (!heap_ready(&w->heap))
        return world_out_of_memory(w, call);
    table *fields = &world_state(w)->fields;
    fields_set(&w->heap, fields, number, v->id, (fields_get(fields, number, v->id) & ~mask) | (bits & mask));
    return WEFT_OK;
}

weft_status weft_field_set(weft_world *w, weft_field *field, weft_object *object, uint64_t value) {
    return set_bits(w, __func__, field, object, value, UINT64_MAX);
}

weft_status weft_field_set_bits(weft_world *w, weft_field *field, weft_object *object, uint64_t bits,
                                uint64_t mask) {
    return set_bits(w, __func__, field, object, bits, mask);
}

void weft_field_clear(weft_world *w, weft_field *field) {
    uint64_t number;
    if (!world_usable(w, __func__) || !find_field(w, __func__, field, &number))
        return;
    if (heap_ready(&w->heap))
        fields_clear(&w->heap, &world_state(w)->fields, number);
    else
        world_out_of_memory(w, __func__);
}

size_t weft_field_count(weft_world *w, const weft_field *field) {
    uint64_t number;
    return world_usable(w, __func__) && find_field(w, __func__, field, &number)
               ? fields_count(&world_state(w)->fields, number)
               : 0;
}
