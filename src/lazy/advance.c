/* One tick of lazy motion: taking predictions in order, and doing what each that still holds calls for. */
#include "lazy/pairs.h"
#include "lazy/predict.h"
#include "lazy/response.h"

/* A body wedged between two shapes bumps each several times in one instant. It is told once. */
enum { REPEAT_WINDOW = 2 * WEFT_MAX_BLOCKS };

static cpFloat time_now(const motion *m) {
    return (cpFloat)m->now.tick * m->scale.dt + m->now.offset;
}

static bool report(motion *m, weft_event_kind kind, const pair *p, meeting where) {
    contact told = {kind, *p, where.point, where.normal, where.speed, time_now(m)};
    for (size_t back = 1; kind == WEFT_BUMP && back <= m->contacts.count && back <= REPEAT_WINDOW; back++) {
        const contact *earlier = &m->contacts.items[m->contacts.count - back];
        if (told.time - earlier->time > m->scale.tolerance / (m->scale.units_per_meter + where.speed))
            break;
        if (earlier->kind == WEFT_BUMP && pair_compare(&earlier->pair, p) == 0)
            return true;
    }
    return list_push(m->heap, &m->contacts, told);
}

static collider *collider_at(const motion *m, side s) {
    return shape_tables_collider(&m->state->current, s.id, s.shape_index);
}

static const body *body_at(const motion *m, uint64_t id) {
    return body_find(&m->state->current.bodies, id);
}

