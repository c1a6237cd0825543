/* The ray kernel, compiled once for each simd_level. The file that includes this one must first define:
 *
 *   child_keys         a node's eight keys, in any form. A missed or used key is beyond every limit.
 *   child_keys_none    gives eight keys that are beyond every limit.
 *   child_keys_test    tests a node's boxes.
 *   child_keys_least   gives the nearest child's key.
 *   child_keys_use     marks a slot's key as used.
 *
 * One ray at a time is slow for two reasons: each step waits for memory, and no branch predictor can guess
 * whether a node, a circle or a polygon comes next. So a batch's rays advance by turns. A turn ends by
 * fetching the ray's next child and sorting the ray by that child's kind; then one loop serves all the rays
 * of a kind, with next to no branch in it, and the processor overlaps their turns.
 *
 * Children are visited nearest first, but never sorted: a ray's stack keeps each open node's child keys as
 * they are, and takes the least. Most nodes give a ray one or two. */
#ifndef WEFT_QUERY_TRACE_KERNEL_H
#define WEFT_QUERY_TRACE_KERNEL_H

#include "query/child_key.h"

/* A node with children that are still to be visited. */
typedef struct frame {
    child_keys keys;
    const tree_child *children;
    child_key least;
} frame;

enum { LANE_SIZE = 256 }; /* A power of two, which makes a lane quick to find from its index. */

/* One ray's progress. */
typedef union lane {
    struct {
        slabs slabs;
        frame *top;           /* The bottom frame leads to CHILD_END, and is within every limit. */
        child_key limit;      /* The greatest child key that is worth a visit. */
        child_key limit_mask; /* For the limit after a hit: 0 if any hit will do. */
        tree_child next;
        const trajectory *placement; /* The placement of the leaf that is to be tested next. */
        const proxy *closest;
        cpFloat alpha;
        facet facet; /* DESCRIBED if `sink`, and the point and normal in `hit`, are those of `closest`. */
        cpFloat sink;
        const weft_ray *ray;
        const weft_object *caller;
        weft_hit *hit;
        query_path path;
    };
    unsigned char room[LANE_SIZE];
} lane;

_Static_assert(sizeof(lane) == LANE_SIZE, "a lane fits its room");

#define DESCRIBED UINT32_MAX

enum {
    MOST_LANES = 32,
    FRAME_ROOM = 12288 / sizeof(frame), /* Scripts' stacks are small. Tall trees get fewer lanes. */
    FRAMES_BELOW_ROOT = 3,
};

_Static_assert(FRAME_ROOM > FRAMES_BELOW_ROOT + TREE_MAX_LEVEL, "any tree leaves room for a lane");

/* A bit for each lane. */
typedef uint32_t lane_set;

/* The two bits of each lane's next child_kind: the low one at its index, the high one 32 above. */
typedef uint64_t lane_kinds;

/* The frame, or the frame below if `least` is beyond the limit. Compilers would turn a comparison into a
 * branch. */
KERNEL_STEP frame *unless_spent(frame *f, child_key least, child_key limit) {
    return f + (((int64_t)limit - (int64_t)least) >> 63);
}

KERNEL_STEP tree_child take_next(lane *l, frame *f, child_key limit) {
    while (__builtin_expect(f->least > limit, 0))
        f--;
    unsigned slot = f->least & CHILD_KEY_SLOT;
    tree_child next = f->children[slot];
    child_keys_use(&f->keys, slot);
    child_key least = f->least = child_keys_least(&f->keys);
    l->top = unless_spent(f, least, limit);
    return next;
}

/* Three cache lines hold what a ray reads of a node, a circle or a box. */
KERNEL_STEP void fetch(tree_child child) {
    enum { STRIDE = 55 };
    static const uint8_t starts[CHILD_KINDS] = {
        [CHILD_NODE] = offsetof(tree_node, sides) + CACHE_LINE - 2 * STRIDE,
        [CHILD_CIRCLE] = offsetof(proxy, vertices) + sizeof(cpVect) - 2 * STRIDE - 1 - CHILD_CIRCLE,
        [CHILD_OUTLINE] = offsetof(proxy, vertices) + 3 * sizeof(cpVect) - 2 * STRIDE,
    };
    const unsigned char *start = child.tagged + starts[kind_of(child)];
    __builtin_prefetch(start);
    __builtin_prefetch(start + STRIDE);
    __builtin_prefetch(start + 2 * STRIDE);
}

