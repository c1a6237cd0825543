#include "world/hash_cache.h"

void hash_cache_release(heap *h, hash_cache **cache) {
    hash_cache *c = *cache;
    *cache = NULL;
    if (!c || --c->count.refs > 0)
        return;
    for (part_cache *p = c->parts; p < c->parts + PART_COUNT; p++) {
        table_release(h, &p->hashes);
        table_release(h, &p->targets);
        table_release(h, &p->dependents);
        table_release(h, &p->references);
    }
    for (size_t i = 0; i < HASHED_TABLE_COUNT; i++)
        table_release(h, &c->outlines[i]);
    contact_array_release(h, &c->contacts);
    blob_release(h, &c->awake_joints);
    blob_release(h, &c->joint_states);
    heap_free(h, c, sizeof *c);
}

static void make_empty(hash_cache *c) {
    table words = table_empty(&table_of_words);
    *c = (hash_cache){0};
    for (part_cache *p = c->parts; p < c->parts + PART_COUNT; p++)
        *p = (part_cache){words, table_empty(&table_of_blobs), table_empty(&table_of_sorted_sets), words};
    for (size_t i = 0; i < HASHED_TABLE_COUNT; i++)
        c->outlines[i] = words;
}

static void make_copy(hash_cache *c, const hash_cache *from) {
    *c = *from;
    for (const part_cache *p = c->parts; p < c->parts + PART_COUNT; p++) {
        table_hold(&p->hashes);
        table_hold(&p->targets);
        table_hold(&p->dependents);
        table_hold(&p->references);
    }
    for (size_t i = 0; i < HASHED_TABLE_COUNT; i++)
        table_hold(&c->outlines[i]);
    contact_array_retain(c->contacts);
    blob_retain(c->awake_joints);
    blob_retain(c->joint_states);
}

bool hash_cache_own(heap *h, hash_cache **cache) {
    if (*cache && (*cache)->count.refs == 1)
        return true;
    hash_cache *own = try_alloc(h, sizeof *own);
    if (!own)
        return false;
    if (*cache)
        make_copy(own, *cache);
    else
        make_empty(own);
    own->count.refs = 1;
    hash_cache_release(h, cache);
    *cache = own;
    return true;
}

void hash_context_close(heap *h, hash_context *c) {
    hash_cache_release(h, &c->last);
    list_free(h, &c->search.edits);
    for (state_part part = 0; part < PART_COUNT; part++)
        list_free(h, &c->changed[part]);
    list_free(h, &c->found);
    list_free(h, &c->merged);
}
