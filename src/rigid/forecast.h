/* Whether two shapes need a contact in this tick, and where.
 *
 * A contact may be speculative: the solver lets its shapes close their gap, and no more. Its plane is
 * endless, though, so it would stop a body that was about to miss. So where that could show, the pair is
 * swept along its free paths, and gets a contact only if they meet: the manifold of that moment. */
#ifndef WEFT_RIGID_FORECAST_H
#define WEFT_RIGID_FORECAST_H

#include "rigid/shape_pair.h"

/* Normals this near, 0.03 radians, are those of one surface. */
#define FLUSH_COSINE 0.99955

typedef struct forecast_point {
    cpVect arm_a, arm_b;
    cpFloat separation; /* At the start of the tick, as the solver reckons it. */
} forecast_point;

typedef struct forecast {
    sweep_hit meeting; /* Its time is 0 unless they were swept. */
    uint32_t count;    /* With 0, they need no contact. */
    forecast_point points[2];
    bool risky; /* Their free paths may take them past half their allowance. */
} forecast;

/* It may change the other's travel, by pair_drop_yielding_approach. */
void forecast_contact(const rigid *r, shape_pair *p, forecast *out);

/* seams.c: whether a manifold with an outsider is on a part of it that a neighbouring shape covers. */
bool is_hidden_by_seam(const rigid *r, const shape_pair *p, const sweep_hit *meeting, cpVect center);
/* Of one shape's contacts with outsiders, takes the points from those that an earlier one keeps it from. */
void hide_shielded_contacts(rigid *r, contact *contacts, range made);

#endif
