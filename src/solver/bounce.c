/* Restitution, which runs on the logic thread, before the solving pass of each substep.
 *
 * An impact is an elastic contact that would close in this substep, with the others that close on its two
 * bodies. The impact is solved together with what supports those bodies: joints, inelastic contacts, and
 * contacts under load. That gives the direction in which the impact changes the velocities, and the bounce is
 * a reflection along it. The size of the bounce comes from the kinetic energy along that direction, so no
 * energy is gained, however rough the direction is.
 *
 * So a ball bounces from a plate that lies on an inelastic floor, as from the floor itself. An elastic
 * contact without a load is no support: the bounce makes that contact the next impact, which is how Newton's
 * cradle works. */
#include "solver/joint_setup.h"

enum {
    MAX_ROWS = 32,
    MAX_BODIES = 2 * MAX_ROWS,
    MAX_SWEEPS = 24,
    MAX_TRIES = 8, /* The most bounces of one contact in one substep. After those the contact is inelastic. */
    /* A body with more edges is a hub. Searching its edges at each bounce would take quadratic time. */
    HUB_EDGES = 32,
};

#define SUPPORT_GAP 0.005    /* Metres. */
#define SHIFT_OVERLAP 0.0005 /* Metres. */
/* A share of a free impact's response. An impact whose supports let it move less than this is jammed. */
#define LEAST_RESPONSE 1e-5
#define SWEEP_TOLERANCE 1e-10 /* A share of the impact's energy. */

typedef struct twist {
    cpFloat x, y, angle;
} twist;

typedef struct impact_body {
    uint32_t row;
    cpFloat inverse_mass, inverse_moment;
    twist change;
    bool searched; /* The body's supports have been added. */
} impact_body;

/* A direction in which a contact or a joint acts. */
typedef struct direction {
    cpVect along;
    cpFloat lever_a, lever_b;
} direction;

typedef enum row_role { ROW_STRIKES, ROW_PUSHES, ROW_HOLDS } row_role;

typedef struct impact_row {
    direction direction;
    impact_body *a, *b;
    cpFloat mass, speed, impulse;
    uint32_t edge, point;
    row_role role;
} impact_row;

typedef struct impact {
    solver_work *work;
    uint32_t row_count, body_count;
    impact_row rows[MAX_ROWS];
    impact_body bodies[MAX_BODIES];
} impact;

static twist twist_of(f32x4 row) {
    return (twist){row[0], row[1], row[2]};
}

static cpFloat rate_along(const direction *d, twist a, twist b) {
    return d->along.x * (b.x - a.x) + d->along.y * (b.y - a.y) +
           (d->lever_b * b.angle - d->lever_a * a.angle);
}

static cpFloat rate_in(const f32x4 *rows, const graph_edge *edge, const direction *d) {
    return rate_along(d, twist_of(rows[edge->a]), twist_of(rows[edge->b]));
}

/* A substep moves a body at its velocity in mid-step. The body's energy follows from its velocity half a kick
 * earlier. */
static cpFloat true_speed(const solver_work *work, const graph_edge *edge, const direction *d) {
    return rate_in(work->free_velocities, edge, d) - rate_in(work->kicks, edge, d) / 2;
}

static cpFloat inverse_mass_of(const solver_work *work, const graph_edge *edge, const direction *d) {
    f32x4 a = work->masses[edge->a], b = work->masses[edge->b];
    return ((cpFloat)a[0] + b[0]) * cpvlengthsq(d->along) + a[1] * d->lever_a * d->lever_a +
           b[1] * d->lever_b * d->lever_b;
}

static cpVect widened(solver_vector v) {
    return cpv(v.x, v.y);
}

static direction direction_at(cpVect along, cpVect arm_a, cpVect arm_b) {
    return (direction){along, cpvcross(arm_a, along), cpvcross(arm_b, along)};
}

static direction normal_at(const solver_contact *c, uint32_t point) {
    return direction_at(widened(c->normal), widened(c->arms[point].a), widened(c->arms[point].b));
}

static cpFloat gap_at(const solver_work *work, uint32_t edge, uint32_t point, const direction *normal) {
    return contact_of_edge(work, edge)->separation[point] +
           rate_in(work->travels, &work->edges[edge], normal);
}

