/* Grouping movers, touches and ties into islands, and large islands into stripes. Each keeps their order. */
#include "rigid/work.h"

enum { FEWEST_TO_STRIPE = 256, MOST_STRIPES = 16, BINS = 256 };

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
            unite(movers, r->touches.items[i].shapes.mover, r->touches.items[i].shapes.other_mover);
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

static void lay_out(stretch *list, uint32_t *next) {
    list->first = *next;
    *next += list->count;
    list->count = 0;
}

/* The seams, which one thread solves, then hold about a twentieth of a pile's contacts. */
static uint32_t stripes_for(uint32_t movers) {
    uint32_t pairs = (uint32_t)sqrt((double)movers / (double)FEWEST_TO_STRIPE);
    return !pairs ? 1 : 2 * pairs < MOST_STRIPES ? 2 * pairs : MOST_STRIPES;
}

/* Cuts an island across its longer side, into stripes of about as many movers each. */
static void cut_island(const rigid *r, const island *home) {
    mover *movers = r->movers.items;
    const uint32_t *places = r->order.items;
    cpBB box = cpBBNewForCircle(movers[places[home->movers.first]].state->centre, r->rules.slop);
    EACH_IN (home->movers, at)
        box = cpBBExpand(box, movers[places[at]].state->centre);
    bool wide = box.r - box.l >= box.t - box.b;
    cpFloat scale = (BINS - 1) / (cpfmax(box.r - box.l, box.t - box.b) + r->rules.slop);
    uint32_t bins[BINS] = {0};
    EACH_IN (home->movers, at) {
        mover *m = &movers[places[at]];
        m->stripe = (uint32_t)((wide ? m->state->centre.x - box.l : m->state->centre.y - box.b) * scale);
        bins[m->stripe]++;
    }
    uint64_t before = 0;
    for (int bin = 0; bin < BINS; bin++) {
        uint32_t count = bins[bin];
        bins[bin] = (uint32_t)((before + count / 2) * home->stripes.count / home->movers.count);
        before += count;
    }
    EACH_IN (home->movers, at)
        movers[places[at]].stripe = home->stripes.first + bins[movers[places[at]].stripe];
}

/* Uses the order as scratch. */
static bool make_stripes(rigid *r) {
    for (uint32_t i = 0; i < r->movers.count; i++)
        add(r, &island_at(r, i)->movers, i, false);
    uint32_t next = 0;
    r->stripes.count = 0;
    for (uint32_t i = 0; i < r->islands.count; i++) {
        island *home = &r->islands.items[i];
        home->stripes = (stretch){(uint32_t)r->stripes.count, stripes_for(home->movers.count)};
        lay_out(&home->movers, &next);
        EACH_IN (home->stripes, k)
            if (!list_push(r->heap, &r->stripes, (stripe){.island = i}))
                return false;
    }
    for (uint32_t i = 0; i < r->movers.count; i++) {
        add(r, &island_at(r, i)->movers, i, true);
        r->movers.items[i].stripe = island_at(r, i)->stripes.first;
    }
    for (size_t i = 0; i < r->islands.count; i++)
        if (r->islands.items[i].stripes.count > 1)
            cut_island(r, &r->islands.items[i]);
    return true;
}

static bool end_moves(const rigid *r, uint64_t id) {
    const body *b = body_find(&r->shapes->current.bodies, id);
    return b && b->kind == WEFT_LAZY && !cpveql(b->plan.velocity, cpvzero);
}

/* Once to count, and once to store. */
static void deal(const rigid *r, bool storing) {
    for (uint32_t i = 0; i < r->movers.count; i++) {
        mover *m = &r->movers.items[i];
        stripe *part = &r->stripes.items[m->stripe];
        m->slot = part->ground + 1 + part->movers.count;
        add(r, &part->movers, i, storing);
    }
    for (uint32_t i = 0; i < r->touches.count; i++) {
        const touch *t = &r->touches.items[i];
        uint32_t own = r->movers.items[t->shapes.mover].stripe, other = t->shapes.other_mover;
        bool crosses = other != NO_MOVER && r->movers.items[other].stripe != own;
        if (t->solid)
            add(r, crosses ? &island_at(r, other)->seam : &r->stripes.items[own].touches, i, storing);
        if (other == NO_MOVER && t->touching && (t->shapes.other->flags & COLLIDER_MOVING))
            island_at(r, t->shapes.mover)->restless = true;
    }
    for (uint32_t i = 0; i < r->ties.count; i++) {
        const tie *t = &r->ties.items[i];
        island *home = island_at(r, t->a != NO_MOVER ? t->a : t->b);
        add(r, &home->ties, i, storing);
        home->restless |= (t->state->rate != 0 && t->state->max_force > 0) || end_moves(r, t->state->a) ||
                          end_moves(r, t->state->b);
    }
}

bool find_islands(rigid *r) {
    if (!number_islands(r) ||
        !list_reserve(r->heap, &r->order, r->movers.count + r->touches.count + r->ties.count) ||
        !make_stripes(r))
        return false;
    deal(r, false);
    /* Touches come first and ties next, so that their places in the order are the solver's too. */
    uint32_t next = 0, slots = 0;
    for (size_t i = 0; i < r->islands.count; i++) {
        EACH_IN (r->islands.items[i].stripes, k)
            lay_out(&r->stripes.items[k].touches, &next);
        lay_out(&r->islands.items[i].seam, &next);
    }
    r->solver_contacts.count = next;
    for (size_t i = 0; i < r->islands.count; i++)
        lay_out(&r->islands.items[i].ties, &next);
    for (size_t i = 0; i < r->islands.count; i++) {
        r->islands.items[i].movers.first = next;
        EACH_IN (r->islands.items[i].stripes, k) {
            r->stripes.items[k].ground = slots;
            slots += 1 + r->stripes.items[k].movers.count;
            lay_out(&r->stripes.items[k].movers, &next);
        }
    }
    deal(r, true);
    return true;
}
