/* One tick of lazy motion. It takes the predictions in order, and applies each one that still holds. */
#include "lazy/busy.h"
#include "lazy/lookahead.h"
#include "lazy/pairs.h"
#include "lazy/predict.h"
#include "lazy/response.h"
#include "lazy/separations.h"
#include "lazy/turning_pairs.h"

/* A body wedged between two shapes bumps each several times in one instant. Each pair is reported once. */
enum { REPEAT_WINDOW = 2 * WEFT_MAX_BLOCKS };

static cpFloat time_now(const lazy_motion *m) {
    return (cpFloat)m->now.tick * m->scale->dt + m->now.offset;
}

static bool report(lazy_motion *m, weft_event_kind kind, const pair *p, contact_geometry where,
                   cpFloat impulse) {
    contact_event told = {kind, *p, where.point, where.normal, where.speed, time_now(m), impulse};
    for (size_t back = 1; kind == WEFT_BUMP && back <= m->contacts.count && back <= REPEAT_WINDOW; back++) {
        const contact_event *earlier = &m->contacts.items[m->contacts.count - back];
        if (told.time - earlier->time > m->scale->tolerance / (m->scale->units_per_meter + where.speed))
            break;
        if (earlier->kind == WEFT_BUMP && pair_compare(&earlier->pair, p) == 0)
            return true;
    }
    return list_push(m->heap, &m->contacts, told);
}

static proxy *proxy_at(const lazy_motion *m, shape_ref s) {
    return proxy_find(&m->store->current, s.id, s.shape_index);
}

/* One of the two shapes that meet. */
typedef struct side {
    const proxy *proxy;
    const body_state *state; /* A redirection may outdate the pointer. */
    busy_body *busy;         /* Or NULL. */
} side;

static side side_of(const lazy_motion *m, const proxy *p) {
    static const body_state standing_still;
    if (!(p->flags & PROXY_LOCAL))
        return (side){p, &standing_still};
    return (side){p, state_at(&m->store->current.states, p->id), busy_find(m, p->id)};
}

static cpVect position_now(const lazy_motion *m, const body_state *s) {
    return trajectory_position(&s->trajectory, m->now, m->scale->dt);
}

/* `was_at` is where the body's last trajectory had it. */
static bool renew_leaves(lazy_motion *m, body_state *s, cpVect was_at) {
    bool new_boxes = !fat_box_holds(m->scale, s, m->now);
    if (new_boxes)
        fat_box_choose(m->scale, s, m->now);
    EACH_PROXY (s->body, p) {
        tree_entry entry = leaf_entry(m->scale, p, s, m->now);
        if (!list_push(m->heap, &m->new_entries, entry) || !heap_ready(m->heap))
            return false;
        if (new_boxes)
            tree_replace(m->heap, &m->store->broadphase.moving, p,
                         leaf_point_at(p, s->trajectory.rotation, was_at), entry);
    }
    return true;
}

/* Gives a body an endless trajectory from now, in the store and in the tree. `busy` is the body's, or NULL.
 * Predicting is left until both sides have their trajectories. NULL when memory runs out. */
static inline __attribute__((always_inline)) body_state *
redirect(lazy_motion *m, uint64_t id, busy_body *busy, cpVect origin, cpVect velocity) {
    if ((m->store->broadphase.awake.root && !list_push(m->heap, &m->redirected, id)) || !heap_ready(m->heap))
        return NULL;
    body_state *s = busy && busy->state ? busy->state : state_edit(m->heap, &m->store->current.states, id);
    trajectory *t = &s->trajectory;
    cpVect was_at = position_now(m, s);
    weft_tick lasted = m->now.tick - t->start.tick;
    if (trajectory_arrives(t))
        table_set(m->heap, &m->state->arrivals, id, 0);
    store_end_trajectory(m->bodies, m->store, s, id, m->now);
    trajectory_start(t, origin, velocity, m->now);
    bool in_range = busy && busy_stays_in_range(m, busy, origin, velocity);
    return list_push(m->heap, &m->redirections, (redirection){id, lasted, in_range ? busy : NULL}) &&
                   (in_range || renew_leaves(m, s, was_at))
               ? s
               : NULL;
}

