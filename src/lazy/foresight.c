#include "lazy/foresight.h"

#include "lazy/cull.h"
#include "lazy/pairs.h"

enum {
    NEAR_TICKS = 4,
    /* Of trajectories that end at random, one in this many outlasts its sight, and is predicted for twice. */
    SIGHT_IN_LIFETIMES = 16,
};

bool schedule(lazy_motion *m, const prediction *p) {
    if (p->when.tick >= m->sight.end) {
        if (!m->sight.allowance) {
            m->sight.cut_short = true;
            return true;
        }
        m->sight.allowance--;
    }
    return event_queue_add(m->heap, &m->state->event_queue, &m->due, m->now.tick, p);
}

void sight_open(lazy_motion *m, weft_tick lasted, unsigned allowance) {
    m->sight = (sight){m->now.tick + SIGHT_IN_LIFETIMES * (lasted > 1 ? lasted : 1), allowance, false};
}

bool sight_close(lazy_motion *m, pair subject, uint64_t mark) {
    sight closed = m->sight;
    m->sight = (sight){.end = WEFT_FOREVER};
    return !closed.cut_short ||
           schedule(m, &(prediction){
                           .when = {closed.end, 0}, .pair = subject, .stamp = mark, .kind = PREDICT_FURTHER});
}

/* Anything later is found again when a box is renewed. */
static weft_tick end_of_box(const lazy_motion *m, weft_tick expiry) {
    return expiry != WEFT_FOREVER ? expiry : m->now.tick + HORIZON_MAX_TICKS;
}

/* NULL for a proxy whose vertices are the world's. */
static inline __attribute__((always_inline)) const body_state *mover_of(const lazy_motion *m,
                                                                        const proxy *p) {
    return p->flags & PROXY_LOCAL ? state_at(&m->store->current.states, p->id) : NULL;
}

tree_entry entry_of(const lazy_motion *m, proxy *p) {
    const body_state *owner = mover_of(m, p);
    if (!owner || has_fat_box(owner) || !trajectory_moves(&owner->trajectory))
        return horizon_entry(m->scale, p, owner, m->now);
    return tree_find(&m->store->broadphase.moving, p, horizon_point(m->scale, p, &owner->trajectory, m->now),
                     m->now.tick);
}

static bool gather_neighbours(lazy_motion *m, const proxy *p, cpBB box) {
    const broadphase *view = &m->store->broadphase;
    if (p->response != RESPONSE_FIXED)
        return broadphase_collect(m->heap, view, box, &m->neighbours);
    m->neighbours.count = 0;
    return tree_collect(m->heap, &view->moving, box, &m->neighbours);
}

static bool end_solitude(lazy_motion *m, const body_state *s, uint64_t id) {
    if (!s || !s->alone)
        return true;
    if (!heap_ready(m->heap))
        return false;
    state_edit(m->heap, &m->store->current.states, id)->alone = false;
    return true;
}

/* A look from one shape. A bump changes the trajectory of a body that gives way, so only its first is kept.
 */
typedef struct look {
    moving_shape own;
    weft_tick end;
    bool bumps_only, found_first;
    prediction first;
} look;

/* Not inlined: few neighbours come this far. */
__attribute__((noinline)) static bool look_closely(lazy_motion *m, look *l, const proxy *other,
                                                   const trajectory *t) {
    hull_room room;
    moving_shape theirs = moving_shape_of(other, t, &room);
    bool lower = l->own.proxy->id < other->id;
    prediction p;
    contact_geometry where;
    if (!pair_predict(m->scale, lower ? &l->own : &theirs, lower ? &theirs : &l->own, m->now, &p, &where) ||
        p.when.tick >= l->end || (l->bumps_only && p.kind != PREDICT_BUMP) ||
        persistent_pairs_find(&m->state->persistent_pairs, &p.pair))
        return true;
    if (p.kind != PREDICT_BUMP || !proxy_gives_way(l->own.proxy))
        return schedule(m, &p);
    if (!l->found_first || prediction_compare(&p, &l->first) < 0)
        l->first = p;
    l->found_first = true;
    return true;
}

/* Keeps the neighbours that p can meet, and starts to fetch their states. */
static size_t keep_related(lazy_motion *m, const proxy *p) {
    proxy **items = m->neighbours.items;
    size_t kept = 0;
    for (size_t i = 0; i < m->neighbours.count; i++) {
        if (relation_between(p, items[i]) == RELATION_NONE)
            continue;
        __builtin_prefetch(mover_of(m, items[i]));
        items[kept++] = items[i];
    }
    return kept;
}

