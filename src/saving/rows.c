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

void refuse_spare_bits(reader *in, const schema *of, size_t field_count) {
    reader_refuse(in, "the save is damaged: a row of %s has more than its %zu fields", of->name, field_count);
}
