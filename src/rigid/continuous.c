/* Continuous collision: what makes sure that no body passes through a shape.
 *
 * Speculative contacts stop nearly all that would. They were found for the free paths, though, and the solver
 * takes a turn for a straight line, and gives way under a great load. So a shape that has left its free path,
 * or whose contact may have gone deep, is swept along the path that it really took. If it would overlap
 * another by more than their allowance, its path is cut short or turned aside. It keeps its momentum, and
 * loses a little time.
 *
 * Of two bodies the lighter gives way. One that has given way takes the rank of what it met, so that what
 * presses it against a wall must then give way to it. Static shapes have the last word. */
#include "broadphase/tree_walk.h"
#include "platform/maths.h"
#include "rigid/edits.h"
#include "rigid/shape_pair.h"

enum { SLIDING_ROUNDS = 3, MOST_ROUNDS = 6, MOST_VISITS = 4, SUSPECT_GRAIN = 16 };

/* Nothing moves a pair so many allowances deep. It was put so, and is the solver's to part. */
#define HOPELESS_DEPTH 1.3
/* From so many allowances deep, a pair may go no deeper. */
#define CRITICAL_DEPTH 0.75
/* Of two shapes' lengths along their normal. */
#define END_ON_SHARE 0.1
#define IMMOVABLE_RANK 1e300
#define INHERITED_RANK (1 - 1e-9)

typedef enum scan_scope {
    SCAN_ANY,       /* Anything that the body would pass into. */
    SCAN_OBSTACLES, /* What it must give way to. */
    SCAN_STATIC,
    SCAN_YIELDERS, /* What must give way to it. They are all appended to the queue. */
} scan_scope;

typedef struct passage {
    manifold start;
    sweep_hit hit;
} passage;

typedef struct obstacle {
    const proxy *proxy; /* NULL for none. */
    uint32_t shape, other_shape;
    cpFloat time;
} obstacle;

/* Once lazy motion has gone on, a lazy body's path is known, and it has bumped whatever it ran into. */
static bool is_after_lazy(const rigid *r) {
    return r->solved;
}

static cpVect final_normal(const swept_pair *s, const manifold *m, cpFloat from) {
    const swept_hull *owner = m->feature == FEATURE_FACE_OF_A ? &s->a : &s->b;
    if (m->feature == FEATURE_CORNERS || owner->turn == 0)
        return m->normal;
    return cpvrotate(m->normal, maths_direction(owner->turn * (1 - from)));
}

static bool is_held_by_one_way(const rigid *r, const shape_pair *p, const passage *found) {
    if (!pair_blocks(r, p, found->hit.manifold.normal))
        return false;
    const contact *c = contact_between(r->state, current_states(r), p->own, p->other);
    return found->start.separation >= 0 || (c && c->manifold.point_count);
}

/* How deep a thin shape that stands on its end may sink. */
static cpFloat end_on_depth(const shape_pair *p, cpVect normal) {
    return END_ON_SHARE * (faced_hull_length(&p->swept.a.hull, normal) +
                           (p->immovable ? 0 : faced_hull_length(&p->swept.b.hull, normal)));
}

static bool only_tips_overlap(const swept_pair *s, cpVect normal) {
    return faced_hull_is_beside(&s->a.hull, cpvadd(faced_hull_middle(&s->b.hull), s->offset), normal) &&
           faced_hull_is_beside(&s->b.hull, cpvsub(faced_hull_middle(&s->a.hull), s->offset), normal);
}

/* Thin shapes sink under a load as deep as any do. While they are slow and their middles are far from
 * crossing, that is no danger, and moving them would bring down a house of cards. */
static bool is_merely_loaded(const rigid *r, const shape_pair *p, cpVect normal, cpFloat depth) {
    return pair_reach(p) <= r->rules.speculative &&
           (depth <= end_on_depth(p, normal) ||
            (!p->immovable && p->swept.a.hull.count > 1 && p->swept.b.hull.count > 1 &&
             p->allowance < r->rules.speculative && only_tips_overlap(&p->swept, normal)));
}

