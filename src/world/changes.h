/* Which objects differ between two states of one world, as a renderer or a server sees them. */
#ifndef WEFT_WORLD_CHANGES_H
#define WEFT_WORLD_CHANGES_H

#include "world/layer.h"

/* weft_changes. It visits only what the two do not share, and takes no memory. */
size_t list_changes(const layer_state *old, const layer_state *fresh, weft_change *changes, size_t capacity);

#endif
