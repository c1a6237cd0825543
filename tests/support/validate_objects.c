#include "support/validate.h"

#include "memory/fields.h"

static int compare_first_words(const void *a, const void *b) {
    uint64_t x, y;
    memcpy(&x, a, sizeof x);
    memcpy(&y, b, sizeof y);
    return x < y ? -1 : x > y;
}

static const sorted_kind set_of_types = {sizeof(numbered_type), compare_first_words};

static bool is_indexed(const type_index *index, const weft_type *type, uint64_t id) {
    const numbered_type *found = sorted_find(&set_of_types, index->numbers, &(numbered_type){type, 0});
    return found &&
           fields_get(&index->members, found->number, id / TYPE_INDEX_BLOCK) >> id % TYPE_INDEX_BLOCK & 1;
}

static const char *type_index_validate(const type_index *index, const table *versions) {
    size_t unmatched = 0;
    TABLE_EACH (&index->members, number) {
        for (uint64_t block = 0; fields_seek(&index->members, number, &block); block++)
            if (block != index->open_block || !index->partly_counted)
                unmatched += (size_t)__builtin_popcountll(fields_get(&index->members, number, block));
    }
    TABLE_EACH (versions, id) {
        const weft_type *type = version_find(versions, id)->type;
        if (!type || id / TYPE_INDEX_BLOCK == index->open_block)
            continue;
        if (!is_indexed(index, type, id))
            return "an object is missing from the type index";
        unmatched--;
    }
    return unmatched ? "a dead object is in the type index" : sorted_validate(&set_of_types, index->numbers);
}

static const char *version_validate(const object_table *objects, const version *v, weft_tick now) {
    if (handle_slot_last_id(v->reference) != v->id || handle_slot_of(v->reference)->holds == 0)
        return "a version has lost its handle slot";
    if (v->queued || v->dead)
        return "a version is still marked as in the FIFO";
    if (v->listed != (table_word(&objects->listed, v->id) != 0) ||
        v->timed != (table_word(&objects->timers, v->id) != 0))
        return "a version's marks differ from the fields";
    if (!v->listed && (version_is_due(v, now - 1) || table_word(&objects->timers, v->id) !=
                                                         (v->timer == WEFT_FOREVER ? 0 : (uint64_t)v->timer)))
        return "an object would never wake";
    return NULL;
}

const char *object_table_validate(const object_table *objects, weft_tick now) {
    const table *tables[] = {&objects->versions, &objects->listed, &objects->timers, &objects->watches};
    for (size_t i = 0; i < sizeof tables / sizeof(table *); i++) {
        const char *problem = table_validate(tables[i]);
        for (uint64_t id = 0; !problem && table_seek(tables[i], &id); id++) {
            const version *v = version_find(&objects->versions, id);
            problem = !v       ? "a dead object has left an entry"
                      : i == 0 ? version_validate(objects, v, now)
                               : NULL;
        }
        if (problem)
            return problem;
    }
    TABLE_EACH (&objects->watches, id) {
        const char *problem = sorted_validate(&set_of_ids, object_table_watchers(objects, id));
        if (problem)
            return problem;
    }
    return type_index_validate(&objects->type_index, &objects->versions);
}
