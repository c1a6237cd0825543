/* A ray or a cast made ready for testing, and the rules that every kind of query shares. */
#ifndef WEFT_QUERY_QUERY_PATH_H
#define WEFT_QUERY_QUERY_PATH_H

#include "platform/f64x2.h"
#include "query/trace.h"

#include <math.h>

/* A few roundings of a double, as a share of its magnitude. */
#define ROUNDING 0x1p-50

typedef struct query_path {
    f64x2 from, step;
    cpFloat length;
    cpFloat error_bound; /* The most that rounding may have moved a point of the path. */
    cpFloat skin; /* A thin ray that starts this close to a surface, rounding aside, is on the surface. */
    cpFloat radius;
    const hull *shape; /* What a cast moves, relative to from, in place of a radius. NULL for a ray. */
    const broadphase *view;
    const tracer *tracer;
} query_path;

/* Where a path meets a proxy. */
typedef struct path_hit {
    cpFloat alpha;
    cpFloat sink; /* Orders hits of equal alpha, so that a cast meets a floor before a seam in that floor. */
    cpVect point, normal;
} path_hit;

/* Whether the scope could leave the proxy out for a reason other than its categories. */
static inline bool scope_may_bar(const weft_scope *scope, const weft_object *caller, const proxy *c) {
    /* An object and a body of the host's never share an address. */
    return c->owner.object == caller || c->owner.object == scope->ignore ||
           c->owner.host_body == scope->ignore_body ||
           (c->filter.group && c->filter.group == scope->filter.group) || (c->flags & PROXY_SENSOR);
}

static inline weft_filter scope_filter(const weft_scope *scope) {
    weft_filter filter = scope->filter;
    filter.categories = filter.categories ? filter.categories : CP_ALL_CATEGORIES;
    return filter;
}

static inline bool scope_admits(const weft_scope *scope, const weft_object *caller, const proxy *c) {
    const weft_object *owner = c->owner.object;
    if (owner && (owner == caller || owner == scope->ignore || c->owner.host_body == scope->ignore_body))
        return false;
    return filters_meet(scope_filter(scope), c->filter) && (scope->sensors || !(c->flags & PROXY_SENSOR));
}

static inline query_path query_path_of(const tracer *t, const weft_ray *ray) {
    f64x2 from = f64x2_load(&ray->from);
    f64x2 step = f64x2_load(&ray->to) - from;
    f64x2 roundings = f64x2_sums(f64x2_abs(from), f64x2_abs(step)) * ROUNDING;
    f64x2 squares = step * step;
    return (query_path){from,
                        step,
                        sqrt(squares[0] + squares[1]),
                        roundings[0] + roundings[1],
                        1e-3 * t->tolerance + roundings[0],
                        ray->radius,
                        NULL,
                        &t->views[ray->scope.ticks_ago],
                        t};
}

static inline cpVect position_in_view(const query_path *k, const trajectory *t) {
    return trajectory_position(t, (instant){k->view->tick, 0}, k->tracer->dt);
}

/* A path in the frame of a proxy's vertices, and the pose that leads back to the world. */
typedef struct local_path {
    f64x2 from, step;
    f64x2 position;
    const cpVect *rotation; /* NULL unless the proxy turns. */
} local_path;

static inline f64x2 f64x2_turned(f64x2 v, cpFloat cosine, cpFloat sine) {
    return v * cosine + f64x2_swapped(v) * (f64x2){-sine, sine};
}

/* What places a proxy's vertices, or NULL if they are in the world's coordinates. */
static inline const trajectory *placement_of(const query_path *k, const proxy *c) {
    return c->flags & PROXY_LOCAL ? &state_at(&k->view->states, c->id)->trajectory : NULL;
}

/* t is the proxy's placement. */
static inline __attribute__((always_inline)) local_path local_path_of(const query_path *k, const proxy *c,
                                                                      const trajectory *t) {
    local_path local = {.from = k->from, .step = k->step};
    if (!t)
        return local;
    cpVect position = position_in_view(k, t);
    local.position = f64x2_load(&position);
    local.from -= local.position;
    if (c->flags & PROXY_TURNS) {
        local.rotation = &t->rotation;
        local.from = f64x2_turned(local.from, t->rotation.x, -t->rotation.y);
        local.step = f64x2_turned(local.step, t->rotation.x, -t->rotation.y);
    }
    return local;
}

static inline f64x2 direction_in_world(const local_path *local, f64x2 direction) {
    return local->rotation ? f64x2_turned(direction, local->rotation->x, local->rotation->y) : direction;
}

/* The whole test of any path against any proxy, filters aside. */
bool query_path_hit(const query_path *k, const proxy *c, path_hit *out);

static inline bool wins_tie(const proxy *c, const proxy *other) {
    return c->id != other->id ? c->id < other->id : c->shape_index < other->shape_index;
}

static inline void hit_name(weft_hit *hit, const proxy *c) {
    hit->hit = true;
    hit->shape_index = c->shape_index;
    hit->object = c->flags & PROXY_HOST ? NULL : c->owner.object;
    hit->shape = proxy_host_shape(c);
    hit->id = c->id;
}

static inline void hit_miss(weft_hit *hit, cpVect end, cpFloat distance) {
    *hit = (weft_hit){.point = end, .alpha = 1, .distance = distance};
}

#endif
