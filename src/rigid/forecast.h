/* Whether two shapes need a contact in this tick, and where.
 *
 * A contact may be speculative: the solver lets its shapes close their gap, and no more. The contact's plane
 * is endless, though, and would stop a body that was about to miss. So where that could show, the pair is
 * swept along its free paths, and gets a contact only if they meet: the manifold of that moment. */
#ifndef WEFT_RIGID_FORECAST_H
#define WEFT_RIGID_FORECAST_H

#include "rigid/shape_pair.h"

/* Normals this near, 0.03 radians, are those of one surface. */
#define FLUSH_COSINE 0.99955

typedef struct forecast_point {
    cpVect arm_a, arm_b;
    cpFloat separation; /* At the start of the tick, in the solver's linear model. */
} forecast_point;

typedef struct forecast {
    sweep_hit meeting; /* Its time is 0 unless the shapes were swept. */
    uint32_t count;    /* The number of points. With 0, the shapes need no contact. */
    forecast_point points[2];
    bool risky; /* The free paths may take the shapes past half their allowance. */
} forecast;

/* May change the other shape's travel, by pair_drop_yielding_approach. */
void forecast_contact(const rigid *r, shape_pair *p, forecast *out);

/* seams.c: whether a manifold with an outsider is on a part of the outsider that a neighbouring shape
 * covers. */
bool is_hidden_by_seam(const rigid *r, const shape_pair *p, const sweep_hit *meeting, cpVect center);
/* Among one shape's contacts with outsiders, removes the points of each contact that an earlier contact keeps
 * the shape from reaching. */
void hide_shielded_contacts(rigid *r, contact *contacts, range made);

#endif
