/* Which objects differ between two states of one world, as a renderer or a server sees them. */
#ifndef WEFT_WORLD_CHANGES_H
#define WEFT_WORLD_CHANGES_H

#include "world/layer.h"

/* weft_changes. Visits only what the two states do not share, and allocates nothing. */
size_t list_changes(const layer_state *old, const layer_state *fresh, weft_change *changes, size_t capacity);

#endif
