/* Queries through the trees, against a test of every proxy. */
#include "broadphase/tree_node.h"
#include "geometry/impact.h"
#include "query/query_path.h"
#include "suite.h"
#include "support/test_broadphase.h"
#include "support/validate_tree.h"

enum { RAYS = 420, OWNERS = 5 };

typedef struct layout {
    cpVect centre;
    bool on_grid; /* Whole numbers everywhere, so ties and grazes abound. */
} layout;

static const layout LAYOUTS[] = {{{0, 0}, false},     {{0, 0}, true},          {{1e7, -1e7}, false},
                                 {{-1e7, 1e7}, true}, {{-9e11, -9e11}, false}, {{9e11, 0}, true}};

static uint64_t owners[OWNERS];

static void *any_owner(void) {
    return &owners[dice_below(&set.luck, OWNERS)];
}

static cpVect any_point(layout where, cpFloat reach) {
    cpVect point = dice_point(&set.luck, reach);
    return cpvadd(where.centre, where.on_grid ? cpv(round(point.x), round(point.y)) : point);
}

static weft_filter any_filter(void) {
    cpGroup group = (cpGroup)dice_below(&set.luck, 4);
    cpBitmask categories = (cpBitmask)dice_below(&set.luck, 8);
    return (weft_filter){group, categories, (cpBitmask)dice_below(&set.luck, 4)};
}

static void furnish(layout where) {
    static const figure on_grid[] = {
        {4, 0, {{0, 0}, {1, 0}, {1, 1}, {0, 1}}}, {2, 0, {{0, 0}, {2, 2}}}, {1, 1}};
    for (int i = 0; i < 500; i++) {
        figure f = where.on_grid ? on_grid[i % 3] : figure_any(&set.luck, 1.5);
        f = figure_placed(f, any_point(where, where.on_grid ? 20 : 50), 0);
        proxy *c = broadphase_add_moving(f, i % 4 ? cpvzero : cpv(3, -2));
        trajectory motion = *proxy_trajectory(&set.view.states, c);
        c->id = (uint64_t)dice_below(&set.luck, 50);
        if ((c->flags & PROXY_LOCAL) && heap_ready(&set.heap))
            state_edit(&set.heap, &set.view.states, c->id)->trajectory = motion;
        c->shape_index = 500 - i;
        c->filter = any_filter();
        c->filter.categories |= !c->filter.categories;
        c->owner.object = any_owner();
        c->one_way = cpv(0, 1);
        for (unsigned flag = PROXY_SENSOR; flag <= PROXY_HOST; flag *= 2) {
            if (dice_one_in(&set.luck, 8))
                c->flags |= (uint8_t)flag;
        }
    }
}

static weft_ray any_ray(layout where) {
    weft_ray ray = {.from = any_point(where, 40)};
    static const cpFloat lengths[] = {0, 2, 30, 30, 300, 1e10};
    ray.to = any_point((layout){ray.from, where.on_grid}, lengths[dice_below(&set.luck, COUNT_OF(lengths))]);
    if (dice_one_in(&set.luck, 5))
        ray.to.y = ray.from.y;
    if (dice_one_in(&set.luck, 4))
        ray.to.x = ray.from.x;
    if (dice_one_in(&set.luck, 8))
        ray = (weft_ray){.from = ray.to, .to = ray.from};
    ray.radius = dice_one_in(&set.luck, 4) ? 0.5 : 0;
    if (dice_one_in(&set.luck, 2)) {
        ray.scope.filter = any_filter();
        ray.scope.ignore = any_owner();
        ray.scope.ignore_body = any_owner();
        ray.scope.sensors = dice_one_in(&set.luck, 2);
    }
    return ray;
}

static bool in_scope(const shape_query *p, const proxy *c) {
    weft_scope scope = p->path.scope;
    scope.filter.categories = scope.filter.categories ? scope.filter.categories : CP_ALL_CATEGORIES;
    return filters_meet(scope.filter, c->filter) && (scope.sensors || !(c->flags & PROXY_SENSOR)) &&
           c->owner.object != p->caller && c->owner.object != scope.ignore &&
           c->owner.host_body != scope.ignore_body;
}

typedef struct answer {
    weft_hit hit;
    cpFloat sink;
} answer;

static int compare_answers(const void *first, const void *second) {
    const answer *both[] = {first, second};
    cpFloat keys[2][5];
    for (int i = 0; i < 2; i++) {
        weft_hit hit = both[i]->hit;
        memcpy(keys[i], (cpFloat[]){hit.alpha, both[i]->sink, hit.distance, (cpFloat)hit.id, hit.shape_index},
               sizeof keys[i]);
    }
    for (int key = 0; key < 5; key++) {
        if (keys[0][key] != keys[1][key])
            return keys[0][key] < keys[1][key] ? -1 : 1;
    }
    return 0;
}

