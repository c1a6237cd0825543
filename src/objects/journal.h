/* A resumable script's journal: its data when it last started, then each call since, with its answers. A
 * script is a function of those, so a load can run the script to where it was.
 *
 * A journal is a series of records, and a record is a head and some cells. The head says which cells are
 * references, so a journal is hashed and saved without knowing any call. src/journal gives the cells a
 * meaning.
 *
 * The records lie in a chain of blocks that layers share. A record never changes, and a layer sees only a
 * prefix of a block's cells. One holder has the right to append to a block, and that right passes to each
 * clone, so a tick with history copies nothing. */
#ifndef WEFT_OBJECTS_JOURNAL_H
#define WEFT_OBJECTS_JOURNAL_H

#include "objects/types.h"

#include <weft/scripts.h>

/* Saves hold these numbers. */
typedef enum record_kind {
    /* A struct, by its schema. The head's value has a bit for each field that is not at its default. */
    RECORD_VALUE = 1,
    RECORD_HOST_SHAPE, /* The id of a shape of the host's, which the last value pointed to. Not hashed. */
    RECORD_BYTES,      /* Raw bytes. The head's value is their count. */
    RECORD_NOTE,       /* The same, but not hashed, since they may differ between peers. */
    /* The head's value is the status. The cells hold the error's text, which is not hashed. */
    RECORD_FAILURE,
    RECORD_TYPE, /* A type, or NULL. */

    /* These three hold a reference, its type, and a copy of its struct that shares its arrays. */
    RECORD_STRUCT, /* Another object's struct. */
    RECORD_START,  /* The script's own struct, as it starts. The head's value is weft_restarted(). */
    RECORD_DATA,   /* The script's own struct, as others wrote it during a wait. */

    /* A call's value is a digest of its arguments, and its cells are the references among them. */
    FIRST_READING_CALL = 16,
    FIRST_WRITING_CALL = 96,
    FIRST_WAITING_CALL = 192,
    LAST_RECORD_KIND = 255,
} record_kind;

typedef struct record_head {
    uint8_t kind;       /* A record_kind. */
    uint8_t references; /* How many cells are references. They come first. Not used in a call. */
    uint16_t size;      /* In cells, without the head. */
    uint32_t value;
} record_head;

typedef union journal_cell {
    record_head head;
    uint64_t word;
    weft_object *reference;
    const weft_type *type;
} journal_cell;

enum { JOURNAL_MOST_CELLS = WEFT_MAX_JOURNAL / sizeof(journal_cell) };

/* A hash of the records so far. The order of calls that only read does not affect the hash, since a replay
 * accepts them in any order. */
typedef struct journal_digest {
    uint64_t sum, call; /* The hash of the earlier calls, and that of the last call with its answers. */
    uint32_t ordered;   /* How many calls did more than read. */
} journal_digest;

typedef struct journal_block {
    counted count;
    uint16_t capacity;
    uint16_t before;     /* The journal's cells in earlier blocks. */
    uint16_t arrays_end; /* No record from this cell on holds an array. */
    uint16_t digested; /* A cache: `digest` covers this many of the block's cells. 0 if there is no digest. */
    struct journal_block *earlier;
    struct journal_block *later; /* Scratch, for a walk. */
    journal_digest digest;
    journal_cell cells[];
} journal_block;

/* Zero is no journal: the script has not started, or its journal has passed the limit. */
typedef struct journal {
    journal_block *last;
    uint16_t used;        /* How many of the last block's cells belong to this journal. */
    uint16_t room;        /* How many more cells of that block this journal may fill, within the limit. */
    uint16_t array_cells; /* How many cells the journal's arrays count toward the limit. */
    bool written;         /* Other code has written to the script's data since the script's last turn. */
} journal;

static inline bool record_is_call(const journal_cell *record) {
    return record->head.kind >= FIRST_READING_CALL;
}

static inline bool record_is_struct(const journal_cell *record) {
    return record->head.kind >= RECORD_STRUCT && record->head.kind <= RECORD_DATA;
}

static inline size_t record_references(const journal_cell *record) {
    return record_is_call(record) ? record->head.size : record->head.references;
}

static inline size_t cells_for(size_t bytes) {
    return bytes / sizeof(journal_cell) + (bytes % sizeof(journal_cell) != 0);
}

/* The parts of a record that holds a struct. */
enum { STRUCT_OWNER = 1, STRUCT_TYPE, STRUCT_DATA };

static inline const unsigned char *record_data(const journal_cell *record) {
    return (const unsigned char *)(record + STRUCT_DATA);
}

static inline size_t journal_length(const journal *j) {
    return j->last ? (size_t)j->last->before + j->used : 0;
}

/* `clone` is a byte copy of `source`. */
static inline void journal_cloned(journal *clone, journal *source) {
    if (clone->last)
        clone->last->count.refs++;
    source->room = 0;
}

/* Leaves *j zero. */
void journal_release(heap *h, journal *j);

typedef enum journal_result { JOURNAL_OK, JOURNAL_FULL, JOURNAL_NO_MEMORY } journal_result;

/* The functions below need the journal of a version that no other layer shares. */

/* Empties the journal, and keeps room for as much as it held. */
journal_result journal_restart(heap *h, journal *j);
journal_result journal_grow(heap *h, journal *j, size_t cells);

static inline journal_result journal_reserve(heap *h, journal *j, size_t cells) {
    return cells <= j->room ? JOURNAL_OK : journal_grow(h, j, cells);
}

/* Where the next record goes, once there is room. */
static inline journal_cell *journal_end(const journal *j) {
    return j->last->cells + j->used;
}

/* Adds the record whose cells have been put after journal_end. */
static inline void journal_commit(journal *j, record_head head) {
    journal_end(j)->head = head;
    j->used = (uint16_t)(j->used + 1 + head.size);
    j->room = (uint16_t)(j->room - 1 - head.size);
}

/* Takes the kind and the value from head. type may be NULL. */
journal_result journal_add_struct(heap *h, journal *j, record_head head, weft_object *owner,
                                  const weft_type *type, const unsigned char *data);

/* A walk over the records, oldest first. Two walks over journals that share a block must not interleave. */
typedef struct journal_walk {
    const journal *journal;
    const journal_block *block;
    size_t at;
} journal_walk;

journal_walk journal_walk_of(const journal *j);
/* NULL after the last. */
const journal_cell *journal_next(journal_walk *walk);

#endif
