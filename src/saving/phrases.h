/* Values as short texts, for saying how two states differ. Values that differ get different texts. */
#ifndef WEFT_SAVING_PHRASES_H
#define WEFT_SAVING_PHRASES_H

#include "saving/state_hasher.h"

#include <stdarg.h>

/* Text by value, so that a call can be an argument. What is too long is cut between two characters of UTF-8,
 * and ends in "...". */
typedef struct phrase {
    char text[256];
} phrase;

phrase phrase_of(const char *format, ...) __attribute__((format(printf, 1, 2)));
phrase phrase_of_list(const char *format, va_list arguments) __attribute__((format(printf, 1, 0)));

/* size is that of a float or of a double. The text has the fewest digits that give the same bits. */
phrase phrase_of_number(uint64_t bits, size_t size);
phrase phrase_of_vector(schema_value value, size_t size);
/* As in "guard 12". The id may be 0, a dead object's, or that of a shape of the host's. */
phrase phrase_of_id(const layer_state *s, uint64_t id);
/* word is what reference_word gave. */
phrase phrase_of_reference(const layer_state *s, uint64_t word);
phrase phrase_of_field(const state_hasher *side, const schema_field *f, const void *record);
/* The fields that are not at their defaults, in braces, as far as they fit. */
phrase phrase_of_record(const state_hasher *side, const schema *of, const void *record);

typedef struct byte_span {
    const unsigned char *bytes;
    size_t size;
} byte_span;

/* Whether the span is UTF-8, with no control characters but tabs and the ends of lines. */
bool is_text(byte_span span);
/* The text in quotes. For a long text, only the part round `offset`. */
phrase phrase_of_text(byte_span text, size_t offset);
/* The first few bytes, in hexadecimal. */
phrase phrase_of_bytes(byte_span span);

#endif
