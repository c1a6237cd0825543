/* What weft_hash keeps from one call to the next. saving/cached_hash.c fills the cache in.
 *
 * A cache describes the state that was last hashed with it, and holds no object of that state. So a cache is
 * valid for any layer of its world. The closer the two states are, the more work it saves. */
#ifndef WEFT_WORLD_HASH_CACHE_H
#define WEFT_WORLD_HASH_CACHE_H

#include "memory/table_marks.h"
#include "rigid/state.h"

/* The parts of the state that one id may have. Those that may be large, or change at different times, are
 * separate. */
typedef enum state_part {
    PART_OBJECT, /* The object's type, members, timer and mail. */
    PART_WATCHERS,
    PART_BODY,   /* The body's settings and shapes. */
    PART_MOTION, /* Includes a rigid body's forces and contacts. */
    PART_JOINT,
    PART_PAIRS,
    PART_CHARACTER,
    PART_COUNT
} state_part;

/* How many of a state's tables the parts are read from. */
enum { HASHED_TABLE_COUNT = 10 };

/* Each table is by id. A *target* is an id that a part has a reference to, or is watched by. */
typedef struct part_cache {
    table hashes;
    table targets;    /* A blob of the part's targets, in order. */
    table dependents; /* By target: the set of ids whose parts have that target. */
    table references; /* By target: the reference of the object that had that id, if there was one. */
} part_cache;

typedef struct hash_cache {
    counted count;
    uint64_t sum; /* The sum of all the parts' hashes. */
    part_cache parts[PART_COUNT];
    table outlines[HASHED_TABLE_COUNT];
    /* These are flat, so they have no outline. The cache holds a count on each, so none can change. */
    contact_array *contacts;
    blob *awake_joints, *joint_states;
} hash_cache;

static inline hash_cache *hash_cache_retain(hash_cache *cache) {
    if (cache)
        cache->count.refs++;
    return cache;
}

void hash_cache_release(heap *h, hash_cache **cache);
/* Unshares a cache. If *cache is NULL, makes the cache of an empty state. False when memory runs out. */
bool hash_cache_own(heap *h, hash_cache **cache);

/* The hashing state that belongs to the world, and not to a layer. */
typedef struct hash_context {
    hash_cache *last; /* The cache of the layer that was hashed last, even if that layer has been dropped. */
    /* Never 0. The value changes whenever the pointers from weft_write and weft_array_write expire. An old
     * value comes round again, which only causes a few objects to be hashed once more. */
    uint8_t lending;

    /* Scratch. */
    outline_search search;
    size_t edit_ends[HASHED_TABLE_COUNT]; /* For each table, the end of its edits in search.edits. */
    key_list changed[PART_COUNT], found, merged;
} hash_context;

static inline hash_context hash_context_empty(void) {
    return (hash_context){.lending = 1};
}

static inline void hash_context_end_lending(hash_context *c) {
    c->lending = (uint8_t)(c->lending % UINT8_MAX + 1);
}

void hash_context_close(heap *h, hash_context *c);

#endif
