#include "journal/arguments.h"

#include "base/hash.h"
#include "journal/replay.h"
#include "journal/schemas.h"
#include "objects/member_values.h"

enum { STORED_REFERENCE = 2, FOREIGN_REFERENCE };

/* At most JOURNAL_MOST_CELLS references are kept, since that many already overflow the journal. */
uint64_t digest_other_object(weft_world *w, const weft_object *object) {
    scheduler *s = &w->scheduler;
    if (!chunks_own(&w->chunks, object))
        return FOREIGN_REFERENCE;
    if (s->argument_references.count < JOURNAL_MOST_CELLS &&
        !list_push(s->heap, &s->argument_references, (weft_object *)object))
        (s->replay ? replay_out_of_memory : recording_out_of_memory)(s);
    return STORED_REFERENCE;
}

/* An odd number for each place. The result is a constant wherever this is inlined. */
SCHEMA_INLINE uint64_t factor_of(uint64_t place) {
    uint64_t mixed = (place + 1) * 0x9e3779b97f4a7c15U;
    return (mixed ^ mixed >> 29) * 0xbf58476d1ce4e5b9U | 1;
}

/* The places from here on are for a struct's parts, in their order. */
enum { FIRST_PART = 256 };

SCHEMA_INLINE uint64_t digest_record(weft_world *w, const schema *of, const void *record) {
    uint64_t sum = 0;
    EACH_FIELD (of, i) {
        const schema_field *f = &of->fields[i];
        schema_value value = schema_get(f, record);
        if (f->type == SCHEMA_REFERENCE)
            value.x = digest_object(w, schema_get_reference(f, record));
        else if (schema_is_number(f))
            value = (schema_value){digest_bits(value.x), digest_bits(value.y)};
        sum += digest_term(value.x, factor_of(2 * i)) + digest_term(value.y, factor_of(2 * i + 1));
    }
    return sum;
}

SCHEMA_INLINE uint64_t digest_scope_at(weft_world *w, const weft_scope *scope) {
    return digest_record(w, weft_scope_schema(), scope) + (scope->ignore_body ? factor_of(FIRST_PART) : 0);
}

uint64_t digest_scope(weft_world *w, weft_scope scope) {
    return digest_scope_at(w, &scope);
}

uint64_t digest_ray_at(weft_world *w, const weft_ray *ray) {
    return digest_record(w, weft_ray_schema(), ray) +
           digest_term(digest_scope_at(w, &ray->scope), factor_of(FIRST_PART));
}

uint64_t digest_kept_pointer(weft_world *w, kept_pointer kept) {
    if (w->scheduler.replay)
        replay_note_pointer(w->scheduler.replay, kept.address);
    return kept.address != NULL;
}

uint64_t digest_vectors(weft_world *w, vector_list vectors) {
    uint64_t digest = vectors.count;
    for (size_t i = 0; vectors.items && i < vectors.count; i++)
        digest = digest_next(digest, digest_vector(w, vectors.items[i]));
    return digest;
}

uint64_t digest_shape(weft_world *w, weft_shape shape) {
    uint64_t digest = digest_record(w, weft_shape_schema(), &shape);
    if (shape.kind != WEFT_POLYGON || shape.vertex_count < 0 || shape.vertex_count > WEFT_MAX_VERTICES)
        return digest;
    digest_kept_pointer(w, (kept_pointer){shape.vertices});
    return digest + digest_vectors(w, (vector_list){shape.vertices, (size_t)shape.vertex_count});
}

uint64_t digest_message(weft_world *w, weft_message message) {
    return digest_record(w, enclosed_message_schema(), &(enclosed_message){message});
}

uint64_t digest_joint_def(weft_world *w, weft_joint_def def) {
    return digest_record(w, weft_joint_def_schema(), &def);
}

uint64_t digest_character_def(weft_world *w, weft_character_def def) {
    return digest_record(w, weft_character_def_schema(), &def);
}

