/* Characters in a world: the call, and their two stages of the tick. characters/move.h has the method. */
#ifndef WEFT_WORLD_CHARACTERS_H
#define WEFT_WORLD_CHARACTERS_H

#include "characters/forces.h"
#include "world/world.h"

/* One character, from one stage to the other. */
typedef struct character_turn {
    move move;
    applied_grips grips;
    bool clashes; /* This character's shift and another's have ended in the same place. */
} character_turn;

/* character_calls.c: weft_move_character, in a usable world. */
weft_character_state world_move_character(weft_world *w, const char *call, weft_object *object,
                                          const weft_character_def *def);

/* character_stages.c. The trees are current before and after each. They return false when memory runs out. */
bool world_launch_characters(weft_world *w);
bool world_settle_characters(weft_world *w);

#endif
