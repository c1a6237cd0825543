/* The rigid part of a tick, and what it leaves in the layer. */
#include "rigid/work.h"

#include <string.h>

/* In metres and seconds. */
#define SLOP 0.005
#define REST_SPEED 0.03
#define REST_TIME 0.5
/* Chipmunk's default: a tenth of an overlap is undone in each sixtieth of a second. */
#define OVERLAP_LEFT_AFTER_A_SECOND 0.0017970102999144334
/* A sweep stops up to two short of a shape that has no thickness. */
#define MARGIN_TOLERANCES 4.0
/* What gravity gives in so many ticks is a body settling, not a blow. */
#define BOUNCE_TICKS 3.0

enum { MEASURING_GRAIN = 64 };

void rigid_open(rigid *r, lazy_motion *m, const weft_world_def *def) {
    cpFloat meter = def->units_per_meter;
    *r = (rigid){.heap = m->heap, .motion = m};
    r->rules = (rigid_rules){
        .dt = def->dt,
        .tolerance = m->scale->tolerance,
        .gravity = def->gravity,
        .iterations = def->iterations,
        .margin = MARGIN_TOLERANCES * m->scale->tolerance,
        .slop = SLOP * meter,
        .bias = 1 - pow(OVERLAP_LEFT_AFTER_A_SECOND, def->dt),
        .bounce_speed = BOUNCE_TICKS * cpvlength(def->gravity) * def->dt,
        .rest_speed = REST_SPEED * meter,
        .max_speed = WEFT_MAX_RIGID_SPEED * meter,
        .rest_ticks = (uint64_t)cpfmax(2, round(REST_TIME / def->dt)),
    };
}

void rigid_close(rigid *r) {
    heap *h = r->heap;
    key_map_free(h, &r->places);
    list_free(h, &r->diverged);
    list_free(h, &r->ids);
    list_free(h, &r->neighbours);
    list_free(h, &r->awake_bodies);
    list_free(h, &r->candidates);
    list_free(h, &r->touches);
    list_free(h, &r->awake_joints);
    list_free(h, &r->islands);
    list_free(h, &r->stripes);
    list_free(h, &r->order);
    list_free(h, &r->solver_bodies);
    list_free(h, &r->solver_contacts);
    list_free(h, &r->solver_joints);
}

static void begin(rigid *r, rigid_state *s, body_store *shapes) {
    r->state = s;
    r->shapes = shapes;
    r->now = (instant){shapes->broadphase.tick, 0};
    r->ids.count = r->diverged.count = 0;
}

bool rigid_prepare(rigid *r, rigid_state *s, body_store *shapes) {
    if (!s->awake.count && !s->roused.count)
        return true;
    begin(r, s, shapes);
    TABLE_EACH (&s->roused, name) {
        if (!wake_island(r, name))
            return false;
    }
    table_release(r->heap, &s->roused);
    if (!table_collect(r->heap, &s->awake, &r->ids))
        return false;
    for (size_t i = 0; i < r->ids.count; i++)
        if (!stop_short(r, r->ids.items[i]))
            return false;
    return broadphase_update(r->motion->bodies, shapes);
}

/* A lazy body that does the approaching tells of the bump itself, in this tick or in the next. */
static bool is_told_by_motion(const rigid *r, const contact *t, const pair *p, size_t told) {
    const proxy *other = t->shapes.other;
    if (!proxy_is_lazy(other))
        return false;
    cpVect velocity = proxy_trajectory(current_states(r), other)->velocity;
    if (other->response != RESPONSE_PUSH && heads_into(velocity, t->manifold.normal) && t->speed > 0 &&
        t->speed <= cpvdot(velocity, t->manifold.normal))
        return true;
    for (const contact_event *c = r->motion->contacts.items; told > 0; told--, c++)
        if (c->kind == WEFT_BUMP && pair_compare(&c->pair, p) == 0)
            return true;
    return false;
}

