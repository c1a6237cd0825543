#include "saving/repeats.h"

#include "base/hash.h"

/* The number of an earlier piece with the same bytes, or else a new number for this piece. */
static uint64_t enter(writer *out, written_pieces *known, piece fresh) {
    const unsigned char *bytes = out->bytes.items;
    uint64_t key = hash_bytes(bytes + fresh.start, fresh.size, 0) | 1;
    uint64_t number = key_map_get(&known->by_hash, key);
    piece earlier = number ? known->all.items[number - 1] : (piece){0};
    if (earlier.size == fresh.size && memcmp(bytes + earlier.start, bytes + fresh.start, fresh.size) == 0)
        return number;
    writer_got(out, list_push(out->heap, &known->all, fresh) &&
                        key_map_put(out->heap, &known->by_hash, key, known->all.count));
    return known->all.count;
}

void put_piece(writer *out, written_pieces *known, counted *source,
               void (*put)(void *context, counted *source), void *context) {
    bool shared = source->refs > 1;
    uint64_t number = shared ? key_map_get(&known->by_address, (uintptr_t)source) : 0;
    size_t start = out->bytes.count, earlier_pieces = known->all.count;
    put_unsigned(out, number);
    if (number)
        return;
    put(context, source);
    if (out->status)
        return;
    number = enter(out, known, (piece){start, out->bytes.count - start});
    if (out->status)
        return;
    if (number <= earlier_pieces) {
        out->bytes.count = start;
        put_unsigned(out, number);
    }
    if (shared)
        writer_got(out, key_map_put(out->heap, &known->by_address, (uintptr_t)source, number));
}

void written_pieces_free(heap *h, written_pieces *known) {
    list_free(h, &known->all);
    key_map_free(h, &known->by_hash);
    key_map_free(h, &known->by_address);
}

blob *get_earlier_piece(reader *in, const read_pieces *known) {
    size_t number = get_piece_number(in, known->count);
    return number ? blob_retain(known->items[number - 1]) : NULL;
}

void read_pieces_add(reader *in, heap *h, read_pieces *known, blob *added) {
    if (!in->status && reader_got(in, list_push(h, known, added)))
        blob_retain(added);
}

void read_pieces_free(heap *h, read_pieces *known) {
    for (size_t i = 0; i < known->count; i++)
        blob_release(h, &known->items[i]);
    list_free(h, known);
}
