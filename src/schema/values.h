/* The values of a record's fields: reading, setting, comparing and checking them. What needs a world, which
 * is hashing, saving and loading, is in src/saving.
 *
 * `record` is always a struct of the type that the schema was made for. */
#ifndef WEFT_SCHEMA_VALUES_H
#define WEFT_SCHEMA_VALUES_H

#include "platform/unroll.h"
#include "schema/schema.h"

#include <string.h>

/* Unrolled, so each iteration is compiled for its own field. A record too long to unroll is only slower. */
#define EACH_FIELD(s, i) UNROLL_WHEN_INLINED for (size_t i = 0, i##_end = (s)->count; (i) < i##_end; (i)++)

/* A field's bits, without padding. A SIGNED is widened with its sign. Only a vector has a y. For an identity,
 * x is the id; for a reference, x is the address. */
typedef struct schema_value {
    uint64_t x, y;
} schema_value;

static inline uint64_t bits_of(cpFloat number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

static inline cpFloat number_of(uint64_t bits) {
    cpFloat number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

SCHEMA_INLINE bool schema_is_number(const schema_field *f) {
    return f->type == SCHEMA_NUMBER || f->type == SCHEMA_VECTOR;
}

typedef union schema_scalar {
    uint8_t u8;
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;
    int8_t i8;
    int16_t i16;
    int32_t i32;
    float f32;
} schema_scalar;

/* The number that a value's x or y stands for. */
SCHEMA_INLINE cpFloat schema_number(const schema_field *f, uint64_t bits) {
    return f->size == sizeof(float) ? (cpFloat)(schema_scalar){.u32 = (uint32_t)bits}.f32 : number_of(bits);
}

SCHEMA_INLINE uint64_t schema_get_scalar(const schema_field *f, const unsigned char *at) {
    schema_scalar s = {.u64 = 0};
    memcpy(&s, at, f->size);
    if (f->size == 8)
        return s.u64;
    if (f->type == SCHEMA_SIGNED)
        return (uint64_t)(f->size == 4 ? s.i32 : f->size == 2 ? s.i16 : s.i8);
    return f->size == 4 ? s.u32 : f->size == 2 ? s.u16 : s.u8;
}

SCHEMA_INLINE void schema_set_scalar(const schema_field *f, unsigned char *at, uint64_t bits) {
    schema_scalar s = f->size == 8   ? (schema_scalar){.u64 = bits}
                      : f->size == 4 ? (schema_scalar){.u32 = (uint32_t)bits}
                      : f->size == 2 ? (schema_scalar){.u16 = (uint16_t)bits}
                                     : (schema_scalar){.u8 = (uint8_t)bits};
    memcpy(at, &s, f->size);
}

SCHEMA_INLINE schema_value schema_get(const schema_field *f, const void *record) {
    const unsigned char *bytes = record;
    return (schema_value){schema_get_scalar(f, bytes + f->offset),
                          f->type == SCHEMA_VECTOR ? schema_get_scalar(f, bytes + f->second_offset) : 0};
}

/* An integer that is too wide is cut. An identity's reference is left as it is. */
SCHEMA_INLINE void schema_set(const schema_field *f, void *record, schema_value value) {
    unsigned char *bytes = record;
    schema_set_scalar(f, bytes + f->offset, value.x);
    if (f->type == SCHEMA_VECTOR)
        schema_set_scalar(f, bytes + f->second_offset, value.y);
}

/* These three are for an IDENTITY or a REFERENCE. */

SCHEMA_INLINE size_t schema_reference_offset(const schema_field *f) {
    return f->type == SCHEMA_IDENTITY ? f->second_offset : f->offset;
}

SCHEMA_INLINE weft_object *schema_get_reference(const schema_field *f, const void *record) {
    return *(weft_object *const *)((const unsigned char *)record + schema_reference_offset(f));
}

SCHEMA_INLINE void schema_set_reference(const schema_field *f, void *record, weft_object *reference) {
    *(weft_object **)((unsigned char *)record + schema_reference_offset(f)) = reference;
}

SCHEMA_INLINE schema_value schema_default(const schema_field *f) {
    if (!schema_is_number(f))
        return (schema_value){(uint64_t)f->initial_integer, 0};
    uint64_t bits =
        f->size == sizeof(float) ? (schema_scalar){.f32 = (float)f->initial}.u32 : bits_of(f->initial);
    return (schema_value){bits, f->type == SCHEMA_VECTOR ? bits : 0};
}

/* Compares bits, so -0 differs from 0. */
SCHEMA_INLINE bool schema_values_equal(schema_value a, schema_value b) {
    return !((a.x ^ b.x) | (a.y ^ b.y));
}

/* Compares values, so -0 counts as zero. */
SCHEMA_INLINE bool schema_is_zero(const schema_field *f, schema_value value) {
    return schema_is_number(f) ? schema_number(f, value.x) == 0 && schema_number(f, value.y) == 0 : !value.x;
}

SCHEMA_INLINE bool schema_number_in_range(const schema_field *f, uint64_t bits) {
    return schema_number(f, bits) >= f->least && schema_number(f, bits) <= f->most;
}

SCHEMA_INLINE bool schema_in_range(const schema_field *f, schema_value value) {
    if (f->any)
        return true;
    if (schema_is_number(f))
        return schema_number_in_range(f, value.x) &&
               (f->type == SCHEMA_NUMBER || schema_number_in_range(f, value.y));
    return (int64_t)value.x >= f->least_integer && (int64_t)value.x <= f->most_integer;
}

/* Sets an error that names the field, the value and the range. Returns WEFT_ERR_ARGUMENT. */
weft_status schema_refuse(const schema_field *f, schema_value value) __attribute__((cold));

/* Refuses, through error_set, the first field that is out of its range. */
SCHEMA_INLINE weft_status schema_check(const schema *s, const void *record) {
    EACH_FIELD (s, i) {
        schema_value value = schema_get(&s->fields[i], record);
        if (!schema_in_range(&s->fields[i], value))
            return schema_refuse(&s->fields[i], value);
    }
    return WEFT_OK;
}

SCHEMA_INLINE void schema_reset_field(const schema_field *f, void *record) {
    schema_set(f, record, schema_default(f));
    if (f->type == SCHEMA_IDENTITY)
        schema_set_reference(f, record, NULL);
}

/* Gives each field its default, and leaves the other members alone. */
SCHEMA_INLINE void schema_reset(const schema *s, void *record) {
    EACH_FIELD (s, i) {
        schema_reset_field(&s->fields[i], record);
    }
}

/* The first field whose bits differ between two records of one world. NULL if there is none. */
SCHEMA_INLINE const schema_field *schema_difference(const schema *s, const void *a, const void *b) {
    EACH_FIELD (s, i) {
        if (!schema_values_equal(schema_get(&s->fields[i], a), schema_get(&s->fields[i], b)))
            return &s->fields[i];
    }
    return NULL;
}

#endif
