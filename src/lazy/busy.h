/* Verlet lists (L. Verlet, Physical Review 159, 1967) for the circles of a dense crowd.
 *
 * A *busy* body is a plain circle that has been bumped in tick after tick. A search of the trees after each
 * of its bumps would find the same neighbours each time, and would predict far beyond the next bump. So once
 * in each tick a busy body gets a *range*, which is the disc that the body cannot leave in that tick at its
 * speed, and a list of the shapes that may enter the range. The body predicts only with that list, and only
 * to the tick's end. Its fat box holds the whole range, so its bumps leave the tree alone.
 *
 * Two things can outdate a list. A body that is thrown out of its range *escapes*, and is like any other body
 * for the rest of the tick. And a shape that is not on a list may be turned toward the range. That shape's
 * own search finds the fat box, and `busy_note_visitor` then gives the list up.
 *
 * All this is a cache: no result depends on which bodies are busy. Each function that returns bool returns
 * false when memory runs out. */
#ifndef WEFT_LAZY_BUSY_H
#define WEFT_LAZY_BUSY_H

#include "lazy/cull.h"
#include "lazy/lazy.h"

/* NULL if the body is not busy in this tick. */
static inline busy_body *busy_find(const lazy_motion *m, uint64_t id) {
    uint64_t place = key_map_get(&m->busy.places, id);
    return place ? &m->busy.bodies.items[place - 1] : NULL;
}

/* The range, grown by the body's radius, as a shape that stands still. */
static inline rounded_box busy_range(const busy_body *b) {
    return (rounded_box){.centre = f64x2_load(&b->home), .radius = b->reach};
}

/* For a busy body's new trajectory. Returns whether it stays in the range. Otherwise the body escapes. */
static inline bool busy_stays_in_range(const lazy_motion *m, busy_body *b, cpVect origin, cpVect velocity) {
    cpVect end = cpvadd(origin, cpvmult(velocity, m->scale->dt - m->now.offset));
    cpFloat most = b->travel * b->travel;
    b->turn++;
    if (!(cpvdistsq(origin, b->home) <= most && cpvdistsq(end, b->home) <= most)) {
        b->escaped = true;
        b->listed = false;
    }
    return !b->escaped;
}

/* busy.c */

/* Begins a tick, before any box is renewed. Of the last tick's busy bodies, those that stay busy get their
 * ranges and their boxes. The others go into m->busy.leavers. */
bool busy_open_tick(lazy_motion *m);
/* For a body that a bump has just redirected. `b` is its busy_body or NULL, and `lasted` is how many ticks
 * its last trajectory lasted. */
bool busy_note_bump(lazy_motion *m, busy_body *b, const body_state *s, weft_tick lasted);
/* Keeps in the layer the bodies that may be busy in the next tick. */
bool busy_close_tick(lazy_motion *m);

/* busy_lists.c */

/* Call it once nothing more will share the pages of the bodies' states in this tick. */
bool busy_own_states(lazy_motion *m);
/* Makes the lists of some bodies that are close together, from the place `first` to the one before `end`. */
bool busy_list_group(lazy_motion *m, size_t first, size_t *end);
/* For a shape with a new trajectory, whose search has found the leaf `found`. */
void busy_note_visitor(const lazy_motion *m, const proxy *visitor, const rounded_box *motion,
                       const proxy *found);

/* busy_predict.c */

/* For a body that has its list. With bumps_only, it predicts only bumps. */
bool busy_predict(lazy_motion *m, busy_body *b, bool bumps_only);

#endif
