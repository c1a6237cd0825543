#include "support/validate.h"

#include <string.h>

static const unsigned char *entry_at(const sorted_set *node, unsigned place) {
    return node->entries + (size_t)place * node->stride;
}

/* last is the record before the node's first, or NULL, and becomes its last. */
static const char *node_validate(const sorted_kind *kind, const sorted_set *node, const void **last) {
    if (!node->count.refs || !node->used || node->used > node->capacity)
        return "a sorted set keeps a node that is empty, overfull or has no holder";
    size_t total = 0;
    for (unsigned i = 0; i < node->used; i++) {
        if (*last && kind->compare(*last, entry_at(node, i)) >= 0)
            return "a sorted set is out of order";
        if (!node->height) {
            *last = entry_at(node, i);
            total++;
            continue;
        }
        const sorted_set *child = *(sorted_set *const *)(entry_at(node, i) + kind->record_size);
        if (child->height + 1 != node->height ||
            memcmp(child->entries, entry_at(node, i), kind->record_size) != 0)
            return "a sorted set's branch differs from its child";
        const char *problem = node_validate(kind, child, last);
        if (problem)
            return problem;
        total += child->total;
    }
    return total == node->total ? NULL : "a sorted set's count is wrong";
}

const char *sorted_validate(const sorted_kind *kind, const sorted_set *set) {
    const void *last = NULL;
    return set ? node_validate(kind, set, &last) : NULL;
}
