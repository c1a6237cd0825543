/* How far ahead a plan enters the tree: far enough that renewals are rare, near enough that few others lie in
 * its box. Each proxy finds its own distance, from how many neighbours it met last time. Nothing here
 * affects a result. */
#ifndef WEFT_BODIES_HORIZON_H
#define WEFT_BODIES_HORIZON_H

#include "broadphase/tree.h"

enum {
    HORIZON_MAX_TICKS = 2048, /* Every moving proxy is looked at again within this many. */
    HORIZON_FIRST_PACE = 26,  /* A pace is a distance, in half doublings from a 1024th of a metre. */
};

/* A world's scales. */
typedef struct world_scale {
    cpFloat dt, units_per_meter, tolerance;
    cpFloat queries_per_mover; /* In a tick, of late. A hint for choosing horizons. */
} world_scale;

/* The entry that holds c from now until it is to be renewed. */
tree_entry horizon_entry(const world_scale *scale, proxy *c, instant now);
/* A point of the box that c has in its tree at now. */
cpVect horizon_point(const world_scale *scale, const proxy *c, instant now);
/* Where c is at now, with room for all that touches it. */
cpBB horizon_bounds(const world_scale *scale, const proxy *c, instant now);
void horizon_learn(proxy *c, size_t neighbours);
/* Long boxes slow every query that crosses them, so horizons draw in while many are asked. */
void horizon_note_queries(world_scale *scale, size_t queries, size_t movers);
/* For many new entries: guesses their horizons from how close together they are, and remakes them. */
void horizon_seed(const world_scale *scale, tree_entry_list *entries, instant now);

#endif
