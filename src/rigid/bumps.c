/* The BUMP events of rigid bodies. */
#include "base/binary_search.h"
#include "rigid/shape_pair.h"

static cpVect widened(solver_vector v, cpFloat scale) {
    return cpv(v.x * scale, v.y * scale);
}

/* The velocity of a point of the body, at the tick's start. */
static cpVect velocity_at(const awake_body *b, cpVect arm) {
    return cpvadd(b->velocity, cpvmult(cpvperp(arm), b->spin));
}

static bool add_bump(rigid *r, const solver_contact *m, const contact_note *note, bool broke) {
    const rigid_rules *rules = &r->rules;
    const awake_body *own = body_of_shape(r, note->shape);
    const proxy *other = note->other;
    cpFloat half = rules->units_per_meter / 2;
    const struct solver_arms *first = &m->arms[0], *last = &m->arms[m->point_count - 1];
    if (m->point_count == 2 && (m->normal_impulse[0] > 0) != (m->normal_impulse[1] > 0))
        first = last = &m->arms[m->normal_impulse[1] > 0];
    cpVect arm = cpvadd(widened(first->a, half), widened(last->a, half));
    cpVect normal = cpvnormalize(widened(m->normal, 1)), own_velocity = velocity_at(own, arm), other_velocity;
    /* The point moves with the smaller body, which may slide along the other as they close in. */
    const awake_body *lesser = own;
    if (note->other_shape != NOT_AWAKE) {
        const awake_body *theirs = body_of_shape(r, note->other_shape);
        cpVect other_arm = cpvadd(widened(first->b, half), widened(last->b, half));
        other_velocity = velocity_at(theirs, other_arm);
        if (theirs->reach < own->reach) {
            lesser = theirs;
            arm = other_arm;
        }
    } else {
        other_velocity =
            proxy_velocity_at(current_states(r), other, cpvadd(own->center, arm), r->now, rules->dt);
    }
    cpFloat speed = cpvdot(cpvsub(own_velocity, other_velocity), normal);
    cpFloat opening = note->opening;
    cpFloat after = opening <= 0 ? 0 : speed * rules->dt > opening ? opening / speed : rules->dt;

    /* A lazy body that does the approaching bumps at the exact time. If that body gives way, lazy motion
     * reports the bump. */
    bool approaches = proxy_is_lazy(other) && heads_into(other_velocity, cpvneg(normal));
    bool gives_way = proxy_gives_way(other) && !is_pushed_toward(&r->store->current, other, cpvneg(normal));
    if (!broke && approaches && gives_way && speed > 0 && speed <= -cpvdot(other_velocity, normal))
        return true;
    cpFloat start = (cpFloat)r->now.tick * rules->dt;
    pair p = pair_of(r->awake.shapes.items[note->shape].proxy, other);
    contact_event event = {
        .kind = WEFT_BUMP,
        .pair = p,
        .point = cpvadd(cpvadd(lesser->center, arm), cpvmult(lesser->velocity, after)),
        .normal = p.a.id == own->id ? cpvsub(cpvzero, normal) : normal,
        .speed = speed,
        .time = start + (approaches && !gives_way ? after : rules->dt),
        .impulse = m->total_impulse * rules->units_per_meter,
        .broke = broke,
    };
    return list_push(r->heap, &r->bumps, (rigid_bump){event, proxy_is_lazy(other), opening <= rules->slop});
}

bool find_bumps(rigid *r) {
    float touch = (float)(r->rules.touch * r->rules.meter);
    for (uint32_t at = 0; at < r->contact_count; at++) {
        if (!(r->marks.items[at] & MARK_APART))
            continue;
        contact *c = &r->state->contacts->items[at];
        const solver_contact *m = &c->manifold;
        if (!((m->total_impulse > 0) | (m->separation[0] <= touch) |
              (m->separation[m->point_count - 1] <= touch)))
            continue;
        c->touching = true;
        if (!add_bump(r, m, &r->notes.items[at], r->marks.items[at] & MARK_BROKE))
            return false;
    }
    return true;
}

static int compare_pairs(const void *x, const void *y) {
    return pair_compare(x, y);
}

static bool pair_before(const void *x, const void *y) {
    return pair_compare(x, y) < 0;
}

/* Appends the pairs of the events' bumps to r->told, in order. */
static bool list_told(rigid *r, const contact_event *events, size_t count) {
    size_t first = r->told.count;
    for (size_t i = 0; i < count; i++)
        if (events[i].kind == WEFT_BUMP && !list_push(r->heap, &r->told, events[i].pair))
            return false;
    if (r->told.count > first)
        sort_items(r->told.items + first, r->told.count - first, pair_before);
    return true;
}

static bool was_told(const rigid *r, size_t first, size_t end, const pair *p) {
    return end > first && binary_search(r->told.items + first, end - first, sizeof *p, p, compare_pairs);
}

/* Drops the bumps that lazy motion has reported already: in this tick, or in the last tick if the shapes have
 * touched ever since. */
static bool drop_repeats(rigid *r) {
    blob *last = r->lazy->state->contacts;
    r->told.count = 0;
    if (!list_told(r, r->lazy->contacts.items, r->lazy->contacts.count))
        return false;
    size_t of_this_tick = r->told.count, kept = 0;
    if (!list_told(r, blob_items(last, const contact_event), blob_count(last, contact_event)))
        return false;
    for (size_t i = 0; i < r->bumps.count; i++) {
        const rigid_bump *b = &r->bumps.items[i];
        if (!b->with_lazy || b->event.broke ||
            !(was_told(r, 0, of_this_tick, &b->event.pair) ||
              (b->touched_at_start && was_told(r, of_this_tick, r->told.count, &b->event.pair))))
            r->bumps.items[kept++] = *b;
    }
    r->bumps.count = kept;
    return true;
}

static bool bump_before(const void *first, const void *second) {
    const contact_event *x = &((const rigid_bump *)first)->event, *y = &((const rigid_bump *)second)->event;
    return x->time != y->time ? x->time < y->time : pair_compare(&x->pair, &y->pair) < 0;
}

bool tell_of_bumps(rigid *r) {
    bool any_with_lazy = false, any_early = false;
    cpFloat end = (cpFloat)r->now.tick * r->rules.dt + r->rules.dt;
    for (size_t i = 0; i < r->bumps.count; i++) {
        any_with_lazy |= r->bumps.items[i].with_lazy;
        any_early |= r->bumps.items[i].event.time < end;
    }
    if (any_with_lazy && !drop_repeats(r))
        return false;
    if (any_early)
        list_sort(&r->bumps, bump_before);

    /* Both lists are in time order. Merge them from the back. */
    size_t lazy = r->lazy->contacts.count, own = r->bumps.count, at = lazy + own;
    if (!list_reserve(r->heap, &r->lazy->contacts, at))
        return false;
    contact_event *events = r->lazy->contacts.items;
    r->lazy->contacts.count = at;
    while (own)
        events[--at] = lazy && events[lazy - 1].time > r->bumps.items[own - 1].event.time
                           ? events[--lazy]
                           : r->bumps.items[--own].event;
    return true;
}