static bool make_persistent(lazy_motion *m, const pair *p, persistence kind) {
    persistent_pair persistent = {*p, m->now.tick, kind};
    table *persistent_pairs = &m->state->persistent_pairs;
    return (proxy_at(m, p->a)->response == RESPONSE_FIXED ||
            persistent_pairs_add(m->heap, persistent_pairs, p->a.id, persistent)) &&
           (proxy_at(m, p->b)->response == RESPONSE_FIXED ||
            persistent_pairs_add(m->heap, persistent_pairs, p->b.id, persistent)) &&
           predict_for_new_pair(m, &persistent);
}

bool lazy_break_pair(lazy_motion *m, const pair *p) {
    return make_persistent(m, p, PAIR_BROKEN);
}

/* Member by member, since copying a struct that has just been written stalls. */
static inline void describe_side(const lazy_motion *m, side one, response_body *x) {
    const proxy *p = x->proxy = one.proxy;
    const body_state *s = one.state;
    x->velocity = s->trajectory.velocity;
    x->mass = 0;
    x->carry = (carry){0};
    x->blocks = 0;
    if (proxy_is_lazy(p)) {
        x->mass = one.busy ? one.busy->mass : s->body->mass;
        if (s->carried)
            x->carry = carry_of(&m->store->current, s);
        x->blocks = s->trajectory.start.tick == m->now.tick ? s->blocks : 0;
    } else if (m->pushed.count && proxy_is_rigid(p)) {
        const pushed_body *pushed = lazy_find_pushed(m, p->id);
        if (pushed)
            x->carry = (carry){.pusher = p->id, .normal = cpvnormalize(pushed->velocity)};
    }
}

static bool follow_response(lazy_motion *m, side one, const response_body *x, cpVect lift) {
    weft_tick lasted = m->now.tick - one.state->trajectory.start.tick;
    cpVect origin = cpvadd(position_now(m, one.state), lift);
    body_state *s = redirect(m, one.proxy->id, one.busy, origin, x->velocity);
    if (!s)
        return false;
    s->blocks = (uint8_t)x->blocks;
    return busy_note_bump(m, one.busy, s, lasted) &&
           (!x->carry.pusher || store_set_carry(m->bodies, m->store, s, x->carry));
}

static bool respond_to_bump(const lazy_motion *m, response_body *a, response_body *b,
                            contact_geometry where) {
    if (proxy_spins(b->proxy) && proxy_gives_way(a->proxy))
        return turning_respond(m, a, b, where);
    if (!proxy_spins(a->proxy) || !proxy_gives_way(b->proxy))
        return respond(a, b, where.normal);
    where.normal = cpvneg(where.normal);
    return turning_respond(m, b, a, where);
}

/* Whether the blow that a lazy shape gives a rigid body is more than the shape can take. */
static bool breaks_on(const lazy_motion *m, const response_body *pane, const proxy *ram,
                      contact_geometry where) {
    if (!can_break(ram, pane->proxy))
        return false;
    const body_state *struck = store_state(m->store, ram->id);
    cpFloat lever = state_lever(struck, where.point, where.normal, m->now, m->scale->dt);
    return blow_of_lazy_body(body_find(&m->store->current, pane->proxy->id), struck->body, lever,
                             where.speed) > proxy_strength(pane->proxy);
}

/* The pane goes on, less the impulse that it took. */
static bool break_pane(lazy_motion *m, const pair *p, response_body *pane, contact_geometry where) {
    cpFloat strength = proxy_strength(pane->proxy), sign = pane->proxy->id == p->a.id ? 1 : -1;
    contact_event told = {WEFT_BUMP, *p, where.point, where.normal, where.speed, time_now(m), strength, true};
    if (!list_push(m->heap, &m->contacts, told))
        return false;
    pane->velocity = cpvadd(pane->velocity, cpvmult(where.normal, sign * strength / pane->mass));
    /* A pane that is pushed keeps its course, as its pusher does. */
    return (!proxy_gives_way(pane->proxy) || pane->carry.pusher ||
            follow_response(m, side_of(m, pane->proxy), pane, cpvzero)) &&
           lazy_break_pair(m, p);
}

