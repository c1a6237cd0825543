/* Random calls of the part of the API that is open to the host, scripts and think functions alike, and
 * gremlins: objects that make such calls themselves. */
#ifndef WEFT_TESTS_CALLS_H
#define WEFT_TESTS_CALLS_H

#include "dice.h"

#include <weft/weft.h>

enum { GREMLIN_TYPE_COUNT = 3, CALLS_REACH = 12 };

extern const weft_type *const gremlin_types[GREMLIN_TYPE_COUNT];

typedef struct caller {
    weft_world *world;
    dice dice;
    uint64_t digest; /* Of every answer. No address goes into it. */
} caller;

/* Makes at most one call that changes the world. Now and then an argument is invalid. */
void call_anything(caller *c);
/* Spawns a gremlin, unless there are many already. */
void call_spawn(caller *c);
/* Gives some object a body. */
void call_set_body(caller *c);

/* Usually alive; sometimes dead or NULL. */
weft_object *caller_object(caller *c);
weft_ray caller_ray(caller *c);

void absorb(caller *c, uint64_t value);
void absorb_number(caller *c, cpFloat value);
void absorb_hit(caller *c, weft_hit hit);
void absorb_event(caller *c, weft_event event);

#endif
