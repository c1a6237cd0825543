#include "characters/walk.h"

/* In metres. A walk looks for the ground after each stride, so a stride must be shorter than a stair's
 * tread. */
#define STRIDE 0.125
/* A stride looks no farther down than ground of this gradient could fall away. */
#define MOST_GRADIENT 100.0

/* A fast walk takes longer strides. Each surface that the walk meets costs another move. */
enum { MOST_STRIDES = 16, MOST_MOVES = 4 * MOST_STRIDES, MOST_STACKED_SHAPES = 8 };

static void go(const probe *p, walk *w, cpVect to) {
    w->end = to;
    w->top = cpfmax(w->top, probe_height(p, to));
}

/* Heights are those of the contact points, so a round shape drops no farther than a box does. */
static bool drops_too_far(const probe *p, const ground *from, const ground *to) {
    cpVect change = cpvsub(to->point, from->point);
    cpFloat gradient = cpfmax(fabs(gradient_of(p, from->normal)), fabs(gradient_of(p, to->normal)));
    return from->proxy != to->proxy &&
           -probe_height(p, change) > p->step_height + p->slack + gradient * fabs(probe_sideways(p, change));
}

static void follow_ground(const probe *p, walk *w, cpFloat stride) {
    cpFloat gradient = cpfmin(p->steepest.y / p->steepest.x, MOST_GRADIENT);
    ground next = ground_below(p, w->end, p->step_height + p->slack + 2 * gradient * stride);
    w->grounded = next.proxy && !drops_too_far(p, &w->ground, &next);
    if (!w->grounded)
        return;
    w->bent |= cpvdist(next.rest, w->end) > 2 * p->tolerance;
    w->ground = next;
    go(p, w, next.rest);
}

/* How far the character must rise from `at` to pass over a surface for a length. Negative if the surface is
 * too high to be a step. */
static cpFloat rise_over(const probe *p, const ground *g, cpVect at, const surface *s, cpFloat length) {
    cpVect rim = rim_of(p, s), to_rim = cpvsub(rim, g->point);
    cpFloat floor = cpfmax(gradient_of(p, g->normal) * probe_sideways(p, to_rim), 0);
    if (!is_walkable(p, s->normal) && probe_height(p, to_rim) - floor > p->step_height + p->slack)
        return -1;
    cpFloat rise = probe_height(p, cpvsub(rim, at)) + hull_extent(p->shape, cpvneg(p->up));
    if (probe_height(p, s->normal) > UPRIGHT)
        rise = cpfmin(rise, length * fabs(gradient_of(p, s->normal)));
    return cpfmax(rise, 0) + p->slack;
}

/* Moves the character up, forward and down. Returns the distance forward, or 0 with nothing changed. */
static cpFloat step_over(const probe *p, walk *w, surface s, cpVect forward, cpFloat length) {
    cpVect at = w->end;
    for (int shapes = 0; shapes < MOST_STACKED_SHAPES; shapes++) {
        cpFloat rise = rise_over(p, &w->ground, at, &s, length);
        cpVect raised = probe_shift(p, at, p->up, rise);
        if (probe_height(p, cpvsub(raised, at)) <= p->tolerance)
            return 0;
        at = raised;
        s = probe_cast(p, at, forward, length).items[0];
        cpFloat gone = s.proxy ? s.distance : length;
        if (s.proxy && gone <= 2 * p->tolerance)
            continue;
        at = cpvadd(at, cpvmult(forward, gone));
        ground next = ground_below(p, at, probe_height(p, cpvsub(at, w->end)) + p->step_height + p->slack);
        if (!next.proxy)
            return 0;
        go(p, w, at);
        go(p, w, next.rest);
        w->ground = next;
        w->grounded = w->bent = true;
        return gone;
    }
    return 0;
}

/* Makes a walkable face the character's ground. A corner is stepped over instead, so that no speed is lost
 * there. */
static bool turn_onto(const probe *p, walk *w, const surface *s) {
    ground next = is_walkable(p, s->normal) ? ground_on(p, w->end, s) : (ground){0};
    if (!next.proxy || !cpveql(next.normal, s->normal))
        return false;
    w->ground = next;
    w->grounded = w->bent = true;
    return true;
}

walk walk_along(const probe *p, const ground *from, cpFloat distance) {
    walk w = {.end = from->rest, .ground = *from, .grounded = true, .top = probe_height(p, from->rest)};
    cpFloat sign = distance < 0 ? -1 : 1, left = fabs(distance);
    cpFloat stride = cpfmax(STRIDE * p->meter, left / (cpFloat)MOST_STRIDES);
    for (int moves = 0; moves < MOST_MOVES && left > 0 && !w.wall.proxy; moves++) {
        cpFloat length = cpfmin(left, stride);
        cpVect heading = cpvmult(cpvrperp(w.ground.normal), sign);
        surface s = probe_cast(p, w.end, heading, length).items[0];
        cpFloat gone = s.proxy ? s.distance : length;
        go(p, &w, cpvadd(w.end, cpvmult(heading, gone)));
        left -= gone;
        if (s.proxy && turn_onto(p, &w, &s))
            continue;
        cpFloat stepped = s.proxy ? step_over(p, &w, s, cpvmult(p->right, sign), length - gone) : 0;
        left -= stepped;
        if (stepped > 0)
            continue;
        w.wall = s;
        if (gone > 0)
            follow_ground(p, &w, gone);
    }
    w.left = sign * cpfmax(left, 0);
    return w;
}