static bool bump_sides(lazy_motion *m, const pair *p, side side_a, side side_b, contact_geometry where) {
    response_body a, b;
    describe_side(m, side_a, &a);
    describe_side(m, side_b, &b);
    response_body *pane = proxy_is_rigid(a.proxy) ? &b : &a;
    if (breaks_on(m, pane, pane == &a ? b.proxy : a.proxy, where))
        return break_pane(m, p, pane, where);
    unsigned a_blocks = a.blocks, b_blocks = b.blocks;
    cpVect a_velocity = a.velocity, b_velocity = b.velocity;
    bool gave_way = respond_to_bump(m, &a, &b, where);
    cpFloat impulse = cpfmax(a.mass * fabs(cpvdot(cpvsub(a.velocity, a_velocity), where.normal)),
                             b.mass * fabs(cpvdot(cpvsub(b.velocity, b_velocity), where.normal)));
    if (!report(m, WEFT_BUMP, p, where, impulse))
        return false;
    if (!gave_way)
        return make_persistent(m, p, PAIR_SUNK);
    /* Each new trajectory rounds its origin. Pressed to a slope tick after tick, far from the origin, a body
     * would creep into it and catch on a seam. */
    cpVect lift = cpvmult(where.normal, where.sinking ? m->scale->tolerance / 16 : 0);
    bool carrying = rides_on(&a.carry, p->a, p->b) || rides_on(&b.carry, p->b, p->a);
    return (a.blocks == a_blocks || follow_response(m, side_a, &a, lift)) &&
           (b.blocks == b_blocks || follow_response(m, side_b, &b, cpvneg(lift))) &&
           (!carrying || make_persistent(m, p, PAIR_CARRYING));
}

static bool bump(lazy_motion *m, const pair *p, contact_geometry where) {
    return bump_sides(m, p, side_of(m, proxy_at(m, p->a)), side_of(m, proxy_at(m, p->b)), where);
}

static bool report_overlap(lazy_motion *m, weft_event_kind kind, const pair *p) {
    pair_shapes both;
    contact_geometry where = {.speed = 0};
    bool found = pair_find_shapes(&m->store->current, p, &both);
    if (found && pair_turns(&both.a, &both.b))
        turning_measure(m, &both.a, &both.b, m->now.offset, &where);
    else if (found)
        pair_measure(m->scale, &both.a, &both.b, m->now, &where);
    return report(m, kind, p, where, 0);
}

static bool predict_pair(const lazy_motion *m, const pair *p, prediction *out, contact_geometry *where) {
    pair_shapes both;
    return pair_find_shapes(&m->store->current, p, &both) &&
           !persistent_pairs_find(&m->state->persistent_pairs, p) &&
           pair_predict(m, &both.a, &both.b, out, where);
}

static bool release_rider(lazy_motion *m, shape_ref rider, shape_ref pusher) {
    const body_state *s = store_state(m->store, rider.id);
    carry pushed = s ? carry_of(&m->store->current, s) : (carry){0};
    if (!s || !rides_on(&pushed, rider, pusher))
        return true;
    return redirect(m, rider.id, busy_find(m, rider.id), position_now(m, s), pushed.own) != NULL;
}

static bool bumps_in_heap(const lazy_motion *m, const persistent_pair *persistent, contact_geometry *where) {
    pair_shapes both;
    prediction next;
    return persistent->kind == PAIR_CARRYING &&
           pair_find_shapes(&m->store->current, &persistent->pair, &both) &&
           pair_is_in_heap(m, persistent, &both) && pair_predict(m, &both.a, &both.b, &next, where) &&
           next.kind == PREDICT_BUMP;
}

