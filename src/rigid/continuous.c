/* Keeping fast bodies from going through things.
 *
 * A body may sink as deep as its skin in a tick, as in Chipmunk, and the solver deals with it. One that would
 * go deeper gets a drift that ends its tick just touching, so it keeps its momentum and loses a little time.
 */
#include "rigid/mass.h"
#include "rigid/work.h"

/* What can give way is met only at speeds that would pass its middle. */
#define SKINS_INTO_MOVERS 4.0

enum { MOST_SLIDES = 4 };

/* A change to a body's travel. */
typedef struct obstacle {
    const proxy *own, *other; /* NULL for none. */
    cpFloat time;
    cpVect travel;
    bool met; /* It ends touching, and must not turn. Otherwise it touched already, and slides along. */
} obstacle;

typedef struct path {
    cpVect shift, velocity;
} path;

/* Its box in the tree goes no farther than its target, so one that arrives in this tick counts as there. */
static path path_of(const rigid *r, const proxy *c) {
    cpFloat dt = r->rules.dt;
    if ((c->flags & PROXY_MOVING) && c->duration - seconds_between(c->start, r->now, dt) < dt)
        return (path){cpvmult(c->velocity, c->duration), cpvzero};
    return (path){proxy_shift(c, r->now, dt), c->velocity};
}

/* Of two that close in on each other, the one that does more of it stops. */
static bool is_the_faster(const proxy *own, cpVect travel, const proxy *other, cpVect velocity,
                          cpVect normal) {
    cpFloat lead = -cpvdot(cpvadd(travel, velocity), normal);
    return lead > 0 || (lead == 0 && (other->kind != WEFT_RIGID || own->id < other->id));
}

static bool is_blocked(const rigid *r, const proxy *own, const proxy *other, const impact *first) {
    const contact_cache *m = first->inside ? contact_cache_between(r->state, own, other) : NULL;
    bool passing = first->inside && !(m && m->solid);
    return proxy_blocks(other, first->normal, passing) && proxy_blocks(own, cpvneg(first->normal), passing);
}

static bool find_obstacle(const rigid *r, const proxy *own, cpFloat skin, cpVect travel, const proxy *other,
                          obstacle *out) {
    cpFloat dt = r->rules.dt;
    hull a = proxy_hull(own), b = proxy_hull(other);
    path theirs = path_of(r, other);
    cpVect shift = cpvneg(theirs.shift), relative = cpvsub(travel, theirs.velocity);
    impact deep, first;
    if (!hull_sweep(a, shift, relative, dt, b, skin, &deep) || (deep.inside && !deep.deepening) ||
        !hull_sweep(a, shift, relative, dt, b, r->rules.tolerance, &first) ||
        !is_blocked(r, own, other, &first))
        return false;
    /* What can move may turn or be stopped itself, so it is met with a little to spare. */
    cpFloat time = can_move(other) ? cpfmax(first.time, (first.time + deep.sink_time) / 2) : first.time;
    *out = (obstacle){own, other, first.time, cpvadd(theirs.velocity, cpvmult(relative, time / dt)),
                      first.time > 0};
    if (can_move(other))
        return out->met && is_the_faster(own, travel, other, theirs.velocity, first.normal) &&
               -cpvdot(relative, first.normal) * (dt - first.time) > SKINS_INTO_MOVERS * skin;
    if (!out->met) {
        cpFloat excess = -cpvdot(travel, deep.normal) * (1 - deep.sink_time / (2 * dt));
        out->travel = cpvadd(travel, cpvmult(deep.normal, excess));
    }
    return true;
}

static bool comes_before(const obstacle *x, const obstacle *y) {
    if (!y->own || x->time != y->time)
        return !y->own || x->time < y->time;
    pair of_x = pair_of(x->own, x->other), of_y = pair_of(y->own, y->other);
    return pair_compare(&of_x, &of_y) < 0;
}

/* Among what can move, or among what cannot. */
static bool first_obstacle(rigid *r, const body *b, cpVect travel, bool awake_bodies, obstacle *first) {
    *first = (obstacle){0};
    cpVect step = cpvmult(travel, r->rules.dt);
    for (uint32_t i = 0; i < b->shape_count; i++) {
        const proxy *own = b->proxies[i];
        cpFloat skin = hull_skin(proxy_hull(own), r->rules.tolerance);
        /* The solver has vouched for a slow travel, but not for one that was changed here. */
        bool slow = cpveql(travel, b->plan.velocity) &&
                    cpvlength(step) <= (awake_bodies ? SKINS_INTO_MOVERS / 2.0 : 1) * skin;
        if ((own->flags & PROXY_SENSOR) || slow)
            continue;
        cpBB box = box_grown(hull_bounds(proxy_hull(own)), r->rules.slop);
        if (!collect_neighbours(r, r->shapes, cpBBMerge(box, cpBBOffset(box, step))))
            return false;
        for (size_t k = 0; k < r->neighbours.count; k++) {
            const proxy *other = r->neighbours.items[k];
            obstacle found;
            if (can_move(other) == awake_bodies && proxies_collide(r->state, own, other) &&
                find_obstacle(r, own, skin, travel, other, &found) && comes_before(&found, first))
                *first = found;
        }
    }
    return true;
}

static bool replan(rigid *r, const body *old, cpVect travel, cpFloat turn) {
    rigid_body *b = rigid_body_edit(r->heap, r->state, old->id);
    if (!b)
        return false;
    b->bias_velocity = cpvsub(travel, b->velocity);
    b->bias_spin = turn / r->rules.dt - b->spin;
    body draft = body_draft(old, rigid_body_travel(b), r->now, r->rules.dt);
    body *fresh = body_remake(&r->motion->maker, &draft, old);
    if (fresh)
        table_put(r->heap, &r->shapes->current.bodies, old->id, &fresh->count);
    return fresh != NULL;
}

/* It reads others from the tree, where they are as yet unchanged, so the order of bodies does not matter. */
bool stop_short(rigid *r, uint64_t id) {
    const rigid_body *state = rigid_body_find(r->state, id);
    cpVect planned = rigid_body_travel(state), travel = planned;
    cpFloat dt = r->rules.dt, planned_turn = (state->spin + state->bias_spin) * dt, turn = planned_turn;
    if (cpvlengthsq(cpvmult(travel, dt)) <= state->skin * state->skin &&
        fabs(turn) * state->reach <= state->skin)
        return true;
    const body *b = body_find(&r->shapes->current.bodies, id);
    for (int round = 0; round <= MOST_SLIDES; round++) {
        obstacle first;
        if (!first_obstacle(r, b, travel, round == 0, &first))
            return false;
        if (first.own) {
            travel = first.met || round < MOST_SLIDES ? first.travel : cpvzero;
            turn = first.met ? 0 : turn;
        }
        if (round > 0 && (!first.own || first.met))
            break;
    }
    return limit_turn(r, b, state->centre, cpvadd(state->centre, cpvmult(travel, dt)), &turn) &&
           ((cpveql(travel, planned) && turn == planned_turn) || replan(r, b, travel, turn));
}
