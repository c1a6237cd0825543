/* hash_of_state, at the cost of what has changed since an earlier call. */
#ifndef WEFT_SAVING_CACHED_HASH_H
#define WEFT_SAVING_CACHED_HASH_H

#include "world/layer.h"

/* Call this between steps. It cannot fail: when memory runs out, the cache is dropped and everything is
 * hashed. */
uint64_t cached_hash(heap *h, hash_context *c, layer *l);

#endif
