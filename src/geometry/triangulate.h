/* Triangles that fill a simple polygon. Ears are clipped, and then diagonals are flipped toward the
 * constrained Delaunay triangulation, which has the fewest slivers. */
#ifndef WEFT_GEOMETRY_TRIANGULATE_H
#define WEFT_GEOMETRY_TRIANGULATE_H

#include "geometry/outline.h"

#define NO_EDGE UINT32_MAX

/* One side of an edge. Its face is on its left. */
typedef struct half_edge {
    cpVect from;
    uint32_t previous, next; /* The neighbouring half-edges of the same face. */
    uint32_t twin;           /* NO_EDGE on the outline. */
} half_edge;

typedef LIST(half_edge) half_edges;

/* Fills an empty list. Triangle t has the half-edges from 3 t to 3 t + 2. False when memory runs out. */
bool triangulate(heap *h, const simple_polygon *p, half_edges *out);

#endif
