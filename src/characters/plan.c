/* Before bodies move: the line that a character takes through the tick. */
#include "characters/debris.h"
#include "characters/move.h"
#include "characters/walk.h"
#include "platform/maths.h"

/* In metres a second. A rigid body that approaches more slowly counts as at rest. */
#define KNOCK_SPEED 0.03
/* The tangent of the most that a face may lean and still be pushed flat. */
#define FACE_TILT 0.1

/* More bodies in a row are still pushed, but take longer to reach the character's speed. */
enum { LONGEST_ROW = 8 };

typedef struct planner {
    const probe *probe;
    const body_tables *bodies;
    instant now;
    cpVect velocity; /* The velocity of the character's body. */
    move move;
} planner;

static cpVect velocity_of(const planner *k, const proxy *other, cpVect point) {
    if (other->id == k->move.caught.id)
        return cpvadd(state_at(&k->bodies->states, other->id)->rigid.velocity, k->move.caught.change);
    return point_velocity(state_find(&k->bodies->states, other->id), point, k->now, k->probe->dt);
}

static bool is_rigid_wall(const probe *p, const surface *s) {
    return s->proxy && proxy_is_rigid(s->proxy) && !is_walkable(p, s->normal) &&
           probe_height(p, s->normal) >= -OVERHEAD;
}

/* The total mass of the rigid bodies that stand in a row beyond a pushed shape. */
static cpFloat mass_beyond(const planner *k, const proxy *pushed, cpVect direction) {
    probe next = *k->probe;
    hull_room room;
    cpFloat mass = 0;
    for (int bodies = 0; pushed && bodies < LONGEST_ROW; bodies++) {
        moving_shape shape = moving_shape_in(&next.view->states, pushed, &room);
        next.shape = shape.hull;
        next.id = pushed->id;
        next.filter = pushed->filter;
        surfaces met = probe_cast(&next, probe_position_of(&next, &shape), direction, next.slop);
        pushed = NULL;
        for (unsigned i = 0; i < met.count && !pushed; i++)
            pushed = is_rigid_wall(&next, &met.items[i]) ? met.items[i].proxy : NULL;
        mass += pushed ? body_find(k->bodies, pushed->id)->mass : 0;
    }
    return mass;
}

/* The character pushes a nearly upright face as near to the height of the body's centre of mass as it can
 * reach. A push at the point of contact, which flips from corner to corner, would rock a light body. */
static cpVect push_point(const planner *k, const surface *wall, cpVect direction) {
    const probe *p = k->probe;
    hull_room room;
    moving_shape shape = moving_shape_in(&p->view->states, wall->proxy, &room);
    cpVect nearest = shape.hull.vertices[farthest_vertex(shape.hull, cpvneg(direction))];
    cpFloat low = probe_height(p, nearest), high = low;
    for (uint32_t i = 0; i < shape.hull.count; i++) {
        cpVect edge = cpvsub(shape.hull.vertices[i], nearest);
        if (cpvdot(edge, direction) <= FACE_TILT * fabs(probe_height(p, edge))) {
            low = cpfmin(low, probe_height(p, shape.hull.vertices[i]));
            high = cpfmax(high, probe_height(p, shape.hull.vertices[i]));
        }
    }
    if (low == high)
        return wall->point;
    cpVect center =
        cpvrotate(body_inertia_of(body_find(k->bodies, wall->proxy->id))->center, shape.trajectory->rotation);
    cpFloat own = probe_height(p, k->move.origin);
    cpFloat height =
        cpfclamp(probe_height(p, probe_position_of(p, &shape)) + cpfclamp(probe_height(p, center), low, high),
                 own - hull_extent(p->shape, cpvneg(p->up)), own + hull_extent(p->shape, p->up));
    return cpvadd(wall->point, cpvmult(p->up, height - probe_height(p, wall->point)));
}

/* Positive speeds are to the right. */
static void push(planner *k, const surface *wall, cpFloat speed, cpFloat wished_speed) {
    cpFloat side = probe_sideways(k->probe, wall->normal) > 0 ? -1 : 1;
    cpVect direction = cpvmult(k->probe->right, side);
    k->move.push = (grip){wall->proxy->id, push_point(k, wall, direction), direction};
    k->move.mass_beyond = mass_beyond(k, wall->proxy, direction);
    k->move.push_speed = side * speed;
    k->move.wished_speed = side * wished_speed;
}

/* A rigid character that a body has knocked back keeps moving ahead of that body, and resists with its
 * push_force alone. If the character took up its wish again, the contact would take the character's whole
 * momentum from the body in every tick. Takes and returns the character's sideways speed in the world. */
