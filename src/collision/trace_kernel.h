/* The ray kernel, compiled once for each simd_level. Whoever includes it first defines:
 *
 *   push_crossed  tests a node's boxes and pushes their tickets, the nearest on top. It may write 8.
 *   drop_useless  pops the tickets that are beyond the limit. It may read 8 below the top.
 *   vertex_sides  gives what sides_of does.
 *
 * One ray at a time is slow for two reasons: each step waits for memory, and no branch predictor can guess
 * whether a node, a circle or a polygon comes next. So a batch's rays advance by turns. A turn ends by
 * fetching the ray's next child and sorting the ray by that child's kind; then one loop serves all the rays
 * of a kind, with next to no branch in it, and the processor overlaps their turns. */
#ifndef WEFT_COLLISION_TRACE_KERNEL_H
#define WEFT_COLLISION_TRACE_KERNEL_H

#include "collision/trace_lane.h"

#define KERNEL_STEP static inline __attribute__((always_inline))

enum {
    MOST_LANES = 24,
    TICKET_ROOM = 2048, /* These two suit every lane up to level 9, and at least two lanes at any level. */
    PARENT_ROOM = 256,
};

/* A bit for each lane. */
typedef uint32_t lane_set;

/* The two bits of each waiting lane's child_kind: the low one at its index, the high one 32 above. */
typedef uint64_t lane_kinds;

KERNEL_STEP lane_kinds advance(lane *l, ticket *top, unsigned index) {
    static const lane_kinds spread[CHILD_KINDS] = {0, 1, (lane_kinds)1 << 32, ((lane_kinds)1 << 32) + 1};
    uint32_t place = (uint32_t)top[-1] & TICKET_PLACE_MASK;
    l->top = top - 1;
    l->depth = place >> TICKET_SLOT_BITS;
    tree_child next = l->next = l->parents[l->depth][place % TREE_WIDTH];
    /* These lines hold what a ray reads of a node, and as it happens of a collider too. */
    __builtin_prefetch(next.tagged + 96);
    __builtin_prefetch(next.tagged + 156);
    __builtin_prefetch(next.tagged + 204);
    return spread[kind_of(next)] << index;
}

KERNEL_STEP ticket *visit_node(lane *l) {
    const tree_node *node = as_node(l->next);
    uint32_t depth = l->depth + 1;
    l->parents[depth] = node->children;
    return push_crossed(&l->slabs, node, depth << TICKET_SLOT_BITS, drop_useless(&l->slabs, l->top));
}

static void offer(lane *l, const collider *c) {
    strike s;
    if (!screen_admits(&l->screen, c) || !course_strike(&l->course, c, &s) || s.alpha > l->best.alpha)
        return;
    if (s.alpha == l->best.alpha && l->leader) {
        cpFloat sink = l->described ? l->best.sink : 0;
        if (s.sink > sink || (s.sink == sink && !wins_tie(c, l->leader)))
            return;
    }
    l->best = s;
    l->leader = c;
    l->described = true;
}

KERNEL_STEP ticket *visit_leaf(lane *l, child_kind kind) {
    const collider *c = (const collider *)(l->next.tagged - kind);
    const course *k = &l->course;
    glance g = {.unsure = true};
    cpVect from = k->from;
    if (c->flags & COLLIDER_MOVING)
        from = cpvsub(from, course_shift(k, c));
    if (kind == CHILD_CIRCLE && can_glance(k, c))
        g = glance_at_circle(k, from, c);
    else if (kind == CHILD_OUTLINE && can_glance_at_outline(k, c))
        g = glance_at_outline(k, from, c, vertex_sides(c, from, k->step, k->blur * k->length));

    if (__builtin_expect(g.unsure || g.alpha == l->best.alpha, 0)) {
        offer(l, c);
    } else if (g.crosses & (g.alpha < l->best.alpha) & screen_admits(&l->screen, c)) {
        l->best.alpha = g.alpha;
        l->facet = g.facet;
        l->leader = c;
        l->described = false;
    }
    l->slabs.limit = l->any && l->leader ? 0 : limit_at(l->best.alpha);
    return drop_useless(&l->slabs, l->top);
}

