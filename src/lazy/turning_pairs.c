#include "lazy/turning_pairs.h"

#include "geometry/turning_impact.h"

/* A body that begins a tick so many tolerances deep was put there. It need not come out. */
#define OVERLAP_TOLERANCES 3.0
/* Such a body may go deeper by only this share of the tolerance in a tick. */
#define OVERLAP_CREEP (1.0 / 64)
/* A chord is planned for at least this share of a tick, so that rounding gives it no speed. */
#define SHORTEST_CHORD 1e-3
/* Radians. Between two checks a corner strays from its chord by a 3,000th of its arm. */
#define TURN_PER_STEP 0.05

/* A ball that a surface keeps catching up with would use up its blocks. From so many, it is sent clear. */
enum { BOUNCES_BEFORE_CLEARING = 2 };

static instant in_this_tick(const lazy_motion *m, cpFloat time) {
    return (instant){m->now.tick, time};
}

static cpFloat start_in_tick(const lazy_motion *m, const trajectory *t) {
    return t->start.tick == m->now.tick ? t->start.offset : 0;
}

static cpFloat end_in_tick(const lazy_motion *m, const trajectory *t) {
    return cpfmin(t->duration - seconds_between(t->start, in_this_tick(m, 0), m->scale->dt), m->scale->dt);
}

static turning_pair pair_from(const lazy_motion *m, const moving_shape *a, const moving_shape *b,
                              cpFloat start) {
    const table *states = &m->store->current.states;
    instant from = in_this_tick(m, start);
    return (turning_pair){
        .a = a->hull,
        .b = b->hull,
        .spin_a = proxy_spin(states, a->proxy),
        .spin_b = proxy_spin(states, b->proxy),
        .shift = cpvsub(shape_position(a, from, m->scale->dt), shape_position(b, from, m->scale->dt)),
        .velocity = cpvsub(a->trajectory->velocity, b->trajectory->velocity),
        .start = start,
        .end = cpfmax(start, cpfmin(end_in_tick(m, a->trajectory), end_in_tick(m, b->trajectory))),
        .tolerance = m->scale->tolerance,
    };
}

static turning_pair pair_in_tick(const lazy_motion *m, const moving_shape *a, const moving_shape *b) {
    return pair_from(m, a, b, cpfmax(start_in_tick(m, a->trajectory), start_in_tick(m, b->trajectory)));
}

static contact_geometry geometry_of(const lazy_motion *m, const turning_pair *p, const moving_shape *b,
                                    separation at, cpFloat time) {
    return (contact_geometry){cpvadd(at.point, shape_position(b, in_this_tick(m, time), m->scale->dt)),
                              at.normal, turning_approach(p, at, time)};
}

cpFloat turning_measure(const lazy_motion *m, const moving_shape *a, const moving_shape *b, cpFloat time,
                        contact_geometry *out) {
    turning_pair p = pair_from(m, a, b, time);
    separation between = turning_distance(&p, time);
    *out = geometry_of(m, &p, b, between, time);
    return between.distance;
}

/* Their overlaps in this tick, in turn. Finds the first that lasts beyond `until`. */
static bool find_overlap(const turning_pair *p, cpFloat until, time_span *out) {
    turning_sink sink;
    cpFloat from = p->start;
    while (turning_find_sink(p, from, p->tolerance, &sink)) {
        out->enter = sink.apart >= 0 ? turning_find_touch(p, sink.apart, sink.time) : sink.time;
        out->leave = turning_find_parting(p, sink.time);
        if (out->leave > until)
            return true;
        if (out->leave <= from)
            break;
        from = out->leave;
    }
    return false;
}

bool turning_predict_enter(const lazy_motion *m, const moving_shape *a, const moving_shape *b,
                           prediction *out) {
    turning_pair p = pair_in_tick(m, a, b);
    time_span overlap;
    if (!find_overlap(&p, m->now.offset, &overlap))
        return false;
    out->kind = PREDICT_ENTER;
    out->when = in_this_tick(m, cpfmax(overlap.enter, m->now.offset));
    return true;
}

/* An overlap that they are already in, or that they reach without parting, must run its course. Otherwise it
 * would begin again at once. */
