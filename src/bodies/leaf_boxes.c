#include "bodies/leaf_boxes.h"

#include <float.h>

enum {
    MAX_SWEEP_LEVEL = 40,
    FEW_NEIGHBOURS = 3,
    MANY_NEIGHBOURS = 10,
    MAX_PERIOD = LEAF_BOX_MAX_TICKS / 2,
    /* Fewer entries give no useful density. A cluster is denser than its bounds show, hence the cap. */
    FEWEST_TO_SEED = 64,
    MAX_SEEDED_LEVEL = 29,
    /* A large fat box is renewed seldom, but is seldom alone. The box's lifetime rises slowly while the box
     * is alone, and halves when it is not. */
    FIRST_FAT_TICKS = 16,
    FAT_TICKS_STEP = 4,
    FEWEST_FAT_TICKS = 4,
    MOST_FAT_TICKS = 48,
};

/* A renewal costs about as much as shorter boxes save in this many rays. */
#define QUERIES_PER_RENEWAL 64.0
#define SHORTEST_PERIOD_FOR_QUERIES 16.0
/* Bodies in one square region renew in the same tick. They share their paths through the tree, so
 * those are warm in the cache, and history keeps one copy of them and not one for each body. */
#define LARGEST_REGION_METERS 64.0
/* Where bodies are close together their sweeps are short. A region shrinks with those, so that it never
 * holds a whole crowd. */
#define REGION_IN_SWEEPS 4.0
/* A fat box has room for the body's speed times this, */
#define FAT_SPEED_SLACK 1.2
/* or for this share of the speed that the last box allowed. */
#define FAT_SPEED_MEMORY 0.9

cpVect leaf_point(const world_scale *scale, const proxy *p, const trajectory *t, instant now) {
    return leaf_point_at(p, t->rotation, trajectory_position(t, now, scale->dt));
}

/* The box of a shape's vertices, placed by each of two positions. The pad covers the rounding of the sums. */
static cpBB leaf_box(const world_scale *scale, cpBB vertices, cpFloat radius, cpVect from, cpVect to) {
    cpBB positions = cpBBExpand(cpBBNew(from.x, from.y, from.x, from.y), to);
    cpFloat magnitude = box_magnitude(vertices) + box_magnitude(positions) + radius;
    return box_grown(cpBBNew(vertices.l + positions.l, vertices.b + positions.b, vertices.r + positions.r,
                             vertices.t + positions.t),
                     radius + 4 * scale->tolerance + 8 * DBL_EPSILON * magnitude);
}

cpBB leaf_bounds(const world_scale *scale, const proxy *p, const trajectory *t, instant now) {
    cpVect position = trajectory_position(t, now, scale->dt);
    return leaf_box(scale, proxy_vertex_bounds(p, t->rotation), p->radius, position, position);
}

cpBB leaf_swept_bounds(const world_scale *scale, const proxy *p, const trajectory *t, instant now,
                       weft_tick until) {
    return leaf_box(scale, proxy_vertex_bounds(p, t->rotation), p->radius,
                    trajectory_position(t, now, scale->dt), trajectory_position_by(t, until, scale->dt));
}

static cpFloat sweep_distance(const world_scale *scale, unsigned level) {
    return (cpFloat)(1 << level / 2) * (level % 2 ? M_SQRT2 : 1) / 1024 * scale->units_per_meter;
}

static weft_tick power_of_two_within(unsigned ticks) {
    return 1 << (31 - __builtin_clz(ticks));
}

/* A power of two, so that bodies of different speeds still renew together. */
static weft_tick period_of(const world_scale *scale, const proxy *p, cpFloat speed, cpBB box) {
    cpFloat step = speed * scale->dt, ticks = sweep_distance(scale, p->sweep_level) / step;
    if (ticks * scale->queries_per_moving_leaf > QUERIES_PER_RENEWAL)
        ticks = cpfmin(
            ticks, cpfmax(QUERIES_PER_RENEWAL / scale->queries_per_moving_leaf, SHORTEST_PERIOD_FOR_QUERIES));
    ticks = cpfmax(ticks, cpfmin(box.r - box.l, box.t - box.b) / step);
    if (!(ticks < (cpFloat)MAX_PERIOD))
        return MAX_PERIOD;
    return ticks < 1 ? 1 : power_of_two_within((unsigned)ticks);
}

/* A power of two in metres, so that neighbours mostly agree on the region's size. */
static cpFloat region_of(const world_scale *scale, const proxy *p, cpFloat speed, cpBB box) {
    cpFloat travel = cpfmin(sweep_distance(scale, p->sweep_level), speed * scale->dt * (cpFloat)MAX_PERIOD);
    cpFloat wanted = REGION_IN_SWEEPS * cpfmax(travel, cpfmin(box.r - box.l, box.t - box.b));
    cpFloat side = LARGEST_REGION_METERS * scale->units_per_meter;
    while (side / 2 >= wanted && side > sweep_distance(scale, 0))
        side /= 2;
    return side;
}

static uint64_t phase_of(cpFloat side, cpBB box) {
    uint64_t column = (uint64_t)(int64_t)cpfclamp(cpffloor(box.l / side), -1e15, 1e15);
    uint64_t row = (uint64_t)(int64_t)cpfclamp(cpffloor(box.b / side), -1e15, 1e15);
    /* Steps of the two irrational numbers that spread a grid most evenly. */
    return (column * 0xc13fa9a902a6328fU + row * 0x91e10da5c79e7b1cU) >> 40;
}