KERNEL_STEP void lane_begin(lane *l, const tracer *t, const weft_ray *ray, ray_asker asker) {
    static _Alignas(CHILD_KINDS) unsigned char nothing[sizeof(tree_node)];
    const scenery *view = &t->views[ray->scope.ticks_ago];
    course_begin(&l->course, t, ray);
    slabs_begin(&l->slabs, &l->course, quad_of((float)ray->radius));
    l->screen = screen_of(&ray->scope, asker.object);
    l->any = asker.any;
    l->leader = NULL;
    l->best.alpha = 1;
    l->parents[0] = l->roots;
    l->roots[0] = (tree_child){nothing + CHILD_END};
    l->roots[1] = node_child(view->moving.root);
    l->roots[2] = node_child(view->still.root);
    memset(l->top, 0, TREE_WIDTH * sizeof(ticket));
    l->top += TREE_WIDTH;
    if (view->moving.root)
        *l->top++ = 1;
    if (view->still.root)
        *l->top++ = 2;
}

KERNEL_STEP void lane_finish(lane *l, const weft_ray *ray, weft_hit *hit) {
    if (!l->leader || l->any) {
        /* Which shape ended the search for any depends on the tree, so it is not told. */
        hit_miss(hit, ray->to, l->course.length);
        hit->hit = l->leader != NULL;
        return;
    }
    if (!l->described)
        describe_strike(&l->course, l->leader, l->facet, &l->best);
    hit_name(hit, l->leader);
    hit->point = l->best.point;
    hit->normal = l->best.normal;
    hit->alpha = l->best.alpha;
    hit->distance = l->best.alpha * l->course.length;
}

KERNEL_STEP lane_kinds take_turns(lane *lanes, lane_set due, child_kind kind) {
    lane_kinds kinds = 0;
    for (; due; due &= due - 1) {
        unsigned index = lowest_bit(due);
        lane *l = &lanes[index];
        kinds |= advance(l, kind == CHILD_NODE ? visit_node(l) : visit_leaf(l, kind), index);
    }
    return kinds;
}

KERNEL_STEP void run_lanes(lane *lanes, unsigned count) {
    lane_set all = (1U << count) - 1;
    lane_kinds kinds = 0;
    for (unsigned i = 0; i < count; i++)
        kinds |= advance(&lanes[i], lanes[i].top, i);
    for (;;) {
        lane_set low = (lane_set)kinds;
        lane_set high = (lane_set)(kinds >> 32);
        lane_set ended = low & high;
        if (ended == all)
            return;
        kinds = ended | (lane_kinds)ended << 32;
        kinds |= take_turns(lanes, all & ~(low | high), CHILD_NODE);
        kinds |= take_turns(lanes, low & ~high, CHILD_CIRCLE);
        kinds |= take_turns(lanes, high & ~low, CHILD_OUTLINE);
    }
}

KERNEL_STEP void trace_by_turns(const tracer *t, const weft_ray *rays, const ray_asker *askers,
                                weft_hit *hits, size_t count) {
    lane lanes[MOST_LANES];
    ticket tickets[TICKET_ROOM];
    const tree_child *parents[PARENT_ROOM];
    for (size_t first = 0; first < count;) {
        size_t tickets_used = 0;
        size_t parents_used = 0;
        unsigned used = 0;
        for (; used < MOST_LANES && first + used < count; used++) {
            const weft_ray *ray = &rays[first + used];
            const scenery *view = &t->views[ray->scope.ticks_ago];
            size_t depth = view->still.level > view->moving.level ? view->still.level : view->moving.level;
            lanes[used].top = tickets + tickets_used;
            lanes[used].parents = parents + parents_used;
            tickets_used += TREE_WIDTH + 2 + (TREE_WIDTH - 1) * depth;
            parents_used += depth + 1;
            if (tickets_used > TICKET_ROOM || parents_used > PARENT_ROOM)
                break;
            lane_begin(&lanes[used], t, ray, askers ? askers[first + used] : (ray_asker){0});
        }
        run_lanes(lanes, used);
        for (unsigned i = 0; i < used; i++)
            lane_finish(&lanes[i], &rays[first + i], &hits[first + i]);
        first += used;
    }
}

#endif