bool turning_predict_leave(const lazy_motion *m, const moving_shape *a, const moving_shape *b,
                           instant *when) {
    turning_pair p = pair_in_tick(m, a, b);
    cpFloat leave = cpfmax(turning_find_parting(&p, p.start), m->now.offset);
    time_span overlap;
    while (leave <= p.end && find_overlap(&p, leave, &overlap) && overlap.enter <= leave)
        leave = overlap.leave;
    *when = in_this_tick(m, leave);
    return leave <= p.end;
}

/* How deep a rider may end the tick in a pusher. `distance` is theirs at the pair's start. */
static cpFloat allowed_depth(const lazy_motion *m, const turning_pair *p, const proxy *rider,
                             const proxy *pusher, cpFloat distance) {
    if (p->start > 0 && distance < -OVERLAP_TOLERANCES * p->tolerance) {
        const table *states = &m->store->current.states;
        turning_pair first = *p;
        first.start = 0;
        first.shift =
            cpvsub(state_pose_at_tick(state_at(states, rider->id), m->now.tick, m->scale->dt).position,
                   state_pose_at_tick(state_at(states, pusher->id), m->now.tick, m->scale->dt).position);
        distance = cpfmax(distance, turning_distance(&first, 0).distance);
    }
    return distance < -OVERLAP_TOLERANCES * p->tolerance ? -distance : 0;
}

/* A plane that b touches at the pair's end, and a's height above it then. */
typedef struct final_plane {
    cpVect normal;
    cpFloat height;
    cpFloat turn; /* From the normal of their contact. */
} final_plane;

/* Along a fixed normal, a corner of b may rise and fall again. A chord that ends at this height clears it. */
static cpFloat height_over_corners(const turning_pair *p, cpVect normal, cpFloat time, cpFloat turn) {
    int steps = 1 + (int)(fabs(turn) / TURN_PER_STEP);
    cpFloat least = turning_height(p, normal, p->end),
            first = steps > 1 ? turning_height(p, normal, time) : 0;
    for (int i = 1; i < steps; i++) {
        cpFloat share = (cpFloat)i / steps;
        least =
            cpfmin(least, first + (turning_height(p, normal, cpflerp(time, p->end, share)) - first) / share);
    }
    return least;
}

/* A face of b turns with it, and a face of a does not. So of those two planes, one is right for any two
 * outlines. A body that starts on a plane and ends on it strays from it only by the square of the time. */
static final_plane final_plane_of(const turning_pair *p, cpVect normal, cpFloat time) {
    cpFloat turn = p->spin_b * (p->end - time);
    cpVect turned = cpvrotate(normal, trajectory_rotation(turn));
    final_plane of_a = {normal, height_over_corners(p, normal, time, turn), 0};
    final_plane of_b = {turned, turning_height(p, turned, p->end), turn};
    return of_a.height > of_b.height ? of_a : of_b;
}

/* A chord may dip into one tile of a platform, and so meet the side of the next. If this shape stands no
 * higher than one that the rider is on, that one's normal counts. */
static cpVect normal_over_seams(const lazy_motion *m, const turning_pair *p, const proxy *rider,
                                const moving_shape *pusher, cpVect normal, cpFloat time) {
    const body *platform = state_at(&m->store->current.states, pusher->proxy->id)->body;
    EACH_PROXY (platform, tile) {
        if (tile == pusher->proxy || relation_between(rider, tile) != RELATION_SOLID ||
            (tile->flags & ~pusher->proxy->flags & PROXY_ONE_WAY))
            continue;
        hull_room room;
        turning_pair with_tile = *p;
        with_tile.b = moving_shape_of(tile, pusher->trajectory, &room).hull;
        separation on = turning_distance(&with_tile, time);
        if (on.distance <= p->tolerance &&
            turning_height(p, on.normal, time) >= cpfmin(on.distance, 0) - p->tolerance / 2 &&
            turning_height(p, normal, time) < p->tolerance && cpvdot(on.normal, normal) < 0.99)
            return on.normal;
    }
    return normal;
}

typedef struct turning_hit {
    cpFloat time, sink_time;
    separation contact;
    bool inside;
} turning_hit;