static bool goes_too_deep(const rigid *r, shape_pair *p, passage *out) {
    const swept_pair *s = &p->swept;
    const manifold *start = &out->start;
    cpFloat allowance = p->allowance;
    if (!manifold_find(&s->a.hull, &s->b.hull, s->offset, pair_reach(p) - allowance, s->bias, &out->start))
        return false;
    if (!is_after_lazy(r))
        pair_drop_yielding_approach(p, start->normal);
    cpFloat depth = -start->separation;
    cpFloat deepest = depth + swept_pair_closing(s, start->normal);
    if (deepest <= allowance || depth > HOPELESS_DEPTH * cpfmax(allowance, end_on_depth(p, start->normal)) ||
        is_merely_loaded(r, p, start->normal, deepest))
        return false;
    cpFloat most = cpfmax(allowance, depth + allowance / 4);
    if (!sweep_find(s, start, (sweep_depths){most - allowance / 8, most}, &out->hit)) {
        if (depth < CRITICAL_DEPTH * allowance || -sweep_final_separation(s, final_normal(s, start, 0)) <=
                                                      cpfmax(allowance, depth) + r->rules.touch)
            return false;
        out->hit = (sweep_hit){0, *start};
    }
    if (is_after_lazy(r) && proxy_gives_way(p->other) &&
        cpvdot(s->a.travel, out->hit.manifold.normal) <= r->rules.touch)
        return false;
    return !pair_is_one_way(p) || is_held_by_one_way(r, p, out);
}

static void place_pair_of(const rigid *r, const obstacle *o, faced_hull_room *room, shape_pair *out) {
    if (o->other_shape != NOT_AWAKE)
        pair_with_awake(r, o->shape, o->other_shape, out);
    else
        pair_with_outsider(r, o->shape, o->proxy, room, out);
}

static bool outranks(const awake_body *x, const awake_body *y) {
    return x->rank != y->rank ? x->rank > y->rank : x < y;
}

static bool comes_before(const obstacle *x, const obstacle *y) {
    if (!y->proxy || x->time != y->time)
        return !y->proxy || x->time < y->time;
    return x->proxy->id != y->proxy->id ? x->proxy->id < y->proxy->id
           : x->shape != y->shape       ? x->shape < y->shape
                                        : x->proxy->shape_index < y->proxy->shape_index;
}

typedef struct scan {
    rigid *rigid;
    scan_scope scope;
    obstacle first;
    bool out_of_memory;
} scan;

/* The trees' boxes may be larger than they need be, so each candidate must also meet a box that the state
 * gives. */
static bool may_meet_awake(const scan *s, uint32_t shape, f32x4 path, uint32_t other) {
    const rigid *r = s->rigid;
    const awake_body *own = body_of_shape(r, shape), *theirs = body_of_shape(r, other);
    const awake_shape *shapes = r->awake.shapes.items;
    return own != theirs && boxes_meet(path, shapes[other].path) &&
           (s->scope == SCAN_ANY || outranks(theirs, own) == (s->scope == SCAN_OBSTACLES)) &&
           filters_meet(shapes[shape].filter, shapes[other].filter) && !is_parted(r, own, theirs->id);
}

static bool may_meet_outsider(const rigid *r, uint32_t shape, f32x4 path, const proxy *other) {
    if (relation_between(r->awake.shapes.items[shape].proxy, other) != RELATION_SOLID ||
        is_parted(r, body_of_shape(r, shape), other->id))
        return false;
    outsider_path line = proxy_path_of(r, other);
    if (is_after_lazy(r))
        line = (outsider_path){cpvadd(line.start, line.travel), cpvzero};
    return boxes_meet(path, outsider_box(r, other, line));
}