KERNEL_STEP lane_kinds kind_bits(tree_child child) {
    static const lane_kinds spread[CHILD_KINDS] = {0, 1, (lane_kinds)1 << 32, ((lane_kinds)1 << 32) + 1};
    return spread[kind_of(child)];
}

KERNEL_STEP frame *open_node(lane *l, const tree_node *node) {
    frame *f = l->top + 1;
    child_keys_test(&f->keys, &l->slabs, node);
    child_key least = child_keys_least(&f->keys);
    f->children = node->children;
    f->least = least;
    return f;
}

KERNEL_STEP child_key limit_after_hit(const lane *l, cpFloat alpha) {
    return child_key_for(limit_at(alpha), CHILD_KEY_SLOT) & l->limit_mask;
}

/* The whole test, for what a fast test leaves open. */
static void offer(lane *l, const proxy *c) {
    path_hit s;
    if (!scope_admits(&l->ray->scope, l->caller, c) || !query_path_hit(&l->path, c, &s) || s.alpha > l->alpha)
        return;
    if (s.alpha == l->alpha && l->closest) {
        cpFloat sink = l->facet.from == DESCRIBED ? l->sink : 0;
        if (s.sink > sink || (s.sink == sink && !wins_tie(c, l->closest)))
            return;
    }
    l->limit = limit_after_hit(l, s.alpha);
    l->closest = c;
    l->alpha = s.alpha;
    l->sink = s.sink;
    l->facet.from = DESCRIBED;
    l->hit->point = s.point;
    l->hit->normal = s.normal;
}

/* Copies 8 bytes if mask is all ones, and not if it is 0. */
KERNEL_STEP void copy_masked(void *to, const void *from, uint64_t mask) {
    uint64_t old;
    uint64_t new;
    memcpy(&old, to, sizeof old);
    memcpy(&new, from, sizeof new);
    old ^= (old ^ new) & mask;
    memcpy(to, &old, sizeof old);
}

KERNEL_STEP void visit_leaf(lane *l, tree_child child, const trajectory *placement, child_kind kind) {
    const proxy *c = (const proxy *)(child.tagged - kind);
    const weft_scope *scope = &l->ray->scope;
    fast_hit g = {.unsure = true};
    if (!scope_may_bar(scope, l->caller, c))
        g = fast_hit_on(&l->path, c, placement, kind == CHILD_CIRCLE);
    if (g.passes_by)
        return;
    if (__builtin_expect(g.unsure || g.alpha == l->alpha, 0)) {
        offer(l, c);
        return;
    }
    weft_filter filter = scope_filter(scope);
    unsigned wins = g.crosses & (g.alpha < l->alpha) & ((filter.categories & ~c->filter.ignores) != 0) &
                    ((c->filter.categories & ~filter.ignores) != 0);
    /* A branch here would be wrong half the time, and find out late. */
    uint64_t mask = -(uint64_t)wins;
    l->limit ^= (l->limit ^ limit_after_hit(l, g.alpha)) & (child_key)mask;
    copy_masked(&l->closest, &c, mask);
    copy_masked(&l->alpha, &g.alpha, mask);
    copy_masked(&l->facet, &g.facet, mask);
}

KERNEL_STEP void push_only(frame *f, const tree_child *child, child_key least) {
    child_keys_none(&f->keys);
    f->children = child;
    f->least = least;
}

/* The starting point that all rays with the same ticks_ago share. */
typedef struct ray_start {
    int ticks_ago;
    unsigned frames; /* How many frames each ray may need. */
    tree_child first;
    unsigned later_count;
    const tree *later[2]; /* The other trees that have leaves. */
    bool any_moving;      /* The still tree holds no leaf that needs a placement. */
} ray_start;

static _Alignas(CHILD_KINDS) unsigned char no_child[sizeof(tree_node)]; /* Only its address is used. */
static const tree_child END = {no_child + CHILD_END};

