/* Passes a push on between lazy and rigid bodies.
 *
 * Each kind takes the other for a wall, and the solve comes before lazy motion. So before the solve, the push
 * of each PUSH that moves is followed from shape to shape: each body in its way must make room, less the gap
 * between them. A lazy body that takes the push from a rigid body, or passes it on to one, gets that velocity
 * at once, and a carry. The solver then sees the lazy body move, and moves the rigid bodies itself.
 *
 * The push is an estimate that ignores walls, joints and a rigid body's rotation. Any overlap that remains is
 * added to the next tick's push. Nothing is kept but the carries. */
#include "lazy/response.h"
#include "rigid/breaking.h"

/* The most pushes that one body takes in a tick. Bounds the work in a pile of bodies. */
enum { MOST_PUSHES = 4 };

/* A body that lacks no more than this share of a push's speed is keeping ahead already. */
#define LEAST_LACK 0.02
/* Shares of the speed at which a push began. One rigid body passes no fainter push to another, and adds no
 * less to a push that the other has taken already. Otherwise a door would visit a whole crowd several times.
 */
#define FAINTEST_PUSH 0.05
#define FAINTEST_SECOND_PUSH 0.25
/* In metres a second: the most that an overlap adds to a push. */
#define RELIEF_SPEED 3.0
/* The sine of the narrowest wedge in which a body is taken to be squeezed out. */
#define NARROWEST_WEDGE 0.3
/* A carry within this share of its speed is left unchanged. */
#define SAME_SPEED 1e-9

/* A *heap* here is a group of awake bodies whose paths' boxes meet. Leaves in r->roots the heap of each awake
 * body, and in r->places whether a heap has a lazy body beside it that gives way. The solver alone handles a
 * push through any other heap. */
static bool find_mixed_heaps(rigid *r, bool *any) {
    const pair_cache *c = &r->pairs;
    for (size_t i = 0; r->state->awake.count && !*any && i < c->outsiders.count; i++)
        *any = proxy_gives_way(c->outsiders.items[i].proxy);
    if (!*any)
        return true;
    uint32_t count = (uint32_t)r->awake.bodies.count;
    if (!list_reserve(r->heap, &r->roots, count) || !list_reserve(r->heap, &r->places, count))
        return false;
    const shape_brief *briefs = r->awake.briefs.items;
    for (uint32_t place = 0; place < count; place++) {
        r->roots.items[place] = place;
        r->places.items[place] = false;
    }
    for (size_t i = 0; i < c->pairs.count; i++) {
        uint32_t a = (uint32_t)(c->pairs.items[i] >> 32), b = (uint32_t)c->pairs.items[i];
        if (boxes_meet(r->awake.shapes.items[a].path, r->awake.shapes.items[b].path))
            unite(r->roots.items, briefs[a].body, briefs[b].body);
    }
    for (size_t i = 0; i < c->outsiders.count; i++)
        if (proxy_gives_way(c->outsiders.items[i].proxy))
            r->places.items[root_of(r->roots.items, briefs[c->outsiders.items[i].shape].body)] = true;
    return true;
}

static bool may_take_push(const rigid *r, const proxy *pusher, const proxy *other, bool any_mixed) {
    if ((!proxy_gives_way(other) && !proxy_is_rigid(other)) || !proxies_collide(r->state, pusher, other) ||
        passes_through(pusher, other))
        return false;
    if (proxy_gives_way(other)) {
        pair p = pair_of(pusher, other);
        const persistent_pair *known = persistent_pairs_find(&r->lazy->state->persistent_pairs, &p);
        return !can_break(pusher, other) && (!known || known->kind == PAIR_CARRYING);
    }
    if (find_broken(r->lazy->state, other, pusher))
        return false;
    if (proxy_gives_way(pusher))
        return true;
    if (!state_is_awake(state_at(current_states(r), other->id)))
        return proxy_is_rigid(pusher);
    return any_mixed &&
           r->places
               .items[root_of(r->roots.items, r->awake.briefs.items[proxy_rigid_part(other)->place].body)];
}

/* A shape at the tick's start. */
typedef struct placed_shape {
    moving_shape shape;
    cpVect position;
    hull_room room;
} placed_shape;

static void place_shape(const rigid *r, const proxy *p, placed_shape *out) {
    out->shape = moving_shape_in(current_states(r), p, &out->room);
    out->position = shape_position(&out->shape, r->now, r->rules.dt);
}

