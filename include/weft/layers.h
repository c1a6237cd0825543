/** @file
 * Layers: full, independent copies of the world that cost only what they change. From the host only.
 *
 * Every other call acts on the current layer. A reference made before a fork works in both layers.
 */
#ifndef WEFT_LAYERS_H
#define WEFT_LAYERS_H

#include <weft/base.h>

WEFT_BEGIN_DECLARATIONS

/** The most layers at a time, including the base. Past that, a fork fails with WEFT_ERR_LIMIT. */
#define WEFT_MAX_LAYERS 4096

/** A handle to a layer. The handle of a dropped layer is refused, and never names another layer. */
typedef struct weft_layer weft_layer;

/** Returns the base: the layer that reads the host's space, and that weft_save() saves. */
WEFT_API weft_layer *weft_base(weft_world *w);
/**
 * Copies the current layer, with its waiting scripts and its history. The current layer stays current.
 *
 * @return The copy; NULL on failure.
 */
WEFT_API weft_layer *weft_fork(weft_world *w);
/**
 * Like weft_fork(), but copies the layer as it was `ticks_ago` steps ago, straight after that step.
 *
 * The host's edits since that step are not in the copy. If the world has taken fewer steps, the copy is the
 * world just before its first step. After a rewind, it is at most the oldest tick that is still kept. In a
 * world without `history`, this call is weft_fork().
 *
 * A replay from the copy gives out ids again: see the warning at weft_id().
 *
 * @return The copy; NULL on failure. `ticks_ago > history` is WEFT_ERR_ARGUMENT. A tick before that of a
 * weft_restore() is WEFT_ERR_STATE.
 */
WEFT_API weft_layer *weft_past(weft_world *w, int ticks_ago);
/** Makes a layer current. @return The layer that was current before; NULL on failure. */
WEFT_API weft_layer *weft_enter(weft_world *w, weft_layer *layer);
/** Frees a layer, but not the forks made from it. The base and the current layer are WEFT_ERR_STATE. */
WEFT_API weft_status weft_drop(weft_world *w, weft_layer *layer);
/** Makes a layer both the base and current, and drops the old base. A broken layer is WEFT_ERR_STATE. */
WEFT_API weft_status weft_promote(weft_world *w, weft_layer *layer);

/** The bits of a weft_change's `what`. */
enum {
    WEFT_SPAWNED = 1, /**< Only the current layer has the object. The two CHANGED bits are then clear. */
    /**
     * Only the other layer has the object. WEFT_SPAWNED is set too if the id now names another object, as can
     * happen after a rollback.
     */
    WEFT_DESTROYED = 2,
    /** The bytes of the object's struct, declared or not, or of one of its arrays differ. */
    WEFT_DATA_CHANGED = 4,
    /** The object gained or lost a body, or the body's kind, settings, shapes, pose or motion differ. */
    WEFT_BODY_CHANGED = 8
};

/** One object that differs between two layers. */
typedef struct weft_change {
    uint64_t id;         /**< The object's weft_id(). */
    weft_object *object; /**< The object with that id in the current layer, or NULL. */
    unsigned what;       /**< WEFT_SPAWNED and the other bits. Never 0. */
} weft_change;

/**
 * Lists the objects that differ between `since` and the current layer, in id order.
 *
 * The call visits only the data that the two layers do not share. A lazy body that follows the same
 * trajectory has not changed, nor has a body that is still in the same place. Timers, mailboxes, forces and
 * joint settings are not compared. After a load, every object counts as destroyed and spawned, since it has a
 * new reference.
 *
 * @param w The world.
 * @param since Any layer of the world: usually an earlier fork, or one from weft_past().
 * @param changes Receives the first `capacity` changes. It may be NULL if `capacity` is 0.
 * @param capacity The number of entries in `changes`.
 * @return The number of changes, which may be more than `capacity`; 0 on an error.
 */
WEFT_API size_t weft_changes(weft_world *w, weft_layer *since, weft_change *changes, size_t capacity);

/**
 * Reports each difference that makes the hashes of two worlds' current layers differ.
 *
 * A report reads like "guard 12: hp is 3, and 4", with the value of `a` first. Objects come in id order, and
 * then the world's own state, with `id` 0. The call reads all of both layers. The wording is for people, and
 * may change in a later release.
 *
 * @param a One world.
 * @param b The other.
 * @param report Called on this thread for each difference; may be NULL. `text` is valid until it returns. It
 * may read both worlds, but must not make the calls that are from the host only.
 * @param user Passed to `report`.
 * @return The number of differences: 0 if the hashes are equal, and on an error.
 */
WEFT_API size_t weft_compare(weft_world *a, weft_world *b,
                             void (*report)(void *user, uint64_t id, const char *text), void *user);

WEFT_END_DECLARATIONS
#endif
