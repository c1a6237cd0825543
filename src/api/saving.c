/* The calls that save, load and hash a world. */
#include "platform/float_mode.h"
#include "saving/cached_hash.h"
#include "saving/file.h"
#include "saving/framing.h"
#include "saving/records.h"

/* Leaves room in a message for the cause. */
enum { LONGEST_PATH_SHOWN = 200 };

static weft_status check_path(const char *path) {
    return path && *path ? WEFT_OK : error_set(WEFT_ERR_ARGUMENT, "path is %s", path ? "empty" : "NULL");
}

static weft_status name_path(const char *path) {
    size_t length = strlen(path);
    return length <= LONGEST_PATH_SHOWN ? error_prefix("%s: ", path)
                                        : error_prefix("...%s: ", path + length - LONGEST_PATH_SHOWN);
}

/* The caller frees the writer's bytes, whatever the status. */
static weft_status write_save(weft_world *w, writer *out) {
    static const unsigned char blank[FRAMING_HEAD];
    if (w->base->broken)
        return error_set(WEFT_ERR_STATE, "the base layer is broken, since memory ran out within a step");
    put_bytes(out, blank, FRAMING_HEAD);
    save_contents(w, out);
    put_bytes(out, blank, FRAMING_TAIL);
    if (!out->status)
        framing_seal(out->bytes.items, out->bytes.count, SAVE_VERSION);
    return out->status;
}

weft_status weft_save(weft_world *w, const char *path) {
    DEFAULT_FLOAT_MODE;
    if (!world_between_steps(w, __func__))
        return weft_last_status();
    if (check_path(path))
        return world_refuse(w, __func__);
    writer out = {.heap = &w->heap};
    weft_status status = write_save(w, &out);
    if (!status && file_replace(path, out.bytes.items, out.bytes.count))
        status = name_path(path);
    list_free(out.heap, &out.bytes);
    return status ? world_refuse(w, __func__) : WEFT_OK;
}

size_t weft_save_bytes(weft_world *w, void *bytes, size_t capacity) {
    DEFAULT_FLOAT_MODE;
    if (!world_between_steps(w, __func__))
        return 0;
    if (!bytes && capacity) {
        world_fail(w, __func__, WEFT_ERR_ARGUMENT, "bytes is NULL, but capacity is %zu", capacity);
        return 0;
    }
    writer out = {.heap = &w->heap};
    size_t size = write_save(w, &out) ? 0 : out.bytes.count;
    if (size && size <= capacity)
        memcpy(bytes, out.bytes.items, size);
    list_free(out.heap, &out.bytes);
    if (!size)
        world_refuse(w, __func__);
    return size;
}

static weft_status read_save(weft_world *w, const unsigned char *save, size_t size,
                             const weft_type *const *types, size_t type_count, layer_state *out) {
    reader contents;
    weft_status status = framing_open(save, size, &contents);
    return status ? status : load_contents(w, contents, types, type_count, out);
}

/* Takes over state. A shape of the host's that cannot be used is reported and left out, as in a step. */
static weft_status replace_base(weft_world *w, const char *call, layer_state *state) {
    weft_status host = host_space_update(&w->host);
    if (host == WEFT_ERR_MEMORY) {
        layer_state_release(&w->heap, state);
        return world_refuse(w, call);
    }
    weft_layer *handle = w->base->handle;
    layer_release(&w->heap, w->base);
    *w->base = layer_from(*state);
    w->base->handle = handle;
    table_release(&w->heap, &w->host_log);
    world_adopt_host(w, call, host);
    return WEFT_OK;
}

weft_status weft_load(weft_world *w, const char *path, const weft_type *const *types, size_t type_count) {
    DEFAULT_FLOAT_MODE;
    if (!world_between_steps(w, __func__))
        return weft_last_status();
    if (check_path(path))
        return world_refuse(w, __func__);
    file_bytes file = {0};
    layer_state state;
    weft_status status = file_read_save(&w->heap, path, &file);
    if (!status)
        status = read_save(w, file.bytes, file.size, types, type_count, &state);
    system_free(&w->heap, file.bytes, file.size);
    if (!status)
        return replace_base(w, __func__, &state);
    name_path(path);
    return world_refuse(w, __func__);
}

weft_status weft_load_bytes(weft_world *w, const void *bytes, size_t size, const weft_type *const *types,
                            size_t type_count) {
    DEFAULT_FLOAT_MODE;
    if (!world_between_steps(w, __func__))
        return weft_last_status();
    if (!bytes && size)
        return world_fail(w, __func__, WEFT_ERR_ARGUMENT, "bytes is NULL, but size is %zu", size);
    layer_state state;
    if (read_save(w, bytes, size, types, type_count, &state))
        return world_refuse(w, __func__);
    return replace_base(w, __func__, &state);
}

uint64_t weft_hash(weft_world *w) {
    DEFAULT_FLOAT_MODE;
    return world_for_host(w, __func__) ? cached_hash(&w->heap, &w->hashing, w->current) : 0;
}