static cpFloat yield_to_knock(planner *k, cpFloat wished) {
    const probe *p = k->probe;
    cpFloat own = probe_sideways(p, k->velocity), side = own < 0 ? -1 : 1;
    if (!p->is_rigid || side * (own - wished) <= KNOCK_SPEED * p->meter)
        return wished;
    surface behind =
        probe_cast(p, k->move.origin, cpvmult(p->right, -side), CHARACTER_HOVER * p->meter).items[0];
    if (!is_rigid_wall(p, &behind))
        return wished;
    cpFloat coming = side * probe_sideways(p, velocity_of(k, behind.proxy, behind.point));
    cpFloat kept = cpfmin(side * own, coming - behind.distance / p->dt);
    if (coming <= KNOCK_SPEED * p->meter || kept <= side * wished)
        return wished;
    push(k, &behind, wished, wished);
    return side * kept;
}

/* Whether the motion of the ground's surface is known before the tick. */
static bool is_predictable(const body_state *s) {
    return !s || s->body->kind == WEFT_STATIC ||
           (!s->is_rigid && s->body->settings.on_bump == WEFT_PUSH && state_spin(s) == 0);
}

/* The velocity of a point of a rigid body, but downward no faster than the body went in the last tick. A
 * floor may yet stop the body, and a character that went ahead would hit it again. */
static cpVect safe_velocity_on(const planner *k, const proxy *rigid, cpVect point) {
    const probe *p = k->probe;
    cpVect velocity = velocity_of(k, rigid, point);
    cpFloat lowest = cpfmin(probe_height(p, proxy_trajectory(&k->bodies->states, rigid)->velocity), 0);
    return cpvadd(velocity, cpvmult(p->up, cpfmax(lowest - probe_height(p, velocity), 0)));
}

/* Returns how far the ground carries the character. A round shape is carried by its centre, so that it does
 * not roll. */
static cpVect hold_on(planner *k, const ground *g, const body_state *s) {
    const probe *p = k->probe;
    if (!s || s->body->kind == WEFT_STATIC)
        return cpvzero;
    cpVect point = cpvadd(g->point, cpvmult(g->contact_normal, p->shape.radius));
    cpVect arm = cpvsub(point, trajectory_position(&s->trajectory, k->now, p->dt));
    cpVect travel = probe_travel_of(p, g->proxy);
    if (s->is_rigid)
        travel = cpvmult(safe_velocity_on(k, g->proxy, point), p->dt);
    else if (state_spin(s) != 0)
        travel = cpvadd(travel, cpvsub(cpvrotate(arm, maths_direction(state_spin(s) * p->dt)), arm));
    k->move.anchor = (anchor){g->proxy->id, cpvunrotate(arm, s->trajectory.rotation), cpvadd(point, travel)};
    return travel;
}

/* How far above its path the character must stay, for ground that may turn or speed up, and for the solver's
 * contacts. */
static cpFloat hover_over(const planner *k, const walk *path, const body_state *s) {
    const probe *p = k->probe;
    bool uneven = path->bent || (k->move.covered != 0 && fabs(probe_height(p, k->move.tangent)) > UPRIGHT);
    if (is_predictable(s))
        return p->is_rigid && uneven ? CHARACTER_HOVER * p->meter : 0;
    cpFloat turn = cpfmin(fabs(state_spin(s)) * p->dt, 1), arm = cpvlength(k->move.anchor.local);
    /* A rigid body's trajectory has its final angle for the whole tick. */
    cpFloat swing = s->is_rigid ? arm : arm * turn;
    return CHARACTER_HOVER * p->meter + turn * (probe_width(p) + fabs(k->move.covered) + swing);
}

/* The character's weight acts under its middle, or as near to that as the ground reaches. */
static grip weight_on(const planner *k, const ground *g) {
    const probe *p = k->probe;
    const body_state *s = state_at(&k->bodies->states, g->proxy->id);
    if (is_debris(p, k->bodies, g->proxy))
        return (grip){g->proxy->id, state_center(s, k->now, p->dt)};
    if (g->proxy->vertex_count == 1)
        return (grip){g->proxy->id, g->point};
    hull_room room;
    moving_shape other = moving_shape_in(&p->view->states, g->proxy, &room);
    cpVect left = cpvneg(p->right), tangent = cpvrperp(g->normal);
    cpFloat origin = probe_sideways(p, probe_position_of(p, &other));
    cpFloat middle =
        probe_sideways(p, g->rest) + (hull_extent(p->shape, p->right) - hull_extent(p->shape, left)) / 2;
    cpFloat under =
        cpfclamp(middle, origin - hull_extent(other.hull, left), origin + hull_extent(other.hull, p->right));
    cpFloat along = (under - probe_sideways(p, g->point)) / probe_sideways(p, tangent);
    return (grip){g->proxy->id, cpvadd(g->point, cpvmult(tangent, along))};
}

