#include "objects/journal.h"

enum {
    FEWEST_BLOCK_CELLS = 18,
    MOST_BLOCK_CELLS = (HEAP_SMALL_MAX - sizeof(journal_block)) / sizeof(journal_cell),
    /* An array of at least this many bytes counts toward the limit only if it differs from the array in the
     * last copy of its object. */
    LONG_ARRAY = 256,
};

static size_t block_size(size_t capacity) {
    return sizeof(journal_block) + capacity * sizeof(journal_cell);
}

/* Releases the records from cell `from` on. */
static void cut_block(heap *h, journal_block *b, size_t from) {
    for (size_t at = from; at < b->arrays_end; at += 1U + b->cells[at].head.size) {
        const journal_cell *record = b->cells + at;
        if (record_is_struct(record))
            release_arrays(h, record[STRUCT_TYPE].type, record_data(record));
    }
    b->arrays_end = from < b->arrays_end ? (uint16_t)from : b->arrays_end;
    b->digested = from < b->digested ? 0 : b->digested;
}

void journal_release(heap *h, journal *j) {
    for (journal_block *b = j->last, *earlier; b && --b->count.refs == 0; b = earlier) {
        earlier = b->earlier;
        cut_block(h, b, 0);
        heap_free(h, b, block_size(b->capacity));
    }
    *j = (journal){0};
}

static size_t allowance(const journal *j) {
    return JOURNAL_MOST_CELLS - journal_length(j) - j->array_cells;
}

static void claim_room(journal *j) {
    size_t room = (size_t)(j->last->capacity - j->used);
    j->room = (uint16_t)(room < allowance(j) ? room : allowance(j));
}

static journal_result add_block(heap *h, journal *j, size_t capacity) {
    capacity = (heap_rounded(block_size(capacity)) - sizeof(journal_block)) / sizeof(journal_cell);
    journal_block *b = try_alloc(h, block_size(capacity));
    if (!b)
        return JOURNAL_NO_MEMORY;
    *b = (journal_block){{1}, (uint16_t)capacity, (uint16_t)journal_length(j), .earlier = j->last};
    j->last = b;
    j->used = 0;
    claim_room(j);
    return JOURNAL_OK;
}

static size_t within(size_t cells, size_t least, size_t most) {
    return cells < least ? least : cells > most ? most : cells;
}

journal_result journal_restart(heap *h, journal *j) {
    journal_block *b = j->last;
    if (b && b->count.refs == 1 && !b->earlier) {
        cut_block(h, b, 0);
        *j = (journal){.last = b};
        claim_room(j);
        return JOURNAL_OK;
    }
    size_t length = journal_length(j);
    journal_release(h, j);
    return add_block(h, j, within(length + length / 8, FEWEST_BLOCK_CELLS, MOST_BLOCK_CELLS));
}

/* A journal that has lost the right to append may lose that right again in each tick, so its next block is
 * small. */
journal_result journal_grow(heap *h, journal *j, size_t cells) {
    if (cells > allowance(j))
        return JOURNAL_FULL;
    journal_block *b = j->last;
    bool fits = b && cells <= (size_t)(b->capacity - j->used);
    if (fits && b->count.refs == 1) {
        cut_block(h, b, j->used);
        claim_room(j);
        return JOURNAL_OK;
    }
    size_t capacity = within(fits ? 0 : 2U * j->used, FEWEST_BLOCK_CELLS, MOST_BLOCK_CELLS);
    return add_block(h, j, cells > capacity ? cells : capacity);
}

static const journal_cell *last_copy_of(const journal *j, const weft_object *owner) {
    const journal_cell *found = NULL;
    journal_walk walk = journal_walk_of(j);
    for (const journal_cell *record; (record = journal_next(&walk));)
        if (record_is_struct(record) && record[STRUCT_OWNER].reference == owner)
            found = record;
    return found;
}

/* Arrays are compared by their contents, since which arrays share memory is no part of the state. */
static size_t cells_of_arrays(const journal *j, const weft_object *owner, const weft_type *type,
                              const unsigned char *data) {
    size_t cells = 0;
    for (array_walk walk = {.type = type}; array_walk_next(&walk);) {
        blob *array = array_at(data, walk.offset);
        const journal_cell *copy = blob_size(array) >= LONG_ARRAY ? last_copy_of(j, owner) : NULL;
        if (!copy || copy[STRUCT_TYPE].type != type ||
            !blobs_are_equal(array, array_at(record_data(copy), walk.offset)))
            cells += cells_for(blob_size(array));
    }
    return cells;
}

/* The arrays that a script starts with do not count toward the limit: they are one copy of the script's own
 * data. */
journal_result journal_add_struct(heap *h, journal *j, record_head head, weft_object *owner,
                                  const weft_type *type, const unsigned char *data) {
    size_t bytes = type ? type->size : 0, cells = STRUCT_DATA + cells_for(bytes);
    size_t array_cells = head.kind == RECORD_START ? 0 : cells_of_arrays(j, owner, type, data);
    journal_result result = cells + array_cells > allowance(j) ? JOURNAL_FULL : journal_reserve(h, j, cells);
    if (result)
        return result;
    journal_cell *record = journal_end(j);
    record[STRUCT_OWNER].reference = owner;
    record[STRUCT_TYPE].type = type;
    if (bytes)
        memcpy(record + STRUCT_DATA, data, bytes);
    journal_commit(j, (record_head){head.kind, 1, (uint16_t)(cells - 1), head.value});
    for (array_walk walk = {.type = type}; array_walk_next(&walk);)
        if (blob_retain(array_at(data, walk.offset)))
            j->last->arrays_end = j->used;
    j->array_cells = (uint16_t)(j->array_cells + array_cells);
    claim_room(j);
    return JOURNAL_OK;
}

journal_walk journal_walk_of(const journal *j) {
    journal_block *first = j->last;
    for (; first && first->earlier; first = first->earlier)
        first->earlier->later = first;
    return (journal_walk){j, first, 0};
}

const journal_cell *journal_next(journal_walk *walk) {
    const journal *j = walk->journal;
    while (walk->block != j->last && walk->block->before + walk->at == walk->block->later->before) {
        walk->block = walk->block->later;
        walk->at = 0;
    }
    if (!walk->block || (walk->block == j->last && walk->at == j->used))
        return NULL;
    const journal_cell *record = walk->block->cells + walk->at;
    walk->at += 1U + record->head.size;
    return record;
}
