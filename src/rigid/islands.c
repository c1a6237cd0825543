/* Grouping movers, touches and ties into islands, each in the order that it had. */
#include "rigid/work.h"

/* Until the islands are numbered, a mover's island is the place of an earlier mover in it, or its own. */
static uint32_t root_of(mover *movers, uint32_t place) {
    while (movers[place].island != place)
        place = movers[place].island = movers[movers[place].island].island;
    return place;
}

static void unite(mover *movers, uint32_t a, uint32_t b) {
    if (a == NO_MOVER || b == NO_MOVER)
        return;
    a = root_of(movers, a);
    b = root_of(movers, b);
    movers[a > b ? a : b].island = a > b ? b : a;
}

static bool number_islands(rigid *r) {
    mover *movers = r->movers.items;
    for (uint32_t place = 0; place < r->movers.count; place++)
        movers[place].island = place;
    for (size_t i = 0; i < r->touches.count; i++)
        if (r->touches.items[i].touching)
            unite(movers, r->touches.items[i].mover, r->touches.items[i].other_mover);
    for (size_t i = 0; i < r->ties.count; i++)
        unite(movers, r->ties.items[i].a, r->ties.items[i].b);
    r->islands.count = 0;
    for (uint32_t place = 0; place < r->movers.count; place++) {
        bool first = movers[place].island == place;
        movers[place].island = first ? (uint32_t)r->islands.count : movers[movers[place].island].island;
        if (first && !list_push(r->heap, &r->islands, (island){0}))
            return false;
    }
    return true;
}

static island *island_at(const rigid *r, uint32_t place) {
    return &r->islands.items[r->movers.items[place].island];
}

static void add(const rigid *r, stretch *list, uint32_t item, bool storing) {
    if (storing)
        r->order.items[list->first + list->count] = item;
    list->count++;
}

static bool end_moves(const rigid *r, uint64_t id) {
    const body *b = body_find(&r->shapes->current.bodies, id);
    return b && !cpveql(b->plan.velocity, cpvzero);
}

/* Once to count, and once to store. */
static void deal(const rigid *r, bool storing) {
    for (uint32_t i = 0; i < r->movers.count; i++)
        add(r, &island_at(r, i)->movers, i, storing);
    for (uint32_t i = 0; i < r->touches.count; i++) {
        const touch *t = &r->touches.items[i];
        if (t->solid)
            add(r, &island_at(r, t->mover)->touches, i, storing);
        if (t->touching && t->other_mover == NO_MOVER && (t->shapes.other->flags & COLLIDER_MOVING))
            island_at(r, t->mover)->restless = true;
    }
    for (uint32_t i = 0; i < r->ties.count; i++) {
        const tie *t = &r->ties.items[i];
        island *home = island_at(r, t->a != NO_MOVER ? t->a : t->b);
        add(r, &home->ties, i, storing);
        home->restless |= (t->state->rate != 0 && t->state->max_force > 0) || end_moves(r, t->state->a) ||
                          end_moves(r, t->state->b);
    }
}

static void lay_out(stretch *list, uint32_t *next) {
    list->first = *next;
    *next += list->count;
    list->count = 0;
}

bool find_islands(rigid *r) {
    if (!number_islands(r) ||
        !list_reserve(r->heap, &r->order, r->movers.count + r->touches.count + r->ties.count))
        return false;
    deal(r, false);
    /* Touches come first and ties next, so that their places in the order are the solver's too. */
    uint32_t next = 0;
    for (size_t i = 0; i < r->islands.count; i++)
        lay_out(&r->islands.items[i].touches, &next);
    r->solver_contacts.count = next;
    for (size_t i = 0; i < r->islands.count; i++)
        lay_out(&r->islands.items[i].ties, &next);
    for (size_t i = 0; i < r->islands.count; i++)
        lay_out(&r->islands.items[i].movers, &next);
    deal(r, true);
    return true;
}
