/* A host's space that keeps changing: four walls, a paddle that turns, a ball that falls asleep, and crates
 * that come and go. */
#ifndef WEFT_TESTS_YARD_H
#define WEFT_TESTS_YARD_H

#include "dice.h"

enum { YARD_REACH = 14, YARD_CRATES = 6 };

typedef struct yard {
    cpSpace *space;
    cpBody *ball;
    cpShape *crates[YARD_CRATES];
} yard;

yard yard_make(void);
void yard_free(yard *y);
/* Steps the space, and now and then kicks the ball, or adds or removes a crate. */
void yard_change(yard *y, dice *d);

#endif