uint64_t digest_settings(weft_world *w, settings_only settings) {
    return settings.def ? 1 + digest_record(w, weft_body_def_schema(), settings.def) : 0;
}

uint64_t digest_body_def(weft_world *w, const weft_body_def *def) {
    if (!def)
        return 0;
    uint64_t digest = digest_next(digest_settings(w, (settings_only){def}), digest_shape(w, def->shape));
    bool readable = def->shapes && (def->kind == WEFT_STATIC || def->shape_count <= WEFT_MAX_MOVING_SHAPES);
    for (int i = 0; readable && i < def->shape_count; i++)
        digest = digest_next(digest, digest_shape(w, def->shapes[i]));
    return digest;
}

uint64_t digest_text(weft_world *w, const char *text) {
    (void)w;
    return text ? hash_bytes(text, strlen(text), 0) : 0;
}

uint64_t digest_type(weft_world *w, const weft_type *type) {
    return type ? digest_text(w, type_name(type)) : 0;
}

/* An integer or a float, as the bytes of the widest of its kind. */
static uint64_t widened(const weft_member *member, const unsigned char *at) {
    uint64_t bits = 0;
    if (member->kind == WEFT_MEMBER_FLOAT && member->size == sizeof(float)) {
        float narrow;
        memcpy(&narrow, at, sizeof narrow);
        memcpy(&bits, &(double){(double)narrow}, sizeof bits);
        return bits;
    }
    memcpy(&bits, at, member->size);
    uint64_t sign = member->kind == WEFT_MEMBER_INT ? (uint64_t)1 << (8 * member->size - 1) : 0;
    return (bits ^ sign) - sign;
}

/* A later version of the game may make the member wider or longer, which must not change the digest. */
static uint64_t digest_element(weft_world *w, const weft_member *member, const unsigned char *at) {
    if (member_is_array(member))
        return blob_size(array_at(at, 0));
    if (member->kind == WEFT_MEMBER_REF)
        return digest_object(w, reference_at(at));
    if (member->kind == WEFT_MEMBER_BYTES) {
        size_t size = member->size;
        while (size && !at[size - 1])
            size--;
        return size ? hash_bytes(at, size, 0) : 0;
    }
    uint64_t words[2] = {0};
    if (member->kind == WEFT_MEMBER_VECT)
        memcpy(words, at, sizeof words);
    else
        words[0] = widened(member, at);
    weft_member wide = {.kind = member->kind, .size = sizeof words[0]};
    return words[0] | words[1] ? member_values_hash(&wide, (const unsigned char *)words, sizeof words, 0) : 0;
}

/* Digests the members by name, and skips those that are zero. So the spawned type may gain a member. */
uint64_t digest_typed_data(weft_world *w, typed_data given) {
    const weft_type *type = given.type;
    uint64_t sum = digest_type(w, type);
    if (!type || !given.data || type_check(&w->types, type))
        return sum;
    for (const weft_member *member = type->members; member < type->members + type->member_count; member++) {
        const unsigned char *at = (const unsigned char *)given.data + member->offset;
        for (size_t i = 0; i < member->count; i++, at += member->size) {
            uint64_t element = digest_element(w, member, at);
            sum += element ? digest_next(digest_text(w, member->name) + i, element) : 0;
        }
    }
    return sum;
}

uint64_t digest_rays(weft_world *w, ray_list rays) {
    uint64_t digest = digest_next(rays.count, digest_kept_pointer(w, (kept_pointer){rays.items}));
    for (size_t i = 0; rays.items && rays.count <= WEFT_MAX_RAYS && i < rays.count; i++)
        digest = digest_next(digest, digest_ray_at(w, &rays.items[i]));
    return digest;
}

uint64_t digest_objects(weft_world *w, object_list objects) {
    uint64_t digest = objects.count;
    for (size_t i = 0; objects.items && i < objects.count; i++)
        digest = digest_next(digest, digest_object(w, objects.items[i]));
    return digest;
}
