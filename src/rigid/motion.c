/* Running the solver, and turning its results into trajectories. */
#include "platform/maths.h"
#include "rigid/shape_pair.h"

#include <stdatomic.h>

enum { BODY_GRAIN = 128, AHEAD = 8 };

/* An approach no faster than gravity gives in this many ticks is a body settling, and does not bounce. */
#define BOUNCE_TICKS 3.0
/* With nothing to hold it, a body is at rest only far below the speed that contacts leave as noise. */
#define FREE_REST_SHARE 0.01

typedef struct free_motion {
    cpFloat speed, travel;
} free_motion;

/* The solver's substeps, in doubles. */
static free_motion move_damped(const rigid_rules *rules, cpFloat speed, cpFloat gain, cpFloat damping) {
    cpFloat h = rules->dt / rules->substeps, kept = maths_exp(-damping * h), travel = 0;
    for (int i = 0; i < rules->substeps; i++) {
        speed = speed * kept + gain * h;
        travel += speed * h;
    }
    return (free_motion){speed, travel};
}

/* A body with no contact and no joint loses nothing to the solver's floats. */
static void move_freely(const rigid *r, awake_body *b, rigid_motion *m) {
    const rigid_rules *rules = &r->rules;
    const body_settings *settings = &b->body->settings;
    acceleration a = b->diverged ? (acceleration){0} : acceleration_of(r, b);
    m->velocity = cpvadd(b->velocity, cpvmult(a.linear, rules->dt));
    m->spin = b->spin + a.angular * rules->dt;
    if (b->damped && settings->linear_damping > 0) {
        free_motion x = move_damped(rules, b->velocity.x, a.linear.x, settings->linear_damping);
        free_motion y = move_damped(rules, b->velocity.y, a.linear.y, settings->linear_damping);
        m->velocity = cpv(x.speed, y.speed);
        b->travel = cpv(x.travel, y.travel);
    }
    if (b->damped && settings->angular_damping > 0) {
        free_motion turning = move_damped(rules, b->spin, a.angular, settings->angular_damping);
        m->spin = turning.speed;
        b->turn = turning.travel;
    }
}

static bool leaves_the_world(const awake_body *b) {
    cpVect next = cpvadd(b->center, b->travel);
    return (fabs(next.x) > WEFT_MAX_COORDINATE && next.x * b->travel.x > 0) ||
           (fabs(next.y) > WEFT_MAX_COORDINATE && next.y * b->travel.y > 0);
}

static void count_idle_ticks(const rigid_rules *rules, awake_body *b, rigid_motion *m, bool held) {
    cpFloat limit = rules->rest_speed * (held ? 1 : FREE_REST_SHARE);
    cpFloat for_speed = limit - fabs(m->spin) * b->reach,
            for_travel = limit * rules->dt - fabs(b->turn) * b->reach;
    bool still = cpvlengthsq(m->velocity) <= for_speed * fabs(for_speed) &&
                 cpvlengthsq(b->travel) <= for_travel * fabs(for_travel) && !b->force;
    m->idle_ticks = still ? (uint16_t)(m->idle_ticks + (m->idle_ticks < rules->rest_ticks)) : 0;
    b->idle = m->idle_ticks >= rules->rest_ticks;
}

/* The contacts were found for the free path. A shape that has strayed far from that path may have met
 * something else. */
static void compare_paths(rigid *r, const awake_body *b, cpVect free_travel, cpFloat free_turn) {
    cpFloat off_line = manhattan_length(cpvsub(b->travel, free_travel)), off_turn = fabs(b->turn - free_turn);
    EACH_IN (b->shapes, shape) {
        awake_shape *s = &r->awake.shapes.items[shape];
        cpFloat deviation = off_line + off_turn * s->arm;
        if (deviation > r->rules.speculative / 4)
            follow_path(r, shape);
        /* A small shape must not get inside a compound body's shape, since it could then slip between two of
         * the compound's shapes. */
        cpFloat width = b->shapes.count > 1 ? cpfmin(s->half_width, r->rules.speculative) : s->half_width;
        s->suspect |= deviation > ALLOWED_SHARE / 2 * width;
    }
}

typedef struct results {
    rigid *rigid;
    atomic_bool any_diverged;
} results;

