/* What a character does to rigid bodies. It has no contact with them that bears a force: it keeps clear of
 * them, and applies the force itself. So both kinds of character act alike, and push_force is a true limit.
 *
 * Its *load* on the ground is its weight, less what the ground's own fall takes from it. Without that, a
 * light plank would be driven down faster than anything falls. The load is found as a solver finds an
 * impulse: after each tick, the character's mass and the ground meet without a bounce, and the result starts
 * the next tick.
 *
 * Its push brings a body to its own speed, and overcomes the *resistance* that the last tick showed. */
#ifndef WEFT_CHARACTERS_FORCES_H
#define WEFT_CHARACTERS_FORCES_H

#include "characters/move.h"

typedef struct force_context {
    heap *heap;
    rigid_state *rigid;
    body_store *store;
    cpFloat dt;
    cpVect gravity;
} force_context;

/* What forces_apply leaves for forces_follow. */
typedef struct applied_grips {
    grip weight, push; /* Their points are in the bodies' own coordinates. */
    cpFloat push_force, speed_before;
} applied_grips;

/* Both return false when memory runs out. */

/* Before bodies move. */
bool forces_apply(const force_context *c, const move *m, character *record, applied_grips *out);
/* After they have. */
bool forces_follow(const force_context *c, const move *m, character *record, const applied_grips *applied);

#endif
