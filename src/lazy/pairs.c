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
typedef struct course {
    const measures *scale;
    const collider *a, *b;
    moment start;
    cpVect shift, velocity;
} course;

static course course_from(const measures *scale, const collider *a, const collider *b, moment start) {
    cpVect shift = cpvsub(collider_shift(a, start, scale->dt), collider_shift(b, start, scale->dt));
    return (course){scale, a, b, start, shift, cpvsub(a->velocity, b->velocity)};
}

/* A shape that stands still has no start: after a load nobody knows when the host added its own. */
static course course_of(const measures *scale, const collider *a, const collider *b, moment now) {
    bool a_moves = a->flags & COLLIDER_MOVING, b_moves = b->flags & COLLIDER_MOVING;
    bool b_is_later = b_moves && (!a_moves || moment_before(a->start, b->start));
    return course_from(scale, a, b, b_is_later ? b->start : a_moves ? a->start : now);
}

static cpFloat seconds_left(const course *c, const collider *mover) {
    if (!(mover->flags & COLLIDER_MOVING))
        return INFINITY;
    return mover->duration - seconds_between(mover->start, c->start, c->scale->dt);
}

/* Until one of the plans arrives. */
static cpFloat course_limit(const course *c) {
    return cpfmax(0, cpfmin(seconds_left(c, c->a), seconds_left(c, c->b)));
}

/* Before the start is before any present. */
static moment course_moment(const course *c, cpFloat seconds) {
    return seconds < 0 ? (moment){-1, 0} : moment_after(c->start, seconds, c->scale->dt);
}

static moment no_sooner_than(moment when, moment now) {
    return moment_before(when, now) ? now : when;
}

static bool course_span(const course *c, int tolerances, time_span *out) {
    return hull_span(collider_hull(c->a), c->shift, c->velocity, collider_hull(c->b), c->scale->tolerance,
                     tolerances * c->scale->tolerance, out);
}

static bool course_strikes(const course *c, impact *hit) {
    if (!hull_sweep(collider_hull(c->a), c->shift, c->velocity, course_limit(c), collider_hull(c->b),
                    c->scale->tolerance, hit))
        return false;
    /* A rigid body that comes at a lazy one is the solver's to stop. */
    if ((c->a->kind == WEFT_RIGID && !collider_heads_into(c->b, hit->normal)) ||
        (c->b->kind == WEFT_RIGID && !collider_heads_into(c->a, cpvneg(hit->normal))))
        return false;
    cpFloat noise = ROUNDING * (cpvlength(c->a->velocity) + cpvlength(c->b->velocity));
    return (!hit->inside || hit->deepening) && -cpvdot(c->velocity, hit->normal) > noise &&
           collider_blocks(c->b, hit->normal, hit->inside) &&
           collider_blocks(c->a, cpvneg(hit->normal), hit->inside);
}

static bool predict_bump(course c, moment now, prediction *out, meeting *where) {
    /* At a seam the kernel trusts the face of its second shape, which should be the floor. */
    bool swapped = collider_gives_way(c.b) && !collider_gives_way(c.a);
    if (swapped)
        c = course_from(c.scale, c.b, c.a, c.start);
    impact hit;
    if (cpveql(c.velocity, cpvzero) || !course_strikes(&c, &hit))
        return false;
    out->when = course_moment(&c, hit.time);
    if (moment_before(out->when, now)) {
        c = course_from(c.scale, c.a, c.b, now);
        if (!course_strikes(&c, &hit))
            return false;
        out->when = now;
    }
    out->kind = PREDICT_BUMP;
    out->lag = hit.sink_time - hit.time;
    *where = (meeting){cpvadd(hit.point, collider_shift(c.b, out->when, c.scale->dt)),
                       swapped ? cpvsub(cpvzero, hit.normal) : hit.normal, -cpvdot(c.velocity, hit.normal),
                       !hit.inside && hit.depth > c.scale->tolerance / 2};
    return true;
}

static bool predict_enter(const course *c, moment now, prediction *out) {
    time_span deep, touching;
    if (!course_span(c, -1, &deep) || deep.enter > course_limit(c) ||
        !moment_before(now, course_moment(c, deep.leave)))
        return false;
    cpFloat enter = course_span(c, 0, &touching) ? cpfmin(touching.enter, deep.enter) : deep.enter;
    out->kind = PREDICT_ENTER;
    out->when = no_sooner_than(course_moment(c, enter), now);
    return true;
}

