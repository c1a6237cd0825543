/* The narrow phase: each awake body's contacts, made from its pairs and from the last tick's contacts.
 *
 * Two shapes that have hardly moved relative to each other keep their manifold, with its normal and its arms
 * as they were in the world's axes. The solver has brought the manifold's separations up to date. This is
 * Box2D 3's contact recycling. */
#include "base/binary_search.h"
#include "rigid/breaking.h"
#include "rigid/forecast.h"

enum { BODY_GRAIN = 64, FEW_OUTSIDERS = 12, NEAR_AT_ONCE = 32 };

/* The cosine beyond which a manifold has turned too far to keep its impulses. */
#define SAME_NORMAL 0.7F

/* One thread's progress through its bodies. */
typedef struct cursor {
    rigid *rigid;
    contact *contacts;
    uint32_t next;
    const contact *old, *old_end;
    const place_pair *pair, *pairs_end;
    outsider *outsider, *outsiders_end;
} cursor;

static inline const contact *take_old(cursor *at, contact_key key) {
    for (; at->old < at->old_end; at->old++) {
        contact_key old = contact_key_of(at->old);
        if ((old.other == key.other) & (old.own == key.own) &
            (old.other_shape_index == key.other_shape_index))
            return at->old++;
        if (!contact_key_before(old, key))
            break;
    }
    return NULL;
}

static inline float least_separation(const solver_contact *m) {
    float second = m->separation[m->point_count > 1];
    return second < m->separation[0] ? second : m->separation[0];
}

static solver_vector in_meters(cpVect v, cpFloat meter) {
    return (solver_vector){(float)(v.x * meter), (float)(v.y * meter)};
}

static float squared_distance(solver_vector p, solver_vector q) {
    return (p.x - q.x) * (p.x - q.x) + (p.y - q.y) * (p.y - q.y);
}

/* Points are in order along the tangent, so no feature ids are needed. A contact from a save of format 1 has
 * no normal. */
static inline void warm_start(solver_contact *m, const solver_contact *old) {
    bool has_normal = old->normal.x != 0 || old->normal.y != 0;
    if (!old->point_count ||
        (has_normal && old->normal.x * m->normal.x + old->normal.y * m->normal.y < SAME_NORMAL))
        return;
    m->tangent_impulse = old->tangent_impulse;
    m->rolling_impulse = m->rolling_resistance > 0 ? old->rolling_impulse : 0;
    if (old->point_count == m->point_count) {
        m->normal_impulse[0] = old->normal_impulse[0];
        m->normal_impulse[1] = old->normal_impulse[1];
        return;
    }
    bool second = m->point_count == 2 && squared_distance(old->arms[0].a, m->arms[1].a) <
                                             squared_distance(old->arms[0].a, m->arms[0].a);
    m->normal_impulse[second] =
        (float)cpfmin(old->normal_impulse[0] + old->normal_impulse[1], SOLVER_MAX_IMPULSE);
}

static const weft_shape *rich_surface_of(const proxy *p) {
    static const weft_shape plain = {0};
    return p->flags & PROXY_RICH_SURFACE ? &p->source.geometry->shape : &plain;
}

/* Only a shape that can roll has a radius that counts. */
static void set_surface(const rigid *r, const shape_pair *p, solver_contact *m) {
    const weft_shape *a = rich_surface_of(p->own), *b = rich_surface_of(p->other);
    cpFloat radius = cpfmax(p->own->radius, p->immovable ? 0 : p->other->radius);
    m->surface_speed = (float)((a->surface_speed + b->surface_speed) * r->rules.meter);
    m->rolling_resistance =
        (float)(cpfmax(a->rolling_resistance, b->rolling_resistance) * radius * r->rules.meter);
}

/* A one-way shape bears what has come onto it from outside, and not what merely ends a passage. A body that
 * has sunk into one tile comes onto the next as deep. */
