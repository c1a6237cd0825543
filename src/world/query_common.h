/* What every query does before it is traced, and after. */
#ifndef WEFT_WORLD_QUERY_COMMON_H
#define WEFT_WORLD_QUERY_COMMON_H

#include "world/world.h"

/* These two refuse through error_set, with a text that starts at the member. */
weft_status scope_check(const weft_world *w, const weft_scope *scope);
weft_status ray_explain(const weft_world *w, const weft_ray *ray) __attribute__((cold));

/* A quick check that nearly every valid ray passes. The check only reads, so workers may call it. */
static inline bool ray_is_plain(const weft_world *w, const weft_ray *ray) {
    cpFloat sum = fabs(ray->from.x) + fabs(ray->from.y) + fabs(ray->to.x) + fabs(ray->to.y) + ray->radius;
    return sum <= WEFT_MAX_COORDINATE && ray->radius >= 0 &&
           (unsigned)ray->scope.ticks_ago <= (unsigned)w->def.history &&
           (!ray->scope.ignore || chunks_own(&w->chunks, ray->scope.ignore));
}

static inline weft_status ray_check(const weft_world *w, const weft_ray *ray) {
    return ray_is_plain(w, ray) ? WEFT_OK : ray_explain(w, ray);
}

/* For an array of rays and one for their hits: refuses through error_set. deepest gets the
 * greatest ticks_ago. */
weft_status rays_check(const weft_world *w, const weft_ray *rays, const weft_hit *hits, size_t count,
                       int *deepest);

static inline bool trees_are_equal(const tree *a, const tree *b) {
    return a->root == b->root && a->count == b->count && a->level == b->level;
}

/* Gives the world's tracer the view that a query asks for. Within a step that view never changes, so a view
 * that workers may be reading is not written again. The stored view holds no count on its trees, so its roots
 * may be those of other trees by now: every member is compared. */
static inline void world_select_view(weft_world *w, int ticks_ago) {
    broadphase view = ticks_ago ? layer_view(w->current, ticks_ago) : world_state(w)->bodies.broadphase;
    const broadphase *shown = &w->views[ticks_ago];
    if (shown->tick != view.tick || !trees_are_equal(&shown->still, &view.still) ||
        !trees_are_equal(&shown->moving, &view.moving) || !trees_are_equal(&shown->awake, &view.awake) ||
        shown->states.root != view.states.root || shown->states.shift != view.states.shift)
        w->views[ticks_ago] = view;
}

void hits_forget_removed(const weft_world *w, weft_hit *hits, size_t count);

/* Sets `shape` to NULL in hits on shapes that the host has removed. Only the past, other layers, and a step
 * in which a script has removed one can hold any. Both tables hold a count on their roots, so equal roots
 * mean equal shapes. */
static inline void hits_finish(const weft_world *w, weft_hit *hits, size_t count, bool of_the_past) {
    if (of_the_past || world_state(w)->bodies.in_trees.host.root != w->host.shapes.root)
        hits_forget_removed(w, hits, count);
}

static inline weft_object *world_caller(const weft_world *w) {
    return w->scheduler.running ? w->scheduler.running->reference : NULL;
}

#endif
