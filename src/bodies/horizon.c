#include "bodies/horizon.h"

#include <float.h>

enum {
    MAX_PACE = 40,
    FEW_NEIGHBOURS = 3,
    MANY_NEIGHBOURS = 10,
    MAX_PERIOD = HORIZON_MAX_TICKS / 2,
    /* Fewer say too little of how dense they are. A cluster is denser than its bounds show, hence the cap. */
    FEWEST_TO_SEED = 64,
    MAX_SEEDED_PACE = 29,
};

/* A renewal costs about what shorter boxes save this many rays. */
#define QUERIES_PER_RENEWAL 64.0
#define SHORTEST_PERIOD_FOR_QUERIES 16.0
/* Bodies in one square region renew in the same tick. They share their paths through the tree, so
 * those are warm in the cache, and history keeps one copy of them and not one for each body. */
#define LARGEST_REGION_METERS 64.0
/* Where bodies are close together their horizons are short. A region shrinks with those, so that it never
 * holds a whole crowd. */
#define REGION_IN_HORIZONS 4.0

cpVect horizon_point(const world_scale *scale, const proxy *c, instant now) {
    return cpvadd(c->vertices[0], proxy_shift(c, now, scale->dt));
}

static cpBB padded(const world_scale *scale, cpBB box) {
    cpFloat magnitude = cpfmax(cpfmax(-box.l, box.r), cpfmax(-box.b, box.t));
    cpFloat pad = 4 * scale->tolerance + 8 * DBL_EPSILON * magnitude;
    return cpBBNew(box.l - pad, box.b - pad, box.r + pad, box.t + pad);
}

cpBB horizon_bounds(const world_scale *scale, const proxy *c, instant now) {
    return padded(scale, cpBBOffset(hull_bounds(proxy_hull(c)), proxy_shift(c, now, scale->dt)));
}

static cpFloat reach_of(const world_scale *scale, unsigned pace) {
    return (cpFloat)(1 << pace / 2) * (pace % 2 ? M_SQRT2 : 1) / 1024 * scale->units_per_meter;
}

/* A power of two, so that bodies of different speeds still renew together. */
static weft_tick period_of(const world_scale *scale, const proxy *c, cpBB box) {
    cpFloat step = cpvlength(c->velocity) * scale->dt, ticks = reach_of(scale, c->pace) / step;
    if (ticks * scale->queries_per_mover > QUERIES_PER_RENEWAL)
        ticks = cpfmin(ticks,
                       cpfmax(QUERIES_PER_RENEWAL / scale->queries_per_mover, SHORTEST_PERIOD_FOR_QUERIES));
    ticks = cpfmax(ticks, cpfmin(box.r - box.l, box.t - box.b) / step);
    if (!(ticks < (cpFloat)MAX_PERIOD))
        return MAX_PERIOD;
    return ticks < 1 ? 1 : 1 << (31 - __builtin_clz((unsigned)ticks));
}

/* A power of two in metres, so that neighbours mostly agree on it. */
static cpFloat region_of(const world_scale *scale, const proxy *c, cpBB box) {
    cpFloat travel =
        cpfmin(reach_of(scale, c->pace), cpvlength(c->velocity) * scale->dt * (cpFloat)MAX_PERIOD);
    cpFloat wanted = REGION_IN_HORIZONS * cpfmax(travel, cpfmin(box.r - box.l, box.t - box.b));
    cpFloat side = LARGEST_REGION_METERS * scale->units_per_meter;
    while (side / 2 >= wanted && side > reach_of(scale, 0))
        side /= 2;
    return side;
}

static uint64_t phase_of(cpFloat side, cpBB box) {
    uint64_t column = (uint64_t)(int64_t)cpfclamp(cpffloor(box.l / side), -1e15, 1e15);
    uint64_t row = (uint64_t)(int64_t)cpfclamp(cpffloor(box.b / side), -1e15, 1e15);
    /* Steps of the two irrational numbers that spread a grid most evenly. */
    return (column * 0xc13fa9a902a6328fU + row * 0x91e10da5c79e7b1cU) >> 40;
}

tree_entry horizon_entry(const world_scale *scale, proxy *c, instant now) {
    cpBB still = hull_bounds(proxy_hull(c));
    cpBB box = cpBBOffset(still, proxy_shift(c, now, scale->dt));
    if (!(c->flags & PROXY_MOVING))
        return (tree_entry){c, padded(scale, box), WEFT_FOREVER};
    if (c->kind == WEFT_RIGID)
        return (tree_entry){
            c, padded(scale, cpBBMerge(still, cpBBOffset(still, cpvmult(c->velocity, scale->dt)))),
            WEFT_FOREVER};
    weft_tick period = period_of(scale, c, box), soonest = now.tick + 1 + period / 4;
    weft_tick phase = (weft_tick)(phase_of(region_of(scale, c, box), box) * (uint64_t)period >> 24);
    weft_tick expiry = soonest + ((phase - soonest) & (period - 1));
    cpFloat seconds = seconds_between(c->start, (instant){expiry, 0}, scale->dt);
    if (c->duration <= seconds) {
        seconds = c->duration;
        expiry = WEFT_FOREVER;
    }
    box = cpBBMerge(box, cpBBOffset(still, cpvmult(c->velocity, seconds)));
    return (tree_entry){c, padded(scale, box), expiry};
}

void horizon_learn(proxy *c, size_t neighbours) {
    if (!(c->flags & PROXY_MOVING))
        return;
    if (neighbours <= FEW_NEIGHBOURS && c->pace < MAX_PACE)
        c->pace++;
    for (; neighbours >= MANY_NEIGHBOURS && c->pace > 0; neighbours /= 2)
        c->pace--;
}

void horizon_note_queries(world_scale *scale, size_t queries, size_t movers) {
    cpFloat latest = (cpFloat)queries / (cpFloat)(movers + 1);
    scale->queries_per_mover = cpfmax(cpflerp(scale->queries_per_mover, latest, 1.0 / 16), 1e-9);
}

void horizon_seed(const world_scale *scale, tree_entry_list *entries, instant now) {
    if (entries->count < FEWEST_TO_SEED)
        return;
    cpBB bounds = horizon_bounds(scale, entries->items[0].leaf, now);
    for (size_t i = 1; i < entries->count; i++)
        bounds = cpBBExpand(bounds, horizon_point(scale, entries->items[i].leaf, now));
    cpFloat spacing = sqrt(cpBBArea(bounds) / (cpFloat)entries->count);
    uint8_t pace = 0;
    while (pace < MAX_SEEDED_PACE && reach_of(scale, pace) < 1.8 * spacing)
        pace++;
    for (size_t i = 0; i < entries->count; i++) {
        entries->items[i].leaf->pace = pace;
        entries->items[i] = horizon_entry(scale, entries->items[i].leaf, now);
    }
}