/* The tick when the proxy's region is next renewed, a quarter of a period ahead or more. */
static weft_tick expiry_of(const world_scale *scale, const proxy *p, cpFloat speed, cpBB box,
                           weft_tick period, instant now) {
    weft_tick soonest = now.tick + 1 + period / 4;
    weft_tick phase = (weft_tick)(phase_of(region_of(scale, p, speed, box), box) * (uint64_t)period >> 24);
    return soonest + ((phase - soonest) & (period - 1));
}

tree_entry leaf_entry(const world_scale *scale, proxy *p, const body_state *owner, instant now) {
    const trajectory *t = proxy_trajectory_in(owner, p);
    cpBB vertices = proxy_vertex_bounds(p, t->rotation);
    if ((p->flags & PROXY_LOCAL) && has_fat_box(owner)) {
        const fat_box *fat = &owner->fat;
        return (tree_entry){p, leaf_box(scale, vertices, p->radius + fat->half, fat->centre, fat->centre),
                            fat->expiry};
    }
    cpVect position = trajectory_position(t, now, scale->dt);
    if (t->end == TRAJECTORY_ONE_TICK)
        return (tree_entry){p, leaf_swept_bounds(scale, p, t, now, now.tick + 1), WEFT_FOREVER};
    if (t->turns) {
        vertices = proxy_turning_bounds(p, t->rotation, owner->turning.spin * scale->dt);
        cpVect last = trajectory_position_by(t, now.tick + 1, scale->dt);
        return (tree_entry){p, leaf_box(scale, vertices, p->radius, position, last), WEFT_FOREVER};
    }
    if (!trajectory_moves(t))
        return (tree_entry){p, leaf_box(scale, vertices, p->radius, position, position), WEFT_FOREVER};
    cpBB box = box_grown(cpBBOffset(vertices, position), p->radius);
    cpFloat speed = cpvlength(t->velocity);
    weft_tick expiry = expiry_of(scale, p, speed, box, period_of(scale, p, speed, box), now);
    bool ends = t->duration <= seconds_between(t->start, (instant){expiry, 0}, scale->dt);
    return (tree_entry){
        p, leaf_box(scale, vertices, p->radius, position, trajectory_position_by(t, expiry, scale->dt)),
        ends ? WEFT_FOREVER : expiry};
}

void fat_box_choose(const world_scale *scale, body_state *s, instant now) {
    if (s->turns)
        return;
    const proxy *first = body_next_proxy(s->body, 0);
    int ticks = !has_fat_box(s) ? FIRST_FAT_TICKS
                : s->alone      ? s->fat_ticks + FAT_TICKS_STEP
                                : s->fat_ticks / 2;
    cpFloat speed =
        cpfmax(FAT_SPEED_SLACK * cpvlength(s->trajectory.velocity), FAT_SPEED_MEMORY * s->fat.speed);
    s->fat_ticks = (uint8_t)(ticks < FEWEST_FAT_TICKS ? FEWEST_FAT_TICKS
                             : ticks > MOST_FAT_TICKS ? MOST_FAT_TICKS
                                                      : ticks);
    s->fat = (fat_box){0};
    s->alone = false;
    if (!first || !is_steered(s, now))
        return;
    cpBB box = proxy_bounds(first, &s->trajectory, now, scale->dt);
    weft_tick period = period_of(scale, first, speed, box), wanted = power_of_two_within(s->fat_ticks);
    weft_tick expiry = expiry_of(scale, first, speed, box, period < wanted ? period : wanted, now);
    s->fat = (fat_box){.centre = trajectory_position(&s->trajectory, now, scale->dt),
                       .half = speed * seconds_between(now, (instant){expiry, 0}, scale->dt),
                       .speed = speed,
                       .expiry = expiry};
}

void sweep_adapt(proxy *p, size_t neighbours) {
    if (neighbours <= FEW_NEIGHBOURS && p->sweep_level < MAX_SWEEP_LEVEL)
        p->sweep_level++;
    for (; neighbours >= MANY_NEIGHBOURS && p->sweep_level > 0; neighbours /= 2)
        p->sweep_level--;
}

void sweep_note_queries(world_scale *scale, size_t queries, size_t moving_leaves) {
    cpFloat latest = (cpFloat)queries / (cpFloat)(moving_leaves + 1);
    scale->queries_per_moving_leaf = cpfmax(cpflerp(scale->queries_per_moving_leaf, latest, 1.0 / 16), 1e-9);
}

void sweep_seed(const world_scale *scale, const table *states, tree_entry_list *entries, instant now) {
    if (entries->count < FEWEST_TO_SEED)
        return;
    cpBB bounds = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < entries->count; i++) {
        const proxy *p = entries->items[i].leaf;
        bounds = cpBBExpand(bounds, leaf_point(scale, p, proxy_trajectory(states, p), now));
    }
    const proxy *first = entries->items[0].leaf;
    bounds = cpBBMerge(bounds, leaf_bounds(scale, first, proxy_trajectory(states, first), now));
    cpFloat spacing = sqrt(cpBBArea(bounds) / (cpFloat)entries->count);
    uint8_t level = 0;
    while (level < MAX_SEEDED_LEVEL && sweep_distance(scale, level) < 1.8 * spacing)
        level++;
    for (size_t i = 0; i < entries->count; i++) {
        proxy *p = entries->items[i].leaf;
        p->sweep_level = level;
        entries->items[i] = leaf_entry(scale, p, state_find(states, p->id), now);
    }
}
