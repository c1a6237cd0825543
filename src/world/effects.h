/* The schema of an effect. Effects are output and not state, but snapshots and journals hold them. */
#ifndef WEFT_WORLD_EFFECTS_H
#define WEFT_WORLD_EFFECTS_H

#include "objects/mail.h"

#define EFFECT_MEMBERS(M) \
    M(TICK, tick, 2) M(ID, source_id, 2) MESSAGE_MEMBERS(M) M(SIGNED, sequence, 2, RANGE_INDEX)
SCHEMA(weft_effect, EFFECT_MEMBERS)

#endif