static bool tell_of_bumps(rigid *r) {
    size_t told = r->motion->contacts.count;
    cpFloat time = (cpFloat)(r->now.tick - 1) * r->rules.dt + r->rules.dt;
    for (size_t i = 0; i < r->touches.count; i++) {
        const contact *t = &r->touches.items[i];
        if (!t->solid || t->was_solid)
            continue;
        pair p = pair_of(t->shapes.own, t->shapes.other);
        cpVect normal = p.a.id == t->shapes.own->id ? t->manifold.normal : cpvneg(t->manifold.normal);
        if (!is_told_by_motion(r, t, &p, told) &&
            !list_push(r->heap, &r->motion->contacts,
                       (contact_event){WEFT_BUMP, p, manifold_middle(&t->manifold), normal, t->speed, time}))
            return false;
    }
    return true;
}

static bool store_contact_caches(rigid *r, const awake_body *m) {
    size_t size = 0;
    for (uint32_t i = 0; i < m->touches.count; i++)
        size += r->touches.items[m->touches.first + i].touching ? sizeof(contact_cache) : 0;
    if (!size) {
        if (!heap_ready(r->heap))
            return false;
        table_put(r->heap, &r->state->contact_caches, m->id, NULL);
        return true;
    }
    blob *list = blob_reserve_at(r->heap, &r->state->contact_caches, m->id, size);
    if (!list)
        return false;
    list->size = (uint32_t)size;
    contact_cache *out = blob_items(list, contact_cache);
    for (uint32_t i = 0; i < m->touches.count; i++) {
        const contact *t = &r->touches.items[m->touches.first + i];
        if (!t->touching)
            continue;
        *out = (contact_cache){t->shapes.other->id, (uint64_t)t->shapes.own->shape_index,
                               (uint64_t)t->shapes.other->shape_index, t->solid};
        if (t->solid) {
            memcpy(out->normal_impulses, t->normal_impulses, sizeof t->normal_impulses);
            memcpy(out->tangent_impulses, t->tangent_impulses, sizeof t->tangent_impulses);
        }
        out++;
    }
    return true;
}

static bool store_results(rigid *r) {
    for (size_t i = 0; i < r->awake_joints.count; i++)
        if (r->awake_joints.items[i].diverged &&
            !list_push(r->heap, &r->diverged, r->awake_joints.items[i].id))
            return false;
    for (size_t i = 0; i < r->awake_bodies.count; i++) {
        const awake_body *m = &r->awake_bodies.items[i];
        if (!store_contact_caches(r, m) || (m->diverged && !list_push(r->heap, &r->diverged, m->id)))
            return false;
    }
    for (size_t i = 0; i < r->islands.count; i++)
        if (r->islands.items[i].falls_asleep && !put_to_sleep(r, &r->islands.items[i]))
            return false;
    return true;
}

/* Motion need predict nothing for a mover with no lazy body and no sensor in its way: whatever comes later
 * looks for itself. So only the others are left as changes for it to find. */
static bool spare_predictions(rigid *r) {
    lazy_state *lazy = r->motion->state;
    body_tables_assign(r->heap, &lazy->predicted, &r->shapes->current);
    for (size_t i = 0; i < r->awake_bodies.count; i++) {
        const awake_body *m = &r->awake_bodies.items[i];
        cpFloat stray = cpvdistsq(m->record->trajectory.velocity, m->expected) * r->rules.dt * r->rules.dt;
        if (m->no_lazy_neighbours && stray <= r->rules.slop * r->rules.slop &&
            !table_item(&lazy->persistent_pairs, m->id))
            continue;
        if (!heap_ready(r->heap))
            return false;
        state_edit(r->heap, &lazy->predicted.states, m->id)->stamp = 0;
    }
    return true;
}

static bool move_and_solve(rigid *r, pool *workers) {
    if (!gather_movers(r))
        return false;
    share_work(workers, (range){0, (uint32_t)r->awake_bodies.count}, MEASURING_GRAIN, measure_contacts, r);
    return tell_of_bumps(r) && find_islands(r) && solve_islands(r, workers) && store_results(r) &&
           broadphase_update(r->motion->bodies, r->shapes) && spare_predictions(r);
}

bool rigid_advance(rigid *r, rigid_state *s, body_store *shapes, pool *workers) {
    begin(r, s, shapes);
    if (!s->bodies.count && !s->seen.bodies.count)
        return true;
    if (!wake_disturbed(r) || !take_lazy_impulses(r) || (s->awake.count && !move_and_solve(r, workers)))
        return false;
    if (s->islands.count)
        body_tables_assign(r->heap, &s->seen, &shapes->current);
    return true;
}
