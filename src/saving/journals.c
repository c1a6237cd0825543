/* Journals in a save. A loader checks only that each record is whole: the replay judges what the records
 * say. */
#include "journal/calls.h"
#include "saving/records.h"

static const weft_type *type_in(const journal_cell *record) {
    return record_is_struct(record)           ? record[STRUCT_TYPE].type
           : record->head.kind == RECORD_TYPE ? record[1].type
                                              : NULL;
}

weft_status journal_check_types(const journal *j) {
    journal_walk walk = journal_walk_of(j);
    for (const journal_cell *record; (record = journal_next(&walk));)
        if (type_in(record) && type_check_savable(type_in(record)))
            return WEFT_ERR_ARGUMENT;
    return WEFT_OK;
}

static void save_journal_record(saver *s, const journal_cell *record) {
    put_unsigned(&s->out, record->head.kind);
    put_unsigned(&s->out, record->head.value);
    if (record->head.kind == RECORD_TYPE) {
        save_type(s, type_in(record));
    } else if (record_is_struct(record)) {
        save_reference(s, record[STRUCT_OWNER].reference);
        save_type(s, type_in(record));
        save_members(s, type_in(record), record_data(record));
    } else {
        size_t references = record_references(record);
        put_unsigned(&s->out, references);
        if (!record_is_call(record))
            put_unsigned(&s->out, record->head.size - references);
        for (size_t i = 0; i < record->head.size; i++) {
            if (i < references)
                save_reference(s, record[1 + i].reference);
            else
                put_bits(&s->out, record[1 + i].word);
        }
    }
}

void save_journal(saver *s, const journal *j) {
    put_unsigned(&s->out, j->written);
    journal_walk walk = journal_walk_of(j);
    for (const journal_cell *record; (record = journal_next(&walk));)
        save_journal_record(s, record);
    put_unsigned(&s->out, 0);
}

/* A journal that is being read. A journal that cannot be used is read all the same, to skip its bytes. */
typedef struct journal_reader {
    loader *loader;
    journal journal;
    bool usable;
} journal_reader;

static bool accept(journal_reader *r, journal_result result) {
    r->usable &= result == JOURNAL_OK;
    return reader_got(&r->loader->in, result != JOURNAL_NO_MEMORY) && r->usable;
}

/* Where a record of this many cells goes, or NULL. */
static journal_cell *room_for(journal_reader *r, size_t cells) {
    return r->usable && accept(r, journal_reserve(r->loader->heap, &r->journal, cells))
               ? journal_end(&r->journal)
               : NULL;
}

static saved_type read_type(journal_reader *r) {
    size_t number = load_type(r->loader, TYPE_OPTIONAL);
    saved_type type = r->loader->types.items[number];
    r->usable &= !number || type.now;
    return type;
}

static void read_struct(journal_reader *r, record_head head) {
    loader *l = r->loader;
    weft_object *owner = load_reference(l);
    saved_type type = read_type(r);
    unsigned char *data = memset(l->world->scheduler.data, 0, type.now ? type.now->size : 0);
    load_members(l, data, &type);
    if (r->usable && !l->in.status)
        accept(r, journal_add_struct(l->heap, &r->journal, head, owner, type.now, data));
    release_arrays(l->heap, type.now, data);
}

static void read_cells(journal_reader *r, record_head head) {
    reader *in = &r->loader->in;
    bool is_call = head.kind >= FIRST_READING_CALL;
    size_t references =
        get_between(in, "a record's count of references", 0, is_call ? JOURNAL_MOST_CELLS : UINT8_MAX);
    size_t size =
        references + (is_call ? 0 : get_between(in, "a record's count of words", 0, JOURNAL_MOST_CELLS));
    if (!reader_expect(in, size <= (size_t)(in->end - in->at), "a record is longer than the save") ||
        !reader_expect(in, is_call || head.kind == RECORD_VALUE || !references, "a record has references") ||
        !reader_expect(in, head.kind != RECORD_HOST_SHAPE || size == 1, "a shape's record is not one word"))
        return;
    journal_cell *record = room_for(r, 1 + size);
    for (size_t i = 0; i < size; i++) {
        journal_cell cell = i < references ? (journal_cell){.reference = load_reference(r->loader)}
                                           : (journal_cell){.word = get_bits(in)};
        reader_expect(in, head.kind != RECORD_HOST_SHAPE || cell.word >= WEFT_HOST_ID,
                      "a shape's id is an object's");
        if (record)
            record[1 + i] = cell;
    }
    if (record)
        journal_commit(&r->journal, (record_head){head.kind, is_call ? 0 : (uint8_t)references,
                                                  (uint16_t)size, head.value});
}

/* False after the last. */
static bool read_journal_record(journal_reader *r) {
    reader *in = &r->loader->in;
    record_head head = {.kind = (uint8_t)get_between(in, "a record's kind", 0, LAST_RECORD_KIND)};
    if (!head.kind ||
        !reader_expect(in, head.kind <= RECORD_DATA || call_name(head.kind), "a record is of no kind"))
        return false;
    head.value = (uint32_t)get_between(in, "a record's value", 0, UINT32_MAX);
    if (record_is_struct(&(journal_cell){head})) {
        read_struct(r, head);
    } else if (head.kind != RECORD_TYPE) {
        read_cells(r, head);
    } else {
        const weft_type *type = read_type(r).now;
        journal_cell *record = room_for(r, 2);
        if (record) {
            record[1].type = type;
            journal_commit(&r->journal, (record_head){.kind = RECORD_TYPE, .size = 1});
        }
    }
    return true;
}

void load_journal(loader *l, version *v, const saved_type *type) {
    if (!reader_expect(&l->in,
                       type->resumable && type->behaviour == BEHAVIOUR_SCRIPT && v->activity != ACTIVITY_NEW,
                       "it has a journal, but no resumable script that has started"))
        return;
    journal_reader r = {l, .usable = v->journaled && type->revision == v->type->revision};
    bool written = get_between(&l->in, "whether others have written to a script", 0, 1);
    while (read_journal_record(&r))
        continue;
    if (l->restores)
        reader_expect(&l->in, r.usable && r.journal.last, "a journal is empty, or past the limit");
    if (l->in.status || !r.usable || !r.journal.last) {
        journal_release(l->heap, &r.journal);
        return;
    }
    r.journal.written = written;
    *version_journal(v) = r.journal;
}
