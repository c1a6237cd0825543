/* What must hold of a copy-on-write table: its masks, counts and minima. */
#include "validate.h"

static const char *node_validate(const table *t, const table_node *node, unsigned shift, size_t *count,
                                 uint64_t *least) {
    const table_node *older = (const table_node *)node->cow.older;
    if (!node->cow.count.refs || !node->cow.present)
        return "a table keeps a node that is empty or has no holder";
    if (older && older->cow.newer != &node->cow)
        return "a table's node is not linked from its older node";
    for (unsigned digit = 0; digit < TABLE_WIDTH; digit++) {
        uint64_t word = node->slots[digit].word;
        if ((word != 0) != (node->cow.present >> digit & 1))
            return "a table's mask differs from its slots";
        if ((node->cow.borrowed >> digit & 1) && (!older || older->slots[digit].word != word))
            return "a table's node borrows what its older node lacks";
        if (!word)
            continue;
        if (shift) {
            word = UINT64_MAX;
            const char *problem =
                node_validate(t, table_child(node, digit), shift - TABLE_BITS, count, &word);
            if (problem)
                return problem;
            if (t->kind->minima && node->least[digit] != word)
                return "a table's minimum is wrong";
        } else {
            ++*count;
        }
        *least = word < *least ? word : *least;
    }
    return NULL;
}

const char *table_validate(const table *t) {
    size_t count = 0;
    uint64_t least = UINT64_MAX;
    const char *problem = t->root ? node_validate(t, t->root, t->shift, &count, &least) : NULL;
    return problem ? problem : count != t->count ? "a table's count is wrong" : NULL;
}
