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
 * Without `history` it is weft_fork().
 */
WEFT_API weft_layer *weft_past(weft_world *w, int ticks_ago);
/** Makes a layer current. @return The layer it left; NULL on failure. */
WEFT_API weft_layer *weft_enter(weft_world *w, weft_layer *layer);
/** Frees a layer that is neither the base nor current. Its own forks go on. */
WEFT_API weft_status weft_drop(weft_world *w, weft_layer *layer);
/** Makes a layer the base and current, and drops the old base. */
WEFT_API weft_status weft_promote(weft_world *w, weft_layer *layer);

WEFT_END_DECLARATIONS
#endif
