/* Keeping fast bodies from going through things.
 *
 * A body may sink as deep as its skin in a tick, as in Chipmunk, and the solver deals with it. One that would
 * go deeper gets a drift that ends its tick just touching, so it keeps its momentum and loses a little time.
 */
#include "rigid/edits.h"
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
static path path_of(const rigid *r, const moving_shape *s) {
    const trajectory *t = s->trajectory;
    cpFloat dt = r->rules.dt;
    if (trajectory_moves(t) && t->duration - seconds_between(t->start, r->now, dt) < dt)
        return (path){cpvmult(t->velocity, t->duration), cpvzero};
    return (path){placed_shift(s, r->now, dt), t->velocity};
}

/* Of two that close in on each other, the one that does more of it stops. */
static bool is_the_faster(const proxy *own, cpVect travel, const proxy *other, cpVect velocity,
                          cpVect normal) {
    cpFloat lead = -cpvdot(cpvadd(travel, velocity), normal);
    return lead > 0 || (lead == 0 && (!is_rigid(other) || own->id < other->id));
}

static bool is_blocked(const rigid *r, const moving_shape *own, const moving_shape *other,
                       const impact *first) {
    const contact_cache *m = first->inside ? contact_cache_between(r->state, own->proxy, other->proxy) : NULL;
    bool passing = first->inside && !(m && m->solid);
    return shape_blocks(other, first->normal, passing) && shape_blocks(own, cpvneg(first->normal), passing);
}

static bool find_obstacle(const rigid *r, const moving_shape *placed, cpFloat skin, cpVect travel,
                          const proxy *other, obstacle *out) {
    cpFloat dt = r->rules.dt;
    hull_room room;
    const proxy *own = placed->proxy;
    moving_shape target = placed_shape(states_in_trees(r), other, &room);
    hull a = placed->hull, b = target.hull;
    path theirs = path_of(r, &target);
    cpVect shift = cpvneg(theirs.shift), relative = cpvsub(travel, theirs.velocity);
    impact deep, first;
    if (!hull_sweep(a, shift, relative, dt, b, skin, &deep) || (deep.inside && !deep.deepening) ||
        !hull_sweep(a, shift, relative, dt, b, r->rules.tolerance, &first) ||
        !is_blocked(r, placed, &target, &first))
        return false;
    /* What can move may turn or be stopped itself, so it is met with a little to spare. */
    cpFloat time = can_move(states_in_trees(r), other) ? cpfmax(first.time, (first.time + deep.sink_time) / 2)
                                                       : first.time;
    *out = (obstacle){own, other, first.time, cpvadd(theirs.velocity, cpvmult(relative, time / dt)),
                      first.time > 0};
    if (can_move(states_in_trees(r), other))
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
    EACH_PROXY (b, own) {
        hull_room room;
        moving_shape placed = placed_shape(states_in_trees(r), own, &room);
        cpFloat skin = hull_skin(proxy_hull(own), r->rules.tolerance);
        /* The solver has vouched for a slow travel, but not for one that was changed here. */
        bool slow = cpveql(travel, placed.trajectory->velocity) &&
                    cpvlength(step) <= (awake_bodies ? SKINS_INTO_MOVERS / 2.0 : 1) * skin;
        if ((own->flags & PROXY_SENSOR) || slow)
            continue;
        cpBB box = box_grown(hull_bounds(placed.hull), r->rules.slop);
        if (!collect_neighbours(r, r->shapes, cpBBMerge(box, cpBBOffset(box, step))))
            return false;
        for (size_t k = 0; k < r->neighbours.count; k++) {
            const proxy *other = r->neighbours.items[k];
            obstacle found;
            if (can_move(states_in_trees(r), other) == awake_bodies &&
                proxies_collide(r->state, own, other) &&
                find_obstacle(r, &placed, skin, travel, other, &found) && comes_before(&found, first))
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
    if (!heap_ready(r->heap))
        return false;
    rigid_set_travel(r->motion->bodies, r->shapes, old->id, &state_at(current_states(r), old->id)->trajectory,
                     rigid_body_travel(b));
    return true;
}

/* It reads others from the tree, where they are as yet unchanged, so the order of bodies does not matter. */
bool stop_short(rigid *r, uint64_t id) {
    const rigid_body *state = rigid_body_find(r->state, id);
    cpVect planned = rigid_body_travel(state), travel = planned;
    cpFloat dt = r->rules.dt, planned_turn = (state->spin + state->bias_spin) * dt, turn = planned_turn;
    if (cpvlengthsq(cpvmult(travel, dt)) <= state->skin * state->skin &&
        fabs(turn) * state->reach <= state->skin)
        return true;
    const body *b = body_find(&r->shapes->current, id);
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
