#include "rigid/shape_pair.h"

f32x4 outsider_box(const rigid *r, const proxy *p, outsider_path path) {
    cpBB box = box_grown(
        cpBBOffset(proxy_turning_bounds(p, proxy_trajectory(current_states(r), p)->rotation, path.turn),
                   path.start),
        p->radius);
    box = cpBBMerge(box, cpBBOffset(box, path.travel));
    return (f32x4){(float)box.l, (float)box.b, (float)-box.r, (float)-box.t};
}

/* A carry whose pusher has just stopped lasts until lazy motion goes on, and does not count. */
static cpVect pushed_travel_of(const rigid *r, const proxy *p) {
    if (!r->lazy->pushed.count || !proxy_gives_way(p))
        return cpvzero;
    const body_state *s = state_at(current_states(r), p->id);
    if (!s->carried || !lazy_find_pushed(r->lazy, p->id))
        return cpvzero;
    return cpvmult(cpvsub(s->trajectory.velocity, carry_of(&r->store->current, s).own), r->rules.dt);
}

void pair_with_outsider(const rigid *r, uint32_t own, const proxy *other, faced_hull_room *room,
                        shape_pair *out) {
    outsider_path path = proxy_path_of(r, other);
    faced_hull placed;
    if (proxy_is_rigid(other)) {
        faced_hull local = proxy_faced_hull(other);
        placed = faced_hull_turned(&local, cpvzero, proxy_trajectory(current_states(r), other)->rotation,
                                   room->vertices, room->normals);
    } else if (proxy_spins(other)) {
        cpVect rotation = proxy_trajectory(current_states(r), other)->rotation;
        placed = hull_with_faces(hull_turned(proxy_hull(other), rotation, room->vertices), room->normals);
    } else {
        placed = hull_with_faces(proxy_hull(other), room->normals);
    }
    const awake_shape *a = &r->awake.shapes.items[own];
    out->swept.a = swept_shape(r, own);
    out->swept.b = (swept_hull){placed, path.travel, path.turn, path.turn != 0 ? proxy_arm(other) : 0};
    out->swept.offset = cpvsub(path.start, body_of_shape(r, own)->center);
    out->own = a->proxy;
    out->other = other;
    out->immovable = true;
    out->pushed_travel = pushed_travel_of(r, other);
    shape_pair_finish(r, out, a->half_width);
}

static bool surface_blocks(const rigid *r, const proxy *p, cpVect outward) {
    return shape_blocks(&(moving_shape){.proxy = p, .trajectory = proxy_trajectory(current_states(r), p)},
                        outward, false);
}

bool pair_blocks(const rigid *r, const shape_pair *p, cpVect normal) {
    return !passes_through(p->own, p->other) && surface_blocks(r, p->own, normal) &&
           surface_blocks(r, p->other, cpvneg(normal));
}