static void take_results(void *context, uint32_t first, uint32_t end) {
    results *all = context;
    rigid *r = all->rigid;
    cpFloat units = r->rules.units_per_meter;
    for (uint32_t place = first; place < end; place++) {
        awake_body *b = &r->awake.bodies.items[place];
        if (place + AHEAD < end)
            __builtin_prefetch(&b[AHEAD].record->rigid, 1);
        const solver_motion *solved = &r->motions.items[place];
        rigid_motion *m = &b->record->rigid;
        cpVect free_travel = b->travel;
        cpFloat free_turn = b->turn;
        if (solved->constrained) {
            m->velocity = cpv(solved->velocity.x * units, solved->velocity.y * units);
            m->spin = solved->spin;
            b->travel = cpv(solved->travel.x * units, solved->travel.y * units);
            b->turn = solved->turn;
        } else {
            move_freely(r, b, m);
        }
        m->is_new = false;
        b->flung =
            is_too_fast(&r->rules, m->velocity, m->spin) ||
            is_too_fast(&r->rules, cpvmult(b->travel, 0.5 / r->rules.dt), b->turn * (0.5 / r->rules.dt));
        if (!b->flung && leaves_the_world(b)) {
            b->diverged = true;
            stop_body(b);
        }
        if (b->diverged | b->flung)
            atomic_store_explicit(&all->any_diverged, true, memory_order_relaxed);
        b->rank = 1 / b->inverse_mass;
        b->visits = 0;
        b->queued = b->cut_short = false;
        count_idle_ticks(&r->rules, b, m, solved->constrained);
        compare_paths(r, b, free_travel, free_turn);
    }
}

bool solve_motion(rigid *r) {
    rigid_state *s = r->state;
    const rigid_rules *rules = &r->rules;
    if (!list_reserve(r->heap, &r->motions, r->rows.count) ||
        (s->joint_states && !blob_reserve(r->heap, &s->joint_states, 0)))
        return false;
    solver_tick tick = {
        .dt = rules->dt,
        .iterations = rules->iterations,
        .bounce_speed = (float)(BOUNCE_TICKS * cpvlength(r->gravity) * rules->dt * rules->meter),
        .simd = rules->simd,
        .body_count = (uint32_t)r->rows.count,
        .bodies = r->rows.items,
        .poses = r->poses.items,
        .motions = r->motions.items,
        .contact_count = r->contact_count,
        .contacts = &s->contacts->items->manifold,
        .any_strength = r->any_brittle,
        .contact_stride = sizeof(contact),
        .joint_count = (uint32_t)r->joints.joints.count,
        .joints = r->joints.joints.items,
        .joint_states = blob_items(s->joint_states, solver_joint_state),
    };
    if (!solver_solve(&r->solver, r->heap, r->team, &tick))
        return false;
    results all = {.rigid = r};
    run_stage(r, take_results, &all, r->awake.bodies.count, BODY_GRAIN);
    table_release(r->heap, &s->forces);
    return !all.any_diverged || stop_diverged(r);
}

/* The turn takes effect at the line's start, so the line ends in the body's new pose. */
static void write_trajectory(const rigid *r, const awake_body *b, body_state *record, uint64_t stamp) {
    trajectory *t = &record->trajectory;
    cpFloat angle = b->start.angle + b->turn;
    t->origin = b->start.position;
    if (angle != t->angle)
        t->rotation = trajectory_rotation(angle);
    if (angle != b->start.angle && !cpveql(b->local_center, cpvzero))
        t->origin = cpvsub(b->center, cpvrotate(b->local_center, t->rotation));
    t->angle = angle;
    t->velocity = cpv(b->travel.x / r->rules.dt, b->travel.y / r->rules.dt);
    t->start = r->now;
    record->before = b->start;
    record->stamp = stamp;
    record->rigid.swing = b->cut_short ? INFINITY : (float)(fabs(b->turn) * b->reach);
}

static void write_trajectories(void *context, uint32_t first, uint32_t end) {
    const rigid *r = context;
    for (uint32_t place = first; place < end; place++) {
        const awake_body *b = &r->awake.bodies.items[place];
        if (place + AHEAD < end)
            prefetch_lines(b[AHEAD].record, sizeof(body_state) / CACHE_LINE);
        write_trajectory(r, b, b->record, r->lazy->bodies->next_stamp + 1 + place);
    }
}

static bool concerns_lazy_motion(const rigid *r, const awake_body *b) {
    EACH_IN (b->shapes, shape)
        if (r->awake.shapes.items[shape].near_lazy)
            return true;
    return table_item(&r->lazy->state->persistent_pairs, b->id) != NULL;
}

bool publish_motion(rigid *r) {
    size_t count = r->awake.bodies.count;
    run_stage(r, write_trajectories, r, count, BODY_GRAIN);
    r->lazy->bodies->next_stamp += count;
    if (!r->store->lazy_or_sensor_leaves && !r->lazy->state->persistent_pairs.count)
        return true;
    look_round_strays(r);
    for (size_t place = 0; place < count; place++) {
        const awake_body *b = &r->awake.bodies.items[place];
        if (concerns_lazy_motion(r, b) && !lazy_predict_for_line(r->lazy, b->body))
            return false;
    }
    return true;
}

bool republish_motion(rigid *r, uint32_t place) {
    if (!heap_ready(r->heap))
        return false;
    awake_body *b = &r->awake.bodies.items[place];
    b->record = state_edit(r->heap, &r->store->current.states, b->id);
    write_trajectory(r, b, b->record, ++r->lazy->bodies->next_stamp);
    return true;
}
