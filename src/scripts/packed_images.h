/* Small images for the scripts that sleep in a large world.
 *
 * Scripts of one type that wait in the same place have nearly the same image: the same return addresses, the
 * same world, the same zeros. So the first such image is kept as a *pattern*, and a packed image holds only
 * the words that differ from it. That is less to keep, and less to fetch when the script wakes. Any pattern
 * gives back any image exactly, so a poor one costs only room. */
#ifndef WEFT_SCRIPTS_PACKED_IMAGES_H
#define WEFT_SCRIPTS_PACKED_IMAGES_H

#include "base/key_map.h"
#include "base/list.h"
#include "memory/blob.h"

#include <weft/objects.h>

enum {
    MOST_PACKED_SIZE = 4096, /* A larger image is kept as it is. */
    MOST_PATTERNS = 256,
};

/* A world's patterns. They last as long as the world. Zero is empty. */
typedef struct image_patterns {
    LIST(blob *) all;
    key_map places; /* From a kind of image to its pattern's index, plus 1. */
} image_patterns;

/* Room for an image, packed or not. */
typedef struct image_buffer {
    _Alignas(HEAP_GRAIN) uint64_t words[MOST_PACKED_SIZE / sizeof(uint64_t) + 16];
} image_buffer;

void image_patterns_free(heap *h, image_patterns *patterns);

/* Packs an image whose size is a multiple of 16. `type` is only a hint at which images are alike. Returns the
 * packed size, or 0 if the image is better kept as it is or memory has run out. */
size_t image_pack(heap *h, image_patterns *patterns, const weft_type *type, const unsigned char *image,
                  size_t size, image_buffer *out);
/* Returns the image's size. */
size_t image_unpack(const image_patterns *patterns, const blob *packed, image_buffer *out);

#endif
