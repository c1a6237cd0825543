#include "saves.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

save save_of(weft_world *w) {
    size_t size = weft_save_bytes(w, NULL, 0);
    if (!size)
        ck_abort_msg("%s", weft_last_error());
    save s = {malloc(size), size};
    assert_that(weft_save_bytes(w, s.bytes, size) == size);
    return s;
}

save save_from_file(const char *path) {
    struct stat facts;
    ck_assert_int_eq(stat(path, &facts), 0);
    save s = {malloc((size_t)facts.st_size), (size_t)facts.st_size};
    FILE *file = fopen(path, "rb");
    ck_assert_uint_eq(fread(s.bytes, 1, s.size, file), s.size);
    ck_assert_int_eq(fclose(file), 0);
    return s;
}

void copy_by_saving(weft_world *from, weft_world *to, const weft_type *const *types, size_t type_count) {
    save s = save_of(from);
    assert_ok(weft_load_bytes(to, s.bytes, s.size, types, type_count));
    free(s.bytes);
}

bool saves_were_equal(save a, save b) {
    bool equal = a.size == b.size && memcmp(a.bytes, b.bytes, a.size) == 0;
    free(a.bytes);
    free(b.bytes);
    return equal;
}

void assert_load_refused(weft_world *w, save s, const weft_type *const *types, size_t type_count,
                         weft_status status, const char *text) {
    uint64_t hash = weft_hash(w);
    weft_object *first = weft_next(w, NULL, NULL);
    weft_stats before = weft_get_stats(w);
    weft_status result = weft_load_bytes(w, s.bytes, s.size, types, type_count);
    if (result != status)
        ck_abort_msg("the load gave %d, not %d with \"%s\": %s", result, status, text, weft_last_error());
    assert_refused(w, status, text);
    assert_that(weft_hash(w) == hash && weft_next(w, NULL, NULL) == first);
    assert_that(weft_get_stats(w).graveyard == before.graveyard && weft_get_stats(w).clones == before.clones);
}
