/* The values of an object's members, and fitting them to the type as it is now. */
#include "saving/records.h"

#include <float.h>
#include <inttypes.h>

/* An array of at least this many elements is written only once, however many objects have it. */
enum { LONG_ARRAY = 32 };

/* Members may be packed, so each value is copied through this union. */
typedef union element {
    int8_t i8;
    int16_t i16;
    int32_t i32;
    int64_t i64;
    uint8_t u8;
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;
    float f32;
    double f64;
    cpVect vector;
    weft_object *reference;
    blob *array;
} element;

/* Constant sizes spare a call of memcpy for each value. */
static inline void copy_element(void *to, const void *from, size_t size) {
    if (size == sizeof(uint64_t))
        memcpy(to, from, sizeof(uint64_t));
    else if (size == sizeof(uint32_t))
        memcpy(to, from, sizeof(uint32_t));
    else
        memcpy(to, from, size);
}

static int64_t signed_in(element e, size_t size) {
    return size == 1 ? e.i8 : size == 2 ? e.i16 : size == 4 ? e.i32 : e.i64;
}

static uint64_t unsigned_in(element e, size_t size) {
    return size == 1 ? e.u8 : size == 2 ? e.u16 : size == 4 ? e.u32 : e.u64;
}

static element low_bytes_of(uint64_t value, size_t size) {
    return size == 1   ? (element){.u8 = (uint8_t)value}
           : size == 2 ? (element){.u16 = (uint16_t)value}
           : size == 4 ? (element){.u32 = (uint32_t)value}
                       : (element){.u64 = value};
}

static size_t element_size_of(weft_member_kind array_kind) {
    return array_kind == WEFT_MEMBER_REF_ARRAY ? sizeof(weft_object *) : 1;
}

static void put_plain_array(void *context, counted *item) {
    blob *array = (blob *)item;
    put_bytes(&((saver *)context)->out, blob_bytes(array), blob_size(array));
}

static void put_reference_array(void *context, counted *item) {
    blob *array = (blob *)item;
    for (size_t i = 0; i < blob_count(array, weft_object *); i++)
        save_reference(context, blob_items(array, weft_object *)[i]);
}

static void save_array(saver *s, weft_member_kind kind, blob *array) {
    bool plain = kind == WEFT_MEMBER_ARRAY;
    void (*put)(void *, counted *) = plain ? put_plain_array : put_reference_array;
    size_t length = blob_size(array) / element_size_of(kind);
    put_unsigned(&s->out, length);
    if (length < LONG_ARRAY)
        put(s, (counted *)array);
    else
        put_piece(&s->out, plain ? &s->arrays : &s->reference_arrays, &array->count, put, s);
}

static void save_element(saver *s, const weft_member *member, element e) {
    if (member->kind == WEFT_MEMBER_INT)
        put_signed(&s->out, signed_in(e, member->size));
    else if (member->kind == WEFT_MEMBER_UINT)
        put_unsigned(&s->out, unsigned_in(e, member->size));
    else if (member->kind == WEFT_MEMBER_FLOAT)
        put_bits(&s->out, member->size == sizeof(float) ? (uint64_t)e.u32 << 32 : e.u64);
    else if (member->kind == WEFT_MEMBER_VECT)
        put_vector(&s->out, e.vector);
    else if (member->kind == WEFT_MEMBER_REF)
        save_reference(s, e.reference);
    else
        save_array(s, member->kind, e.array);
}

void save_members(saver *s, const weft_type *type, const unsigned char *data) {
    for (size_t i = 0; type && i < type->member_count; i++) {
        const weft_member *member = &type->members[i];
        const unsigned char *at = data + member->offset;
        if (member->kind == WEFT_MEMBER_BYTES) {
            put_bytes(&s->out, at, member->size * member->count);
            continue;
        }
        for (size_t k = 0; k < member->count; k++) {
            element e = {.vector = cpvzero};
            copy_element(&e, at + k * member->size, member->size);
            save_element(s, member, e);
        }
    }
}

static blob *read_array(loader *l, weft_member_kind kind, size_t length) {
    blob *array = NULL;
    if (!reader_expect(&l->in, length <= (size_t)(l->in.end - l->in.at),
                       "an array is longer than the save") ||
        !reader_got(&l->in, array_resize(l->heap, &array, length * element_size_of(kind))) || !array)
        return NULL;
    if (kind == WEFT_MEMBER_ARRAY)
        memcpy(array->bytes, get_bytes(&l->in, length), length);
    for (size_t i = 0; kind == WEFT_MEMBER_REF_ARRAY && i < length; i++)
        blob_items(array, weft_object *)[i] = load_reference(l);
    return array;
}

