/* After bodies have moved: where a character comes to stand, and the velocity that it is left with. */
#include "characters/debris.h"
#include "characters/move.h"
#include "characters/walk.h"

/* In metres a second. A smaller change of the character's speed is the solver's rounding, and not a bump. */
#define LEAST_DISTURBANCE 1e-4

/* How far the ground is from where it was expected. */
static cpVect anchor_error(const probe *p, const body_tables *bodies, const anchor *a) {
    const body_state *s = a->id ? state_find(&bodies->states, a->id) : NULL;
    if (!s)
        return cpvzero;
    cpVect origin = trajectory_position(&s->trajectory, (instant){p->view->tick, 0}, p->dt);
    return cpvsub(cpvadd(origin, cpvrotate(a->local, s->trajectory.rotation)), a->expected);
}

/* The character walks on from where it has come down. Returns the distance walked. */
static cpFloat catch_up(const probe *p, move *m, ground *g, cpFloat distance) {
    m->position = g->rest;
    if (fabs(distance) <= p->tolerance)
        return 0;
    walk path = walk_along(p, g, distance);
    m->position = path.end;
    *g = path.grounded ? path.ground : (ground){0};
    return distance - path.left;
}

static cpFloat along_ground(const probe *p, const ground *g, cpFloat sideways) {
    return sideways / probe_height(p, g->normal);
}

/* The character walks the distance by which its line fell short. Anything that really stopped or pushed the
 * character blocks that walk too. */
static ground end_walk(const probe *p, const body_tables *bodies, move *m, cpVect velocity) {
    cpVect error = anchor_error(p, bodies, &m->anchor);
    cpFloat reach = m->raised + p->slop + (m->ends_grounded ? p->step_height + cpvlength(error) : 0);
    cpFloat bumped = probe_sideways(p, cpvsub(velocity, m->velocity));
    ground g = ground_below(p, m->from, reach);
    if (g.proxy) {
        cpFloat lost = along_ground(p, &g, m->goal + probe_sideways(p, cpvsub(error, g.rest)));
        cpFloat left = lost + m->owed - catch_up(p, m, &g, lost + m->owed);
        m->covered += m->owed - cpfclamp(left, cpfmin(m->owed, 0), cpfmax(m->owed, 0));
        bumped = fabs(left) <= p->tolerance && fabs(lost) > p->slack ? 0 : bumped;
    } else {
        m->position = probe_shift(p, m->from, cpvneg(p->up), m->raised);
    }
    if (g.proxy) {
        m->tangent = cpvrperp(g.normal);
        /* Debris that the character has only just reached is caught in the next tick. */
        if (g.proxy->id == m->caught.id || !is_loose_debris(p, bodies, g.proxy))
            m->carried = cpvsub(ground_velocity(p, bodies, &g), cpvmult(m->tangent, ground_belt_speed(&g)));
    }
    m->velocity = cpvadd(m->carried, cpvmult(m->tangent, m->covered / p->dt));
    if (fabs(bumped) > LEAST_DISTURBANCE * p->meter)
        m->velocity = cpvadd(m->velocity, cpvmult(p->right, bumped));
    return g;
}

static bool is_sunk_in(const probe *p, cpVect at, const moving_shape *other, const void *unused) {
    (void)unused;
    return !(other->proxy->flags & PROXY_ONE_WAY) && probe_distance(p, at, other).distance < -p->slop;
}

static bool is_sunk_in_fixed(const probe *p, cpVect at, const moving_shape *other, const void *unused) {
    return !proxy_is_rigid(other->proxy) && !proxy_is_lazy(other->proxy) && is_sunk_in(p, at, other, unused);
}

static cpVect cast_toward(const probe *p, cpVect from, cpVect to) {
    cpFloat length = cpvdist(from, to);
    if (length <= p->tolerance)
        return from;
    surface first = probe_cast(p, from, cpvmult(cpvsub(to, from), 1 / length), length).items[0];
    return first.proxy ? cpvlerp(from, to, first.distance / length) : to;
}

/* The solver makes contacts only for the free path, so one shape may deflect a rigid character into a second.
 * The character would seem crushed there. Returns where the second shape should have stopped it. */
static cpVect end_of_deflection(const probe *p, const move *m) {
    if (!p->is_rigid || !probe_any(p, m->from, 0, is_sunk_in_fixed, NULL) ||
        probe_any(p, m->origin, 0, is_sunk_in, NULL))
        return m->from;
    cpVect turn = cast_toward(p, m->origin, cpvadd(m->origin, cpvmult(m->velocity, p->dt)));
    return cast_toward(p, turn, m->from);
}

/* On a slope, the rest of the character's fall has slid it downhill, which this undoes. Nor may a slope or a
 * corner turn the character's run into a higher jump. */
static ground end_flight(const probe *p, const body_tables *bodies, move *m, cpVect velocity) {
    cpFloat wished = probe_sideways(p, m->velocity);
    bool slid = m->slide > p->tolerance && cpvdist(velocity, m->velocity) > LEAST_DISTURBANCE * p->meter;
    m->position = end_of_deflection(p, m);
    ground g = slid ? ground_below(p, m->position, m->slide + p->slop) : ground_underfoot(p, m->position);
    if (probe_height(p, velocity) > m->most_upward)
        velocity = cpvadd(velocity, cpvmult(p->up, m->most_upward - probe_height(p, velocity)));
    m->velocity = velocity;
    if (!g.proxy || ground_is_passed(p, bodies, &g, velocity))
        return (ground){0};
    cpFloat upward = probe_height(p, ground_velocity(p, bodies, &g));
    cpFloat lost = wished * p->dt - probe_sideways(p, cpvsub(m->position, m->origin));
    catch_up(p, m, &g, slid ? along_ground(p, &g, cpfclamp(lost, -m->slide, m->slide)) : 0);
    m->velocity =
        cpvadd(cpvmult(p->right, slid ? wished : probe_sideways(p, velocity)), cpvmult(p->up, upward));
    return g;
}

void move_settle(const probe *p, const body_tables *bodies, move *m) {
    const body_state *s = state_at(&bodies->states, p->id);
    m->from = m->position = trajectory_position(&s->trajectory, (instant){p->view->tick, 0}, p->dt);
    ground g = (m->walks ? end_walk : end_flight)(p, bodies, m, state_velocity(s));
    m->ground = g.proxy ? g.proxy->id : 0;
    if (cpvdist(m->position, m->from) < p->tolerance / 4)
        m->position = m->from;
}
