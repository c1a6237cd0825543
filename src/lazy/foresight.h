/* What predict.c is made of: a look at one proxy's neighbours, the ends of persistent pairs, and the sight
 * that limits both. Each function that returns bool returns false when memory runs out. */
#ifndef WEFT_LAZY_FORESIGHT_H
#define WEFT_LAZY_FORESIGHT_H

#include "lazy/predict.h"

/* Queues a prediction, unless it lies beyond the open sight. */
bool schedule(lazy_motion *m, const prediction *p);
/* lasted: the ticks that the subject's last trajectory did. */
void sight_open(lazy_motion *m, weft_tick lasted, unsigned allowance);
/* If the sight dropped anything, queues a PREDICT_FURTHER with this subject and mark. */
bool sight_close(lazy_motion *m, pair subject, uint64_t mark);

/* The entry that a proxy has in its tree. */
tree_entry entry_of(const lazy_motion *m, proxy *p);

/* Predicts a leaf's events with all that lies in its box. With bumps_only, only its bumps. */
bool look_at_neighbours(lazy_motion *m, tree_entry entry, bool bumps_only);

/* The ends of the persistent pairs that are listed under id. With a keeper, only of those that its renewals
 * look after. */
bool predict_separations(lazy_motion *m, uint64_t id, const proxy *keeper);
/* A static shape lists no persistent pairs, but all that it had one with lies where it is, or was. */
bool predict_separations_around(lazy_motion *m, const proxy *fixed);

#endif
