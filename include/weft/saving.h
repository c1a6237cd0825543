/** @file
 * Saves of the base layer, and snapshots for a peer that must stay in step. From the host only.
 *
 * A save holds all that weft_hash() covers. It holds no stacks, accelerated fields, effects, history or
 * shapes of the host's. What one release saved loads in every later one.
 */
#ifndef WEFT_SAVING_H
#define WEFT_SAVING_H

#include <weft/layers.h>
#include <weft/objects.h>

WEFT_BEGIN_DECLARATIONS

/**
 * Saves the base layer, whichever layer is current, to a file.
 *
 * The file is replaced atomically: after a crash or on a full disk it is the old save or the new, whole. It
 * keeps its mode, and a symbolic link is followed. The type of every object needs a name of its own, and
 * `members` if it has data.
 */
WEFT_API weft_status weft_save(weft_world *w, const char *path);
/**
 * Replaces the base layer, even a broken one, by a saved one; or changes nothing.
 *
 * Objects keep their ids and get new references. A `think` object continues exactly. So does a `resumable`
 * script, which this call runs again against its journal. Any other script starts again from its top in the
 * next step, and is counted in weft_stats. If that is because it has strayed from its journal, `on_error`
 * hears its name, with WEFT_ERR_DESYNC, and the load still succeeds.
 *
 * The base keeps its handle and loses its history. Other layers stay.
 *
 * @param w A world with the `dt` and `units_per_meter` of the one that was saved.
 * @param path The file.
 * @param types Every type that the save may name. Types and their members are matched by name.
 * @param type_count Of `types`.
 * @return WEFT_ERR_FORMAT if the save is damaged, is of a newer format, or does not fit the world or `types`.
 */
WEFT_API weft_status weft_load(weft_world *w, const char *path, const weft_type *const *types,
                               size_t type_count);

/**
 * weft_save(), to memory. The same calls give the same bytes.
 *
 * If `capacity` is too small it writes nothing, and that is no error. `bytes` may be NULL if `capacity` is 0.
 *
 * @return The size of the save; 0 on an error.
 */
WEFT_API size_t weft_save_bytes(weft_world *w, void *bytes, size_t capacity);
/** weft_load(), from memory. `size` must be exactly that of the save. */
WEFT_API weft_status weft_load_bytes(weft_world *w, const void *bytes, size_t size,
                                     const weft_type *const *types, size_t type_count);

/**
 * Like weft_save_bytes(), but of any layer, and for weft_restore().
 *
 * It also holds the accelerated fields, the effects, and the past that `ticks_ago` can reach.
 *
 * @return Its size; 0 on an error. That is WEFT_ERR_STATE, with the type and the id, if a script would not
 * continue.
 */
WEFT_API size_t weft_snapshot(weft_world *w, weft_layer *layer, void *bytes, size_t capacity);
/**
 * Like weft_load_bytes(), but the base then continues bit for bit as the snapshot's layer does; or this
 * fails, and changes nothing.
 *
 * The world must have the sender's `gravity`, `iterations` and `history` too. The host must have made the
 * same accelerated fields and the same space. Afterwards weft_past() cannot go back beyond the snapshot's
 * tick.
 *
 * @return WEFT_ERR_FORMAT, with the cause, if the snapshot is damaged, if a setting, a type or a revision
 * differs from the sender's, or if a script strays from its journal.
 */
WEFT_API weft_status weft_restore(weft_world *w, const void *bytes, size_t size,
                                  const weft_type *const *types, size_t type_count);

WEFT_END_DECLARATIONS
#endif