static bool strikes(const solver_work *work, uint32_t at, uint32_t point, const direction *normal) {
    const solver_contact *c = contact_of_edge(work, at);
    const graph_edge *edge = &work->edges[at];
    cpFloat speed = true_speed(work, edge, normal);
    if (!(c->elasticity > 0 && -speed > work->bounce_speed))
        return false;
    cpFloat load = c->normal_impulse[point] * work->share * inverse_mass_of(work, edge, normal);
    return -speed > work->bounce_speed + BOUNCE_LOADS * load &&
           gap_at(work, at, point, normal) + rate_in(work->velocities, edge, normal) * work->h < 0;
}

static bool supports(const solver_work *work, uint32_t at, uint32_t point, const direction *normal) {
    const solver_contact *c = contact_of_edge(work, at);
    return (c->elasticity == 0 || c->normal_impulse[point] > 0) &&
           gap_at(work, at, point, normal) < SUPPORT_GAP &&
           cpfabs(true_speed(work, &work->edges[at], normal)) <=
               work->bounce_speed + SUPPORT_GAP / work->tick.dt;
}

static void link_bodies(solver_work *work) {
    bounce_work *b = &work->bounces;
    memset(b->starts, 0, ((size_t)work->ground_row + 3) * sizeof *b->starts);
    memset(b->impulses, 0, work->edge_count * sizeof *b->impulses);
    for (uint32_t at = 0; at < work->edge_count; at++) {
        const graph_edge *edge = &work->edges[at];
        b->starts[edge->a + 2] += edge->a_moves;
        b->starts[edge->b + 2] += edge->b_moves;
    }
    for (uint32_t row = 0; row <= work->ground_row; row++)
        b->starts[row + 2] += b->starts[row + 1];
    for (uint32_t at = 0; at < work->edge_count; at++) {
        const graph_edge *edge = &work->edges[at];
        if (edge->a_moves)
            b->neighbors[b->starts[edge->a + 1]++] = at;
        if (edge->b_moves)
            b->neighbors[b->starts[edge->b + 1]++] = at;
    }
    b->linked = true;
}

typedef struct edge_list {
    const uint32_t *next, *end;
} edge_list;

/* A body's edges. A hub or an immovable body gives an empty list. */
static edge_list edges_of(const solver_work *work, uint32_t row) {
    const bounce_work *b = &work->bounces;
    uint32_t first = b->starts[row], count = b->starts[row + 1] - first;
    return (edge_list){b->neighbors + first, b->neighbors + first + (count <= HUB_EDGES ? count : 0)};
}

static impact_body *find_body(impact *m, uint32_t row) {
    for (uint32_t i = 0; i < m->body_count; i++)
        if (m->bodies[i].row == row)
            return &m->bodies[i];
    return NULL;
}

static impact_body *add_body(impact *m, uint32_t row) {
    impact_body *body = find_body(m, row);
    if (!body) {
        body = &m->bodies[m->body_count++];
        *body = (impact_body){row, m->work->masses[row][0], m->work->masses[row][1]};
    }
    return body;
}

static void add_row(impact *m, uint32_t at, uint32_t point, direction d, row_role role) {
    for (uint32_t i = 0; i < m->row_count; i++)
        if (m->rows[i].edge == at && m->rows[i].point == point)
            return;
    const graph_edge *edge = &m->work->edges[at];
    cpFloat inverse_mass = inverse_mass_of(m->work, edge, &d);
    if (m->row_count == MAX_ROWS || !(inverse_mass > 0))
        return;
    impact_body *a = add_body(m, edge->a), *b = add_body(m, edge->b);
    m->rows[m->row_count++] =
        (impact_row){d, a, b, 1 / inverse_mass, true_speed(m->work, edge, &d), 0, at, point, role};
}

static void add_points(impact *m, uint32_t at, row_role role) {
    const solver_contact *c = contact_of_edge(m->work, at);
    for (uint32_t point = 0; point < c->point_count; point++) {
        direction normal = normal_at(c, point);
        if ((role == ROW_STRIKES ? strikes : supports)(m->work, at, point, &normal))
            add_row(m, at, point, normal, role);
    }
}

