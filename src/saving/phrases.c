#include "saving/phrases.h"

#include "objects/types.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { LONGEST_NAME = 200, TEXT_BEFORE = 30, TEXT_SHOWN = 80, BYTES_SHOWN = 16 };

static bool continues_a_character(unsigned char byte) {
    return (byte & 0xc0) == 0x80;
}

/* For a text that has a byte at offset. */
static size_t character_start(const void *text, size_t offset) {
    while (offset && continues_a_character(((const unsigned char *)text)[offset]))
        offset--;
    return offset;
}

phrase phrase_of_list(const char *format, va_list arguments) {
    phrase p;
    if (vsnprintf(p.text, sizeof p.text, format, arguments) >= (int)sizeof p.text)
        memcpy(p.text + character_start(p.text, sizeof p.text - sizeof "..."), "...", sizeof "...");
    return p;
}

phrase phrase_of(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    phrase p = phrase_of_list(format, arguments);
    va_end(arguments);
    return p;
}

phrase phrase_of_number(uint64_t bits, size_t size) {
    bool single = size == sizeof(float);
    cpFloat number = schema_number(&(schema_field){.size = size}, bits);
    if (isnan(number))
        return phrase_of("nan(0x%" PRIx64 ")", bits);
    for (int digits = single ? FLT_DIG : DBL_DIG;; digits++) {
        phrase p = phrase_of("%.*g", digits, number);
        if (digits == DBL_DECIMAL_DIG ||
            number == (single ? (cpFloat)strtof(p.text, NULL) : strtod(p.text, NULL)))
            return p;
    }
}

phrase phrase_of_vector(schema_value value, size_t size) {
    return phrase_of("(%s, %s)", phrase_of_number(value.x, size).text, phrase_of_number(value.y, size).text);
}

phrase phrase_of_id(const layer_state *s, uint64_t id) {
    if (!id)
        return phrase_of("none");
    if (id >= WEFT_HOST_ID)
        return phrase_of("the host's shape %" PRIu64, (uint64_t)(id - WEFT_HOST_ID));
    const version *v = version_find(&s->objects.versions, id);
    const char *name = v && v->type ? type_name(v->type) : "object";
    size_t length = strlen(name);
    return phrase_of("%.*s %" PRIu64,
                     (int)(length > LONGEST_NAME ? character_start(name, LONGEST_NAME) : length), name, id);
}

phrase phrase_of_reference(const layer_state *s, uint64_t word) {
    return !word                         ? phrase_of("NULL")
           : word == DEAD_REFERENCE_WORD ? phrase_of("dead")
                                         : phrase_of_id(s, word);
}

phrase phrase_of_field(const state_hasher *side, const schema_field *f, const void *record) {
    schema_value value = schema_get(f, record);
    switch (f->type) {
    case SCHEMA_NUMBER:
        return phrase_of_number(value.x, f->size);
    case SCHEMA_VECTOR:
        return phrase_of_vector(value, f->size);
    case SCHEMA_SIGNED:
        return phrase_of("%" PRId64, (int64_t)value.x);
    case SCHEMA_ID:
    case SCHEMA_IDENTITY:
        return phrase_of_id(side->state, value.x);
    case SCHEMA_REFERENCE:
        return phrase_of_reference(side->state, reference_word(side, schema_get_reference(f, record)));
    case SCHEMA_UNSIGNED:
    case SCHEMA_TICK:
        break;
    }
    bool forever = f->initial_integer == WEFT_FOREVER && value.x == WEFT_FOREVER;
    return forever ? phrase_of("WEFT_FOREVER") : phrase_of("%" PRIu64, value.x);
}

phrase phrase_of_record(const state_hasher *side, const schema *of, const void *record) {
    phrase fields = {""};
    for (const schema_field *f = of->fields; f < of->fields + of->count; f++) {
        if (schema_values_equal(schema_get(f, record), schema_default(f)))
            continue;
        phrase more = phrase_of("%s%s%s %s", fields.text, fields.text[0] ? ", " : "", f->name,
                                phrase_of_field(side, f, record).text);
        if (strlen(more.text) + sizeof "{, ...}" > sizeof more.text)
            return phrase_of("{%s, ...}", fields.text);
        fields = more;
    }
    return phrase_of("{%s}", fields.text);
}

/* The length of the first character. 0 if that is not well formed, or is a control character. */
static size_t character_length(const unsigned char *bytes, size_t size) {
    unsigned char first = bytes[0];
    if (first < 0x80)
        return (first >= ' ' && first != 0x7f) || first == '\t' || first == '\n' || first == '\r';
    size_t length = first < 0xc2 || first > 0xf4 ? 0 : first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
    if (!length || length > size)
        return 0;
    for (size_t i = 1; i < length; i++)
        if (!continues_a_character(bytes[i]))
            return 0;
    /* These leave out the controls from U+0080, overlong forms, surrogates, and what is past U+10FFFF. */
    unsigned char least = first == 0xc2 || first == 0xe0 ? 0xa0 : first == 0xf0 ? 0x90 : 0x80;
    unsigned char most = first == 0xed ? 0x9f : first == 0xf4 ? 0x8f : 0xbf;
    return bytes[1] >= least && bytes[1] <= most ? length : 0;
}

bool is_text(byte_span span) {
    for (size_t at = 0, length; at < span.size; at += length) {
        length = character_length(span.bytes + at, span.size - at);
        if (!length)
            return false;
    }
    return true;
}

phrase phrase_of_text(byte_span text, size_t offset) {
    static const char special[] = "\"\\\t\n\r", escaped[] = "\"\\tnr";
    size_t first = offset > TEXT_SHOWN - TEXT_BEFORE ? character_start(text.bytes, offset - TEXT_BEFORE) : 0;
    size_t end = text.size - first > TEXT_SHOWN ? character_start(text.bytes, first + TEXT_SHOWN) : text.size;
    char shown[2 * TEXT_SHOWN];
    int used = 0;
    for (size_t at = first; at < end; at++) {
        const char *found = strchr(special, text.bytes[at]);
        if (found)
            shown[used++] = '\\';
        shown[used++] = (char)(found ? escaped[found - special] : text.bytes[at]);
    }
    return phrase_of("%s\"%.*s\"%s", first ? "..." : "", used, used ? shown : "",
                     end < text.size ? "..." : "");
}

phrase phrase_of_bytes(byte_span span) {
    phrase p = {"0x"};
    for (size_t i = 0; i < span.size && i < BYTES_SHOWN; i++)
        p = phrase_of("%s%02x", p.text, span.bytes[i]);
    return span.size > BYTES_SHOWN ? phrase_of("%s...", p.text) : p;
}