static bool has_landed(const rigid *r, const awake_body *b, const shape_pair *p, const manifold *m) {
    cpFloat approach = -cpvdot(swept_pair_travel(&p->swept), m->normal);
    cpFloat unexplained = -m->separation - cpfmax(approach, 0) - 2 * r->rules.slop;
    if (approach < -r->rules.rest_speed * r->rules.dt || unexplained > p->allowance / 2)
        return false;
    for (size_t i = 0; unexplained > 0 && i < b->old_contacts.count; i++)
        if (b->old_contacts.items[i].touching && b->old_contacts.items[i].shape_index == p->own->shape_index)
            return true;
    return unexplained <= 0;
}

static bool is_solid(const rigid *r, const awake_body *b, const shape_pair *p, const forecast *f,
                     const contact *old) {
    const manifold *m = &f->meeting.manifold;
    if (pair_is_one_way(p) &&
        !(pair_blocks(r, p, m->normal) &&
          ((old && old->manifold.point_count) || f->meeting.time > 0 || has_landed(r, b, p, m))))
        return false;
    return !p->immovable || !is_hidden_by_seam(r, p, &f->meeting, b->center);
}

static void fill_manifold(const rigid *r, const shape_pair *p, const forecast *f, solver_contact *m) {
    cpFloat meter = r->rules.meter;
    m->point_count = f->count;
    m->normal = in_meters(f->meeting.manifold.normal, 1);
    m->friction = (float)p->own->friction * (float)p->other->friction;
    m->elasticity = (float)(p->own->elasticity * p->other->elasticity);
    for (uint32_t i = 0; i < f->count; i++) {
        m->separation[i] = (float)(f->points[i].separation * meter);
        m->arms[i] =
            (struct solver_arms){in_meters(f->points[i].arm_a, meter), in_meters(f->points[i].arm_b, meter)};
    }
    if ((p->own->flags | p->other->flags) & PROXY_RICH_SURFACE)
        set_surface(r, p, m);
}

/* Makes the contact of a pair, if the pair needs one. `note` names the shapes. Returns NULL unless the
 * contact is solid. */
static inline contact *make_contact(cursor *at, shape_pair *p, const contact *old, contact_note note,
                                    uint32_t row) {
    rigid *r = at->rigid;
    awake_body *b = body_of_shape(r, note.shape);
    forecast f;
    forecast_contact(r, p, &f);
    if (f.count && passes_freely(r, p))
        return NULL;
    bool solid = f.count && is_solid(r, b, p, &f, old);
    if (f.risky && !solid)
        r->awake.shapes.items[note.shape].suspect = true;
    if (!f.count || (!solid && f.meeting.time > 0))
        return NULL;

    uint32_t place = at->next++;
    contact *c = &at->contacts[place];
    *c = (contact){.manifold = {.a = r->awake.briefs.items[note.shape].body, .b = row},
                   .other = p->other->id,
                   .other_shape_index = p->other->shape_index,
                   .shape_index = (uint16_t)p->own->shape_index,
                   .with_rigid = !p->immovable};
    r->marks.items[place] = 0;
    if (!solid)
        return NULL;
    fill_manifold(r, p, &f, &c->manifold);
    if ((p->own->flags | p->other->flags) & PROXY_RICH_SURFACE)
        set_strength(r, p, note, &c->manifold);
    cpFloat opening = cpfmin(f.points[0].separation, f.points[f.count - 1].separation);
    if (old && opening <= r->rules.speculative)
        warm_start(&c->manifold, &old->manifold);
    c->touching = old && old->touching && opening <= r->rules.slop;
    b->restless |= c->manifold.surface_speed != 0;
    if (!p->immovable && f.meeting.time == 0 && p->swept.a.hull.count + p->swept.b.hull.count > 2)
        c->slack = (float)(cpfclamp(p->allowance / 2 + opening, 0, r->rules.recycle) * r->rules.meter);

    r->marks.items[place] = (uint8_t)((c->touching ? 0 : MARK_APART) | (f.risky ? MARK_WATCHED : 0));
    note.opening = (float)opening;
    note.meeting_time = (float)f.meeting.time;
    if (f.risky)
        note.safe_separation = (float)(turn_errors(r, note.shape, note.other_shape) +
                                       (p->immovable ? 2 * swept_hull_swing(&p->swept.b) : 0) - p->allowance);
    r->notes.items[place] = note;
    return c;
}

