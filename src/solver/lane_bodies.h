/* What the kernels of contacts and joints share: vectors in lanes, and the bodies at a constraint's ends. */
#ifndef WEFT_SOLVER_LANE_BODIES_H
#define WEFT_SOLVER_LANE_BODIES_H

#include "platform/lanes.h"
#include "solver/work.h"

enum { RECORDS_AHEAD = 24 };

typedef struct lane_vector {
    lanes x, y;
} lane_vector;

LANES_INLINE lanes lane_dot(lane_vector a, lane_vector b) {
    return a.x * b.x + a.y * b.y;
}

LANES_INLINE lanes lane_cross(lane_vector a, lane_vector b) {
    return a.x * b.y - a.y * b.x;
}

LANES_INLINE lanes lane_length(lane_vector a) {
    return lanes_sqrt(lane_dot(a, a));
}

LANES_INLINE lane_vector lane_add(lane_vector a, lane_vector b) {
    return (lane_vector){a.x + b.x, a.y + b.y};
}

LANES_INLINE lane_vector lane_sub(lane_vector a, lane_vector b) {
    return (lane_vector){a.x - b.x, a.y - b.y};
}

LANES_INLINE lane_vector lane_scale(lane_vector a, lanes factor) {
    return (lane_vector){a.x * factor, a.y * factor};
}

/* The mass for an inverse mass, or 0 where nothing can move. */
LANES_INLINE lanes lane_mass(lanes inverse_mass) {
    return lanes_pick(inverse_mass > 1e-37F, 1 / inverse_mass, lanes_of(0));
}

/* An impulse that is fit to keep: NaN, and what is out of range at either end, become 0. */
LANES_INLINE lanes lane_kept(lanes impulse) {
    lanes size = lanes_abs(impulse);
    return lanes_pick((size > LEAST_IMPULSE) & (size < SOLVER_MAX_IMPULSE), impulse, lanes_of(0));
}

typedef struct lane_ends {
    uint32_t a[LANE_COUNT], b[LANE_COUNT]; /* The offsets of the two bodies' rows, in bytes. */
    lanes inverse_mass_a, inverse_mass_b;
} lane_ends;

/* A row for each end. In a velocity z is the spin, and in a travel z is the turn. */
typedef struct lane_pair {
    lane_rows a, b;
} lane_pair;

LANES_INLINE lane_rows gather_end(const f32x4 *rows, const uint32_t *end) {
    size_t offsets[LANE_COUNT];
    EACH_LANE (lane)
        offsets[lane] = end[lane];
    return lanes_gather(rows, offsets);
}

LANES_INLINE lane_pair gather_ends(const f32x4 *rows, const lane_ends *ends) {
    return (lane_pair){gather_end(rows, ends->a), gather_end(rows, ends->b)};
}

LANES_INLINE void scatter_end(f32x4 *rows, const uint32_t *end, lane_rows velocity) {
    size_t offsets[LANE_COUNT];
    EACH_LANE (lane)
        offsets[lane] = end[lane];
    velocity.w = lanes_of(0);
    lanes_scatter(rows, offsets, velocity);
}

LANES_INLINE void scatter_ends(f32x4 *rows, const lane_ends *ends, lane_pair velocities) {
    /* Otherwise the compiler keeps 16 offsets from the gather, on the stack, which is slower than loading
     * them. */
    __asm__("" : "+r"(ends));
    scatter_end(rows, ends->a, velocities.a);
    scatter_end(rows, ends->b, velocities.b);
}

/* (b.x - a.x, b.y - a.y). */
LANES_INLINE lane_vector pair_difference(const lane_pair *pair) {
    return (lane_vector){pair->b.x - pair->a.x, pair->b.y - pair->a.y};
}

/* Gives b the impulse, and a its opposite, through their centres. */
LANES_INLINE void push_apart(lane_pair *velocities, const lane_ends *ends, lane_vector impulse) {
    velocities->a.x -= ends->inverse_mass_a * impulse.x;
    velocities->a.y -= ends->inverse_mass_a * impulse.y;
    velocities->b.x += ends->inverse_mass_b * impulse.x;
    velocities->b.y += ends->inverse_mass_b * impulse.y;
}

#define EACH_BUNDLE(bundle, first, end) for (uint32_t bundle = (first); (bundle) < (end); (bundle)++)

/* The edge in a lane. A lane that is not in use reads the group's last edge. */
LANES_INLINE uint32_t edge_in(const constraint_group *group, uint32_t bundle, uint32_t lane) {
    uint32_t at = bundle * LANE_COUNT + lane;
    return group->edges[at < group->count ? at : group->count - 1];
}

LANES_INLINE uint32_t lanes_in_use(const constraint_group *group, uint32_t bundle) {
    uint32_t left = group->count - bundle * LANE_COUNT;
    return left < LANE_COUNT ? left : LANE_COUNT;
}

/* A colour's records are too far apart for the hardware prefetcher, so this prefetches those of a later
 * bundle. */
LANES_INLINE void prefetch_records(const constraint_group *group, uint32_t bundle, const void *records,
                                   uint32_t first_edge, size_t stride, size_t lines) {
    uint32_t first = bundle * LANE_COUNT + RECORDS_AHEAD;
    if (first + LANE_COUNT > group->count)
        return;
    EACH_LANE (lane)
        prefetch_lines((const char *)records + (group->edges[first + lane] - first_edge) * stride, lines);
}

/* Sets the ends of a bundle. Returns their inverse moments, a's in x and b's in y. */
LANES_INLINE lane_vector prepare_ends(const solver_work *work, const constraint_group *group, uint32_t bundle,
                                      lane_ends *ends) {
    const uint32_t row_size = sizeof(f32x4), first = bundle * LANE_COUNT, used = lanes_in_use(group, bundle);
    for (uint32_t lane = 0; lane < used; lane++) {
        const graph_edge *edge = &work->edges[group->edges[first + lane]];
        ends->a[lane] = edge->a * row_size;
        ends->b[lane] = edge->b * row_size;
    }
    for (uint32_t lane = 0; group_is_anchored(group) && lane < used; lane++) {
        uint32_t *end = work->edges[group->edges[first + lane]].a_moves ? &ends->b[lane] : &ends->a[lane];
        uint32_t copy = group->first_copy + first + lane;
        work->velocities[copy] = work->free_velocities[copy] = work->velocities[*end / row_size];
        *end = copy * row_size;
    }
    for (uint32_t lane = used; lane < LANE_COUNT; lane++)
        ends->a[lane] = ends->b[lane] = group->spare_row * row_size;
    lane_pair masses = gather_ends(work->masses, ends);
    ends->inverse_mass_a = masses.a.x;
    ends->inverse_mass_b = masses.b.x;
    return (lane_vector){masses.a.y, masses.b.y};
}

#endif
