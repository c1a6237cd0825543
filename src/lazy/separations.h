/* Predicts when persistent pairs end, at m->now. Each function returns false when memory runs out. */
#ifndef WEFT_LAZY_SEPARATIONS_H
#define WEFT_LAZY_SEPARATIONS_H

#include "lazy/lazy.h"

/* For a persistent pair that has just been made, or whose window has ended. */
bool predict_for_new_pair(lazy_motion *m, const persistent_pair *persistent);
/* For the pairs that are listed under id. If `renewing` is not NULL, only for those that are predicted again
 * when the box of that proxy is renewed. */
bool predict_separations(lazy_motion *m, uint64_t id, const proxy *renewing);
/* For the pairs of a static shape. That shape has no list of them, so its neighbours are searched. */
bool predict_separations_around(lazy_motion *m, const proxy *fixed);

#endif
