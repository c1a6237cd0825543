#include "scripts/type_index.h"

#include "memory/fields.h"

/* An object of a common type is found sooner by looking at the next few. */
enum { DIRECT_TRIES = 4 };

/* One type's part of a block. */
typedef struct block_members {
    const weft_type *type;
    uint64_t members;
} block_members;

static int compare_types(const void *a, const void *b) {
    const numbered_type *x = a, *y = b;
    return (uintptr_t)x->type < (uintptr_t)y->type ? -1 : x->type != y->type;
}

static const sorted_kind set_of_types = {sizeof(numbered_type), compare_types};

/* 0, which has no members, for a type that has never been counted. A type that takes the address of an
 * earlier one takes its number too, and that has no members left either. */
static uint64_t number_of(const type_index *index, const weft_type *type) {
    const numbered_type *found = sorted_find(&set_of_types, index->numbers, &(numbered_type){type, 0});
    return found ? found->number : 0;
}

static uint64_t bit_of(uint64_t id) {
    return (uint64_t)1 << id % TYPE_INDEX_BLOCK;
}

/* Returns how many types the block has. */
static size_t count_block(const table *versions, uint64_t block, block_members *out) {
    size_t count = 0;
    for (uint64_t first = block * TYPE_INDEX_BLOCK; first / TYPE_INDEX_BLOCK == block; first += TABLE_WIDTH) {
        const table_node *leaf = table_leaf(versions, first);
        for (unsigned present = leaf ? leaf->cow.present : 0; present; present &= present - 1) {
            const version *v = (const version *)leaf->slots[lowest_bit(present)].item;
            if (!v->type)
                continue;
            size_t place = 0;
            while (place < count && out[place].type != v->type)
                place++;
            if (place == count)
                out[count++] = (block_members){v->type, 0};
            out[place].members |= bit_of(v->id);
        }
    }
    return count;
}

bool type_index_open_block(heap *h, type_index *index, const table *versions, uint64_t block) {
    block_members counts[TYPE_INDEX_BLOCK];
    for (size_t i = count_block(versions, index->open_block, counts); i-- > 0;) {
        if (!heap_ready(h))
            return false;
        uint64_t number = number_of(index, counts[i].type);
        if (!number) {
            number = sorted_count(index->numbers) + 1;
            sorted_put(h, &set_of_types, &index->numbers, &(numbered_type){counts[i].type, number});
        }
        fields_set(h, &index->members, number, index->open_block, counts[i].members);
        index->partly_counted = true;
    }
    index->open_block = block & UINT64_MAX / TYPE_INDEX_BLOCK;
    index->partly_counted = false;
    return true;
}

void type_index_remove(heap *h, type_index *index, const version *v) {
    uint64_t block = v->id / TYPE_INDEX_BLOCK;
    if (v->type && (block != index->open_block ||
                    (index->partly_counted && fields_get(&index->members, number_of(index, v->type), block))))
        fields_clear_bits(h, &index->members, number_of(index, v->type), block, bit_of(v->id));
}

/* The first counted id of a type at or after id. Failing that, where the search of the open block starts. */
static uint64_t skip_to(const type_index *index, const weft_type *type, uint64_t id) {
    uint64_t number = number_of(index, type), first = id / TYPE_INDEX_BLOCK;
    for (uint64_t block = first; fields_seek(&index->members, number, &block) && block < index->open_block;
         block++) {
        uint64_t members =
            fields_get(&index->members, number, block) & ~(block == first ? bit_of(id) - 1 : 0);
        if (members)
            return block * TYPE_INDEX_BLOCK + (uint64_t)__builtin_ctzll(members);
    }
    return first < index->open_block ? (uint64_t)index->open_block * TYPE_INDEX_BLOCK : id;
}

const version *type_index_seek(const type_index *index, const table *versions, const weft_type *type,
                               uint64_t id) {
    for (unsigned tries = 1; table_seek(versions, &id); tries++) {
        const version *v = version_find(versions, id);
        if (v->type == type)
            return v;
        id = tries == DIRECT_TRIES ? skip_to(index, type, id + 1) : id + 1;
    }
    return NULL;
}
