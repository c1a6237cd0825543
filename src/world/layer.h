/* A layer: all the state of a world, as a few roots that a fork retains, and its past. */
#ifndef WEFT_WORLD_LAYER_H
#define WEFT_WORLD_LAYER_H

#include "rigid/state.h"
#include "scripts/object_table.h"
#include "world/hash_cache.h"
#include "world/host_log.h"

#include <weft/layers.h>

typedef struct layer_state {
    uint64_t next_id;
    uint64_t random;
    object_table objects;
    table fields;
    body_store bodies;
    lazy_state lazy;
    rigid_state rigid;
    table characters; /* By object id, a blob of one character. */
    blob *effects;    /* The effects of the last step. */
    blob *emitted;    /* The effects emitted since then. */
} layer_state;

/* Far beyond what a world can count to, and far enough below overflow for any sum that a step makes. */
#define MAX_SAVED_TICK ((int64_t)1 << 52)
#define MAX_SAVED_ID ((int64_t)1 << 62)

#define LAYER_STATE_MEMBERS(M)                         \
    M(UNSIGNED, next_id, 1, RANGE_OF(1, MAX_SAVED_ID)) \
    M(UNSIGNED, random, 1, RANGE_ANY)                  \
    M(PART, objects)                                   \
    M(UNSAVED, fields)                                 \
    M(PART, bodies)                                    \
    M(PART, lazy)                                      \
    M(PART, rigid)                                     \
    M(PART, characters)                                \
    M(UNSAVED, effects)                                \
    M(UNSAVED, emitted)
SCHEMA(layer_state, LAYER_STATE_MEMBERS)

typedef struct snapshot {
    counted count;
    layer_state state;
} snapshot;

enum { NOT_RESTORED = -1 };

typedef struct layer {
    layer_state state;
    table snapshots; /* By tick: the state as each of the last steps left it. */
    /* By tick: the geometry alone, twice as far back. A replay from the oldest snapshot asks that far. */
    table views;
    host_log_cursor cursor; /* How far the host's queries have come since this layer's last step. */
    hash_cache *hash_cache; /* From the last weft_hash of this layer or of its parent, or NULL. */
    weft_tick restored_at;  /* The tick of the weft_restore that this layer descends from, or NOT_RESTORED. */
    bool broken;            /* Memory ran out within a step. */
    weft_layer *handle;
} layer;

/* For check_replay. Says through error_set where two runs of one tick differ, if they do. */
typedef weft_status run_comparer(const layer_state *one, const layer_state *other);

static inline weft_tick state_now(const layer_state *s) {
    return s->bodies.broadphase.tick;
}

layer_state layer_state_empty(weft_tick now, uint64_t random);
layer_state layer_state_retain(const layer_state *s);
void layer_state_release(heap *h, layer_state *s);

/* A layer with no past. Takes ownership of `state`. */
layer layer_from(layer_state state);
layer layer_retain(const layer *l);
void layer_release(heap *h, layer *l);

/* These two return false when memory runs out. */

/* Adds the layer's present state, which must be in the trees, to its past. Forgets what is older than
 * `history` ticks. */
bool layer_remember(heap *h, layer *l, int history);
/* The same, before a layer's first step, when the host may have made edits. A restored layer keeps the state
 * that it was given, so that a rollback can undo those edits. */
bool layer_remember_start(heap *h, layer *l, int history);
/* Takes the layer back to a snapshot, and forgets what came after. After a failure the layer can only be
 * released. */
bool layer_rewind(heap *h, layer *l, int ticks_ago);

/* The layer's geometry now, or at an earlier tick. If that tick was not kept, the oldest that was. */
broadphase layer_view(const layer *l, int ticks_ago);

/* How many ticks have a view, among the layer's present tick and the `most` before it. */
int layer_view_count(const layer *l, int most);
/* One of those views. With ticks_ago 0, this is what the last step left, without the host's later edits. */
const broadphase *layer_kept_view(const layer *l, int ticks_ago);
/* The two halves of layer_remember, which forget nothing. Each is one unit of work for the heap. */
void layer_keep_state(heap *h, layer *l);
void layer_keep_view(heap *h, layer *l, broadphase view);
/* Whether the layer was restored at a later tick than `ticks_ago` ticks ago. */
bool layer_lacks_past(const layer *l, int ticks_ago);

/* Keeps only the keys from first to last of a table by tick. False when memory runs out. */
bool forget_outside(heap *h, table *by_tick, weft_tick first, weft_tick last);

#endif