bool pair_predict(const measures *scale, const collider *a, const collider *b, moment now, prediction *out,
                  meeting *where) {
    relation between = relation_between(a, b);
    if (between == RELATION_NONE ||
        (between == RELATION_SOLID && a->kind != WEFT_LAZY && b->kind != WEFT_LAZY))
        return false;
    course c = course_of(scale, a, b, now);
    *out = (prediction){.pair = {side_of(a), side_of(b)}};
    return between == RELATION_SOLID ? predict_bump(c, now, out, where) : predict_enter(&c, now, out);
}

/* When their distance next passes so many tolerances: now, if they are apart already. Every narrower span
 * counts too, so that rounding can never end a link that would at once be made again. */
static moment parting(const course *c, int tolerances, moment now) {
    time_span whole = {INFINITY, -INFINITY};
    for (int margin = -1; margin <= 1; margin++) {
        time_span span;
        if (!course_span(c, margin, &span))
            continue;
        whole.enter = cpfmin(whole.enter, span.enter);
        if (margin <= tolerances)
            whole.leave = cpfmax(whole.leave, span.leave);
    }
    if (moment_before(now, course_moment(c, whole.enter)))
        return now;
    return no_sooner_than(course_moment(c, whole.leave), now);
}

static cpFloat speed_gained(const body *rider, const collider *pusher) {
    return cpvdot(pusher->velocity, rider->carry.normal) - rider->carry.speed;
}

static bool is_carried_by(const body *rider, side riding, const collider *pusher) {
    return rider && rides_on(&rider->carry, riding, side_of(pusher)) &&
           cpfabs(speed_gained(rider, pusher)) <= PUSH_NOISE * rider->carry.speed;
}

static moment letting_go(const course *c, const motion_state *s, const pair *p, moment now) {
    const body *rider = body_find(&s->current.bodies, p->a.id);
    if (!is_carried_by(rider, p->a, c->b)) {
        rider = body_find(&s->current.bodies, p->b.id);
        if (!is_carried_by(rider, p->b, c->a))
            return now;
    }
    /* Asked as of the wait's end, so that the answer is the same before and after it. */
    if (rider->blocks >= BLOCKS_BEFORE_HOLDING_ON)
        now = no_sooner_than(now, (moment){rider->plan.start.tick + 1, 0});
    moment when = parting(c, 1, now);
    if (speed_gained(rider, rider->id == p->a.id ? c->b : c->a) != 0) {
        cpFloat seconds = c->scale->tolerance / 4 / (PUSH_NOISE * rider->carry.speed);
        moment drifted = no_sooner_than(moment_after(rider->plan.start, seconds, c->scale->dt), now);
        when = moment_before(drifted, when) ? drifted : when;
    }
    return when;
}

/* Then it does not list the link, which must end and be made anew. */
static bool has_ceased_to_be_static(const motion_state *s, const collider *c, const pair_link *link) {
    return c->kind != WEFT_STATIC && c->start.tick > link->since &&
           !links_find_under(&s->links, c->id, &link->pair);
}

bool pair_predict_unlink(const measures *scale, const motion_state *s, const pair_link *link, moment now,
                         prediction *out) {
    const pair *p = &link->pair;
    const collider *a = shape_tables_collider(&s->current, p->a.id, p->a.shape_index);
    const collider *b = shape_tables_collider(&s->current, p->b.id, p->b.shape_index);
    *out = (prediction){.when = now, .pair = *p, .kind = PREDICT_UNLINK};
    if (!a || !b ||
        relation_between(a, b) != (link->kind == LINK_SENSING ? RELATION_SENSING : RELATION_SOLID))
        return true;
    if (has_ceased_to_be_static(s, a, link) || has_ceased_to_be_static(s, b, link))
        return true;
    course c = course_of(scale, a, b, now);
    switch (link->kind) {
    case LINK_SENSING:
        out->when = parting(&c, 0, now);
        break;
    case LINK_CARRYING:
        out->when = letting_go(&c, s, p, now);
        break;
    case LINK_SUNK: {
        /* A graze at the very tolerance could otherwise bump and part for ever. */
        out->when = no_sooner_than(now, (moment){link->since + 1, 0});
        time_span deep;
        if ((collider_does(a, WEFT_PUSH) || collider_does(b, WEFT_PUSH)) && course_span(&c, -1, &deep))
            out->when = parting(&c, -1, out->when);
        break;
    }
    }
    return out->when.tick != WEFT_FOREVER;
}

cpFloat pair_measure(const measures *scale, const collider *a, const collider *b, moment now, meeting *out) {
    course c = course_from(scale, a, b, now);
    gap between = hull_gap(collider_hull(a), c.shift, collider_hull(b));
    *out = (meeting){cpvadd(between.point, collider_shift(b, now, scale->dt)), between.normal,
                     -cpvdot(c.velocity, between.normal)};
    return between.distance;
}
