/* The queries other than first hits of rays. Their time goes to the exact tests, so they share one plain walk
 * of the trees: nearest box first, until the boxes left are beyond a limit. */
#include "bodies/moving_shape.h"
#include "geometry/impact.h"
#include "query/slabs.h"

#include <float.h>

typedef struct search {
    const shape_query *query;
    query_path path;
    slabs slabs;
    float limit; /* An alpha for paths, and a squared distance from the area for the others. */
    f32x4 area;  /* As limits on a box's sides. */
    bool is_path, only_first;

    /* The best hits so far, as a binary heap with the worst on top. Along a path, `distance` holds the hit's
     * sink. */
    weft_hit *hits;
    size_t capacity, found;
} search;

static bool hit_before(const void *first, const void *second) {
    const weft_hit *a = first;
    const weft_hit *b = second;
    if (a->alpha != b->alpha)
        return a->alpha < b->alpha;
    if (a->distance != b->distance)
        return a->distance < b->distance;
    return a->id != b->id ? a->id < b->id : a->shape_index < b->shape_index;
}

static void keep(search *s, weft_hit hit) {
    const item_order order = {sizeof hit, hit_before};
    size_t earlier_hits = s->found++;
    if (earlier_hits < s->capacity)
        binary_heap_push(order, s->hits, earlier_hits, &hit);
    else if (s->capacity && hit_before(&hit, &s->hits[0]))
        binary_heap_sift_down(order, s->hits, s->capacity, 0, &hit);
}

static float limit_within(cpFloat distance) {
    return distance < 1e18 ? limit_at(distance > 0 ? distance * distance * (cpFloat)(1 + ALPHA_SLACK) : 0)
                           : FLT_MAX;
}

static bool test_path(const search *s, const proxy *c, weft_hit *hit) {
    path_hit met;
    if (!query_path_hit(&s->path, c, &met))
        return false;
    *hit = (weft_hit){.point = met.point, .normal = met.normal, .alpha = met.alpha, .distance = met.sink};
    return true;
}

static bool test_place(const search *s, const proxy *c, weft_hit *hit) {
    hull_room room;
    moving_shape target = moving_shape_in(&s->path.view->states, c, &room);
    cpVect shift = position_in_view(&s->path, target.trajectory);
    cpVect from = cpvsub(s->query->path.from, shift);
    separation between = {0};
    if (s->query->kind == QUERY_OVERLAP) {
        between = hull_distance(s->query->shape, from, target.hull);
        if (between.distance >= -s->path.tracer->tolerance)
            return false;
    }
    separation from_point = hull_distance((hull){&from, 1, 0}, cpvzero, target.hull);
    if (s->query->kind == QUERY_NEAREST) {
        between = from_point;
        if (between.distance > s->query->path.radius)
            return false;
    }
    *hit = (weft_hit){
        .point = cpvadd(between.point, shift), .normal = between.normal, .distance = from_point.distance};
    return true;
}

static __attribute__((noinline)) void visit_leaf(search *s, const proxy *c) {
    weft_hit hit;
    if (!scope_admits(&s->query->path.scope, s->query->caller, c) ||
        !(s->is_path ? test_path(s, c, &hit) : test_place(s, c, &hit)))
        return;
    hit_name(&hit, c);
    keep(s, hit);
    if (s->only_first)
        s->limit = s->is_path ? limit_at(s->hits[0].alpha) : limit_within(s->hits[0].distance);
}

static f32x4 squared_distances(f32x4 area, const tree_node *node, int half) {
    f32x4 squares = f32x4_of(0);
    for (int axis = 0; axis < 2; axis++) {
        f32x4 apart = f32x4_max(node->side_lanes[axis][half] - area[axis],
                                node->side_lanes[axis + 2][half] - area[axis + 2]);
        apart = f32x4_max(apart, f32x4_of(0));
        squares += apart * apart;
    }
    return squares;
}

static void visit_node(search *s, const tree_node *node) {
    union {
        f32x4 halves[2];
        float each[TREE_WIDTH];
    } keys;
    for (int half = 0; half < 2; half++)
        keys.halves[half] =
            s->is_path ? entry_alphas(&s->slabs, node, half) : squared_distances(s->area, node, half);
    unsigned slots = f32x4_bits(keys.halves[0] <= s->limit, keys.halves[1] <= s->limit);
    while (slots) {
        unsigned slot = lowest_bit(slots);
        for (unsigned rest = slots & (slots - 1); rest && s->only_first; rest &= rest - 1)
            slot = keys.each[lowest_bit(rest)] < keys.each[slot] ? lowest_bit(rest) : slot;
        if (keys.each[slot] > s->limit && s->only_first)
            return;
        slots ^= 1U << slot;
        tree_child child = node->children[slot];
        if (kind_of(child) == CHILD_NODE)
            visit_node(s, as_node(child));
        else
            visit_leaf(s, as_leaf(child));
    }
}

static void search_begin(search *s, const tracer *t, const shape_query *p) {
    weft_ray path = p->path;
    if (!s->is_path)
        path.to = path.from;
    s->path = query_path_of(t, &path);
    f32x4 extents = f32x4_of(p->kind == QUERY_RAY_ALL ? (float)path.radius : 0);
    if (p->kind == QUERY_CAST || p->kind == QUERY_OVERLAP) {
        s->path.shape = &p->shape;
        extents = box_limits(hull_bounds(p->shape));
    }
    s->slabs = slabs_of(&s->path, extents);
    s->area = start_limits(&s->path, extents);
    s->limit = s->is_path ? limit_at(1) : limit_within(p->kind == QUERY_NEAREST ? path.radius : 0);
}

size_t trace_shape_query(const tracer *t, const shape_query *p, weft_hit *hits, size_t capacity) {
    weft_hit first;
    search s = {.query = p, .hits = hits, .capacity = capacity};
    s.is_path = p->kind == QUERY_RAY_ALL || p->kind == QUERY_CAST;
    s.only_first = p->kind == QUERY_CAST || p->kind == QUERY_NEAREST;
    if (s.only_first) {
        s.hits = capacity ? hits : &first;
        s.capacity = 1;
    }
    search_begin(&s, t, p);
    const broadphase *view = &t->views[p->path.scope.ticks_ago];
    if (view->still.root)
        visit_node(&s, view->still.root);
    if (view->moving.root)
        visit_node(&s, view->moving.root);
    if (view->awake.root)
        visit_node(&s, view->awake.root);

    size_t stored = s.found < s.capacity ? s.found : s.capacity;
    sort_items(s.hits, stored, hit_before);
    for (size_t i = 0; i < stored && s.is_path; i++)
        s.hits[i].distance = s.hits[i].alpha * s.path.length;
    if (s.only_first && !stored)
        hit_miss(s.hits, s.is_path ? p->path.to : p->path.from, s.path.length);
    return s.only_first ? stored : s.found;
}