/* Adds a row for each direction that the joint holds without a cap, as the joint was at the tick's start. */
static void add_joint(impact *m, uint32_t at) {
    constraint_class class_ = m->work->edges[at].class_;
    joint_numbers j = {.cap = INFINITY};
    joints_load(m->work, class_, &at, 1, &j);
    cpVect arm_a = widened(j.arm_a), arm_b = widened(j.arm_b), offset = widened(j.offset);
    direction own = {cpvzero, class_ == CLASS_ANGLE ? j.axis.x : 1, 1};
    if (class_ == CLASS_DISTANCE) {
        own = direction_at(cpvnormalize(offset), arm_a, arm_b);
    } else if (class_ == CLASS_LINE) {
        if (j.angle_cap == INFINITY)
            add_row(m, at, 0, own, ROW_HOLDS);
        if (j.cap == INFINITY)
            add_row(m, at, 1, direction_at(cpvperp(widened(j.axis)), cpvadd(arm_a, offset), arm_b),
                    ROW_HOLDS);
        own = direction_at(widened(j.axis), cpvadd(arm_a, offset), arm_b);
    } else if (class_ != CLASS_ANGLE && j.cap == INFINITY) {
        /* Along and across the longer arm, the two rows hardly disturb each other. */
        cpVect arm = cpvlengthsq(arm_a) * m->work->masses[m->work->edges[at].a][1] >
                             cpvlengthsq(arm_b) * m->work->masses[m->work->edges[at].b][1]
                         ? arm_a
                         : arm_b;
        cpVect along = cpvlengthsq(arm) > 0 ? cpvnormalize(arm) : cpv(1, 0);
        add_row(m, at, 0, direction_at(along, arm_a, arm_b), ROW_HOLDS);
        add_row(m, at, 1, direction_at(cpvperp(along), arm_a, arm_b), ROW_HOLDS);
    }
    bool firm = j.limit_cap == INFINITY && (class_ != CLASS_LINE || j.cap == INFINITY);
    if ((firm && j.limit_floor < 0) || j.motor_cap == INFINITY)
        add_row(m, at, 2, own, ROW_HOLDS);
    else if (firm && j.limit_impulse > 0)
        add_row(m, at, 2, own, ROW_PUSHES);
    else if (firm && j.limit_impulse < 0)
        add_row(m, at, 2, (direction){cpvneg(own.along), -own.lever_a, -own.lever_b}, ROW_PUSHES);
}

static void add_supports(impact *m, impact_body *body) {
    if (body->searched)
        return;
    body->searched = true;
    for (edge_list list = edges_of(m->work, body->row); list.next < list.end; list.next++) {
        if (*list.next < m->work->tick.joint_count)
            add_joint(m, *list.next);
        else
            add_points(m, *list.next, ROW_PUSHES);
    }
}

static void push_body(twist *change, const impact_body *body, cpVect push, cpFloat torque) {
    change->x += body->inverse_mass * push.x;
    change->y += body->inverse_mass * push.y;
    change->angle += body->inverse_moment * torque;
}

/* Finds the impulses that would just stop the impact, while no support's speed changes. The supports of a
 * body are added when that body is first pushed. Supports come last in each sweep, so that a light plate
 * under a heavy ball is held. */
static void find_direction(impact *m) {
    cpFloat first_work = 0;
    for (int sweep = 0; sweep < MAX_SWEEPS; sweep++) {
        cpFloat work = 0;
        for (uint32_t i = 0; i < m->row_count; i++) {
            impact_row *r = &m->rows[i];
            if (r->role == ROW_STRIKES && sweep >= MAX_SWEEPS / 2)
                continue;
            cpFloat speed = rate_along(&r->direction, r->a->change, r->b->change) +
                            (r->role == ROW_STRIKES ? r->speed : 0);
            cpFloat added = r->role == ROW_HOLDS ? -r->mass * speed : cpfmax(-r->mass * speed, -r->impulse);
            if (added == 0)
                continue;
            r->impulse += added;
            work += added * added / r->mass;
            push_body(&r->a->change, r->a, cpvmult(r->direction.along, -added),
                      -r->direction.lever_a * added);
            push_body(&r->b->change, r->b, cpvmult(r->direction.along, added), r->direction.lever_b * added);
            add_supports(m, r->a);
            add_supports(m, r->b);
        }
        first_work = sweep ? first_work : work;
        if (m->row_count == 1 || work <= SWEEP_TOLERANCE * first_work)
            return;
    }
}

