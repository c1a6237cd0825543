#include "query/distinct_hits.h"

#include "base/key_map.h"

enum { MOST_SEARCHED = 32 };

static bool is_among(const weft_hit *hits, size_t count, uint64_t id) {
    for (size_t i = 0; i < count; i++)
        if (hits[i].id == id)
            return true;
    return false;
}

size_t keep_distinct_hits(weft_hit *hits, size_t count, weft_allocator allocator) {
    heap h;
    key_map seen = {0};
    const bool is_long = count > MOST_SEARCHED;
    bool mapped = is_long;
    if (is_long)
        heap_open(&h, allocator);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t id = hits[i].id;
        if (!hits[i].hit)
            continue;
        if (id < WEFT_HOST_ID) {
            if (mapped ? key_map_get(&seen, id + 1) != 0 : is_among(hits, kept, id))
                continue;
            mapped = mapped && key_map_put(&h, &seen, id + 1, 1);
        }
        hits[kept++] = hits[i];
    }
    if (is_long)
        key_map_free(&h, &seen);
    return kept;
}