bool look_at_neighbours(lazy_motion *m, tree_entry entry, bool bumps_only) {
    const proxy *p = entry.leaf;
    const body_state *owner = mover_of(m, p);
    /* Only a body that hopes to be alone needs to know of all that is in its fat box. */
    if (owner && has_fat_box(owner) && !owner->alone)
        entry.box = horizon_swept_bounds(m->scale, p, &owner->trajectory, m->now, entry.expiry);
    if (!gather_neighbours(m, p, entry.box))
        return false;
    m->predictions++;
    size_t related = keep_related(m, p);
    if (!related)
        return true;
    hull_room room;
    look l;
    l.own = moving_shape_of(p, proxy_trajectory_in(owner, p), &room);
    l.end = end_of_box(m, entry.expiry);
    l.bumps_only = bumps_only;
    l.found_first = false;
    rounded_box own = rounded_box_of(m->scale, p, l.own.trajectory, m->now);
    cpFloat seconds = seconds_between(m->now, (instant){l.end, 0}, m->scale->dt);
    for (size_t i = 0; i < related; i++) {
        const proxy *other = m->neighbours.items[i];
        const body_state *s = mover_of(m, other);
        const trajectory *t = proxy_trajectory_in(s, other);
        rounded_box theirs = rounded_box_of(m->scale, other, t, m->now);
        if ((!rounded_boxes_stay_apart(&own, &theirs, seconds) && !look_closely(m, &l, other, t)) ||
            !end_solitude(m, s, other->id))
            return false;
    }
    if (l.found_first) {
        l.first.stamp = owner->stamp;
        if (!schedule(m, &l.first))
            return false;
    }
    return end_solitude(m, owner, p->id);
}

/* The side at whose renewals the end of a persistent pair is looked for: the first that moves. */
static proxy *keeper_of(const lazy_motion *m, const pair *p) {
    const body_tables *t = &m->store->current;
    proxy *a = proxy_find(t, p->a.id, p->a.shape_index);
    return a && trajectory_moves(proxy_trajectory(&t->states, a)) ? a
                                                                  : proxy_find(t, p->b.id, p->b.shape_index);
}

/* A far end is left to a later look, or a body that is steered in each tick would pile them up. */
static bool predict_separation(lazy_motion *m, const persistent_pair *persistent) {
    prediction p;
    if (!pair_predict_separation(m, persistent, &p))
        return true;
    if (p.when.tick > m->now.tick + NEAR_TICKS) {
        proxy *keeper = keeper_of(m, &p.pair);
        if (proxy_trajectory(&m->store->current.states, keeper)->end == TRAJECTORY_ONE_TICK ||
            p.when.tick >= end_of_box(m, entry_of(m, keeper).expiry))
            return true;
    }
    return schedule(m, &p);
}

/* Nobody knows how long a host's shape has stood where it is, but it is at least as old as its pair. */
static weft_tick start_of_side(const lazy_motion *m, const persistent_pair *persistent, shape_ref one) {
    const body_state *s = store_state(m->store, one.id);
    return s ? s->trajectory.start.tick : persistent->since;
}

/* A persistent pair has a sight of its own, by the younger of its two trajectories. */
bool predict_for_new_pair(lazy_motion *m, const persistent_pair *persistent) {
    weft_tick a = start_of_side(m, persistent, persistent->pair.a);
    weft_tick b = start_of_side(m, persistent, persistent->pair.b);
    sight_open(m, m->now.tick - (a > b ? a : b), 0);
    return predict_separation(m, persistent) && sight_close(m, persistent->pair, (uint64_t)persistent->since);
}

bool predict_separations(lazy_motion *m, uint64_t id, const proxy *keeper) {
    if (!table_item(&m->state->persistent_pairs, id))
        return true;
    sorted_walk walk = {.set = sorted_at(&m->state->persistent_pairs, id)};
    for (const persistent_pair *persistent; (persistent = sorted_next(&walk));)
        if ((!keeper || keeper == keeper_of(m, &persistent->pair)) && !predict_separation(m, persistent))
            return false;
    return true;
}

bool predict_separations_around(lazy_motion *m, const proxy *fixed) {
    if (!m->state->persistent_pairs.count)
        return true;
    if (!gather_neighbours(m, fixed, horizon_bounds(m->scale, fixed, &trajectory_at_rest, m->now)))
        return false;
    for (size_t i = 0; i < m->neighbours.count; i++) {
        pair p = pair_of(fixed, m->neighbours.items[i]);
        const persistent_pair *persistent = persistent_pairs_find(&m->state->persistent_pairs, &p);
        if (persistent && !predict_separation(m, persistent))
            return false;
    }
    return true;
}