/* Whether the character's line should go on into the wall where the walk ended. The wall then stops the
 * character and gives a BUMP at the true speed, and a wall that moves away does not delay it. A wall that
 * leans back is excluded, since the character could climb that. */
static bool runs_into_wall(const planner *k, const walk *path) {
    const probe *p = k->probe;
    const surface *wall = &path->wall;
    return wall->proxy && !proxy_is_rigid(wall->proxy) && probe_height(p, wall->normal) <= UPRIGHT &&
           (fabs(k->move.covered) > (p->is_rigid ? p->slack : p->tolerance) ||
            !cpveql(k->move.carried, velocity_of(k, wall->proxy, wall->point)));
}

static void plan_walk(planner *k, const ground *g, cpFloat wished) {
    const probe *p = k->probe;
    move *m = &k->move;
    const body_state *s = state_find(&k->bodies->states, g->proxy->id);
    if (is_loose_debris(p, k->bodies, g->proxy))
        m->caught = (caught_debris){g->proxy->id, catch_of_debris(p, k->bodies, g->proxy, k->velocity)};
    cpVect ride = hold_on(k, g, s);
    m->carried = velocity_of(k, g->proxy, g->point);
    cpFloat drift = probe_sideways(p, m->carried), speed = wished + ground_belt_speed(g);
    cpFloat yielded = yield_to_knock(k, speed + drift);
    cpFloat distance = (m->push.id ? yielded - drift : speed) * p->dt;

    walk path = walk_along(p, g, distance);
    m->walks = true;
    m->ends_grounded = path.grounded;
    m->tangent = cpvrperp(path.ground.normal);
    m->covered = distance - path.left;
    if (proxy_is_rigid(g->proxy))
        m->weight = weight_on(k, g);
    if (is_rigid_wall(p, &path.wall)) {
        cpFloat level = probe_sideways(p, m->tangent) / p->dt;
        /* A gap within the slop counts as none, or the force would swing with the solver's errors. */
        cpFloat left = path.left + cpfclamp(m->covered, -p->slop, p->slop);
        push(k, &path.wall, drift + left * level, drift + distance * level);
        m->owed = path.left;
    } else if (runs_into_wall(k, &path)) {
        path.end = cpvadd(path.end, cpvmult(p->right, path.left));
        m->covered = distance;
    }

    cpFloat hover = hover_over(k, &path, s), start = probe_height(p, m->origin);
    cpFloat end = probe_height(p, path.end);
    cpFloat rise = (path.bent ? path.top : probe_height(p, g->rest)) + hover - start;
    if (rise > 2 * p->tolerance)
        m->position = probe_shift(p, m->origin, p->up, rise);
    cpFloat risen = probe_height(p, m->position);
    m->raised = path.bent ? cpfmax(risen - end, 0) : hover > 0 ? risen - probe_height(p, g->rest) : 0;
    cpVect travel = cpvadd(cpvsub(path.end, m->position), cpvmult(p->up, m->raised));
    m->velocity = cpvmult(cpvadd(travel, ride), 1 / p->dt);
    /* Rounding must not give the character a new trajectory in every tick. */
    cpVect steady = cpvadd(m->carried, cpvmult(m->tangent, m->covered / p->dt));
    if (cpvdist(m->velocity, steady) * p->dt < p->tolerance / 16)
        m->velocity = steady;
}

/* A slope that is too steep, or a rigid body, changes only the sideways part of the character's flight. So
 * the character cannot climb the slope or shove the body, and its line ends on the surface. A rigid character
 * does not press on a plain wall either, since friction would hold it up. */
static void stop_sideways(planner *k, const surface *wall) {
    const probe *p = k->probe;
    move *m = &k->move;
    cpFloat facing = probe_sideways(p, wall->normal), wished = probe_sideways(p, m->velocity);
    cpFloat closing =
        -cpvdot(cpvsub(cpvmult(m->velocity, p->dt), probe_travel_of(p, wall->proxy)), wall->normal);
    cpFloat gap = closing * wall->distance;
    bool arrives = gap > (p->is_rigid ? p->slack : 4 * p->tolerance), rigid = proxy_is_rigid(wall->proxy);
    if (arrives && !rigid && (facing * wished >= 0 || probe_height(p, wall->normal) <= UPRIGHT))
        return;
    /* Going a little farther gives a BUMP. */
    cpFloat excess = closing - gap - (arrives && !rigid ? 2 * p->tolerance : 0);
    cpFloat change = cpfmax(excess, 0) / (facing * p->dt);
    m->velocity = cpvadd(m->velocity, cpvmult(p->right, change));
    if (rigid && facing * wished < 0)
        push(k, wall, wished * (1 - wall->distance), wished);
}

