#include "lazy/separations.h"

#include "lazy/neighbours.h"
#include "lazy/pairs.h"
#include "lazy/prediction_window.h"

/* A separation that is at most this far ahead is scheduled without a search of the tree. */
enum { NEAR_TICKS = 4 };

/* The first side that moves. The pair's end is predicted again whenever that side's box is renewed. */
static proxy *renewing_side(const lazy_motion *m, const pair *p) {
    const body_tables *t = &m->store->current;
    proxy *a = proxy_find(t, p->a.id, p->a.shape_index);
    return a && trajectory_moves(proxy_trajectory(&t->states, a)) ? a
                                                                  : proxy_find(t, p->b.id, p->b.shape_index);
}

/* A distant separation is left to a later renewal. Otherwise a body that is steered in each tick would fill
 * the queue with them. */
static bool predict_separation(lazy_motion *m, const persistent_pair *persistent) {
    prediction p;
    if (!pair_predict_separation(m, persistent, &p))
        return true;
    if (p.when.tick > m->now.tick + NEAR_TICKS) {
        proxy *renewing = renewing_side(m, &p.pair);
        if (proxy_trajectory(&m->store->current.states, renewing)->end == TRAJECTORY_ONE_TICK ||
            p.when.tick >= end_of_box(m, current_entry(m, renewing).expiry))
            return true;
    }
    return schedule_prediction(m, &p);
}

/* A host's shape has no start time, so the pair's own is used. */
static weft_tick start_of_side(const lazy_motion *m, const persistent_pair *persistent, shape_ref one) {
    const body_state *s = store_state(m->store, one.id);
    return s ? s->trajectory.start.tick : persistent->since;
}

/* A persistent pair has its own window. Its length follows the age of the younger trajectory. */
bool predict_for_new_pair(lazy_motion *m, const persistent_pair *persistent) {
    weft_tick a = start_of_side(m, persistent, persistent->pair.a);
    weft_tick b = start_of_side(m, persistent, persistent->pair.b);
    window_open(m, m->now.tick - (a > b ? a : b), 0);
    return predict_separation(m, persistent) &&
           window_close(m, persistent->pair, (uint64_t)persistent->since);
}

bool predict_separations(lazy_motion *m, uint64_t id, const proxy *renewing) {
    if (!table_item(&m->state->persistent_pairs, id))
        return true;
    sorted_walk walk = {.set = sorted_at(&m->state->persistent_pairs, id)};
    for (const persistent_pair *persistent; (persistent = sorted_next(&walk));)
        if ((!renewing || renewing == renewing_side(m, &persistent->pair)) &&
            !predict_separation(m, persistent))
            return false;
    return true;
}

bool predict_separations_around(lazy_motion *m, const proxy *fixed) {
    if (!m->state->persistent_pairs.count)
        return true;
    if (!gather_neighbours(m, fixed, leaf_bounds(m->scale, fixed, &trajectory_at_rest, m->now)))
        return false;
    for (size_t i = 0; i < m->neighbours.count; i++) {
        pair p = pair_of(fixed, m->neighbours.items[i]);
        const persistent_pair *persistent = persistent_pairs_find(&m->state->persistent_pairs, &p);
        if (persistent && !predict_separation(m, persistent))
            return false;
    }
    return true;
}
