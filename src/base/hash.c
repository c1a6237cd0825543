#include "base/hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t hash_bytes(const void *bytes, size_t size, uint64_t seed) {
    return XXH3_64bits_withSeed(bytes, size, seed);
}

uint64_t hasher_flush(hasher *h) {
    h->digest = hash_bytes(h->buffer, h->used, h->digest);
    h->used = 0;
    return h->digest;
}
