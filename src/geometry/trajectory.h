/* How a body moves: its pose as a closed form of time.
 *
 * Only a change of motion makes a new trajectory, so rounding never builds up. Every kind of body has one.
 * The trajectory of a static or sleeping body stands still. That of an awake rigid body is the straight line
 * of its last tick.
 *
 * A trajectory's angle is the angle at the start of the layer's tick, so a query needs no sine. For a lazy
 * body that turns, each step writes the next angle, from the body's spin_plan. */
#ifndef WEFT_GEOMETRY_TRAJECTORY_H
#define WEFT_GEOMETRY_TRAJECTORY_H

#include "schema/schema.h"

#include <math.h>
#include <weft/bodies.h>

/* A point in time, kept in two parts so that an old world is as exact as a new one. */
typedef struct instant {
    weft_tick tick;
    cpFloat offset; /* Seconds into that tick. */
} instant;

static inline cpFloat seconds_between(instant from, instant to, cpFloat dt) {
    return (cpFloat)(to.tick - from.tick) * dt + (to.offset - from.offset);
}

static inline bool instant_before(instant x, instant y) {
    return x.tick != y.tick ? x.tick < y.tick : x.offset < y.offset;
}

/* `offset` seconds after the start of a tick, however many ticks that is. */
instant instant_beyond(weft_tick tick, cpFloat offset, cpFloat dt);

/* seconds is 0 or more. A time too far off to tell has the tick WEFT_FOREVER. */
static inline instant instant_after(instant from, cpFloat seconds, cpFloat dt) {
    cpFloat offset = from.offset + seconds;
    return offset >= 0 && offset < dt ? (instant){from.tick, offset + 0.0}
                                      : instant_beyond(from.tick, offset, dt);
}

typedef enum trajectory_end {
    TRAJECTORY_ENDLESS,
    TRAJECTORY_ARRIVES, /* The body stops at `target`. */
    TRAJECTORY_ONE_TICK /* The rigid solver gives the next trajectory. */
} trajectory_end;

/* The members that a query reads for a body that does not turn come first. */
typedef struct trajectory {
    cpVect origin, velocity;
    instant start;
    cpFloat duration; /* Seconds from `start` to the trajectory's end, or INFINITY. */
    cpVect rotation;  /* The unit vector of angle. */
    cpFloat angle;
    cpVect target;
    trajectory_end end;
    bool turns; /* A copy of `turns` in the body's body_state. */
} trajectory;

/* A body may fly on past WEFT_MAX_COORDINATE, and be thrown faster, so these limits are wider. */
#define MAX_PLACE 1e24
#define MAX_SPEED (100 * WEFT_MAX_COORDINATE)

#define TRAJECTORY_MEMBERS(M)                                                                \
    M(VECTOR, origin, 1, RANGE_WITHIN(MAX_PLACE))                                            \
    M(VECTOR, velocity, 1, RANGE_WITHIN(MAX_SPEED))                                          \
    M(TICK, start.tick, 1)                                                                   \
    M(NUMBER, start.offset, 1, RANGE_OF(0, DBL_MAX))                                         \
    M(NUMBER, duration, 1, RANGE_OF(0, INFINITY), .initial = INFINITY)                       \
    M(DERIVED, rotation)                                                                     \
    M(NUMBER, angle, 1, RANGE_WITHIN(MAX_PLACE))                                             \
    M(VECTOR, target, 1, RANGE_COORDINATE)                                                   \
    M(UNSIGNED, end, 2, RANGE_ENUM(trajectory_end, TRAJECTORY_ENDLESS, TRAJECTORY_ONE_TICK)) \
    M(DERIVED, turns)
SCHEMA(trajectory, TRAJECTORY_MEMBERS)

/* The angle of a lazy body that turns, as a closed form of time. A change of velocity leaves the plan as it
 * is. */
typedef struct spin_plan {
    cpFloat spin;  /* Not 0. */
    cpFloat angle; /* At the start of the tick `since`. */
    weft_tick since;
} spin_plan;

#define SPIN_PLAN_MEMBERS(M) \
    M(NUMBER, spin, 2, RANGE_COORDINATE) M(NUMBER, angle, 2, RANGE_WITHIN(MAX_PLACE)) M(TICK, since, 2)
SCHEMA(spin_plan, SPIN_PLAN_MEMBERS)

/* The plan's angle at the start of a tick. */
static inline cpFloat turning_angle(const spin_plan *t, weft_tick tick, cpFloat dt) {
    return t->angle + t->spin * ((cpFloat)(tick - t->since) * dt);
}

/* For a shape whose vertices are in the world's coordinates. */
extern const trajectory trajectory_at_rest;

/* The unit vector of an angle. */
cpVect trajectory_rotation(cpFloat angle);
/* An endless trajectory that stands at a pose. */
trajectory trajectory_standing(weft_pose pose, instant now);

static inline bool trajectory_moves(const trajectory *t) {
    return t->velocity.x != 0 || t->velocity.y != 0;
}

static inline bool trajectory_arrives(const trajectory *t) {
    return t->end == TRAJECTORY_ARRIVES;
}

static inline cpVect trajectory_position(const trajectory *t, instant at, cpFloat dt) {
    return cpvadd(t->origin, cpvmult(t->velocity, seconds_between(t->start, at, dt)));
}

static inline weft_pose trajectory_pose(const trajectory *t, instant at, cpFloat dt) {
    return (weft_pose){trajectory_position(t, at, dt), t->angle};
}

/* The position at the start of a tick, or at the trajectory's end if that comes first. */
static inline cpVect trajectory_position_by(const trajectory *t, weft_tick tick, cpFloat dt) {
    cpFloat seconds = cpfmin(seconds_between(t->start, (instant){tick, 0}, dt), t->duration);
    return cpvadd(t->origin, cpvmult(t->velocity, seconds));
}

/* Makes t an endless trajectory that starts now. It keeps its angle. */
static inline void trajectory_start(trajectory *t, cpVect origin, cpVect velocity, instant now) {
    t->origin = origin;
    t->velocity = velocity;
    t->start = now;
    t->duration = INFINITY;
    t->target = cpvzero;
    t->end = TRAJECTORY_ENDLESS;
}

/* A trajectory that starts from t's position at `now`, with another velocity and no end. */
static inline trajectory trajectory_redirected(const trajectory *t, cpVect velocity, instant now,
                                               cpFloat dt) {
    trajectory next = *t;
    trajectory_start(&next, trajectory_position(t, now, dt), velocity, now);
    return next;
}

/* The same motion, to the same end, from a later start. */
static inline trajectory trajectory_restarted(const trajectory *t, instant now, cpFloat dt) {
    trajectory next = *t;
    next.origin = trajectory_position(t, now, dt);
    next.start = now;
    next.duration = cpfmax(t->duration - seconds_between(t->start, now, dt), 0);
    return next;
}

/* Makes t, which has just started, arrive at target. */
void trajectory_aim(trajectory *t, cpVect target, cpFloat speed);

static inline void trajectory_end_with_tick(trajectory *t, cpFloat dt) {
    t->duration = dt;
    t->end = TRAJECTORY_ONE_TICK;
}

/* When t ends. A trajectory that ends with a tick ends in that tick, not at the start of the next. */
instant trajectory_end_time(const trajectory *t, cpFloat dt);

#endif