static bool outsider_before(const void *x, const void *y) {
    const proxy *a = ((const outsider *)x)->proxy, *b = ((const outsider *)y)->proxy;
    return a->id != b->id ? a->id < b->id : a->shape_index < b->shape_index;
}

static void sort_outsiders(outsider *items, size_t count) {
    if (count > FEW_OUTSIDERS) {
        sort_items(items, count, outsider_before);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        outsider taken = items[i];
        size_t place = i;
        for (; place > 0 && outsider_before(&taken, &items[place - 1]); place--)
            items[place] = items[place - 1];
        items[place] = taken;
    }
}

/* A sleeper gets no contact. A sleeper that needs one has been woken, unless the body that touches it woke
 * only in this tick. */
static __attribute__((noinline)) void meet_outsiders(cursor *at, uint32_t shape) {
    rigid *r = at->rigid;
    outsider *first = at->outsider;
    while (at->outsider < at->outsiders_end && at->outsider->shape == shape)
        at->outsider++;
    sort_outsiders(first, (size_t)(at->outsider - first));
    faced_hull_room room;
    uint32_t first_made = at->next;
    for (const outsider *o = first; o < at->outsider; o++) {
        if (proxy_is_rigid(o->proxy))
            continue;
        shape_pair p;
        pair_with_outsider(r, shape, o->proxy, &room, &p);
        const contact *old = take_old(at, contact_key_between(p.own, p.other));
        if (!make_contact(at, &p, old, (contact_note){o->proxy, shape, NOT_AWAKE}, o->row) ||
            o->row == SOLVER_GROUND)
            continue;
        r->rows.items[o->row].velocity = in_meters(p.swept.b.travel, r->rules.meter / r->rules.dt);
        r->rows.items[o->row].spin = (float)(p.swept.b.turn / r->rules.dt);
        body_of_shape(r, shape)->restless = true;
    }
    if (at->next - first_made > 1)
        hide_shielded_contacts(r, at->contacts, (range){first_made, at->next - first_made});
}

static __attribute__((noinline)) void measure_pair(cursor *at, uint32_t own, uint32_t other,
                                                   const contact *old) {
    const rigid *r = at->rigid;
    if (is_parted(r, body_of_shape(r, own), r->awake.briefs.items[other].id))
        return;
    shape_pair p;
    pair_with_awake(r, own, other, &p);
    make_contact(at, &p, old, (contact_note){p.other, own, other}, r->awake.briefs.items[other].body);
}

/* The slack must cover this tick's free paths too, or the pair could close at a point that the manifold
 * lacks. */
static inline bool recycle(cursor *at, uint32_t own, uint32_t other, const contact *old) {
    const rigid *r = at->rigid;
    const shape_brief *a = &r->awake.briefs.items[own], *b = &r->awake.briefs.items[other];
    f32x4 moves = f32x4_abs(a->travels - b->travels);
    float meter = (float)r->rules.meter;
    float slack = old->slack - (moves[2] + moves[3] + a->last_swing + b->last_swing) * meter;
    if (!(slack > (moves[0] + moves[1] + a->swing + b->swing) * meter) ||
        ((a->flags | b->flags) & BRIEF_RICH) || is_parted(r, &r->awake.bodies.items[a->body], b->id))
        return false;
    uint32_t place = at->next++;
    contact *c = &at->contacts[place];
    *c = *old;
    c->manifold.a = a->body;
    c->manifold.b = b->body;
    c->manifold.friction = a->friction * b->friction;
    c->slack = slack;
    float opening = least_separation(&old->manifold) * (float)r->rules.units_per_meter;
    bool touching = old->touching & (opening <= (float)r->rules.slop);
    c->touching = touching;
    r->marks.items[place] = touching ? 0 : MARK_APART;
    if (!touching)
        r->notes.items[place] = (contact_note){r->awake.shapes.items[other].proxy, own, other, opening};
    return true;
}

