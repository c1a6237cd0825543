/* Continuous collision: keeps bodies from passing through a shape.
 *
 * Speculative contacts prevent nearly all tunnelling. But they were found for the free paths, and the solver
 * treats a rotation as a straight line, and yields under a great load. So a shape that has left its free
 * path, or whose contact may have gone deep, is swept along the path that it really took. If the shape would
 * overlap another by more than their allowance, its path is cut short or turned aside. The body keeps its
 * momentum, and loses a little time.
 *
 * Of two bodies the lighter gives way. A body that has given way takes the rank of its obstacle, so whatever
 * presses that body against a wall must give way in turn. That settles nearly all cases, in a bounded number
 * of visits. cores.c handles the rest. */
#include "broadphase/tree_walk.h"
#include "rigid/breaking.h"
#include "rigid/edits.h"
#include "rigid/obstacles.h"

enum { SLIDING_ROUNDS = 3, MOST_ROUNDS = 6, MOST_VISITS = 4, MOST_PASSES = 6, SUSPECT_GRAIN = 16 };

/* No motion takes a pair this many allowances deep. Such a pair was placed so, and the solver separates
 * it. */
#define HOPELESS_DEPTH 1.3
/* A pair that is this many allowances deep may go no deeper. */
#define CRITICAL_DEPTH 0.75
/* A share of the sum of two shapes' lengths along their normal. See end_on_depth. */
#define END_ON_SHARE 0.1
#define IMMOVABLE_RANK 1e300
#define INHERITED_RANK (1 - 1e-9)

typedef enum scan_scope {
    SCAN_ANY,       /* Anything that the body would pass into. */
    SCAN_OBSTACLES, /* What the body must give way to. */
    SCAN_STATIC,
    SCAN_YIELDERS, /* What must give way to the body. All of those are appended to r->ids. */
} scan_scope;

typedef struct passage {
    manifold start;
    sweep_hit hit;
    bool past_allowance; /* The overlap may exceed the allowance, which is not always too deep. */
} passage;

/* How deep a thin shape that stands on its end may sink. */
static cpFloat end_on_depth(const shape_pair *p, cpVect normal) {
    return END_ON_SHARE * (faced_hull_length(&p->swept.a.hull, normal) +
                           (p->immovable ? 0 : faced_hull_length(&p->swept.b.hull, normal)));
}

static bool only_tips_overlap(const swept_pair *s, cpVect normal) {
    return faced_hull_is_beside(&s->a.hull, cpvadd(faced_hull_middle(&s->b.hull), s->offset), normal) &&
           faced_hull_is_beside(&s->b.hull, cpvsub(faced_hull_middle(&s->a.hull), s->offset), normal);
}

/* Thin shapes sink under a load as deep as thick shapes do. While they are slow and their middles are far
 * from crossing, that is no danger, and moving them would bring down a house of cards. */
static bool is_merely_loaded(const rigid *r, const shape_pair *p, cpVect normal, cpFloat depth) {
    return pair_reach(p) <= r->rules.speculative &&
           (depth <= end_on_depth(p, normal) ||
            (!p->immovable && p->swept.a.hull.count > 1 && p->swept.b.hull.count > 1 &&
             p->allowance < r->rules.speculative && only_tips_overlap(&p->swept, normal)));
}

/* After lazy motion: whether the lazy shape has gone on into the other, where it would have stopped without a
 * push. */
static bool was_pushed_into(const rigid *r, const shape_pair *p, const passage *found) {
    return is_pushed_toward(&r->store->current, p->other, cpvneg(found->hit.manifold.normal));
}

