/* One tick of lazy motion: taking predictions in order, and doing what each that still holds calls for. */
#include "lazy/pairs.h"
#include "lazy/predict.h"
#include "lazy/response.h"

/* A body wedged between two shapes bumps each several times in one instant. It is told once. */
enum { REPEAT_WINDOW = 2 * WEFT_MAX_BLOCKS };

static cpFloat time_now(const motion *m) {
    return (cpFloat)m->now.tick * m->scale.dt + m->now.offset;
}

static bool report(motion *m, weft_event_kind kind, const pair *p, contact_geometry where) {
    contact_event told = {kind, *p, where.point, where.normal, where.speed, time_now(m)};
    for (size_t back = 1; kind == WEFT_BUMP && back <= m->contacts.count && back <= REPEAT_WINDOW; back++) {
        const contact_event *earlier = &m->contacts.items[m->contacts.count - back];
        if (told.time - earlier->time > m->scale.tolerance / (m->scale.units_per_meter + where.speed))
            break;
        if (earlier->kind == WEFT_BUMP && pair_compare(&earlier->pair, p) == 0)
            return true;
    }
    return list_push(m->heap, &m->contacts, told);
}

static proxy *proxy_at(const motion *m, shape_ref s) {
    return shape_tables_proxy(&m->state->current, s.id, s.shape_index);
}

static const body *body_at(const motion *m, uint64_t id) {
    return body_find(&m->state->current.bodies, id);
}

/* Gives a body a new plan, in the table and in the tree. Predicting is left until both sides have theirs. */
static bool replan(motion *m, const body *old, const body *draft) {
    lazy_state *s = m->state;
    body *fresh = body_remake(&m->maker, draft, old);
    if (!fresh)
        return false;
    bool ready = true;
    for (uint32_t i = 0; ready && i < fresh->shape_count; i++) {
        tree_entry entry = horizon_entry(&m->scale, fresh->proxies[i], m->now);
        ready = list_push(m->heap, &m->new_moving, entry) && heap_ready(m->heap);
        if (ready)
            tree_replace(m->heap, &s->broadphase.moving, old->proxies[i],
                         horizon_point(&m->scale, old->proxies[i], m->now), entry);
    }
    new_plan change = {fresh->id, m->now.tick - old->plan.start.tick};
    if (!ready || !list_push(m->heap, &m->new_plans, change) || !heap_ready(m->heap)) {
        body_release(m->heap, fresh);
        return false;
    }
    if (plan_arrives(&old->plan))
        table_set(m->heap, &s->arrivals, fresh->id, 0);
    table_put(m->heap, &s->current.bodies, fresh->id, &fresh->count);
    return true;
}

static bool make_persistent(motion *m, const pair *p, persistence kind) {
    persistent_pair persistent = {*p, m->now.tick, kind};
    table *persistent_pairs = &m->state->persistent_pairs;
    return (proxy_at(m, p->a)->kind == WEFT_STATIC ||
            persistent_pairs_add(m->heap, persistent_pairs, p->a.id, persistent)) &&
           (proxy_at(m, p->b)->kind == WEFT_STATIC ||
            persistent_pairs_add(m->heap, persistent_pairs, p->b.id, persistent)) &&
           predict_for_new_link(m, &persistent);
}

static response_body response_body_of(const motion *m, const proxy *c) {
    response_body x = {.proxy = c, .velocity = c->velocity};
    if (c->kind == WEFT_LAZY) {
        const body *b = body_at(m, c->id);
        x.mass = b->mass;
        x.carry = b->carry;
        x.blocks = b->plan.start.tick == m->now.tick ? b->blocks : 0;
    }
    return x;
}

static bool follow_response(motion *m, uint64_t id, const response_body *x, cpVect lift) {
    const body *old = body_at(m, id);
    body draft = body_draft(old, x->velocity, m->now, m->scale.dt);
    draft.plan.origin = cpvadd(draft.plan.origin, lift);
    draft.carry = x->carry;
    draft.blocks = (uint8_t)x->blocks;
    return replan(m, old, &draft);
}

static bool bump(motion *m, const pair *p, contact_geometry where) {
    response_body a = response_body_of(m, proxy_at(m, p->a)), b = response_body_of(m, proxy_at(m, p->b));
    unsigned a_blocks = a.blocks, b_blocks = b.blocks;
    if (!report(m, WEFT_BUMP, p, where))
        return false;
    if (!respond(&a, &b, where.normal))
        return make_persistent(m, p, PAIR_SUNK);
    /* Each new plan rounds its origin. Pressed to a slope tick after tick, far from the origin, a body would
     * creep into it and catch on a seam. */
    cpVect lift = cpvmult(where.normal, where.sinking ? m->scale.tolerance / 16 : 0);
    bool carrying = rides_on(&a.carry, p->a, p->b) || rides_on(&b.carry, p->b, p->a);
    return (a.blocks == a_blocks || follow_response(m, p->a.id, &a, lift)) &&
           (b.blocks == b_blocks || follow_response(m, p->b.id, &b, cpvneg(lift))) &&
           (!carrying || make_persistent(m, p, PAIR_CARRYING));
}