/* The short path, for two inelastic circles about their bodies' centres, as in a horde. False if they close
 * so fast that they must be swept. */
static inline bool meet_discs(cursor *at, uint32_t own, uint32_t other, const contact *old) {
    const rigid *r = at->rigid;
    const shape_brief *a = &r->awake.briefs.items[own], *b = &r->awake.briefs.items[other];
    const awake_body *body_a = &r->awake.bodies.items[a->body], *body_b = &r->awake.bodies.items[b->body];
    cpFloat radius_a = r->awake.shapes.items[own].hull.radius,
            radius_b = r->awake.shapes.items[other].hull.radius;
    cpVect apart = cpvsub(body_b->center, body_a->center);
    cpFloat distance = cpvlength(apart), opening = distance - (radius_a + radius_b);
    cpVect normal = cpvmult(apart, 1 / distance);
    cpFloat closing = cpvdot(cpvsub(body_a->travel, body_b->travel), normal);
    cpFloat half_allowance = ALLOWED_SHARE / 2 * (radius_a + radius_b);
    if (!(cpfmax(closing, 0) - cpfmin(opening, 0) < half_allowance))
        return false;
    if (opening >= cpfmax(r->rules.speculative, closing) || is_parted(r, body_a, b->id))
        return true;

    cpFloat meter = r->rules.meter;
    uint32_t place = at->next++;
    contact *c = &at->contacts[place];
    *c = (contact){
        .manifold = {.a = a->body,
                     .b = b->body,
                     .point_count = 1,
                     .friction = a->friction * b->friction,
                     .normal = in_meters(normal, 1),
                     .separation = {(float)(opening * meter)},
                     .arms = {{in_meters(normal, radius_a * meter), in_meters(normal, -radius_b * meter)}}},
        .other = b->id,
        .other_shape_index = b->shape_index,
        .shape_index = a->shape_index,
        .with_rigid = true,
        .touching = old && old->touching && opening <= r->rules.slop};
    if (old && opening <= r->rules.speculative)
        warm_start(&c->manifold, &old->manifold);
    r->marks.items[place] = c->touching ? 0 : MARK_APART;
    r->notes.items[place] = (contact_note){r->awake.shapes.items[other].proxy, own, other, (float)opening};
    return true;
}

/* Keeps the partners whose free paths come near the shape's. The loop does not branch on the test, since the
 * processor could not predict that branch. Only the first test implies that their fat boxes meet. */
static inline size_t take_near(cursor *at, uint32_t own, uint32_t *near) {
    const shape_brief *briefs = at->rigid->awake.briefs.items, *a = &briefs[own];
    f32x4 limits = box_as_limits(box_swept(a->box, a->travels));
    size_t count = 0;
    for (; count < NEAR_AT_ONCE && at->pair < at->pairs_end && *at->pair >> 32 == own; at->pair++) {
        const shape_brief *b = &briefs[near[count] = (uint32_t)*at->pair];
        count += f32x4_all((box_swept(b->box, b->travels) <= limits) &
                           (box_swept(a->box, a->travels - b->travels) <= box_as_limits(b->box)));
    }
    return count;
}

static inline void meet_awake(cursor *at, uint32_t own) {
    const shape_brief *briefs = at->rigid->awake.briefs.items, *a = &briefs[own];
    uint32_t near[NEAR_AT_ONCE];
    for (size_t count = NEAR_AT_ONCE; count == NEAR_AT_ONCE;) {
        count = take_near(at, own, near);
        for (size_t i = 0; i < count; i++) {
            const shape_brief *b = &briefs[near[i]];
            const contact *old = take_old(at, (contact_key){2U * a->shape_index + 1, b->shape_index, b->id});
            if (b->flags & BRIEF_NEW)
                old = NULL;
            if (a->flags & b->flags & BRIEF_DISC ? !meet_discs(at, own, near[i], old)
                                                 : !old || !recycle(at, own, near[i], old))
                measure_pair(at, own, near[i], old);
        }
    }
}