static bool answer_for(const shape_query *p, const proxy *c, answer *out) {
    query_path k = query_path_of(&set.tracer, &p->path);
    if (p->kind == QUERY_RAY_ALL || p->kind == QUERY_CAST) {
        k.shape = p->kind == QUERY_CAST ? &p->shape : NULL;
        path_hit s;
        if (!query_path_hit(&k, c, &s))
            return false;
        *out = (answer){
            {.point = s.point, .normal = s.normal, .alpha = s.alpha, .distance = s.alpha * k.length}, s.sink};
        return true;
    }
    cpVect shift = trajectory_position(proxy_trajectory(&set.view.states, c), (instant){BROADPHASE_TICK, 0},
                                       BROADPHASE_DT);
    cpVect from = cpvsub(p->path.from, shift);
    separation from_point = hull_distance((hull){&from, 1, 0}, cpvzero, proxy_hull(c));
    separation g = p->kind == QUERY_NEAREST ? from_point : hull_distance(p->shape, from, proxy_hull(c));
    *out = (answer){{.point = cpvadd(g.point, shift), .normal = g.normal, .distance = from_point.distance}};
    return p->kind == QUERY_NEAREST ? g.distance <= p->path.radius : g.distance < -TOLERANCE_IN_METERS;
}

static answer answers[MOST_PROPS];

static size_t ask_every_proxy(const shape_query *p) {
    size_t count = 0;
    for (size_t i = 0; i < set.count; i++) {
        const proxy *c = set.props[i].leaf;
        if (in_scope(p, c) && answer_for(p, c, &answers[count]))
            hit_name(&answers[count++].hit, c);
    }
    qsort(answers, count, sizeof *answers, compare_answers);
    return count;
}

/* The moving tree, since it may hold any leaf. */
static void rebuild_as_one_tree(void) {
    static tree_entry entries[MOST_PROPS];
    for (size_t i = 0; i < set.count; i++)
        entries[i] = entry_of_prop(&set.props[i]);
    tree_release(&set.heap, &set.view.still);
    tree_release(&set.heap, &set.view.moving);
    ck_assert(tree_insert_many(&set.heap, &set.view.moving, entries, set.count));
}

static weft_ray rays[RAYS];
static ray_caller callers[RAYS];
static weft_hit expected[RAYS];

static void check_every_level_and_batch(void) {
    static const size_t batches[] = {1, 3, 20, RAYS};
    static weft_hit hits[RAYS];
    tracer t = set.tracer;
    for (t.simd = 0; t.simd < SIMD_LEVEL_COUNT; t.simd++) {
        for (size_t b = 0; b < COUNT_OF(batches) && simd_supported(t.simd); b++) {
            memset(hits, 0, sizeof hits);
            for (size_t i = 0; i < RAYS; i += batches[b])
                trace_rays(&t, rays + i, callers + i, hits + i, batches[b]);
            for (size_t i = 0; i < RAYS; i++) {
                assert_that(hits[i].hit == expected[i].hit);
                assert_that(!hits[i].hit || callers[i].any || same_hit(hits[i], expected[i]));
            }
        }
    }
}

static void prepare_rays(layout where) {
    size_t hit_count = 0;
    for (size_t i = 0; i < RAYS; i++) {
        rays[i] = any_ray(where);
        callers[i] = (ray_caller){i % 3 ? NULL : any_owner(), i % 7 == 0};
        bool hit = ask_every_proxy(&(shape_query){QUERY_RAY_ALL, rays[i], .caller = callers[i].object});
        expected[i] = hit ? answers[0].hit : (weft_hit){0};
        hit_count += hit;
    }
    ck_assert(hit_count > RAYS / 10 && hit_count < RAYS - RAYS / 10);
}

START_TEST(rays_give_the_same_bits_for_any_level_batch_and_tree) {
    furnish(LAYOUTS[_i]);
    prepare_rays(LAYOUTS[_i]);
    check_every_level_and_batch();
    rebuild_as_one_tree();
    check_every_level_and_batch();
}
END_TEST

