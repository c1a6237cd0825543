/** @file
 * Saving the base layer, and loading over it. From the host only.
 *
 * A save holds all that weft_hash() covers. It holds no stacks, accelerated fields, effects, history or
 * shapes of the host's. What one release saved loads in every later one.
 */
#ifndef WEFT_SAVING_H
#define WEFT_SAVING_H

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
 * Objects keep their ids and get new references. A `think` object continues exactly; a `script` starts again
 * from its top in the next step. The base keeps its handle and loses its history. Other layers stay.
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
 * weft_save(), to memory. Equal states give equal bytes.
 *
 * If `capacity` is too small it writes nothing, and that is no error. `bytes` may be NULL if `capacity` is 0.
 *
 * @return The size of the save; 0 on an error.
 */
WEFT_API size_t weft_save_bytes(weft_world *w, void *bytes, size_t capacity);
/** weft_load(), from memory. `size` must be exactly that of the save. */
WEFT_API weft_status weft_load_bytes(weft_world *w, const void *bytes, size_t size,
                                     const weft_type *const *types, size_t type_count);

WEFT_END_DECLARATIONS
#endif
