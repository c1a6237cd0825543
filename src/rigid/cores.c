/* Cores: the last guard against passing through, for what continuous.c leaves unsettled.
 *
 * A shape's core is a small disc at its middle. A core never enters a *wall*: a shape that is static, or
 * whose body dwarfs the core's body. So nothing leaves a closed cage, whatever the cage is made of, and
 * however it moves.
 *
 * The smaller body gives way, whatever its mass. No chain of such changes can come back to its start, so
 * every chain ends. A body that cannot slide clear rides on the wall, and keeps its pose relative to the
 * wall. A body that is crushed between walls follows the wall of the highest rank. */
#include "rigid/breaking.h"
#include "rigid/edits.h"
#include "rigid/obstacles.h"

enum { FIRST_SLIDES = 4, LATER_SLIDES = 12 };

/* A core's radius, as a share of the shape's half width. CORE_SHARE + ALLOWED_SHARE < 1, so a path within its
 * allowance is no breach. */
#define CORE_SHARE 0.25
/* A core that ends deeper than this share of its radius is breached. The share is far above rounding
 * error. */
#define END_SHARE 1e-6
#define STILL_RANK INFINITY
#define LAZY_RANK 1e300

typedef struct breach {
    faced_hull_room room;
    shape_pair pair; /* One of the pair's hulls is a core. */
    cpVect middle;
    cpFloat radius;
    sweep_hit hit;
} breach;

static cpFloat reach_of_sleeper(const rigid *r, const proxy *p) {
    return body_inertia_of(body_find(&r->store->current, p->id))->reach;
}

/* Half the diagonal of the box around the lazy body's shapes. */
static cpFloat reach_of_lazy(const rigid *r, const proxy *lazy) {
    const body *b = body_find(&r->store->current, lazy->id);
    cpBB box = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    EACH_PROXY (b, p)
        box = cpBBMerge(box, hull_bounds(proxy_hull(p)));
    return cpvlength(cpv(box.r - box.l, box.t - box.b)) / 2;
}

/* A core that starts against the other shape shrinks to fit. A core that starts inside was placed there, and
 * is no breach. */
static bool find_breach(const rigid *r, swept_hull *guarded, cpFloat half_width, breach *out) {
    const swept_pair *s = &out->pair.swept;
    cpFloat reach = pair_reach(&out->pair);
    out->middle = faced_hull_middle(&guarded->hull);
    out->radius = CORE_SHARE * cpfmax(half_width, r->rules.least_thickness);
    guarded->hull = (faced_hull){&out->middle, NULL, 1, out->radius};
    guarded->arm = cpvlength(out->middle);
    manifold start;
    if (!manifold_find(&s->a.hull, &s->b.hull, s->offset, reach, s->bias, &start) ||
        start.separation > swept_pair_closing(s, start.normal))
        return false;
    guarded->hull.radius = out->radius += cpfmin(start.separation, 0);
    if (!(out->radius > 0))
        return false;
    if (sweep_find(s, &start, (sweep_depths){out->radius / 4, out->radius / 2}, &out->hit))
        return true;
    out->hit.time = 1;
    return sweep_manifold_at(s, 1, -END_SHARE * out->radius, &out->hit.manifold);
}

static bool is_solid_to_breach(const rigid *r, const obstacle *o, cpVect normal) {
    faced_hull_room room;
    shape_pair p;
    manifold start;
    place_obstacle(r, o, &room, &p);
    return !manifold_find(&p.swept.a.hull, &p.swept.b.hull, p.swept.offset, INFINITY, p.swept.bias, &start) ||
           is_held_by_one_way(r, &p, start.separation, normal);
}

/* Whether the awake shape must give way to the other. A sleeper cannot move, so its core is a wall too. */
static bool must_give_way(const rigid *r, const obstacle *o, breach *out) {
    const awake_shape *own = &r->awake.shapes.items[o->shape];
    cpFloat reach = body_of_shape(r, o->shape)->reach;
    bool is_wall = true;
    if (o->other_shape != NOT_AWAKE) {
        if (!dwarfs(body_of_shape(r, o->other_shape)->reach, reach))
            return false;
    } else if (proxy_is_rigid(o->proxy)) {
        is_wall = dwarfs(reach_of_sleeper(r, o->proxy), reach);
        if (!is_wall && !dwarfs(reach, reach_of_sleeper(r, o->proxy)))
            return false;
    }
    shape_pair *p = &out->pair;
    place_obstacle(r, o, &out->room, p);
    /* Before lazy motion, such a lazy body has yet to bump what it runs into. A small one may then go round
     * the awake body. */
    bool yields = proxy_gives_way(o->proxy) && !cpveql(p->swept.b.travel, cpvzero);
    if ((yields && !is_after_lazy(r)) || passes_freely(r, p))
        return false;
    p->swept.a.hull.radius = own->hull.radius;
    if (is_wall ? !find_breach(r, &p->swept.a, own->half_width, out)
                : !find_breach(r, &p->swept.b, proxy_rigid_part(o->proxy)->half_width, out))
        return false;
    return (!yields || dwarfs(reach_of_lazy(r, o->proxy), reach)) &&
           (!pair_is_one_way(p) || is_solid_to_breach(r, o, out->hit.manifold.normal));
}

static bool other_must_give_way(const rigid *r, const obstacle *o) {
    breach found;
    return o->other_shape != NOT_AWAKE &&
           must_give_way(r, &(obstacle){r->awake.shapes.items[o->shape].proxy, o->other_shape, o->shape},
                         &found);
}

bool breaches_core(const rigid *r, const obstacle *o) {
    breach found;
    return must_give_way(r, o, &found) || other_must_give_way(r, o);
}

