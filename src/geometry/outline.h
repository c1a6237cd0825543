/* A user's outline, cleaned and proved to be a simple polygon. */
#ifndef WEFT_GEOMETRY_OUTLINE_H
#define WEFT_GEOMETRY_OUTLINE_H

#include "base/list.h"

typedef struct corner {
    cpVect at;
    /* In `corners`, the corner's index in the user's outline. In `by_x`, its index in `corners`. */
    uint32_t index;
    bool needed;
} corner;

/* Zero is empty. */
typedef struct simple_polygon {
    LIST(corner) corners; /* Anticlockwise. */
    LIST(corner) by_x;    /* The same, by x and then by y. */
    cpFloat rounding;     /* Lengths up to this are noise in the coordinates. */
} simple_polygon;

/* The vertices must be in range. Those that are repeated or collinear, to within rounding, are dropped. A
 * failure sets the last error. The caller frees `p` after success and after failure. */
weft_status simple_polygon_from(heap *h, const cpVect *outline, uint32_t count, simple_polygon *p);
void simple_polygon_free(heap *h, simple_polygon *p);

#endif
