/* The platformer's character: the player's wishes and gravity, on weft_move_character. */
#ifndef WEFT_SCENES_HERO_H
#define WEFT_SCENES_HERO_H

#include <weft/weft.h>

#define HERO_WIDTH 0.75
#define HERO_HEIGHT 0.95
#define HERO_MASS 60.0
#define HERO_RUN_SPEED 7.0
#define HERO_JUMP_SPEED 15.0
#define HERO_GRAVITY 40.0
#define HERO_STEP_HEIGHT 0.35
#define HERO_PUSH_FORCE 1500.0

typedef struct hero {
    cpFloat run; /* The player's wish: -1, 0 or 1. */
    int jump;    /* The player's wish, as the ticks for which it is remembered. */
    bool drop;   /* The player's wish. */
    bool grounded, at_wall;
    weft_object *ground;
    cpVect home; /* Where the script first ran. A crushed hero starts there again. */
    int times_crushed;
} hero;

extern const weft_type hero_type;

weft_object *hero_spawn(weft_world *w, cpVect at);

#endif
