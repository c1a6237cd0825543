/* A random game on a few layers, for tests that look at it only now and then. Unlike chaos.h, the game
 * neither hashes nor keeps a fork through a step, so a layer often writes in place. */
#ifndef WEFT_TESTS_ROLLBACKS_H
#define WEFT_TESTS_ROLLBACKS_H

#include "calls.h"
#include "fixture.h"

enum { ROLLBACK_LAYERS = 4 };

typedef struct rollback_game {
    caller caller;
    weft_layer *layers[ROLLBACK_LAYERS]; /* The base is first. */
    int history;
} rollback_game;

/* Opens a game with a few dozen gremlins that have bodies. The world has history if the seed is even. */
rollback_game rollback_game_open(uint64_t seed);
void rollback_game_close(rollback_game *g);
/* A call, a step, a fork, a rollback, a change of layer or a load. */
void rollback_game_move(rollback_game *g);

#endif
