/* Grouping movers, touches and ties into islands, and large islands into stripes. Each keeps their order. */
#include "rigid/work.h"

enum { FEWEST_TO_STRIPE = 256, MOST_STRIPES = 16, BINS = 256 };

/* Until the islands are numbered, a mover's island is the place of an earlier mover in it, or its own. */
static uint32_t root_of(awake_body *awake_bodies, uint32_t place) {
    while (awake_bodies[place].island != place)
        place = awake_bodies[place].island = awake_bodies[awake_bodies[place].island].island;
    return place;
}

static void unite(awake_body *awake_bodies, uint32_t a, uint32_t b) {
    if (a == NOT_AWAKE || b == NOT_AWAKE)
        return;
    a = root_of(awake_bodies, a);
    b = root_of(awake_bodies, b);
    awake_bodies[a > b ? a : b].island = a > b ? b : a;
}

static bool number_islands(rigid *r) {
    awake_body *awake_bodies = r->awake_bodies.items;
    for (uint32_t place = 0; place < r->awake_bodies.count; place++)
        awake_bodies[place].island = place;
    for (size_t i = 0; i < r->touches.count; i++)
        if (r->touches.items[i].touching)
            unite(awake_bodies, r->touches.items[i].shapes.awake_body,
                  r->touches.items[i].shapes.other_awake_body);
    for (size_t i = 0; i < r->awake_joints.count; i++)
        unite(awake_bodies, r->awake_joints.items[i].a, r->awake_joints.items[i].b);
    r->islands.count = 0;
    for (uint32_t place = 0; place < r->awake_bodies.count; place++) {
        bool first = awake_bodies[place].island == place;
        awake_bodies[place].island =
            first ? (uint32_t)r->islands.count : awake_bodies[awake_bodies[place].island].island;
        if (first && !list_push(r->heap, &r->islands, (island){0}))
            return false;
    }
    return true;
}

static island *island_at(const rigid *r, uint32_t place) {
    return &r->islands.items[r->awake_bodies.items[place].island];
}

static void add(const rigid *r, range *list, uint32_t item, bool storing) {
    if (storing)
        r->order.items[list->first + list->count] = item;
    list->count++;
}

static void lay_out(range *list, uint32_t *next) {
    list->first = *next;
    *next += list->count;
    list->count = 0;
}

/* The seams, which one thread solves, then hold about a twentieth of a pile's contacts. */
static uint32_t stripes_for(uint32_t awake_bodies) {
    uint32_t pairs = (uint32_t)sqrt((double)awake_bodies / (double)FEWEST_TO_STRIPE);
    return !pairs ? 1 : 2 * pairs < MOST_STRIPES ? 2 * pairs : MOST_STRIPES;
}

/* Cuts an island across its longer side, into stripes of about as many movers each. */
static void cut_island(const rigid *r, const island *home) {
    awake_body *awake_bodies = r->awake_bodies.items;
    const uint32_t *places = r->order.items;
    cpBB box = cpBBNewForCircle(awake_bodies[places[home->awake_bodies.first]].state->centre, r->rules.slop);
    EACH_IN (home->awake_bodies, at)
        box = cpBBExpand(box, awake_bodies[places[at]].state->centre);
    bool wide = box.r - box.l >= box.t - box.b;
    cpFloat scale = (BINS - 1) / (cpfmax(box.r - box.l, box.t - box.b) + r->rules.slop);
    uint32_t bins[BINS] = {0};
    EACH_IN (home->awake_bodies, at) {
        awake_body *m = &awake_bodies[places[at]];
        m->stripe = (uint32_t)((wide ? m->state->centre.x - box.l : m->state->centre.y - box.b) * scale);
        bins[m->stripe]++;
    }
    uint64_t before = 0;
    for (int bin = 0; bin < BINS; bin++) {
        uint32_t count = bins[bin];
        bins[bin] = (uint32_t)((before + count / 2) * home->stripes.count / home->awake_bodies.count);
        before += count;
    }
    EACH_IN (home->awake_bodies, at)
        awake_bodies[places[at]].stripe = home->stripes.first + bins[awake_bodies[places[at]].stripe];
}

/* Uses the order as scratch. */
static bool make_stripes(rigid *r) {
    for (uint32_t i = 0; i < r->awake_bodies.count; i++)
        add(r, &island_at(r, i)->awake_bodies, i, false);
    uint32_t next = 0;
    r->stripes.count = 0;
    for (uint32_t i = 0; i < r->islands.count; i++) {
        island *home = &r->islands.items[i];
        home->stripes = (range){(uint32_t)r->stripes.count, stripes_for(home->awake_bodies.count)};
        lay_out(&home->awake_bodies, &next);
        EACH_IN (home->stripes, k)
            if (!list_push(r->heap, &r->stripes, (stripe){.island = i}))
                return false;
    }
    for (uint32_t i = 0; i < r->awake_bodies.count; i++) {
        add(r, &island_at(r, i)->awake_bodies, i, true);
        r->awake_bodies.items[i].stripe = island_at(r, i)->stripes.first;
    }
    for (size_t i = 0; i < r->islands.count; i++)
        if (r->islands.items[i].stripes.count > 1)
            cut_island(r, &r->islands.items[i]);
    return true;
}

static bool end_moves(const rigid *r, uint64_t id) {
    const body_state *b = store_state(r->shapes, id);
    return b && b->body->kind == WEFT_LAZY && trajectory_moves(&b->trajectory);
}

/* Once to count, and once to store. */
static void deal(const rigid *r, bool storing) {
    for (uint32_t i = 0; i < r->awake_bodies.count; i++) {
        awake_body *m = &r->awake_bodies.items[i];
        stripe *part = &r->stripes.items[m->stripe];
        m->slot = part->ground + 1 + part->awake_bodies.count;
        add(r, &part->awake_bodies, i, storing);
    }
    for (uint32_t i = 0; i < r->touches.count; i++) {
        const contact *t = &r->touches.items[i];
        uint32_t own = r->awake_bodies.items[t->shapes.awake_body].stripe, other = t->shapes.other_awake_body;
        bool crosses = other != NOT_AWAKE && r->awake_bodies.items[other].stripe != own;
        if (t->solid)
            add(r, crosses ? &island_at(r, other)->seam : &r->stripes.items[own].touches, i, storing);
        if (other == NOT_AWAKE && t->touching && can_move(current_states(r), t->shapes.other))
            island_at(r, t->shapes.awake_body)->restless = true;
    }
    for (uint32_t i = 0; i < r->awake_joints.count; i++) {
        const awake_joint *t = &r->awake_joints.items[i];
        island *home = island_at(r, t->a != NOT_AWAKE ? t->a : t->b);
        add(r, &home->awake_joints, i, storing);
        home->restless |= (t->state->rate != 0 && t->state->max_force > 0) || end_moves(r, t->state->a) ||
                          end_moves(r, t->state->b);
    }
}

bool find_islands(rigid *r) {
    if (!number_islands(r) ||
        !list_reserve(r->heap, &r->order, r->awake_bodies.count + r->touches.count + r->awake_joints.count) ||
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
        lay_out(&r->islands.items[i].awake_joints, &next);
    for (size_t i = 0; i < r->islands.count; i++) {
        r->islands.items[i].awake_bodies.first = next;
        EACH_IN (r->islands.items[i].stripes, k) {
            r->stripes.items[k].ground = slots;
            slots += 1 + r->stripes.items[k].awake_bodies.count;
            lay_out(&r->stripes.items[k].awake_bodies, &next);
        }
    }
    deal(r, true);
    return true;
}
