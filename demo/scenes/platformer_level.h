/* The platformer's level, and the scripts of the things in it. */
#ifndef DEMO_PLATFORMER_LEVEL_H
#define DEMO_PLATFORMER_LEVEL_H

#include "scene.h"

#define LEVEL_WIDTH 40
#define LEVEL_HEIGHT 26
#define LEVEL_COINS 13
#define COIN_RADIUS 0.28
#define BOMB_RADIUS 0.25
#define BLAST_RADIUS 4.0
#define CRUSHER_X 27.0

/* A shape's `material`. */
typedef enum material {
    MATERIAL_STONE,
    MATERIAL_GRASS,
    MATERIAL_WOOD,
    MATERIAL_METAL,
    MATERIAL_GLASS
} material;

/* An effect's code. Its vector is the place. */
typedef enum level_effect { EFFECT_FLASH, EFFECT_BLAST, EFFECT_SHATTER } level_effect;

typedef struct bomb {
    bool lit;
} bomb;

extern const weft_type coin_type, bomb_type, pane_type;

/* False if the stage has failed. */
bool build_level(stage *s);

#endif
