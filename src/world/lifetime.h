/* Making and ending a world, and its workers. */
#ifndef WEFT_WORLD_LIFETIME_H
#define WEFT_WORLD_LIFETIME_H

#include "world/testing.h"

void world_close(weft_world *w);
/* Replaces the pool, once the requests are done. It fails through error_set, with nothing changed. */
weft_status world_set_workers(weft_world *w, int workers);

#endif
