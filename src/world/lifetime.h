/* Making and ending a world, and its workers. */
#ifndef WEFT_WORLD_LIFETIME_H
#define WEFT_WORLD_LIFETIME_H

#include "fiber/fiber.h"
#include "platform/simd.h"

#include <weft/world.h>

/* What weft_world_create chooses for the user. No result depends on it. */
typedef struct world_tuning {
    simd_level simd; /* It must pass simd_supported. */
    fiber_backend backend;
    bool fault_injection; /* Every point where memory could run out asks the allocator: see heap.h. */
} world_tuning;

/* Returns NULL, and reports the error, if it fails. */
weft_world *world_create_tuned(const weft_world_def *def, world_tuning tuning);
void world_close(weft_world *w);
/* Replaces the pool, once the requests are done. It fails through error_set, with nothing changed. */
weft_status world_set_workers(weft_world *w, int workers);

#endif