static cpFloat rank_of_wall(const rigid *r, const obstacle *o) {
    if (o->other_shape != NOT_AWAKE)
        return body_of_shape(r, o->other_shape)->reach;
    outsider_path path = proxy_path_of(r, o->proxy);
    return cpveql(path.travel, cpvzero) && path.turn == 0 ? (cpFloat)STILL_RANK : LAZY_RANK;
}

/* Finds the highest-ranking wall that a body breaches. Among equals, the earliest wins. */
typedef struct wall_search {
    obstacle_search search;
    cpFloat least_rank;
    bool past_least;      /* Only a greater rank counts. */
    const proxy *carrier; /* The wall that the body rides on, or NULL. */
    cpFloat rank;
    obstacle found;
} wall_search;

static void meet_wall(obstacle_search *search, obstacle o) {
    wall_search *s = (wall_search *)search;
    breach found;
    if ((s->carrier && s->carrier->id == o.proxy->id) || !must_give_way(search->rigid, &o, &found))
        return;
    cpFloat rank = rank_of_wall(search->rigid, &o);
    o.time = found.hit.time;
    if (rank > s->rank ||
        (rank == s->rank && !(s->past_least && rank == s->least_rank) && obstacle_before(&o, &s->found))) {
        s->rank = rank;
        s->found = o;
    }
}

static bool find_wall(wall_search *s, const awake_body *b) {
    s->rank = s->least_rank;
    s->found.proxy = NULL;
    EACH_IN (b->shapes, shape)
        search_along_path(&s->search, shape);
    return s->found.proxy != NULL;
}

static void slide_clear(awake_body *b, breach *found) {
    swept_pair *s = &found->pair.swept;
    if (swept_hull_swing(&s->a) > found->radius && found->hit.time < 1)
        b->turn = s->a.turn *= found->hit.time;
    cpVect normal = final_normal(s, &found->hit.manifold, found->hit.time);
    cpFloat excess = found->radius / 16 - sweep_final_separation(s, normal);
    b->travel = cpvsub(b->travel, cpvmult(normal, cpfmax(excess, 0)));
}

/* Returns whether all the body's cores keep their places relative to the wall. If the body cannot turn, only
 * the breached core follows the wall. */
static bool ride_from_start(awake_body *b, breach *found) {
    swept_pair *s = &found->pair.swept;
    bool follows = b->inverse_moment > 0 || s->b.turn == 0;
    if (!follows)
        s->offset = cpvsub(s->offset, found->middle);
    ride_on_obstacle(b, s, 0);
    return follows || b->shapes.count == 1;
}

/* Sets *changed if the path changes. The body rides at most twice at each rank, and the rank only rises. */
static bool keep_within_walls(rigid *r, awake_body *b, cpFloat lazy_travel, bool *changed) {
    wall_search s = {.search = {r, meet_wall, .lazy_travel = lazy_travel}};
    cpVect old_travel = b->travel;
    *changed = false;
    for (int slides = FIRST_SLIDES; find_wall(&s, b); *changed = true) {
        breach found;
        must_give_way(r, &s.found, &found);
        if (!heap_ready(r->heap))
            return false;
        rigid_rouse(r->heap, r->state, store_state(r->store, s.found.proxy->id));
        s.carrier = NULL;
        if (slides) {
            slides--;
            slide_clear(b, &found);
        } else {
            s.carrier = ride_from_start(b, &found) ? s.found.proxy : NULL;
            s.past_least = s.rank == s.least_rank;
            s.least_rank = s.rank;
            slides = s.past_least ? 0 : LATER_SLIDES;
        }
    }
    return !*changed || note_cut_path(r, b, old_travel);
}

typedef struct lesser_search {
    obstacle_search search;
    bool out_of_memory;
} lesser_search;

static void meet_lesser(obstacle_search *search, obstacle o) {
    rigid *r = search->rigid;
    if (other_must_give_way(r, &o) && !list_push(r->heap, &r->ids, r->awake.briefs.items[o.other_shape].body))
        ((lesser_search *)search)->out_of_memory = true;
}

/* Takes each body in r->guarded once, in the order of their places. Then refills r->guarded with the smaller
 * bodies whose cores those bodies now breach. */
static bool guard_wave(rigid *r, cpFloat lazy_travel) {
    key_list *wave = &r->guarded;
    key_list_sort(wave);
    size_t count = 0;
    for (size_t i = 0; i < wave->count; i++)
        if (!count || wave->items[i] != wave->items[count - 1])
            wave->items[count++] = wave->items[i];
    size_t first_changed = r->queue.count;
    for (size_t i = 0; i < count; i++) {
        bool changed;
        if (!keep_within_walls(r, &r->awake.bodies.items[wave->items[i]], lazy_travel, &changed) ||
            (changed && !list_push(r->heap, &r->queue, (uint32_t)wave->items[i])))
            return false;
    }
    for (size_t i = first_changed; i < r->queue.count; i++)
        EACH_IN (r->awake.bodies.items[r->queue.items[i]].shapes, shape)
            follow_path(r, shape);
    if (r->queue.count > first_changed && !cover_paths(r))
        return false;

    lesser_search s = {.search = {r, meet_lesser, .skips_outsiders = true}};
    r->ids.count = 0;
    for (size_t i = 0; i < count; i++) {
        const awake_body *b = &r->awake.bodies.items[wave->items[i]];
        for (uint32_t k = 0; dwarfs(b->reach, r->awake.least_reach) && k < b->shapes.count; k++)
            search_along_path(&s.search, b->shapes.first + k);
    }
    list_swap(wave, &r->ids);
    return !s.out_of_memory;
}

bool guard_cores(rigid *r, cpFloat lazy_travel) {
    while (r->guarded.count)
        if (!guard_wave(r, lazy_travel))
            return false;
    return true;
}