static twist change_of(impact *m, uint32_t row) {
    const impact_body *body = find_body(m, row);
    return body ? body->change : (twist){0};
}

/* The bodies of a fast impact are still some way apart. Returns for how long they may first move against the
 * change of velocity, so as to touch. */
static cpFloat find_shift(impact *m) {
    const solver_work *work = m->work;
    cpFloat time = INFINITY;
    for (const impact_row *r = m->rows; r < m->rows + m->row_count && r->role == ROW_STRIKES; r++) {
        cpFloat rate = rate_along(&r->direction, r->a->change, r->b->change);
        if (rate > 0)
            time = cpfmin(time, gap_at(work, r->edge, r->point, &r->direction) / rate);
    }
    if (!(time > 0 && time < INFINITY))
        return 0;
    for (uint32_t i = 0; i < m->body_count; i++) {
        for (edge_list list = edges_of(work, m->bodies[i].row); list.next < list.end; list.next++) {
            uint32_t at = *list.next;
            const solver_contact *c = at < work->tick.joint_count ? NULL : contact_of_edge(work, at);
            for (uint32_t point = 0; c && point < c->point_count; point++) {
                direction normal = normal_at(c, point);
                cpFloat rate =
                    rate_along(&normal, change_of(m, work->edges[at].a), change_of(m, work->edges[at].b));
                if (rate > 0)
                    time = cpfmin(time, (cpfmax(gap_at(work, at, point, &normal), 0) + SHIFT_OVERLAP) / rate);
            }
        }
    }
    return time;
}

static f32x4 row_of(twist t, cpFloat factor, cpFloat most) {
    return (f32x4){(float)cpfclamp(t.x * factor, -most, most), (float)cpfclamp(t.y * factor, -most, most),
                   (float)cpfclamp(t.angle * factor, -most, most), 0};
}

/* A bounce is not a lasting force, so it must stay out of the warm start: both velocity arrays get the
 * change. */
static void change_velocity(solver_work *work, uint32_t row, twist change, cpFloat factor) {
    f32x4 added = row_of(change, factor, SOLVER_MAX_SPEED);
    work->velocities[row] += added;
    work->free_velocities[row] += added;
}

static void apply_friction(solver_work *work, const impact_row *r, cpFloat normal_impulse) {
    const solver_contact *c = contact_of_edge(work, r->edge);
    const graph_edge *edge = &work->edges[r->edge];
    direction tangent = direction_at(cpvrperp(r->direction.along), widened(c->arms[r->point].a),
                                     widened(c->arms[r->point].b));
    cpFloat most = c->friction * normal_impulse, slip = true_speed(work, edge, &tangent) - c->surface_speed;
    if (!(most > 0))
        return;
    cpFloat impulse = cpfclamp(-slip / inverse_mass_of(work, edge, &tangent), -most, most);
    twist on_a = {0}, on_b = {0};
    push_body(&on_a, r->a, tangent.along, tangent.lever_a);
    push_body(&on_b, r->b, tangent.along, tangent.lever_b);
    change_velocity(work, r->a->row, on_a, -impulse);
    change_velocity(work, r->b->row, on_b, impulse);
}

/* Returns whether the impact bounced. Along the direction, in units of the change, the bodies have one mass,
 * one speed of approach and one acceleration, like a single ball. */
