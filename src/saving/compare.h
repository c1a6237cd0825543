/* Saying where two states differ. The comparison follows hashing.c part by part, and finds nothing exactly
 * when their hashes are equal. */
#ifndef WEFT_SAVING_COMPARE_H
#define WEFT_SAVING_COMPARE_H

#include "saving/differences.h"

/* weft_compare. The states may be of one world or of two. Allocates nothing. */
size_t compare_states(const layer_state *one, const layer_state *other, difference_listener *report,
                      void *user);

/* The run_comparer of check_replay. It also compares the effects. */
weft_status compare_runs(const layer_state *one, const layer_state *other);

#endif
