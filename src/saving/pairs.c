/* What pairs of shapes have between them: links, and the contacts of the last step. */
#include "saving/records.h"

#include <float.h>

enum { SHORTEST_PAIR = 4, SHORTEST_LINK = SHORTEST_PAIR + 2, SHORTEST_CONTACT = SHORTEST_PAIR + 7 };

_Static_assert(LINK_SUNK == 1 && LINK_CARRYING == 2, "saves hold kinds of link by these numbers");

static void save_side(saver *s, side one) {
    save_identity(s, (identity){one.id, one.object});
    put_unsigned(&s->out, (uint64_t)one.shape_index);
}

static side load_side(loader *l) {
    identity who = load_identity(l);
    return (side){who.id, who.reference, (int32_t)get_between(&l->in, "a shape's index", 0, INT32_MAX)};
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

void save_links(saver *s) {
    const table *links = &s->state->motion.links;
    uint64_t previous = 0;
    put_unsigned(&s->out, links->count);
    TABLE_EACH (links, id) {
        sorted_walk walk = {.set = sorted_at(links, id)};
        put_unsigned(&s->out, id - previous);
        put_unsigned(&s->out, sorted_count(walk.set));
        for (const pair_link *link; (link = sorted_next(&walk));) {
            save_pair(s, &link->pair);
            put_unsigned(&s->out, link->kind);
            put_unsigned(&s->out, (uint64_t)(state_now(s->state) - link->since));
        }
        previous = id;
    }
}

/* One that only one side lists is sound: the other was static when it was made. */
static pair_link load_link(loader *l, uint64_t holder) {
    weft_tick now = state_now(&l->state);
    pair_link link = {.pair = load_pair(l)};
    link.kind = (link_kind)get_between(&l->in, "a link's kind", 0, LINK_CARRYING);
    link.since = now - (weft_tick)get_between(&l->in, "a link's age", 0, (uint64_t)now);
    reader_expect(&l->in, holder == link.pair.a.id || holder == link.pair.b.id,
                  "a link is listed under neither side");
    const pair_link *twin = links_find(&l->state.motion.links, &link.pair);
    reader_expect(&l->in, !twin || (twin->kind == link.kind && twin->since == link.since),
                  "the two sides of a link differ");
    return link;
}

static void load_list_of_links(loader *l, uint64_t id) {
    size_t count = get_count(&l->in, "links", SHORTEST_LINK);
    if (!reader_expect(&l->in, count > 0, "a list of links is empty"))
        return;
    pair previous = {0};
    for (size_t i = 0; !l->in.status && i < count; i++) {
        pair_link link = load_link(l, id);
        reader_expect(&l->in, i == 0 || pair_compare(&previous, &link.pair) < 0, "links are out of order");
        if (!l->in.status)
            reader_got(&l->in, links_add(l->heap, &l->state.motion.links, id, link));
        previous = link.pair;
    }
}

void load_links(loader *l) {
    uint64_t id = 0;
    for (size_t left = get_count(&l->in, "lists of links", SHORTEST_LINK); left && !l->in.status; left--) {
        id = load_next_id(l, id);
        load_list_of_links(l, id);
    }
}

void save_contacts(saver *s) {
    blob *contacts = s->state->motion.contacts;
    put_unsigned(&s->out, blob_count(contacts, contact));
    for (size_t i = 0; i < blob_count(contacts, contact); i++) {
        const contact *c = blob_items(contacts, contact) + i;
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
    blob *contacts = l->state.motion.contacts = blob_make(l->heap, count * sizeof(contact));
    reader_got(&l->in, contacts);
    for (size_t i = 0; !l->in.status && i < count; i++) {
        contact *c = blob_items(contacts, contact) + i;
        c->kind = (weft_event_kind)get_between(&l->in, "a contact's kind", WEFT_BUMP, WEFT_LEAVE);
        c->pair = load_pair(l);
        c->point = get_vector(&l->in, "a contact's point", DBL_MAX);
        c->normal = get_vector(&l->in, "a contact's normal", DBL_MAX);
        c->speed = get_number(&l->in, "a contact's speed", DBL_MAX);
        c->time = get_number(&l->in, "a contact's time", DBL_MAX);
    }
}
