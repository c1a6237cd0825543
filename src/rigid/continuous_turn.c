/* Keeping bodies that spin fast from turning through things. A turn is tried where the tick's travel ends, in
 * steps too short to pass anything, and is cut short where a shape has sunk about as deep as its skin. */
#include "rigid/mass.h"
#include "rigid/work.h"

enum { MOST_STEPS = 64 };

typedef struct swept_turn {
    hull own;
    cpVect from, to; /* The centre of mass, before and after the travel. */
    cpFloat arm;     /* To its farthest vertex. */
    cpFloat skin;
} swept_turn;

static cpFloat distance_after(const swept_turn *s, cpFloat angle, hull other) {
    cpVect vertices[WEFT_MAX_VERTICES], rotation = cpvforangle(angle);
    for (uint32_t i = 0; i < s->own.count; i++)
        vertices[i] = cpvrotate(cpvsub(s->own.vertices[i], s->from), rotation);
    hull turned = hull_from_outline(vertices, s->own.count, s->own.radius);
    return hull_distance(turned, s->to, other).distance;
}

/* As much of turn as is safe. */
static cpFloat turn_allowed(const swept_turn *s, cpFloat turn, hull other) {
    if (hull_distance((hull){&s->to, 1, s->arm + s->own.radius}, cpvzero, other).distance > 0)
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
    EACH_PROXY (b, own) {
        hull_room rooms[2];
        swept_turn s = {placed_shape(states_in_trees(r), own, &rooms[0]).hull, from, to, 0,
                        cpfmax(hull_skin(proxy_hull(own), r->rules.tolerance), r->rules.slop)};
        for (uint32_t k = 0; k < s.own.count; k++)
            s.arm = cpfmax(s.arm, cpvdist(s.own.vertices[k], from));
        if ((own->flags & (PROXY_SENSOR | PROXY_ONE_WAY)) || s.arm * cpfmin(fabs(whole), 2) <= s.skin)
            continue;
        if (!collect_neighbours(r, r->shapes, cpBBNewForCircle(to, s.arm + own->radius + r->rules.slop)))
            return false;
        for (size_t k = 0; k < r->neighbours.count; k++) {
            const proxy *other = r->neighbours.items[k];
            if (can_move(states_in_trees(r), other) || (other->flags & PROXY_ONE_WAY) ||
                !proxies_collide(r->state, own, other))
                continue;
            cpFloat allowed =
                turn_allowed(&s, whole, placed_shape(states_in_trees(r), other, &rooms[1]).hull);
            *turn = fabs(allowed) < fabs(*turn) ? allowed : *turn;
        }
    }
    return true;
}
