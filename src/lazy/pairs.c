#include "lazy/pairs.h"

#include "geometry/impact.h"
#include "lazy/turning_pairs.h"

/* A pusher whose speed changes by less than this fraction keeps its rider, until the two could have drifted.
 * Otherwise rounding would let go of a whole row, and push it anew, for each bump of its members. */
#define PUSH_NOISE 1e-7

/* From its second block in a tick, a pushed body is let go no sooner than the next tick. A round pusher
 * parts from it every millimetre or so, and would otherwise use up its blocks. */
enum { BLOCKS_BEFORE_HOLDING_ON = 2 };

/* A pushed body is let go at this distance. At one tolerance, rounding would decide whether it still touched.
 * If it did, it would be bumped where it is, and be let go again at once. */
enum { RELEASE_TOLERANCES = 2 };

/* a's motion as b sees it. */
typedef struct relative_motion {
    const world_scale *scale;
    const moving_shape *a, *b;
    instant start;
    cpVect shift, velocity;
} relative_motion;

bool pair_find_shapes(const body_tables *t, const pair *p, pair_shapes *out) {
    const proxy *a = proxy_find(t, p->a.id, p->a.shape_index), *b = proxy_find(t, p->b.id, p->b.shape_index);
    if (!a || !b)
        return false;
    out->a = moving_shape_in(&t->states, a, &out->rooms[0]);
    out->b = moving_shape_in(&t->states, b, &out->rooms[1]);
    return true;
}

static relative_motion relative_motion_from(const world_scale *scale, const moving_shape *a,
                                            const moving_shape *b, instant start) {
    cpVect shift = cpvsub(shape_position(a, start, scale->dt), shape_position(b, start, scale->dt));
    return (relative_motion){scale, a,     b,
                             start, shift, cpvsub(a->trajectory->velocity, b->trajectory->velocity)};
}

/* The start of a shape that stands still is ignored, because a load cannot know when the host added a
 * shape. */
static relative_motion relative_motion_of(const world_scale *scale, const moving_shape *a,
                                          const moving_shape *b, instant now) {
    const trajectory *of_a = a->trajectory, *of_b = b->trajectory;
    bool a_moves = trajectory_moves(of_a);
    bool b_is_later = trajectory_moves(of_b) && (!a_moves || instant_before(of_a->start, of_b->start));
    return relative_motion_from(scale, a, b, b_is_later ? of_b->start : a_moves ? of_a->start : now);
}

static cpFloat seconds_left(const relative_motion *c, const trajectory *t) {
    return trajectory_moves(t) ? t->duration - seconds_between(t->start, c->start, c->scale->dt)
                               : (cpFloat)INFINITY;
}

/* Until one of the trajectories ends. */
static cpFloat time_limit(const relative_motion *c) {
    return cpfmax(0, cpfmin(seconds_left(c, c->a->trajectory), seconds_left(c, c->b->trajectory)));
}

/* A time before the start is always in the past. */
static instant instant_at(const relative_motion *c, cpFloat seconds) {
    return seconds < 0 ? (instant){-1, 0} : instant_after(c->start, seconds, c->scale->dt);
}

static instant no_sooner_than(instant when, instant now) {
    return instant_before(when, now) ? now : when;
}

static bool span_within(const relative_motion *c, int tolerances, time_span *out) {
    return hull_span(c->a->hull, c->shift, c->velocity, c->b->hull, c->scale->tolerance,
                     tolerances * c->scale->tolerance, out);
}

/* The solver stops its own bodies, and moves those that are awake out of the way of a PUSH. Lazy motion sees
 * only what runs into them. */
static bool is_left_to_solver(const moving_shape *one, const moving_shape *other, cpVect toward_one) {
    return proxy_is_rigid(one->proxy) &&
           (!heads_into(other->trajectory->velocity, toward_one) ||
            (other->proxy->response == RESPONSE_PUSH && one->trajectory->end == TRAJECTORY_ONE_TICK));
}

/* Whether the shapes close by more than rounding explains. The first test spares the square roots. */
static bool approaches(const relative_motion *c, cpVect normal) {
    cpVect a = c->a->trajectory->velocity, b = c->b->trajectory->velocity;
    cpFloat approach = -cpvdot(c->velocity, normal);
    return approach > 2 * VELOCITY_ROUNDING * (manhattan_length(a) + manhattan_length(b)) ||
           approach > VELOCITY_ROUNDING * (cpvlength(a) + cpvlength(b));
}

