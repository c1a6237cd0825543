/* The world's copy of the host's cpSpace. Workers cannot share that space, since Chipmunk's queries write to
 * it, and layers need its past states. So each shape becomes a proxy in a table that layers adopt whole. */
#ifndef WEFT_CHIPMUNK_HOST_SPACE_H
#define WEFT_CHIPMUNK_HOST_SPACE_H

#include "base/key_map.h"
#include "broadphase/proxy.h"
#include "memory/table.h"

typedef struct host_space {
    heap *heap;
    cpSpace *space; /* NULL if the host has no space. Every call then does nothing. */
    table shapes;   /* Proxies, by hashid. Addresses are used again; hashids are not. */
    /* From a cpShape's address to its hashid plus 1. A removed shape no longer holds its own hashid. */
    key_map places;
    /* The hashids in the dynamic index, at the last two looks. A *look* is a scan or an update. */
    key_list awake, was_awake;
    /* From a cpBody's address to a digest of the pose in which the body was last seen asleep, plus its number
     * of shapes. An entry is removed when the copy of one of those shapes changes. */
    key_map sleepers;
    size_t static_count;   /* The number of proxies of static bodies. */
    size_t sleeping_count; /* The number of shapes of sleeping bodies, at the last look. */
    LIST(cpVect) outline;
    uint64_t next_hashid; /* The space's counter at the last look. */
    /* How many shapes with a hashid from `next_hashid` on were copied since the last look. */
    uint64_t newly_known;
    /* How many removed shapes that had no copy the host has named since the last look. */
    uint64_t unseen_removals;
    uint64_t removals, scans; /* Totals since the world began. */
    cpTimestamp last_stamp;   /* How many steps had moved the space's bodies, at the last look. */
    bool rogue_bodies;        /* A shape has been seen on a body that is in none of the space's lists. */
    bool incomplete;          /* Memory ran out half way, so the next look must be a full one. */
    weft_status status;       /* The result of the look that is under way. */
} host_space;

void host_space_open(host_space *hs, heap *h, cpSpace *space);
void host_space_close(host_space *hs);

/* These three fail through error_set. A shape that is not finite gives WEFT_ERR_ARGUMENT, and only that shape
 * is left out. */
weft_status host_space_scan(host_space *hs);
/* Copies what was added, removed or has moved. Static shapes are visited only if the counts of shapes show a
 * change among them. */
weft_status host_space_update(host_space *hs);
weft_status host_space_take(host_space *hs, cpShape *shape);

/* Whether shapes were added or removed since the last look. Costs nothing. */
bool host_space_outdated(const host_space *hs);
/* Whether the host has moved its bodies by a step of its own since the last look. Costs nothing. */
bool host_space_stepped(const host_space *hs);
/* The shape with this id, which includes WEFT_HOST_ID. NULL once the host has removed the shape. */
cpShape *host_space_shape(const host_space *hs, uint64_t id);

#endif