/* How far a pusher's surface comes on along a normal in the tick. The face between them may be the pusher's,
 * which turns, and then *normal is turned too. */
static cpFloat advance_of(const rigid *r, const push_link *from, hull pusher, hull other, cpVect shift,
                          separation *between) {
    cpVect travel = cpvmult(from->velocity, r->rules.dt), normal = between->normal;
    if (from->turn == 0)
        return cpvdot(travel, normal);
    cpVect rotation = trajectory_rotation(from->turn), turned = cpvrotate(normal, rotation);
    cpVect end = cpvsub(shift, travel);
    cpFloat into_face = hull_extent(pusher, cpvunrotate(normal, rotation)) +
                        hull_extent(other, cpvneg(normal)) - cpvdot(end, normal);
    cpFloat by_face = hull_extent(pusher, normal) + hull_extent(other, cpvneg(turned)) - cpvdot(end, turned);
    if (by_face < into_face)
        between->normal = turned;
    return cpfmin(into_face, by_face) + between->distance;
}

/* What an overlap adds to a push. A contact at rest is a little deep, and stays so. */
static cpFloat relief_speed(const rigid_rules *rules, cpFloat gap) {
    return cpfclamp((-gap - rules->graze) / rules->dt, 0, RELIEF_SPEED * rules->units_per_meter);
}

/* The speed at which `other` must leave along to->between.normal, or 0 if `other` is not in the way. */
static cpFloat speed_to_make_room(const rigid *r, const push_link *from, const placed_shape *pusher,
                                  const placed_shape *other, push_link *to) {
    const rigid_rules *rules = &r->rules;
    const moving_shape *a = &other->shape, *b = &pusher->shape;
    cpVect shift = cpvsub(other->position, pusher->position);
    separation *between = &to->between;
    *between = hull_distance(a->hull, shift, b->hull);
    cpFloat gap = between->distance;
    bool deep = gap < -rules->slop;
    if (!shape_blocks(b, between->normal, deep) || !shape_blocks(a, cpvneg(between->normal), deep))
        return 0;
    cpFloat advance = advance_of(r, from, b->hull, a->hull, shift, between), speed = advance / rules->dt;
    cpVect velocity = cpvadd(from->velocity, cpvmult(cpvperp(between->point), from->turn / rules->dt));
    between->point = cpvadd(between->point, pusher->position);
    /* A rigid body that is wedged in a heap presses on every side. */
    if (deep && proxy_is_rigid(b->proxy) && proxy_is_lazy(a->proxy) &&
        cpvdot(to->velocity, between->normal) >= 0)
        return cpfmax(speed, 0) + relief_speed(rules, gap);
    if (advance <= cpfmax(gap, 0) ||
        (from->pushes ? speed <= LEAST_DRIVE * cpvlength(velocity)
                      : from->turn == 0 && !heads_into(velocity, between->normal)))
        return 0;
    /* A corner that passes by, or the next tile of a floor, pushes nothing. */
    impact hit;
    if ((from->turn == 0 || gap > rules->graze) &&
        !hull_sweep(a->hull, shift, cpvneg(velocity), INFINITY, b->hull, rules->graze, &hit))
        return 0;
    if (gap > rules->touch)
        return speed - gap / rules->dt;
    /* Two rigid bodies may overlap for other reasons, such as a crowd's pressure. That is left to the solver.
     */
    return proxy_is_rigid(a->proxy) != proxy_is_rigid(b->proxy) ? speed + relief_speed(rules, gap) : speed;
}

/* The change of velocity that adds 1 along a normal, and takes nothing from an earlier push along `kept`. */
static cpVect way_out(cpVect kept, cpVect normal) {
    cpFloat sine = cpvcross(kept, normal);
    return cpvdot(kept, normal) < 0 && fabs(sine) > NARROWEST_WEDGE ? cpvmult(cpvperp(kept), 1 / sine)
                                                                    : normal;
}

static void mark_needed(rigid *r, uint32_t at) {
    for (push_link *x; (x = &r->links.items[at])->pushes && proxy_is_lazy(x->shape) && !x->needed;
         at = x->from)
        x->needed = true;
}