KERNEL_STEP ray_start ray_start_of(const tracer *t, int ticks_ago) {
    const broadphase *view = &t->views[ticks_ago];
    const tree *trees[] = {&view->still, &view->moving, &view->awake};
    ray_start from = {ticks_ago, FRAMES_BELOW_ROOT, END, .any_moving = view->moving.root || view->awake.root};
    for (size_t i = 0; i < 3; i++) {
        if (!trees[i]->root)
            continue;
        if (FRAMES_BELOW_ROOT + trees[i]->level > from.frames)
            from.frames = FRAMES_BELOW_ROOT + trees[i]->level;
        if (kind_of(from.first) == CHILD_END)
            from.first = trees[i]->top;
        else
            from.later[from.later_count++] = trees[i];
    }
    return from;
}

/* The ray's hit is a miss from now until it is known to be otherwise. */
KERNEL_STEP void lane_begin(lane *l, frame *stack, const ray_start *from, const tracer *t,
                            const weft_ray *ray, ray_caller caller, weft_hit *hit) {
    query_path k = query_path_of(t, ray);
    l->slabs = slabs_of(&k, f32x4_of((float)k.radius));
    l->path = k;
    l->limit = child_key_for(limit_at(1), CHILD_KEY_SLOT);
    l->limit_mask = (child_key)caller.any - 1;
    l->placement = NULL;
    l->closest = NULL;
    l->alpha = 1;
    l->ray = ray;
    l->caller = caller.object;
    l->hit = hit;
    hit_miss(hit, ray->to, k.length);

    push_only(stack, &END, 0);
    for (unsigned i = 0; i < from->later_count; i++)
        push_only(++stack, &from->later[i]->top, child_key_for(EARLIEST_ALPHA, 0));
    l->top = stack;
    l->next = from->first;
}

/* For a lane that has found a hit. */
KERNEL_STEP void lane_finish(const lane *l) {
    weft_hit *hit = l->hit;
    if (!l->limit_mask) {
        /* For a ray that wants any hit, the shape that was found depends on the tree, so it is not
         * reported. */
        hit_miss(hit, l->ray->to, l->path.length);
        hit->hit = true;
        return;
    }
    if (l->facet.from != DESCRIBED) {
        path_hit s = hit_on_facet(&l->path, l->closest, l->facet, l->alpha);
        hit->point = s.point;
        hit->normal = s.normal;
    }
    hit_name(hit, l->closest);
    hit->alpha = l->alpha;
    hit->distance = l->alpha * l->path.length;
}

KERNEL_STEP size_t first_lane(lane_set set) {
    return (size_t)__builtin_ctzll(set);
}

KERNEL_STEP void visit_each(lane *lanes, lane_set due, child_kind kind) {
    for (; due; due &= due - 1) {
        lane *l = &lanes[first_lane(due)];
        if (kind == CHILD_NODE) {
            frame *f = open_node(l, as_node(l->next));
            l->top = unless_spent(f, f->least, l->limit);
        } else {
            visit_leaf(l, l->next, l->placement, kind);
        }
    }
}

/* The trajectory may be NULL. Its rotation lies in the second cache line. */
KERNEL_STEP void fetch_placement(const trajectory *t) {
    prefetch_lines(t, 2);
}

/* A moving leaf's motion is a second wait for memory, which starts only when the leaf has arrived. */
KERNEL_STEP void place_each(lane *lanes, lane_set due) {
    for (; due; due &= due - 1) {
        lane *l = &lanes[first_lane(due)];
        l->placement = placement_of(&l->path, as_leaf(l->next));
        fetch_placement(l->placement);
    }
}

/* A loop of its own, because the processor overlaps short turns better than long ones. */
KERNEL_STEP lane_kinds advance_each(lane *lanes, lane_set due) {
    lane_kinds kinds = 0;
    for (; due; due &= due - 1) {
        size_t index = first_lane(due);
        lane *l = &lanes[index];
        tree_child next = take_next(l, l->top, l->limit);
        l->next = next;
        fetch(next);
        kinds |= kind_bits(next) << index;
    }
    return kinds;
}

