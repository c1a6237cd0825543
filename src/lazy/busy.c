/* Which bodies are busy, and their ranges. */
#include "lazy/busy.h"

#include "bodies/prefetch.h"

enum {
    MOST_CALM_TICKS = 8, /* A body that goes longer without a bump is no longer busy. */
    /* After a streak, a bump within so many ticks of the last change makes a body busy. */
    RECRUITS_LIFETIME = 2,
    BOX_TICKS = 32, /* The lifetime of a busy body's fat box. */
    PLACE_BITS = 32,
    CELL_BITS = 14, /* For each axis, in the order of the bodies. */
};

/* A BOUNCE body may be thrown to a higher speed. Its range allows for this multiple of the mean speed. */
#define BOUNCE_SPEED_ROOM 2.0
/* Half the side of a new fat box, in radii of the range. */
#define BOX_IN_RANGES 3.0
/* Below this radius, in tolerances, the exact test grows a circle, which the rough test does not allow for.
 */
#define LEAST_RADIUS_IN_TOLERANCES 4.0

/* Whether the body gives way, and is one solid circle about its origin. */
static bool is_plain_circle(const world_scale *scale, const body_state *s) {
    const proxy *p = s->body->first;
    return s->body->shape_count == 1 && p->response <= RESPONSE_SLIDE && p->flags == PROXY_LOCAL &&
           p->vertex_count == 1 && cpveql(p->vertices[0], cpvzero) &&
           p->radius > LEAST_RADIUS_IN_TOLERANCES * scale->tolerance;
}

bool busy_note_bump(lazy_motion *m, busy_body *b, const body_state *s, weft_tick lasted) {
    if (b) {
        m->busy.next.items[b - m->busy.bodies.items].record.calm_ticks = 0;
        return true;
    }
    if (lasted > RECRUITS_LIFETIME || s->streak < STEERED_STREAK || !is_plain_circle(m->scale, s))
        return true;
    cpFloat speed = cpvlength(s->trajectory.velocity);
    return speed * m->scale->dt > s->body->first->radius ||
           list_push(m->heap, &m->busy.next,
                     (placed_record){{s->body->id, .speed = (float)speed}, s->trajectory.origin});
}

/* Makes the body's fat box hold its range. */
static void cover_range(lazy_motion *m, const busy_body *b, const body_state *s) {
    cpFloat room = has_fat_box(s) && s->fat.expiry > m->now.tick ? s->fat.half - b->travel : -1;
    bool covered = fabs(b->home.x - s->fat.centre.x) <= room && fabs(b->home.y - s->fat.centre.y) <= room;
    if (covered && !s->alone)
        return;
    body_state *own = state_edit(m->heap, &m->store->current.states, b->id);
    own->alone = false;
    if (covered)
        return;
    own->fat = (fat_box){.centre = b->home,
                         .half = BOX_IN_RANGES * b->travel,
                         .speed = b->travel / m->scale->dt,
                         .expiry = m->now.tick + BOX_TICKS};
    tree_replace(m->heap, &m->store->broadphase.moving, b->circle, b->home,
                 leaf_entry(m->scale, b->circle, own, m->now));
}

static bool admit(lazy_motion *m, const busy_record *record, cpFloat mean_speed) {
    busy_set *set = &m->busy;
    const body_state *s = store_state(m->store, record->id);
    if (!s || busy_find(m, record->id))
        return true;
    if (record->calm_ticks >= MOST_CALM_TICKS || !is_plain_circle(m->scale, s))
        return list_push(m->heap, &set->leavers, record->id);
    proxy *circle = s->body->first;
    cpVect home = trajectory_position(&s->trajectory, m->now, m->scale->dt);
    cpFloat speed = cpvlength(s->trajectory.velocity);
    cpFloat thrown = cpfmin(BOUNCE_SPEED_ROOM * mean_speed, circle->radius / 2 / m->scale->dt);
    cpFloat fastest = circle->response == RESPONSE_BOUNCE ? cpfmax(speed, thrown) : speed;
    cpFloat slack = 8 * m->scale->tolerance +
                    64 * DBL_EPSILON * (manhattan_length(home) + manhattan_length(s->trajectory.origin));
    cpFloat travel = fastest * m->scale->dt + slack;
    /* A body that could move farther than its radius would be on too many lists. */
    if (!(travel <= circle->radius))
        return list_push(m->heap, &set->leavers, record->id);
    busy_body *b = &set->bodies.items[set->bodies.count++];
    *b = (busy_body){.circle = circle,
                     .id = record->id,
                     .object = circle->owner.object,
                     .radius = circle->radius,
                     .mass = s->body->mass,
                     .home = home,
                     .travel = travel,
                     .reach = circle->radius + travel + slack,
                     .filter = circle->filter};
    set->next.items[set->next.count++] =
        (placed_record){{record->id, record->calm_ticks + 1, (float)speed}, home};
    if (!key_map_put(m->heap, &set->places, b->id, set->bodies.count) || !heap_ready(m->heap))
        return false;
    cover_range(m, b, s);
    return true;
}

