#include "characters/ground.h"

/* A body stops up to two tolerances short of a shape that has no thickness. */
#define TOUCH_TOLERANCES 4.0
/* Two unit vectors whose dot product is above this are the same but for rounding. */
#define SAME_DIRECTION (1 - 1e-12)
/* A character slides down a surface whose normal leans up by less than this, to the ground at that surface's
 * foot. */
#define NEARLY_UPRIGHT 0.3
/* In metres a second. */
#define PASSING_SPEED 0.1

static cpVect face_normal(cpVect from, cpVect to) {
    return cpvnormalize(cpvrperp(cpvsub(to, from)));
}

/* At a corner, the character walks along the flatter face. The contact's normal is used only where it is
 * flatter still and does not come from a seam: on a crest, and under a flat sole. */
static cpVect walking_normal(const probe *p, const surface *s) {
    hull_room room;
    hull h = moving_shape_in(&p->view->states, s->proxy, &room).hull;
    if (h.count == 1)
        return s->normal;
    uint32_t at = farthest_vertex(h, s->normal);
    const cpVect faces[] = {face_normal(h.vertices[(at + h.count - 1) % h.count], h.vertices[at]),
                            face_normal(h.vertices[at], h.vertices[(at + 1) % h.count])};
    if (cpvdot(faces[0], s->normal) > SAME_DIRECTION || cpvdot(faces[1], s->normal) > SAME_DIRECTION ||
        probe_height(p, s->normal) > SAME_DIRECTION)
        return s->normal;
    cpVect flatter = faces[probe_height(p, faces[1]) > probe_height(p, faces[0])];
    bool is_edge = is_walkable(p, faces[0]) != is_walkable(p, faces[1]);
    return is_edge || probe_height(p, flatter) > probe_height(p, s->normal) ? flatter : s->normal;
}

static cpVect outward_of(const probe *p, const surface *s) {
    return probe_sideways(p, s->normal) < 0 ? cpvneg(p->right) : p->right;
}

/* The normal of the steepest slope that the character can walk, on the side that a surface faces. */
static cpVect steepest_normal(const probe *p, const surface *s) {
    return cpvadd(cpvmult(p->up, p->steepest.x), cpvmult(outward_of(p, s), p->steepest.y));
}

cpVect rim_of(const probe *p, const surface *s) {
    hull_room room;
    moving_shape other = moving_shape_in(&p->view->states, s->proxy, &room);
    cpVect corner = other.hull.vertices[farthest_vertex(other.hull, steepest_normal(p, s))];
    return cpvadd(cpvadd(corner, probe_position_of(p, &other)), cpvmult(p->up, other.hull.radius));
}

/* A steep slope may be made of many shapes, each with a rim that the next one covers. */
static bool is_covered(const probe *p, const surface *s, cpVect rim) {
    cpVect normal = steepest_normal(p, s);
    cpVect uphill = cpvsub(cpvmult(p->up, p->steepest.y), cpvmult(outward_of(p, s), p->steepest.x));
    return probe_ray(p, cpvadd(rim, cpvmult(cpvadd(uphill, cpvmult(normal, 0.02)), 4 * p->slack)),
                     cpvneg(normal), p->tolerance)
               .depth > 0;
}

/* The floor beside the rim is sought at several distances, since a riser may slant and a tread be narrow. */
static bool is_step(const probe *p, cpVect at, const surface *s) {
    enum { RAYS = 4 };
    cpVect rim = rim_of(p, s), outward = outward_of(p, s);
    cpFloat below_rim = probe_height(p, cpvsub(rim, s->point));
    if (probe_height(p, s->normal) <= 0 || below_rim > p->step_height + p->slack || is_covered(p, s, rim))
        return false;
    cpVect beside = cpvadd(s->point, cpvmult(p->up, below_rim));
    cpFloat middle = (hull_extent(p->shape, outward) - hull_extent(p->shape, cpvneg(outward))) / 2;
    cpFloat span = cpfmax(cpvdot(cpvsub(at, s->point), outward) + middle, 0);
    for (int i = 0; i < RAYS; i++) {
        cpVect from = cpvadd(beside, cpvmult(outward, p->slack + span * i / (RAYS - 1)));
        surface floor = probe_ray(p, from, cpvneg(p->up), p->step_height + 2 * p->slack);
        if (floor.proxy && floor.depth == 0 && is_walkable(p, floor.normal))
            return true;
    }
    return false;
}

