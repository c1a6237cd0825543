#include "objects/member_values.h"

#include "base/hash.h"

#define ANY_NAN UINT64_MAX

/* 0 if the member holds no floating-point numbers. */
static size_t number_size(const weft_member *member) {
    return member->kind == WEFT_MEMBER_FLOAT  ? member->size
           : member->kind == WEFT_MEMBER_VECT ? sizeof(cpFloat)
                                              : 0;
}

/* Uses no floating-point arithmetic, which might trap in the host's floating-point mode. */
static uint64_t number_bits(const unsigned char *at, size_t size) {
    if (size == sizeof(float)) {
        uint32_t bits;
        memcpy(&bits, at, sizeof bits);
        return bits << 1 > UINT32_C(0xFF) << 24 ? ANY_NAN : bits;
    }
    uint64_t bits;
    memcpy(&bits, at, sizeof bits);
    return bits << 1 > UINT64_C(0x7FF) << 53 ? ANY_NAN : bits;
}

bool member_values_have_nan(const weft_member *member, const unsigned char *at, size_t size) {
    for (size_t i = 0, step = number_size(member); step && i < size; i += step)
        if (number_bits(at + i, step) == ANY_NAN)
            return true;
    return false;
}

uint64_t member_values_hash(const weft_member *member, const unsigned char *at, size_t size, uint64_t seed) {
    if (!member_values_have_nan(member, at, size))
        return hash_bytes(at, size, seed);
    for (size_t i = 0, step = number_size(member); i < size; i += step) {
        uint64_t bits = number_bits(at + i, step);
        seed = hash_bytes(&bits, sizeof bits, seed);
    }
    return seed;
}

bool member_values_equal(const weft_member *member, const unsigned char *a, const unsigned char *b,
                         size_t size) {
    size_t step = number_size(member);
    if (!step)
        return memcmp(a, b, size) == 0;
    for (size_t i = 0; i < size; i += step)
        if (number_bits(a + i, step) != number_bits(b + i, step))
            return false;
    return true;
}
