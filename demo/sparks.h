/* Flashes and trails that fade. They are the host's own, so they are neither forked nor saved. */
#ifndef DEMO_SPARKS_H
#define DEMO_SPARKS_H

#include "scene.h"

#define MAX_SPARKS 8192

typedef struct spark {
    cpVect at;
    cpVect tail;  /* A trail runs from here to `at`. */
    cpFloat size; /* A flash's radius in points; 0 for a trail. */
    color light;
    int life; /* Ticks. */
    weft_tick born;
} spark;

/* When the ring is full, a new spark replaces the oldest. */
typedef struct sparks {
    spark ring[MAX_SPARKS];
    size_t added;
} sparks;

void sparks_add(sparks *all, const stage *s, spark one);
/* A flash at the vector of each effect of the last step. */
void sparks_add_effects(sparks *all, const stage *s, color light);
void sparks_draw(sparks *all, const stage *s, canvas *c);

#endif
