/* Sorts the constraints into groups. Colouring is greedy, in the order of the arrays, and starts from nothing
 * in each tick: that costs a few nanoseconds a constraint, and leaves no state to fork or save. */
#include "solver/joint_setup.h"

#include <math.h>

/* A joint's pull swings its body back into line, like a spring whose stiffness is force * arm: the geometric
 * stiffness. Under a great load that is too fast for a substep, and the body would flutter. So the body's
 * moment is raised until (frequency * substep)^2 is at most this for each joint. */
#define MOST_SWING 0.5

enum { LOOK_AHEAD = 24 }; /* How many records ahead to prefetch. */

/* Returns the flags of both ends together. An edge is filled in where it lies: a copy of a record that has
 * just been written in parts would stall the processor. */
static inline unsigned set_ends(const solver_work *work, graph_edge *edge, uint32_t a, uint32_t b) {
    a = a < work->ground_row ? a : work->ground_row;
    b = b < work->ground_row ? b : work->ground_row;
    unsigned flags_a = work->body_flags[a], flags_b = work->body_flags[b];
    edge->a = a;
    edge->b = b;
    edge->a_moves = flags_a & BODY_MOVES;
    edge->b_moves = flags_b & BODY_MOVES;
    return flags_a | flags_b;
}

/* The least moment that a joint needs for each metre of its arm, by its force in the last tick. */
static inline cpFloat moment_for_load(const solver_work *work, uint32_t joint) {
    const solver_joint_state *state = &work->tick.joint_states[joint];
    return cpfmax(state->force, state->peak_force) * ((cpFloat)work->h * work->h / MOST_SWING);
}

static inline bool turns_too_easily(const solver_work *work, uint32_t row, cpVect anchor, cpFloat for_load) {
    cpFloat inverse_moment = work->masses[row][1], leverage = inverse_moment * cpvlengthsq(anchor);
    return (leverage > MOST_LEVERAGE * work->masses[row][0]) |
           (leverage * inverse_moment * (for_load * for_load) > 1);
}

static void raise_moment(solver_work *work, uint32_t row, cpVect anchor, cpFloat for_load) {
    if (!turns_too_easily(work, row, anchor, for_load))
        return;
    cpFloat for_leverage = cpvlengthsq(anchor) / (MOST_LEVERAGE * work->masses[row][0]);
    float inverse_moment = (float)(1 / cpfmax(for_leverage, for_load * cpvlength(anchor)));
    float kick = work->kicks[row][2] * (inverse_moment / work->masses[row][1]);
    work->velocities[row][2] += kick - work->kicks[row][2];
    work->free_velocities[row] = work->velocities[row];
    work->kicks[row][2] = kick;
    work->masses[row][1] = inverse_moment;
}

static void classify_joint(const solver_work *work, graph_edge *edge, uint32_t at) {
    const solver_joint *j = &work->tick.joints[at];
    unsigned flags = set_ends(work, edge, j->a, j->b), needs = flags & BODY_IS_DRIVEN ? NEEDS_MOVING_COPY : 0;
    if (!(flags & BODY_MOVES)) {
        edge->class_ = CLASS_NONE;
        edge->needs = NEEDS_CLEARING;
        return;
    }
    cpFloat for_load = moment_for_load(work, at);
    if (turns_too_easily(work, edge->a, j->anchor_a, for_load) ||
        turns_too_easily(work, edge->b, j->anchor_b, for_load))
        needs |= NEEDS_HEAVIER_MOMENT;
    edge->class_ = (uint8_t)(j->plain ? CLASS_PLAIN_HINGE : joint_class(j));
    edge->needs = (uint8_t)(j->plain ? needs : needs | joint_needs(j));
}

/* Point counts follow no pattern, so nothing here branches on one. */
static void classify_contact(const solver_work *work, graph_edge *edge, const solver_contact *c) {
    uint32_t points = c->point_count, skipped = points ? 0 : SOLVER_GROUND;
    unsigned flags = set_ends(work, edge, c->a | skipped, c->b | skipped);
    unsigned needs = flags & BODY_IS_DRIVEN ? NEEDS_MOVING_COPY : 0;
    uint32_t class_ = CLASS_FIXED_CONTACT + points - ((points == 1) & !(flags & BODY_TURNS));
    if ((c->elasticity + c->rolling_resistance + fabsf(c->surface_speed)) > 0 ||
        (work->tick.any_strength && c->strength > 0)) {
        class_ = CLASS_RICH_POINT_CONTACT + points - 1;
        needs |= c->elasticity > 0 && flags & BODY_MOVES ? NEEDS_BOUNCE : 0;
    }
    edge->class_ = (uint8_t)(flags & BODY_MOVES ? class_ : CLASS_NONE);
    edge->needs = (uint8_t)needs;
}

void graph_classify(void *context, uint32_t first, uint32_t end) {
    const solver_work *work = context;
    uint32_t at = first;
    for (; at < end && at < work->tick.joint_count; at++) {
        prefetch_lines(work->tick.joints + (at + LOOK_AHEAD < end ? at + LOOK_AHEAD : at), 1);
        classify_joint(work, &work->edges[at], at);
    }
    for (; at < end; at++) {
        prefetch_lines(contact_of_edge(work, at + LOOK_AHEAD < end ? at + LOOK_AHEAD : at), 2);
        classify_contact(work, &work->edges[at], contact_of_edge(work, at));
    }
}

