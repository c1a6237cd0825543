/* Searching round many leaves at once.
 *
 * Most of a prediction is finding a leaf's neighbours and ruling them out, which only reads. So where many
 * leaves have new boxes, that part is done first: in batches whose cache misses overlap, and shared with the
 * workers. The few neighbours that are left go to the logic thread, in the usual order. A leaf that does not
 * suit a batch is searched alone, as it would be without. */
#ifndef WEFT_LAZY_SURVEYS_H
#define WEFT_LAZY_SURVEYS_H

#include "lazy/lazy.h"

enum {
    FEWEST_SURVEYS = PREFETCH_BATCH / 2, /* Fewer leaves are searched one by one. */
    SURVEYS_AT_ONCE = 1024, /* Their bodies stay in the cache from the survey to the prediction. */
};

/* Does the surveys in m->surveys. Each has a state, or else a leaf that has just got its entry. The trees
 * must not change, nor any trajectory, until they have been used. False when memory runs out. */
bool take_surveys(lazy_motion *m);

static inline proxy *const *survey_candidates(const lazy_motion *m, const survey *s) {
    return m->candidates.items + s->first;
}

/* For the loop over the surveys, at each index that is a multiple of PREFETCH_BATCH. */
void look_ahead_to_surveys(const lazy_motion *m, size_t first);

#endif
