/* Pieces that many objects have alike, such as a shape or a long array, are written once and then named by
 * their number. They are matched by their bytes, so a save does not show which of them shared memory. */
#ifndef WEFT_SAVING_REPEATS_H
#define WEFT_SAVING_REPEATS_H

#include "base/key_map.h"
#include "memory/blob.h"
#include "saving/wire.h"

typedef struct piece {
    size_t start, size; /* In the writer's bytes. */
} piece;

/* Zero is empty. Pieces are numbered from 1. */
typedef struct written_pieces {
    LIST(piece) all;
    key_map by_hash, by_address;
} written_pieces;

/* Each holds a count. */
typedef LIST(blob *) read_pieces;

/* Writes the piece's number, or else 0 and what put writes. `context` is passed to `put`. */
void put_piece(writer *out, written_pieces *known, counted *source,
               void (*put)(void *context, counted *source), void *context);
void written_pieces_free(heap *h, written_pieces *known);

/* 0 if the piece itself follows. */
static inline size_t get_piece_number(reader *in, size_t earlier_pieces) {
    return get_between(in, "the number of an earlier piece", 0, earlier_pieces);
}

/* The earlier piece, with a count. NULL if the piece itself follows: pass that to read_pieces_add. */
blob *get_earlier_piece(reader *in, const read_pieces *known);
void read_pieces_add(reader *in, heap *h, read_pieces *known, blob *added);
void read_pieces_free(heap *h, read_pieces *known);

#endif