static bool end_persistence(lazy_motion *m, persistent_pair persistent) {
    const pair *p = &persistent.pair;
    contact_geometry where;
    /* The rider is not let go. The bump makes the persistent pair again. */
    if (bumps_in_heap(m, &persistent, &where))
        return persistent_pairs_remove(m->heap, &m->state->persistent_pairs, *p) && bump(m, p, where);
    if (!persistent_pairs_remove(m->heap, &m->state->persistent_pairs, *p) ||
        (persistent.kind == PAIR_SENSING && !report_overlap(m, WEFT_LEAVE, p)) ||
        (persistent.kind == PAIR_CARRYING && !(release_rider(m, p->a, p->b) && release_rider(m, p->b, p->a))))
        return false;
    /* The persistent pair hid this pair from every prediction made while it lasted. */
    prediction next;
    return !predict_pair(m, p, &next, &where) || next.when.tick >= m->now.tick + LEAF_BOX_MAX_TICKS ||
           event_queue_add(m->heap, &m->state->event_queue, &m->due, m->now.tick, &next);
}

static bool arrive(lazy_motion *m, uint64_t id) {
    const trajectory *t = &store_state(m->store, id)->trajectory;
    if (!trajectory_arrives(t))
        return true;
    return list_push(m->heap, &m->arrivals, (arrival){id, t->target, time_now(m)}) &&
           redirect(m, id, busy_find(m, id), t->target, cpvzero);
}

/* A prediction holds if working it out again gives the same one. */
static bool apply_prediction(lazy_motion *m, const prediction *p) {
    prediction again;
    contact_geometry where;
    if (p->kind == PREDICT_ARRIVAL)
        return arrive(m, p->pair.a.id);
    if (p->kind == PREDICT_SEPARATION) {
        const persistent_pair *persistent = persistent_pairs_find(&m->state->persistent_pairs, &p->pair);
        return !persistent || !pair_predict_separation(m, persistent, &again) ||
               prediction_compare(p, &again) != 0 || end_persistence(m, *persistent);
    }
    if (!predict_pair(m, &p->pair, &again, &where) || prediction_compare(p, &again) != 0)
        return true;
    if (p->kind == PREDICT_BUMP)
        return bump(m, &again.pair, where);
    return report_overlap(m, WEFT_ENTER, &again.pair) && make_persistent(m, &again.pair, PAIR_SENSING);
}

/* The side's proxy if its trajectory still has this stamp, or else NULL. */
static proxy *unchanged_side(const lazy_motion *m, shape_ref shape, uint64_t stamp) {
    const body_state *s = store_state(m->store, shape.id);
    return s && s->stamp == stamp ? body_proxy(s->body, (uint32_t)shape.shape_index) : NULL;
}

static bool predict_after_bump(lazy_motion *m, const prediction *p) {
    if (!p->stamp)
        return true;
    proxy *unchanged = unchanged_side(m, p->pair.a, p->stamp);
    if (!unchanged)
        unchanged = unchanged_side(m, p->pair.b, p->stamp);
    return !unchanged || predict_next_bump(m, unchanged);
}

static side busy_side(busy_body *b) {
    return (side){b->circle, b->state, b};
}

/* While both bodies keep their trajectories, the bump holds, and is not worked out again. */
static bool apply_busy_prediction(lazy_motion *m, const prediction *p) {
    busy_body *b = &m->busy.bodies.items[p->busy - 1], *partner = b->partner;
    if (b->turn != p->stamp)
        return true;
    if (!partner || m->state->persistent_pairs.count) {
        if (!apply_prediction(m, p))
            return false;
    } else if (partner->state->stamp == b->partners_stamp) {
        busy_body *low = b->id < partner->id ? b : partner, *high = low == b ? partner : b;
        if (!bump_sides(m, &p->pair, busy_side(low), busy_side(high), b->where))
            return false;
    }
    bool unchanged = b->turn == p->stamp;
    return predict_for_redirections(m) && (!unchanged || predict_for_busy_body(m, b, true));
}

