#include "saving/journal_hash.h"

#include "journal/calls.h"
#include "objects/member_values.h"

/* A longer array is hashed by its size alone. A script may read such an array in every tick, and the owner's
 * hash covers the contents. */
enum { LONGEST_HASHED_ARRAY = 256 };

static uint64_t with_word(uint64_t hash, uint64_t word) {
    return hash_bytes(&word, sizeof word, hash);
}

static uint64_t with_type(uint64_t hash, const weft_type *type) {
    return hash_bytes(type_name(type), strlen(type_name(type)), hash);
}

static uint64_t with_member(uint64_t hash, const weft_member *member, const unsigned char *at) {
    if (member->kind < WEFT_MEMBER_REF)
        return member_values_hash(member, at, member->size * member->count, hash);
    for (size_t i = 0; i < member->count; i++, at += member->size) {
        blob *array = member_is_array(member) ? array_at(at, 0) : NULL;
        if (member->kind == WEFT_MEMBER_ARRAY && blob_size(array) <= LONGEST_HASHED_ARRAY)
            hash = hash_bytes(blob_bytes(array), blob_size(array), hash);
        else
            hash = with_word(hash, member_is_array(member) ? blob_size(array) : reference_at(at) != NULL);
    }
    return hash;
}

/* A rollback may meet a shape that the host has removed since, and then has no pointer to that shape. That is
 * not a desync, so RECORD_HOST_SHAPE is not hashed. */
static uint64_t with_record(uint64_t hash, const journal_cell *record) {
    record_head head = record->head;
    if (head.kind == RECORD_HOST_SHAPE)
        return hash;
    hash = with_word(hash, (uint64_t)(head.kind == RECORD_NOTE ? 0 : head.value) << 8 | head.kind);
    if (head.kind == RECORD_TYPE)
        return with_type(hash, record[1].type);
    if (head.kind <= RECORD_BYTES)
        return hash_bytes(record + 1 + head.references,
                          (size_t)(head.size - head.references) * sizeof *record, hash);
    if (!record_is_struct(record))
        return hash;
    const weft_type *type = record[STRUCT_TYPE].type;
    for (size_t i = 0; type && i < type->member_count; i++)
        hash = with_member(hash, &type->members[i], record_data(record) + type->members[i].offset);
    return with_type(hash, type);
}

static void add_record(journal_digest *d, const journal_cell *record) {
    if (record_is_call(record)) {
        d->sum += d->call;
        d->ordered += !call_only_reads(record->head.kind);
        d->call = d->ordered;
    }
    d->call = with_record(d->call, record);
}

/* Starts at the last block whose cache this journal can use, and advances each block's cache on the way. */
static journal_digest digest_of(const journal *j) {
    journal_block *b = j->last;
    size_t used = j->used;
    while (!(b->digested && b->digested <= used) && b->earlier) {
        b->earlier->later = b;
        used = (size_t)(b->before - b->earlier->before);
        b = b->earlier;
    }
    size_t at = b->digested <= used ? b->digested : 0;
    journal_digest d = at ? b->digest : (journal_digest){0};
    for (;; b = b->later, at = 0) {
        used = b == j->last ? j->used : (size_t)(b->later->before - b->before);
        for (; at < used; at += 1U + b->cells[at].head.size)
            add_record(&d, b->cells + at);
        if (used > b->digested) {
            b->digested = (uint16_t)used;
            b->digest = d;
        }
        if (b == j->last)
            return d;
    }
}

uint64_t hash_of_journal(const version *v) {
    if (!version_has_journal(v))
        return 0;
    journal_digest d = digest_of(version_journal(v));
    return with_word(d.sum + d.call, version_journal(v)->written) | 1;
}

/* A call that does more than read, with the read-only calls that follow it. The first group is the script's
 * start. */
typedef struct call_group {
    uint64_t hash;
    unsigned first; /* The record_kind of the group's first record. 0 if the journal has no such group. */
} call_group;

static call_group group_at(const journal *j, uint32_t number) {
    journal_walk walk = journal_walk_of(j);
    journal_digest d = {0};
    call_group group = {0};
    for (const journal_cell *record; (record = journal_next(&walk));) {
        add_record(&d, record);
        if (d.ordered > number)
            break;
        group = (call_group){d.sum + d.call, d.ordered < number ? 0
                                             : group.first      ? group.first
                                                                : record->head.kind};
    }
    return group;
}

static phrase phrase_of_group(call_group group) {
    if (!group.first)
        return (phrase){"absent"};
    return phrase_of("%s, whose arguments and answers hash to %04x",
                     call_name(group.first) ? call_name(group.first) : "the script's start",
                     (unsigned)(group.hash >> 48));
}

/* A group's hash covers all earlier groups too, so bisection finds the first group that differs. */
void compare_journals(comparer *c, const version *a, const version *b) {
    if (hash_of_journal(a) == hash_of_journal(b))
        return;
    if (!version_has_journal(a) || !version_has_journal(b)) {
        bool in_a = version_has_journal(a);
        report_difference(c, in_a ? "present" : "absent", in_a ? "absent" : "present", "journal");
        return;
    }
    const journal *x = version_journal(a), *y = version_journal(b);
    compare_counts(c, x->written, y->written, "journal.written");
    uint32_t low = 0, high = JOURNAL_MOST_CELLS;
    if (group_at(x, high).hash == group_at(y, high).hash)
        return;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (group_at(x, middle).hash == group_at(y, middle).hash)
            low = middle + 1;
        else
            high = middle;
    }
    report_difference(c, phrase_of_group(group_at(x, low)).text, phrase_of_group(group_at(y, low)).text,
                      "journal[%u]", (unsigned)low);
}
