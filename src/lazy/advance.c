/* One tick of lazy motion. It takes the predictions in order, and applies each one that still holds. */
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

/* Gives a body a new trajectory, in the store and in the tree. Predicting is left until both sides have
 * theirs. NULL when memory runs out. */
static body_state *redirect(lazy_motion *m, uint64_t id, const trajectory *next) {
    trajectory old = store_state(m->store, id)->trajectory;
    if (!list_push(m->heap, &m->redirections, (redirection){id, m->now.tick - old.start.tick}) ||
        (m->store->broadphase.awake.root && !list_push(m->heap, &m->redirected, id)) || !heap_ready(m->heap))
        return NULL;
    if (trajectory_arrives(&old))
        table_set(m->heap, &m->state->arrivals, id, 0);
    body_state *s = store_redirect(m->bodies, m->store, id, next);
    bool new_boxes = !fat_box_holds(m->scale, s, m->now);
    if (new_boxes)
        fat_box_choose(m->scale, s, m->now);
    EACH_PROXY (s->body, p) {
        tree_entry entry = leaf_entry(m->scale, p, s, m->now);
        if (!list_push(m->heap, &m->new_entries, entry) || !heap_ready(m->heap))
            return NULL;
        if (new_boxes)
            tree_replace(m->heap, &m->store->broadphase.moving, p, leaf_point(m->scale, p, &old, m->now),
                         entry);
    }
    return s;
}

static trajectory continued_with(const lazy_motion *m, uint64_t id, cpVect velocity) {
    return trajectory_redirected(&store_state(m->store, id)->trajectory, velocity, m->now, m->scale->dt);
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

static response_body response_body_of(const lazy_motion *m, const proxy *p) {
    const body_tables *t = &m->store->current;
    response_body x = {.proxy = p, .velocity = proxy_trajectory(&t->states, p)->velocity};
    if (proxy_is_lazy(p)) {
        const body_state *s = state_at(&t->states, p->id);
        x.mass = s->body->mass;
        x.carry = carry_of(t, s);
        x.blocks = s->trajectory.start.tick == m->now.tick ? s->blocks : 0;
    } else if (m->pushed.count && proxy_is_rigid(p)) {
        const pushed_body *pushed = lazy_find_pushed(m, p->id);
        if (pushed)
            x.carry = (carry){.pusher = p->id, .normal = cpvnormalize(pushed->velocity)};
    }
    return x;
}

static bool follow_response(lazy_motion *m, uint64_t id, const response_body *x, cpVect lift) {
    trajectory next = continued_with(m, id, x->velocity);
    next.origin = cpvadd(next.origin, lift);
    body_state *s = redirect(m, id, &next);
    if (!s)
        return false;
    s->blocks = (uint8_t)x->blocks;
    return !x->carry.pusher || store_set_carry(m->bodies, m->store, s, x->carry);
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
    /* One that is pushed keeps its course, as its pusher does. */
    return (!proxy_gives_way(pane->proxy) || pane->carry.pusher ||
            follow_response(m, pane->proxy->id, pane, cpvzero)) &&
           lazy_break_pair(m, p);
}

static bool bump(lazy_motion *m, const pair *p, contact_geometry where) {
    response_body a = response_body_of(m, proxy_at(m, p->a)), b = response_body_of(m, proxy_at(m, p->b));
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
    return (a.blocks == a_blocks || follow_response(m, p->a.id, &a, lift)) &&
           (b.blocks == b_blocks || follow_response(m, p->b.id, &b, cpvneg(lift))) &&
           (!carrying || make_persistent(m, p, PAIR_CARRYING));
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
    if (!rides_on(&pushed, rider, pusher))
        return true;
    trajectory next = continued_with(m, rider.id, pushed.own);
    return redirect(m, rider.id, &next) != NULL;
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
    trajectory next = continued_with(m, id, cpvzero);
    next.origin = t->target;
    return list_push(m->heap, &m->arrivals, (arrival){id, t->target, time_now(m)}) && redirect(m, id, &next);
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
static proxy *unchanged_side(const lazy_motion *m, shape_ref side, uint64_t stamp) {
    const body_state *s = store_state(m->store, side.id);
    return s && s->stamp == stamp ? body_proxy(s->body, (uint32_t)side.shape_index) : NULL;
}

static bool predict_after_bump(lazy_motion *m, const prediction *p) {
    if (!p->stamp)
        return true;
    proxy *side = unchanged_side(m, p->pair.a, p->stamp);
    if (!side)
        side = unchanged_side(m, p->pair.b, p->stamp);
    return !side || predict_next_bump(m, side);
}

bool lazy_open_tick(lazy_motion *m, lazy_state *s, body_store *store, pool *workers) {
    m->workers = workers;
    m->state = s;
    m->store = store;
    m->now = store_now(store);
    m->window = (prediction_window){.end = WEFT_FOREVER};
    m->contacts.count = m->arrivals.count = m->redirected.count = m->pushed.count = m->predictions = 0;
    broadphase_detach(m->heap, store);
    if (!predict_for_renewals(m) || !predict_for_tick(m))
        return false;
    body_tables_release(m->heap, &s->predicted);
    /* Windows end at the start of a tick. Once they have, the queue holds all that the tick may bring. */
    for (prediction p;
         m->due.count && m->due.items[0].kind == PREDICT_FURTHER && event_queue_take(&m->due, &p);)
        if (!predict_further(m, &p))
            return false;
    return true;
}

bool lazy_begin_push(lazy_motion *m, const foreseen_push *push) {
    pair p = pair_of(push->shape, push->pusher);
    response_body x = response_body_of(m, push->shape);
    contact_geometry where = {push->point, push->normal, push->approach};
    if (p.a.id != push->shape->id)
        where.normal = cpvsub(cpvzero, where.normal);
    cpFloat impulse = x.mass * fabs(cpvdot(cpvsub(push->velocity, x.velocity), push->normal));
    x.velocity = push->velocity;
    x.carry = push->carry;
    m->new_entries.count = m->redirections.count = 0;
    return (!push->bumps || report(m, WEFT_BUMP, &p, where, impulse)) &&
           follow_response(m, push->shape->id, &x, cpvzero) &&
           (!x.carry.pusher || persistent_pairs_find(&m->state->persistent_pairs, &p) ||
            make_persistent(m, &p, PAIR_CARRYING)) &&
           predict_for_redirections(m);
}

bool lazy_collect_pushed(lazy_motion *m, key_list *out) {
    for (size_t i = 0; i < m->due.count; i++) {
        const pair *p = &m->due.items[i].pair;
        const proxy *a = m->due.items[i].kind == PREDICT_BUMP ? proxy_at(m, p->a) : NULL;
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

bool lazy_advance(lazy_motion *m) {
    if (!list_upcoming_events(m))
        return false;
    for (prediction p; event_queue_take(&m->due, &p);) {
        m->now = p.when;
        look_ahead_to_events(m);
        m->new_entries.count = m->redirections.count = 0;
        if (p.kind == PREDICT_FURTHER
                ? !predict_further(m, &p)
                : !apply_prediction(m, &p) || !predict_for_redirections(m) || !predict_after_bump(m, &p))
            return false;
    }
    return true;
}

void lazy_close_tick(lazy_motion *m) {
    broadphase_attach(m->heap, m->store);
    body_tables_assign(m->heap, &m->state->predicted, &m->store->current);
    m->store->broadphase.tick++;
}