static bool goes_too_deep(const rigid *r, shape_pair *p, passage *out) {
    const swept_pair *s = &p->swept;
    const manifold *start = &out->start;
    /* A lazy body that gives way stops exactly at the surface, and the rest of the rigid body's path must not
     * spoil that. */
    if (is_after_lazy(r) && proxy_gives_way(p->other))
        p->allowance = cpfmin(p->allowance, r->rules.slop);
    /* A body that the solve has slowed may be caught by a blade that its free path outran. */
    if (proxy_spins(p->other) && !contact_between(r->state, current_states(r), p->own, p->other))
        p->allowance = cpfmin(p->allowance, r->rules.speculative);
    cpFloat allowance = p->allowance;
    out->past_allowance = false;
    if (!manifold_find(&s->a.hull, &s->b.hull, s->offset, pair_reach(p) - allowance, s->bias, &out->start) ||
        passes_freely(r, p))
        return false;
    if (!is_after_lazy(r))
        pair_drop_yielding_approach(p, start->normal);
    cpFloat depth = -start->separation;
    cpFloat deepest = depth + swept_pair_closing(s, start->normal);
    out->past_allowance = cpfmax(depth, deepest) > allowance;
    if (deepest <= allowance || depth > HOPELESS_DEPTH * cpfmax(allowance, end_on_depth(p, start->normal)) ||
        is_merely_loaded(r, p, start->normal, deepest))
        return false;
    cpFloat most = cpfmax(allowance, depth + allowance / 4);
    if (!sweep_find(s, start, (sweep_depths){most - allowance / 8, most}, &out->hit)) {
        if (depth < CRITICAL_DEPTH * allowance || -sweep_final_separation(s, final_normal(s, start, 0)) <=
                                                      cpfmax(allowance, depth) + r->rules.touch)
            return false;
        out->hit = (sweep_hit){0, *start};
    }
    if (is_after_lazy(r) && proxy_gives_way(p->other) && !was_pushed_into(r, p, out) &&
        cpvdot(s->a.travel, out->hit.manifold.normal) <= r->rules.touch)
        return false;
    return !pair_is_one_way(p) || is_held_by_one_way(r, p, start->separation, out->hit.manifold.normal);
}

/* Joints may hold a body as firmly as a wall, so a jointed body never gives way to a body that it dwarfs. */
static bool stands_firm(const rigid *r, const awake_body *b, const awake_body *other) {
    return dwarfs(b->reach, other->reach) && table_item(&r->state->joined, b->id);
}

static bool outranks(const rigid *r, const awake_body *x, const awake_body *y) {
    if (stands_firm(r, x, y) || stands_firm(r, y, x))
        return x->reach > y->reach;
    return x->rank != y->rank ? x->rank > y->rank : x < y;
}

typedef struct scan {
    obstacle_search search;
    scan_scope scope;
    obstacle first;
    bool breached, out_of_memory;
} scan;

static bool is_in_scope(const scan *s, const obstacle *o) {
    const rigid *r = s->search.rigid;
    if (o->other_shape == NOT_AWAKE)
        return s->scope != SCAN_STATIC || o->proxy->response == RESPONSE_FIXED;
    return s->scope == SCAN_ANY || outranks(r, body_of_shape(r, o->other_shape),
                                            body_of_shape(r, o->shape)) == (s->scope == SCAN_OBSTACLES);
}

static void try_obstacle(obstacle_search *search, obstacle o) {
    scan *s = (scan *)search;
    rigid *r = search->rigid;
    if (!is_in_scope(s, &o))
        return;
    faced_hull_room room;
    shape_pair p;
    passage found;
    place_obstacle(r, &o, &room, &p);
    bool too_deep = goes_too_deep(r, &p, &found);
    if (s->scope == SCAN_ANY && found.past_allowance && !s->breached)
        s->breached = breaches_core(r, &o);
    if (!too_deep)
        return;
    o.time = found.hit.time;
    if (s->scope == SCAN_YIELDERS) {
        r->awake.shapes.items[o.other_shape].pusher = o.shape;
        s->out_of_memory |= !list_push(r->heap, &r->ids, r->awake.briefs.items[o.other_shape].body);
    } else if (obstacle_before(&o, &s->first)) {
        s->first = o;
    }
}

static scan scan_of(rigid *r, scan_scope scope) {
    return (scan){{r, try_obstacle, scope == SCAN_STATIC, scope == SCAN_YIELDERS}, scope};
}

static scan scan_body(rigid *r, const awake_body *b, scan_scope scope) {
    scan s = scan_of(r, scope);
    EACH_IN (b->shapes, shape) {
        search_along_path(&s.search, shape);
        uint32_t pusher = r->awake.shapes.items[shape].pusher;
        if (scope == SCAN_OBSTACLES && pusher != NOT_AWAKE)
            try_obstacle(&s.search, (obstacle){r->awake.shapes.items[pusher].proxy, shape, pusher});
    }
    return s;
}

