#include "lazy/predict.h"

#include "base/hash.h"
#include "lazy/cull.h"
#include "lazy/pairs.h"

/* The part of a tick by which rounding may carry a whole number of ticks over. */
#define TICK_ROUNDING 1e-10

enum {
    NEAR_TICKS = 4,
    /* Of plans that end at random, one in this many outlasts its sight, and is predicted for twice. */
    SIGHT_IN_LIFETIMES = 16,
    /* A new body has no last plan to go by, so its sight is cut short only if it foresees much. */
    NEW_BODY_ALLOWANCE = 16,
};

static bool schedule(motion *m, const prediction *p) {
    if (p->when.tick >= m->sight.end) {
        if (!m->sight.allowance) {
            m->sight.cut_short = true;
            return true;
        }
        m->sight.allowance--;
    }
    return event_queue_add(m->heap, &m->state->event_queue, &m->due, m->now.tick, p);
}

static void open_sight(motion *m, weft_tick lasted, unsigned allowance) {
    m->sight = (sight){m->now.tick + SIGHT_IN_LIFETIMES * (lasted > 1 ? lasted : 1), allowance, false};
}

/* A host's shape has no stamp, so its place stands for one. A false match only costs a prediction. */
static uint64_t mark_of(const proxy *c) {
    return c->flags & PROXY_HOST ? hash_bytes(c->vertices, c->vertex_count * sizeof(cpVect), 0) : c->stamp;
}

static bool close_sight(motion *m, pair subject, uint64_t mark) {
    sight closed = m->sight;
    m->sight = (sight){.end = WEFT_FOREVER};
    return !closed.cut_short ||
           schedule(m, &(prediction){
                           .when = {closed.end, 0}, .pair = subject, .stamp = mark, .kind = PREDICT_FURTHER});
}

static bool close_sight_of_body(motion *m, uint64_t id) {
    const proxy *first = m->sight.cut_short ? shape_tables_proxy(&m->state->current, id, 0) : NULL;
    return close_sight(m, (pair){.a.id = id}, first ? mark_of(first) : 0);
}

/* Anything later is found again when a box is renewed. */
static weft_tick end_of_box(const motion *m, weft_tick expiry) {
    return expiry != WEFT_FOREVER ? expiry : m->now.tick + HORIZON_MAX_TICKS;
}

static tree_entry entry_of(const motion *m, proxy *c) {
    if (!(c->flags & PROXY_MOVING))
        return horizon_entry(&m->scale, c, m->now);
    return tree_find(&m->state->broadphase.moving, c, horizon_point(&m->scale, c, m->now), m->now.tick);
}

/* The side at whose renewals the end of a persistent pair is looked for: the first that moves. */
static proxy *keeper_of(const motion *m, const pair *p) {
    proxy *a = shape_tables_proxy(&m->state->current, p->a.id, p->a.shape_index);
    return a && (a->flags & PROXY_MOVING) ? a
                                          : shape_tables_proxy(&m->state->current, p->b.id, p->b.shape_index);
}

/* A far end is left to a later renewal, or a body that changes its plan each tick would pile them up. */
static bool predict_separation(motion *m, const persistent_pair *persistent) {
    prediction p;
    if (!pair_predict_separation(&m->scale, m->state, persistent, m->now, &p))
        return true;
    if (p.when.tick > m->now.tick + NEAR_TICKS) {
        proxy *c = keeper_of(m, &p.pair);
        if (c->kind == WEFT_RIGID || p.when.tick >= end_of_box(m, entry_of(m, c).expiry))
            return true;
    }
    return schedule(m, &p);
}

/* Nobody knows how long a host's shape has stood where it is, but it is at least as old as its persistent
 * pair. */
static weft_tick start_of_side(const motion *m, const persistent_pair *persistent, shape_ref one) {
    const proxy *c = shape_tables_proxy(&m->state->current, one.id, one.shape_index);
    return c && one.id < WEFT_HOST_ID ? c->start.tick : persistent->since;
}

/* A persistent pair has a sight of its own, by the younger of its two plans. */
bool predict_for_new_link(motion *m, const persistent_pair *persistent) {
    weft_tick a = start_of_side(m, persistent, persistent->pair.a),
              b = start_of_side(m, persistent, persistent->pair.b);
    open_sight(m, m->now.tick - (a > b ? a : b), 0);
    return predict_separation(m, persistent) && close_sight(m, persistent->pair, (uint64_t)persistent->since);
}