static void meet_needs(solver_work *work, uint32_t at) {
    const graph_edge *edge = &work->edges[at];
    if (edge->needs & NEEDS_SPRING) {
        if (!(work->needs & NEEDS_SPRING))
            memset(work->spring_counts, 0, (work->ground_row + 1) * sizeof *work->spring_counts);
        work->spring_counts[edge->a]++;
        work->spring_counts[edge->b]++;
    }
    if (edge->needs & NEEDS_HEAVIER_MOMENT) {
        raise_moment(work, edge->a, work->tick.joints[at].anchor_a, moment_for_load(work, at));
        raise_moment(work, edge->b, work->tick.joints[at].anchor_b, moment_for_load(work, at));
    }
    work->needs |= edge->needs;
}

/* A body's word has a bit for each free colour that it is in, and above those one for each anchored colour.
 */
static uint32_t take_color(uint32_t *taken, const graph_edge *edge) {
    const uint32_t free_bits = (1U << FREE_COLORS) - 1;
    if (edge->a_moves && edge->b_moves) {
        uint32_t open = ~(taken[edge->a] | taken[edge->b]) & free_bits, bit = open & -open;
        taken[edge->a] |= bit;
        taken[edge->b] |= bit;
        return open ? (uint32_t)__builtin_ctz(open) + 1 : FREE_OVERFLOW;
    }
    uint32_t *word = &taken[edge->a_moves ? edge->a : edge->b], open = ~*word & ~free_bits;
    *word |= open & -open;
    return open ? (uint32_t)__builtin_ctz(open) + 2 : ANCHORED_OVERFLOW;
}

static size_t group_bytes(const constraint_group *group) {
    size_t bytes =
        (group->end_bundle - group->first_bundle) * group->kernel->classes[group->class_].bundle_size;
    return (bytes + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
}

static size_t lay_out_groups(solver_work *work, uint32_t counts[COLOR_COUNT][CLASS_COUNT]) {
    size_t bytes = 0;
    uint32_t bundle = 0, row = work->ground_row + 1;
    for (uint32_t color = 0; color < COLOR_COUNT; color++) {
        color_range range = {bundle, bundle, color == FREE_OVERFLOW || color == ANCHORED_OVERFLOW};
        const solver_kernel *kernel = range.overflow ? &solver_kernel_scalar : work->kernel;
        for (constraint_class class_ = 0; class_ < CLASS_COUNT; class_++) {
            uint32_t count = counts[color][class_];
            if (!count)
                continue;
            constraint_group *group = &work->groups[work->group_count++];
            *group = (constraint_group){.kernel = kernel,
                                        .count = count,
                                        .first_bundle = bundle,
                                        .end_bundle = bundle + (count - 1) / kernel->width + 1,
                                        .first_copy = row,
                                        .class_ = class_,
                                        .color = color};
            row += group_is_anchored(group) ? count : 0;
            bundle = range.end_bundle = group->end_bundle;
            bytes += group_bytes(group);
        }
        if (range.end_bundle > range.first_bundle)
            work->colors[work->color_count++] = range;
    }
    work->moving_rows = work->needs & NEEDS_MOVING_COPY ? row : work->ground_row;
    for (uint32_t i = 0; i < work->group_count; i++)
        work->groups[i].spare_row = row++;
    work->row_count = row;
    return bytes;
}

size_t graph_color(solver_work *work) {
    uint32_t counts[COLOR_COUNT][CLASS_COUNT] = {0}, *taken = work->colors_taken;
    memset(taken, 0, work->ground_row * sizeof *taken);
    const graph_edge *edges = work->edges;
    uint16_t *groups = work->edge_groups;
    unsigned settled = 0; /* Needs that are met already, whatever further edges have them. */
    for (uint32_t at = 0, end = work->edge_count; at < end; at++) {
        const graph_edge *edge = &edges[at];
        if (edge->needs & ~settled) {
            meet_needs(work, at);
            settled = work->needs & ~(unsigned)(NEEDS_SPRING | NEEDS_HEAVIER_MOMENT);
        }
        if (edge->class_ == CLASS_NONE) {
            groups[at] = MAX_GROUPS;
            continue;
        }
        uint32_t color = take_color(taken, edge);
        if (color == FREE_OVERFLOW) {
            work->body_flags[edge->a] |= BODY_OVERFLOWS;
            work->body_flags[edge->b] |= BODY_OVERFLOWS;
        }
        groups[at] = (uint16_t)(color * CLASS_COUNT + edge->class_);
        counts[color][edge->class_]++;
    }
    return lay_out_groups(work, counts);
}

void graph_place(solver_work *work, unsigned char *bundles) {
    uint32_t *next[MAX_GROUPS], *edges = work->sorted_edges;
    for (uint32_t i = 0; i < work->group_count; i++) {
        constraint_group *group = &work->groups[i];
        group->bundles = bundles;
        group->edges = next[group->color * CLASS_COUNT + group->class_] = edges;
        bundles += group_bytes(group);
        edges += group->count;
    }
    const uint16_t *groups = work->edge_groups;
    for (uint32_t at = 0, end = work->edge_count; at < end; at++)
        if (groups[at] != MAX_GROUPS)
            *next[groups[at]]++ = at;
}