/* By hand, since no order of edits comes near it. */
START_TEST(the_tallest_tree_can_be_traced) {
    tree *t = &set.view.still;
    for (unsigned level = 1; level <= TREE_MAX_LEVEL; level++) {
        ck_assert(heap_ready(&set.heap));
        tree_node *node = node_new(&set.heap);
        for (unsigned slot = t->root != NULL; slot < TREE_WIDTH; slot++) {
            cpVect centre = dice_point(&set.luck, 1);
            prop *p = &set.props[set.count++];
            p->leaf = leaf_new(&set.heap, set.count, (hull){&centre, 1, 20 + 0.1 * (TREE_MAX_LEVEL - level)});
            p->leaf->owner.object = any_owner();
            p->leaf->count.refs++;
            slot_fill(node, slot, entry_item(entry_of_prop(p)));
        }
        if (t->root)
            slot_fill(node, 0, node_item(t->root, t->level));
        *t = (tree){.root = node, .count = set.count, .level = level};
    }
    ck_assert_pstr_eq(tree_validate(t, BROADPHASE_TICK), NULL);
    prepare_rays(LAYOUTS[0]);
    check_every_level_and_batch();
}
END_TEST

START_TEST(probes_find_what_a_test_of_every_proxy_does) {
    static weft_hit hits[MOST_PROPS];
    static const size_t capacities[] = {0, 1, 2, 7, MOST_PROPS};
    furnish(LAYOUTS[_i]);
    size_t total = 0;
    for (int i = 0; i < 400; i++) {
        figure f = figure_placed(figure_any(&set.luck, 4), dice_point(&set.luck, 3), 0);
        shape_query p = {(shape_query_kind)(i % 4), any_ray(LAYOUTS[_i]), hull_of_figure(&f),
                         i % 3 ? NULL : any_owner()};
        if (p.kind == QUERY_NEAREST && i % 8 < 4)
            p.path.radius = INFINITY;
        size_t count = ask_every_proxy(&p);
        bool only_first = p.kind == QUERY_CAST || p.kind == QUERY_NEAREST;
        count = only_first && count ? 1 : count;
        size_t capacity = capacities[i % 5];
        hits[0].hit = true;
        assert_that(trace_shape_query(&set.tracer, &p, capacity ? hits : NULL, capacity) == count);
        for (size_t j = 0; j < count && j < capacity; j++)
            assert_that(same_hit(hits[j], answers[j].hit));
        assert_that(!only_first || !capacity || hits[0].hit == (count > 0));
        total += count;
    }
    ck_assert_uint_gt(total, 200);
}
END_TEST

START_TEST(a_thick_ray_hits_what_its_centre_line_misses) {
    broadphase_add_moving(figure_box(cpv(4, 1), cpv(6, 3)), cpv(8 * _i, 0));
    weft_hit hit = broadphase_trace((weft_ray){{0, 0.4}, {10, 0.4}, 1});
    assert_near(hit.alpha, 0.32, 1e-14);
    assert_vect_near(hit.point, cpv(4, 1), 1e-14);
    assert_vect_near(hit.normal, cpv(-0.8, -0.6), 1e-14);
    ck_assert(!broadphase_trace((weft_ray){{0, 0}, {10, 0}, 1}).hit);
    hit = broadphase_trace((weft_ray){{5, 0.5}, {10, 0}, 1});
    ck_assert(hit.hit && hit.alpha == 0 && cpveql(hit.point, cpv(5, 0.5)) && cpveql(hit.normal, cpv(0, -1)));
}
END_TEST

START_TEST(each_ray_of_a_batch_sees_its_own_tick) {
    broadphase_add_moving(figure_circle(cpv(5, 0), 1), cpv(60, 0));
    tree_insert(&set.heap, &set.view.moving, (tree_entry){set.props[0].leaf, {3, -1, 6, 1}, WEFT_FOREVER});
    broadphase views[] = {set.view, set.view, {.tick = BROADPHASE_TICK - 2}};
    views[1].tick--;
    tracer t = set.tracer;
    t.views = views;
    weft_hit hits[3];
    for (int i = 0; i < 3; i++)
        rays[i] = (weft_ray){.to = {10, 0}, .scope.ticks_ago = i};
    trace_rays(&t, rays, NULL, hits, 3);
    assert_near(hits[0].distance, 4, 1e-12);
    assert_near(hits[1].distance, 3, 1e-12);
    ck_assert(!hits[2].hit);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("trace");
    tcase_add_checked_fixture(tests, broadphase_open, broadphase_close);
    tcase_set_timeout(tests, 120);
    tcase_add_loop_test(tests, rays_give_the_same_bits_for_any_level_batch_and_tree, 0, COUNT_OF(LAYOUTS));
    tcase_add_test(tests, the_tallest_tree_can_be_traced);
    tcase_add_loop_test(tests, probes_find_what_a_test_of_every_proxy_does, 0, COUNT_OF(LAYOUTS));
    tcase_add_loop_test(tests, a_thick_ray_hits_what_its_centre_line_misses, 0, 2);
    tcase_add_test(tests, each_ray_of_a_batch_sees_its_own_tick);
    Suite *suite = suite_create("trace");
    suite_add_tcase(suite, tests);
    return suite;
}
