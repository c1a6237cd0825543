/* A game that uses a host's space as Chipmunk's users do. The game takes uneven steps, puts bodies to sleep
 * by hand, queries from iterators and callbacks, and has scripts remove shapes. Each shape keeps to a column
 * of its own, so Chipmunk's box for the shape is the answer to a ray down that column. Now and then the game
 * rolls back, and the replay must see and hash as the first run did. */
#ifndef WEFT_TESTS_GALLERY_H
#define WEFT_TESTS_GALLERY_H

#include <weft/weft.h>

typedef struct gallery_def {
    uint64_t seed;
    int ticks;
    int workers, batch_size; /* These must change no answer. */
} gallery_def;

typedef struct gallery_result {
    uint64_t hash; /* The final hash, which covers every answer. */
    size_t queries, replayed;
    char fault[256]; /* Empty if all held. */
} gallery_result;

gallery_result gallery_run(gallery_def def);

#endif