static void try_obstacle(scan *s, obstacle o) {
    rigid *r = s->rigid;
    faced_hull_room room;
    shape_pair p;
    passage found;
    place_pair_of(r, &o, &room, &p);
    if (!goes_too_deep(r, &p, &found))
        return;
    o.time = found.hit.time;
    if (s->scope == SCAN_YIELDERS)
        s->out_of_memory |= !list_push(r->heap, &r->ids, r->awake.briefs.items[o.other_shape].body);
    else if (comes_before(&o, &s->first))
        s->first = o;
}

static void scan_shape(scan *s, uint32_t shape) {
    const rigid *r = s->rigid;
    const broadphase *trees = &r->store->broadphase;
    const awake_body *b = body_of_shape(r, shape);
    f32x4 path =
        box_swept(shape_box(r, b, &r->awake.shapes.items[shape]), f64x2_to_f32x4(f64x2_load(&b->travel)));
    tree_walk walk;
    if (s->scope != SCAN_STATIC) {
        tree_walk_start(&walk, &trees->awake, path);
        for (const proxy *other; (other = tree_walk_next(&walk));)
            if (may_meet_awake(s, shape, path, proxy_rigid_part(other)->place))
                try_obstacle(s, (obstacle){other, shape, proxy_rigid_part(other)->place});
    }
    for (int moving = 0; s->scope != SCAN_YIELDERS && moving < 2; moving++) {
        tree_walk_start(&walk, moving ? &trees->moving : &trees->still, path);
        for (const proxy *other; (other = tree_walk_next(&walk));)
            if ((s->scope != SCAN_STATIC || other->response == RESPONSE_FIXED) &&
                may_meet_outsider(r, shape, path, other))
                try_obstacle(s, (obstacle){other, shape, NOT_AWAKE});
    }
}

static scan scan_body(rigid *r, const awake_body *b, scan_scope scope) {
    scan s = {.rigid = r, .scope = scope};
    EACH_IN (b->shapes, shape)
        scan_shape(&s, shape);
    return s;
}

/* From `time` on, the body keeps its pose as the obstacle sees it. */
static void ride(awake_body *b, const swept_pair *s, cpFloat time) {
    cpFloat turn = s->b.arm > 0 ? s->b.turn * (1 - time) : 0;
    b->travel = cpvadd(cpvmult(s->a.travel, time), cpvmult(s->b.travel, 1 - time));
    if (turn != 0) {
        cpVect arm = cpvneg(cpvadd(s->offset, cpvmult(swept_pair_travel(s), time)));
        b->travel = cpvadd(b->travel, cpvsub(cpvrotate(arm, maths_direction(turn)), arm));
    }
    if (s->a.arm > 0 || b->shapes.count > 1)
        b->turn = b->turn * time + (b->inverse_moment > 0 ? turn : 0);
}

/* It goes on along the obstacle, and ends no deeper than it began. `most` caps the change. */
static void slide(awake_body *b, shape_pair *p, const passage *found, cpFloat most) {
    if (swept_hull_swing(&p->swept.a) > p->allowance)
        b->turn = p->swept.a.turn *= found->hit.time;
    cpVect normal = final_normal(&p->swept, &found->hit.manifold, found->hit.time);
    cpFloat excess = cpfmin(found->start.separation, 0) - sweep_final_separation(&p->swept, normal);
    b->travel = cpvsub(b->travel, cpvmult(normal, cpfclamp(excess, 0, most)));
}

static void give_way(const rigid *r, awake_body *b, const obstacle *o, bool may_slide) {
    faced_hull_room room;
    shape_pair p;
    passage found;
    place_pair_of(r, o, &room, &p);
    if (!goes_too_deep(r, &p, &found))
        return;
    sweep_hit touch;
    if (is_after_lazy(r) && proxy_gives_way(p.other)) {
        slide(b, &p, &found, cpvdot(b->travel, found.hit.manifold.normal));
    } else if (found.start.separation > r->rules.graze &&
               sweep_find(&p.swept, &found.start, pair_graze(r, &p), &touch) &&
               (!may_slide || -touch.manifold.separation < p.allowance)) {
        ride(b, &p.swept, cpfmin(touch.time, found.hit.time));
    } else if (may_slide) {
        slide(b, &p, &found, INFINITY);
    } else {
        ride(b, &p.swept, -found.start.separation < CRITICAL_DEPTH * p.allowance ? found.hit.time * 0.9 : 0);
    }
}

