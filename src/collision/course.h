/* A ray or a cast made ready for testing, and the rules that every kind of query shares. */
#ifndef WEFT_COLLISION_COURSE_H
#define WEFT_COLLISION_COURSE_H

#include "collision/trace.h"

#include <math.h>

/* A few roundings of a double, as a share of its magnitude. */
#define ROUNDING 0x1p-50

/* Which colliders a query may find. */
typedef struct screen {
    weft_filter filter;
    uint32_t barred_flags;
    uintptr_t ignored[3]; /* Owners. An object and a body of the host's never share an address. */
} screen;

typedef struct course {
    cpVect from, step;
    cpFloat length;
    cpFloat blur; /* How far rounding may have put a point of the path from where it was meant to be. */
    cpFloat skin; /* A thin ray that starts this close to a surface, rounding aside, starts on it. */
    hull shape;   /* What travels, relative to from. A thin ray has no vertices. */
    moment now;
    const tracer *tracer;
} course;

/* Where a course meets a collider. */
typedef struct strike {
    cpFloat alpha;
    cpFloat sink; /* Orders strikes of equal alpha, so that a cast meets a floor before the seam in it. */
    cpVect point, normal;
} strike;

static inline cpFloat span_of(cpVect v) {
    return fabs(v.x) + fabs(v.y);
}

static inline screen screen_of(const weft_scope *scope, const weft_object *asker) {
    screen s = {scope->filter,
                scope->sensors ? 0 : COLLIDER_SENSOR,
                {(uintptr_t)asker, (uintptr_t)scope->ignore, (uintptr_t)scope->ignore_body}};
    s.filter.categories = s.filter.categories ? s.filter.categories : CP_ALL_CATEGORIES;
    return s;
}

/* filters_meet and the rest of the scope, without a branch: with filters on, none could be predicted. */
static inline bool screen_admits(const screen *s, const collider *c) {
    uintptr_t owner = (uintptr_t)c->owner.object;
    int ignored =
        (owner != 0) & ((owner == s->ignored[0]) | (owner == s->ignored[1]) | (owner == s->ignored[2]));
    int grouped = (s->filter.group != 0) & (s->filter.group == c->filter.group);
    int unwanted =
        !(s->filter.categories & ~c->filter.ignores) | !(c->filter.categories & ~s->filter.ignores);
    return !(ignored | grouped | unwanted | ((c->flags & s->barred_flags) != 0));
}

static inline void course_begin(course *k, const tracer *t, const weft_ray *ray) {
    static const cpVect centre = {0, 0};
    k->from = ray->from;
    k->step = cpvsub(ray->to, ray->from);
    k->length = sqrt(cpvlengthsq(k->step));
    k->blur = ROUNDING * (span_of(k->from) + span_of(k->step));
    k->skin = 1e-3 * t->tolerance + ROUNDING * span_of(k->from);
    k->shape = (hull){&centre, ray->radius > 0, ray->radius};
    k->now = (moment){t->views[ray->scope.ticks_ago].tick, 0};
    k->tracer = t;
}

static inline cpVect course_shift(const course *k, const collider *c) {
    return collider_shift(c, k->now, k->tracer->dt);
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