static bool find_hit(const turning_pair *p, separation first, turning_hit *out) {
    turning_sink sink;
    if (!turning_find_sink(p, p->start, cpfmax(p->tolerance, OVERLAP_CREEP * p->tolerance - first.distance),
                           &sink))
        return false;
    out->sink_time = sink.time;
    out->time = sink.apart >= 0 ? turning_find_touch(p, sink.apart, sink.time) : p->start;
    out->contact = sink.apart >= 0 ? turning_distance(p, out->time) : first;
    out->inside = out->contact.distance < -OVERLAP_TOLERANCES * p->tolerance;
    return true;
}

/* How far a chord can dip below a plane that it starts and ends on. */
static cpFloat deepest_dip(const lazy_motion *m, const turning_pair *p) {
    cpFloat turn = fabs(p->spin_b) * m->scale->dt, travel = cpvlength(p->velocity) * m->scale->dt;
    return turn * (turn * (hull_arm(p->a) + cpvlength(p->shift) + travel) + 2 * travel) / 8;
}

/* The pair's a gives way. It may dip into b, if it touches b now and ends the tick clear on that side. */
static bool find_hit_on_rider(const lazy_motion *m, const turning_pair *p, const moving_shape *a,
                              const moving_shape *b, turning_hit *out) {
    separation first = turning_distance(p, p->start);
    cpFloat allowed = allowed_depth(m, p, a->proxy, b->proxy, first.distance);
    cpFloat lowest = -allowed - p->tolerance * (allowed > 0 ? OVERLAP_CREEP : 1);
    bool touching = first.distance <= p->tolerance;
    if (touching) {
        first.normal = normal_over_seams(m, p, a->proxy, b, first.normal, p->start);
        if (final_plane_of(p, first.normal, p->start).height >= lowest)
            return false;
    }
    if (!find_hit(p, first, out)) {
        if (!touching || turning_distance(p, p->end).distance >= lowest)
            return false;
        *out = (turning_hit){p->start, p->end, first};
    } else if (out->time > p->start) {
        cpVect normal = normal_over_seams(m, p, a->proxy, b, out->contact.normal, out->time);
        if (!cpveql(normal, out->contact.normal) && final_plane_of(p, normal, out->time).height >= lowest)
            return false;
        out->contact.normal = normal;
    }
    out->inside =
        allowed > 0 || -out->contact.distance > OVERLAP_TOLERANCES * p->tolerance + deepest_dip(m, p);
    return true;
}

static bool blocks_at(const moving_shape *s, cpFloat turn, cpVect outward, bool inside) {
    return shape_blocks(s, cpvunrotate(outward, trajectory_rotation(turn)), inside);
}

/* The solver moves those that are awake out of the way. A sleeper's bump is what wakes it. */
static bool is_awake(const moving_shape *s) {
    return s->trajectory->end == TRAJECTORY_ONE_TICK;
}

bool turning_predict_bump(const lazy_motion *m, const moving_shape *a, const moving_shape *b, prediction *out,
                          contact_geometry *where) {
    if (is_awake(a) || is_awake(b) || passes_through(a->proxy, b->proxy))
        return false;
    bool swapped = !proxy_spins(b->proxy);
    const moving_shape *other = swapped ? b : a, *pusher = swapped ? a : b;
    turning_pair p = pair_in_tick(m, other, pusher);
    turning_hit hit;
    if (!(proxy_gives_way(other->proxy) ? find_hit_on_rider(m, &p, other, pusher, &hit)
                                        : find_hit(&p, turning_distance(&p, p.start), &hit)) ||
        hit.time < m->now.offset || !blocks_at(pusher, p.spin_b * hit.time, hit.contact.normal, hit.inside) ||
        !blocks_at(other, p.spin_a * hit.time, cpvneg(hit.contact.normal), hit.inside))
        return false;
    out->kind = PREDICT_BUMP;
    out->when = in_this_tick(m, hit.time);
    out->lag = hit.sink_time - hit.time;
    *where = geometry_of(m, &p, pusher, hit.contact, hit.time);
    where->normal = swapped ? cpvsub(cpvzero, where->normal) : where->normal;
    return true;
}

