/* Saving and loading any record by its schema.
 *
 * A row is a mask, then the fields that are not at their defaults. The mask has a bit for each field that the
 * save's version has, in as many bytes as that takes. In version 1 a row has no mask, and has all its fields.
 */
#ifndef WEFT_SAVING_ROWS_H
#define WEFT_SAVING_ROWS_H

#include "saving/records.h"
#include "schema/values.h"

/* A float's bits stand highest, since put_bits drops the low bytes that are zero. */
SCHEMA_INLINE unsigned number_shift(const schema_field *f) {
    return 64 - 8 * (unsigned)f->size;
}

SCHEMA_INLINE void save_field(saver *s, const schema_field *f, const void *record, schema_value value) {
    switch (f->type) {
    case SCHEMA_NUMBER:
    case SCHEMA_VECTOR:
        put_bits(&s->out, value.x << number_shift(f));
        if (f->type == SCHEMA_VECTOR)
            put_bits(&s->out, value.y << number_shift(f));
        break;
    case SCHEMA_UNSIGNED:
        put_unsigned(&s->out, value.x);
        break;
    case SCHEMA_SIGNED:
        put_signed(&s->out, (int64_t)value.x);
        break;
    case SCHEMA_TICK:
        put_unsigned(&s->out, (uint64_t)state_now(s->state) - value.x);
        break;
    case SCHEMA_ID:
        save_id(s, value.x);
        break;
    case SCHEMA_IDENTITY:
        save_identity(s, (identity){value.x, schema_get_reference(f, record)});
        break;
    case SCHEMA_REFERENCE:
        save_reference(s, schema_get_reference(f, record));
        break;
    }
}

SCHEMA_INLINE void save_record(saver *s, const schema *of, const void *record) {
    size_t mask = s->out.bytes.count, mask_size = (of->count + 7) / 8;
    if (!writer_has_room(&s->out, mask_size))
        return;
    s->out.bytes.count += mask_size;
    unsigned bits = 0;
    EACH_FIELD (of, i) {
        const schema_field *f = &of->fields[i];
        schema_value value = schema_get(f, record);
        if (!schema_values_equal(value, schema_default(f))) {
            bits |= 1U << i % 8;
            save_field(s, f, record, value);
        }
        if (i % 8 == 7 || i + 1 == of->count) {
            s->out.bytes.items[mask + i / 8] = (unsigned char)bits;
            bits = 0;
        }
    }
}

/* These three refuse, and name the record and the field. */
void refuse_too_wide(reader *in, const schema *of, const schema_field *f) __attribute__((cold));
void refuse_too_old(reader *in, const schema *of, const schema_field *f, uint64_t age) __attribute__((cold));
/* With the error that schema_check has just set. */
void refuse_out_of_range(reader *in, const schema *of) __attribute__((cold));

void refuse_spare_bits(reader *in, const schema *of, size_t field_count) __attribute__((cold));

/* The mask of a row that has this many fields. NULL in version 1, and after a refusal. */
SCHEMA_INLINE const unsigned char *get_mask(reader *in, const schema *of, size_t field_count) {
    if (in->format == 1)
        return NULL;
    const unsigned char *mask = get_bytes(in, (field_count + 7) / 8);
    if (!mask || field_count % 8 == 0 || !(mask[field_count / 8] >> field_count % 8))
        return mask;
    refuse_spare_bits(in, of, field_count);
    return NULL;
}

SCHEMA_INLINE uint64_t read_number_bits(reader *in, const schema *of, const schema_field *f) {
    uint64_t bits = get_bits(in);
    if (bits >> number_shift(f) << number_shift(f) != bits)
        refuse_too_wide(in, of, f);
    return bits >> number_shift(f);
}

SCHEMA_INLINE void read_field(loader *l, const schema *of, const schema_field *f, void *record) {
    schema_value value = {0, 0};
    switch (f->type) {
    case SCHEMA_NUMBER:
    case SCHEMA_VECTOR:
        value.x = read_number_bits(&l->in, of, f);
        if (f->type == SCHEMA_VECTOR)
            value.y = read_number_bits(&l->in, of, f);
        break;
    case SCHEMA_UNSIGNED:
        value.x = get_unsigned(&l->in);
        break;
    case SCHEMA_SIGNED:
        value.x = (uint64_t)get_signed(&l->in);
        break;
    case SCHEMA_TICK: {
        uint64_t age = get_unsigned(&l->in), now = (uint64_t)state_now(&l->state);
        if (age > now)
            refuse_too_old(&l->in, of, f, age);
        else
            value.x = now - age;
        break;
    }
    case SCHEMA_ID:
        value.x = load_id(l);
        break;
    case SCHEMA_IDENTITY: {
        identity who = load_identity(l);
        value.x = who.id;
        schema_set_reference(f, record, who.reference);
        break;
    }
    case SCHEMA_REFERENCE:
        schema_set_reference(f, record, load_reference(l));
        return;
    }
    schema_set(f, record, value);
    if (!schema_values_equal(schema_get(f, record), value))
        refuse_too_wide(&l->in, of, f);
}

/* How many of the fields the save's version has. */
SCHEMA_INLINE size_t saved_field_count(const reader *in, const schema *of) {
    size_t count = 0;
    EACH_FIELD (of, i) {
        count += of->fields[i].since <= in->format;
    }
    return count;
}

/* The fewest bytes that a row takes, for get_count. */
SCHEMA_INLINE size_t shortest_record(const reader *in, const schema *of) {
    size_t count = saved_field_count(in, of);
    return !count ? 1 : in->format == 1 ? count : (count + 7) / 8;
}

/* Sets every field, and no other member. The values may be out of their ranges. */
SCHEMA_INLINE void read_record(loader *l, const schema *of, void *record) {
    unsigned format = l->in.format;
    const unsigned char *mask = get_mask(&l->in, of, saved_field_count(&l->in, of));
    size_t bit = 0;
    EACH_FIELD (of, i) {
        const schema_field *f = &of->fields[i];
        bool saved = f->since <= format;
        if (saved && (!mask || mask[bit / 8] >> bit % 8 & 1))
            read_field(l, of, f, record);
        else
            schema_reset_field(f, record);
        bit += saved;
    }
}

/* Refuses a field that is out of its range, and then resets the record, so that the caller may still read the
 * record. Returns whether the reader is still sound. */
SCHEMA_INLINE bool check_record(reader *in, const schema *of, void *record) {
    if (!in->status && schema_check(of, record))
        refuse_out_of_range(in, of);
    if (in->status)
        schema_reset(of, record);
    return !in->status;
}

SCHEMA_INLINE bool load_record(loader *l, const schema *of, void *record) {
    read_record(l, of, record);
    return check_record(&l->in, of, record);
}

#endif
