/** @file
 * Saves of the base layer, and snapshots for a peer that must stay in step. From the host only.
 *
 * A save holds everything that weft_hash() covers. It holds no stacks, accelerated fields, effects, history
 * or host's shapes. A save from one release loads in every later release.
 *
 * @warning A struct member that is missing from its type's `members` loads as zero. No error is reported, and
 * the hash is still equal. Declare every member.
 */
#ifndef WEFT_SAVING_H
#define WEFT_SAVING_H

#include <weft/layers.h>
#include <weft/objects.h>

WEFT_BEGIN_DECLARATIONS

/**
 * Saves the base layer to a file, whichever layer is current.
 *
 * The file is replaced atomically: after a crash or on a full disk, it is either the whole old save or the
 * whole new one. The file keeps its mode, and a symbolic link is followed.
 *
 * @return WEFT_ERR_IO if the file cannot be written. WEFT_ERR_ARGUMENT if an object's type has no unique
 * name, or has data but no `members`.
 */
WEFT_API weft_status weft_save(weft_world *w, const char *path);
/**
 * Replaces the base layer, even a broken one, with a saved one. On failure nothing changes.
 *
 * Objects keep their ids and get new references. A `think` object continues exactly. So does a `resumable`
 * script, which this call replays from its journal. Any other script restarts from the top in the next step,
 * and is counted in weft_stats. A resumable script that differs from its journal restarts too: it is reported
 * to `on_error` with WEFT_ERR_DESYNC, and the load still succeeds.
 *
 * The base keeps its handle and loses its history. Other layers are not changed.
 *
 * @param w A world with the same `dt` and `units_per_meter` as the saved one.
 * @param path The file.
 * @param types Every type that the save may name. Types and their members are matched by name.
 * @param type_count The number of entries in `types`.
 * @return WEFT_ERR_IO if the file cannot be read. WEFT_ERR_FORMAT if the save is damaged, has a newer format,
 * or does not fit the world or `types`.
 */
WEFT_API weft_status weft_load(weft_world *w, const char *path, const weft_type *const *types,
                               size_t type_count);

/**
 * Like weft_save(), but writes to memory. The same sequence of calls on a world gives the same bytes.
 *
 * If `capacity` is too small, nothing is written, and that is not an error. `bytes` may be NULL if `capacity`
 * is 0.
 *
 * @return The size of the save in bytes; 0 on an error.
 */
WEFT_API size_t weft_save_bytes(weft_world *w, void *bytes, size_t capacity);
/** Like weft_load(), but reads from memory. `size` must be exactly the size of the save. */
WEFT_API weft_status weft_load_bytes(weft_world *w, const void *bytes, size_t size,
                                     const weft_type *const *types, size_t type_count);

/**
 * Like weft_save_bytes(), but saves any layer, for weft_restore().
 *
 * A snapshot also holds the accelerated fields, the effects, and the past that `ticks_ago` can reach.
 *
 * @return The size in bytes; 0 on an error. If a script could not continue after a restore, the status is
 * WEFT_ERR_STATE, and the message names its type and id.
 */
WEFT_API size_t weft_snapshot(weft_world *w, weft_layer *layer, void *bytes, size_t capacity);
/**
 * Like weft_load_bytes(), but the base then continues bit for bit like the snapshot's layer. If that is not
 * possible, the call fails and changes nothing. It cannot check that the sender runs the same release of
 * Weft, which peers need in order to stay in step.
 *
 * The world must also have the sender's `gravity`, `iterations` and `history`. The host must have created the
 * same accelerated fields and the same space. Afterwards, weft_past() cannot reach before the snapshot's
 * tick.
 *
 * @return WEFT_ERR_FORMAT, with the cause, if the snapshot is damaged, if a setting, a type or a revision
 * differs from the sender's, or if a script differs from its journal.
 */
WEFT_API weft_status weft_restore(weft_world *w, const void *bytes, size_t size,
                                  const weft_type *const *types, size_t type_count);

WEFT_END_DECLARATIONS
#endif
