/* One scenery for tests of tracing, with a list of its colliders and their figures beside it. */
#ifndef WEFT_TESTS_SCENERY_H
#define WEFT_TESTS_SCENERY_H

#include "figure.h"
#include "leaves.h"
#include "query/trace.h"

enum { MOST_PROPS = 2000, SCENERY_TICK = 1000 };
#define SCENERY_DT (1.0 / 60)

typedef struct prop {
    collider *leaf;
    figure figure; /* Where it is at SCENERY_TICK. */
} prop;

typedef struct test_scenery {
    heap heap;
    ledger book;
    scenery view;
    tracer tracer;
    dice luck;
    size_t count;
    prop props[MOST_PROPS];
} test_scenery;

static test_scenery set;

static inline void scenery_open(void) {
    open_counted_heap(&set.heap, &set.book);
    set.view = (scenery){.tick = SCENERY_TICK};
    set.tracer = (tracer){&set.view, SCENERY_DT, TOLERANCE_IN_METERS, simd_best()};
    set.luck = (dice){7};
}

static inline void scenery_clear(void) {
    tree_release(&set.heap, &set.view.still);
    tree_release(&set.heap, &set.view.moving);
    while (set.count)
        collider_release(&set.heap, set.props[--set.count].leaf);
}

static inline void scenery_close(void) {
    scenery_clear();
    close_counted_heap(&set.heap, &set.book);
}

static inline hull hull_of_figure(const figure *f) {
    return (hull){f->vertices, (uint32_t)f->count, f->radius};
}

static inline tree_entry entry_of_prop(const prop *p) {
    cpVect shift = collider_shift(p->leaf, (moment){SCENERY_TICK, 0}, SCENERY_DT);
    return (tree_entry){p->leaf, cpBBOffset(hull_bounds(collider_hull(p->leaf)), shift), WEFT_FOREVER};
}

/* It has had this velocity for a second. Ids count from 1. */
static inline collider *scenery_add_moving(figure f, cpVect velocity) {
    figure before = figure_placed(f, cpvneg(velocity), 0);
    collider *leaf = leaf_new(&set.heap, set.count + 1, hull_of_figure(&before));
    bool moving = !cpveql(velocity, cpvzero);
    leaf->flags = moving ? COLLIDER_MOVING : 0;
    leaf->velocity = velocity;
    leaf->start = (moment){SCENERY_TICK - 60, 0};
    set.props[set.count] = (prop){leaf, f};
    tree_insert(&set.heap, moving ? &set.view.moving : &set.view.still,
                entry_of_prop(&set.props[set.count++]));
    return leaf;
}

static inline collider *scenery_add(figure f) {
    return scenery_add_moving(f, cpvzero);
}

static inline bool same_hit(weft_hit a, weft_hit b) {
    return a.hit == b.hit && a.id == b.id && a.shape_index == b.shape_index && a.object == b.object &&
           a.alpha == b.alpha && a.distance == b.distance && cpveql(a.point, b.point) &&
           cpveql(a.normal, b.normal);
}

/* Fails the test unless every SIMD level, the search for any and the search for all agree. */
static inline weft_hit scenery_trace(weft_ray ray) {
    weft_hit first = {0};
    size_t count = trace_probe(&set.tracer, &(probe){.kind = PROBE_RAY_ALL, .path = ray}, &first, 1);
    weft_hit hit = {0};
    tracer t = set.tracer;
    for (t.simd = 0; t.simd < SIMD_LEVEL_COUNT; t.simd++) {
        if (!simd_supported(t.simd))
            continue;
        trace_rays(&t, &ray, &(ray_asker){.any = true}, &hit, 1);
        assert_that(hit.hit == (count > 0));
        trace_rays(&t, &ray, NULL, &hit, 1);
        assert_that(count ? same_hit(hit, first) : !hit.hit && hit.alpha == 1 && cpveql(hit.point, ray.to));
    }
    return hit;
}

#endif
