/* The narrow phase: which of a mover's candidates touch, and which of those are solid. */
#include "rigid/work.h"

#include <string.h>

/* Tiles that are out of line by less than this share of the slop make one surface. */
#define WELD_SHARE 0.2
#define SLOPS_INTO_CORNERS 3

static cpVect shift_of(const rigid *r, const moving_shape *s) {
    return placed_shift(s, r->now, r->rules.dt);
}

static bool is_one_way(const contact *t) {
    return (t->shapes.own->flags | t->shapes.other->flags) & PROXY_ONE_WAY;
}

static bool stood_on_something(const awake_body *m, const proxy *own) {
    const contact_cache *old = blob_items(m->contact_caches, contact_cache);
    for (size_t i = 0; i < blob_count(m->contact_caches, contact_cache); i++)
        if (old[i].solid && old[i].shape_index == (uint64_t)own->shape_index)
            return true;
    return false;
}

/* Whether they came together from outside in this tick, and did not merely end a passage. A body that has
 * sunk into one tile comes onto the next as deep. */
static bool has_landed(const rigid *r, const awake_body *m, const contact *t) {
    cpFloat unexplained =
        -t->manifold.distance - t->speed * r->rules.dt - cpfmax(m->aabb_margin, 0) - 2 * r->rules.slop;
    return t->speed >= -r->rules.rest_speed &&
           (unexplained <= 0 || (unexplained <= m->state->skin && stood_on_something(m, t->shapes.own)));
}

static void measure_contact(const rigid *r, const awake_body *m, contact *t) {
    const proxy *own = t->shapes.own, *other = t->shapes.other;
    const contact_cache *old = contact_cache_in(m->contact_caches, own, other);
    hull_room rooms[2];
    moving_shape a = placed_shape(current_states(r), own, &rooms[0]),
                 b = placed_shape(current_states(r), other, &rooms[1]);
    cpVect shift = shift_of(r, &b);
    manifold *p = &t->manifold;
    t->was_solid = old && old->solid;
    t->solid = t->touching = manifold_find(&a.hull, cpvneg(shift), &b.hull,
                                           old ? r->rules.slop : r->rules.margin, r->rules.slop, p);
    if (!t->touching)
        return;
    p->points[0] = cpvadd(p->points[0], shift);
    p->points[1] = cpvadd(p->points[1], shift);
    static const contact_cache none = {0};
    memcpy(t->normal_impulses, (old ? old : &none)->normal_impulses, sizeof t->normal_impulses);
    memcpy(t->tangent_impulses, (old ? old : &none)->tangent_impulses, sizeof t->tangent_impulses);

    cpVect middle = manifold_middle(p), velocity = b.trajectory->velocity;
    t->surface_velocity = velocity;
    if (t->shapes.other_awake_body != NOT_AWAKE)
        velocity = point_velocity(r->awake_bodies.items[t->shapes.other_awake_body].state, middle);
    else if (other->response != RESPONSE_PUSH && heads_into(velocity, p->normal))
        /* It will bump, and give way. To the solver it would be as a PUSH. */
        t->surface_velocity = cpvsub(velocity, cpvmult(p->normal, cpvdot(velocity, p->normal)));
    t->speed = cpvdot(cpvsub(velocity, point_velocity(m->state, middle)), p->normal);
    if (is_one_way(t))
        t->solid = shape_blocks(&b, p->normal, false) && shape_blocks(&a, cpvneg(p->normal), false) &&
                   (t->was_solid || has_landed(r, m, t));
}

static bool reaches_beyond(const rigid *r, const proxy *c, cpVect point, cpVect direction) {
    hull_room room;
    moving_shape s = placed_shape(current_states(r), c, &room);
    point = cpvsub(point, shift_of(r, &s));
    for (uint32_t i = 0; i < s.hull.count; i++)
        if (cpvdot(cpvsub(s.hull.vertices[i], point), direction) + c->radius > WELD_SHARE * r->rules.slop)
            return true;
    return false;
}

/* Whether the part of a shape that t meets is hidden: it lies on cover's, which reaches farther along the
 * normal. */
static bool is_hidden_by(const rigid *r, const contact *t, const contact *cover) {
    cpFloat weld = WELD_SHARE * r->rules.slop;
    hull_room room;
    moving_shape s = placed_shape(current_states(r), cover->shapes.other, &room);
    hull h = s.hull;
    cpVect back = cpvneg(shift_of(r, &s)), middle = manifold_middle(&t->manifold);
    if (!reaches_beyond(r, cover->shapes.other, middle, t->manifold.normal) ||
        !cpBBContainsVect(box_grown(hull_bounds(h), weld), cpvadd(middle, back)))
        return false;
    /* In a hollow corner it may ride over the foot of a ramp, but not sink through the floor behind a wall.
     */
    if (-t->manifold.distance > SLOPS_INTO_CORNERS * r->rules.slop &&
        reaches_beyond(r, t->shapes.other, manifold_middle(&cover->manifold), cover->manifold.normal))
        return false;
    for (int i = 0; i < 2; i++)
        if (t->manifold.used[i] &&
            hull_distance((hull){&t->manifold.points[i], 1, 0}, back, h).distance > weld)
            return false;
    return true;
}

static bool holds_up(const contact *support, const contact *t) {
    return support != t && support->solid && support->shapes.other_awake_body == NOT_AWAKE &&
           support->shapes.own == t->shapes.own;
}

/* A body lies a little deep in a floor of tiles. So it meets the side of the next, which must not stop it. */
static void weld_seams(const rigid *r, contact *touches, uint32_t count) {
    for (contact *t = touches; t < touches + count; t++)
        for (const contact *u = touches;
             t->solid && t->shapes.other_awake_body == NOT_AWAKE && u < touches + count; u++)
            t->solid = !(holds_up(u, t) && is_hidden_by(r, t, u));
}

void measure_contacts(const rigid *r, uint32_t place) {
    const awake_body *m = &r->awake_bodies.items[place];
    if (!m->touches.count)
        return;
    contact *touches = r->touches.items + m->touches.first;
    uint32_t outsiders = 0;
    for (contact *t = touches; t < touches + m->touches.count; t++) {
        measure_contact(r, m, t);
        outsiders += t->touching && t->shapes.other_awake_body == NOT_AWAKE;
    }
    if (outsiders > 1)
        weld_seams(r, touches, m->touches.count);
}
