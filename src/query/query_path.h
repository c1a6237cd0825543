/* A ray or a cast made ready for testing, and the rules that every kind of query shares. */
#ifndef WEFT_QUERY_QUERY_PATH_H
#define WEFT_QUERY_QUERY_PATH_H

#include "platform/f64x2.h"
#include "query/trace.h"

#include <math.h>

/* A few roundings of a double, as a share of its magnitude. */
#define ROUNDING 0x1p-50

typedef struct course {
    duo from, step;
    cpFloat length;
    cpFloat blur; /* How far rounding may have put a point of the path from where it was meant to be. */
    cpFloat skin; /* A thin ray that starts this close to a surface, rounding aside, starts on it. */
    cpFloat radius;
    const hull *shape; /* What a cast moves, relative to from, in place of a radius. NULL for a ray. */
    weft_tick tick;
    const tracer *tracer;
} course;

/* Where a course meets a collider. */
typedef struct strike {
    cpFloat alpha;
    cpFloat sink; /* Orders strikes of equal alpha, so that a cast meets a floor before the seam in it. */
    cpVect point, normal;
} strike;

/* Whether the scope could leave the collider out for a reason other than its categories. */
static inline bool scope_may_bar(const weft_scope *scope, const weft_object *asker, const collider *c) {
    /* An object and a body of the host's never share an address. */
    return c->owner.object == asker || c->owner.object == scope->ignore ||
           c->owner.host_body == scope->ignore_body ||
           (c->filter.group && c->filter.group == scope->filter.group) || (c->flags & COLLIDER_SENSOR);
}

static inline weft_filter scope_filter(const weft_scope *scope) {
    weft_filter filter = scope->filter;
    filter.categories = filter.categories ? filter.categories : CP_ALL_CATEGORIES;
    return filter;
}

static inline bool scope_admits(const weft_scope *scope, const weft_object *asker, const collider *c) {
    const weft_object *owner = c->owner.object;
    if (owner && (owner == asker || owner == scope->ignore || c->owner.host_body == scope->ignore_body))
        return false;
    return filters_meet(scope_filter(scope), c->filter) && (scope->sensors || !(c->flags & COLLIDER_SENSOR));
}

static inline course course_of(const tracer *t, const weft_ray *ray) {
    duo from = duo_load(&ray->from);
    duo step = duo_load(&ray->to) - from;
    duo roundings = duo_sums(duo_abs(from), duo_abs(step)) * ROUNDING;
    duo squares = step * step;
    return (course){from,
                    step,
                    sqrt(squares[0] + squares[1]),
                    roundings[0] + roundings[1],
                    1e-3 * t->tolerance + roundings[0],
                    ray->radius,
                    NULL,
                    t->views[ray->scope.ticks_ago].tick,
                    t};
}

static inline duo course_shift(const course *k, const collider *c) {
    if (!(c->flags & COLLIDER_MOVING))
        return (duo){0, 0};
    cpVect shift = collider_shift(c, (moment){k->tick, 0}, k->tracer->dt);
    return (duo){shift.x, shift.y};
}

/* The whole test of any course against any collider, filters aside. */
bool course_strike(const course *k, const collider *c, strike *out);

static inline bool wins_tie(const collider *c, const collider *other) {
    return c->id != other->id ? c->id < other->id : c->shape_index < other->shape_index;
}

static inline void hit_name(weft_hit *hit, const collider *c) {
    hit->hit = true;
    hit->shape_index = c->shape_index;
    hit->object = c->flags & COLLIDER_HOST ? NULL : c->owner.object;
    hit->shape = c->shape;
    hit->id = c->id;
}

static inline void hit_miss(weft_hit *hit, cpVect end, cpFloat distance) {
    *hit = (weft_hit){.point = end, .alpha = 1, .distance = distance};
}

#endif
