/* What pairs of shapes have between them: persistent pairs, and the contacts of the last step. */
#include "saving/rows.h"

_Static_assert(PAIR_SUNK == 1 && PAIR_CARRYING == 2 && PAIR_BROKEN == 3,
               "saves hold kinds of persistence by these numbers");

static void check_pair(reader *in, const pair *p) {
    reader_expect(in, p->a.id > 0 && p->a.id < WEFT_HOST_ID && p->a.id < p->b.id,
                  "a pair's sides are out of order");
}

void save_persistent_pairs(saver *s) {
    const table *persistent_pairs = &s->state->lazy.persistent_pairs;
    uint64_t previous = 0;
    put_unsigned(&s->out, persistent_pairs->count);
    TABLE_EACH (persistent_pairs, id) {
        sorted_walk walk = {.set = sorted_at(persistent_pairs, id)};
        put_unsigned(&s->out, id - previous);
        put_unsigned(&s->out, sorted_count(walk.set));
        for (const persistent_pair *persistent; (persistent = sorted_next(&walk));)
            save_record(s, persistent_pair_schema(), persistent);
        previous = id;
    }
}

/* A pair that only one side lists is sound: the other side was static when the pair was made. */
static persistent_pair load_persistent_pair(loader *l, uint64_t holder) {
    persistent_pair persistent = {0};
    load_record(l, persistent_pair_schema(), &persistent);
    check_pair(&l->in, &persistent.pair);
    reader_expect(&l->in, holder == persistent.pair.a.id || holder == persistent.pair.b.id,
                  "a persistent pair is listed under neither side");
    const persistent_pair *twin = persistent_pairs_find(&l->state.lazy.persistent_pairs, &persistent.pair);
    reader_expect(&l->in, !twin || !schema_difference(persistent_pair_schema(), twin, &persistent),
                  "the two sides of a persistent pair differ");
    return persistent;
}

static void load_list_of_persistent_pairs(loader *l, uint64_t id) {
    size_t count = get_count(&l->in, "persistent pairs", shortest_record(&l->in, persistent_pair_schema()));
    if (!reader_expect(&l->in, count > 0, "a list of persistent pairs is empty"))
        return;
    pair previous = {0};
    for (size_t i = 0; !l->in.status && i < count; i++) {
        persistent_pair persistent = load_persistent_pair(l, id);
        reader_expect(&l->in, i == 0 || pair_compare(&previous, &persistent.pair) < 0,
                      "persistent pairs are out of order");
        if (!l->in.status)
            reader_got(&l->in,
                       persistent_pairs_add(l->heap, &l->state.lazy.persistent_pairs, id, persistent));
        previous = persistent.pair;
    }
}

void load_persistent_pairs(loader *l) {
    uint64_t id = 0;
    size_t shortest = shortest_record(&l->in, persistent_pair_schema());
    for (size_t left = get_count(&l->in, "lists of persistent pairs", shortest); left && !l->in.status;
         left--) {
        id = load_next_id(l, id);
        load_list_of_persistent_pairs(l, id);
    }
}

void save_contacts(saver *s) {
    blob *contacts = s->state->lazy.contacts;
    put_unsigned(&s->out, blob_count(contacts, contact_event));
    for (size_t i = 0; i < blob_count(contacts, contact_event); i++)
        save_record(s, contact_event_schema(), blob_items(contacts, contact_event) + i);
}

void load_contacts(loader *l) {
    size_t count = get_count(&l->in, "contacts", shortest_record(&l->in, contact_event_schema()));
    if (!count)
        return;
    blob *contacts = l->state.lazy.contacts = blob_make(l->heap, count * sizeof(contact_event));
    reader_got(&l->in, contacts);
    for (size_t i = 0; !l->in.status && i < count; i++) {
        contact_event *c = blob_items(contacts, contact_event) + i;
        *c = (contact_event){0};
        load_record(l, contact_event_schema(), c);
        check_pair(&l->in, &c->pair);
    }
}
