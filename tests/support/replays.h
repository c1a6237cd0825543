/* Steps that must come out the same after a rollback, and after a save. */
#ifndef WEFT_TESTS_REPLAYS_H
#define WEFT_TESTS_REPLAYS_H

#include "stage.h"

enum { REPLAY_HISTORY = 4 };

/* A stage that keeps history. Gravity is in the scene's frame. Its scenery must be objects. */
stage *replayed_stage_open(int index, cpVect gravity);
/* As stage_step. Each tick is also taken by a world that has just loaded a save, and in a rollback. */
void replayed_step(stage *s, int ticks);

#endif
