/* The calls of weft/objects.h. */
#include "world/objects.h"
#include "journal/journaled.h"
#include "memory/fields.h"
#include "platform/float_mode.h"

static weft_status check_arrays(const weft_world *w, const weft_type *type, const unsigned char *data) {
    for (array_walk walk = {.type = type}; data && array_walk_next(&walk);)
        if (!blob_belongs(&w->heap, array_at(data, walk.offset)))
            return error_set(WEFT_ERR_ARGUMENT, "the array in member %s belongs to another world",
                             type->members[walk.member].name);
    return WEFT_OK;
}

static bool is_reference(const weft_world *w, const weft_object *object) {
    return object && chunks_own(&w->chunks, object);
}

weft_object *weft_spawn(weft_world *w, const weft_type *type, const void *data) {
    JOURNAL_SURE(object, !type_check(&w->types, type) && !check_arrays(w, type, data), weft_spawn,
                 (w, type, data), (((typed_data){type, data})), expect_type(w, answer, type));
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
    JOURNAL_SURE(status, is_reference(w, object), weft_destroy, (w, object), (w, object),
                 expect_answer(w, object != w->scheduler.running->reference, "a script outlives its object"));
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
    JOURNAL_SURE(flag, !object || is_reference(w, object), weft_alive, (w, object), (w, object),
                 expect_life(w, object, answer));
    if (!world_usable(w, __func__))
        return false;
    if (reference_check(w, object, "object")) {
        world_refuse(w, __func__);
        return false;
    }
    return object && version_of(&world_state(w)->objects.versions, object);
}

/* A journal needs no record of this answer, which is always the same. */
static bool is_own_script(const weft_world *w, const weft_object *object) {
    return world_journals(w) && object == w->scheduler.running->reference;
}

const void *weft_read(weft_world *w, weft_object *object) {
    if (is_own_script(w, object))
        return w->scheduler.data;
    JOURNAL_SURE(pointer, is_reference(w, object), weft_read, (w, object), (w, object),
                 answer = journal_struct(w, object, answer));
    const version *v = world_object(w, __func__, object, "object");
    return v ? scheduler_data_of(&w->scheduler, v) : NULL;
}

void *weft_write(weft_world *w, weft_object *object) {
    if (is_own_script(w, object))
        return w->scheduler.data;
    JOURNAL_ANY(pointer, is_reference(w, object), CALL_weft_read, answer = weft_write(w, object), (w, object),
                answer = journal_struct(w, object, answer), (void *)answer);
    const version *v = world_object(w, __func__, object, "object");
    if (!v || v == w->scheduler.running)
        return v ? scheduler_data_of(&w->scheduler, v) : NULL;
    void *data = world_open_for_writing(w, v);
    if (!data)
        world_out_of_memory(w, __func__);
    return data;
}

const weft_type *weft_type_of(weft_world *w, weft_object *object) {
    JOURNAL_SURE(type, is_reference(w, object), weft_type_of, (w, object), (w, object),
                 expect_type(w, object, answer));
    const version *v = world_object(w, __func__, object, "object");
    return v ? v->type : NULL;
}

uint64_t weft_id(weft_world *w, weft_object *object) {
    JOURNAL_WITH(word, expect_id(w, object, answer), weft_id, w, object);
    const version *v = world_object(w, __func__, object, "object");
    return v ? v->id : 0;
}

weft_object *weft_find(weft_world *w, uint64_t id) {
    JOURNAL_WITH(object, expect_id(w, answer, answer ? id : 0), weft_find, w, id);
    const version *v = world_usable(w, __func__) ? version_find(&world_state(w)->objects.versions, id) : NULL;
    return v ? v->reference : NULL;
}

weft_object *weft_next(weft_world *w, const weft_type *type, weft_object *previous) {
    JOURNAL_WITH(object, answer && type ? expect_type(w, answer, type) : (void)0, weft_next, w, type,
                 previous);
    uint64_t id;
    if (!world_id_after(w, __func__, previous, &id))
        return NULL;
    const version *v = object_table_seek(&world_state(w)->objects, type, id);
    return v ? v->reference : NULL;
}

/* Arrays and strings. */

size_t weft_array_size(const weft_array *array) {
    return blob_size(array);
}

const void *weft_array_read(const weft_array *array) {
    return array ? array->bytes : NULL;
}

const char *weft_string(const weft_array *array) {
    return array ? (const char *)array->bytes : "";
}

/* Whether member is a declared array in the owner's struct, opened for writing, and can hold size bytes. */
static bool may_change(weft_world *w, const char *call, weft_object *owner, weft_array **member,
                       size_t size) {
    const version *v = world_object(w, call, owner, "owner");
    if (!v)
        return false;
    version *own = version_edit(&w->heap, &world_state(w)->objects.versions, v->id);
    size_t offset = own ? (uintptr_t)member - (uintptr_t)scheduler_data_of(&w->scheduler, own) : 0;
    const weft_member *declared = type_array_at(v->type, offset);
    if (own)
        own->lent = w->hashing.lending;
    if (!own)
        error_no_memory();
    else if (!member)
        error_set(WEFT_ERR_ARGUMENT, "member is NULL");
    else if (!declared)
        error_set(WEFT_ERR_ARGUMENT,
                  "member is not a declared array of type %s inside what weft_write gave for owner",
                  type_name(v->type));
    else if (!array_size_check(declared, size))
        return true;
    world_refuse(w, call);
    return false;
}