/* A fall that is cut short has still gained its speed. The height that it keeps must come out of that. */
static void repay_height(const rigid *r, const awake_body *b, cpVect solved_travel) {
    cpFloat gained = -2 * b->gravity_scale * cpvdot(r->gravity, cpvsub(b->travel, solved_travel));
    cpVect *velocity = &b->record->rigid.velocity;
    cpFloat squared = cpvlengthsq(*velocity);
    if (gained > 0)
        *velocity = squared > gained ? cpvmult(*velocity, sqrt(1 - gained / squared)) : cpvzero;
}

/* Changes a body's path until it passes through nothing that outranks it. */
static bool settle(rigid *r, awake_body *b) {
    cpVect solved_travel = b->travel;
    cpFloat rank = b->rank;
    int round = 0;
    for (obstacle o; round < MOST_ROUNDS && (o = scan_body(r, b, SCAN_OBSTACLES).first).proxy; round++) {
        give_way(r, b, &o, round < SLIDING_ROUNDS);
        rank =
            cpfmax(rank, o.other_shape == NOT_AWAKE ? IMMOVABLE_RANK
                                                    : body_of_shape(r, o.other_shape)->rank * INHERITED_RANK);
        if (!heap_ready(r->heap))
            return false;
        rigid_rouse(r->heap, r->state, store_state(r->store, o.proxy->id));
    }
    /* Every part of a path that is safe from the start is safe from all that stands still. */
    for (obstacle o;
         round >= MOST_ROUNDS && round < 2 * MOST_ROUNDS && (o = scan_body(r, b, SCAN_STATIC).first).proxy;
         round++) {
        cpFloat share = round == 2 * MOST_ROUNDS - 1 ? 0 : o.time / 2;
        b->travel = cpvmult(b->travel, share);
        b->turn *= share;
    }
    b->rank = rank;
    if (round) {
        if (!heap_ready(r->heap))
            return false;
        b->record = state_edit(r->heap, &r->store->current.states, b->id);
        b->cut_short = true;
        repay_height(r, b, solved_travel);
    }
    return true;
}

static bool enqueue(rigid *r, uint32_t place) {
    awake_body *b = &r->awake.bodies.items[place];
    if (b->queued || b->visits == MOST_VISITS)
        return true;
    b->queued = true;
    return list_push(r->heap, &r->queue, place);
}

/* In the order of their places, whatever order they were found in. */
static bool enqueue_found(rigid *r) {
    key_list_sort(&r->ids);
    for (size_t i = 0; i < r->ids.count; i++)
        if (!enqueue(r, (uint32_t)r->ids.items[i]))
            return false;
    r->ids.count = 0;
    return true;
}

/* Starts from the bodies in r->ids. Leaves in r->queue all that it has visited. */
static bool settle_all(rigid *r) {
    r->queue.count = 0;
    if (!enqueue_found(r))
        return false;
    for (size_t next = 0; next < r->queue.count; next++) {
        awake_body *b = &r->awake.bodies.items[r->queue.items[next]];
        b->queued = false;
        b->visits++;
        if (!settle(r, b) || scan_body(r, b, SCAN_YIELDERS).out_of_memory || !enqueue_found(r))
            return false;
    }
    bool any = false;
    for (size_t i = 0; i < r->queue.count; i++) {
        awake_body *b = &r->awake.bodies.items[r->queue.items[i]];
        b->visits = 0;
        any |= b->cut_short;
        for (uint32_t shape = 0; b->cut_short && shape < b->shapes.count; shape++)
            follow_path(r, b->shapes.first + shape);
    }
    return !any || cover_paths(r);
}

