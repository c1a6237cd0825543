/* What a layer keeps of a character. The first call of weft_move_character makes the record. A step removes
 * the record if no call came since the step before. So a world without characters has an empty table, and its
 * step skips them. */
#ifndef WEFT_CHARACTERS_CHARACTER_H
#define WEFT_CHARACTERS_CHARACTER_H

#include "bodies/body.h"

#include <weft/characters.h>

/* How the character's last tick began. */
typedef enum character_stance { STANCE_NEW, STANCE_WALKED, STANCE_FLEW } character_stance;

typedef struct character {
    weft_character_def wish; /* With its defaults filled in, and `up` of length 1. */
    bool wished;             /* A call has come since the last step. */
    uint16_t squeezed_ticks; /* In a row, up to the last call. */
    character_stance stance;
    uint64_t ground; /* The id of the ground that the last step left the character on, or 0. */

    /* See forces.h. */
    uint64_t loaded; /* The id of the rigid body that bore the character's weight, or 0. */
    cpFloat load, load_speed;
    uint64_t pushed; /* The id of the rigid body that the character pushed, or 0. */
    cpFloat resistance;
} character;

/* The greatest double below pi / 2. */
#define STEEPEST_SLOPE 1.5707963267948963
/* Far beyond what a mass times a gravity or a speed can come to. */
#define MAX_LOAD 1e60

#define CHARACTER_MEMBERS(M)                                  \
    M(VECTOR, wish.velocity, 2, RANGE_COORDINATE)             \
    M(VECTOR, wish.up, 2, RANGE_WITHIN(1.001))                \
    M(NUMBER, wish.step_height, 2, RANGE_SIZE)                \
    M(NUMBER, wish.max_slope, 2, RANGE_OF(0, STEEPEST_SLOPE)) \
    M(NUMBER, wish.push_force, 2, RANGE_OF(0, MAX_LOAD))      \
    M(BOOL, wish.drop, 2)                                     \
    M(BOOL, wished, 2)                                        \
    M(UNSIGNED, stance, 2, RANGE_OF(STANCE_NEW, STANCE_FLEW)) \
    M(ID, ground, 2)                                          \
    M(ID, loaded, 2)                                          \
    M(NUMBER, load, 2, RANGE_OF(0, MAX_LOAD))                 \
    M(NUMBER, load_speed, 2, RANGE_WITHIN(MAX_LOAD))          \
    M(ID, pushed, 2)                                          \
    M(NUMBER, resistance, 2, RANGE_OF(0, MAX_LOAD))           \
    M(UNSIGNED, squeezed_ticks, 2, RANGE_ANY)
SCHEMA(character, CHARACTER_MEMBERS)

/* `characters` is a table_of_blobs, by object id. NULL if there is no record. */
static inline const character *character_find(const table *characters, uint64_t id) {
    return blob_items((blob *)table_item(characters, id), const character);
}

/* Makes a record this layer's alone, or makes one that is all zero. NULL when memory runs out. */
character *character_edit(heap *h, table *characters, uint64_t id);

/* Why a body cannot be a character. */
typedef enum character_flaw {
    FLAW_NONE,
    FLAW_STATIC,
    FLAW_RESPONSE,
    FLAW_WEIGHT,
    FLAW_ROTATION,
    FLAW_NO_SOLID,
    FLAW_MANY_SOLIDS,
    FLAW_ONE_WAY,
    FLAW_THIN
} character_flaw;

/* With FLAW_NONE, `solid` gets the body's only shape that is not a sensor. */
character_flaw character_body_flaw(const body *b, const proxy **solid);

/* These two refuse through error_set. */
weft_status character_body_check(const body *b, const proxy **solid);
weft_status character_def_check(const weft_character_def *def);

/* Fills in the defaults of a checked def. */
weft_character_def character_def_resolved(weft_character_def def, cpFloat mass, cpFloat units_per_meter);

#endif
