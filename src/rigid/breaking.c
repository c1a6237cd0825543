#include "rigid/breaking.h"

#include "rigid/edits.h"

/* The relative error that float rounding may leave in an impulse that was capped at a strength. */
#define STRENGTH_ROUNDING 1e-5
/* In the solver's units. The solver would round a smaller strength to 0, which means no limit. */
#define LEAST_STRENGTH 1e-24

/* Only a rigid body breaks a shape, and `own` belongs to a rigid body. The weaker shape gives way. */
static brittle_contact weaker_side(const proxy *own, const proxy *other, uint32_t place) {
    cpFloat mine = proxy_is_rigid(other) ? proxy_strength(own) : 0, theirs = proxy_strength(other);
    return mine > 0 && (theirs == 0 || mine < theirs) ? (brittle_contact){own, other, place}
                                                      : (brittle_contact){other, own, place};
}

static cpFloat strength_in_meters(const rigid *r, const proxy *pane) {
    return cpfclamp(proxy_strength(pane) * r->rules.meter, LEAST_STRENGTH, SOLVER_MAX_IMPULSE);
}

/* One side's lever at the middle of a manifold, in the world's units. */
static cpFloat lever_of(const rigid *r, const solver_contact *m, bool of_b) {
    const struct solver_arms *first = &m->arms[0], *last = &m->arms[m->point_count - 1];
    solver_vector p = of_b ? first->b : first->a, q = of_b ? last->b : last->a;
    return cpvcross(cpv(p.x + q.x, p.y + q.y), cpv(m->normal.x, m->normal.y)) * r->rules.units_per_meter / 2;
}

/* The impulse that stops the approach of two bodies that nothing else holds. */
static cpFloat stopping_impulse(const rigid *r, const shape_pair *p, contact_note note,
                                const solver_contact *m) {
    const awake_body *a = body_of_shape(r, note.shape);
    cpFloat lever_a = lever_of(r, m, false), lever_b = lever_of(r, m, true);
    cpFloat give = a->inverse_mass + a->inverse_moment * lever_a * lever_a;
    if (note.other_shape != NOT_AWAKE) {
        const awake_body *b = body_of_shape(r, note.other_shape);
        give += b->inverse_mass + b->inverse_moment * lever_b * lever_b;
    }
    cpFloat closing = p->swept.a.turn * lever_a - p->swept.b.turn * lever_b -
                      cpvdot(swept_pair_travel(&p->swept), cpv(m->normal.x, m->normal.y));
    return closing / r->rules.dt / give;
}

void set_strength(rigid *r, const shape_pair *p, contact_note note, solver_contact *m) {
    const proxy *pane = weaker_side(p->own, p->other, 0).pane;
    if (proxy_strength(pane) == 0)
        return;
    m->strength = (float)strength_in_meters(r, pane);
    /* The solver does not cap a bounce. A pane that breaks before the ram has stopped gives no bounce. */
    if (m->elasticity > 0 && stopping_impulse(r, p, note, m) >= proxy_strength(pane))
        m->elasticity = 0;
    atomic_store_explicit(&r->any_brittle, true, memory_order_relaxed);
}

static bool is_same_blow(const brittle_contact *x, const brittle_contact *y) {
    return x->pane == y->pane && x->ram->id == y->ram->id;
}

static bool brittle_before(const void *first, const void *second) {
    const brittle_contact *x = first, *y = second;
    return x->pane->id != y->pane->id                     ? x->pane->id < y->pane->id
           : x->pane->shape_index != y->pane->shape_index ? x->pane->shape_index < y->pane->shape_index
           : x->ram->id != y->ram->id                     ? x->ram->id < y->ram->id
                                                          : x->place < y->place;
}

static solver_contact *manifold_at(const rigid *r, uint32_t place) {
    return &r->state->contacts->items[place].manifold;
}

/* Lists the contacts that have a strength and have taken an impulse. A pair that has a contact has parted
 * since it last broke. */
static bool list_brittle(rigid *r) {
    for (uint32_t at = 0; at < r->contact_count; at++) {
        const solver_contact *m = manifold_at(r, at);
        if (!m->point_count || m->strength == 0)
            continue;
        const contact_note *note = &r->notes.items[at];
        brittle_contact c = weaker_side(r->awake.shapes.items[note->shape].proxy, note->other, at);
        if ((find_broken(r->lazy->state, c.pane, c.ram) &&
             !persistent_pairs_remove(r->heap, &r->lazy->state->persistent_pairs, pair_of(c.pane, c.ram))) ||
            (m->total_impulse > 0 && !list_push(r->heap, &r->brittle, c)))
            return false;
    }
    list_sort(&r->brittle, brittle_before);
    return true;
}

