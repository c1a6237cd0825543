/* A packed image is a list of 64-bit words: the index of its pattern, and then for each 64 words of the image
 * a mask of those that differ, followed by their values. */
#include "scripts/packed_images.h"

#include "platform/f64x2.h"

enum { WORD = sizeof(uint64_t), MASK_BITS = 64 };

_Static_assert(sizeof(image_buffer) >= MOST_PACKED_SIZE + MOST_PACKED_SIZE / MASK_BITS + WORD,
               "the masks and the index fit");

static uint64_t word_at(const unsigned char *bytes, size_t index) {
    uint64_t word;
    memcpy(&word, bytes + index * WORD, WORD);
    return word;
}

/* A bit for each of the two words from `index` on. */
static uint64_t pair_differs(const unsigned char *a, const unsigned char *b, size_t index) {
    i32x4 x, y;
    memcpy(&x, a + index * WORD, sizeof x);
    memcpy(&y, b + index * WORD, sizeof y);
    i32x4 same = x == y;
    return f64x2_bits((i64x2)(same & __builtin_shufflevector(same, same, 1, 0, 3, 2))) ^ 3;
}

void image_patterns_free(heap *h, image_patterns *patterns) {
    for (size_t i = 0; i < patterns->all.count; i++)
        blob_release(h, &patterns->all.items[i]);
    list_free(h, &patterns->all);
    key_map_free(h, &patterns->places);
}

/* The index of the pattern for this image, plus 1. 0 if there is none and no room for another. */
static uint64_t choose_pattern(heap *h, image_patterns *patterns, const weft_type *type,
                               const unsigned char *image, size_t size) {
    _Static_assert(MOST_PACKED_SIZE <= UINT16_MAX, "the kind holds the whole size");
    uint64_t kind = (uint64_t)(uintptr_t)type << 16 | size, place = key_map_get(&patterns->places, kind);
    if (place || patterns->all.count == MOST_PATTERNS || !list_reserve(h, &patterns->all, MOST_PATTERNS))
        return place;
    blob *pattern = blob_make(h, size);
    if (!pattern || !key_map_put(h, &patterns->places, kind, patterns->all.count + 1)) {
        blob_release(h, &pattern);
        return 0;
    }
    memcpy(pattern->bytes, image, size);
    patterns->all.items[patterns->all.count++] = pattern;
    return patterns->all.count;
}

size_t image_pack(heap *h, image_patterns *patterns, const weft_type *type, const unsigned char *image,
                  size_t size, image_buffer *out) {
    uint64_t place = size <= MOST_PACKED_SIZE ? choose_pattern(h, patterns, type, image, size) : 0;
    if (!place)
        return 0;
    const unsigned char *pattern = patterns->all.items[place - 1]->bytes;
    uint64_t *next = out->words;
    *next++ = place - 1;
    for (size_t first = 0, count = size / WORD; first < count; first += MASK_BITS) {
        uint64_t mask = 0;
        for (size_t end = count - first < MASK_BITS ? count : first + MASK_BITS; end > first; end -= 2)
            mask = mask << 2 | pair_differs(image, pattern, end - 2);
        for (*next++ = mask; mask; mask &= mask - 1)
            *next++ = word_at(image, first + (size_t)__builtin_ctzll(mask));
    }
    size_t packed = (size_t)(next - out->words) * WORD;
    return packed < size ? packed : 0;
}

size_t image_unpack(const image_patterns *patterns, const blob *packed, image_buffer *out) {
    const blob *pattern = patterns->all.items[word_at(packed->bytes, 0)];
    memcpy(out->words, pattern->bytes, pattern->size);
    for (size_t first = 0, next = 1; first < pattern->size / WORD; first += MASK_BITS)
        for (uint64_t mask = word_at(packed->bytes, next++); mask; mask &= mask - 1)
            out->words[first + (size_t)__builtin_ctzll(mask)] = word_at(packed->bytes, next++);
    return pattern->size;
}
