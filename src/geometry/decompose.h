/* Convex pieces of a simple polygon, by Hertel and Mehlhorn's method: triangulate it, then remove each
 * diagonal that no concave corner needs. A concave corner needs two diagonals at most, so r such corners
 * leave 2 r + 1 pieces at most, unless a piece would pass WEFT_MAX_VERTICES. */
#ifndef WEFT_GEOMETRY_DECOMPOSE_H
#define WEFT_GEOMETRY_DECOMPOSE_H

#include <weft/shapes.h>

typedef struct piece_list {
    weft_shape like;
    weft_shape *shapes;
    cpVect *storage; /* Where the next piece's vertices go. */
    size_t count;
} piece_list;

/* The outline has 3 or more vertices, all in range. A failure sets the last error, and writes no piece. */
weft_status decompose(const cpVect *outline, uint32_t count, weft_allocator allocator, piece_list *out);

#endif