static void push_body(const rigid *r, uint32_t shape, cpVect normal, cpFloat lever, cpFloat impulse) {
    const awake_body *b = body_of_shape(r, shape);
    rigid_motion *motion = &b->record->rigid;
    motion->velocity = cpvadd(motion->velocity, cpvmult(normal, impulse * b->inverse_mass));
    motion->spin += lever * impulse * b->inverse_moment;
}

/* The solver caps each contact separately, and does not cap a bounce. So the bodies get back the share of the
 * impulse that exceeds the strength. */
static void refund(const rigid *r, uint32_t place, cpFloat share) {
    solver_contact *m = manifold_at(r, place);
    const contact_note *note = &r->notes.items[place];
    cpFloat impulse = share * m->total_impulse * r->rules.units_per_meter;
    cpVect normal = cpv(m->normal.x, m->normal.y);
    push_body(r, note->shape, normal, lever_of(r, m, false), impulse);
    if (note->other_shape != NOT_AWAKE)
        push_body(r, note->other_shape, normal, lever_of(r, m, true), -impulse);
    m->total_impulse = (float)(m->total_impulse * (1 - share));
}

/* However gently the pair broke, the bodies must stay awake to pass through each other. */
static bool break_pair(rigid *r, awake_body *b, pair p) {
    b->restless = true;
    b->record->rigid.idle_ticks = 0;
    return lazy_break_pair(r->lazy, &p);
}

static bool break_contact(rigid *r, const brittle_contact *c) {
    r->marks.items[c->place] = MARK_APART | MARK_BROKE;
    return break_pair(r, body_of_shape(r, r->notes.items[c->place].shape), pair_of(c->pane, c->ram));
}

bool break_contacts(rigid *r) {
    r->brittle.count = 0;
    if (!r->any_brittle)
        return true;
    if (!list_brittle(r))
        return false;
    const brittle_contact *all = r->brittle.items;
    for (size_t first = 0, end = 0; first < r->brittle.count; first = end) {
        cpFloat taken = 0, strength = strength_in_meters(r, all[first].pane);
        for (; end < r->brittle.count && is_same_blow(&all[first], &all[end]); end++)
            taken += manifold_at(r, all[end].place)->total_impulse;
        for (size_t i = first; taken >= strength * (1 - STRENGTH_ROUNDING) && i < end; i++) {
            if (taken > strength * (1 + STRENGTH_ROUNDING))
                refund(r, all[i].place, 1 - strength / taken);
            if (!break_contact(r, &all[i]))
                return false;
        }
    }
    return true;
}

/* The strength that a pane has left against a body in this tick: 0 if the pane has broken, and INFINITY if
 * the pane has held. */
static cpFloat strength_left(const rigid *r, const awake_body *b, const proxy *pane) {
    EACH_IN (b->shapes, shape) {
        const proxy *own = r->awake.shapes.items[shape].proxy;
        const persistent_pair *broken = find_broken(r->lazy->state, own, pane);
        if (broken && broken->since == r->now.tick)
            return 0;
    }
    for (size_t i = 0; i < r->brittle.count; i++)
        if (r->brittle.items[i].pane == pane && r->brittle.items[i].ram->id == b->id)
            return INFINITY;
    return proxy_strength(pane);
}

/* How an obstacle moves along a normal at a point, and how an impulse there changes that. */
typedef struct obstacle_response {
    cpFloat speed, lever, inverse_mass, inverse_moment;
} obstacle_response;

static obstacle_response response_of_obstacle(const rigid *r, const obstacle *o, cpVect point,
                                              cpVect normal) {
    if (!proxy_is_rigid(o->proxy))
        return (obstacle_response){
            cpvdot(proxy_velocity_at(current_states(r), o->proxy, point, r->now, r->rules.dt), normal)};
    const body_state *s = store_state(r->store, o->proxy->id);
    const awake_body *b = o->other_shape == NOT_AWAKE ? NULL : body_of_shape(r, o->other_shape);
    cpFloat lever = b ? cpvcross(cpvsub(point, cpvadd(b->center, cpvmult(b->travel, o->time))), normal)
                      : state_lever(s, point, normal, r->now, r->rules.dt);
    return (obstacle_response){cpvdot(s->rigid.velocity, normal) + s->rigid.spin * lever, lever,
                               1 / s->body->mass, body_inertia_of(s->body)->inverse_moment};
}

