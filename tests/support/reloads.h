/* Levels that are alike in their tick and their count of shapes, and in nothing else, are loaded over one
 * living world in turn. Each load frees memory that the next one uses again, so a cache that trusts an
 * address errs. */
#ifndef WEFT_TESTS_RELOADS_H
#define WEFT_TESTS_RELOADS_H

#include <weft/weft.h>

enum { RELOADS_PER_RUN = 12 };

/* NULL if every level answered as the world that it was saved from did; or what went wrong. */
const char *reloads_run(uint64_t seed, int workers);

#endif
