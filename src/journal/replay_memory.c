/* What a replayed script is given to point into: its own data, and copies of what it read. */
#include "journal/replay.h"

static replay_piece *add_piece(scheduler *s, size_t size) {
    replay *r = s->replay;
    size = size ? size : 1;
    unsigned char *bytes =
        list_reserve(s->heap, &r->pieces, r->pieces.count + 1) ? try_alloc(s->heap, size) : NULL;
    if (!bytes)
        replay_out_of_memory(s);
    r->pieces.items[r->pieces.count] = (replay_piece){memset(bytes, 0, size), size};
    return &r->pieces.items[r->pieces.count++];
}

void *replay_allocate(scheduler *s, size_t count, size_t size) {
    return add_piece(s, count * size)->bytes;
}

void replay_free_pieces(replay *r) {
    heap *h = &r->world->heap;
    for (size_t i = 0; i < r->pieces.count; i++) {
        replay_piece piece = r->pieces.items[i];
        release_arrays(h, piece.type, piece.bytes);
        heap_free(h, piece.bytes, piece.size);
    }
    r->pieces.count = 0;
}

static void put(scheduler *s, key_map *map, const weft_object *reference, uint64_t value) {
    if (!key_map_put(s->heap, map, (uintptr_t)reference, value))
        replay_out_of_memory(s);
}

void replay_give(scheduler *s, const weft_object *reference) {
    if (s->replay->in_place && reference)
        put(s, &s->replay->given, reference, 1);
}

void replay_note_living(scheduler *s, const weft_object *object) {
    put(s, &s->replay->living, object, 1);
}

bool replay_may_be_dead(const replay *r, const weft_object *object) {
    return !version_of(&r->state->objects.versions, object) && !key_map_get(&r->living, (uintptr_t)object);
}

void replay_expect_type(scheduler *s, const weft_object *object, const weft_type *type) {
    replay *r = s->replay;
    replay_expect(s, object && chunks_own(&r->world->chunks, object), "it is about no object");
    replay_note_living(s, object);
    const version *living = version_of(&r->state->objects.versions, object);
    uint64_t shown = living ? (uintptr_t)living->type + 1 : key_map_get(&r->types, (uintptr_t)object);
    replay_expect(s, !shown || shown == (uintptr_t)type + 1, "the object has another type");
    if (!shown)
        put(s, &r->types, object, (uintptr_t)type + 1);
}

static void give_references(scheduler *s, const weft_member *member, const unsigned char *at) {
    for (size_t i = 0; i < member->count; i++, at += member->size) {
        if (member->kind == WEFT_MEMBER_REF)
            replay_give(s, reference_at(at));
        blob *array = member->kind == WEFT_MEMBER_REF_ARRAY ? array_at(at, 0) : NULL;
        for (size_t k = 0; k < blob_count(array, weft_object *); k++)
            replay_give(s, blob_items(array, weft_object *)[k]);
    }
}

/* Copies only the declared members, as a load would. `data` starts all zero. */
static void unpack(scheduler *s, const journal_cell *record, unsigned char *data) {
    const weft_type *type = record[STRUCT_TYPE].type;
    size_t count = type ? type->member_count : 0;
    for (size_t i = 0; i < count; i++) {
        const weft_member *member = &type->members[i];
        memcpy(data + member->offset, record_data(record) + member->offset, member->size * member->count);
    }
    retain_arrays(type, data);
    for (size_t i = 0; s->replay->in_place && i < count; i++)
        give_references(s, &type->members[i], data + type->members[i].offset);
}

void replay_set_data(scheduler *s, const journal_cell *record) {
    const version *v = s->running;
    if (record[STRUCT_OWNER].reference != v->reference || record[STRUCT_TYPE].type != v->type)
        replay_stray(s, "its journal gives it another object's data");
    release_arrays(s->heap, v->type, s->data);
    memset(s->data, 0, v->size);
    unpack(s, record, s->data);
}

void *replay_copy_of(scheduler *s, const weft_object *object, const journal_cell *record) {
    replay *r = s->replay;
    uint64_t number = object ? key_map_get(&r->touched, (uintptr_t)object) : 0;
    replay_expect(s, record ? !number && record[STRUCT_OWNER].reference == object : number > 0,
                  "the struct is not that object's");
    if (!record)
        return r->pieces.items[number - 1].bytes;
    const weft_type *type = record[STRUCT_TYPE].type;
    replay_expect_type(s, object, type);
    replay_piece *piece = add_piece(s, type ? type->size : 0);
    piece->type = type;
    piece->owner = object;
    unpack(s, record, piece->bytes);
    put(s, &r->touched, object, r->pieces.count);
    return piece->bytes;
}

static const replay_piece *piece_at(const replay *r, const void *address) {
    for (size_t i = r->pieces.count; i-- > 0;)
        if ((uintptr_t)address - (uintptr_t)r->pieces.items[i].bytes < r->pieces.items[i].size)
            return &r->pieces.items[i];
    return NULL;
}

const weft_member *replay_array_member(const scheduler *s, const weft_object *owner, weft_array **member) {
    if (owner == s->running->reference)
        return type_array_at(s->running->type, (uintptr_t)member - (uintptr_t)s->data);
    const replay_piece *piece = piece_at(s->replay, member);
    return piece && piece->owner == owner
               ? type_array_at(piece->type, (uintptr_t)member - (uintptr_t)piece->bytes)
               : NULL;
}

static bool arrays_hold(const weft_type *type, const unsigned char *data, const void *address) {
    for (array_walk walk = {.type = type}; array_walk_next(&walk);) {
        blob *array = array_at(data, walk.offset);
        if ((uintptr_t)address - (uintptr_t)blob_bytes(array) < blob_size(array))
            return true;
    }
    return false;
}

bool replay_holds(const replay *r, const void *address) {
    const scheduler *s = &r->world->scheduler;
    for (size_t i = 0; i < r->pieces.count; i++)
        if (arrays_hold(r->pieces.items[i].type, r->pieces.items[i].bytes, address))
            return true;
    return piece_at(r, address) ||
           (running_journal(s)->written && arrays_hold(s->running->type, s->data, address));
}
