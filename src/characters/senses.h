/* What weft_move_character tells its caller. */
#ifndef WEFT_CHARACTERS_SENSES_H
#define WEFT_CHARACTERS_SENSES_H

#include "characters/ground.h"

typedef struct senses {
    ground ground;
    bool at_wall, at_ceiling, crushed;
} senses;

/* Makes the casts. Any thread may call this. */
senses senses_at(const probe *p, cpVect at);
/* Turns the casts' results into the report. `bodies` are those that the probe's view shows, and `record` may
 * be NULL. */
weft_character_state senses_report(const probe *p, const senses *found, const body_tables *bodies,
                                   const character *record, cpVect velocity);

#endif
