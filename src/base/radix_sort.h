/* Sorting many words in time that is linear in their count. */
#ifndef WEFT_BASE_RADIX_SORT_H
#define WEFT_BASE_RADIX_SORT_H

#include "base/list.h"

/* Zero is empty. */
typedef struct radix_scratch {
    key_list keys;
    LIST(uint32_t) counts;
} radix_scratch;

/* A stable sort by the bits that are set in `mask`. There must be fewer than 2^32 keys. False when memory
 * runs out. The list and the scratch may swap their arrays. */
bool radix_sort(heap *h, radix_scratch *scratch, key_list *keys, uint64_t mask);
void radix_scratch_free(heap *h, radix_scratch *scratch);

#endif