static bool try_push(rigid *r, uint32_t from, const placed_shape *pusher, const proxy *shape) {
    uint64_t found = key_map_get(&r->link_places, shape->id);
    push_link x = found ? r->links.items[found - 1] : (push_link){.id = shape->id};
    if (x.pushes == MOST_PUSHES)
        return true;
    separation earlier = x.between;
    placed_shape other;
    place_shape(r, shape, &other);
    cpFloat speed = speed_to_make_room(r, &r->links.items[from], pusher, &other, &x);
    cpFloat lack = speed - cpvdot(x.velocity, x.between.normal);
    const push_link *behind = &r->links.items[from];
    bool among_rigid = proxy_is_rigid(shape) && proxy_is_rigid(pusher->shape.proxy);
    cpFloat faintest =
        among_rigid ? (x.pushes ? FAINTEST_SECOND_PUSH : FAINTEST_PUSH) * behind->first_speed : 0;
    if (speed <= 0 || lack <= cpfmax(faintest, LEAST_LACK * speed))
        return true;
    /* A wedge squeezes a body out faster than it closes. In a crowd that gain would multiply from body to
     * body. */
    cpFloat most = among_rigid ? cpfmax(cpvlength(behind->velocity), cpvlength(x.velocity))
                   : behind->pushes
                       ? behind->first_speed / NARROWEST_WEDGE + RELIEF_SPEED * r->rules.units_per_meter
                       : WEFT_MAX_COORDINATE;
    x.velocity = cpvclamp(cpvadd(x.velocity, cpvmult(way_out(earlier.normal, x.between.normal), lack)), most);
    x.first_speed = cpfmax(x.first_speed, behind->pushes ? behind->first_speed : speed);
    x.pushes++;
    x.swept |= r->links.items[from].swept;
    /* Lazy motion finds a lazy body's push again, but not a rigid body's. So the rigid body's push becomes
     * the carry. */
    if (found && proxy_is_lazy(shape) && proxy_is_rigid(x.pusher) && proxy_is_lazy(pusher->shape.proxy)) {
        x.between = earlier;
    } else {
        x.from = from;
        x.pusher = pusher->shape.proxy;
        x.shape = shape;
    }
    if (!found) {
        found = r->links.count + 1;
        if (!list_push(r->heap, &r->links, x) || !key_map_put(r->heap, &r->link_places, x.id, found))
            return false;
    }
    /* A BOUNCE is not carried, so the push ends at that body. */
    bool goes_on = !x.queued && shape->response != RESPONSE_BOUNCE;
    x.queued = true;
    r->links.items[found - 1] = x;
    if (proxy_is_rigid(shape) || x.needed)
        mark_needed(r, from);
    return !goes_on || list_push(r->heap, &r->queue, (uint32_t)found - 1);
}

static bool proxy_before(const void *x, const void *y) {
    const proxy *a = *(proxy *const *)x, *b = *(proxy *const *)y;
    return a->id != b->id ? a->id < b->id : a->shape_index < b->shape_index;
}

/* Leaves in r->neighbours, in order, the shapes that p may push. */
static bool find_in_way(rigid *r, const push_link *from, const proxy *p, bool any_mixed) {
    const broadphase *trees = &r->store->broadphase;
    const trajectory *t = proxy_trajectory(current_states(r), p);
    cpBB box = cpBBOffset(proxy_turning_bounds(p, t->rotation, from->turn),
                          trajectory_position(t, r->now, r->rules.dt));
    box = box_grown(cpBBMerge(box, cpBBOffset(box, cpvmult(from->velocity, r->rules.dt))),
                    p->radius + r->rules.touch);
    proxy_list *near = &r->neighbours;
    near->count = 0;
    if (!tree_collect(r->heap, &trees->moving, box, near) ||
        ((any_mixed || from->pushes) && !tree_collect(r->heap, &trees->awake, box, near)))
        return false;
    /* The trees' boxes may be larger than they need be. */
    size_t kept = 0;
    for (size_t i = 0; i < near->count; i++) {
        proxy *other = near->items[i];
        if (may_take_push(r, p, other, any_mixed) &&
            cpBBIntersects(
                box_grown(box, -r->rules.touch / 2),
                proxy_bounds(other, proxy_trajectory(current_states(r), other), r->now, r->rules.dt)))
            near->items[kept++] = other;
    }
    near->count = kept;
    if (kept > 1)
        list_sort(near, proxy_before);
    return true;
}