ground ground_on(const probe *p, cpVect at, const surface *s) {
    if (!is_walkable(p, s->normal) && !is_step(p, at, s))
        return (ground){0};
    cpVect normal = walking_normal(p, s);
    return (ground){s->proxy, at, s->point, is_walkable(p, normal) ? normal : p->up, s->normal};
}

/* Considers the first ground that a cast meets, and any that is level with it. Returns the one that is most
 * nearly under the character's middle. */
static ground best_ground(const probe *p, cpVect at, const surfaces *met) {
    cpFloat middle = (hull_extent(p->shape, p->right) - hull_extent(p->shape, cpvneg(p->right))) / 2;
    cpFloat least = INFINITY, deepest = 0, farthest = met->items[0].distance + p->slack;
    ground best = {0};
    for (unsigned i = 0; i < met->count && met->items[i].distance <= farthest; i++) {
        const surface *s = &met->items[i];
        cpFloat off = fabs(probe_sideways(p, cpvsub(s->point, at)) - middle);
        ground g = ground_on(p, at, s);
        if (!g.proxy)
            continue;
        farthest = cpfmin(farthest, s->distance + TOUCH_TOLERANCES * p->tolerance);
        deepest = cpfmax(deepest, s->depth / probe_height(p, s->normal));
        if (off < least) {
            least = off;
            best = g;
        }
    }
    if (deepest > 0)
        best.rest =
            probe_shift(p, at, p->up, cpfmin(deepest, cpfmax(p->step_height, CHARACTER_HOVER * p->meter)));
    return best;
}

/* At the foot of a steep surface there may be a floor, or another surface that wedges the character. */
static ground ground_at_foot(const probe *p, cpVect at, const surface *steep, cpFloat reach) {
    cpVect outward = outward_of(p, steep), downhill = cpvperp(steep->normal);
    if (probe_height(p, downhill) > 0)
        downhill = cpvneg(downhill);
    cpFloat length = probe_height(p, steep->normal) < NEARLY_UPRIGHT ? reach / -probe_height(p, downhill) : 0;
    surfaces met = probe_cast(p, at, downhill, length + p->slack);
    if (!met.count)
        return (ground){0};
    const surface *first = &met.items[0];
    at = cpvadd(at, cpvmult(downhill, first->distance));
    ground g = best_ground(p, at, &met);
    if (g.proxy || cpvdot(first->normal, outward) >= 0)
        return g;
    return (ground){steep->proxy, at, steep->point, p->up, steep->normal};
}

ground ground_below(const probe *p, cpVect at, cpFloat reach) {
    surfaces met = probe_cast(p, at, cpvneg(p->up), reach + p->slack);
    const surface *first = &met.items[0];
    if (!met.count || first->distance > reach)
        return (ground){0};
    at = cpvsub(at, cpvmult(p->up, first->distance));
    ground g = best_ground(p, at, &met);
    return g.proxy ? g : ground_at_foot(p, at, first, reach - first->distance);
}

/* Lazy motion is exact between shapes that do not turn, and gives the BUMP of a landing only at the touch. */
ground ground_underfoot(const probe *p, cpVect at) {
    ground g = ground_below(p, at, p->slop);
    bool exact = g.proxy && !p->is_rigid && !(g.proxy->flags & PROXY_TURNS);
    return exact && probe_height(p, cpvsub(at, g.rest)) > TOUCH_TOLERANCES * p->tolerance ? (ground){0} : g;
}

cpVect point_velocity(const body_state *s, cpVect point, instant now, cpFloat dt) {
    if (!s)
        return cpvzero;
    cpVect center = s->is_rigid ? state_center(s, now, dt) : trajectory_position(&s->trajectory, now, dt);
    return cpvadd(state_velocity(s), cpvmult(cpvperp(cpvsub(point, center)), state_spin(s)));
}

cpVect ground_velocity(const probe *p, const body_tables *bodies, const ground *g) {
    cpVect carried = point_velocity(state_find(&bodies->states, g->proxy->id), g->point,
                                    (instant){p->view->tick, 0}, p->dt);
    return cpvadd(carried, cpvmult(cpvrperp(g->normal), ground_belt_speed(g)));
}

bool ground_is_passed(const probe *p, const body_tables *bodies, const ground *g, cpVect velocity) {
    return probe_height(p, velocity) > 0 &&
           cpvdot(cpvsub(velocity, ground_velocity(p, bodies, g)), g->normal) > PASSING_SPEED * p->meter;
}
