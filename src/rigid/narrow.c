/* The narrow phase: which of a mover's candidates touch, and which of those are solid. */
#include "rigid/work.h"

#include <string.h>

/* Tiles that are out of line by less than this share of the slop make one surface. */
#define WELD_SHARE 0.2
#define SLOPS_INTO_CORNERS 3

static cpVect shift_of(const rigid *r, const collider *c) {
    return collider_shift(c, r->now, r->rules.dt);
}

static bool faces_both(const touch *t) {
    return collider_blocks(t->shapes.other, t->patch.normal, false) &&
           collider_blocks(t->shapes.own, cpvneg(t->patch.normal), false);
}

static bool is_one_way(const touch *t) {
    return (t->shapes.own->flags | t->shapes.other->flags) & COLLIDER_ONE_WAY;
}

static bool stood_on_something(const mover *m, const collider *own) {
    const manifold *old = blob_items(m->manifolds, manifold);
    for (size_t i = 0; i < blob_count(m->manifolds, manifold); i++)
        if (old[i].solid && old[i].shape_index == (uint64_t)own->shape_index)
            return true;
    return false;
}

/* Whether they came together from outside in this tick, and did not merely end a passage. A body that has
 * sunk into one tile comes onto the next as deep. */
static bool has_landed(const rigid *r, const mover *m, const touch *t) {
    cpFloat unexplained =
        -t->patch.distance - t->speed * r->rules.dt - cpfmax(m->swing, 0) - 2 * r->rules.slop;
    return t->speed >= -r->rules.rest_speed &&
           (unexplained <= 0 || (unexplained <= m->state->skin && stood_on_something(m, t->shapes.own)));
}

static void measure_touch(const rigid *r, const mover *m, touch *t) {
    const collider *own = t->shapes.own, *other = t->shapes.other;
    const manifold *old = manifold_in(m->manifolds, own, other);
    cpVect shift = shift_of(r, other);
    hull a = collider_hull(own), b = collider_hull(other);
    patch *p = &t->patch;
    t->was_solid = old && old->solid;
    t->solid = t->touching =
        patch_find(&a, cpvneg(shift), &b, old ? r->rules.slop : r->rules.margin, r->rules.slop, p);
    if (!t->touching)
        return;
    p->points[0] = cpvadd(p->points[0], shift);
    p->points[1] = cpvadd(p->points[1], shift);
    static const manifold none = {0};
    memcpy(t->normal_impulses, (old ? old : &none)->normal_impulses, sizeof t->normal_impulses);
    memcpy(t->tangent_impulses, (old ? old : &none)->tangent_impulses, sizeof t->tangent_impulses);

    cpVect middle = patch_middle(p), velocity = other->velocity;
    t->surface_velocity = velocity;
    if (t->shapes.other_mover != NO_MOVER)
        velocity = point_velocity(r->movers.items[t->shapes.other_mover].state, middle);
    else if (!collider_does(other, WEFT_PUSH) && collider_heads_into(other, p->normal))
        /* It will bump, and give way. To the solver it would be as a PUSH. */
        t->surface_velocity = cpvsub(velocity, cpvmult(p->normal, cpvdot(velocity, p->normal)));
    t->speed = cpvdot(cpvsub(velocity, point_velocity(m->state, middle)), p->normal);
    if (is_one_way(t))
        t->solid = faces_both(t) && (t->was_solid || has_landed(r, m, t));
}

static bool reaches_beyond(const rigid *r, const collider *c, cpVect point, cpVect direction) {
    point = cpvsub(point, shift_of(r, c));
    for (uint32_t i = 0; i < c->vertex_count; i++)
        if (cpvdot(cpvsub(c->vertices[i], point), direction) + c->radius > WELD_SHARE * r->rules.slop)
            return true;
    return false;
}

/* Whether the part of a shape that t meets is hidden: it lies on cover's, which reaches farther along the
 * normal. */
static bool is_hidden_by(const rigid *r, const touch *t, const touch *cover) {
    cpFloat weld = WELD_SHARE * r->rules.slop;
    hull h = collider_hull(cover->shapes.other);
    cpVect back = cpvneg(shift_of(r, cover->shapes.other)), middle = patch_middle(&t->patch);
    if (!reaches_beyond(r, cover->shapes.other, middle, t->patch.normal) ||
        !cpBBContainsVect(box_grown(hull_bounds(h), weld), cpvadd(middle, back)))
        return false;
    /* In a hollow corner it may ride over the foot of a ramp, but not sink through the floor behind a wall.
     */
    if (-t->patch.distance > SLOPS_INTO_CORNERS * r->rules.slop &&
        reaches_beyond(r, t->shapes.other, patch_middle(&cover->patch), cover->patch.normal))
        return false;
    for (int i = 0; i < 2; i++)
        if (t->patch.used[i] && hull_gap((hull){&t->patch.points[i], 1, 0}, back, h).distance > weld)
            return false;
    return true;
}

static bool holds_up(const touch *support, const touch *t) {
    return support != t && support->solid && support->shapes.other_mover == NO_MOVER &&
           support->shapes.own == t->shapes.own;
}

/* A body lies a little deep in a floor of tiles. So it meets the side of the next, which must not stop it. */
static void weld_seams(const rigid *r, touch *touches, uint32_t count) {
    for (touch *t = touches; t < touches + count; t++)
        for (const touch *u = touches; t->solid && t->shapes.other_mover == NO_MOVER && u < touches + count;
             u++)
            t->solid = !(holds_up(u, t) && is_hidden_by(r, t, u));
}

void measure_touches(const rigid *r, uint32_t place) {
    const mover *m = &r->movers.items[place];
    if (!m->touches.count)
        return;
    touch *touches = r->touches.items + m->touches.first;
    uint32_t outsiders = 0;
    for (touch *t = touches; t < touches + m->touches.count; t++) {
        measure_touch(r, m, t);
        outsiders += t->touching && t->shapes.other_mover == NO_MOVER;
    }
    if (outsiders > 1)
        weld_seams(r, touches, m->touches.count);
}