static bool push_from(rigid *r, uint32_t from, bool any_mixed) {
    r->links.items[from].queued = false;
    const body *b = body_find(&r->store->current, r->links.items[from].id);
    EACH_PROXY (b, p) {
        if (!find_in_way(r, &r->links.items[from], p, any_mixed))
            return false;
        if (!r->neighbours.count)
            continue;
        placed_shape pusher;
        place_shape(r, p, &pusher);
        for (size_t i = 0; i < r->neighbours.count; i++)
            if (!try_push(r, from, &pusher, r->neighbours.items[i]))
                return false;
    }
    return true;
}

static bool list_moving_pushers(rigid *r) {
    r->links.count = r->queue.count = 0;
    TABLE_EACH (&r->store->pushers, id) {
        const body_state *s = state_at(current_states(r), id);
        if (!s->turns && !trajectory_moves(&s->trajectory))
            continue;
        outsider_path path = outsider_path_of(r, s);
        push_link first = {id, cpvmult(path.travel, 1 / r->rules.dt), path.turn, .swept = s->turns};
        if (!list_push(r->heap, &r->queue, (uint32_t)r->links.count) || !list_push(r->heap, &r->links, first))
            return false;
    }
    return true;
}

/* False if a lazy body may keep the trajectory that it has. */
static bool answer_push(const rigid *r, const push_link *x, foreseen_push *out) {
    bool by_rigid = proxy_is_rigid(x->pusher);
    if (!by_rigid && !x->needed)
        return false;
    const body_state *s = state_at(current_states(r), x->id);
    carry old = carry_of(&r->store->current, s);
    cpVect normal = x->between.normal, own = s->carried ? old.own : s->trajectory.velocity;
    cpFloat speed = cpvdot(x->velocity, normal), own_speed = cpvdot(own, normal);
    if (!x->needed && own_speed >= speed)
        return false;
    bool goes_on = rides_on(&old, shape_ref_of(x->shape), shape_ref_of(x->pusher));
    cpFloat approach = cpfmax(speed, cpvdot(r->links.items[x->from].velocity, normal)) - own_speed;
    *out = (foreseen_push){x->pusher, x->shape, .point = x->between.point, .normal = normal,
                           .approach = approach};
    out->bumps = !goes_on && approach > SAME_SPEED * speed &&
                 (by_rigid || (!x->swept && x->between.distance <= r->rules.touch));
    if (x->shape->response == RESPONSE_BOUNCE) {
        out->velocity = cpvclamp(cpvadd(own, cpvmult(normal, 2 * approach)), WEFT_MAX_COORDINATE);
        return !heads_into(own, cpvneg(normal));
    }
    own = x->shape->response == RESPONSE_STOP || x->pushes > 1 ? cpvzero
                                                               : cpvsub(own, cpvmult(normal, own_speed));
    out->velocity = cpvadd(own, x->velocity);
    /* The carry is not marked `swept`. So a blade that meets the body makes its own push, which wins over
     * this one. */
    out->carry = (carry){x->pusher->id, x->shape->shape_index, x->pusher->shape_index, normal, speed, own};
    return by_rigid || !goes_on || old.swept ||
           cpvdist(out->velocity, s->trajectory.velocity) > SAME_SPEED * speed;
}

static bool pushed_before(const void *x, const void *y) {
    return ((const pushed_body *)x)->id < ((const pushed_body *)y)->id;
}

bool pass_pushes(rigid *r, bool *any) {
    if (!r->store->yielders)
        return true;
    bool any_mixed = false;
    if (!list_moving_pushers(r))
        return false;
    size_t pushers = r->links.count;
    if (!pushers)
        return true;
    key_map_clear(&r->link_places);
    if (!find_mixed_heaps(r, &any_mixed))
        return false;
    for (size_t next = 0; next < r->queue.count; next++)
        if (!push_from(r, r->queue.items[next], any_mixed))
            return false;

    size_t awake = r->state->awake.count;
    r->ids.count = 0;
    for (size_t i = pushers; i < r->links.count; i++) {
        const push_link *x = &r->links.items[i];
        foreseen_push push;
        if (!list_push(r->heap, &r->lazy->pushed, (pushed_body){x->id, x->velocity}))
            return false;
        if (proxy_is_rigid(x->shape) || !answer_push(r, x, &push))
            continue;
        *any = true;
        if (!suspect_dependents(r, body_find(&r->store->current, x->id)) || !lazy_begin_push(r->lazy, &push))
            return false;
    }
    if (r->lazy->pushed.count > 1)
        list_sort(&r->lazy->pushed, pushed_before);
    if (!wake_pushed(r))
        return false;
    *any |= r->state->awake.count != awake;
    return true;
}
