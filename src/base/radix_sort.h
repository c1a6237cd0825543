/* Sorting many words in time that is linear in their count. */
#ifndef WEFT_BASE_RADIX_SORT_H
#define WEFT_BASE_RADIX_SORT_H

#include "base/list.h"

/* Zero is empty. */
typedef struct radix_scratch {
    key_list keys;
    LIST(uint32_t) counts;
} radix_scratch;

/* Stable, by the bits that `mask` has. There are fewer than 2^32 keys. False when memory runs out. The list
 * and the scratch may trade their arrays. */
bool radix_sort(heap *h, radix_scratch *scratch, key_list *keys, uint64_t mask);
void radix_scratch_free(heap *h, radix_scratch *scratch);

#endif
