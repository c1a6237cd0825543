/* What tests may ask of a world and users may not. */
#ifndef WEFT_WORLD_TESTING_H
#define WEFT_WORLD_TESTING_H

#include "fiber/fiber.h"
#include "query/trace.h"

#include <weft/world.h>

typedef struct world_tuning {
    simd_level simd; /* One that simd_supported. */
    fiber_backend backend;
    bool fault_injection; /* Every point where memory could run out asks the allocator: see heap.h. */
} world_tuning;

weft_world *world_create_tuned(const weft_world_def *def, world_tuning tuning);
/* Drops the current layer's trees, horizons and predictions. The next step makes them anew. */
weft_status world_rebuild_caches(weft_world *w);
/* Checks the structures of every layer that is whole, between steps. NULL, or what is wrong. */
const char *world_validate(weft_world *w);

#endif