bool lazy_open_tick(lazy_motion *m, lazy_state *s, body_store *store, pool *workers) {
    m->workers = workers;
    m->state = s;
    m->store = store;
    m->now = store_now(store);
    m->window = (prediction_window){.end = WEFT_FOREVER};
    m->contacts.count = m->arrivals.count = m->redirected.count = m->pushed.count = m->predictions = 0;
    broadphase_detach(m->heap, store);
    if (!busy_open_tick(m) || !predict_for_renewals(m) || !predict_for_tick(m))
        return false;
    body_tables_release(m->heap, &s->predicted);
    /* Windows end at the start of a tick. Once they have, the queue holds all that the tick may bring. */
    for (prediction p; m->due.count && event_queue_peek(&m->due)->kind == PREDICT_FURTHER &&
                       event_queue_take(m->heap, &m->due, &p);)
        if (!predict_further(m, &p))
            return false;
    return true;
}

bool lazy_begin_push(lazy_motion *m, const foreseen_push *push) {
    pair p = pair_of(push->shape, push->pusher);
    side pushed = side_of(m, push->shape);
    response_body x;
    describe_side(m, pushed, &x);
    contact_geometry where = {push->point, push->normal, push->approach};
    if (p.a.id != push->shape->id)
        where.normal = cpvsub(cpvzero, where.normal);
    cpFloat impulse = x.mass * fabs(cpvdot(cpvsub(push->velocity, x.velocity), push->normal));
    x.velocity = push->velocity;
    x.carry = push->carry;
    m->new_entries.count = m->redirections.count = 0;
    return (!push->bumps || report(m, WEFT_BUMP, &p, where, impulse)) &&
           follow_response(m, pushed, &x, cpvzero) &&
           (!x.carry.pusher || persistent_pairs_find(&m->state->persistent_pairs, &p) ||
            make_persistent(m, &p, PAIR_CARRYING)) &&
           predict_for_redirections(m);
}

bool lazy_collect_pushed(lazy_motion *m, key_list *out) {
    for (size_t i = 0; i < m->due.count; i++) {
        const pair *p = &m->due.items[i].prediction->pair;
        const proxy *a = m->due.items[i].prediction->kind == PREDICT_BUMP ? proxy_at(m, p->a) : NULL;
        const proxy *b = a && (a->response == RESPONSE_PUSH || proxy_is_rigid(a)) ? proxy_at(m, p->b) : NULL;
        if (!b || (proxy_is_rigid(a) ? b->response != RESPONSE_PUSH : !proxy_is_rigid(b)))
            continue;
        prediction again;
        contact_geometry where;
        if (predict_pair(m, p, &again, &where) && again.kind == PREDICT_BUMP &&
            again.when.tick == m->now.tick && !list_push(m->heap, out, proxy_is_rigid(a) ? a->id : b->id))
            return false;
    }
    return true;
}

static bool take_prediction(lazy_motion *m, const prediction *p) {
    if (p->busy)
        return apply_busy_prediction(m, p);
    if (p->kind == PREDICT_FURTHER)
        return predict_further(m, p);
    return apply_prediction(m, p) && predict_for_redirections(m) && predict_after_bump(m, p);
}

bool lazy_advance(lazy_motion *m) {
    if (!list_upcoming_events(m) || !predict_for_busy_bodies(m))
        return false;
    for (prediction p; event_queue_take(m->heap, &m->due, &p);) {
        m->now = p.when;
        look_ahead_to_events(m);
        if (m->busy.has_lists)
            look_ahead_to_busy_bumps(m, &p);
        m->new_entries.count = m->redirections.count = 0;
        if (!take_prediction(m, &p))
            return false;
    }
    return busy_close_tick(m);
}

void lazy_close_tick(lazy_motion *m) {
    broadphase_attach(m->heap, m->store);
    body_tables_assign(m->heap, &m->state->predicted, &m->store->current);
    m->store->broadphase.tick++;
}
