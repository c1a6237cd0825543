/* What pairs of shapes have between them: persistent pairs, and the contacts of the last step. */
#include "saving/records.h"

#include <float.h>

enum {
    SHORTEST_PAIR = 4,
    SHORTEST_PERSISTENT_PAIR = SHORTEST_PAIR + 2,
    SHORTEST_CONTACT = SHORTEST_PAIR + 7
};

_Static_assert(PAIR_SUNK == 1 && PAIR_CARRYING == 2, "saves hold kinds of link by these numbers");

static void save_side(saver *s, shape_ref one) {
    save_identity(s, (identity){one.id, one.object});
    put_unsigned(&s->out, (uint64_t)one.shape_index);
}

static shape_ref load_side(loader *l) {
    identity who = load_identity(l);
    return (shape_ref){who.id, who.reference, (int32_t)get_between(&l->in, "a shape's index", 0, INT32_MAX)};
}

static void save_pair(saver *s, const pair *p) {
    save_side(s, p->a);
    save_side(s, p->b);
}

static pair load_pair(loader *l) {
    pair p = {.a = load_side(l)};
    p.b = load_side(l);
    reader_expect(&l->in, p.a.id > 0 && p.a.id < WEFT_HOST_ID && p.a.id < p.b.id,
                  "a pair's sides are out of order");
    return p;
}

void save_persistent_pairs(saver *s) {
    const table *persistent_pairs = &s->state->lazy.persistent_pairs;
    uint64_t previous = 0;
    put_unsigned(&s->out, persistent_pairs->count);
    TABLE_EACH (persistent_pairs, id) {
        sorted_walk walk = {.set = sorted_at(persistent_pairs, id)};
        put_unsigned(&s->out, id - previous);
        put_unsigned(&s->out, sorted_count(walk.set));
        for (const persistent_pair *persistent; (persistent = sorted_next(&walk));) {
            save_pair(s, &persistent->pair);
            put_unsigned(&s->out, persistent->kind);
            put_unsigned(&s->out, (uint64_t)(state_now(s->state) - persistent->since));
        }
        previous = id;
    }
}

/* One that only one side lists is sound: the other was static when it was made. */
static persistent_pair load_persistent_pair(loader *l, uint64_t holder) {
    weft_tick now = state_now(&l->state);
    persistent_pair persistent = {.pair = load_pair(l)};
    persistent.kind = (persistence)get_between(&l->in, "a link's kind", 0, PAIR_CARRYING);
    persistent.since = now - (weft_tick)get_between(&l->in, "a link's age", 0, (uint64_t)now);
    reader_expect(&l->in, holder == persistent.pair.a.id || holder == persistent.pair.b.id,
                  "a link is listed under neither side");
    const persistent_pair *twin = persistent_pairs_find(&l->state.lazy.persistent_pairs, &persistent.pair);
    reader_expect(&l->in, !twin || (twin->kind == persistent.kind && twin->since == persistent.since),
                  "the two sides of a link differ");
    return persistent;
}

static void load_list_of_persistent_pairs(loader *l, uint64_t id) {
    size_t count = get_count(&l->in, "links", SHORTEST_PERSISTENT_PAIR);
    if (!reader_expect(&l->in, count > 0, "a list of links is empty"))
        return;
    pair previous = {0};
    for (size_t i = 0; !l->in.status && i < count; i++) {
        persistent_pair persistent = load_persistent_pair(l, id);
        reader_expect(&l->in, i == 0 || pair_compare(&previous, &persistent.pair) < 0,
                      "links are out of order");
        if (!l->in.status)
            reader_got(&l->in,
                       persistent_pairs_add(l->heap, &l->state.lazy.persistent_pairs, id, persistent));
        previous = persistent.pair;
    }
}

void load_persistent_pairs(loader *l) {
    uint64_t id = 0;
    for (size_t left = get_count(&l->in, "lists of links", SHORTEST_PERSISTENT_PAIR); left && !l->in.status;
         left--) {
        id = load_next_id(l, id);
        load_list_of_persistent_pairs(l, id);
    }
}

void save_contacts(saver *s) {
    blob *contacts = s->state->lazy.contacts;
    put_unsigned(&s->out, blob_count(contacts, contact_event));
    for (size_t i = 0; i < blob_count(contacts, contact_event); i++) {
        const contact_event *c = blob_items(contacts, contact_event) + i;
        put_unsigned(&s->out, c->kind);
        save_pair(s, &c->pair);
        put_vector(&s->out, c->point);
        put_vector(&s->out, c->normal);
        put_number(&s->out, c->speed);
        put_number(&s->out, c->time);
    }
}

void load_contacts(loader *l) {
    size_t count = get_count(&l->in, "contacts", SHORTEST_CONTACT);
    if (!count)
        return;
    blob *contacts = l->state.lazy.contacts = blob_make(l->heap, count * sizeof(contact_event));
    reader_got(&l->in, contacts);
    for (size_t i = 0; !l->in.status && i < count; i++) {
        contact_event *c = blob_items(contacts, contact_event) + i;
        c->kind = (weft_event_kind)get_between(&l->in, "a contact's kind", WEFT_BUMP, WEFT_LEAVE);
        c->pair = load_pair(l);
        c->point = get_vector(&l->in, "a contact's point", DBL_MAX);
        c->normal = get_vector(&l->in, "a contact's normal", DBL_MAX);
        c->speed = get_number(&l->in, "a contact's speed", DBL_MAX);
        c->time = get_number(&l->in, "a contact's time", DBL_MAX);
    }
}