/* The turn of a small or round obstacle would fling the body far, to no purpose. */
static void ride(const rigid *r, awake_body *b, const obstacle *o, swept_pair *s, cpFloat time) {
    if (s->b.arm == 0 ||
        (o->other_shape != NOT_AWAKE && dwarfs(b->reach, body_of_shape(r, o->other_shape)->reach)))
        s->b.turn = 0;
    ride_on_obstacle(b, s, time);
}

/* The body goes on along the obstacle, and ends no deeper than it began. `most` caps the change. */
static void slide(awake_body *b, shape_pair *p, const passage *found, cpFloat most) {
    if (swept_hull_swing(&p->swept.a) > p->allowance)
        b->turn = p->swept.a.turn *= found->hit.time;
    cpVect normal = final_normal(&p->swept, &found->hit.manifold, found->hit.time);
    cpFloat excess = cpfmin(found->start.separation, 0) - sweep_final_separation(&p->swept, normal);
    b->travel = cpvsub(b->travel, cpvmult(normal, cpfclamp(excess, 0, most)));
}

static void give_way(const rigid *r, awake_body *b, const obstacle *o, bool may_slide) {
    faced_hull_room room;
    shape_pair p;
    passage found;
    place_obstacle(r, o, &room, &p);
    if (!goes_too_deep(r, &p, &found))
        return;
    sweep_hit touch;
    if (is_after_lazy(r) && proxy_gives_way(p.other)) {
        slide(b, &p, &found,
              was_pushed_into(r, &p, &found) ? (cpFloat)INFINITY
                                             : cpvdot(b->travel, found.hit.manifold.normal));
    } else if (found.start.separation > r->rules.graze &&
               sweep_find(&p.swept, &found.start, pair_graze(r, &p), &touch) &&
               (!may_slide || -touch.manifold.separation < p.allowance)) {
        ride(r, b, o, &p.swept, cpfmin(touch.time, found.hit.time));
    } else if (may_slide) {
        slide(b, &p, &found, INFINITY);
    } else {
        ride(r, b, o, &p.swept,
             -found.start.separation < CRITICAL_DEPTH * p.allowance ? found.hit.time * 0.9 : 0);
    }
}

/* Finds the first obstacle that the body does not break. False when memory runs out. */
static bool find_obstacle(rigid *r, const awake_body *b, obstacle *o) {
    for (bool broke = true; broke;) {
        *o = scan_body(r, b, SCAN_OBSTACLES).first;
        if (!o->proxy ||
            !((o->proxy->flags | r->awake.shapes.items[o->shape].proxy->flags) & PROXY_RICH_SURFACE) ||
            is_after_lazy(r))
            break;
        faced_hull_room room;
        shape_pair p;
        passage found;
        place_obstacle(r, o, &room, &p);
        if (!goes_too_deep(r, &p, &found))
            break;
        if (!break_in_path(r, o, &found.hit.manifold, &broke))
            return false;
    }
    return true;
}

/* Changes a body's path until it passes through nothing that outranks it. */
static bool settle(rigid *r, awake_body *b) {
    cpVect solved_travel = b->travel;
    cpFloat rank = b->rank;
    int round = 0;
    for (obstacle o; round < MOST_ROUNDS; round++) {
        if (!find_obstacle(r, b, &o))
            return false;
        if (!o.proxy)
            break;
        give_way(r, b, &o, round < SLIDING_ROUNDS);
        rank =
            cpfmax(rank, o.other_shape == NOT_AWAKE ? IMMOVABLE_RANK
                                                    : body_of_shape(r, o.other_shape)->rank * INHERITED_RANK);
        if (!heap_ready(r->heap))
            return false;
        rigid_rouse(r->heap, r->state, store_state(r->store, o.proxy->id));
    }
    /* Last resort: shorten the path, to nothing if need be. A path that stops before its first static
     * obstacle meets no other. */
    for (obstacle o;
         round >= MOST_ROUNDS && round < 2 * MOST_ROUNDS && (o = scan_body(r, b, SCAN_STATIC).first).proxy;
         round++) {
        cpFloat share = round == 2 * MOST_ROUNDS - 1 ? 0 : o.time / 2;
        b->travel = cpvmult(b->travel, share);
        b->turn *= share;
    }
    b->rank = rank;
    return !round || note_cut_path(r, b, solved_travel);
}

