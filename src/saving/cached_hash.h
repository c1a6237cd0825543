/* hash_of_state, at the cost of what has changed since an earlier call. */
#ifndef WEFT_SAVING_CACHED_HASH_H
#define WEFT_SAVING_CACHED_HASH_H

#include "world/layer.h"

/* Between steps. It cannot fail: when memory runs out, it drops the cache and walks everything. */
uint64_t cached_hash(heap *h, hash_context *c, layer *l);

#endif
