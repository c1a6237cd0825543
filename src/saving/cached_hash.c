/* A call finds the ids whose parts may differ from the cache's, hashes those again, and corrects the sum.
 * A part may differ for three reasons:
 *
 * - A table that the part is read from was edited there, or a flat array was replaced.
 * - One of its targets has died, or lives again after a rollback, or its id names another object.
 * - The part is an object that the host could still write through a pointer at the last hash. */
#include "saving/cached_hash.h"

#include "saving/hashing.h"

static const struct {
    size_t offset; /* In a layer_state. */
    state_part part;
    unsigned ids_per_key;
} hashed_tables[] = {
    {offsetof(layer_state, objects.versions), PART_OBJECT, 1},
    {offsetof(layer_state, objects.watches), PART_WATCHERS, 1},
    {offsetof(layer_state, bodies.current.bodies), PART_BODY, 1},
    {offsetof(layer_state, bodies.current.states), PART_MOTION, PAGE_RECORDS},
    {offsetof(layer_state, bodies.current.carries), PART_MOTION, 1},
    {offsetof(layer_state, rigid.forces), PART_MOTION, 1},
    {offsetof(layer_state, rigid.contacts_by_owner), PART_MOTION, 1},
    {offsetof(layer_state, rigid.joints), PART_JOINT, 1},
    {offsetof(layer_state, lazy.persistent_pairs), PART_PAIRS, 1},
    {offsetof(layer_state, characters), PART_CHARACTER, 1},
};
_Static_assert(sizeof hashed_tables / sizeof *hashed_tables == HASHED_TABLE_COUNT, "each has an outline");

/* Every function here that returns bool returns false when memory or a search's budget runs out. */

/* Adds ids, which are in order, to a part's changes, which stay in order and distinct. */
static bool add_changes(heap *h, hash_context *c, state_part part, id_span more) {
    key_list *old = &c->changed[part], *out = &c->merged;
    if (!more.count)
        return true;
    if (!list_reserve(h, out, old->count + more.count))
        return false;
    out->count = 0;
    for (size_t i = 0, k = 0; i < old->count || k < more.count;) {
        bool from_old = k == more.count || (i < old->count && old->items[i] < more.ids[k]);
        uint64_t id = from_old ? old->items[i++] : more.ids[k++];
        if (!out->count || out->items[out->count - 1] != id)
            out->items[out->count++] = id;
    }
    list_swap(old, out);
    return true;
}

static id_span span_of(const key_list *ids) {
    return (id_span){ids->items, ids->count};
}

static bool keys_to_ids(heap *h, key_list *keys, unsigned ids_per_key) {
    size_t count = keys->count * ids_per_key;
    if (!list_reserve(h, keys, count))
        return false;
    for (size_t i = count; ids_per_key > 1 && i-- > 0;)
        keys->items[i] = keys->items[i / ids_per_key] * ids_per_key + i % ids_per_key;
    keys->count = count;
    return true;
}

static bool add_owners(heap *h, hash_context *c, const contact_array *contacts) {
    c->found.count = 0;
    for (uint32_t i = 0; contacts && i < contacts->owner_count; i++)
        if (!list_push(h, &c->found, contacts->owners[i].id))
            return false;
    return add_changes(h, c, PART_MOTION, span_of(&c->found));
}

/* Fills c->changed and c->search. cache may be NULL. */
static bool find_edits(heap *h, hash_context *c, const hash_cache *cache, const layer_state *s,
                       size_t budget) {
    const table none = table_empty(&table_of_words);
    c->search.budget = budget;
    c->search.edits.count = 0;
    for (state_part part = 0; part < PART_COUNT; part++)
        c->changed[part].count = 0;
    for (size_t i = 0; i < HASHED_TABLE_COUNT; i++) {
        c->found.count = 0;
        if (!outline_find_changes(h, &c->search, cache ? &cache->outlines[i] : &none,
                                  state_table(s, hashed_tables[i].offset), &c->found) ||
            !keys_to_ids(h, &c->found, hashed_tables[i].ids_per_key) ||
            !add_changes(h, c, hashed_tables[i].part, span_of(&c->found)))
            return false;
        c->edit_ends[i] = c->search.edits.count;
    }
    return true;
}

