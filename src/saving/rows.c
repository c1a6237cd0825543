#include "saving/rows.h"

#include <inttypes.h>

void refuse_too_wide(reader *in, const schema *of, const schema_field *f) {
    reader_refuse(in, "the save is damaged: %s.%s has more than %zu bits", of->name, f->name, 8 * f->size);
}

void refuse_too_old(reader *in, const schema *of, const schema_field *f, uint64_t age) {
    reader_refuse(in, "the save is damaged: %s.%s is %" PRIu64 " ticks ago, which is before tick 0", of->name,
                  f->name, age);
}

void refuse_out_of_range(reader *in, const schema *of) {
    error_prefix("%s.", of->name);
    reader_adopt_error(in);
}

const unsigned char *get_mask(reader *in, const schema *of, size_t field_count) {
    if (in->format == 1)
        return NULL;
    const unsigned char *mask = get_bytes(in, (field_count + 7) / 8);
    if (!mask || field_count % 8 == 0 || !(mask[field_count / 8] >> field_count % 8))
        return mask;
    reader_refuse(in, "the save is damaged: a row of %s has more than its %zu fields", of->name, field_count);
    return NULL;
}
