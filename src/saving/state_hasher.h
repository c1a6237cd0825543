/* Hashing any record by its schema. */
#ifndef WEFT_SAVING_STATE_HASHER_H
#define WEFT_SAVING_STATE_HASHER_H

#include "base/hash.h"
#include "schema/values.h"
#include "world/layer.h"

/* The ids whose life or death would change a hash, some more than once. */
typedef struct hash_targets {
    heap *heap;
    key_list *ids;
    bool out_of_memory;
} hash_targets;

typedef struct state_hasher {
    hasher hasher;
    const layer_state *state;
    const chunks *chunks;  /* The chunks of the state's objects, if there are any. */
    hash_targets *targets; /* NULL if the caller does not want the targets. */
    bool uses_marks;       /* Use the sums of shapes that tables have cached. */
} state_hasher;

/* NULL if the state has no objects. */
static inline const chunks *state_chunks(const layer_state *s) {
    uint64_t first = 0;
    return table_seek(&s->objects.versions, &first)
               ? chunks_of(version_find(&s->objects.versions, first)->reference)
               : NULL;
}

static inline state_hasher state_hasher_of(const layer_state *s) {
    return (state_hasher){.state = s, .chunks = state_chunks(s)};
}

static inline void note_target(const state_hasher *h, uint64_t id) {
    if (h->targets && id && !list_push(h->targets->heap, h->targets->ids, id))
        h->targets->out_of_memory = true;
}

#define DEAD_REFERENCE_WORD UINT64_MAX

/* The id of the reference's object; 0 for NULL, and DEAD_REFERENCE_WORD for any dead reference. Users can
 * store anything in a member, so what is no reference of this world counts as a dead one. */
static inline uint64_t reference_word(const state_hasher *h, const weft_object *reference) {
    if (!reference || !h->chunks || !chunks_own(h->chunks, reference))
        return reference ? DEAD_REFERENCE_WORD : 0;
    const version *v = version_of(&h->state->objects.versions, reference);
    /* What is dead here may live in another layer, which may take over this one's cache. */
    note_target(h, v ? v->id : handle_slot_last_id(reference));
    return v ? v->id : DEAD_REFERENCE_WORD;
}

/* Returns how much of the buffer is in use, once it has room for size more bytes. */
static inline size_t hash_make_room(state_hasher *h, size_t used, size_t size) {
    if (used + size <= sizeof h->hasher.buffer)
        return used;
    h->hasher.used = used;
    hasher_flush(&h->hasher);
    return 0;
}

/* As in a save, only the fields that are not at their defaults count, with a mask that says which. Each
 * scalar is one word, whatever its size on this system. Room is made once for each mask's fields. */
enum { FIELDS_IN_A_MASK = 32 };

SCHEMA_INLINE void hash_record(state_hasher *h, const schema *of, const void *record) {
    size_t most_fields = of->count < FIELDS_IN_A_MASK ? of->count : FIELDS_IN_A_MASK;
    size_t room = most_fields * sizeof(schema_value) + sizeof(uint64_t);
    size_t used = hash_make_room(h, h->hasher.used, room), mask_at = used;
    uint64_t mask = 0;
    used += sizeof mask;
    EACH_FIELD (of, i) {
        if (i && i % FIELDS_IN_A_MASK == 0) {
            memcpy(h->hasher.buffer + mask_at, &mask, sizeof mask);
            mask_at = hash_make_room(h, used, room);
            used = mask_at + sizeof mask;
            mask = 0;
        }
        const schema_field *f = &of->fields[i];
        schema_value value = schema_get(f, record);
        if (schema_values_equal(value, schema_default(f)))
            continue;
        if (f->type == SCHEMA_REFERENCE)
            value.x = reference_word(h, schema_get_reference(f, record));
        mask |= (uint64_t)1 << i % FIELDS_IN_A_MASK;
        memcpy(h->hasher.buffer + used, &value.x, sizeof value.x);
        used += sizeof value.x;
        if (f->type == SCHEMA_VECTOR) {
            memcpy(h->hasher.buffer + used, &value.y, sizeof value.y);
            used += sizeof value.y;
        }
    }
    memcpy(h->hasher.buffer + mask_at, &mask, sizeof mask);
    h->hasher.used = used;
}

#endif