/* Orders a key that starts with a place against the place after the last that is wanted. */
static int compare_pair(const void *item, const void *end) {
    return *(const place_pair *)item >> 32 < *(const uint32_t *)end ? -1 : 1;
}

/* A body's contacts may start wherever its pairs and outsiders do, since the bodies before it need no more
 * room. */
static cursor cursor_at(rigid *r, contact *contacts, uint32_t place) {
    const pair_cache *c = &r->pairs;
    uint32_t shape = r->awake.bodies.items[place].shapes.first;
    size_t pairs = upper_bound(c->pairs.items, c->pairs.count, sizeof(place_pair), &shape, compare_pair);
    /* Other threads are sorting their outsiders, so search the outsiders' keys instead. */
    size_t outsiders =
        upper_bound(c->found.items, c->outsiders.count, sizeof(place_pair), &shape, compare_pair);
    cursor at = {.rigid = r, .contacts = contacts, .next = (uint32_t)(pairs + outsiders)};
    if (c->pairs.count) {
        at.pair = c->pairs.items + pairs;
        at.pairs_end = c->pairs.items + c->pairs.count;
    }
    if (c->outsiders.count) {
        at.outsider = c->outsiders.items + outsiders;
        at.outsiders_end = c->outsiders.items + c->outsiders.count;
    }
    return at;
}

typedef struct narrow_phase {
    rigid *rigid;
    contact_array *array;
} narrow_phase;

static void find_contacts_of(void *context, uint32_t first, uint32_t end) {
    const narrow_phase *phase = context;
    rigid *r = phase->rigid;
    cursor at = cursor_at(r, phase->array->items, first);
    if (end < r->awake.bodies.count)
        at.outsiders_end = cursor_at(r, at.contacts, end).outsider;
    for (uint32_t place = first; place < end; place++) {
        const awake_body *b = &r->awake.bodies.items[place];
        uint32_t start = at.next;
        at.old = b->old_contacts.items;
        at.old_end = b->old_contacts.count ? at.old + b->old_contacts.count : at.old;
        EACH_IN (b->shapes, shape) {
            if (at.outsider < at.outsiders_end && at.outsider->shape == shape)
                meet_outsiders(&at, shape);
            meet_awake(&at, shape);
        }
        phase->array->owners[place] = (contact_owner){b->id, {start, at.next - start}};
    }
    if (end == r->awake.bodies.count) {
        r->contact_count = at.next;
        return;
    }
    for (uint32_t unused = at.next, stop = cursor_at(r, at.contacts, end).next; unused < stop; unused++) {
        memset(&at.contacts[unused].manifold, 0, offsetof(solver_contact, normal));
        r->marks.items[unused] = 0;
    }
}

bool find_contacts(rigid *r) {
    rigid_state *s = r->state;
    size_t most = r->pairs.pairs.count + r->pairs.outsiders.count, count = r->awake.bodies.count;
    if (!list_reserve(r->heap, &r->marks, most) || !list_reserve(r->heap, &r->notes, most))
        return false;
    narrow_phase phase = {r, contact_array_make(r->heap, (uint32_t)count, most)};
    if (!phase.array)
        return false;
    run_stage(r, find_contacts_of, &phase, count, BODY_GRAIN);
    contact_array_release(r->heap, &s->contacts);
    s->contacts = phase.array;
    for (key_list *taken = &r->awake.with_own_contacts; taken->count;) {
        if (!heap_ready(r->heap))
            return false;
        table_put(r->heap, &s->contacts_by_owner, taken->items[--taken->count], NULL);
    }
    return true;
}