static bool enqueue(rigid *r, uint32_t place) {
    awake_body *b = &r->awake.bodies.items[place];
    if (b->queued || b->visits == MOST_VISITS)
        return true;
    b->queued = true;
    return list_push(r->heap, &r->queue, place);
}

/* Queues the bodies of r->ids in the order of their places, whatever order they were found in. */
static bool enqueue_found(rigid *r) {
    key_list_sort(&r->ids);
    for (size_t i = 0; i < r->ids.count; i++)
        if (!enqueue(r, (uint32_t)r->ids.items[i]))
            return false;
    r->ids.count = 0;
    return true;
}

/* Starts from the bodies in r->ids, and appends every visited body to r->queue. Other bodies are found by the
 * boxes that they had before the pass. */
static bool settle_pass(rigid *r) {
    size_t first = r->queue.count;
    if (!enqueue_found(r))
        return false;
    for (size_t next = first; next < r->queue.count; next++) {
        awake_body *b = &r->awake.bodies.items[r->queue.items[next]];
        b->queued = false;
        b->visits++;
        if (!settle(r, b) || scan_body(r, b, SCAN_YIELDERS).out_of_memory || !enqueue_found(r))
            return false;
    }
    return true;
}

/* Leaves every visited body in r->queue, and adds the changed bodies to r->guarded. Two bodies that one pass
 * has changed may not have seen each other, so they start the next pass. */
static bool settle_all(rigid *r) {
    r->queue.count = 0;
    for (int pass = 1; r->ids.count; pass++) {
        size_t first = r->queue.count, first_changed = r->guarded.count;
        if (!settle_pass(r))
            return false;
        for (size_t i = first; i < r->queue.count; i++) {
            awake_body *b = &r->awake.bodies.items[r->queue.items[i]];
            bool changed = b->visits && b->cut_short;
            b->visits = 0;
            if (changed && !list_push(r->heap, &r->guarded, r->queue.items[i]))
                return false;
            for (uint32_t shape = 0; changed && shape < b->shapes.count; shape++)
                follow_path(r, b->shapes.first + shape);
        }
        size_t changes = r->guarded.count - first_changed;
        if (changes && !cover_paths(r))
            return false;
        for (size_t i = first_changed; changes > 1 && pass < MOST_PASSES && i < r->guarded.count; i++)
            if (scan_body(r, &r->awake.bodies.items[r->guarded.items[i]], SCAN_YIELDERS).out_of_memory)
                return false;
    }
    return true;
}

static void suspect_deep_contacts(rigid *r) {
    for (uint32_t at = 0; at < r->contact_count; at++) {
        if (!(r->marks.items[at] & MARK_WATCHED))
            continue;
        const contact_note *note = &r->notes.items[at];
        const solver_contact *m = &r->state->contacts->items[at].manifold;
        cpFloat end = cpfmin(m->separation[0], m->separation[m->point_count - 1]) * r->rules.units_per_meter;
        uint32_t other = note->other_shape;
        bool other_yields =
            other != NOT_AWAKE && outranks(r, body_of_shape(r, note->shape), body_of_shape(r, other));
        cpFloat least = cpfmin(end - turn_errors(r, note->shape, other), note->opening);
        r->awake.shapes.items[other_yields ? other : note->shape].suspect |= least < note->safe_separation;
    }
}

/* Added to a suspect's place. No world has so many shapes that a place would reach these bits. */
#define FOUND_TOO_DEEP (1U << 30)
#define FOUND_BREACHED (1U << 31)

static void examine_suspects(void *context, uint32_t first, uint32_t end) {
    rigid *r = context;
    for (uint32_t at = first; at < end; at++) {
        scan s = scan_of(r, SCAN_ANY);
        search_along_path(&s.search, r->places.items[at]);
        r->places.items[at] |= (s.first.proxy ? FOUND_TOO_DEEP : 0) | (s.breached ? FOUND_BREACHED : 0);
    }
}

/* A compound body is a suspect once it strays by a share of the speculative distance. For a thinner shape
 * that is too late. */
static bool is_suspect(const rigid *r, const awake_shape *s) {
    return s->suspect || (r->awake.has_compounds && s->half_width < r->rules.speculative);
}