/* Gives a body a new plan, in the table and in the tree. Predicting is left until both sides have theirs. */
static bool replan(motion *m, const body *old, const body *draft) {
    motion_state *s = m->state;
    body *fresh = body_remake(&m->maker, draft, old);
    if (!fresh)
        return false;
    bool ready = true;
    for (uint32_t i = 0; ready && i < fresh->shape_count; i++) {
        tree_entry entry = horizon_entry(&m->scale, fresh->colliders[i], m->now);
        ready = list_push(m->heap, &m->new_moving, entry) && heap_ready(m->heap);
        if (ready)
            tree_replace(m->heap, &s->scenery.moving, old->colliders[i],
                         horizon_point(&m->scale, old->colliders[i], m->now), entry);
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

static bool make_link(motion *m, const pair *p, link_kind kind) {
    pair_link link = {*p, m->now.tick, kind};
    table *links = &m->state->links;
    return (collider_at(m, p->a)->kind == WEFT_STATIC || links_add(m->heap, links, p->a.id, link)) &&
           (collider_at(m, p->b)->kind == WEFT_STATIC || links_add(m->heap, links, p->b.id, link)) &&
           predict_for_new_link(m, &link);
}

static party party_of(const motion *m, const collider *c) {
    party x = {.collider = c, .velocity = c->velocity};
    if (c->kind == WEFT_LAZY) {
        const body *b = body_at(m, c->id);
        x.mass = b->mass;
        x.carry = b->carry;
        x.blocks = b->plan.start.tick == m->now.tick ? b->blocks : 0;
    }
    return x;
}

static bool follow_response(motion *m, uint64_t id, const party *x, cpVect lift) {
    const body *old = body_at(m, id);
    body draft = body_draft(old, x->velocity, m->now, m->scale.dt);
    draft.plan.origin = cpvadd(draft.plan.origin, lift);
    draft.carry = x->carry;
    draft.blocks = (uint8_t)x->blocks;
    return replan(m, old, &draft);
}

static bool bump(motion *m, const pair *p, meeting where) {
    party a = party_of(m, collider_at(m, p->a)), b = party_of(m, collider_at(m, p->b));
    unsigned a_blocks = a.blocks, b_blocks = b.blocks;
    if (!report(m, WEFT_BUMP, p, where))
        return false;
    if (!respond(&a, &b, where.normal))
        return make_link(m, p, LINK_SUNK);
    /* Each new plan rounds its origin. Pressed to a slope tick after tick, far from the origin, a body would
     * creep into it and catch on a seam. */
    cpVect lift = cpvmult(where.normal, where.sinking ? m->scale.tolerance / 16 : 0);
    bool carrying = rides_on(&a.carry, p->a, p->b) || rides_on(&b.carry, p->b, p->a);
    return (a.blocks == a_blocks || follow_response(m, p->a.id, &a, lift)) &&
           (b.blocks == b_blocks || follow_response(m, p->b.id, &b, cpvneg(lift))) &&
           (!carrying || make_link(m, p, LINK_CARRYING));
}

static bool tell_of_overlap(motion *m, weft_event_kind kind, const pair *p) {
    const collider *a = collider_at(m, p->a), *b = collider_at(m, p->b);
    meeting where = {.speed = 0};
    if (a && b)
        pair_measure(&m->scale, a, b, m->now, &where);
    return report(m, kind, p, where);
}

static bool predict_pair(const motion *m, const pair *p, prediction *out, meeting *where) {
    const collider *a = collider_at(m, p->a), *b = collider_at(m, p->b);
    return a && b && !links_find(&m->state->links, p) && pair_predict(&m->scale, a, b, m->now, out, where);
}

static bool let_go(motion *m, side rider, side pusher) {
    const body *b = body_at(m, rider.id);
    if (!b || !rides_on(&b->carry, rider, pusher))
        return true;
    body draft = body_draft(b, b->carry.own, m->now, m->scale.dt);
    return replan(m, b, &draft);
}

static bool end_link(motion *m, pair_link link) {
    const pair *p = &link.pair;
    if (!links_remove(m->heap, &m->state->links, *p) ||
        (link.kind == LINK_SENSING && !tell_of_overlap(m, WEFT_LEAVE, p)) ||
        (link.kind == LINK_CARRYING && !(let_go(m, p->a, p->b) && let_go(m, p->b, p->a))))
        return false;
    /* The link hid this pair from every prediction made while it lasted. */
    prediction next;
    meeting where;
    return !predict_pair(m, p, &next, &where) || next.when.tick >= m->now.tick + HORIZON_MAX_TICKS ||
           agenda_add(m->heap, &m->state->agenda, &m->due, m->now.tick, &next);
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
    meeting where;
    if (p->kind == PREDICT_ARRIVAL)
        return arrive(m, p->pair.a.id);
    if (p->kind == PREDICT_UNLINK) {
        const pair_link *link = links_find(&m->state->links, &p->pair);
        return !link || !pair_predict_unlink(&m->scale, m->state, link, m->now, &again) ||
               prediction_compare(p, &again) != 0 || end_link(m, *link);
    }
    if (!predict_pair(m, &p->pair, &again, &where) || prediction_compare(p, &again) != 0)
        return true;
    if (p->kind == PREDICT_BUMP)
        return bump(m, &again.pair, where);
    return tell_of_overlap(m, WEFT_ENTER, &again.pair) && make_link(m, &again.pair, LINK_SENSING);
}

static bool look_past(motion *m, const prediction *p) {
    if (!p->stamp)
        return true;
    collider *c = collider_at(m, p->pair.a);
    if (!c || c->stamp != p->stamp)
        c = collider_at(m, p->pair.b);
    return !c || c->stamp != p->stamp || predict_next_bump(m, c);
}

bool motion_open_tick(motion *m, motion_state *s) {
    m->state = s;
    m->now = (moment){s->scenery.tick, 0};
    m->sight = (sight){.end = WEFT_FOREVER};
    m->contacts.count = m->arrivals.count = m->predictions = 0;
    return predict_for_renewals(m);
}

bool motion_advance(motion *m, motion_state *s) {
    if (!predict_for_tick(m))
        return false;
    /* From here the trees and the agenda follow each change at once, and these would only force copies. */
    shape_tables_release(m->heap, &s->published);
    shape_tables_release(m->heap, &s->predicted);
    for (prediction p; agenda_take(&m->due, &p);) {
        m->now = p.when;
        m->new_moving.count = m->new_plans.count = 0;
        if (p.kind == PREDICT_FURTHER ? !predict_further(m, &p)
                                      : !carry_out(m, &p) || !predict_for_new_plans(m) || !look_past(m, &p))
            return false;
    }
    shape_tables_assign(m->heap, &s->published, &s->current);
    shape_tables_assign(m->heap, &s->predicted, &s->current);
    s->scenery.tick++;
    return true;
}
