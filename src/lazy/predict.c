#include "lazy/predict.h"

#include "base/hash.h"
#include "lazy/busy.h"
#include "lazy/lookahead.h"
#include "lazy/neighbours.h"
#include "lazy/prediction_window.h"
#include "lazy/separations.h"
#include "lazy/surveys.h"

enum {
    /* A new body has no earlier trajectory, so it may keep this many predictions beyond its window. */
    NEW_BODY_ALLOWANCE = 16,
    WHOLE_BODY = -1, /* As the shape index of a window's subject. */
};

static bool close_window_of_body(lazy_motion *m, uint64_t id) {
    const body_state *s = m->window.cut_short ? store_state(m->store, id) : NULL;
    return window_close(m, (pair){.a = {.id = id, .shape_index = WHOLE_BODY}}, s ? s->stamp : 0);
}

/* A single shape has no stamp, so this hash serves as one. A false match only costs a prediction. */
static uint64_t outline_hash(const proxy *p) {
    return hash_bytes(p->vertices, p->vertex_count * sizeof(cpVect), 0);
}

static bool close_window_of_shape(lazy_motion *m, const proxy *p) {
    return window_close(m, (pair){.a = shape_ref_of(p)}, m->window.cut_short ? outline_hash(p) : 0);
}

/* For a leaf whose entry or trajectory is new. */
static bool predict_for_leaf(lazy_motion *m, tree_entry entry) {
    if (!predict_with_neighbours(m, entry, false))
        return false;
    if (trajectory_moves(proxy_trajectory(&m->store->current.states, entry.leaf)))
        sweep_adapt(entry.leaf, m->neighbours.count - (m->neighbours.count > 0));
    return true;
}

static bool predict_for_surveyed_leaf(lazy_motion *m, const survey *s) {
    if (trajectory_moves(&s->owner->trajectory))
        sweep_adapt(s->entry.leaf, s->neighbours - 1);
    return predict_from_survey(m, s);
}

/* Call it before predicting for each of a body's proxies. The first that finds a neighbour clears the flag.
 */
static bool presume_alone(lazy_motion *m, uint64_t id) {
    if (!heap_ready(m->heap))
        return false;
    state_edit(m->heap, &m->store->current.states, id)->alone = true;
    return true;
}

/* A busy body without a list searches the trees, but still only to the tick's end. */
bool predict_for_busy_body(lazy_motion *m, busy_body *b, bool bumps_only) {
    if (b->listed)
        return busy_predict(m, b, bumps_only);
    tree_entry entry = current_entry(m, b->circle);
    if (!b->escaped)
        entry.expiry = m->now.tick + 1;
    return predict_with_neighbours(m, entry, bumps_only);
}

bool predict_next_bump(lazy_motion *m, proxy *p) {
    busy_body *b = busy_find(m, p->id);
    return b ? predict_for_busy_body(m, b, true) : predict_with_neighbours(m, current_entry(m, p), true);
}

bool predict_for_redirections(lazy_motion *m) {
    for (size_t i = 0, next = 0; i < m->redirections.count; i++) {
        redirection change = m->redirections.items[i];
        window_open(m, change.lasted, 0);
        if (change.busy && !predict_for_busy_body(m, change.busy, false))
            return false;
        for (; next < m->new_entries.count && m->new_entries.items[next].leaf->id == change.id; next++)
            if (!predict_for_leaf(m, m->new_entries.items[next]))
                return false;
        if (!predict_separations(m, change.id, NULL) || !close_window_of_body(m, change.id))
            return false;
    }
    return true;
}

/* The leaves of a fat box all expire in one tick, and the first of them renews the box. */
static bool renew(lazy_motion *m, proxy *p) {
    const body_state *owner = state_at(&m->store->current.states, p->id);
    if (!heap_ready(m->heap))
        return false;
    if (has_fat_box(owner) && owner->fat.expiry <= m->now.tick) {
        body_state *own = state_edit(m->heap, &m->store->current.states, p->id);
        fat_box_choose(m->scale, own, m->now);
        own->alone = has_fat_box(own);
        owner = own;
    }
    tree_entry entry = leaf_entry(m->scale, p, owner, m->now);
    tree_replace(m->heap, &m->store->broadphase.moving, p,
                 leaf_point(m->scale, p, &owner->trajectory, m->now), entry);
    return list_push(m->heap, &m->surveys, (survey){.id = p->id, .entry = entry});
}

