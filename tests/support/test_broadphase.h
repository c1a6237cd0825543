/* One broadphase for tests of tracing, with a list of its proxies and their figures beside it. */
#ifndef WEFT_TESTS_TEST_BROADPHASE_H
#define WEFT_TESTS_TEST_BROADPHASE_H

#include "bodies/moving_shape.h"
#include "figure.h"
#include "leaves.h"
#include "query/trace.h"

enum { MOST_PROPS = 2000, BROADPHASE_TICK = 1000 };
#define BROADPHASE_DT (1.0 / 60)

typedef struct prop {
    proxy *leaf;
    figure figure; /* Where the shape is at BROADPHASE_TICK. */
} prop;

typedef struct test_broadphase {
    heap heap;
    ledger book;
    broadphase view;
    tracer tracer;
    dice luck;
    size_t count;
    prop props[MOST_PROPS];
} test_broadphase;

static test_broadphase set;

static inline void broadphase_open(void) {
    open_counted_heap(&set.heap, &set.book);
    set.view = broadphase_empty(BROADPHASE_TICK);
    set.tracer = (tracer){&set.view, BROADPHASE_DT, TOLERANCE_IN_METERS, simd_best()};
    set.luck = (dice){7};
}

static inline void broadphase_clear(void) {
    broadphase_release(&set.heap, &set.view);
    while (set.count)
        proxy_release(&set.heap, set.props[--set.count].leaf);
}

static inline void broadphase_close(void) {
    broadphase_clear();
    close_counted_heap(&set.heap, &set.book);
}

static inline hull hull_of_figure(const figure *f) {
    return (hull){f->vertices, (uint32_t)f->count, f->radius};
}

static inline tree_entry entry_of_prop(const prop *p) {
    const trajectory *t = proxy_trajectory(&set.view.states, p->leaf);
    return (tree_entry){p->leaf, proxy_bounds(p->leaf, t, (instant){BROADPHASE_TICK, 0}, BROADPHASE_DT),
                        WEFT_FOREVER};
}

/* The shape has had this velocity for a second. Ids count from 1. */
static inline proxy *broadphase_add_moving(figure f, cpVect velocity) {
    figure before = figure_placed(f, cpvneg(velocity), 0);
    proxy *leaf = leaf_new(&set.heap, set.count + 1, hull_of_figure(&before));
    bool moving = !cpveql(velocity, cpvzero);
    if (moving && heap_ready(&set.heap)) {
        trajectory *t = &state_edit(&set.heap, &set.view.states, leaf->id)->trajectory;
        *t = trajectory_standing((weft_pose){cpvzero, 0}, (instant){BROADPHASE_TICK - 60, 0});
        t->velocity = velocity;
        leaf->flags = PROXY_LOCAL;
    }
    set.props[set.count] = (prop){leaf, f};
    tree_insert(&set.heap, moving ? &set.view.moving : &set.view.still,
                entry_of_prop(&set.props[set.count++]));
    return leaf;
}

static inline proxy *broadphase_add(figure f) {
    return broadphase_add_moving(f, cpvzero);
}

static inline bool same_hit(weft_hit a, weft_hit b) {
    return a.hit == b.hit && a.id == b.id && a.shape_index == b.shape_index && a.object == b.object &&
           a.alpha == b.alpha && a.distance == b.distance && cpveql(a.point, b.point) &&
           cpveql(a.normal, b.normal);
}

/* Fails the test unless every SIMD level, the search for any and the search for all agree. */
static inline weft_hit broadphase_trace(weft_ray ray) {
    weft_hit first = {0};
    size_t count =
        trace_shape_query(&set.tracer, &(shape_query){.kind = QUERY_RAY_ALL, .path = ray}, &first, 1);
    weft_hit hit = {0};
    tracer t = set.tracer;
    for (t.simd = 0; t.simd < SIMD_LEVEL_COUNT; t.simd++) {
        if (!simd_supported(t.simd))
            continue;
        trace_rays(&t, &ray, &(ray_caller){.any = true}, &hit, 1);
        assert_that(hit.hit == (count > 0));
        trace_rays(&t, &ray, NULL, &hit, 1);
        assert_that(count ? same_hit(hit, first) : !hit.hit && hit.alpha == 1 && cpveql(hit.point, ray.to));
    }
    return hit;
}

#endif
