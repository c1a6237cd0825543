/* A host that makes random calls over the whole API, valid and not, and checks after each what must always
 * hold. Its answers depend on the seed alone: not on workers, tuning, caches or a failed allocation. */
#ifndef WEFT_TESTS_CHAOS_H
#define WEFT_TESTS_CHAOS_H

#include "support/validate.h"

enum { CHAOS_MOST_MOVES = 2000 };

typedef struct chaos_result {
    uint64_t digests[CHAOS_MOST_MOVES]; /* The digest of all answers and hashes up to each move. */
    size_t allocations, refusals, restores;
    char fault[640]; /* Empty if all held. */
} chaos_result;

typedef struct chaos_def {
    uint64_t seed;
    int moves;
    /* Uses only what a save holds: no scripts, history or fields. A restless run then also saves and loads.
     */
    bool resumable;
    /* The scripts are resumable, and the run makes and restores snapshots in place of saves. */
    bool journaled;
    /* The rest must change no answer. */
    int workers, batch_size;
    world_tuning tuning;
    bool restless;     /* Also changes workers and batch size, and rebuilds caches, as it goes. */
    bool checked;      /* Turns on check_writes and check_replay. */
    size_t fail_at;    /* The allocation that fails, from 1. The host recovers, and goes on for a while. */
    bool keep_failing; /* Every allocation fails from there to the end of that call. */
    const chaos_result *expected; /* The result of an earlier run with this seed, or NULL. */
} chaos_def;

chaos_result chaos_run(chaos_def def);

#endif
