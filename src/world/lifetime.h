/* Making and ending a world, and its workers. */
#ifndef WEFT_WORLD_LIFETIME_H
#define WEFT_WORLD_LIFETIME_H

#include "fiber/fiber.h"
#include "platform/simd.h"

#include <weft/world.h>

/* What weft_world_create chooses for the user. No result depends on these choices. */
typedef struct world_tuning {
    simd_level simd; /* Must pass simd_supported. */
    fiber_backend backend;
    bool fault_injection; /* Every point where memory could run out asks the allocator: see heap.h. */
} world_tuning;

/* On failure, reports the error and returns NULL. */
weft_world *world_create_tuned(const weft_world_def *def, world_tuning tuning);
void world_close(weft_world *w);
/* Replaces the pool, once the requests are done. A failure sets the last error, and changes nothing. */
weft_status world_set_workers(weft_world *w, int workers);

#endif
