#include "base/radix_sort.h"

#include <string.h>

enum { FEW_KEYS = 24, NARROWEST_DIGIT = 7, WIDEST_DIGIT = 14 };

static void insertion_sort(uint64_t *keys, size_t count, uint64_t mask) {
    for (size_t i = 1; i < count; i++) {
        uint64_t key = keys[i];
        size_t at = i;
        for (; at > 0 && (keys[at - 1] & mask) > (key & mask); at--)
            keys[at] = keys[at - 1];
        keys[at] = key;
    }
}

static void sort_by_digit(const uint64_t *from, uint64_t *to, size_t count, uint32_t *starts, unsigned shift,
                          uint32_t digits) {
    memset(starts, 0, ((size_t)digits + 1) * sizeof *starts);
    for (size_t i = 0; i < count; i++)
        starts[from[i] >> shift & digits]++;
    uint32_t start = 0;
    for (uint32_t digit = 0; digit <= digits; digit++) {
        uint32_t size = starts[digit];
        starts[digit] = start;
        start += size;
    }
    for (size_t i = 0; i < count; i++)
        to[starts[from[i] >> shift & digits]++] = from[i];
}

/* Bits in which no two keys differ are skipped. */
bool radix_sort(heap *h, radix_scratch *scratch, key_list *keys, uint64_t mask) {
    size_t count = keys->count;
    if (count <= FEW_KEYS) {
        insertion_sort(keys->items, count, mask);
        return true;
    }
    unsigned width = count >> (WIDEST_DIGIT - 2) ? WIDEST_DIGIT : NARROWEST_DIGIT;
    if (!list_reserve(h, &scratch->keys, count) || !list_reserve(h, &scratch->counts, (size_t)1 << width))
        return false;
    uint64_t varying = 0;
    for (size_t i = 1; i < count; i++)
        varying |= keys->items[i] ^ keys->items[0];
    for (varying &= mask; varying;) {
        unsigned shift = (unsigned)__builtin_ctzll(varying);
        uint32_t digits = (uint32_t)(varying >> shift) & ((1U << width) - 1);
        sort_by_digit(keys->items, scratch->keys.items, count, scratch->counts.items, shift, digits);
        varying ^= (uint64_t)digits << shift;
        key_list sorted = {scratch->keys.items, count, scratch->keys.capacity};
        scratch->keys = *keys;
        *keys = sorted;
    }
    return true;
}

void radix_scratch_free(heap *h, radix_scratch *scratch) {
    list_free(h, &scratch->keys);
    list_free(h, &scratch->counts);
}