static blob *load_array(loader *l, weft_member_kind kind) {
    read_pieces *known = kind == WEFT_MEMBER_ARRAY ? &l->arrays : &l->reference_arrays;
    size_t length = get_between(&l->in, "an array's length", 0, WEFT_MAX_ARRAY_SIZE / element_size_of(kind));
    if (length < LONG_ARRAY)
        return read_array(l, kind, length);
    blob *array = get_earlier_piece(&l->in, known);
    if (array) {
        reader_expect(&l->in, array->size == length * element_size_of(kind),
                      "a repeated array has another length");
        return array;
    }
    array = read_array(l, kind, length);
    read_pieces_add(&l->in, l->heap, known, array);
    return array;
}

/* The next three read a value, and convert it to the size that the member has now. */

static element load_signed(reader *in, const weft_member *now) {
    int64_t value = get_signed(in);
    element e = low_bytes_of((uint64_t)value, now->size);
    if (signed_in(e, now->size) != value)
        reader_refuse(in, "member %s is %" PRId64 ", which does not fit in %zu bits", now->name, value,
                      8 * now->size);
    return e;
}

static element load_unsigned(reader *in, const weft_member *now) {
    uint64_t value = get_unsigned(in);
    element e = low_bytes_of(value, now->size);
    if (unsigned_in(e, now->size) != value)
        reader_refuse(in, "member %s is %" PRIu64 ", which does not fit in %zu bits", now->name, value,
                      8 * now->size);
    return e;
}

static element load_float(reader *in, size_t saved_size, const weft_member *now) {
    element e = low_bytes_of(get_bits(in) >> (64 - 8 * saved_size), saved_size);
    if (saved_size == now->size)
        return e;
    if (saved_size < now->size)
        return (element){.f64 = e.f32};
    if (!isfinite(e.f64) || (fabs(e.f64) <= FLT_MAX && (float)e.f64 == e.f64))
        return (element){.f32 = (float)e.f64};
    reader_refuse(in, "member %s is %.17g, which does not fit in a float", now->name, e.f64);
    return e;
}

static element load_element(loader *l, const saved_member *saved, const weft_member *now) {
    if (saved->kind == WEFT_MEMBER_INT)
        return load_signed(&l->in, now);
    if (saved->kind == WEFT_MEMBER_UINT)
        return load_unsigned(&l->in, now);
    if (saved->kind == WEFT_MEMBER_FLOAT)
        return load_float(&l->in, saved->size, now);
    if (saved->kind == WEFT_MEMBER_REF)
        return (element){.reference = load_reference(l)};
    if (saved->kind != WEFT_MEMBER_VECT)
        return (element){.array = load_array(l, saved->kind)};
    return (element){.vector = get_any_vector(&l->in)};
}

static bool all_zero(const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        if (((const unsigned char *)bytes)[i])
            return false;
    return true;
}

static void refuse_beyond_count(reader *in, const weft_member *now, size_t index) {
    reader_refuse(in, "member %s has a value at index %zu, which does not fit in %zu elements", now->name,
                  index, now->count);
}

static void load_bytes(reader *in, const saved_member *saved, unsigned char *data) {
    const weft_member *now = saved->now;
    const unsigned char *from = get_bytes(in, saved->size * saved->count);
    if (!from || !now)
        return;
    if (saved->size == now->size && saved->count <= now->count) {
        memcpy(data + now->offset, from, saved->size * saved->count);
        return;
    }
    size_t kept = saved->size < now->size ? saved->size : now->size;
    for (size_t i = 0; i < saved->count; i++, from += saved->size) {
        if (i < now->count)
            memcpy(data + now->offset + i * now->size, from, kept);
        else if (!all_zero(from, saved->size))
            refuse_beyond_count(in, now, i);
        if (!all_zero(from + kept, saved->size - kept))
            reader_refuse(in, "member %s has a value that does not fit in %zu bytes", now->name, now->size);
    }
}

static void load_member(loader *l, const saved_member *saved, unsigned char *data) {
    const weft_member lost = {"that was lost", saved->kind, 0, saved->size, 0};
    const weft_member *now = saved->now ? saved->now : &lost;
    for (size_t i = 0; !l->in.status && i < saved->count; i++) {
        element e = load_element(l, saved, now);
        if (i < now->count) {
            copy_element(data + now->offset + i * now->size, &e, now->size);
            continue;
        }
        if (saved->now && !all_zero(&e, now->size))
            refuse_beyond_count(&l->in, now, i);
        if (member_is_array(now))
            blob_release(l->heap, &e.array);
    }
}

void load_members(loader *l, unsigned char *data, const saved_type *type) {
    for (size_t i = 0; !l->in.status && i < type->member_count; i++) {
        const saved_member *saved = &l->members.items[type->first_member + i];
        if (saved->kind == WEFT_MEMBER_BYTES)
            load_bytes(&l->in, saved, data);
        else
            load_member(l, saved, data);
    }
}
