/* The world's copy of the host's cpSpace. Workers cannot share that space, since Chipmunk's queries write to
 * it, and layers need it as it was. So each shape becomes a proxy in a table that layers adopt whole. */
#ifndef WEFT_CHIPMUNK_HOST_SPACE_H
#define WEFT_CHIPMUNK_HOST_SPACE_H

#include "base/key_map.h"
#include "broadphase/proxy.h"
#include "memory/table.h"

typedef struct host_space {
    heap *heap;
    cpSpace *space; /* NULL: there is none, and every call does nothing. */
    table shapes;   /* Proxies, by hashid. Addresses are used again; hashids are not. */
    key_map places; /* From a cpShape's address to its hashid plus 1, which a removed shape has lost. */
    key_list awake, was_awake; /* The hashids in the dynamic index, at the last two looks. */
    /* From a cpBody's address to a digest of where it was last seen asleep, plus its number of shapes. An
     * entry goes when the copy of one of those shapes changes. */
    key_map sleepers;
    size_t static_count;   /* The proxies of static bodies. */
    size_t sleeping_count; /* The shapes of sleeping bodies, at the last look. */
    LIST(cpVect) outline;
    uint64_t next_hashid;     /* The space's counter at the last look. */
    uint64_t newly_known;     /* How many hashids from there on have been taken in since. */
    uint64_t unseen_removals; /* Removed shapes that the host has named since, which had no copy. */
    uint64_t removals, scans; /* Ever. */
    cpTimestamp last_stamp;   /* How many steps had moved the space's bodies, at the last look. */
    bool rogue_bodies;        /* A shape has been seen on a body that is in none of the space's lists. */
    bool incomplete;          /* Memory ran out half way, so the next look must be a full one. */
    weft_status status;       /* Of the look under way. */
} host_space;

void host_space_open(host_space *hs, heap *h, cpSpace *space);
void host_space_close(host_space *hs);

/* These refuse through error_set. WEFT_ERR_ARGUMENT, for a shape that is not finite, leaves only it out. */
weft_status host_space_scan(host_space *hs);
/* Takes in what was added, removed or has moved, at no cost for static shapes where the counts allow. */
weft_status host_space_update(host_space *hs);
weft_status host_space_take(host_space *hs, cpShape *shape);

/* Whether shapes were added or removed since the last look. Costs nothing. */
bool host_space_outdated(const host_space *hs);
/* Whether the host has moved its bodies by a step of its own since the last look. Costs nothing. */
bool host_space_stepped(const host_space *hs);
/* The shape with this id, WEFT_HOST_ID included; NULL once the host has removed it. */
cpShape *host_space_shape(const host_space *hs, uint64_t id);

#endif
