#include "scripts/census.h"

#include "memory/fields.h"

/* An object of a common type is found sooner by looking at the next few. */
enum { DIRECT_LOOKS = 4 };

typedef struct numbered_type {
    const weft_type *type;
    uint64_t number;
} numbered_type;

/* One type's part of a block. */
typedef struct tally {
    const weft_type *type;
    uint64_t members;
} tally;

static int compare_types(const void *a, const void *b) {
    const numbered_type *x = a, *y = b;
    return (uintptr_t)x->type < (uintptr_t)y->type ? -1 : x->type != y->type;
}

static const sorted_kind set_of_types = {sizeof(numbered_type), compare_types};

/* 0, which has no members, for a type that has never been counted. A type that takes the address of an
 * earlier one takes its number too, and that has no members left either. */
static uint64_t number_of(const census *c, const weft_type *type) {
    const numbered_type *found = sorted_find(&set_of_types, c->numbers, &(numbered_type){type, 0});
    return found ? found->number : 0;
}

static uint64_t bit_of(uint64_t id) {
    return (uint64_t)1 << id % CENSUS_BLOCK;
}

/* Returns how many types the block has. */
static size_t count_block(const table *versions, uint64_t block, tally *out) {
    size_t count = 0;
    for (uint64_t first = block * CENSUS_BLOCK; first / CENSUS_BLOCK == block; first += TABLE_WIDTH) {
        const table_node *leaf = table_leaf(versions, first);
        for (unsigned present = leaf ? leaf->cow.present : 0; present; present &= present - 1) {
            const version *v = (const version *)leaf->slots[lowest_bit(present)].item;
            if (!v->type)
                continue;
            size_t place = 0;
            while (place < count && out[place].type != v->type)
                place++;
            if (place == count)
                out[count++] = (tally){v->type, 0};
            out[place].members |= bit_of(v->id);
        }
    }
    return count;
}

bool census_open_block(heap *h, census *c, const table *versions, uint64_t block) {
    tally counts[CENSUS_BLOCK];
    for (size_t i = count_block(versions, c->open_block, counts); i-- > 0;) {
        if (!heap_ready(h))
            return false;
        uint64_t number = number_of(c, counts[i].type);
        if (!number) {
            number = sorted_count(c->numbers) + 1;
            sorted_put(h, &set_of_types, &c->numbers, &(numbered_type){counts[i].type, number});
        }
        fields_set(h, &c->members, number, c->open_block, counts[i].members);
        c->torn = true;
    }
    c->open_block = block & UINT64_MAX / CENSUS_BLOCK;
    c->torn = false;
    return true;
}

void census_remove(heap *h, census *c, const version *v) {
    uint64_t block = v->id / CENSUS_BLOCK;
    if (v->type &&
        (block != c->open_block || (c->torn && fields_get(&c->members, number_of(c, v->type), block))))
        fields_clear_bits(h, &c->members, number_of(c, v->type), block, bit_of(v->id));
}

/* The first counted id of a type at or after id. Failing that, where the search of the open block starts. */
static uint64_t skip_to(const census *c, const weft_type *type, uint64_t id) {
    uint64_t number = number_of(c, type), first = id / CENSUS_BLOCK;
    for (uint64_t block = first; fields_seek(&c->members, number, &block) && block < c->open_block; block++) {
        uint64_t members = fields_get(&c->members, number, block) & ~(block == first ? bit_of(id) - 1 : 0);
        if (members)
            return block * CENSUS_BLOCK + (uint64_t)__builtin_ctzll(members);
    }
    return first < c->open_block ? (uint64_t)c->open_block * CENSUS_BLOCK : id;
}

const version *census_seek(const census *c, const table *versions, const weft_type *type, uint64_t id) {
    for (unsigned looks = 1; table_seek(versions, &id); looks++) {
        const version *v = version_find(versions, id);
        if (v->type == type)
            return v;
        id = looks == DIRECT_LOOKS ? skip_to(c, type, id + 1) : id + 1;
    }
    return NULL;
}

const char *census_validate(const census *c, const table *versions) {
    size_t unmatched = 0;
    TABLE_EACH (&c->members, number) {
        for (uint64_t block = 0; fields_seek(&c->members, number, &block); block++)
            if (block != c->open_block || !c->torn)
                unmatched += (size_t)__builtin_popcountll(fields_get(&c->members, number, block));
    }
    TABLE_EACH (versions, id) {
        const weft_type *type = version_find(versions, id)->type;
        if (!type || id / CENSUS_BLOCK == c->open_block)
            continue;
        if (!(fields_get(&c->members, number_of(c, type), id / CENSUS_BLOCK) & bit_of(id)))
            return "an object is missing from the census";
        unmatched--;
    }
    return unmatched ? "a dead object is in the census" : sorted_validate(&set_of_types, c->numbers);
}