bool stop_tunnelling(rigid *r) {
    if (!cover_paths(r))
        return false;
    suspect_deep_contacts(r);
    r->places.count = r->ids.count = r->guarded.count = 0;
    for (uint32_t shape = 0; shape < r->awake.shapes.count; shape++)
        if (is_suspect(r, &r->awake.shapes.items[shape]) && !list_push(r->heap, &r->places, shape))
            return false;
    run_stage(r, examine_suspects, r, r->places.count, SUSPECT_GRAIN);
    for (size_t i = 0; i < r->places.count; i++) {
        uint32_t found = r->places.items[i], place = r->awake.briefs.items[found % FOUND_TOO_DEEP].body;
        if (((found & FOUND_TOO_DEEP) && !list_push(r->heap, &r->ids, place)) ||
            ((found & FOUND_BREACHED) && !list_push(r->heap, &r->guarded, place)))
            return false;
    }
    return settle_all(r) && guard_cores(r, 0);
}

/* A search after lazy motion. Gathers the rigid bodies whose paths may now cut into a lazy body that gives
 * way. */
typedef struct lazy_review {
    obstacle_search search;
    cpFloat travel; /* The longest travel among the lazy bodies met so far. */
    bool out_of_memory;
} lazy_review;

static void review_core(obstacle_search *search, obstacle o) {
    lazy_review *review = (lazy_review *)search;
    rigid *r = search->rigid;
    if (!proxy_gives_way(o.proxy))
        return;
    review->travel = cpfmax(review->travel, manhattan_length(proxy_path_of(r, o.proxy).travel));
    if (breaches_core(r, &o) && !list_push(r->heap, &r->guarded, r->awake.briefs.items[o.shape].body))
        review->out_of_memory = true;
}

static void review_redirected(lazy_review *review, const proxy *lazy) {
    rigid *r = review->search.rigid;
    f32x4 box = outsider_box(r, lazy, proxy_path_of(r, lazy));
    tree_walk walk;
    tree_walk_start(&walk, &r->store->broadphase.awake, box);
    for (const proxy *own; (own = tree_walk_next(&walk));) {
        obstacle o = {lazy, proxy_rigid_part(own)->place, NOT_AWAKE};
        f32x4 path = r->awake.shapes.items[o.shape].path;
        if (!boxes_meet(path, box) || !proxies_collide(r->state, own, lazy))
            continue;
        review_core(&review->search, o);
        scan s = scan_of(r, SCAN_OBSTACLES);
        if (may_meet_outsider(r, o.shape, path, lazy))
            try_obstacle(&s.search, o);
        if (s.first.proxy && !list_push(r->heap, &r->ids, r->awake.briefs.items[o.shape].body))
            review->out_of_memory = true;
    }
}

/* A PUSH needs no review: within a tick its motion changes only on arrival, which the solve knew of. */
bool stop_at_lazy_bodies(rigid *r) {
    if (!r->store->lazy_or_sensor_leaves)
        return true;
    lazy_review review = {.search = {r, review_core, .skips_awake = true}};
    const key_list *redirected = &r->lazy->redirected;
    r->ids.count = r->guarded.count = 0;
    for (size_t i = 0; i < redirected->count; i++) {
        const body *b = body_find(&r->store->current, redirected->items[i]);
        EACH_PROXY (b, lazy)
            if (proxy_gives_way(lazy))
                review_redirected(&review, lazy);
    }
    for (size_t i = 0; i < r->pairs.outsiders.count; i++) {
        const outsider *o = &r->pairs.outsiders.items[i];
        if (o->row != SOLVER_GROUND)
            review_core(&review.search, (obstacle){o->proxy, o->shape, NOT_AWAKE});
    }
    for (uint32_t shape = 0; shape < r->awake.shapes.count; shape++)
        if (r->awake.shapes.items[shape].strayed && r->awake.shapes.items[shape].near_lazy)
            search_along_path(&review.search, shape);
    if (review.out_of_memory || !settle_all(r) || !guard_cores(r, review.travel))
        return false;
    for (size_t i = 0; i < r->queue.count; i++)
        if (r->awake.bodies.items[r->queue.items[i]].cut_short && !republish_motion(r, r->queue.items[i]))
            return false;
    return true;
}
