#include "characters/probe.h"

#include "broadphase/tree_walk.h"
#include "lazy/persistent_pairs.h"
#include "platform/maths.h"

/* The sine of the angle within which a surface is nearly parallel to a shift. */
#define NEARLY_PARALLEL 0.3
/* The sine of the angle within which a normal is that of a face. */
#define FLUSH_SINE 1e-6
/* 89.9 degrees. Rounding must not make ground of an upright wall. */
#define STEEPEST_GROUND 1.569

probe probe_of(const broadphase *view, const rigid_state *rigid_bodies, const table *persistent_pairs,
               const world_scale *scale, const body_state *s, const proxy *solid,
               const weft_character_def *wish, hull_room *room) {
    return (probe){
        .view = view,
        .joints = table_item(&rigid_bodies->joined, solid->id) ? rigid_bodies : NULL,
        .joined = &rigid_bodies->joined,
        .broken = persistent_pairs_any_broken(persistent_pairs, solid->id) ? persistent_pairs : NULL,
        .solid = solid,
        .shape = moving_shape_of(solid, &s->trajectory, room).hull,
        .id = solid->id,
        .filter = solid->filter,
        .is_rigid = s->is_rigid,
        .drop = wish->drop,
        .up = wish->up,
        .right = cpvrperp(wish->up),
        .steepest = maths_direction(cpfmin(wish->max_slope, STEEPEST_GROUND)),
        .step_height = wish->step_height,
        .dt = scale->dt,
        .meter = scale->units_per_meter,
        .tolerance = scale->tolerance,
        .slack = CHARACTER_SLACK * scale->units_per_meter,
        .slop = CHARACTER_SLOP * scale->units_per_meter,
    };
}

static bool meets(const probe *p, const proxy *other) {
    return other->id != p->id && !(other->flags & PROXY_SENSOR) && other->response != RESPONSE_PASS &&
           !(p->drop && (other->flags & PROXY_ONE_WAY)) && filters_meet(p->filter, other->filter) &&
           !(p->joints && joints_part(p->joints, p->id, other->id)) &&
           !(p->broken && persistent_pairs_is_broken(p->broken, p->solid, other));
}

/* The shapes that the character may meet within a box. The trees' boxes are caches, so each shape must also
 * meet the box by its own bounds. */
typedef struct neighbours {
    const probe *probe;
    cpBB box;
    unsigned next_tree;
    tree_walk walk;
    hull_room room;
} neighbours;

static void neighbours_start(neighbours *n, const probe *p, cpBB box) {
    n->probe = p;
    n->box = box_grown(box, p->slack);
    n->next_tree = 0;
    n->walk.slots = 0;
    n->walk.waiting = 0;
}

static bool neighbours_next(neighbours *n, moving_shape *out) {
    const probe *p = n->probe;
    const tree *trees[] = {&p->view->still, &p->view->moving, &p->view->awake};
    for (;;) {
        const proxy *other = tree_walk_next(&n->walk);
        if (!other && n->next_tree == sizeof trees / sizeof trees[0])
            return false;
        if (!other) {
            tree_walk_start(&n->walk, trees[n->next_tree++],
                            box_as_limits(box_limits(box_grown(n->box, p->slack))));
        } else if (meets(p, other)) {
            const trajectory *t = proxy_trajectory(&p->view->states, other);
            if (!cpBBIntersects(n->box, proxy_bounds(other, t, (instant){p->view->tick, 0}, p->dt)))
                continue;
            *out = moving_shape_of(other, t, &n->room);
            return true;
        }
    }
}

bool probe_any(const probe *p, cpVect at, cpFloat reach, neighbour_test *test, const void *context) {
    neighbours near;
    neighbours_start(&near, p, box_grown(cpBBOffset(hull_bounds(p->shape), at), reach));
    for (moving_shape other; neighbours_next(&near, &other);)
        if (test(p, at, &other, context))
            return true;
    return false;
}

separation probe_distance(const probe *p, cpVect at, const moving_shape *other) {
    return hull_distance(p->shape, cpvsub(at, probe_position_of(p, other)), other->hull);
}

cpVect probe_travel_of(const probe *p, const proxy *other) {
    if (!proxy_is_lazy(other))
        return cpvzero;
    const trajectory *t = proxy_trajectory(&p->view->states, other);
    return cpvsub(trajectory_position_by(t, p->view->tick + 1, p->dt),
                  trajectory_position_by(t, p->view->tick, p->dt));
}

static bool comes_before(const surface *x, const surface *y) {
    if (x->distance != y->distance || x->sink != y->sink)
        return x->distance != y->distance ? x->distance < y->distance : x->sink < y->sink;
    return x->proxy->id != y->proxy->id ? x->proxy->id < y->proxy->id
                                        : x->proxy->shape_index < y->proxy->shape_index;
}