void *weft_array_write(weft_world *w, weft_object *owner, weft_array **member, size_t size) {
    JOURNAL_ANY(pointer, array_change_is_sound(w, owner, member, size), CALL_weft_array_write,
                answer = weft_array_write(w, owner, member, size), (owner, member, size),
                answer = journal_array_write(w, owner, member, size, answer), (void *)answer);
    if (!may_change(w, __func__, owner, member, size))
        return NULL;
    if (array_resize(&w->heap, member, size))
        return blob_bytes(*member);
    world_out_of_memory(w, __func__);
    return NULL;
}

weft_status weft_array_copy(weft_world *w, weft_object *owner, weft_array **member, const weft_array *from) {
    JOURNAL_SURE(status,
                 array_change_is_sound(w, owner, member, blob_size(from)) && blob_belongs(&w->heap, from),
                 weft_array_copy, (w, owner, member, from), (w, owner, member, from),
                 journal_array_copy(w, owner, member, from));
    if (!may_change(w, __func__, owner, member, blob_size(from)))
        return weft_last_status();
    if (!blob_belongs(&w->heap, from))
        return world_fail(w, __func__, WEFT_ERR_ARGUMENT, "from belongs to another world");
    array_share(&w->heap, member, from);
    return WEFT_OK;
}

weft_status weft_string_set(weft_world *w, weft_object *owner, weft_array **member, const char *text) {
    JOURNAL_SURE(status, text && array_change_is_sound(w, owner, member, strlen(text)), weft_string_set,
                 (w, owner, member, text), (w, owner, member, text),
                 journal_string_set(w, owner, member, text));
    size_t size = text ? strlen(text) : 0;
    if (!may_change(w, __func__, owner, member, size))
        return weft_last_status();
    if (!text)
        return world_fail(w, __func__, WEFT_ERR_ARGUMENT, "text is NULL");
    return array_set_text(&w->heap, member, text) ? WEFT_OK : world_out_of_memory(w, __func__);
}

/* Accelerated fields. A field's number is the index of its handle. */

static bool find_field(const weft_world *w, const char *call, const weft_field *field, uint64_t *number) {
    const handle_entry *slot = handles_find(&w->fields, field, "field");
    if (slot)
        *number = (uint64_t)(slot - w->fields.slots);
    else
        world_refuse(w, call);
    return slot != NULL;
}

weft_field *weft_field_create(weft_world *w) {
    JOURNAL(field, weft_field_create, w);
    if (!world_exists(w, __func__))
        return NULL;
    if (w->fields.count < w->fields.capacity)
        return handle_of(handles_add(&w->fields, w));
    world_fail(w, __func__, WEFT_ERR_LIMIT, "there are %d fields already, which is the limit",
               WEFT_MAX_FIELDS);
    return NULL;
}

void weft_field_destroy(weft_world *w, weft_field *field) {
    JOURNAL_VOID(weft_field_destroy, w, field);
    uint64_t number;
    if (world_exists(w, __func__) && field && find_field(w, __func__, field, &number))
        world_destroy_field(w, number);
}

static const version *find_both(const weft_world *w, const char *call, const weft_field *field,
                                weft_object *object, uint64_t *number) {
    return world_usable(w, call) && find_field(w, call, field, number)
               ? world_object(w, call, object, "object")
               : NULL;
}

uint64_t weft_field_get(weft_world *w, const weft_field *field, weft_object *object) {
    JOURNAL(word, weft_field_get, w, field, object);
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
    JOURNAL(status, weft_field_set, w, field, object, value);
    return set_bits(w, __func__, field, object, value, UINT64_MAX);
}

weft_status weft_field_set_bits(weft_world *w, weft_field *field, weft_object *object, uint64_t bits,
                                uint64_t mask) {
    JOURNAL(status, weft_field_set_bits, w, field, object, bits, mask);
    return set_bits(w, __func__, field, object, bits, mask);
}

void weft_field_clear(weft_world *w, weft_field *field) {
    JOURNAL_VOID(weft_field_clear, w, field);
    uint64_t number;
    if (!world_usable(w, __func__) || !find_field(w, __func__, field, &number))
        return;
    if (heap_ready(&w->heap))
        fields_clear(&w->heap, &world_state(w)->fields, number);
    else
        world_out_of_memory(w, __func__);
}

size_t weft_field_count(weft_world *w, const weft_field *field) {
    JOURNAL(count, weft_field_count, w, field);
    uint64_t number;
    return world_usable(w, __func__) && find_field(w, __func__, field, &number)
               ? fields_count(&world_state(w)->fields, number)
               : 0;
}
