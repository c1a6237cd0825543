/* Which ids have which type, so that looking for a rare type does not visit the other objects.
 *
 * Ids are counted by the block, with a word for each type in it. Ids are given in order, so a block is
 * counted once, when the first id beyond it is given, and no other spawn writes here. The last block is open:
 * it is searched object by object. Objects with no type are left out. */
#ifndef WEFT_SCRIPTS_TYPE_INDEX_H
#define WEFT_SCRIPTS_TYPE_INDEX_H

#include "memory/sorted.h"
#include "objects/version.h"

enum { TYPE_INDEX_BLOCK = 64 };

typedef struct numbered_type {
    const weft_type *type;
    uint64_t number;
} numbered_type;

typedef struct type_index {
    sorted_set *numbers; /* A numbered_type for each type that has been counted, by address. */
    table members;       /* Fields by a type's number, whose words are by block, with a bit for each id. */
    uint64_t open_block : 63;
    uint64_t
        partly_counted : 1; /* Memory ran out while the open block was counted, so it may have some words. */
} type_index;

static inline type_index type_index_empty(void) {
    return (type_index){.members = table_empty(&table_of_tables)};
}

static inline type_index type_index_retain(const type_index *index) {
    return (type_index){sorted_retain(index->numbers), table_retain(index->members), index->open_block,
                        index->partly_counted};
}

static inline void type_index_release(heap *h, type_index *index) {
    sorted_release(h, &index->numbers);
    table_release(h, &index->members);
}

bool type_index_open_block(heap *h, type_index *index, const table *versions, uint64_t block);

/* Call it before adding an id to versions, which must be above all that are there. False when memory runs
 * out. It changes nothing that can be observed. */
static inline bool type_index_prepare_add(heap *h, type_index *index, const table *versions, uint64_t id) {
    return id / TYPE_INDEX_BLOCK == index->open_block ||
           type_index_open_block(h, index, versions, id / TYPE_INDEX_BLOCK);
}

/* One unit of work for the heap. It takes no memory for an object with no type. */
void type_index_remove(heap *h, type_index *index, const version *v);
/* The first object of a type, which is not NULL, at or after id. NULL if there is none. */
const version *type_index_seek(const type_index *index, const table *versions, const weft_type *type,
                               uint64_t id);

#endif