/* Gives the layer the closer of two caches, and finds the layer's edits against that cache. The layer's own
 * cache is closer when the host hashes several layers in turn. The last cache used is closer when the host
 * hashes only forks, such as those of a confirmed tick. The two are tried by turns on a growing budget, so
 * the choice costs a few times the smaller difference. */
static bool choose_cache(heap *h, hash_context *c, layer *l) {
    enum { FIRST_BUDGET = 256, GROWTH = 4 };
    bool choice = c->last && c->last != l->hash_cache;
    for (size_t budget = choice ? FIRST_BUDGET : SIZE_MAX;; budget *= GROWTH) {
        if (find_edits(h, c, l->hash_cache, &l->state, budget))
            return true;
        if (c->search.budget)
            return false;
        if (find_edits(h, c, c->last, &l->state, budget))
            break;
        if (c->search.budget)
            return false;
    }
    hash_cache_release(h, &l->hash_cache);
    l->hash_cache = hash_cache_retain(c->last);
    return true;
}

static bool follow_tables(heap *h, hash_context *c, hash_cache *cache) {
    for (size_t i = 0, at = 0; i < HASHED_TABLE_COUNT; i++)
        for (; at < c->edit_ends[i]; at++)
            if (!outline_apply(h, &c->search, &cache->outlines[i], c->search.edits.items[at]))
                return false;
    return true;
}

static bool follow_flat_arrays(heap *h, hash_context *c, hash_cache *cache, const rigid_state *s) {
    if (cache->contacts != s->contacts) {
        if (!add_owners(h, c, cache->contacts) || !add_owners(h, c, s->contacts))
            return false;
        contact_array_release(h, &cache->contacts);
        cache->contacts = contact_array_retain(s->contacts);
    }
    if (cache->awake_joints == s->awake_joints && cache->joint_states == s->joint_states)
        return true;
    if (!add_changes(h, c, PART_JOINT, ids_in(cache->awake_joints)) ||
        !add_changes(h, c, PART_JOINT, ids_in(s->awake_joints)))
        return false;
    blob *ids = blob_retain(s->awake_joints), *states = blob_retain(s->joint_states);
    blob_release(h, &cache->awake_joints);
    blob_release(h, &cache->joint_states);
    cache->awake_joints = ids;
    cache->joint_states = states;
    return true;
}

static uint64_t address_of_id(const layer_state *s, uint64_t id) {
    const version *v = version_find(&s->objects.versions, id);
    return v ? (uintptr_t)v->reference : 0;
}

static bool follow_targets(heap *h, hash_context *c, part_cache *p, state_part part, const layer_state *s) {
    const key_list *objects = &c->changed[PART_OBJECT];
    c->found.count = 0;
    for (size_t i = 0; p->dependents.count && i < objects->count; i++) {
        uint64_t target = objects->items[i];
        sorted_walk walk = {.set = sorted_at(&p->dependents, target)};
        if (!walk.set || table_word(&p->references, target) == address_of_id(s, target))
            continue;
        if (!heap_ready(h))
            return false;
        table_set(h, &p->references, target, address_of_id(s, target));
        for (const uint64_t *id; (id = sorted_next(&walk));)
            if (!list_push(h, &c->found, *id))
                return false;
    }
    key_list_sort(&c->found);
    return add_changes(h, c, part, span_of(&c->found));
}

static void sort_distinct(key_list *ids) {
    key_list_sort(ids);
    size_t kept = 0;
    for (size_t i = 0; i < ids->count; i++)
        if (!kept || ids->items[kept - 1] != ids->items[i])
            ids->items[kept++] = ids->items[i];
    ids->count = kept;
}