/* All the leaves get their new boxes first, so two of them find each other twice. That does no harm. */
static bool renew_some(lazy_motion *m, size_t first, size_t end) {
    bool large = store_outgrows_cache(m->store);
    m->surveys.count = 0;
    for (size_t i = first; i < end; i++) {
        if (large && i % PREFETCH_BATCH == 0)
            look_ahead_to_renewals(m, i);
        if (!renew(m, m->expired.items[i]))
            return false;
    }
    for (survey *s = m->surveys.items; s < m->surveys.items + m->surveys.count; s++)
        s->owner = state_at(&m->store->current.states, s->id);
    if (!take_surveys(m))
        return false;
    for (size_t i = 0; i < m->surveys.count; i++) {
        if (large && i % PREFETCH_BATCH == 0)
            look_ahead_to_surveys(m, i);
        const survey *s = &m->surveys.items[i];
        if (!(s->done ? predict_for_surveyed_leaf(m, s) : predict_for_leaf(m, s->entry)) ||
            !predict_separations(m, s->id, s->entry.leaf))
            return false;
    }
    return true;
}

bool predict_for_renewals(lazy_motion *m) {
    body_store *store = m->store;
    m->expired.count = 0;
    if (!event_queue_open_tick(m->heap, &m->state->event_queue, &m->due, m->now.tick) ||
        !tree_collect_expired(m->heap, &store->broadphase.moving, m->now.tick, &m->expired))
        return false;
    for (size_t first = 0, end; first < m->expired.count; first = end) {
        end = m->expired.count - first < SURVEYS_AT_ONCE ? m->expired.count : first + SURVEYS_AT_ONCE;
        if (!renew_some(m, first, end))
            return false;
    }
    return true;
}

static bool predict_again(lazy_motion *m, proxy *p) {
    return predict_with_neighbours(m, current_entry(m, p), false) &&
           (p->response != RESPONSE_FIXED || predict_separations_around(m, p));
}

static bool predict_for_body(lazy_motion *m, const body_state *s) {
    const body *b = s->body;
    window_open(m, m->now.tick - s->trajectory.start.tick, 0);
    EACH_PROXY (b, p)
        if (!predict_again(m, p))
            return false;
    return predict_separations(m, b->id, NULL) && close_window_of_body(m, b->id);
}

bool predict_further(lazy_motion *m, const prediction *end) {
    if (end->pair.b.id) {
        const persistent_pair *persistent = persistent_pairs_find(&m->state->persistent_pairs, &end->pair);
        return !persistent || (uint64_t)persistent->since != end->stamp ||
               predict_for_new_pair(m, persistent);
    }
    shape_ref subject = end->pair.a;
    if (subject.shape_index != WHOLE_BODY) {
        proxy *p = proxy_find(&m->store->current, subject.id, subject.shape_index);
        if (!p || outline_hash(p) != end->stamp)
            return true;
        window_open(m, m->now.tick, 0);
        return predict_again(m, p) && close_window_of_shape(m, p);
    }
    const body_state *s = store_state(m->store, subject.id);
    return !s || s->stamp != end->stamp || predict_for_body(m, s);
}

/* A body that was busy has no predictions beyond the last tick, and its fat box may not hold its trajectory.
 */
