/* The part of check_replay that replays journals. */
#ifndef WEFT_JOURNAL_CHECKS_H
#define WEFT_JOURNAL_CHECKS_H

#include "world/world.h"

/* After a step. Refuses the call, with WEFT_ERR_DESYNC, for the first script that a load would not continue.
 */
weft_status check_journals(weft_world *w, const char *call);

#endif