static bool set_targets(heap *h, part_cache *p, const layer_state *s, uint64_t id, id_span fresh) {
    id_span old = ids_in((blob *)table_item(&p->targets, id));
    bool same = true;
    for (size_t i = 0, k = 0; i < old.count || k < fresh.count;) {
        if (i < old.count && k < fresh.count && old.ids[i] == fresh.ids[k]) {
            i++, k++;
            continue;
        }
        same = false;
        if (!heap_ready(h))
            return false;
        bool gone = k == fresh.count || (i < old.count && old.ids[i] < fresh.ids[k]);
        uint64_t target = gone ? old.ids[i++] : fresh.ids[k++];
        (gone ? sorted_remove_at : sorted_put_at)(h, &set_of_ids, &p->dependents, target, &id);
        table_set(h, &p->references, target,
                  sorted_at(&p->dependents, target) ? address_of_id(s, target) : 0);
    }
    if (same)
        return true;
    blob *kept = fresh.count ? blob_make(h, fresh.count * sizeof id) : NULL;
    if (fresh.count ? !kept : !heap_ready(h))
        return false;
    if (kept)
        memcpy(kept->bytes, fresh.ids, kept->size);
    table_put(h, &p->targets, id, kept ? &kept->count : NULL);
    return true;
}

static bool hash_changes(heap *h, hash_context *c, hash_cache *cache, state_part part,
                         state_hasher *hashing) {
    part_cache *p = &cache->parts[part];
    for (size_t i = 0; i < c->changed[part].count; i++) {
        uint64_t id = c->changed[part].items[i], old = table_word(&p->hashes, id);
        c->found.count = 0;
        uint64_t fresh = hash_of_part(hashing, part, id);
        if (c->found.count > 1)
            sort_distinct(&c->found);
        if (hashing->targets->out_of_memory || !set_targets(h, p, hashing->state, id, span_of(&c->found)))
            return false;
        if (fresh == old)
            continue;
        if (!heap_ready(h))
            return false;
        table_set(h, &p->hashes, id, fresh);
        cache->sum += fresh - old;
    }
    return true;
}

static void keep_lent_objects_changed(const hash_context *c, const table *versions) {
    for (size_t i = 0; i < c->changed[PART_OBJECT].count; i++) {
        const version *v = version_find(versions, c->changed[PART_OBJECT].items[i]);
        if (v && v->lent == c->lending)
            table_mark_changed(versions, v->id);
    }
}

/* After a failure the layer's cache is only partly updated. */
static bool update_cache(heap *h, hash_context *c, layer *l, state_hasher *hashing) {
    const layer_state *s = &l->state;
    bool found = choose_cache(h, c, l);
    hash_cache_release(h, &c->last);
    if (!found || !hash_cache_own(h, &l->hash_cache))
        return false;
    hash_cache *cache = l->hash_cache;
    if (!follow_tables(h, c, cache) || !follow_flat_arrays(h, c, cache, &s->rigid))
        return false;
    keep_lent_objects_changed(c, &s->objects.versions);
    /* PART_OBJECT is last, since its dependents lengthen the list that each part reads. */
    for (state_part part = PART_COUNT; part-- > 0;)
        if (!follow_targets(h, c, &cache->parts[part], part, s) || !hash_changes(h, c, cache, part, hashing))
            return false;
    c->last = hash_cache_retain(cache);
    return true;
}

uint64_t cached_hash(heap *h, hash_context *c, layer *l) {
    hash_targets targets = {h, &c->found, false};
    state_hasher hashing = state_hasher_of(&l->state);
    hashing.targets = &targets;
    hashing.uses_marks = true;
    if (!update_cache(h, c, l, &hashing)) {
        hash_cache_release(h, &l->hash_cache);
        return hash_of_state(&l->state);
    }
    hashing.targets = NULL;
    return hash_from_sum(&hashing, l->hash_cache->sum);
}