static bool predict_for_leaver(lazy_motion *m, uint64_t id) {
    const body_state *s = store_state(m->store, id);
    if (s->body->kind != WEFT_LAZY)
        return true;
    if (has_fat_box(s) && !fat_box_holds(m->scale, s, m->now)) {
        if (!heap_ready(m->heap))
            return false;
        body_state *own = state_edit(m->heap, &m->store->current.states, id);
        fat_box_choose(m->scale, own, m->now);
        EACH_PROXY (own->body, p) {
            if (!heap_ready(m->heap))
                return false;
            tree_replace(m->heap, &m->store->broadphase.moving, p,
                         leaf_point(m->scale, p, &own->trajectory, m->now),
                         leaf_entry(m->scale, p, own, m->now));
        }
        s = own;
    }
    return predict_for_body(m, s);
}

static bool note_arrival(lazy_motion *m, body_change change) {
    const trajectory *t = change.fresh ? &change.fresh->trajectory : &trajectory_at_rest;
    if (!trajectory_arrives(t) && !m->state->arrivals.count)
        return true;
    if (!heap_ready(m->heap))
        return false;
    table_set(m->heap, &m->state->arrivals, change.id,
              trajectory_arrives(t) ? (uint64_t)trajectory_end_time(t, m->scale->dt).tick + 1 : 0);
    return true;
}

/* statics_too is true if some moving body may be unchanged. Such a body would not find a new static shape. */
static bool predict_for_proxy(lazy_motion *m, proxy_change change, bool statics_too) {
    if (change.old && change.old->response == RESPONSE_FIXED && !predict_separations_around(m, change.old))
        return false;
    return !change.fresh || (!statics_too && change.fresh->response == RESPONSE_FIXED) ||
           predict_for_leaf(m, current_entry(m, change.fresh));
}

/* For a shape of the host's, or a body that keeps its trajectory. The age of such a shape is unknown, so
 * each shape gets a short window of its own. */
static bool predict_for_edit(lazy_motion *m, comparison *changes, body_change change) {
    if (!compare_proxies(m->heap, changes, change, false))
        return false;
    for (size_t i = 0; i < changes->proxies.count; i++) {
        proxy_change shape = changes->proxies.items[i];
        window_open(m, 0, shape.old ? 0 : NEW_BODY_ALLOWANCE);
        if (!predict_for_proxy(m, shape, true) ||
            !close_window_of_shape(m, shape.fresh ? shape.fresh : shape.old))
            return false;
    }
    return predict_separations(m, change.id, NULL);
}

static bool needs_search(const lazy_motion *m, body_change change) {
    return !busy_find(m, change.id) &&
           (!change.old || !change.fresh || !change.fresh->alone || change.old->body != change.fresh->body);
}

/* A survey knows nothing of the shapes that a body has lost. */
static bool suits_survey(const lazy_motion *m, body_change change) {
    return change.fresh && change_moves(change) && !change.fresh->is_rigid &&
           (!change.old || (change.old->body == change.fresh->body && !change.fresh->alone)) &&
           !busy_find(m, change.id);
}

/* surveyed is NULL, or a survey that is done. */
static bool predict_for_move(lazy_motion *m, comparison *changes, body_change change, bool statics_too,
                             const survey *surveyed) {
    const body_state *old = change.old, *fresh = change.fresh;
    window_open(m, old ? m->now.tick - old->trajectory.start.tick : 0, old ? 0 : NEW_BODY_ALLOWANCE);
    if (surveyed) {
        if ((has_fat_box(fresh) && !presume_alone(m, change.id)) || !predict_for_surveyed_leaf(m, surveyed))
            return false;
    } else if (needs_search(m, change)) {
        if (!compare_proxies(m->heap, changes, change, true) ||
            (fresh && has_fat_box(fresh) && !presume_alone(m, change.id)))
            return false;
        for (size_t i = 0; i < changes->proxies.count; i++)
            if (!predict_for_proxy(m, changes->proxies.items[i], statics_too))
                return false;
    }
    return note_arrival(m, change) && predict_separations(m, change.id, NULL) &&
           close_window_of_body(m, change.id);
}

