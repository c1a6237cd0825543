/* Hashing any record by its schema. */
#ifndef WEFT_SAVING_STATE_HASHER_H
#define WEFT_SAVING_STATE_HASHER_H

#include "base/hash.h"
#include "schema/values.h"
#include "world/layer.h"

typedef struct state_hasher {
    hasher hasher;
    const layer_state *state;
    const chunks *chunks; /* Of the state's objects, if it has any. */
} state_hasher;

/* Its object's id, 0 for NULL, and one other word for all that are dead. Users can store anything in a
 * member, so what is no reference of this world counts as a dead one. */
static inline uint64_t reference_word(const state_hasher *h, const weft_object *reference) {
    const version *v = reference && h->chunks && chunks_own(h->chunks, reference)
                           ? version_of(&h->state->objects.versions, reference)
                           : NULL;
    return v ? v->id : reference ? UINT64_MAX : 0;
}

/* Room is made for so many fields at a time. */
enum { FIELDS_HASHED_AT_ONCE = 16 };

/* Each scalar counts as one word, whatever its size on this system. */
SCHEMA_INLINE void hash_record(state_hasher *h, const schema *of, const void *record) {
    size_t used = h->hasher.used;
    EACH_FIELD (of, i) {
        size_t at_once = of->count - i < FIELDS_HASHED_AT_ONCE ? of->count - i : FIELDS_HASHED_AT_ONCE;
        if (i % FIELDS_HASHED_AT_ONCE == 0 &&
            used > sizeof h->hasher.buffer - at_once * sizeof(schema_value)) {
            h->hasher.used = used;
            hasher_flush(&h->hasher);
            used = 0;
        }
        const schema_field *f = &of->fields[i];
        schema_value value = schema_get(f, record);
        if (f->type == SCHEMA_REFERENCE)
            value.x = reference_word(h, schema_get_reference(f, record));
        memcpy(h->hasher.buffer + used, &value.x, sizeof value.x);
        used += sizeof value.x;
        if (f->type == SCHEMA_VECTOR) {
            memcpy(h->hasher.buffer + used, &value.y, sizeof value.y);
            used += sizeof value.y;
        }
    }
    h->hasher.used = used;
}

#endif
