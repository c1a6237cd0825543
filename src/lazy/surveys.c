#include "lazy/surveys.h"

#include "bodies/prefetch.h"
#include "lazy/cull.h"
#include "lazy/neighbours.h"
#include "lazy/pairs.h"
#include "workers/parallel_for.h"

/* For each batch. */
enum { MOST_FOUND = 32 * PREFETCH_BATCH, MOST_CANDIDATES = 8 * PREFETCH_BATCH };

/* A changed body's entry is worked out again. The search checks it against the tree's. */
static void find_leaves(const lazy_motion *m, survey *surveys, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!surveys[i].entry.leaf)
            prefetch_lines(surveys[i].owner->body, 1);
    for (size_t i = 0; i < count; i++)
        if (!surveys[i].entry.leaf && surveys[i].owner->body->first)
            prefetch_proxy(surveys[i].owner->body->first);
    for (survey *s = surveys; s < surveys + count; s++) {
        const body *b = s->owner->body;
        if (!s->entry.leaf && b->kind == WEFT_LAZY && b->shape_count == 1)
            s->entry = leaf_entry(m->scale, b->first, s->owner, m->now);
    }
}

/* Returns how many leaves are in the list, with the askers' own among them. */
static size_t search_trees(const lazy_motion *m, survey *surveys, size_t count, found_leaf *found) {
    const broadphase *view = &m->store->broadphase;
    const tree *trees[] = {&view->moving, &view->still, &view->awake};
    tree_searches searches = {.found = found, .capacity = MOST_FOUND};
    for (size_t i = 0; i < count; i++) {
        searches.entries[i] = surveys[i].entry;
        searches.open |= (uint32_t)(surveys[i].entry.leaf != NULL) << i;
    }
    for (size_t i = 0; i < sizeof trees / sizeof(tree *); i++)
        tree_search_many(trees[i], &searches);
    for (size_t i = 0; i < count; i++)
        surveys[i].done = (searches.open & searches.confirmed) >> i & 1;
    return searches.count;
}

/* Returns how many leaves are left. */
static size_t keep_related(const lazy_motion *m, survey *surveys, found_leaf *found, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        survey *s = &surveys[found[i].asker];
        if (!s->done)
            continue;
        s->neighbours++;
        bool related = is_related_within(m, s->entry.leaf, found[i].leaf, s->entry.box);
        s->any_related |= related;
        found[kept] = found[i];
        kept += related;
    }
    return kept;
}

/* A neighbour that is marked as alone is kept at any distance, so that its mark is cleared. Returns how many
 * leaves are left. */
static size_t keep_close(const lazy_motion *m, survey *surveys, size_t survey_count, found_leaf *found,
                         size_t count) {
    const body_state *states[MOST_FOUND + TREE_SEARCH_SLACK];
    for (size_t first = 0; first < count; first += PREFETCH_BATCH) {
        uint64_t ids[PREFETCH_BATCH] = {0};
        for (size_t i = 0; i < batch_of(count - first); i++)
            ids[i] = found[first + i].leaf->flags & PROXY_LOCAL ? found[first + i].leaf->id : 0;
        prefetch_trajectories(m->store, ids, batch_of(count - first), states + first);
    }
    rounded_box own[PREFETCH_BATCH];
    cpFloat seconds[PREFETCH_BATCH];
    for (size_t i = 0; i < survey_count; i++) {
        const survey *s = &surveys[i];
        if (!s->any_related)
            continue;
        own[i] = rounded_box_of(m->scale, s->entry.leaf, &s->owner->trajectory, m->now);
        seconds[i] = seconds_between(m->now, (instant){end_of_box(m, s->entry.expiry), 0}, m->scale->dt);
    }
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        found_leaf other = found[i];
        rounded_box theirs =
            rounded_box_of(m->scale, other.leaf, proxy_trajectory_in(states[i], other.leaf), m->now);
        bool close = !rounded_boxes_stay_apart(&own[other.asker], &theirs, seconds[other.asker]) ||
                     (other.leaf->flags & PROXY_LOCAL && states[i]->alone);
        surveys[other.asker].count += close;
        found[kept] = other;
        kept += close;
    }
    return kept;
}

static void survey_batch(void *context, uint32_t first, uint32_t end) {
    lazy_motion *m = context;
    survey *surveys = m->surveys.items + first;
    size_t count = end - first;
    found_leaf found[MOST_FOUND + TREE_SEARCH_SLACK];
    find_leaves(m, surveys, count);
    size_t left = keep_related(m, surveys, found, search_trees(m, surveys, count, found));
    left = keep_close(m, surveys, count, found, left);

    uint32_t at = first / PREFETCH_BATCH * MOST_CANDIDATES, limit = at + MOST_CANDIDATES;
    for (survey *s = surveys; s < surveys + count; s++) {
        s->done &= s->count <= limit - at;
        s->first = at;
        at += s->done ? s->count : 0;
        s->count = 0;
    }
    for (size_t i = 0; i < left; i++) {
        survey *s = &surveys[found[i].asker];
        if (s->done)
            m->candidates.items[s->first + s->count++] = found[i].leaf;
    }
}

bool take_surveys(lazy_motion *m) {
    size_t batches = (m->surveys.count + PREFETCH_BATCH - 1) / PREFETCH_BATCH;
    if (m->surveys.count < FEWEST_SURVEYS)
        return true;
    if (!list_reserve(m->heap, &m->candidates, batches * MOST_CANDIDATES))
        return false;
    parallel_for(m->workers, (parallel_loop){survey_batch, m, 0, (uint32_t)m->surveys.count, PREFETCH_BATCH});
    return true;
}

/* A worker may have taken the survey, so what it read is in another core's cache. */
void look_ahead_to_surveys(const lazy_motion *m, size_t first) {
    const survey *surveys = m->surveys.items + first;
    body_batch own, others;
    own.count = batch_of(m->surveys.count - first);
    others.count = 0;
    for (size_t i = 0; i < own.count; i++) {
        own.ids[i] = surveys[i].id;
        if (surveys[i].entry.leaf)
            prefetch_proxy(surveys[i].entry.leaf);
        for (size_t k = 0; k < surveys[i].count; k++)
            prefetch_proxy(survey_candidates(m, &surveys[i])[k]);
    }
    const table_node *leaves[PREFETCH_BATCH];
    table_prefetch_leaves(&m->state->arrivals, own.ids, own.count, leaves);
    prefetch_bodies(m->store, &own);
    for (size_t i = 0; i < own.count; i++)
        for (size_t k = 0; k < surveys[i].count && others.count < PREFETCH_BATCH; k++)
            others.ids[others.count++] = survey_candidates(m, &surveys[i])[k]->id;
    prefetch_trajectories(m->store, others.ids, others.count, others.states);
}