static void look_ahead_to_records(const lazy_motion *m, const busy_record *records, size_t left) {
    body_batch bodies;
    bodies.count = batch_of(left);
    for (size_t i = 0; i < bodies.count; i++)
        key_map_prefetch(&m->busy.places, bodies.ids[i] = records[i].id);
    prefetch_bodies(m->store, &bodies);
    prefetch_first_proxies(&bodies);
}

bool busy_open_tick(lazy_motion *m) {
    busy_set *set = &m->busy;
    const busy_record *records = blob_items(m->state->busy, busy_record);
    size_t count = blob_count(m->state->busy, busy_record);
    key_map_clear(&set->places);
    set->bodies.count = set->leavers.count = set->next.count = 0;
    set->has_lists = false;
    if (!list_reserve(m->heap, &set->bodies, count) || !list_reserve(m->heap, &set->next, count))
        return false;
    cpFloat speeds = 0;
    for (size_t i = 0; i < count; i++)
        speeds += (cpFloat)records[i].speed;
    for (size_t i = 0; i < count; i++) {
        if (i % PREFETCH_BATCH == 0)
            look_ahead_to_records(m, records + i, count - i);
        if (!admit(m, &records[i], speeds / (cpFloat)count))
            return false;
    }
    return true;
}

static uint64_t with_gaps_between_bits(uint32_t bits) {
    bits = (bits | bits << 8) & 0x00ff00ffU;
    bits = (bits | bits << 4) & 0x0f0f0f0fU;
    bits = (bits | bits << 2) & 0x33333333U;
    return (bits | bits << 1) & 0x55555555U;
}

/* Fills set->order with the indices of set->next, in Morton order. So neighbours get nearby places. */
static bool sort_by_place(lazy_motion *m) {
    busy_set *set = &m->busy;
    if (!list_reserve(m->heap, &set->order, set->next.count))
        return false;
    cpBB bounds = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < set->next.count; i++)
        bounds = cpBBExpand(bounds, set->next.items[i].place);
    cpFloat side = cpfmax(cpfmax(bounds.r - bounds.l, bounds.t - bounds.b), m->scale->tolerance);
    cpFloat scale = (cpFloat)((1 << CELL_BITS) - 1) / side;
    set->order.count = set->next.count;
    for (size_t i = 0; i < set->order.count; i++) {
        cpVect cell = cpvmult(cpvsub(set->next.items[i].place, cpv(bounds.l, bounds.b)), scale);
        uint64_t code = with_gaps_between_bits((uint32_t)cell.x) | with_gaps_between_bits((uint32_t)cell.y)
                                                                       << 1;
        set->order.items[i] = code << PLACE_BITS | i;
    }
    return radix_sort(m->heap, &m->sorting, &set->order, UINT64_MAX << PLACE_BITS);
}

bool busy_close_tick(lazy_motion *m) {
    busy_set *set = &m->busy;
    blob_release(m->heap, &m->state->busy);
    if (!set->next.count)
        return true;
    if (!sort_by_place(m) || !(m->state->busy = blob_make(m->heap, set->next.count * sizeof(busy_record))))
        return false;
    busy_record *records = blob_items(m->state->busy, busy_record);
    for (size_t i = 0; i < set->next.count; i++)
        records[i] = set->next.items[(uint32_t)set->order.items[i]].record;
    return true;
}