/* keeper NULL: all that are listed under id. */
static bool predict_kept_separations(motion *m, uint64_t id, const proxy *keeper) {
    sorted_walk walk = {.set = sorted_at(&m->state->persistent_pairs, id)};
    for (const persistent_pair *persistent; walk.set && (persistent = sorted_next(&walk));)
        if ((!keeper || keeper == keeper_of(m, &persistent->pair)) && !predict_separation(m, persistent))
            return false;
    return true;
}

static bool predict_separations(motion *m, uint64_t id) {
    return predict_kept_separations(m, id, NULL);
}

static bool gather_neighbours(motion *m, const proxy *c, cpBB box) {
    const broadphase *view = &m->state->broadphase;
    m->neighbours.count = 0;
    return tree_collect(m->heap, &view->moving, box, &m->neighbours) &&
           (c->kind == WEFT_STATIC || tree_collect(m->heap, &view->still, box, &m->neighbours));
}

/* A bump changes the plan of a body that gives way, so only its first is worth keeping. */
static bool predict_among_neighbours(motion *m, tree_entry entry, bool bumps_only) {
    const proxy *c = entry.leaf;
    if (!gather_neighbours(m, c, entry.box))
        return false;
    m->predictions++;
    weft_tick end = end_of_box(m, entry.expiry);
    bool gives_way = proxy_gives_way(c);
    prediction first = {.stamp = 0};
    rounded_box own = rounded_box_of(&m->scale, c, m->now);
    cpFloat seconds = seconds_between(m->now, (instant){end, 0}, m->scale.dt);
    for (size_t i = 0; i < m->neighbours.count; i++)
        __builtin_prefetch(&m->neighbours.items[i]->velocity);
    for (size_t i = 0; i < m->neighbours.count; i++) {
        const proxy *other = m->neighbours.items[i], *a = c->id < other->id ? c : other;
        rounded_box theirs = rounded_box_of(&m->scale, other, m->now);
        if (other == c || rounded_boxes_stay_apart(&own, &theirs, seconds))
            continue;
        prediction p;
        contact_geometry where;
        if (!pair_predict(&m->scale, a, a == c ? other : c, m->now, &p, &where) || p.when.tick >= end ||
            (bumps_only && p.kind != PREDICT_BUMP) ||
            persistent_pairs_find(&m->state->persistent_pairs, &p.pair))
            continue;
        if (p.kind != PREDICT_BUMP || !gives_way) {
            if (!schedule(m, &p))
                return false;
        } else if (!first.stamp || prediction_compare(&p, &first) < 0) {
            first = p;
            first.stamp = c->stamp;
        }
    }
    return !first.stamp || schedule(m, &first);
}

/* For a proxy that has just been given this entry. */
static bool predict_all(motion *m, tree_entry entry) {
    if (!predict_among_neighbours(m, entry, false))
        return false;
    horizon_learn(entry.leaf, m->neighbours.count - (m->neighbours.count > 0));
    return true;
}

bool predict_next_bump(motion *m, proxy *c) {
    return predict_among_neighbours(m, entry_of(m, c), true);
}

bool predict_for_new_plans(motion *m) {
    for (size_t i = 0, next = 0; i < m->new_plans.count; i++) {
        new_plan change = m->new_plans.items[i];
        open_sight(m, change.lasted, 0);
        for (; next < m->new_moving.count && m->new_moving.items[next].leaf->id == change.id; next++)
            if (!predict_all(m, m->new_moving.items[next]))
                return false;
        if (!predict_separations(m, change.id) || !close_sight_of_body(m, change.id))
            return false;
    }
    return true;
}

static bool renew_expired(motion *m) {
    tree *moving = &m->state->broadphase.moving;
    m->expired.count = 0;
    if (!tree_collect_expired(m->heap, moving, m->now.tick, &m->expired))
        return false;
    for (size_t i = 0; i < m->expired.count; i++)
        __builtin_prefetch(&m->expired.items[i]->velocity);
    for (size_t i = 0; i < m->expired.count; i++) {
        proxy *c = m->expired.items[i];
        tree_entry entry = horizon_entry(&m->scale, c, m->now);
        if (!heap_ready(m->heap))
            return false;
        tree_replace(m->heap, moving, c, horizon_point(&m->scale, c, m->now), entry);
        if (!predict_all(m, entry) || !predict_kept_separations(m, c->id, c))
            return false;
    }
    return true;
}

/* A static shape has no list of its persistent pairs, but all that was linked to it lies where it was. */
static bool predict_separations_around(motion *m, const proxy *gone) {
    if (!m->state->persistent_pairs.count)
        return true;
    if (!gather_neighbours(m, gone, horizon_bounds(&m->scale, gone, m->now)))
        return false;
    for (size_t i = 0; i < m->neighbours.count; i++) {
        pair p = pair_of(gone, m->neighbours.items[i]);
        const persistent_pair *persistent = persistent_pairs_find(&m->state->persistent_pairs, &p);
        if (persistent && !predict_separation(m, persistent))
            return false;
    }
    return true;
}

