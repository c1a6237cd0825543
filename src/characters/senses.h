/* What weft_move_character tells its caller. */
#ifndef WEFT_CHARACTERS_SENSES_H
#define WEFT_CHARACTERS_SENSES_H

#include "characters/ground.h"

typedef enum squeeze {
    SQUEEZE_NONE,
    SQUEEZE_SOFT, /* One of the two sides may yet be pushed away. */
    SQUEEZE_FIRM  /* Both sides are static, or PUSH. */
} squeeze;

typedef struct senses {
    ground ground;
    bool at_wall, at_ceiling;
    squeeze squeeze;
} senses;

/* Makes the casts. Any thread may call this. */
senses senses_at(const probe *p, cpVect at);
/* In how many ticks in a row the character has been squeezed, this one included. `record` may be NULL. */
uint16_t senses_squeezed_ticks(const senses *found, const character *record);
/* Turns the casts' results into the report. `bodies` are those that the probe's view shows, and `record` may
 * be NULL. */
weft_character_state senses_report(const probe *p, const senses *found, const body_tables *bodies,
                                   const character *record, cpVect velocity);

#endif
