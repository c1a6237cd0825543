/** @file
 * Layers: full, independent copies of the world that cost only what they change. From the host only.
 *
 * Every other call acts on the current layer. A reference made before a fork works in both layers.
 */
#ifndef WEFT_LAYERS_H
#define WEFT_LAYERS_H

#include <weft/base.h>

WEFT_BEGIN_DECLARATIONS

/** The most layers at a time, the base included. */
#define WEFT_MAX_LAYERS 4096

/** A handle on a layer. One that was dropped is refused, never taken for another. */
typedef struct weft_layer weft_layer;

/** The layer that reads the host's space and is saved. */
WEFT_API weft_layer *weft_base(weft_world *w);
/** Copies the current layer, scripts in mid-call and history included, and stays in it. */
WEFT_API weft_layer *weft_fork(weft_world *w);
/**
 * Copies the current layer as the step `ticks_ago` before the last left it, and stays in it.
 *
 * A young world gives its oldest tick: the world as its first step found it. More than `history` is an error.
 * Without `history` it is weft_fork(). A tick before that of a weft_restore() is WEFT_ERR_STATE.
 */
WEFT_API weft_layer *weft_past(weft_world *w, int ticks_ago);
/** Makes a layer current. @return The layer it left; NULL on failure. */
WEFT_API weft_layer *weft_enter(weft_world *w, weft_layer *layer);
/** Frees a layer that is neither the base nor current. Its own forks go on. */
WEFT_API weft_status weft_drop(weft_world *w, weft_layer *layer);
/** Makes a layer the base and current, and drops the old base. */
WEFT_API weft_status weft_promote(weft_world *w, weft_layer *layer);

/** The bits of a weft_change's `what`. */
enum {
    /** The current layer has the object, and the other lacks it. It comes without the last two bits. */
    WEFT_SPAWNED = 1,
    /** The reverse. It comes with WEFT_SPAWNED if the id names another object now, as after a rollback. */
    WEFT_DESTROYED = 2,
    /** The bytes of its struct, declared or not, or those of one of its arrays differ. */
    WEFT_DATA_CHANGED = 4,
    /** It gained or lost a body, or the body differs in kind, settings, shapes, pose, plan or velocity. */
    WEFT_BODY_CHANGED = 8
};

/** One object that differs between two layers. */
typedef struct weft_change {
    uint64_t id;         /**< As weft_id() gives it. */
    weft_object *object; /**< What has that id in the current layer. NULL if nothing has. */
    unsigned what;       /**< WEFT_SPAWNED and the rest. Never 0. */
} weft_change;

/**
 * Lists how the current layer differs from `since`, in id order, at the cost of what the two do not share.
 *
 * A lazy body that keeps to its plan has not changed, nor has a body that stands where it stood. Timers,
 * mail, forces and a joint's settings are not listed. After a load every object is another one, since it has
 * a new reference.
 *
 * @param w The world.
 * @param since Any of its layers: usually a fork that was made earlier, or one from weft_past().
 * @param changes Gets the first `capacity`. It may be NULL if that is 0.
 * @param capacity Of `changes`.
 * @return How many there are, which may be more than `capacity`; 0 on an error.
 */
WEFT_API size_t weft_changes(weft_world *w, weft_layer *since, weft_change *changes, size_t capacity);

/**
 * Names all that makes the hashes of two worlds' current layers differ, as "guard 12: hp is 3, and 4".
 *
 * The first value is `a`'s. Objects come in id order, and then the world's own state, with `id` 0. It reads
 * both layers whole. The wording is for people, and may change in a later release.
 *
 * @param a One world.
 * @param b The other.
 * @param report Hears each difference, on this thread; or NULL. `text` lasts until it returns. It may read
 * both worlds, but not make the calls that are from the host only.
 * @param user For `report`.
 * @return How many differences there are: 0 if the hashes are equal, and on an error.
 */
WEFT_API size_t weft_compare(weft_world *a, weft_world *b,
                             void (*report)(void *user, uint64_t id, const char *text), void *user);

WEFT_END_DECLARATIONS
#endif
