#include "lazy/pairs.h"

#include "geometry/impact.h"

/* Two velocities that a response made equal along a normal differ by less than this part of their size. */
#define ROUNDING 1e-12
/* A pusher whose speed changes by less than this part keeps its rider, until the two could have drifted.
 * Otherwise rounding would let go of a whole row, and push it anew, for each bump of its members. */
#define PUSH_NOISE 1e-7

/* From its second block in a tick, a pushed body is let go no sooner than the next tick. A round pusher
 * parts from it every millimetre or so, and would otherwise use up its blocks. */
enum { BLOCKS_BEFORE_HOLDING_ON = 2 };

/* a's motion as b sees it. */
typedef struct relative_motion {
    const world_scale *scale;
    const proxy *a, *b;
    instant start;
    cpVect shift, velocity;
} relative_motion;

static relative_motion relative_motion_from(const world_scale *scale, const proxy *a, const proxy *b,
                                            instant start) {
    cpVect shift = cpvsub(proxy_shift(a, start, scale->dt), proxy_shift(b, start, scale->dt));
    return (relative_motion){scale, a, b, start, shift, cpvsub(a->velocity, b->velocity)};
}

/* A shape that stands still has no start: after a load nobody knows when the host added its own. */
static relative_motion relative_motion_of(const world_scale *scale, const proxy *a, const proxy *b,
                                          instant now) {
    bool a_moves = a->flags & PROXY_MOVING, b_moves = b->flags & PROXY_MOVING;
    bool b_is_later = b_moves && (!a_moves || instant_before(a->start, b->start));
    return relative_motion_from(scale, a, b, b_is_later ? b->start : a_moves ? a->start : now);
}

static cpFloat seconds_left(const relative_motion *c, const proxy *mover) {
    if (!(mover->flags & PROXY_MOVING))
        return INFINITY;
    return mover->duration - seconds_between(mover->start, c->start, c->scale->dt);
}

/* Until one of the plans arrives. */
static cpFloat time_limit(const relative_motion *c) {
    return cpfmax(0, cpfmin(seconds_left(c, c->a), seconds_left(c, c->b)));
}

/* Before the start is before any present. */
static instant instant_at(const relative_motion *c, cpFloat seconds) {
    return seconds < 0 ? (instant){-1, 0} : instant_after(c->start, seconds, c->scale->dt);
}

static instant no_sooner_than(instant when, instant now) {
    return instant_before(when, now) ? now : when;
}

static bool span_within(const relative_motion *c, int tolerances, time_span *out) {
    return hull_span(proxy_hull(c->a), c->shift, c->velocity, proxy_hull(c->b), c->scale->tolerance,
                     tolerances * c->scale->tolerance, out);
}

static bool find_impact(const relative_motion *c, impact *hit) {
    if (!hull_sweep(proxy_hull(c->a), c->shift, c->velocity, time_limit(c), proxy_hull(c->b),
                    c->scale->tolerance, hit))
        return false;
    /* A rigid body that comes at a lazy one is the solver's to stop. */
    if ((c->a->kind == WEFT_RIGID && !proxy_heads_into(c->b, hit->normal)) ||
        (c->b->kind == WEFT_RIGID && !proxy_heads_into(c->a, cpvneg(hit->normal))))
        return false;
    cpFloat noise = ROUNDING * (cpvlength(c->a->velocity) + cpvlength(c->b->velocity));
    return (!hit->inside || hit->deepening) && -cpvdot(c->velocity, hit->normal) > noise &&
           proxy_blocks(c->b, hit->normal, hit->inside) &&
           proxy_blocks(c->a, cpvneg(hit->normal), hit->inside);
}

static bool predict_bump(relative_motion c, instant now, prediction *out, contact_geometry *where) {
    /* At a seam the kernel trusts the face of its second shape, which should be the floor. */
    bool swapped = proxy_gives_way(c.b) && !proxy_gives_way(c.a);
    if (swapped)
        c = relative_motion_from(c.scale, c.b, c.a, c.start);
    impact hit;
    if (cpveql(c.velocity, cpvzero) || !find_impact(&c, &hit))
        return false;
    out->when = instant_at(&c, hit.time);
    if (instant_before(out->when, now)) {
        c = relative_motion_from(c.scale, c.a, c.b, now);
        if (!find_impact(&c, &hit))
            return false;
        out->when = now;
    }
    out->kind = PREDICT_BUMP;
    out->lag = hit.sink_time - hit.time;
    *where = (contact_geometry){cpvadd(hit.point, proxy_shift(c.b, out->when, c.scale->dt)),
                                swapped ? cpvsub(cpvzero, hit.normal) : hit.normal,
                                -cpvdot(c.velocity, hit.normal),
                                !hit.inside && hit.depth > c.scale->tolerance / 2};
    return true;
}

static bool predict_enter(const relative_motion *c, instant now, prediction *out) {
    time_span deep, touching;
    if (!span_within(c, -1, &deep) || deep.enter > time_limit(c) ||
        !instant_before(now, instant_at(c, deep.leave)))
        return false;
    cpFloat enter = span_within(c, 0, &touching) ? cpfmin(touching.enter, deep.enter) : deep.enter;
    out->kind = PREDICT_ENTER;
    out->when = no_sooner_than(instant_at(c, enter), now);
    return true;
}