static bool find_impact(const relative_motion *c, impact *hit) {
    return hull_sweep(c->a->hull, c->shift, c->velocity, time_limit(c), c->b->hull, c->scale->tolerance,
                      hit) &&
           !is_left_to_solver(c->a, c->b, hit->normal) &&
           !is_left_to_solver(c->b, c->a, cpvneg(hit->normal)) && (!hit->inside || hit->deepening) &&
           !passes_through(c->a->proxy, c->b->proxy) && approaches(c, hit->normal) &&
           shape_blocks(c->b, hit->normal, hit->inside) &&
           shape_blocks(c->a, cpvneg(hit->normal), hit->inside);
}

static bool predict_bump(relative_motion c, instant now, prediction *out, contact_geometry *where) {
    /* At a seam the kernel trusts the face of its second shape, which should be the floor. */
    bool swapped = proxy_gives_way(c.b->proxy) && !proxy_gives_way(c.a->proxy);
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
    *where = (contact_geometry){cpvadd(hit.point, shape_position(c.b, out->when, c.scale->dt)),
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

bool pair_predict(const lazy_motion *m, const moving_shape *a, const moving_shape *b, prediction *out,
                  contact_geometry *where) {
    relation between = relation_between(a->proxy, b->proxy);
    if (between == RELATION_NONE ||
        (between == RELATION_SOLID && !proxy_is_lazy(a->proxy) && !proxy_is_lazy(b->proxy)))
        return false;
    *out = (prediction){.pair = {shape_ref_of(a->proxy), shape_ref_of(b->proxy)}};
    if (pair_turns(a, b))
        return between == RELATION_SOLID ? turning_predict_bump(m, a, b, out, where)
                                         : turning_predict_enter(m, a, b, out);
    relative_motion c = relative_motion_of(m->scale, a, b, m->now);
    if (between != RELATION_SOLID)
        return predict_enter(&c, m->now, out);
    const body_tables *t = &m->store->current;
    return predict_bump(c, m->now, out, where) &&
           !(a->trajectory->end == TRAJECTORY_ONE_TICK && is_pushed_toward(t, b->proxy, where->normal)) &&
           !(b->trajectory->end == TRAJECTORY_ONE_TICK &&
             is_pushed_toward(t, a->proxy, cpvneg(where->normal)));
}

/* All plain circles meet alike, so a constant stands for both proxies. The compiler then drops every test of
 * them. */
__attribute__((flatten)) bool pair_predict_circles(const lazy_motion *m, const busy_body *a,
                                                   const busy_body *b, prediction *out,
                                                   contact_geometry *where) {
    static const proxy plain = {.response = RESPONSE_SLIDE, .flags = PROXY_LOCAL};
    static const cpVect centre = {0, 0};
    moving_shape x = {&plain, &a->state->trajectory, {&centre, 1, a->radius}};
    moving_shape y = {&plain, &b->state->trajectory, {&centre, 1, b->radius}};
    *out = (prediction){.pair = {{a->id, a->object}, {b->id, b->object}}};
    return predict_bump(relative_motion_of(m->scale, &x, &y, m->now), m->now, out, where);
}

/* When the shapes' distance next passes so many tolerances: now, if they are apart already. Every narrower
 * span counts too, so that rounding can never end a persistent pair that would at once be made again. */
static instant separation_time(const relative_motion *c, int tolerances, instant now) {
    time_span whole = {INFINITY, -INFINITY};
    for (int margin = -1; margin <= 1 || margin <= tolerances; margin++) {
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

/* A body that another pushes at the speed that it took on. A swept body is none: its push lasts one tick. */
typedef struct rider {
    const body_state *state; /* NULL if the body is no rider. */
    cpFloat speed, gained;   /* The pusher's along the normal: then, and since. */
} rider;

/* Either body may have been given another response since the push began. */
static bool can_carry(const body_tables *t, const proxy *pusher, const proxy *riding) {
    return (riding->response == RESPONSE_STOP || riding->response == RESPONSE_SLIDE) &&
           (pusher->response == RESPONSE_PUSH ||
            (proxy_is_lazy(pusher) && state_at(&t->states, pusher->id)->carried));
}

static rider rider_of(const body_tables *t, const moving_shape *riding, const moving_shape *pusher) {
    const body_state *s = state_find(&t->states, riding->proxy->id);
    carry c = s ? carry_of(t, s) : (carry){0};
    cpFloat gained = cpvdot(pusher->trajectory->velocity, c.normal) - c.speed;
    bool carried = !c.swept && rides_on(&c, shape_ref_of(riding->proxy), shape_ref_of(pusher->proxy)) &&
                   cpfabs(gained) <= PUSH_NOISE * c.speed && can_carry(t, pusher->proxy, riding->proxy);
    return (rider){carried ? s : NULL, c.speed, gained};
}

/* A rigid body's push holds for one tick, as its line does. */
static instant rigid_release_time(const body_tables *t, const moving_shape *riding,
                                  const moving_shape *pusher, instant now) {
    const body_state *s = state_find(&t->states, riding->proxy->id);
    carry c = s ? carry_of(t, s) : (carry){0};
    return rides_on(&c, shape_ref_of(riding->proxy), shape_ref_of(pusher->proxy))
               ? no_sooner_than((instant){riding->trajectory->start.tick + 1, 0}, now)
               : now;
}

static instant release_time(const relative_motion *c, const body_tables *t, instant now) {
    if (proxy_is_rigid(c->a->proxy))
        return rigid_release_time(t, c->b, c->a, now);
    if (proxy_is_rigid(c->b->proxy))
        return rigid_release_time(t, c->a, c->b, now);
    rider r = rider_of(t, c->a, c->b);
    if (!r.state)
        r = rider_of(t, c->b, c->a);
    if (!r.state)
        return now;
    instant start = r.state->trajectory.start;
    /* Asked as of the wait's end, so that the answer is the same before and after it. */
    if (r.state->blocks >= BLOCKS_BEFORE_HOLDING_ON)
        now = no_sooner_than(now, (instant){start.tick + 1, 0});
    instant when = separation_time(c, RELEASE_TOLERANCES, now);
    if (r.gained != 0) {
        cpFloat noise = cpfabs(r.gained) <= VELOCITY_ROUNDING * r.speed ? VELOCITY_ROUNDING : PUSH_NOISE;
        cpFloat seconds = c->scale->tolerance / 4 / (noise * r.speed);
        instant drifted = no_sooner_than(instant_after(start, seconds, c->scale->dt), now);
        when = instant_before(drifted, when) ? drifted : when;
    }
    return when;
}

/* A broken pair ends with the first tick that its shapes spend apart, since the rigid stages of a tick must
 * all see it alike. */
static instant mending_time(const relative_motion *c, instant now) {
    instant end = {now.tick, c->scale->dt};
    time_span near;
    if (!span_within(c, 1, &near) || instant_before(end, instant_at(c, near.enter)))
        return end;
    weft_tick last = instant_at(c, near.leave).tick;
    end.tick = last == WEFT_FOREVER ? last : last < now.tick ? now.tick : last + 1;
    return end;
}

/* A push by a shape that turns holds for the tick that it was planned for, while the pusher keeps its course.
 * A push that is not swept was only an estimate for the solver. */
static instant turning_release_time(const body_tables *t, const moving_shape *riding,
                                    const moving_shape *pusher, instant now) {
    const body_state *s = state_find(&t->states, riding->proxy->id);
    carry c = s ? carry_of(t, s) : (carry){0};
    instant start = riding->trajectory->start;
    bool holds = c.swept && rides_on(&c, shape_ref_of(riding->proxy), shape_ref_of(pusher->proxy)) &&
                 can_carry(t, pusher->proxy, riding->proxy) &&
                 !instant_before(start, pusher->trajectory->start);
    return holds ? no_sooner_than((instant){start.tick + 1, 0}, now) : now;
}

static bool is_swept_by(const body_tables *t, const moving_shape *riding, const moving_shape *pusher) {
    const body_state *s = state_find(&t->states, riding->proxy->id);
    carry c = s ? carry_of(t, s) : (carry){0};
    return c.swept && rides_on(&c, shape_ref_of(riding->proxy), shape_ref_of(pusher->proxy)) &&
           can_carry(t, pusher->proxy, riding->proxy);
}

bool pair_is_in_heap(const lazy_motion *m, const persistent_pair *persistent, const pair_shapes *both) {
    const body_tables *t = &m->store->current;
    return persistent->since == m->now.tick && !pair_turns(&both->a, &both->b) &&
           (is_swept_by(t, &both->a, &both->b) || is_swept_by(t, &both->b, &both->a));
}

/* The tick's end, or their next bump if that is sooner. */
static instant time_in_heap(const lazy_motion *m, relative_motion c) {
    instant end = {m->now.tick + 1, 0};
    prediction bump;
    contact_geometry where;
    return predict_bump(c, m->now, &bump, &where) && instant_before(bump.when, end) ? bump.when : end;
}

/* The step asks again in each tick, so this looks no further. */
static bool predict_turning_separation(const lazy_motion *m, const persistent_pair *persistent,
                                       const moving_shape *a, const moving_shape *b, instant *when) {
    contact_geometry where;
    switch (persistent->kind) {
    case PAIR_SENSING:
        return turning_predict_leave(m, a, b, when);
    case PAIR_CARRYING:
        *when = proxy_spins(b->proxy) ? turning_release_time(&m->store->current, a, b, m->now)
                                      : turning_release_time(&m->store->current, b, a, m->now);
        return true;
    case PAIR_SUNK:
        *when = m->now;
        return m->now.offset == 0 && m->now.tick > persistent->since &&
               turning_measure(m, a, b, 0, &where) >= -m->scale->tolerance;
    case PAIR_BROKEN:
        *when = (instant){m->now.tick, m->scale->dt};
        return m->now.tick > persistent->since && turning_measure(m, a, b, 0, &where) > m->scale->tolerance &&
               turning_measure(m, a, b, m->scale->dt, &where) > m->scale->tolerance;
    }
    return false;
}

/* A body that was static does not list the persistent pair. So the pair must end and be made again. */
static bool is_no_longer_static(const lazy_state *s, const moving_shape *shape,
                                const persistent_pair *persistent) {
    return shape->proxy->response != RESPONSE_FIXED && shape->trajectory->start.tick > persistent->since &&
           !persistent_pairs_find_under(&s->persistent_pairs, shape->proxy->id, &persistent->pair);
}

bool pair_predict_separation(const lazy_motion *m, const persistent_pair *persistent, prediction *out) {
    instant now = m->now;
    pair_shapes both;
    const moving_shape *a = &both.a, *b = &both.b;
    *out = (prediction){.when = now, .pair = persistent->pair, .kind = PREDICT_SEPARATION};
    if (!pair_find_shapes(&m->store->current, &persistent->pair, &both) ||
        relation_between(a->proxy, b->proxy) !=
            (persistent->kind == PAIR_SENSING ? RELATION_SENSING : RELATION_SOLID) ||
        is_no_longer_static(m->state, a, persistent) || is_no_longer_static(m->state, b, persistent) ||
        (persistent->kind == PAIR_BROKEN && !can_break(a->proxy, b->proxy) && !can_break(b->proxy, a->proxy)))
        return true;
    if (pair_turns(a, b))
        return predict_turning_separation(m, persistent, a, b, &out->when);
    relative_motion c = relative_motion_of(m->scale, a, b, now);
    switch (persistent->kind) {
    case PAIR_SENSING:
        out->when = separation_time(&c, 0, now);
        break;
    case PAIR_CARRYING:
        out->when = pair_is_in_heap(m, persistent, &both) ? time_in_heap(m, c)
                                                          : release_time(&c, &m->store->current, now);
        break;
    case PAIR_BROKEN:
        /* The solver may have left it a hair short of the other. */
        out->when = mending_time(&c, no_sooner_than(now, (instant){persistent->since + 1, 0}));
        break;
    case PAIR_SUNK: {
        /* A graze at the very tolerance could otherwise bump and part for ever. */
        out->when = no_sooner_than(now, (instant){persistent->since + 1, 0});
        time_span deep;
        if ((a->proxy->response == RESPONSE_PUSH || b->proxy->response == RESPONSE_PUSH) &&
            span_within(&c, -1, &deep))
            out->when = separation_time(&c, -1, out->when);
        break;
    }
    }
    return out->when.tick != WEFT_FOREVER;
}

cpFloat pair_measure(const world_scale *scale, const moving_shape *a, const moving_shape *b, instant now,
                     contact_geometry *out) {
    relative_motion c = relative_motion_from(scale, a, b, now);
    separation between = hull_distance(a->hull, c.shift, b->hull);
    *out = (contact_geometry){cpvadd(between.point, shape_position(b, now, scale->dt)), between.normal,
                              -cpvdot(c.velocity, between.normal)};
    return between.distance;
}
