#include "rigid/obstacles.h"

#include "broadphase/tree_walk.h"
#include "platform/maths.h"

/* The trees' boxes may be larger than they need be, so each candidate must also meet a box that the state
 * gives. */
static bool may_meet_awake(const rigid *r, uint32_t shape, f32x4 path, uint32_t other) {
    const awake_body *own = body_of_shape(r, shape), *theirs = body_of_shape(r, other);
    const awake_shape *shapes = r->awake.shapes.items;
    return own != theirs && boxes_meet(path, shapes[other].path) &&
           filters_meet(shapes[shape].filter, shapes[other].filter) && !is_parted(r, own, theirs->id);
}

bool may_meet_outsider(const rigid *r, uint32_t shape, f32x4 path, const proxy *other) {
    if (relation_between(r->awake.shapes.items[shape].proxy, other) != RELATION_SOLID ||
        is_parted(r, body_of_shape(r, shape), other->id))
        return false;
    outsider_path line = proxy_path_of(r, other);
    if (is_after_lazy(r))
        line = (outsider_path){cpvadd(line.start, line.travel), cpvzero, line.turn};
    return boxes_meet(path, outsider_box(r, other, line));
}

void search_along_path(obstacle_search *s, uint32_t shape) {
    const rigid *r = s->rigid;
    const broadphase *trees = &r->store->broadphase;
    const awake_body *b = body_of_shape(r, shape);
    f32x4 path =
        box_swept(shape_box(r, b, &r->awake.shapes.items[shape]), f64x2_to_f32x4(f64x2_load(&b->travel)));
    tree_walk walk;
    if (!s->skips_awake) {
        tree_walk_start(&walk, &trees->awake, path);
        for (const proxy *other; (other = tree_walk_next(&walk));)
            if (may_meet_awake(r, shape, path, proxy_rigid_part(other)->place))
                s->meet(s, (obstacle){other, shape, proxy_rigid_part(other)->place});
    }
    f32x4 wide = path - (float)s->lazy_travel;
    for (int moving = 0; !s->skips_outsiders && moving < 2; moving++) {
        tree_walk_start(&walk, moving ? &trees->moving : &trees->still, wide);
        for (const proxy *other; (other = tree_walk_next(&walk));)
            if (may_meet_outsider(r, shape, proxy_is_lazy(other) ? wide : path, other))
                s->meet(s, (obstacle){other, shape, NOT_AWAKE});
    }
}

void place_obstacle(const rigid *r, const obstacle *o, faced_hull_room *room, shape_pair *out) {
    if (o->other_shape != NOT_AWAKE)
        pair_with_awake(r, o->shape, o->other_shape, out);
    else
        pair_with_outsider(r, o->shape, o->proxy, room, out);
}

bool obstacle_before(const obstacle *x, const obstacle *y) {
    if (!y->proxy || x->time != y->time)
        return !y->proxy || x->time < y->time;
    return x->proxy->id != y->proxy->id ? x->proxy->id < y->proxy->id
           : x->shape != y->shape       ? x->shape < y->shape
                                        : x->proxy->shape_index < y->proxy->shape_index;
}

bool is_held_by_one_way(const rigid *r, const shape_pair *p, cpFloat start_separation, cpVect normal) {
    if (!pair_blocks(r, p, normal))
        return false;
    const contact *c = contact_between(r->state, current_states(r), p->own, p->other);
    return start_separation >= 0 || (c && c->manifold.point_count);
}

cpVect final_normal(const swept_pair *s, const manifold *m, cpFloat from) {
    const swept_hull *owner = m->feature == FEATURE_FACE_OF_A ? &s->a : &s->b;
    if (m->feature == FEATURE_CORNERS || owner->turn == 0)
        return m->normal;
    return cpvrotate(m->normal, maths_direction(owner->turn * (1 - from)));
}

void ride_on_obstacle(awake_body *b, const swept_pair *s, cpFloat time) {
    cpFloat turn = s->b.turn * (1 - time);
    b->travel = cpvadd(cpvmult(s->a.travel, time), cpvmult(s->b.travel, 1 - time));
    if (turn != 0) {
        cpVect arm = cpvneg(cpvadd(s->offset, cpvmult(swept_pair_travel(s), time)));
        b->travel = cpvadd(b->travel, cpvsub(cpvrotate(arm, maths_direction(turn)), arm));
    }
    if (s->a.arm > 0 || b->shapes.count > 1)
        b->turn = b->turn * time + (b->inverse_moment > 0 ? turn : 0);
}

/* A body whose fall is cut short has still gained the speed of the full fall. To add no energy, the height
 * that the body keeps is taken out of that speed. */
static void repay_height(const rigid *r, const awake_body *b, cpVect old_travel) {
    cpFloat gained = -2 * b->gravity_scale * cpvdot(r->gravity, cpvsub(b->travel, old_travel));
    cpVect *velocity = &b->record->rigid.velocity;
    cpFloat squared = cpvlengthsq(*velocity);
    if (gained > 0)
        *velocity = squared > gained ? cpvmult(*velocity, sqrt(1 - gained / squared)) : cpvzero;
}

bool note_cut_path(rigid *r, awake_body *b, cpVect old_travel) {
    if (!heap_ready(r->heap))
        return false;
    b->record = state_edit(r->heap, &r->store->current.states, b->id);
    b->cut_short = true;
    repay_height(r, b, old_travel);
    return true;
}