bool pair_predict(const world_scale *scale, const proxy *a, const proxy *b, instant now, prediction *out,
                  contact_geometry *where) {
    relation between = relation_between(a, b);
    if (between == RELATION_NONE ||
        (between == RELATION_SOLID && a->kind != WEFT_LAZY && b->kind != WEFT_LAZY))
        return false;
    relative_motion c = relative_motion_of(scale, a, b, now);
    *out = (prediction){.pair = {shape_ref_of(a), shape_ref_of(b)}};
    return between == RELATION_SOLID ? predict_bump(c, now, out, where) : predict_enter(&c, now, out);
}

/* When their distance next passes so many tolerances: now, if they are apart already. Every narrower span
 * counts too, so that rounding can never end a persistent pair that would at once be made again. */
static instant separation_time(const relative_motion *c, int tolerances, instant now) {
    time_span whole = {INFINITY, -INFINITY};
    for (int margin = -1; margin <= 1; margin++) {
        time_span span;
        if (!span_within(c, margin, &span))
            continue;
        whole.enter = cpfmin(whole.enter, span.enter);
        if (margin <= tolerances)
            whole.leave = cpfmax(whole.leave, span.leave);
    }
    if (instant_before(now, instant_at(c, whole.enter)))
        return now;
    return no_sooner_than(instant_at(c, whole.leave), now);
}

static cpFloat speed_gained(const body *rider, const proxy *pusher) {
    return cpvdot(pusher->velocity, rider->carry.normal) - rider->carry.speed;
}

static bool is_carried_by(const body *rider, shape_ref riding, const proxy *pusher) {
    return rider && rides_on(&rider->carry, riding, shape_ref_of(pusher)) &&
           cpfabs(speed_gained(rider, pusher)) <= PUSH_NOISE * rider->carry.speed;
}

static instant letting_go(const relative_motion *c, const lazy_state *s, const pair *p, instant now) {
    const body *rider = body_find(&s->current.bodies, p->a.id);
    if (!is_carried_by(rider, p->a, c->b)) {
        rider = body_find(&s->current.bodies, p->b.id);
        if (!is_carried_by(rider, p->b, c->a))
            return now;
    }
    /* Asked as of the wait's end, so that the answer is the same before and after it. */
    if (rider->blocks >= BLOCKS_BEFORE_HOLDING_ON)
        now = no_sooner_than(now, (instant){rider->plan.start.tick + 1, 0});
    instant when = separation_time(c, 1, now);
    if (speed_gained(rider, rider->id == p->a.id ? c->b : c->a) != 0) {
        cpFloat seconds = c->scale->tolerance / 4 / (PUSH_NOISE * rider->carry.speed);
        instant drifted = no_sooner_than(instant_after(rider->plan.start, seconds, c->scale->dt), now);
        when = instant_before(drifted, when) ? drifted : when;
    }
    return when;
}

/* Then it does not list the persistent pair, which must end and be made anew. */
static bool has_ceased_to_be_static(const lazy_state *s, const proxy *c, const persistent_pair *persistent) {
    return c->kind != WEFT_STATIC && c->start.tick > persistent->since &&
           !persistent_pairs_find_under(&s->persistent_pairs, c->id, &persistent->pair);
}

bool pair_predict_separation(const world_scale *scale, const lazy_state *s, const persistent_pair *persistent,
                             instant now, prediction *out) {
    const pair *p = &persistent->pair;
    const proxy *a = shape_tables_proxy(&s->current, p->a.id, p->a.shape_index);
    const proxy *b = shape_tables_proxy(&s->current, p->b.id, p->b.shape_index);
    *out = (prediction){.when = now, .pair = *p, .kind = PREDICT_SEPARATION};
    if (!a || !b ||
        relation_between(a, b) != (persistent->kind == PAIR_SENSING ? RELATION_SENSING : RELATION_SOLID))
        return true;
    if (has_ceased_to_be_static(s, a, persistent) || has_ceased_to_be_static(s, b, persistent))
        return true;
    relative_motion c = relative_motion_of(scale, a, b, now);
    switch (persistent->kind) {
    case PAIR_SENSING:
        out->when = separation_time(&c, 0, now);
        break;
    case PAIR_CARRYING:
        out->when = letting_go(&c, s, p, now);
        break;
    case PAIR_SUNK: {
        /* A graze at the very tolerance could otherwise bump and part for ever. */
        out->when = no_sooner_than(now, (instant){persistent->since + 1, 0});
        time_span deep;
        if ((proxy_does(a, WEFT_PUSH) || proxy_does(b, WEFT_PUSH)) && span_within(&c, -1, &deep))
            out->when = separation_time(&c, -1, out->when);
        break;
    }
    }
    return out->when.tick != WEFT_FOREVER;
}

cpFloat pair_measure(const world_scale *scale, const proxy *a, const proxy *b, instant now,
                     contact_geometry *out) {
    relative_motion c = relative_motion_from(scale, a, b, now);
    separation between = hull_distance(proxy_hull(a), c.shift, proxy_hull(b));
    *out = (contact_geometry){cpvadd(between.point, proxy_shift(b, now, scale->dt)), between.normal,
                              -cpvdot(c.velocity, between.normal)};
    return between.distance;
}
