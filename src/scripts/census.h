/* Which ids have which type, so that looking for a rare type does not visit the other objects.
 *
 * Ids are counted by the block, with a word for each type in it. Ids are given in order, so a block is
 * counted once, when the first id beyond it is given, and no other spawn writes here. The last block is open:
 * it is searched object by object. Objects with no type are left out. */
#ifndef WEFT_SCRIPTS_CENSUS_H
#define WEFT_SCRIPTS_CENSUS_H

#include "memory/sorted.h"
#include "objects/version.h"

enum { CENSUS_BLOCK = 64 };

typedef struct census {
    sorted_set *numbers; /* Of each type that has been counted. */
    table members;       /* Fields by a type's number, whose words are by block, with a bit for each id. */
    uint64_t open_block : 63;
    uint64_t torn : 1; /* Memory ran out while the open block was counted, so it may have some words. */
} census;

static inline census census_empty(void) {
    return (census){.members = table_empty(&table_of_tables)};
}

static inline census census_retain(const census *c) {
    return (census){sorted_retain(c->numbers), table_retain(c->members), c->open_block, c->torn};
}

static inline void census_release(heap *h, census *c) {
    sorted_release(h, &c->numbers);
    table_release(h, &c->members);
}

bool census_open_block(heap *h, census *c, const table *versions, uint64_t block);

/* Call it before adding an id to versions, which must be above all that are there. False when memory runs
 * out. It changes nothing that can be observed. */
static inline bool census_admit(heap *h, census *c, const table *versions, uint64_t id) {
    return id / CENSUS_BLOCK == c->open_block || census_open_block(h, c, versions, id / CENSUS_BLOCK);
}

/* One unit of work for the heap. It takes no memory for an object with no type. */
void census_remove(heap *h, census *c, const version *v);
/* The first object of a type, which is not NULL, at or after id. NULL if there is none. */
const version *census_seek(const census *c, const table *versions, const weft_type *type, uint64_t id);

/* For the validator: NULL, or what is wrong. */
const char *census_validate(const census *c, const table *versions);

#endif
