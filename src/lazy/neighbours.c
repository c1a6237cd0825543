#include "lazy/neighbours.h"

#include "lazy/busy.h"
#include "lazy/pairs.h"
#include "lazy/prediction_window.h"
#include "lazy/surveys.h"

/* NULL for a proxy whose vertices are the world's. */
static inline __attribute__((always_inline)) const body_state *owner_state(const lazy_motion *m,
                                                                           const proxy *p) {
    return p->flags & PROXY_LOCAL ? state_at(&m->store->current.states, p->id) : NULL;
}

tree_entry current_entry(const lazy_motion *m, proxy *p) {
    const body_state *owner = owner_state(m, p);
    if (!owner || has_fat_box(owner) || !trajectory_moves(&owner->trajectory) || state_is_awake(owner) ||
        proxy_spins(p))
        return leaf_entry(m->scale, p, owner, m->now);
    return tree_find(&m->store->broadphase.moving, p, leaf_point(m->scale, p, &owner->trajectory, m->now),
                     m->now.tick);
}

bool gather_neighbours(lazy_motion *m, const proxy *p, cpBB box) {
    const broadphase *view = &m->store->broadphase;
    m->neighbours.count = 0;
    /* A sensor on an awake body searches in every tick, so a solid shape of another need not look for it. */
    bool among_awake = view->awake.root && !(proxy_is_rigid(p) && !(p->flags & PROXY_SENSOR));
    return tree_collect(m->heap, &view->moving, box, &m->neighbours) &&
           (p->response == RESPONSE_FIXED || tree_collect(m->heap, &view->still, box, &m->neighbours)) &&
           (!among_awake || tree_collect(m->heap, &view->awake, box, &m->neighbours));
}

static bool clear_alone(lazy_motion *m, const body_state *s, uint64_t id) {
    if (!s || !s->alone)
        return true;
    if (!heap_ready(m->heap))
        return false;
    state_edit(m->heap, &m->store->current.states, id)->alone = false;
    return true;
}

/* The predictions of one shape. A bump changes the trajectory of a body that gives way, so only its first
 * bump is kept. */
typedef struct neighbour_search {
    moving_shape own;
    weft_tick end;
    cpFloat seconds_to_bump; /* No later bump matters. */
    bool bumps_only;
    first_bump *first;
} neighbour_search;

/* Not inlined: few neighbours come this far. */
__attribute__((noinline)) static bool predict_exactly(lazy_motion *m, neighbour_search *search,
                                                      const proxy *other, const trajectory *t) {
    hull_room room;
    moving_shape theirs = moving_shape_of(other, t, &room);
    bool lower = search->own.proxy->id < other->id;
    prediction p;
    contact_geometry where;
    if (!pair_predict(m, lower ? &search->own : &theirs, lower ? &theirs : &search->own, &p, &where) ||
        p.when.tick >= search->end || (search->bumps_only && p.kind != PREDICT_BUMP) ||
        persistent_pairs_find(&m->state->persistent_pairs, &p.pair))
        return true;
    if (p.kind != PREDICT_BUMP || !proxy_gives_way(search->own.proxy))
        return schedule_prediction(m, &p);
    if (!search->first->found || prediction_compare(&p, &search->first->prediction) < 0) {
        search->first->prediction = p;
        search->seconds_to_bump = seconds_between(m->now, p.when, m->scale->dt);
    }
    search->first->found = true;
    return true;
}

/* Keeps the neighbours that p can meet within the box, and starts to fetch their states. */
static size_t keep_related(lazy_motion *m, const proxy *p, cpBB box) {
    proxy **items = m->neighbours.items;
    size_t kept = 0;
    for (size_t i = 0; i < m->neighbours.count; i++) {
        if (!is_related_within(m, p, items[i], box))
            continue;
        prefetch_lines(owner_state(m, items[i]), 1);
        items[kept++] = items[i];
    }
    return kept;
}

/* Schedules the events of p with the others before the tick `end`, except that it leaves p's first bump in
 * `first`. With `has_searched`, the others were found in the trees, and must learn of p. */
static inline __attribute__((always_inline)) bool
predict_with_each(lazy_motion *m, const proxy *p, const body_state *owner, proxy_span others, weft_tick end,
                  bool bumps_only, bool has_searched, first_bump *first) {
    hull_room room;
    neighbour_search search;
    search.own = moving_shape_of(p, proxy_trajectory_in(owner, p), &room);
    search.end = end;
    search.bumps_only = bumps_only;
    search.first = first;
    rounded_box own = rounded_box_of(m->scale, p, search.own.trajectory, m->now);
    cpFloat seconds = seconds_between(m->now, (instant){search.end, 0}, m->scale->dt);
    search.seconds_to_bump = seconds;
    for (size_t i = 0; i < others.count; i++) {
        const proxy *other = others.items[i];
        const body_state *s = owner_state(m, other);
        const trajectory *t = proxy_trajectory_in(s, other);
        rounded_box theirs = rounded_box_of(m->scale, other, t, m->now);
        cpFloat horizon =
            first->found && relation_between(p, other) == RELATION_SOLID ? search.seconds_to_bump : seconds;
        if (!rounded_boxes_stay_apart(&own, &theirs, horizon) && !predict_exactly(m, &search, other, t))
            return false;
        if (has_searched && m->busy.has_lists)
            busy_note_visitor(m, p, &own, other);
        if (has_searched && !clear_alone(m, s, other->id))
            return false;
    }
    return true;
}

static bool predict_with_related(lazy_motion *m, tree_entry entry, const body_state *owner,
                                 proxy_span related, bool bumps_only) {
    first_bump first;
    first.found = false;
    if (!predict_with_each(m, entry.leaf, owner, related, end_of_box(m, entry.expiry), bumps_only, true,
                           &first))
        return false;
    if (first.found) {
        first.prediction.stamp = owner->stamp;
        if (!schedule_prediction(m, &first.prediction))
            return false;
    }
    return clear_alone(m, owner, entry.leaf->id);
}

bool predict_within_tick(lazy_motion *m, const busy_body *b, proxy_span others, bool bumps_only,
                         first_bump *first) {
    return predict_with_each(m, b->circle, b->state, others, m->now.tick + 1, bumps_only, false, first);
}

bool predict_with_neighbours(lazy_motion *m, tree_entry entry, bool bumps_only) {
    const proxy *p = entry.leaf;
    const body_state *owner = owner_state(m, p);
    /* The whole fat box is searched only to find out whether the body is alone. */
    if (owner && has_fat_box(owner) && !owner->alone)
        entry.box = leaf_swept_bounds(m->scale, p, &owner->trajectory, m->now, entry.expiry);
    if (!gather_neighbours(m, p, entry.box))
        return false;
    m->predictions++;
    size_t related = keep_related(m, p, entry.box);
    return !related ||
           predict_with_related(m, entry, owner, (proxy_span){m->neighbours.items, related}, bumps_only);
}

bool predict_from_survey(lazy_motion *m, const survey *s) {
    m->predictions++;
    if (!s->any_related || (!s->count && !has_fat_box(s->owner)))
        return true;
    return predict_with_related(m, s->entry, owner_state(m, s->entry.leaf),
                                (proxy_span){survey_candidates(m, s), s->count}, false);
}
