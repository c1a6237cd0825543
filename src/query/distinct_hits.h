/* One hit for each object, in time that is linear in the number of hits. */
#ifndef WEFT_QUERY_DISTINCT_HITS_H
#define WEFT_QUERY_DISTINCT_HITS_H

#include <weft/queries.h>

/* As weft_one_hit_each. A long list borrows memory from the allocator; without that memory the call is only
 * slower. */
size_t keep_distinct_hits(weft_hit *hits, size_t count, weft_allocator allocator);

#endif
