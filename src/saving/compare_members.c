/* Comparing what users' types declare. */
#include "objects/member_values.h"
#include "objects/types.h"
#include "saving/differences.h"
#include "saving/hashing.h"

#include <inttypes.h>

static uint64_t scalar_at(const unsigned char *at, size_t size, schema_type type) {
    return schema_get_scalar(&(schema_field){.type = type, .size = size}, at);
}

static phrase phrase_of_plain(const weft_member *m, const unsigned char *at) {
    if (m->kind == WEFT_MEMBER_INT)
        return phrase_of("%" PRId64, (int64_t)scalar_at(at, m->size, SCHEMA_SIGNED));
    if (m->kind == WEFT_MEMBER_UINT)
        return phrase_of("%" PRIu64, scalar_at(at, m->size, SCHEMA_UNSIGNED));
    if (m->kind == WEFT_MEMBER_FLOAT)
        return phrase_of_number(scalar_at(at, m->size, SCHEMA_NUMBER), m->size);
    schema_value vector;
    memcpy(&vector, at, sizeof vector);
    return phrase_of_vector(vector, sizeof(cpFloat));
}

static phrase name_of(const weft_member *m, size_t element) {
    return m->count > 1 ? phrase_of("%s[%zu]", m->name, element) : phrase_of("%s", m->name);
}

/* The span without its trailing zeros, which fill a char array after its string. */
static byte_span trimmed(byte_span span) {
    while (span.size && !span.bytes[span.size - 1])
        span.size--;
    return span;
}

static size_t first_difference(byte_span a, byte_span b, size_t from) {
    while (from < a.size && from < b.size && a.bytes[from] == b.bytes[from])
        from++;
    return from;
}

/* Reports once for each run of bytes that differ. */
static void compare_runs_of_bytes(comparer *c, byte_span a, byte_span b, const char *name) {
    size_t common = a.size < b.size ? a.size : b.size;
    compare_counts(c, a.size, b.size, "the size of %s", name);
    for (size_t first = 0, end; (first = first_difference(a, b, first)) < common; first = end) {
        for (end = first; end < common && a.bytes[end] != b.bytes[end];)
            end++;
        phrase place = end - first > 1 ? phrase_of("%zu..%zu", first, end - 1) : phrase_of("%zu", first);
        report_difference(c, phrase_of_bytes((byte_span){a.bytes + first, end - first}).text,
                          phrase_of_bytes((byte_span){b.bytes + first, end - first}).text, "%s[%s]", name,
                          place.text);
    }
}

static void compare_bytes(comparer *c, byte_span a, byte_span b, const weft_member *m, size_t element) {
    if (a.size == b.size && (!a.size || memcmp(a.bytes, b.bytes, a.size) == 0))
        return;
    byte_span x = member_is_array(m) ? a : trimmed(a), y = member_is_array(m) ? b : trimmed(b);
    phrase name = member_is_array(m) ? name_of(m, element) : phrase_of("%s", m->name);
    if (!is_text(x) || !is_text(y)) {
        compare_runs_of_bytes(c, a, b, name.text);
        return;
    }
    size_t offset = first_difference(x, y, 0);
    report_difference(c, phrase_of_text(x, offset).text, phrase_of_text(y, offset).text, "%s", name.text);
}

static uint64_t word_at(const state_hasher *side, const unsigned char *references, size_t index) {
    const weft_object *reference;
    memcpy(&reference, references + index * sizeof(weft_object *), sizeof(weft_object *));
    return reference_word(side, reference);
}

static void report_references(comparer *c, uint64_t a, uint64_t b, phrase name) {
    report_difference(c, phrase_of_reference(c->a.state, a).text, phrase_of_reference(c->b.state, b).text,
                      "%s", name.text);
}

static void compare_reference_arrays(comparer *c, blob *a, blob *b, const weft_member *m, size_t element) {
    size_t counts[] = {blob_size(a) / sizeof(weft_object *), blob_size(b) / sizeof(weft_object *)};
    if (counts[0] != counts[1])
        compare_counts(c, counts[0], counts[1], "the length of %s", name_of(m, element).text);
    for (size_t i = 0; i < counts[0] && i < counts[1]; i++) {
        uint64_t x = word_at(&c->a, a->bytes, i), y = word_at(&c->b, b->bytes, i);
        if (x != y)
            report_references(c, x, y, phrase_of("%s[%zu]", name_of(m, element).text, i));
    }
}

static byte_span span_of(blob *array) {
    return (byte_span){blob_bytes(array), blob_size(array)};
}

/* a and b are the element's own bytes. */
static void compare_element(comparer *c, const weft_member *m, size_t element, const unsigned char *a,
                            const unsigned char *b) {
    if (m->kind == WEFT_MEMBER_ARRAY) {
        compare_bytes(c, span_of(array_at(a, 0)), span_of(array_at(b, 0)), m, element);
    } else if (m->kind == WEFT_MEMBER_REF_ARRAY) {
        compare_reference_arrays(c, array_at(a, 0), array_at(b, 0), m, element);
    } else if (m->kind == WEFT_MEMBER_REF) {
        uint64_t x = word_at(&c->a, a, 0), y = word_at(&c->b, b, 0);
        if (x != y)
            report_references(c, x, y, name_of(m, element));
    } else if (!member_values_equal(m, a, b, m->size)) {
        report_difference(c, phrase_of_plain(m, a).text, phrase_of_plain(m, b).text, "%s",
                          name_of(m, element).text);
    }
}

static size_t member_count(const weft_type *type) {
    return type ? type->member_count : 0;
}

/* The first member that two types declare differently, or the smaller count of members if there is none.
 * Offsets are not hashed. */
static size_t first_unlike_member(const weft_type *a, const weft_type *b) {
    size_t i = 0;
    while (i < member_count(a) && i < member_count(b) && a->members[i].kind == b->members[i].kind &&
           a->members[i].size == b->members[i].size && a->members[i].count == b->members[i].count)
        i++;
    return i;
}

static phrase phrase_of_declaration(const weft_type *type, size_t index) {
    if (index >= member_count(type))
        return phrase_of("absent");
    const weft_member *m = &type->members[index];
    return phrase_of("{kind %d, size %zu, count %zu, name %s}", (int)m->kind, m->size, m->count, m->name);
}

void compare_members(comparer *c, const version *a, const version *b) {
    if (strcmp(type_name(a->type), type_name(b->type)) != 0) {
        report_difference(c, phrase_of("%s", type_name(a->type)).text,
                          phrase_of("%s", type_name(b->type)).text, "its type");
        return;
    }
    size_t alike = first_unlike_member(a->type, b->type);
    /* Two builds of a game may declare the same bytes in two ways. That is no difference. */
    if (alike < member_count(a->type) || alike < member_count(b->type)) {
        if (hash_of_members(c->a.state, a) == hash_of_members(c->b.state, b))
            return;
        report_difference(c, phrase_of_declaration(a->type, alike).text,
                          phrase_of_declaration(b->type, alike).text, "its type's members[%zu]", alike);
    }
    for (size_t i = 0; i < alike; i++) {
        const weft_member *m = &a->type->members[i];
        const unsigned char *x = a->data + m->offset, *y = b->data + b->type->members[i].offset;
        if (m->kind == WEFT_MEMBER_BYTES)
            compare_bytes(c, (byte_span){x, m->size * m->count}, (byte_span){y, m->size * m->count}, m, 0);
        for (size_t k = 0; m->kind != WEFT_MEMBER_BYTES && k < m->count; k++)
            compare_element(c, m, k, x + k * m->size, y + k * m->size);
    }
}
