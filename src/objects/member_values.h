/* Hashing and comparing the values of a member that is no array.
 *
 * The sign of a NaN depends on the processor and the compiler, so in a FLOAT or a VECT all NaNs count as one.
 * Everything else counts by its bits. `size` is that of one or more elements. */
#ifndef WEFT_OBJECTS_MEMBER_VALUES_H
#define WEFT_OBJECTS_MEMBER_VALUES_H

#include <weft/objects.h>

bool member_values_have_nan(const weft_member *member, const unsigned char *at, size_t size);
/* Without a NaN, this is hash_bytes. */
uint64_t member_values_hash(const weft_member *member, const unsigned char *at, size_t size, uint64_t seed);
bool member_values_equal(const weft_member *member, const unsigned char *a, const unsigned char *b,
                         size_t size);

#endif
