/* Hashing a stream of small values, with xxHash. */
#ifndef WEFT_BASE_HASH_H
#define WEFT_BASE_HASH_H

#include <stdint.h>
#include <string.h>

/* A hasher that is all zero is ready for use. */
typedef struct hasher {
    uint64_t digest; /* The hash of all bytes that came before those in the buffer. */
    size_t used;
    unsigned char buffer[1024];
} hasher;

uint64_t hash_bytes(const void *bytes, size_t size, uint64_t seed);
/* Hashes the buffer into the digest, and returns the digest. */
uint64_t hasher_flush(hasher *h);

static inline void hasher_add(hasher *h, const void *bytes, size_t size) {
    if (size > sizeof h->buffer - h->used) {
        h->digest = hash_bytes(bytes, size, hasher_flush(h));
    } else if (size) {
        memcpy(h->buffer + h->used, bytes, size);
        h->used += size;
    }
}

static inline void hasher_add_word(hasher *h, uint64_t word) {
    hasher_add(h, &word, sizeof word);
}

#endif
