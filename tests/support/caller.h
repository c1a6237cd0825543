/* Random arguments for the API, of which a few are invalid, and a digest of the answers. */
#ifndef WEFT_TESTS_CALLER_H
#define WEFT_TESTS_CALLER_H

#include "dice.h"

#include <weft/weft.h>

enum { CALLS_REACH = 12, MOST_CORNERS = 7, GREMLIN_MEMBER_COUNT = 4 };

typedef struct caller {
    weft_world *world;
    dice dice;
    uint64_t digest; /* No address goes into the digest. */
    bool refused;    /* For on_error to set. Cleared after calls that only look for a suitable argument. */
    bool spawns_scripts;
    /* The caller spawns resumable_gremlin_types, keeps a journal short, and leaves no arithmetic to
     * Chipmunk. */
    bool resumable;
    uint64_t last_id; /* With resumable: the id of the object that was picked last. */
} caller;

/* The struct of the objects that random calls spawn. */
typedef struct gremlin {
    uint64_t digest;
    weft_object *link;
    weft_array *bytes, *friends;
} gremlin;

extern const weft_member gremlin_members[GREMLIN_MEMBER_COUNT];

/* NULL for anything but a living gremlin. */
const weft_type *gremlin_type_of(const caller *c, weft_object *object);

/* C leaves the order of arguments open, so a call takes at most one of these as an argument. */
int any_below(caller *c, int count);
bool one_in(caller *c, int count);
/* Whole numbers are common, so that shapes touch, align and coincide. */
cpFloat any_number(caller *c, cpFloat low, cpFloat high);
cpVect any_vector(caller *c, cpFloat reach);
cpFloat any_angle(caller *c);
/* Usually alive; sometimes dead or NULL. */
weft_object *any_object(caller *c);
weft_shape any_shape(caller *c, cpVect corners[MOST_CORNERS]);
weft_ray any_ray(caller *c);
weft_message any_message(caller *c);

void absorb(caller *c, uint64_t value);
void absorb_number(caller *c, cpFloat value);
void absorb_vect(caller *c, cpVect value);
void absorb_hit(caller *c, weft_hit hit);
void absorb_event(caller *c, weft_event event);

#endif