/* A slanting ceiling may lead a rigid character down to a floor. If the character kept pressing into that
 * wedge, the solver would hold it there, off the floor. `relative` is the character's travel relative to the
 * ceiling. */
static void stop_in_wedge(planner *k, const surface *ceiling, cpVect relative) {
    const probe *p = k->probe;
    move *m = &k->move;
    cpFloat wished = probe_sideways(p, relative);
    cpVect along = cpvperp(ceiling->normal), reached = cpvmult(relative, ceiling->distance);
    if (probe_sideways(p, along) * wished < 0)
        along = cpvneg(along);
    cpFloat length = cpvdot(cpvsub(relative, reached), along);
    if (probe_sideways(p, ceiling->normal) * wished >= 0 || length <= 0)
        return;
    surface floor = probe_cast(p, cpvadd(m->position, reached), along, length).items[0];
    cpFloat room = probe_sideways(p, cpvadd(reached, cpvmult(along, floor.distance)));
    if (floor.proxy && is_walkable(p, floor.normal) && fabs(room) < fabs(wished))
        m->velocity = cpvadd(m->velocity, cpvmult(p->right, (room - wished) / p->dt));
}

/* A character that lands within the tick slides on along the ground. That slide must not ram a rigid body. */
static void stop_after_landing(planner *k, cpVect landing, cpFloat share_left) {
    const probe *p = k->probe;
    move *m = &k->move;
    cpFloat speed = probe_sideways(p, m->velocity), left = fabs(speed) * p->dt * share_left;
    cpVect forward = speed < 0 ? cpvneg(p->right) : p->right;
    surface ahead = left > 0 ? probe_cast(p, landing, forward, left).items[0] : (surface){0};
    if (ahead.proxy && proxy_is_rigid(ahead.proxy) && !is_walkable(p, ahead.normal))
        m->velocity = cpvsub(m->velocity, cpvmult(forward, (left - ahead.distance) / p->dt));
}

static void plan_flight(planner *k, cpVect velocity) {
    const probe *p = k->probe;
    move *m = &k->move;
    cpFloat wished = probe_sideways(p, velocity), yielded = yield_to_knock(k, wished);
    m->velocity = m->push.id ? cpvadd(velocity, cpvmult(p->right, yielded - wished)) : velocity;
    cpVect travel = cpvmult(m->velocity, p->dt);
    surface first = probe_flight(p, m->position, travel);
    if (!first.proxy)
        return;
    if (probe_height(p, first.normal) > UPRIGHT && fabs(probe_sideways(p, first.normal)) > UPRIGHT)
        m->most_upward =
            cpfmax(probe_height(p, m->velocity), probe_height(p, velocity_of(k, first.proxy, first.point)));
    cpVect relative = cpvsub(travel, probe_travel_of(p, first.proxy));
    /* Lazy motion ignores a PUSH that has sunk into a body, until the two have parted. */
    if (first.depth > 0 && !p->is_rigid && first.proxy->response == RESPONSE_PUSH) {
        cpFloat inward = -cpvdot(relative, first.normal) / p->dt, own = -cpvdot(m->velocity, first.normal);
        m->velocity = cpvadd(m->velocity, cpvmult(first.normal, cpfmax(cpfmin(inward, own), 0)));
    }
    cpVect reached = cpvadd(m->position, cpvmult(relative, first.distance));
    if (ground_on(p, reached, &first).proxy) {
        m->slide = cpvlength(relative) * fabs(probe_sideways(p, first.normal));
        stop_after_landing(k, reached, 1 - first.distance);
    } else if (is_rigid_wall(p, &first) ||
               probe_height(p, first.normal) > (p->is_rigid ? -UPRIGHT : UPRIGHT)) {
        stop_sideways(k, &first);
    } else if (p->is_rigid) {
        stop_in_wedge(k, &first, relative);
    }
}

static bool is_one_way(const probe *p, cpVect at, const moving_shape *other, const void *unused) {
    (void)p, (void)at, (void)unused;
    return other->proxy->flags & PROXY_ONE_WAY;
}

static bool is_within_one_way(const probe *p, cpVect at, const moving_shape *other, const void *unused) {
    (void)unused;
    return probe_is_within_one_way(p, at, other);
}