/* The plane to push a rider by, and the speed along its normal that leaves the rider on it. */
typedef struct chord {
    final_plane plane;
    cpFloat speed;
} chord;

/* `velocity` is about what the rider's will be. It only decides between the planes. */
static chord chord_for(const lazy_motion *m, const proxy *rider, const proxy *pusher, cpVect normal,
                       cpVect velocity) {
    hull_room rooms[2];
    const table *states = &m->store->current.states;
    moving_shape a = moving_shape_in(states, rider, &rooms[0]),
                 b = moving_shape_in(states, pusher, &rooms[1]);
    turning_pair p = pair_from(m, &a, &b, m->now.offset);
    p.end = cpfmax(end_in_tick(m, b.trajectory), p.start + SHORTEST_CHORD * m->scale->dt);
    cpFloat distance = turning_distance(&p, p.start).distance;
    cpFloat wanted = cpfclamp(distance, -allowed_depth(m, &p, rider, pusher, distance), p.tolerance / 2);
    p.velocity = cpvsub(velocity, b.trajectory->velocity);
    final_plane plane = final_plane_of(&p, normal, p.start);
    return (chord){plane, cpvdot(velocity, plane.normal) + (wanted - plane.height) / (p.end - p.start)};
}

/* The pusher, as a surface that does not turn. It never draws the rider toward itself. */
static response_body as_surface(const response_body *pusher, const response_body *rider, cpVect normal,
                                cpFloat speed) {
    response_body surface = *pusher;
    surface.velocity = cpvmult(normal, cpfmax(speed, cpvdot(rider->velocity, normal)));
    return surface;
}

static bool bounce(const lazy_motion *m, response_body *rider, const response_body *pusher,
                   contact_geometry where) {
    response_body surface =
        as_surface(pusher, rider, where.normal, cpvdot(rider->velocity, where.normal) + where.speed);
    bool is_caught = rider->blocks >= BOUNCES_BEFORE_CLEARING || where.speed <= 0;
    if (!respond(rider, &surface, where.normal))
        return false;
    if (is_caught && rider->blocks <= WEFT_MAX_BLOCKS) {
        chord c = chord_for(m, rider->proxy, pusher->proxy, where.normal, rider->velocity);
        cpFloat lack = cpfclamp(c.speed - cpvdot(rider->velocity, c.plane.normal), 0, WEFT_MAX_COORDINATE);
        rider->velocity = cpvadd(rider->velocity, cpvmult(c.plane.normal, lack));
    }
    return true;
}

bool turning_respond(const lazy_motion *m, response_body *rider, const response_body *pusher,
                     contact_geometry where) {
    if (rider->proxy->response == RESPONSE_BOUNCE)
        return bounce(m, rider, pusher, where);
    bool was_pushed = rider->carry.pusher != 0;
    cpVect own = rider->proxy->response == RESPONSE_STOP ? cpvzero
                 : was_pushed                            ? rider->carry.own
                                                         : rider->velocity;
    /* Roughly, it slides as it would, and is pushed along the chord of the point of contact. */
    cpFloat speed = cpvdot(rider->velocity, where.normal) + where.speed;
    cpFloat half_turn =
        proxy_spin(&m->store->current.states, pusher->proxy) * (m->scale->dt - m->now.offset) / 2;
    cpVect pushed = cpvmult(cpvrotate(where.normal, trajectory_rotation(half_turn)), speed);
    chord c = chord_for(m, rider->proxy, pusher->proxy, where.normal,
                        cpvadd(cpvproject(own, cpvperp(where.normal)), pushed));
    response_body surface = as_surface(pusher, rider, c.plane.normal, c.speed);
    if (!respond(rider, &surface, c.plane.normal))
        return false;
    /* A push acts along the normal as it turns, which on average is half way. Along the last normal alone,
     * the rider would spiral toward the axis. */
    if (!was_pushed && rider->carry.pusher) {
        cpVect half = trajectory_rotation(c.plane.turn / 2);
        rider->velocity =
            cpvadd(rider->velocity, cpvmult(cpvrperp(c.plane.normal), rider->carry.speed * half.y / half.x));
    }
    return true;
}