static bool knock_obstacle(rigid *r, const obstacle *o, obstacle_response response, cpVect normal,
                           cpFloat impulse) {
    if (!heap_ready(r->heap))
        return false;
    rigid_motion *motion = rigid_motion_edit(r->heap, r->state, r->store, o->proxy->id);
    motion->velocity = cpvadd(motion->velocity, cpvmult(normal, impulse * response.inverse_mass));
    motion->spin += response.lever * impulse * response.inverse_moment;
    if (o->other_shape != NOT_AWAKE)
        body_of_shape(r, o->other_shape)->restless = true;
    return true;
}

bool break_in_path(rigid *r, const obstacle *o, const manifold *m, bool *broke) {
    awake_body *b = body_of_shape(r, o->shape);
    const proxy *own = r->awake.shapes.items[o->shape].proxy, *other = o->proxy,
                *pane = weaker_side(own, other, 0).pane;
    *broke = false;
    if (proxy_strength(pane) == 0 || (pane == own && o->other_shape == NOT_AWAKE))
        return true;
    const rigid_motion *motion = &b->record->rigid;
    cpVect arm = cpvlerp(m->points[0], m->points[m->count - 1], 0.5);
    cpVect point = cpvadd(cpvadd(b->center, cpvmult(b->travel, o->time)), arm);
    obstacle_response theirs = response_of_obstacle(r, o, point, m->normal);
    cpFloat lever = cpvcross(arm, m->normal),
            left = strength_left(r, pane == own ? body_of_shape(r, o->other_shape) : b, pane);
    cpFloat speed = cpvdot(motion->velocity, m->normal) + motion->spin * lever - theirs.speed;
    cpFloat give = b->inverse_mass + b->inverse_moment * lever * lever + theirs.inverse_mass +
                   theirs.inverse_moment * theirs.lever * theirs.lever;
    *broke = speed / give > left;
    if (!*broke)
        return true;
    if (proxy_is_rigid(other) && !knock_obstacle(r, o, theirs, m->normal, left))
        return false;
    push_body(r, o->shape, m->normal, lever, -left);
    pair p = pair_of(own, other);
    contact_event told = {
        .kind = WEFT_BUMP,
        .pair = p,
        .point = point,
        .normal = p.a.id == b->id ? cpvsub(cpvzero, m->normal) : m->normal,
        .speed = speed,
        .time = (cpFloat)r->now.tick * r->rules.dt + r->rules.dt,
        .impulse = left,
        .broke = true,
    };
    return list_push(r->heap, &r->bumps, (rigid_bump){told, proxy_is_lazy(other)}) && break_pair(r, b, p);
}

static bool falls_short(const rigid *r, const contact_note *note) {
    if (!body_of_shape(r, note->shape)->cut_short &&
        !(note->other_shape != NOT_AWAKE && body_of_shape(r, note->other_shape)->cut_short))
        return false;
    faced_hull_room room;
    shape_pair p;
    place_obstacle(r, &(obstacle){note->other, note->shape, note->other_shape}, &room, &p);
    swept_pair *s = &p.swept;
    /* Within the slop is near enough: passes_freely then holds in the next tick. */
    s->a.hull.radius += r->rules.slop;
    manifold start;
    sweep_hit hit;
    return !manifold_find(&s->a.hull, &s->b.hull, s->offset, pair_reach(&p), s->bias, &start) ||
           (start.separation > 0 &&
            !sweep_find(s, &start, (sweep_depths){r->rules.slop / 4, r->rules.slop / 2}, &hit));
}

bool undo_unreached_breaks(rigid *r) {
    for (size_t i = 0; i < r->brittle.count; i++) {
        const brittle_contact *c = &r->brittle.items[i];
        if (!(r->marks.items[c->place] & MARK_BROKE) || !falls_short(r, &r->notes.items[c->place]))
            continue;
        refund(r, c->place, 1);
        r->marks.items[c->place] = 0;
        if (!persistent_pairs_remove(r->heap, &r->lazy->state->persistent_pairs, pair_of(c->pane, c->ram)))
            return false;
    }
    return true;
}