/* Whether the character is inside a one-way shape, and may pass all such shapes in this tick. Otherwise the
 * solver would take a shallow downward passage for a landing, and lazy motion would stop at a seam in the
 * ledge. Another ledge must still stop the character, even if a wall takes away its sideways speed. */
static bool is_in_free_passage(const planner *k) {
    const probe *p = k->probe;
    cpVect at = k->move.position, travel = cpvmult(k->move.velocity, p->dt);
    return probe_any(p, at, 0, is_within_one_way, NULL) && !probe_lands_on_one_way(p, at, travel) &&
           !probe_lands_on_one_way(p, at, cpvmult(p->up, probe_height(p, travel)));
}

/* A character leaves a one-way shape by sinking in too deep to stand. So one tick's wish to drop is
 * enough. */
static cpVect start_to_drop(planner *k, const probe *solid) {
    ground g = ground_underfoot(solid, k->move.origin);
    if (!g.proxy)
        return cpvzero;
    cpFloat depth = 2 * solid->slop / cpfmax(probe_height(solid, g.contact_normal), solid->steepest.x);
    k->move.position = probe_shift(k->probe, k->move.origin, cpvneg(solid->up),
                                   depth + probe_height(solid, cpvsub(k->move.origin, g.rest)));
    return ground_velocity(solid, k->bodies, &g);
}

/* A caller learns of a landing only from the next call. Until then the caller may be passing back the
 * velocity that a lift gave the body, so an upward part is no jump. */
static bool takes_off(const planner *k, const character *record, const ground *g, cpVect *velocity) {
    const probe *p = k->probe;
    cpVect below = ground_velocity(p, k->bodies, g);
    if (is_loose_debris(p, k->bodies, g->proxy))
        below = cpvadd(state_at(&k->bodies->states, g->proxy->id)->rigid.velocity,
                       catch_of_debris(p, k->bodies, g->proxy, k->velocity));
    cpFloat upward = probe_height(p, *velocity);
    /* With a slanting `up`, rounding gives a sideways wish a tiny upward part. */
    if (upward <= 1e-9 * fabs(probe_sideways(p, *velocity)))
        return false;
    if (record->stance == STANCE_FLEW)
        return upward > probe_height(p, below);
    *velocity = cpvadd(*velocity, below);
    return true;
}

/* If a rigid character's line ended at a rigid body, the solver would pass the character's momentum to that
 * body. */
static void stop_short(planner *k) {
    const probe *p = k->probe;
    move *m = &k->move;
    cpFloat speed = probe_sideways(p, cpvsub(m->velocity, m->carried)), gap = p->slack / 2;
    cpVect forward = speed < 0 ? cpvneg(p->right) : p->right;
    cpVect end = cpvadd(m->position, cpvmult(cpvsub(m->velocity, m->carried), p->dt));
    surface ahead = speed != 0 ? probe_cast(p, end, forward, gap).items[0] : (surface){0};
    if (is_rigid_wall(p, &ahead))
        m->velocity =
            cpvsub(m->velocity, cpvmult(forward, cpfmin((gap - ahead.distance) / p->dt, fabs(speed))));
}

move move_plan(const probe *p, const body_tables *bodies, const character *record) {
    const body_state *s = state_at(&bodies->states, p->id);
    planner k = {p, bodies, {p->view->tick, 0}, state_velocity(s), {.id = p->id, .most_upward = INFINITY}};
    move *m = &k.move;
    m->origin = m->from = m->position = trajectory_position(&s->trajectory, k.now, p->dt);
    probe solid = *p;
    solid.drop = false;

    cpVect velocity = record->wish.velocity;
    ground g = ground_underfoot(p, m->origin);
    if (g.proxy && !record->ground && ground_is_passed(p, bodies, &g, k.velocity))
        g.proxy = NULL;
    if (p->drop && !g.proxy && (record->ground || record->stance == STANCE_NEW)) {
        cpVect below = start_to_drop(&k, &solid);
        velocity = record->stance == STANCE_FLEW ? velocity : cpvadd(velocity, below);
    }

    if (g.proxy && !takes_off(&k, record, &g, &velocity)) {
        plan_walk(&k, &g, probe_sideways(p, velocity));
    } else {
        plan_flight(&k, velocity);
        m->passes = is_in_free_passage(&k);
    }
    m->goal = probe_sideways(p, cpvadd(m->position, cpvmult(m->velocity, p->dt)));
    if (p->is_rigid)
        stop_short(&k);
    cpFloat reach = cpvlength(m->velocity) * p->dt + p->meter;
    m->passes |= p->drop && probe_any(&solid, m->position, reach, is_one_way, NULL);
    return *m;
}