static bool reflect(impact *m) {
    solver_work *work = m->work;
    cpFloat mass = 0, momentum = 0, force = 0, struck = 0, elastic = 0, free_mass = 0;
    for (const impact_row *r = m->rows; r < m->rows + m->row_count; r++) {
        mass += r->impulse * rate_along(&r->direction, r->a->change, r->b->change);
        momentum -= r->impulse * r->speed;
        force -= r->impulse * rate_in(work->kicks, &work->edges[r->edge], &r->direction) * work->inverse_h;
        if (r->role == ROW_STRIKES) {
            struck -= r->impulse * r->speed;
            elastic -= r->impulse * r->speed * contact_of_edge(work, r->edge)->elasticity;
            free_mass += r->impulse * r->impulse / r->mass;
        }
    }
    if (!(mass > LEAST_RESPONSE * free_mass && momentum > 0 && struck > 0))
        return false;
    cpFloat approach = momentum / mass, shift = cpfmin(find_shift(m), approach * work->h);
    cpFloat at_impact = approach * approach + 2 * force / mass * shift;
    if (!(at_impact > 0))
        return false;
    cpFloat factor = approach + elastic / struck * sqrt(at_impact);
    for (const impact_body *body = m->bodies; body < m->bodies + m->body_count; body++) {
        change_velocity(work, body->row, body->change, factor);
        work->travels[body->row] -= row_of(body->change, shift, (cpFloat)SOLVER_MAX_SPEED * work->h);
    }
    work->shifted |= shift > 0;
    for (const impact_row *r = m->rows; r < m->rows + m->row_count; r++) {
        float *total = &work->bounces.impulses[r->edge];
        if (cpvlengthsq(r->direction.along) > 0 || work->edges[r->edge].class_ == CLASS_ANGLE)
            *total = (float)cpfmin(*total + cpfabs(r->impulse * factor), SOLVER_MAX_IMPULSE);
        if (r->role == ROW_STRIKES)
            apply_friction(work, r, r->impulse * factor);
    }
    return true;
}

static bool bounce(impact *m, uint32_t at) {
    m->row_count = m->body_count = 0;
    add_points(m, at, ROW_STRIKES);
    if (!m->row_count)
        return false;
    for (int end = 0; end < 2; end++)
        for (edge_list list = edges_of(m->work, m->bodies[end].row); list.next < list.end; list.next++)
            if (*list.next != at && m->work->edges[*list.next].needs & NEEDS_BOUNCE)
                add_points(m, *list.next, ROW_STRIKES);
    find_direction(m);
    return reflect(m);
}

/* A ring, which holds each edge at most once. */
typedef struct edge_queue {
    uint32_t first, count;
} edge_queue;

static void enqueue(solver_work *work, edge_queue *q, uint32_t at) {
    bounce_work *b = &work->bounces;
    if (b->waiting[at] || !(work->edges[at].needs & NEEDS_BOUNCE) || b->tries[at] == MAX_TRIES)
        return;
    b->waiting[at] = true;
    b->queue[(q->first + q->count++) % work->edge_count] = at;
}

void bounces_resolve(solver_work *work) {
    bounce_work *b = &work->bounces;
    edge_queue q = {0};
    for (const uint8_t *found = b->waiting, *end = found + work->edge_count;
         (found = memchr(found, true, (size_t)(end - found))); found++)
        b->queue[q.count++] = (uint32_t)(found - b->waiting);
    work->shifted = false;
    if (!q.count)
        return;
    if (!b->linked)
        link_bodies(work);
    memset(b->tries, 0, work->edge_count);
    impact m;
    m.work = work;
    while (q.count) {
        uint32_t at = b->queue[q.first];
        q = (edge_queue){(q.first + 1) % work->edge_count, q.count - 1};
        b->waiting[at] = false;
        if (!bounce(&m, at))
            continue;
        b->tries[at]++;
        enqueue(work, &q, at);
        for (uint32_t i = 0; i < m.body_count; i++)
            for (edge_list list = edges_of(work, m.bodies[i].row); list.next < list.end; list.next++)
                enqueue(work, &q, *list.next);
    }
}

void bounces_report(solver_work *work) {
    for (uint32_t at = 0; work->bounces.linked && at < work->edge_count; at++) {
        float impulse = work->bounces.impulses[at];
        if (!(impulse > LEAST_IMPULSE))
            continue;
        float *total = at < work->tick.joint_count ? &work->tick.joint_states[at].force
                                                   : &contact_of_edge(work, at)->total_impulse;
        *total = (float)cpfmin(*total + (at < work->tick.joint_count ? impulse / work->tick.dt : impulse),
                               SOLVER_MAX_IMPULSE);
    }
}