/* The solver's separations take a turn for a straight line, which can be out by twice the swing. */
static void suspect_deep_contacts(rigid *r) {
    for (uint32_t at = 0; at < r->contact_count; at++) {
        if (!(r->marks.items[at] & MARK_WATCHED))
            continue;
        const contact_note *note = &r->notes.items[at];
        const solver_contact *m = &r->state->contacts->items[at].manifold;
        cpFloat end = cpfmin(m->separation[0], m->separation[m->point_count - 1]) * r->rules.units_per_meter;
        cpFloat swings = 0;
        uint32_t lighter = note->shape;
        for (int side = 0; side < 2 && (!side || note->other_shape != NOT_AWAKE); side++) {
            uint32_t shape = side ? note->other_shape : note->shape;
            swings += r->awake.shapes.items[shape].arm * fabs(body_of_shape(r, shape)->turn);
            lighter = outranks(body_of_shape(r, lighter), body_of_shape(r, shape)) ? shape : lighter;
        }
        r->awake.shapes.items[lighter].suspect |= end - 2 * swings < note->safe_separation;
    }
}

static void examine_suspects(void *context, uint32_t first, uint32_t end) {
    rigid *r = context;
    for (uint32_t at = first; at < end; at++) {
        scan s = {.rigid = r, .scope = SCAN_ANY};
        scan_shape(&s, r->places.items[at]);
        if (!s.first.proxy)
            r->places.items[at] = NOT_AWAKE;
    }
}

bool stop_tunnelling(rigid *r) {
    if (!cover_paths(r))
        return false;
    suspect_deep_contacts(r);
    r->places.count = r->ids.count = 0;
    for (uint32_t shape = 0; shape < r->awake.shapes.count; shape++)
        if (r->awake.shapes.items[shape].suspect && !list_push(r->heap, &r->places, shape))
            return false;
    run_stage(r, examine_suspects, r, r->places.count, SUSPECT_GRAIN);
    for (size_t i = 0; i < r->places.count; i++)
        if (r->places.items[i] != NOT_AWAKE &&
            !list_push(r->heap, &r->ids, r->awake.briefs.items[r->places.items[i]].body))
            return false;
    return settle_all(r);
}

static bool suspect_round_lazy(rigid *r, const proxy *lazy) {
    outsider_path line = proxy_path_of(r, lazy);
    f32x4 box = outsider_box(r, lazy, (outsider_path){cpvadd(line.start, line.travel), cpvzero});
    tree_walk walk;
    tree_walk_start(&walk, &r->store->broadphase.awake, box);
    for (const proxy *own; (own = tree_walk_next(&walk));) {
        uint32_t shape = proxy_rigid_part(own)->place;
        scan s = {.rigid = r, .scope = SCAN_ANY};
        if (may_meet_outsider(r, shape, r->awake.shapes.items[shape].path, lazy))
            try_obstacle(&s, (obstacle){lazy, shape, NOT_AWAKE});
        if (s.first.proxy && !list_push(r->heap, &r->ids, r->awake.briefs.items[shape].body))
            return false;
    }
    return true;
}

/* A PUSH changes its course within a tick only by arriving, which was known. */
bool stop_at_redirected(rigid *r) {
    const key_list *redirected = &r->lazy->redirected;
    r->ids.count = 0;
    for (size_t i = 0; i < redirected->count; i++) {
        const body *b = body_find(&r->store->current, redirected->items[i]);
        EACH_PROXY (b, lazy)
            if (proxy_gives_way(lazy) && !suspect_round_lazy(r, lazy))
                return false;
    }
    if (!settle_all(r))
        return false;
    for (size_t i = 0; i < r->queue.count; i++)
        if (r->awake.bodies.items[r->queue.items[i]].cut_short && !republish_motion(r, r->queue.items[i]))
            return false;
    return true;
}
