/* A world's set of layers. */
#ifndef WEFT_WORLD_LAYERS_H
#define WEFT_WORLD_LAYERS_H

#include "world/world.h"

/* Adds a copy of the current layer, for which w->layers has room. NULL when memory runs out. */
layer *world_fork(weft_world *w);
/* l is neither the base nor the current layer. */
void world_drop_layer(weft_world *w, layer *l);
/* Makes l the base and the current layer, and drops the old base. */
void world_promote(weft_world *w, layer *l);
/* For a call of the host's. A result of NULL means that the call has been refused. */
layer *world_find_layer(const weft_world *w, const char *call, const weft_layer *handle);

#endif
