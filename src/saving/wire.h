/* The values that a save is made of, as docs/saving.md lists them.
 *
 * Failure is sticky: a writer that has run out of memory drops what follows, and a reader that has refused
 * gives zeros. So a record is handled straight through, and the status is looked at before the record is
 * used. */
#ifndef WEFT_SAVING_WIRE_H
#define WEFT_SAVING_WIRE_H

#include "base/error.h"
#include "base/list.h"
#include "platform/byte_order.h"
#include "schema/values.h"

#include <string.h>

enum { LONGEST_VALUE = 10 };

typedef struct writer {
    heap *heap;
    weft_status status;
    LIST(unsigned char) bytes;
} writer;

typedef struct reader {
    const unsigned char *at, *end;
    unsigned format; /* The save's version. */
    weft_status status;
} reader;

/* Notes a lack of memory unless the allocation succeeded, and returns succeeded. */
bool writer_got(writer *out, bool succeeded);
bool writer_grow(writer *out, size_t size);

static inline bool writer_has_room(writer *out, size_t size) {
    return size <= out->bytes.capacity - out->bytes.count || writer_grow(out, size);
}

static inline void put_unsigned(writer *out, uint64_t value) {
    if (!writer_has_room(out, LONGEST_VALUE))
        return;
    unsigned char *first = out->bytes.items + out->bytes.count, *at = first;
    for (; value >= 0x80; value >>= 7)
        *at++ = (unsigned char)(value | 0x80);
    *at++ = (unsigned char)value;
    out->bytes.count += (size_t)(at - first);
}

static inline void put_signed(writer *out, int64_t value) {
    put_unsigned(out, value < 0 ? ~((uint64_t)value << 1) : (uint64_t)value << 1);
}

/* Leaves out the low bytes that are zero, as they are in a round number. */
static inline void put_bits(writer *out, uint64_t bits) {
    if (!writer_has_room(out, LONGEST_VALUE))
        return;
    unsigned dropped = bits ? (unsigned)__builtin_ctzll(bits) / 8 : 8;
    uint64_t kept = little_endian(bits >> dropped % 8 * 8);
    unsigned char *at = out->bytes.items + out->bytes.count;
    *at = (unsigned char)(8 - dropped);
    memcpy(at + 1, &kept, sizeof kept);
    out->bytes.count += 9 - dropped;
}

static inline void put_number(writer *out, cpFloat number) {
    put_bits(out, bits_of(number));
}

static inline void put_vector(writer *out, cpVect vector) {
    put_number(out, vector.x);
    put_number(out, vector.y);
}

void put_bytes(writer *out, const void *bytes, size_t size);
void put_name(writer *out, const char *name);

/* For an error that has just been set. */
void reader_stop(reader *in, weft_status status);

/* These three keep the first refusal. Each returns whether the reader is still sound. */

/* With WEFT_ERR_FORMAT. */
bool reader_refuse(reader *in, const char *format, ...) __attribute__((format(printf, 2, 3), cold));
/* Refuses for want of memory unless the allocation succeeded. */
static inline bool reader_got(reader *in, bool succeeded) {
    if (!succeeded && !in->status)
        reader_stop(in, error_no_memory());
    return succeeded && !in->status;
}

/* cause completes "the save is damaged: ". */
static inline bool reader_expect(reader *in, bool holds, const char *cause) {
    if (!holds)
        reader_refuse(in, "the save is damaged: %s", cause);
    return holds && !in->status;
}

/* Refuses with an error that another module has just set, as damage to the save. */
void reader_adopt_error(reader *in);

uint64_t get_long_unsigned(reader *in);

static inline uint64_t get_unsigned(reader *in) {
    return in->at < in->end && *in->at < 0x80 ? *in->at++ : get_long_unsigned(in);
}

static inline int64_t get_signed(reader *in) {
    uint64_t folded = get_unsigned(in);
    return (int64_t)(folded & 1 ? ~(folded >> 1) : folded >> 1);
}

uint64_t get_bits_slowly(reader *in);

static inline uint64_t get_bits(reader *in) {
    uint64_t kept;
    unsigned size = in->end - in->at > (ptrdiff_t)sizeof kept ? *in->at : UINT8_MAX;
    if (size > sizeof kept)
        return get_bits_slowly(in);
    memcpy(&kept, in->at + 1, sizeof kept); /* The shift below drops the extra bytes. */
    in->at += 1 + size;
    return size ? little_endian(kept) << (64 - 8 * size) : 0;
}

static inline cpFloat get_any_number(reader *in) {
    return number_of(get_bits(in));
}

static inline cpVect get_any_vector(reader *in) {
    cpFloat x = get_any_number(in);
    return cpv(x, get_any_number(in));
}

/* NULL if fewer bytes are left. */
static inline const unsigned char *get_bytes(reader *in, size_t size) {
    if (!reader_expect(in, size <= (size_t)(in->end - in->at), "it ends in the middle of a record"))
        return NULL;
    in->at += size;
    return in->at - size;
}

/* In what follows, `what` names the value in a refusal. */

void refuse_not_between(reader *in, const char *what, uint64_t value, uint64_t least, uint64_t most)
    __attribute__((cold));

static inline uint64_t get_between(reader *in, const char *what, uint64_t least, uint64_t most) {
    uint64_t value = get_unsigned(in);
    if (value >= least && value <= most)
        return value;
    refuse_not_between(in, what, value, least, most);
    return 0;
}

/* How many items follow, of at least item_size bytes each. A count that the rest of the save cannot hold is
 * refused, which bounds what is allocated. */
size_t get_count(reader *in, const char *what, size_t item_size);
/* A number of at most this magnitude, and so not NaN. */
cpFloat get_number(reader *in, const char *what, cpFloat most);

/* Points into the save, and has no terminating zero. */
typedef struct saved_name {
    const char *text;
    size_t length;
} saved_name;

typedef struct printable_name {
    char text[128];
} printable_name;

saved_name get_name(reader *in);
/* As strcmp. */
int name_compare(saved_name name, const char *other);
/* The name without control characters, and cut short if need be. */
printable_name name_for_message(saved_name name);

#endif
