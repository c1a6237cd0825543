/* Makes the busy bodies' lists. One search of the trees serves a group of bodies that are close together. */
#include "broadphase/slanted.h"
#include "lazy/busy.h"
#include "lazy/pairs.h"

enum {
    STATES_AHEAD = 8,
    MOST_IN_GROUP = 16,
    MOST_NEAR_GROUP = 192, /* Leaves. A group that finds more gets no lists. */
};

/* The longest side of a group's box, in reaches of its first body. */
#define GROUP_SIDE_IN_REACHES 12.0

/* The leaves near a group. The busy ones are in floats, from the centre of the group's box. */
typedef struct surroundings {
    cpVect centre;
    size_t busy_count, outsider_count;
    union {
        float at[3][MOST_NEAR_GROUP + 8]; /* x, y and reach. */
        f32x4 lanes[3][MOST_NEAR_GROUP / 4 + 2];
    };
    uint32_t places[MOST_NEAR_GROUP];
    proxy *outsiders[MOST_NEAR_GROUP];
    rounded_box motions[MOST_NEAR_GROUP];
} surroundings;

static cpBB range_bounds(const busy_body *b) {
    return cpBBNewForCircle(b->home, b->reach);
}

/* x, y and reach. The reach is a little wide of the range, to cover the rounding to floats. */
static f32x4 range_in_floats(const surroundings *near, const busy_body *b) {
    cpVect offset = cpvsub(b->home, near->centre);
    return (f32x4){(float)offset.x, (float)offset.y,
                   (float)(b->reach + 1e-5 * (b->reach + manhattan_length(offset)))};
}

static void add_busy(surroundings *near, const busy_set *set, const busy_body *b) {
    f32x4 range = range_in_floats(near, b);
    near->at[0][near->busy_count] = range[0];
    near->at[1][near->busy_count] = range[1];
    near->at[2][near->busy_count] = range[2];
    near->places[near->busy_count++] = (uint32_t)(b - set->bodies.items);
}

/* Sets `complete` unless the group has too many leaves near it. */
static bool search_round(lazy_motion *m, cpBB box, surroundings *near, bool *complete) {
    if (!broadphase_collect(m->heap, &m->store->broadphase, box, &m->neighbours))
        return false;
    near->centre = cpBBCenter(box);
    near->busy_count = near->outsider_count = 0;
    *complete = m->neighbours.count <= MOST_NEAR_GROUP;
    size_t count = *complete ? m->neighbours.count : 0;
    const busy_body *busy[MOST_NEAR_GROUP];
    for (size_t i = 0; i < count; i++)
        key_map_prefetch(&m->busy.places, m->neighbours.items[i]->id);
    for (size_t i = 0; i < count; i++) {
        const proxy *p = m->neighbours.items[i];
        busy[i] = busy_find(m, p->id);
        prefetch_lines(busy[i] ? (const void *)busy[i] : proxy_trajectory(&m->store->current.states, p), 2);
    }
    for (size_t i = 0; i < count; i++) {
        proxy *p = m->neighbours.items[i];
        const busy_body *b = busy[i];
        if (b && !b->escaped) {
            add_busy(near, &m->busy, b);
            prefetch_lines(b->state, 1);
        } else if (!proxy_clears_box(p, box, 4 * m->scale->tolerance)) {
            near->motions[near->outsider_count] =
                rounded_box_of(m->scale, p, proxy_trajectory(&m->store->current.states, p), m->now);
            near->outsiders[near->outsider_count++] = p;
        }
    }
    /* These lanes meet nothing. */
    for (size_t i = near->busy_count; i % 8; i++) {
        near->at[0][i] = INFINITY;
        near->at[1][i] = near->at[2][i] = 0;
    }
    return true;
}

static i32x4 ranges_meet(const surroundings *near, size_t lane, f32x4 own) {
    f32x4 x = near->lanes[0][lane] - own[0], y = near->lanes[1][lane] - own[1];
    f32x4 reach = near->lanes[2][lane] + own[2];
    return x * x + y * y <= reach * reach;
}

