/* Saying where two states differ. */
#ifndef WEFT_SAVING_COMPARE_H
#define WEFT_SAVING_COMPARE_H

#include "world/layer.h"

/* The run_comparer of check_replay. */
weft_status compare_runs(const layer_state *one, const layer_state *other);

#endif
