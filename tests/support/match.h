/* One peer of a networked game of resumable gremlins, with a host's space, history, a field and effects. Its
 * hashes depend on the seed alone, on every platform. A match needs only the public API, and no Check. */
#ifndef WEFT_TESTS_MATCH_H
#define WEFT_TESTS_MATCH_H

#include "calls.h"

enum { MATCH_HISTORY = 6, MATCH_WALLS = 4 };

typedef struct match {
    surroundings surroundings;
    weft_world *world;
    uint64_t seed;
    weft_tick first_tick; /* The match cannot roll back beyond this. */
    cpSpace *space;
    cpBody *lift;
    cpShape *walls[MATCH_WALLS], *platform, *crate; /* The crate comes and goes. */
    char fault[640];                                /* Empty if all has held. */
} match;

/* Opens an empty world, with the match's space as of `tick`. The rest of the world's definition comes from
 * def. */
void match_open(match *m, uint64_t seed, weft_tick tick, weft_world_def def);
void match_close(match *m);

/* Takes a tick in the base. */
void match_step(match *m);
/* Goes back up to `ticks` ticks, and takes them again in a layer that becomes the base. First plays a wrong
 * guess from that tick, and drops the guess. */
void match_roll_back(match *m, int ticks);

/* From malloc. NULL if a script would not continue, since it has met a crate that is gone or its journal is
 * full. */
unsigned char *match_snapshot(match *m, size_t *size);
weft_status match_restore(match *m, const unsigned char *snapshot, size_t size);

#endif
