/* Keeping bodies that spin fast from turning through things. A turn is tried where the tick's travel ends, in
 * steps too short to pass anything, and is cut short where a shape has sunk about as deep as its skin. */
#include "rigid/mass.h"
#include "rigid/work.h"

enum { MOST_STEPS = 64 };

typedef struct aabb_margin {
    const proxy *own;
    cpVect from, to; /* The centre of mass, before and after the travel. */
    cpFloat arm;     /* To its farthest vertex. */
    cpFloat skin;
} aabb_margin;

static cpFloat distance_after(const aabb_margin *s, cpFloat angle, const proxy *other) {
    cpVect vertices[WEFT_MAX_VERTICES], rotation = cpvforangle(angle);
    for (uint32_t i = 0; i < s->own->vertex_count; i++)
        vertices[i] = cpvrotate(cpvsub(s->own->vertices[i], s->from), rotation);
    hull turned = hull_from_outline(vertices, s->own->vertex_count, s->own->radius);
    return hull_distance(turned, s->to, proxy_hull(other)).distance;
}

/* As much of turn as is safe. */
static cpFloat turn_allowed(const aabb_margin *s, cpFloat turn, const proxy *other) {
    if (hull_distance((hull){&s->to, 1, s->arm + s->own->radius}, cpvzero, proxy_hull(other)).distance > 0)
        return turn;
    cpFloat distance = distance_after(s, 0, other), depth = cpfmax(s->skin, s->skin / 2 - distance), done = 0;
    for (int step = 0; step < MOST_STEPS && distance + depth > s->skin / 4; step++) {
        done += (distance + depth) / s->arm;
        if (done >= cpfmin(fabs(turn), 2 * CP_PI))
            return turn;
        distance = distance_after(s, copysign(done, turn), other);
    }
    return copysign(done, turn);
}

bool limit_turn(rigid *r, const body *b, cpVect from, cpVect to, cpFloat *turn) {
    cpFloat whole = *turn;
    for (uint32_t i = 0; i < b->shape_count; i++) {
        const proxy *own = b->proxies[i];
        aabb_margin s = {own, from, to, 0,
                         cpfmax(hull_skin(proxy_hull(own), r->rules.tolerance), r->rules.slop)};
        for (uint32_t k = 0; k < own->vertex_count; k++)
            s.arm = cpfmax(s.arm, cpvdist(own->vertices[k], from));
        if ((own->flags & (PROXY_SENSOR | PROXY_ONE_WAY)) || s.arm * cpfmin(fabs(whole), 2) <= s.skin)
            continue;
        if (!collect_neighbours(r, r->shapes, cpBBNewForCircle(to, s.arm + own->radius + r->rules.slop)))
            return false;
        for (size_t k = 0; k < r->neighbours.count; k++) {
            const proxy *other = r->neighbours.items[k];
            if (can_move(other) || (other->flags & PROXY_ONE_WAY) || !proxies_collide(r->state, own, other))
                continue;
            cpFloat allowed = turn_allowed(&s, whole, other);
            *turn = fabs(allowed) < fabs(*turn) ? allowed : *turn;
        }
    }
    return true;
}