static bool list_circles(lazy_motion *m, busy_body *b, const surroundings *near) {
    busy_set *set = &m->busy;
    if (!list_reserve(m->heap, &set->circles, set->circles.count + near->busy_count))
        return false;
    f32x4 own = range_in_floats(near, b);
    b->first_circle = (uint32_t)set->circles.count;
    /* 64 at a time, since the end of each loop over the bits is a branch that no processor can guess. */
    for (size_t first = 0; first < near->busy_count; first += 64) {
        uint64_t met = 0;
        for (size_t at = first; at < near->busy_count && at < first + 64; at += 8)
            met |= (uint64_t)f32x4_bits(ranges_meet(near, at / 4, own), ranges_meet(near, at / 4 + 1, own))
                   << (at - first);
        for (; met; met &= met - 1) {
            uint32_t place = near->places[first + (size_t)__builtin_ctzll(met)];
            const busy_body *other = &set->bodies.items[place];
            set->circles.items[set->circles.count] =
                (listed_circle){&other->state->trajectory, other->radius, place};
            set->circles.count += (other != b) & filters_meet(b->filter, other->filter);
        }
    }
    b->circle_count = (uint8_t)(set->circles.count - b->first_circle);
    return true;
}

static bool list_outsiders(lazy_motion *m, busy_body *b, const surroundings *near) {
    proxy_list *outsiders = &m->busy.outsiders;
    rounded_box range = busy_range(b);
    b->first_outsider = (uint32_t)outsiders->count;
    for (size_t i = 0; i < near->outsider_count; i++)
        if (!rounded_boxes_stay_apart(&range, &near->motions[i], m->scale->dt) &&
            relation_between(b->circle, near->outsiders[i]) != RELATION_NONE &&
            !list_push(m->heap, outsiders, near->outsiders[i]))
            return false;
    b->outsider_count = (uint8_t)(outsiders->count - b->first_outsider);
    return true;
}

static bool list_within(lazy_motion *m, busy_body *first, const busy_body *end, cpBB box) {
    _Static_assert(MOST_NEAR_GROUP <= UINT8_MAX, "a list's count is one byte");
    surroundings near;
    bool complete;
    if (!search_round(m, box, &near, &complete))
        return false;
    /* A list's start is 32 bits. */
    complete &= m->busy.circles.count + m->busy.outsiders.count < INT32_MAX;
    for (busy_body *b = first; complete && b < end; b++) {
        b->listed = !b->escaped;
        if (b->listed && !(list_circles(m, b, &near) && list_outsiders(m, b, &near)))
            return false;
    }
    return true;
}

bool busy_own_states(lazy_motion *m) {
    busy_set *set = &m->busy;
    const placed_record *records = set->next.items;
    set->circles.count = set->outsiders.count = 0;
    set->has_lists = set->bodies.count > 0;
    for (size_t i = 0; i < set->bodies.count; i++) {
        if (i + STATES_AHEAD < set->bodies.count) {
            prefetch_lines(
                page_at(&m->store->current.states, records[i + STATES_AHEAD].record.id / PAGE_RECORDS), 1);
            prefetch_lines(&set->bodies.items[i + STATES_AHEAD], 1);
        }
        if (!heap_ready(m->heap))
            return false;
        set->bodies.items[i].state = state_edit(m->heap, &m->store->current.states, records[i].record.id);
    }
    return true;
}

bool busy_list_group(lazy_motion *m, size_t first, size_t *end) {
    busy_body *bodies = m->busy.bodies.items;
    cpBB box = range_bounds(&bodies[first]);
    for (*end = first + 1; *end < m->busy.bodies.count && *end - first < MOST_IN_GROUP; ++*end) {
        cpBB grown = cpBBMerge(box, range_bounds(&bodies[*end]));
        if (cpfmax(grown.r - grown.l, grown.t - grown.b) > GROUP_SIDE_IN_REACHES * bodies[first].reach)
            break;
        box = grown;
    }
    return list_within(m, bodies + first, bodies + *end, box);
}

static bool lists(const busy_set *set, const busy_body *b, const proxy *p) {
    for (size_t i = 0; i < b->circle_count; i++)
        if (set->bodies.items[set->circles.items[b->first_circle + i].place].circle == p)
            return true;
    for (size_t i = 0; i < b->outsider_count; i++)
        if (set->outsiders.items[b->first_outsider + i] == p)
            return true;
    return false;
}

void busy_note_visitor(const lazy_motion *m, const proxy *visitor, const rounded_box *motion,
                       const proxy *found) {
    busy_body *b = busy_find(m, found->id);
    if (!b || !b->listed)
        return;
    rounded_box range = busy_range(b);
    b->listed =
        rounded_boxes_stay_apart(&range, motion, m->scale->dt - m->now.offset) || lists(&m->busy, b, visitor);
}