static bool predict_for_some_changes(lazy_motion *m, size_t first, size_t end, bool from_scratch) {
    comparison *changes = &m->bodies->changes;
    m->surveys.count = 0;
    for (size_t i = first; end - first >= FEWEST_SURVEYS && i < end; i++) {
        body_change change = change_in_turn(changes, i);
        if (suits_survey(m, change) && !list_push(m->heap, &m->surveys, (survey){change.id, change.fresh}))
            return false;
    }
    if (!take_surveys(m))
        return false;
    for (size_t i = first, next = 0; i < end; i++) {
        body_change change = change_in_turn(changes, i);
        const survey *surveyed = NULL;
        if (next < m->surveys.count && m->surveys.items[next].id == change.id) {
            if (next % PREFETCH_BATCH == 0 && store_outgrows_cache(m->store))
                look_ahead_to_surveys(m, next);
            surveyed = m->surveys.items[next].done ? &m->surveys.items[next] : NULL;
            next++;
        }
        bool done = change.id >= WEFT_HOST_ID ? from_scratch || predict_for_edit(m, changes, change)
                    : change_moves(change)    ? predict_for_move(m, changes, change, !from_scratch, surveyed)
                                              : predict_for_edit(m, changes, change);
        if (!done)
            return false;
    }
    return true;
}

static bool predict_for_changes(lazy_motion *m) {
    const lazy_state *s = m->state;
    comparison *changes = &m->bodies->changes;
    bool from_scratch = !s->predicted.bodies.count;
    if (!compare_tables(m->heap, changes, &s->predicted, &m->store->current))
        return false;
    for (size_t first = 0, end; first < changes->bodies.count; first = end) {
        end =
            changes->bodies.count - first < SURVEYS_AT_ONCE ? changes->bodies.count : first + SURVEYS_AT_ONCE;
        if (!predict_for_some_changes(m, first, end, from_scratch))
            return false;
    }
    /* After a load, nothing else would end the persistent pairs of a body that has gone. */
    for (uint64_t id = 0; from_scratch && table_seek(&s->persistent_pairs, &id); id++)
        if (!store_state(m->store, id) && !predict_separations(m, id, NULL))
            return false;
    return true;
}

static bool predict_arrivals(lazy_motion *m) {
    const body_state *states[PREFETCH_BATCH];
    m->ids.count = 0;
    if (!table_collect_due(m->heap, &m->state->arrivals, (uint64_t)m->now.tick + 1, &m->ids))
        return false;
    for (size_t i = 0; i < m->ids.count; i++) {
        if (i % PREFETCH_BATCH == 0 && store_outgrows_cache(m->store))
            prefetch_trajectories(m->store, m->ids.items + i, batch_of(m->ids.count - i), states);
        uint64_t id = m->ids.items[i];
        const trajectory *t = &state_at(&m->store->current.states, id)->trajectory;
        if (!schedule_prediction(m, &(prediction){.when = trajectory_end_time(t, m->scale->dt),
                                                  .pair.a.id = id,
                                                  .kind = PREDICT_ARRIVAL}))
            return false;
    }
    return true;
}

bool predict_for_tick(lazy_motion *m) {
    if (!predict_for_changes(m))
        return false;
    for (size_t i = 0; i < m->busy.leavers.count; i++)
        if (!predict_for_leaver(m, m->busy.leavers.items[i]))
            return false;
    return predict_arrivals(m);
}

/* A busy body's box is never renewed in the usual way, so its separations are predicted here. */
bool predict_for_busy_bodies(lazy_motion *m) {
    if (!busy_own_states(m))
        return false;
    for (size_t i = 0, end = 0; i < m->busy.bodies.count; i++) {
        busy_body *b = &m->busy.bodies.items[i];
        if ((i == end && !busy_list_group(m, i, &end)) || !predict_for_busy_body(m, b, false) ||
            !predict_separations(m, b->id, NULL))
            return false;
    }
    return true;
}

bool lazy_predict_for_line(lazy_motion *m, const body *b) {
    EACH_PROXY (b, p) {
        tree_entry entry = current_entry(m, p);
        entry.expiry = m->now.tick + 1;
        if (!predict_with_neighbours(m, entry, false))
            return false;
    }
    return predict_separations(m, b->id, NULL);
}
