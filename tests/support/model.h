/* Drives a world and plain copies of it with the same random spawns, writes, destroys, sends, field changes,
 * steps, forks, drops, promotions, rollbacks and loads, and compares them after each. */
#ifndef WEFT_TESTS_MODEL_H
#define WEFT_TESTS_MODEL_H

#include <weft/weft.h>

enum { MODEL_MOST_HISTORY = 3, MODEL_MOST_LAYERS = 256 };

typedef struct model model;

typedef struct model_def {
    uint64_t seed;
    int history; /* The world's. */
    int most_layers;
} model_def;

/* The world must be new. */
model *model_open(weft_world *w, model_def def);
void model_close(model *m);
/* Makes one move. Returns NULL, or how the world differs from the model. */
const char *model_move(model *m);

#endif