KERNEL_STEP void run_lanes(lane *lanes, lane_set active, lane_kinds kinds, bool any_moving) {
    for (;;) {
        lane_set low = (lane_set)kinds;
        lane_set high = (lane_set)(kinds >> 32);
        active &= ~(low & high);
        if (!active)
            return;
        lane_set nodes = active & ~(low | high);
        visit_each(lanes, nodes, CHILD_NODE);
        if (any_moving)
            place_each(lanes, low ^ high);
        kinds = advance_each(lanes, nodes);
        visit_each(lanes, low & ~high, CHILD_CIRCLE);
        visit_each(lanes, high & ~low, CHILD_OUTLINE);
        kinds |= advance_each(lanes, low ^ high);
    }
}

KERNEL_STEP void visit_held(lane *l, tree_child held) {
    if (kind_of(held) != CHILD_END)
        visit_leaf(l, held, l->placement, kind_of(held));
}

/* With no other ray to take a turn, the processor's guesses at branches are the only overlap to be had. */
static __attribute__((noinline)) void trace_alone(const tracer *t, const weft_ray *ray, ray_caller caller,
                                                  weft_hit *hit) {
    lane l;
    frame frames[1 + FRAMES_BELOW_ROOT + TREE_MAX_LEVEL];
    ray_start from = ray_start_of(t, ray->scope.ticks_ago);
    lane_begin(&l, frames + 1, &from, t, ray, caller, hit);
    tree_child child = l.next;
    tree_child held = END;
    for (;; fetch(child)) {
        if (kind_of(child) == CHILD_NODE) {
            frame *f = open_node(&l, as_node(child));
            if (f->least <= l.limit) {
                child = take_next(&l, f, l.limit);
                fetch(f->children[f->least & CHILD_KEY_SLOT]); /* The one after, or any if there is none. */
                continue;
            }
        } else if (kind_of(child) == CHILD_END) {
            break;
        } else if (as_leaf(child)->flags & PROXY_LOCAL) {
            /* The leaf's test waits for the next such leaf, while its motion comes from memory. */
            const trajectory *placement = placement_of(&l.path, as_leaf(child));
            fetch_placement(placement);
            visit_held(&l, held);
            held = child;
            l.placement = placement;
        } else {
            visit_leaf(&l, child, NULL, kind_of(child));
        }
        child = take_next(&l, l.top, l.limit);
    }
    visit_held(&l, held);
    if (l.closest)
        lane_finish(&l);
}

static __attribute__((noinline)) void trace_by_turns(const tracer *t, const weft_ray *rays,
                                                     const ray_caller *callers, weft_hit *hits,
                                                     size_t count) {
    lane lanes[MOST_LANES];
    frame frames[FRAME_ROOM];
    ray_start from = {.ticks_ago = -1};
    for (size_t first = 0; first < count;) {
        size_t frames_used = 1; /* A finished lane points below its stack. */
        unsigned used = 0;
        lane_kinds kinds = 0;
        bool any_moving = false;
        for (; used < MOST_LANES && first + used < count; used++) {
            const weft_ray *ray = &rays[first + used];
            if (ray->scope.ticks_ago != from.ticks_ago)
                from = ray_start_of(t, ray->scope.ticks_ago);
            frame *stack = frames + frames_used;
            frames_used += from.frames;
            if (frames_used > FRAME_ROOM)
                break;
            ray_caller caller = callers ? callers[first + used] : (ray_caller){0};
            lane_begin(&lanes[used], stack, &from, t, ray, caller, &hits[first + used]);
            kinds |= kind_bits(from.first) << used;
            any_moving |= from.any_moving;
        }
        run_lanes(lanes, (lane_set)(((uint64_t)1 << used) - 1), kinds, any_moving);
        lane_set with_hits = 0;
        for (unsigned i = used; i-- > 0;)
            with_hits = 2 * with_hits + (lanes[i].closest != NULL);
        for (; with_hits; with_hits &= with_hits - 1)
            lane_finish(&lanes[first_lane(with_hits)]);
        first += used;
    }
}

KERNEL_STEP void trace_batch(const tracer *t, const weft_ray *rays, const ray_caller *callers, weft_hit *hits,
                             size_t count) {
    if (count == 1)
        trace_alone(t, rays, callers ? *callers : (ray_caller){0}, hits);
    else
        trace_by_turns(t, rays, callers, hits, count);
}

#endif
