/* The ways to run a scene. Each ends the program, with a message, if Weft reports an error. */
#ifndef WEFT_GOLDEN_RUN_H
#define WEFT_GOLDEN_RUN_H

#include "scene.h"

/* How a world is made. No hash may depend on it. */
typedef struct setup {
    int workers;
    weft_world *(*create)(const weft_world_def *def);
} setup;

typedef struct bytes {
    unsigned char *data; /* From malloc. */
    size_t size;
} bytes;

/* Each half is a digest of every tick in it: the world's hash, its contacts and effects, and the host's
 * answers. */
typedef struct run {
    uint64_t first_half, second_half;
    bytes save, snapshot; /* Taken between the halves. */
} run;

run run_straight(const scene *s, setup how);
/* Every few ticks it goes back over some wrong ones, or steps a fork and drops it. It takes no
 * save or snapshot. */
run run_with_rollbacks(const scene *s, setup how);
/* These two give the digest of the second half, in a new world. */
uint64_t run_from_snapshot(const scene *s, setup how, bytes snapshot);
uint64_t run_from_save(const scene *s, setup how, bytes save);
void run_free(run *r);

uint64_t digest_of_bytes(bytes b);

#endif
