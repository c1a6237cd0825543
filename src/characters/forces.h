/* What a character does to rigid bodies. No contact between the two bears a force: the character keeps clear
 * of the body, and this module applies the force. So both kinds of character act alike, and push_force is a
 * true limit.
 *
 * The character's *load* on the ground is its weight, less what the ground's own fall takes away. Without
 * that, a light plank would be driven down faster than anything falls. The load is found as a solver finds an
 * impulse: after each tick, the character's mass and the ground meet without a bounce, and the result starts
 * the next tick.
 *
 * The character's push brings a body to the character's speed, and overcomes the *resistance* that the last
 * tick showed. */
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
    grip weight, push; /* The points are in the bodies' own coordinates. */
    cpFloat push_force, speed_before;
} applied_grips;

/* Both return false when memory runs out. */

/* Before bodies move. */
bool forces_apply(const force_context *c, const move *m, character *record, applied_grips *out);
/* After bodies have moved. */
bool forces_follow(const force_context *c, const move *m, character *record, const applied_grips *applied);

#endif
