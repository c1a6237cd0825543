/* The debug checks, and telling the user what a step found wrong. */
#ifndef WEFT_WORLD_CHECKS_H
#define WEFT_WORLD_CHECKS_H

#include "world/layer.h"

/* With check_writes: reports each version, in any layer, that was written without weft_write. */
void checks_audit_writes(weft_world *w);
/* Drops the step errors from first on, except hidden writes, which a second run would not find again. */
void checks_keep_hidden_writes(weft_world *w, size_t first);
/* Reports the step errors and clears them. True if one was a hidden write, which is then the last error. */
bool checks_report_step_errors(weft_world *w);

#endif
