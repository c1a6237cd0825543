/* The calls that save, load, snapshot, restore and hash a world. */
#include "platform/float_mode.h"
#include "saving/cached_hash.h"
#include "saving/file.h"
#include "saving/framing.h"
#include "saving/records.h"
#include "world/layers.h"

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
static weft_status write_save(weft_world *w, const layer *l, bool is_snapshot, writer *out) {
    static const unsigned char blank[FRAMING_HEAD];
    if (l->broken)
        return error_set(WEFT_ERR_STATE, "the %slayer is broken, since memory ran out within a step",
                         l == w->base ? "base " : "");
    if (is_snapshot && check_scripts_continue(w, &l->state))
        return WEFT_ERR_STATE;
    put_bytes(out, blank, FRAMING_HEAD);
    save_contents(w, l, is_snapshot, out);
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
    weft_status status = write_save(w, w->base, false, &out);
    if (!status && file_replace(path, out.bytes.items, out.bytes.count))
        status = name_path(path);
    list_free(out.heap, &out.bytes);
    return status ? world_refuse(w, __func__) : WEFT_OK;
}

static size_t write_to_memory(weft_world *w, const char *call, const layer *l, bool is_snapshot, void *bytes,
                              size_t capacity) {
    if (!bytes && capacity) {
        world_fail(w, call, WEFT_ERR_ARGUMENT, "bytes is NULL, but capacity is %zu", capacity);
        return 0;
    }
    writer out = {.heap = &w->heap};
    size_t size = write_save(w, l, is_snapshot, &out) ? 0 : out.bytes.count;
    if (size && size <= capacity)
        memcpy(bytes, out.bytes.items, size);
    list_free(out.heap, &out.bytes);
    if (!size)
        world_refuse(w, call);
    return size;
}

size_t weft_save_bytes(weft_world *w, void *bytes, size_t capacity) {
    DEFAULT_FLOAT_MODE;
    return world_between_steps(w, __func__) ? write_to_memory(w, __func__, w->base, false, bytes, capacity)
                                            : 0;
}

size_t weft_snapshot(weft_world *w, weft_layer *handle, void *bytes, size_t capacity) {
    DEFAULT_FLOAT_MODE;
    layer *l = world_find_layer(w, __func__, handle);
    if (!l)
        return 0;
    layer *current = w->current;
    w->current = l;
    bool updated = l->broken || world_update_broadphase(w, __func__);
    w->current = current;
    return updated ? write_to_memory(w, __func__, l, true, bytes, capacity) : 0;
}

/* A replay looks for the host's shapes, so the world first copies them. A shape that cannot be used is
 * reported and left out, as in a step. */
static bool prepare_to_load(weft_world *w, const char *call) {
    return world_between_steps(w, call) &&
           world_adopt_host(w, call, host_space_update(&w->host)) != WEFT_ERR_MEMORY;
}

static weft_status read_save(weft_world *w, const unsigned char *save, size_t size, load_request request,
                             loaded_layer *out) {
    reader contents;
    weft_status status = framing_open(save, size, &contents);
    return status ? status : load_contents(w, contents, request, out);
}

/* Takes ownership of what was loaded. */
static weft_status replace_base(weft_world *w, const char *call, loaded_layer *loaded) {
    loaded->layer.handle = w->base->handle;
    layer_release(&w->heap, w->base);
    *w->base = loaded->layer;
    table_release(&w->heap, &w->host_log);
    world_adopt_host(w, call, WEFT_OK);
    w->restarted = loaded->restarted;
    for (size_t at = 0; at < loaded->strays.count; at += strlen(loaded->strays.items + at) + 1)
        world_fail(w, call, WEFT_ERR_DESYNC, "%s", loaded->strays.items + at);
    list_free(&w->heap, &loaded->strays);
    return WEFT_OK;
}

weft_status weft_load(weft_world *w, const char *path, const weft_type *const *types, size_t type_count) {
    DEFAULT_FLOAT_MODE;
    if (!prepare_to_load(w, __func__))
        return weft_last_status();
    if (check_path(path))
        return world_refuse(w, __func__);
    file_bytes file = {0};
    loaded_layer loaded;
    weft_status status = file_read_save(&w->heap, path, &file);
    if (!status)
        status = read_save(w, file.bytes, file.size, (load_request){types, type_count}, &loaded);
    system_free(&w->heap, file.bytes, file.size);
    if (!status)
        return replace_base(w, __func__, &loaded);
    name_path(path);
    return world_refuse(w, __func__);
}

static weft_status read_from_memory(weft_world *w, const char *call, const void *bytes, size_t size,
                                    load_request request) {
    if (!prepare_to_load(w, call))
        return weft_last_status();
    if (!bytes && size)
        return world_fail(w, call, WEFT_ERR_ARGUMENT, "bytes is NULL, but size is %zu", size);
    loaded_layer loaded;
    return read_save(w, bytes, size, request, &loaded) ? world_refuse(w, call)
                                                       : replace_base(w, call, &loaded);
}

weft_status weft_load_bytes(weft_world *w, const void *bytes, size_t size, const weft_type *const *types,
                            size_t type_count) {
    DEFAULT_FLOAT_MODE;
    return read_from_memory(w, __func__, bytes, size, (load_request){types, type_count});
}

weft_status weft_restore(weft_world *w, const void *bytes, size_t size, const weft_type *const *types,
                         size_t type_count) {
    DEFAULT_FLOAT_MODE;
    return read_from_memory(w, __func__, bytes, size, (load_request){types, type_count, true});
}

uint64_t weft_hash(weft_world *w) {
    DEFAULT_FLOAT_MODE;
    return world_for_host(w, __func__) ? cached_hash(&w->heap, &w->hashing, w->current) : 0;
}
