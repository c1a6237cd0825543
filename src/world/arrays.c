/* The public calls on arrays and strings. */
#include "world/world.h"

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
    if (!own)
        error_no_memory();
    else if (!member)
        error_set(WEFT_ERR_ARGUMENT, "member is NULL");
    else if (!declared)
        error_set(WEFT_ERR_ARGUMENT,
                  "member is not a declared array of type %s inside what weft_write gave for owner",
                  type_name(v->type));
    else if (size > WEFT_MAX_ARRAY_SIZE)
        error_set(WEFT_ERR_LIMIT, "size is %zu; the limit is %zu", size, WEFT_MAX_ARRAY_SIZE);
    else if (declared->kind == WEFT_MEMBER_REF_ARRAY && size % sizeof(weft_object *) != 0)
        error_set(WEFT_ERR_ARGUMENT, "size is %zu, but member %s holds references of %zu bytes each", size,
                  declared->name, sizeof(weft_object *));
    else
        return true;
    world_refuse(w, call);
    return false;
}

void *weft_array_write(weft_world *w, weft_object *owner, weft_array **member, size_t size) {
    if (!may_change(w, __func__, owner, member, size))
        return NULL;
    if (array_resize(&w->heap, member, size))
        return blob_bytes(*member);
    world_out_of_memory(w, __func__);
    return NULL;
}

static void replace(weft_world *w, weft_array **member, blob *array) {
    blob_release(&w->heap, member);
    *member = array;
}

weft_status weft_array_copy(weft_world *w, weft_object *owner, weft_array **member, const weft_array *from) {
    if (!may_change(w, __func__, owner, member, blob_size(from)))
        return weft_last_status();
    if (!blob_belongs(&w->heap, from))
        return world_fail(w, __func__, WEFT_ERR_ARGUMENT, "from belongs to another world");
    replace(w, member, blob_retain((blob *)from));
    return WEFT_OK;
}

/* Into a new array, since text may be a part of the old one. */
weft_status weft_string_set(weft_world *w, weft_object *owner, weft_array **member, const char *text) {
    size_t size = text ? strlen(text) : 0;
    if (!may_change(w, __func__, owner, member, size))
        return weft_last_status();
    if (!text)
        return world_fail(w, __func__, WEFT_ERR_ARGUMENT, "text is NULL");
    blob *copy = NULL;
    if (!array_resize(&w->heap, &copy, size))
        return world_out_of_memory(w, __func__);
    if (copy)
        memcpy(copy->bytes, text, size + 1);
    replace(w, member, copy);
    return WEFT_OK;
}
