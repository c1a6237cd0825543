/* The ranges and defaults of a world's definition. */
#ifndef WEFT_WORLD_WORLD_DEF_H
#define WEFT_WORLD_WORLD_DEF_H

#include <weft/world.h>

enum { DEFAULT_BATCH_SIZE = 20 };

/* These refuse through error_set. */
weft_status world_def_check(const weft_world_def *def);
weft_status workers_check(int workers);
weft_status batch_size_check(int batch_size);

/* given may be NULL. */
weft_world_def world_def_with_defaults(const weft_world_def *given);

#endif