bool predict_further(motion *m, const prediction *end) {
    if (end->pair.b.id) {
        const persistent_pair *persistent = persistent_pairs_find(&m->state->persistent_pairs, &end->pair);
        return !persistent || (uint64_t)persistent->since != end->stamp ||
               predict_for_new_link(m, persistent);
    }
    uint64_t id = end->pair.a.id;
    proxy *c = shape_tables_proxy(&m->state->current, id, 0);
    if (!c || mark_of(c) != end->stamp)
        return true;
    open_sight(m, m->now.tick - c->start.tick, 0);
    for (int32_t shape = 0; (c = shape_tables_proxy(&m->state->current, id, shape)); shape++)
        if (!predict_among_neighbours(m, entry_of(m, c), false) ||
            (c->kind == WEFT_STATIC && !predict_separations_around(m, c)))
            return false;
    return predict_separations(m, id) && close_sight_of_body(m, id);
}

instant arrival_instant(const plan *p, cpFloat dt) {
    instant when = instant_after(p->start, p->duration, dt);
    bool ends_a_tick =
        when.tick > p->start.tick && when.tick != WEFT_FOREVER && when.offset <= TICK_ROUNDING * dt;
    return ends_a_tick ? (instant){when.tick - 1, dt} : when;
}

static bool note_arrival(motion *m, uint64_t id) {
    const body *b = body_find(&m->state->current.bodies, id);
    if (!heap_ready(m->heap))
        return false;
    table_set(m->heap, &m->state->arrivals, id,
              b && plan_arrives(&b->plan) ? (uint64_t)arrival_instant(&b->plan, m->scale.dt).tick + 1 : 0);
    return true;
}

/* statics_too: whether some mover has not changed, and so will not find a new static shape by itself. */
static bool predict_for_change(motion *m, uint64_t id, bool statics_too) {
    const lazy_state *s = m->state;
    const proxy *last = shape_tables_proxy(&s->predicted, id, 0);
    /* Nobody knows how long a host's shape has stood where it was. */
    open_sight(m, last && id < WEFT_HOST_ID ? m->now.tick - last->start.tick : 0,
               last ? 0 : NEW_BODY_ALLOWANCE);
    for (int32_t shape = 0;; shape++) {
        const proxy *old = shape_tables_proxy(&s->predicted, id, shape);
        proxy *fresh = shape_tables_proxy(&s->current, id, shape);
        if (old == fresh)
            break;
        if (old && !predict_separations_around(m, old))
            return false;
        if (fresh && (statics_too || fresh->kind != WEFT_STATIC) && !predict_all(m, entry_of(m, fresh)))
            return false;
    }
    return (id >= WEFT_HOST_ID || (note_arrival(m, id) && predict_separations(m, id))) &&
           close_sight_of_body(m, id);
}

static bool predict_for_changes(motion *m) {
    const lazy_state *s = m->state;
    bool afresh = !s->predicted.bodies.count;
    if (!shape_tables_compare(m->heap, &s->predicted, &s->current, &m->ids))
        return false;
    for (size_t i = 0; i < m->ids.count && !(afresh && m->ids.items[i] >= WEFT_HOST_ID); i++)
        if (!predict_for_change(m, m->ids.items[i], !afresh))
            return false;
    /* After a load, nothing else tells of the persistent pairs of a body that has gone. */
    for (uint64_t id = 0; afresh && table_seek(&s->persistent_pairs, &id); id++)
        if (!body_find(&s->current.bodies, id) && !predict_separations(m, id))
            return false;
    return true;
}

static bool predict_arrivals(motion *m) {
    m->ids.count = 0;
    if (!table_collect_due(m->heap, &m->state->arrivals, (uint64_t)m->now.tick + 1, &m->ids))
        return false;
    for (size_t i = 0; i < m->ids.count; i++) {
        const body *b = body_find(&m->state->current.bodies, m->ids.items[i]);
        prediction p = {
            .when = arrival_instant(&b->plan, m->scale.dt), .pair.a.id = b->id, .kind = PREDICT_ARRIVAL};
        if (!schedule(m, &p))
            return false;
    }
    return true;
}

bool predict_for_renewals(motion *m) {
    return event_queue_open_tick(m->heap, &m->state->event_queue, &m->due, m->now.tick) && renew_expired(m);
}

bool predict_for_tick(motion *m) {
    return predict_for_changes(m) && predict_arrivals(m);
}