static void keep(surfaces *all, surface s) {
    const unsigned room = sizeof all->items / sizeof all->items[0];
    unsigned place = all->count;
    for (; place > 0 && comes_before(&s, &all->items[place - 1]); place--)
        if (place < room)
            all->items[place] = all->items[place - 1];
    if (place < room)
        all->items[place] = s;
    all->count += all->count < room;
}

static bool is_face_normal(hull h, cpVect normal) {
    uint32_t at = farthest_vertex(h, normal);
    for (uint32_t i = 0; i < h.count; i++) {
        cpVect edge = cpvsub(h.vertices[i], h.vertices[at]);
        if (i != at && fabs(cpvdot(edge, normal)) <= FLUSH_SINE * cpvlength(edge))
            return true;
    }
    return false;
}

bool probe_is_within_one_way(const probe *p, cpVect at, const moving_shape *other) {
    return (other->proxy->flags & PROXY_ONE_WAY) && probe_distance(p, at, other).distance < -p->slop;
}

static bool continues_ledge(const probe *p, cpVect at, const moving_shape *other, const void *corner) {
    const surface *s = corner;
    cpVect point = cpvsub(s->point, probe_position_of(p, other));
    return probe_is_within_one_way(p, at, other) &&
           hull_distance((hull){&cpvzero, 1, 0}, point, other->hull).distance <= p->slack;
}

/* A one-way ledge may be made of many shapes. While the character passes through one, the corner of the next
 * is a seam. */
static bool is_seam_in_passage(const probe *p, cpVect at, const surface *s, hull outline) {
    return (s->proxy->flags & PROXY_ONE_WAY) && !is_face_normal(outline, s->normal) &&
           probe_any(p, at, 0, continues_ledge, s);
}

typedef struct cast {
    hull shape;
    cpVect from, velocity;
    cpFloat limit;
    bool others_move, only_one_way;
} cast;

/* How far a lift that is not yet in the character's path may approach in one tick, in metres. Beyond that,
 * lazy motion and the solver still stop the character. */
#define FLIGHT_MARGIN 0.5

static surfaces sweep(const probe *p, cast c) {
    surfaces all = {.count = 0};
    cpBB box = cpBBOffset(hull_bounds(c.shape), c.from);
    box = cpBBMerge(box, cpBBOffset(box, cpvmult(c.velocity, c.limit)));
    neighbours near;
    neighbours_start(&near, p, box_grown(box, c.others_move ? FLIGHT_MARGIN * p->meter : 0));
    for (moving_shape other; neighbours_next(&near, &other);) {
        if (c.only_one_way && !(other.proxy->flags & PROXY_ONE_WAY))
            continue;
        cpVect position = probe_position_of(p, &other);
        cpVect velocity = c.others_move ? cpvsub(c.velocity, probe_travel_of(p, other.proxy)) : c.velocity;
        impact hit;
        if (!hull_sweep(c.shape, cpvsub(c.from, position), velocity, c.limit, other.hull, p->tolerance,
                        &hit) ||
            (hit.inside && !hit.deepening) || !shape_blocks(&other, hit.normal, hit.depth > p->slop))
            continue;
        surface met = {
            other.proxy, hit.time, hit.sink_time, hit.inside ? hit.depth : 0, cpvadd(hit.point, position),
            hit.normal};
        bool is_ray = c.shape.vertices != p->shape.vertices;
        if (is_ray || !is_seam_in_passage(p, cpvadd(c.from, cpvmult(velocity, hit.time)), &met, other.hull))
            keep(&all, met);
    }
    return all;
}

surfaces probe_cast(const probe *p, cpVect from, cpVect heading, cpFloat length) {
    return sweep(p, (cast){p->shape, from, heading, length});
}

surface probe_ray(const probe *p, cpVect from, cpVect heading, cpFloat length) {
    return sweep(p, (cast){{&cpvzero, 1, 0}, from, heading, length}).items[0];
}

surface probe_flight(const probe *p, cpVect from, cpVect travel) {
    return sweep(p, (cast){p->shape, from, travel, 1, true}).items[0];
}

bool probe_lands_on_one_way(const probe *p, cpVect from, cpVect travel) {
    return sweep(p, (cast){p->shape, from, travel, 1, true, true}).count > 0;
}

cpVect probe_shift(const probe *p, cpVect from, cpVect heading, cpFloat length) {
    cpVect way = heading;
    for (int slides = 0; slides < 2 && length > 0; slides++) {
        cpFloat gain = cpvdot(way, heading);
        surface first = probe_cast(p, from, way, length / gain).items[0];
        from = cpvadd(from, cpvmult(way, first.proxy ? first.distance : length / gain));
        if (!first.proxy || -cpvdot(first.normal, heading) > NEARLY_PARALLEL)
            break;
        length -= first.distance * gain;
        way = cpvmult(cpvperp(first.normal), cpvcross(first.normal, heading) > 0 ? 1 : -1);
        if (cpvdot(way, heading) < NEARLY_PARALLEL)
            break;
    }
    return from;
}