static bool tell_of_overlap(motion *m, weft_event_kind kind, const pair *p) {
    const proxy *a = proxy_at(m, p->a), *b = proxy_at(m, p->b);
    contact_geometry where = {.speed = 0};
    if (a && b)
        pair_measure(&m->scale, a, b, m->now, &where);
    return report(m, kind, p, where);
}

static bool predict_pair(const motion *m, const pair *p, prediction *out, contact_geometry *where) {
    const proxy *a = proxy_at(m, p->a), *b = proxy_at(m, p->b);
    return a && b && !persistent_pairs_find(&m->state->persistent_pairs, p) &&
           pair_predict(&m->scale, a, b, m->now, out, where);
}

static bool let_go(motion *m, shape_ref rider, shape_ref pusher) {
    const body *b = body_at(m, rider.id);
    if (!b || !rides_on(&b->carry, rider, pusher))
        return true;
    body draft = body_draft(b, b->carry.own, m->now, m->scale.dt);
    return replan(m, b, &draft);
}

static bool end_persistence(motion *m, persistent_pair persistent) {
    const pair *p = &persistent.pair;
    if (!persistent_pairs_remove(m->heap, &m->state->persistent_pairs, *p) ||
        (persistent.kind == PAIR_SENSING && !tell_of_overlap(m, WEFT_LEAVE, p)) ||
        (persistent.kind == PAIR_CARRYING && !(let_go(m, p->a, p->b) && let_go(m, p->b, p->a))))
        return false;
    /* The persistent pair hid this pair from every prediction made while it lasted. */
    prediction next;
    contact_geometry where;
    return !predict_pair(m, p, &next, &where) || next.when.tick >= m->now.tick + HORIZON_MAX_TICKS ||
           event_queue_add(m->heap, &m->state->event_queue, &m->due, m->now.tick, &next);
}

static bool arrive(motion *m, uint64_t id) {
    const body *b = body_at(m, id);
    if (!plan_arrives(&b->plan))
        return true;
    body draft = body_draft(b, cpvzero, m->now, m->scale.dt);
    draft.plan.origin = b->plan.target;
    return list_push(m->heap, &m->arrivals, (arrival){id, b->plan.target, time_now(m)}) &&
           replan(m, b, &draft);
}

/* A prediction holds if working it out again gives the same one. */
static bool carry_out(motion *m, const prediction *p) {
    prediction again;
    contact_geometry where;
    if (p->kind == PREDICT_ARRIVAL)
        return arrive(m, p->pair.a.id);
    if (p->kind == PREDICT_SEPARATION) {
        const persistent_pair *persistent = persistent_pairs_find(&m->state->persistent_pairs, &p->pair);
        return !persistent || !pair_predict_separation(&m->scale, m->state, persistent, m->now, &again) ||
               prediction_compare(p, &again) != 0 || end_persistence(m, *persistent);
    }
    if (!predict_pair(m, &p->pair, &again, &where) || prediction_compare(p, &again) != 0)
        return true;
    if (p->kind == PREDICT_BUMP)
        return bump(m, &again.pair, where);
    return tell_of_overlap(m, WEFT_ENTER, &again.pair) && make_persistent(m, &again.pair, PAIR_SENSING);
}

static bool look_past(motion *m, const prediction *p) {
    if (!p->stamp)
        return true;
    proxy *c = proxy_at(m, p->pair.a);
    if (!c || c->stamp != p->stamp)
        c = proxy_at(m, p->pair.b);
    return !c || c->stamp != p->stamp || predict_next_bump(m, c);
}

bool lazy_open_tick(motion *m, lazy_state *s) {
    m->state = s;
    m->now = (instant){s->broadphase.tick, 0};
    m->sight = (sight){.end = WEFT_FOREVER};
    m->contacts.count = m->arrivals.count = m->predictions = 0;
    return predict_for_renewals(m);
}

bool lazy_advance(motion *m, lazy_state *s) {
    if (!predict_for_tick(m))
        return false;
    /* From here the trees and the event queue follow each change at once, and these would only force copies.
     */
    shape_tables_release(m->heap, &s->in_trees);
    shape_tables_release(m->heap, &s->predicted);
    for (prediction p; event_queue_take(&m->due, &p);) {
        m->now = p.when;
        m->new_moving.count = m->new_plans.count = 0;
        if (p.kind == PREDICT_FURTHER ? !predict_further(m, &p)
                                      : !carry_out(m, &p) || !predict_for_new_plans(m) || !look_past(m, &p))
            return false;
    }
    shape_tables_assign(m->heap, &s->in_trees, &s->current);
    shape_tables_assign(m->heap, &s->predicted, &s->current);
    s->broadphase.tick++;
    return true;
}
