/* A user's outline, cleaned and proved to be a simple polygon. */
#ifndef WEFT_GEOMETRY_OUTLINE_H
#define WEFT_GEOMETRY_OUTLINE_H

#include "base/list.h"

typedef struct corner {
    cpVect at;
    uint32_t index; /* In `corners`, its place in the user's outline. In `by_x`, its place in `corners`. */
    bool needed;
} corner;

/* Zero is empty. */
typedef struct simple_polygon {
    LIST(corner) corners; /* Anticlockwise. */
    LIST(corner) by_x;    /* The same, by x and then by y. */
    cpFloat rounding;     /* Lengths up to this are noise in the coordinates. */
} simple_polygon;

/* For vertices that are in range. It drops those that are repeated or collinear, to within rounding. It
 * refuses through error_set, and `p` must be freed in either case. */
weft_status simple_polygon_from(heap *h, const cpVect *outline, uint32_t count, simple_polygon *p);
void simple_polygon_free(heap *h, simple_polygon *p);

#endif
