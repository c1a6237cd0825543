/* Random crowds, against a model that tries all pairs, and against what must always hold. */
#include "geometry/impact.h"
#include "suite.h"
#include "support/crowd.h"
#include "support/validate.h"

#include <math.h>
#include <string.h>

enum {
    ONLY_BOUNCE = 1U << WEFT_BOUNCE,
    NO_PUSH = 1U << WEFT_STOP | 1U << WEFT_BOUNCE | 1U << WEFT_SLIDE | 1U << WEFT_PASS,
    ALL_RESPONSES = NO_PUSH | 1U << WEFT_PUSH
};

/* A speed that rounding may leave of a slide. Whether it gives a bump is not compared. */
#define CREEP 1e-7

static bool on_grid(int frame) {
    return frame % 5 < 2;
}

static void assert_sound(weft_world *w) {
    const char *fault = world_validate(w);
    if (fault)
        ck_abort_msg("%s, at tick %d", fault, (int)weft_now(w));
}

typedef struct push {
    bool active;
    int by;
    cpVect normal, own;
    cpFloat speed;
} push;

/* Two solid bodies that cannot bump, because one is inside the other or pushes it. */
typedef struct bond {
    enum { BOND_NONE, BOND_SUNK, BOND_PUSHING } kind;
    int since;
} bond;

/* The model: no tree, no swept box, no prediction kept. It starts each tick from the world's own positions,
 * because a crowd is chaotic and would magnify rounding without end. */
typedef struct model {
    crowd c;
    bool overlapping[CROWD_MOST][CROWD_MOST];
    bond bonds[CROWD_MOST][CROWD_MOST];
    push pushes[CROWD_MOST];
    cpFloat ages[CROWD_MOST]; /* Of their trajectories, in seconds. */
    int tick, pushes_ended;
    /* In this tick. */
    int blocks[CROWD_MOST];
    cpFloat last_bump[CROWD_MOST][CROWD_MOST]; /* As the time that was left. */
} model;

typedef struct model_event {
    weft_event_kind kind; /* WEFT_NO_EVENT ends a bond. */
    cpFloat delay;
    int first, second;
    cpVect normal;
    cpFloat lag, lift;
} model_event;

static hull hull_of(const crowd_member *m) {
    return (hull){m->outline.vertices, (uint32_t)m->outline.count, m->outline.radius};
}

static bool is_pushed_by(const model *m, int rider, int pusher) {
    return m->pushes[rider].active && m->pushes[rider].by == pusher;
}

/* Until their distance is next more than the margin. */
static cpFloat time_within(const crowd_member *a, const crowd_member *b, cpFloat margin) {
    time_span span;
    bool near = hull_span(hull_of(a), cpvsub(a->position, b->position), cpvsub(a->velocity, b->velocity),
                          hull_of(b), TOLERANCE_IN_METERS, margin, &span);
    return near && span.enter < 1e-6 ? cpfmax(span.leave, 0) : 0;
}

static cpFloat time_of_bond(const model *m, int first, int second) {
    const crowd_member *a = &m->c.members[first], *b = &m->c.members[second];
    bond held = m->bonds[first][second];
    if (held.kind == BOND_SUNK)
        return held.since == m->tick ? INFINITY
               : a->response == WEFT_PUSH || b->response == WEFT_PUSH
                   ? time_within(a, b, -TOLERANCE_IN_METERS)
                   : 0;
    int rider = is_pushed_by(m, first, second) ? first : second, pusher = first + second - rider;
    const push *p = &m->pushes[rider];
    const crowd_member *behind = &m->c.members[pusher];
    if (!is_pushed_by(m, rider, pusher) || (behind->response != WEFT_PUSH && !m->pushes[pusher].active) ||
        fabs(cpvdot(behind->velocity, p->normal) - p->speed) > 1e-7 * p->speed)
        return 0;
    return m->blocks[rider] >= 2 ? INFINITY : time_within(a, b, 2 * TOLERANCE_IN_METERS);
}

static cpFloat age_of_motion(const model *m, int index) {
    return cpveql(m->c.members[index].velocity, cpvzero) ? INFINITY : m->ages[index];
}

/* Shapes that are within the tolerance meet at once only if they were so when their motion began. Else
 * the time and the normal are those of the touch. */
static void defer_to_touch(const model *m, int first, int second, impact *hit) {
    const crowd_member *a = &m->c.members[first], *b = &m->c.members[second];
    cpFloat age = cpfmin(age_of_motion(m, first), age_of_motion(m, second));
    if (hit->time > 0 || hit->depth >= 0 || age == 0 || isinf(age))
        return;
    cpVect velocity = cpvsub(a->velocity, b->velocity);
    cpVect shift = cpvsub(cpvsub(a->position, b->position), cpvmult(velocity, age));
    impact seen;
    if (hull_sweep(hull_of(a), shift, velocity, INFINITY, hull_of(b), TOLERANCE_IN_METERS, &seen) &&
        seen.time > age) {
        hit->time = seen.time - age;
        hit->normal = seen.normal;
    }
}

static model_event next_of_pair(const model *m, int first, int second) {
    const crowd_member *a = &m->c.members[first], *b = &m->c.members[second];
    cpVect shift = cpvsub(a->position, b->position), velocity = cpvsub(a->velocity, b->velocity);
    const cpFloat tolerance = TOLERANCE_IN_METERS;
    model_event e = {WEFT_BUMP, INFINITY, first, second};
    bool solid = crowd_is_solid(a) && crowd_is_solid(b);
    impact hit;
    if (m->bonds[first][second].kind) {
        e = (model_event){WEFT_NO_EVENT, time_of_bond(m, first, second), first, second, .lag = -1};
    } else if (m->overlapping[first][second]) {
        e.kind = WEFT_LEAVE;
        e.delay = time_within(a, b, 0);
    } else if (hull_sweep(hull_of(a), shift, velocity, INFINITY, hull_of(b), tolerance, &hit) &&
               (!solid || -cpvdot(velocity, hit.normal) > CREEP)) {
        e.kind = solid ? WEFT_BUMP : WEFT_ENTER;
        defer_to_touch(m, first, second, &hit);
        e.delay = hit.time;
        e.normal = hit.normal;
        e.lag = hit.sink_time - e.delay;
        e.lift = !hit.inside && hit.depth > tolerance / 2 ? tolerance / 16 : 0;
    }
    return e;
}

static model_event next_event(const model *m) {
    model_event next = {.delay = INFINITY};
    for (int i = 0; i < m->c.count; i++)
        for (int j = 0; j < i && !m->c.members[i].scenery; j++) {
            /* Corner to corner, the second's face counts: that of what does not give way, or else the later
             * body's. */
            const crowd_member *earlier = &m->c.members[j];
            bool stands =
                earlier->scenery || (earlier->response == WEFT_PUSH && m->c.members[i].response != WEFT_PUSH);
            model_event e = stands ? next_of_pair(m, i, j) : next_of_pair(m, j, i);
            if (e.delay < next.delay || (e.delay == next.delay && e.lag < next.lag))
                next = e;
        }
    return next;
}

static bool is_wall(const model *m, int index) {
    return m->c.members[index].scenery || m->blocks[index] > WEFT_MAX_BLOCKS;
}

static bool gives_way(const model *m, int index) {
    return !is_wall(m, index) && m->c.members[index].response != WEFT_PUSH;
}

/* What a body is to become. */
typedef struct outcome {
    cpVect velocity;
    push push;
    bool crushed;
} outcome;

/* A body that was being pushed must still keep ahead of that. */
static outcome between_two(outcome next, push first, cpVect normal, cpFloat speed) {
    cpFloat lack = first.speed - cpvdot(next.velocity, first.normal), sine = cpvcross(first.normal, normal);
    if (!first.active || lack <= 1e-12 * first.speed)
        return next;
    first.own = next.push.active ? next.push.own : next.velocity;
    if (fabs(sine) < 1.0 / 16)
        return cpvdot(first.normal, normal) < 0
                   ? (outcome){.crushed = true}
                   : (outcome){cpvadd(next.velocity, cpvmult(first.normal, lack)), first};
    return (outcome){cpv((first.speed * normal.y - speed * first.normal.y) / sine,
                         (speed * first.normal.x - first.speed * normal.x) / sine),
                     first};
}

/* The manual's table of responses, at a surface of other's that goes on at `speed`. normal points to self. */
static outcome at_surface(const model *m, int self, int other, cpVect normal, cpFloat speed) {
    const crowd_member *a = &m->c.members[self];
    push old = m->pushes[self];
    if (a->response == WEFT_BOUNCE)
        return (outcome){cpvadd(a->velocity, cpvmult(normal, 2 * (speed - cpvdot(a->velocity, normal))))};
    cpVect own =
        a->response == WEFT_STOP ? cpvzero : cpvproject(old.active ? old.own : a->velocity, cpvperp(normal));
    speed = a->response == WEFT_STOP ? cpfmax(speed, 0) : speed;
    outcome next = {cpvadd(own, cpvmult(normal, speed)), {speed > 0, other, normal, own, speed}};
    return between_two(next, old, normal, speed);
}

static bool passes_a_push_on(const model *m, int index, cpVect toward) {
    const push *p = &m->pushes[index];
    cpVect velocity = m->c.members[index].velocity;
    return p->active && cpvdot(p->normal, toward) > 0.1 &&
           cpvdot(velocity, toward) > 1e-12 * cpvlength(velocity);
}

static bool must_yield(const model *m, int self, int other, cpVect normal) {
    return gives_way(m, self) && !(gives_way(m, other) && passes_a_push_on(m, self, cpvneg(normal)) &&
                                   !passes_a_push_on(m, other, normal));
}

static outcome outcome_of(const model *m, int self, int other, cpVect normal) {
    const crowd_member *a = &m->c.members[self], *b = &m->c.members[other];
    cpFloat own = cpvdot(a->velocity, normal), theirs = cpvdot(b->velocity, normal);
    outcome same = {a->velocity, m->pushes[self]};
    if (!must_yield(m, self, other, normal))
        return same;
    if (!must_yield(m, other, self, cpvneg(normal)))
        return at_surface(m, self, other, normal, theirs);
    if (a->response == WEFT_BOUNCE)
        return at_surface(
            m, self, other, normal,
            b->response == WEFT_BOUNCE ? (own * a->mass + theirs * b->mass) / (a->mass + b->mass) : theirs);
    cpFloat left = b->response == WEFT_STOP ? 0 : cpfmin(theirs, 0);
    return a->response == WEFT_STOP || own < left ? at_surface(m, self, other, normal, left) : same;
}

static void redirect(model *m, int index, outcome next, cpVect lift) {
    crowd_member *member = &m->c.members[index];
    if (!next.crushed && cpveql(next.velocity, member->velocity))
        return;
    m->blocks[index] += next.crushed ? WEFT_MAX_BLOCKS + 1 : 1;
    m->ages[index] = 0;
    member->position = cpvadd(member->position, lift);
    member->velocity = is_wall(m, index) ? cpvzero : next.velocity;
    m->pushes[index] = is_wall(m, index) ? (push){0} : next.push;
}

static void respond(model *m, model_event e) {
    if (!gives_way(m, e.first) && !gives_way(m, e.second)) {
        m->bonds[e.first][e.second] = (bond){BOND_SUNK, m->tick};
        return;
    }
    outcome first = outcome_of(m, e.first, e.second, e.normal),
            second = outcome_of(m, e.second, e.first, cpvneg(e.normal));
    redirect(m, e.first, first, cpvmult(e.normal, e.lift));
    redirect(m, e.second, second, cpvmult(e.normal, -e.lift));
    if (is_pushed_by(m, e.first, e.second) || is_pushed_by(m, e.second, e.first))
        m->bonds[e.first][e.second] = (bond){BOND_PUSHING};
}

static void let_go(model *m, int rider, int pusher) {
    if (!is_pushed_by(m, rider, pusher))
        return;
    m->c.members[rider].velocity = m->pushes[rider].own;
    m->pushes[rider] = (push){0};
    m->ages[rider] = 0;
}

static void claim(stage *s, weft_event_kind kind, uint64_t one, uint64_t other, cpFloat time) {
    for (int i = 0; i < s->event_count; i++) {
        weft_event *e = &s->events[i];
        bool same_pair = e->other_id == (one > other ? one : other) &&
                         e->object == weft_find(s->w, one > other ? other : one);
        bool creeps = e->kind == WEFT_BUMP && e->speed <= CREEP;
        if (e->kind == kind && !creeps && same_pair && fabs(e->time - time) < 1e3 * s->slack) {
            *e = s->events[--s->event_count];
            return;
        }
    }
    ck_abort_msg("no event of kind %d for %d and %d at %.9f", (int)kind, (int)one, (int)other, time);
}

static int follow_one_tick(model *m) {
    stage *s = m->c.s;
    cpFloat end = (cpFloat)weft_now(s->w) * weft_dt(s->w), left = weft_dt(s->w);
    memset(m->blocks, 0, sizeof m->blocks);
    memset(m->last_bump, 0, sizeof m->last_bump);
    for (int events = 0;; events++) {
        model_event e = next_event(m);
        for (int i = 0; i < m->c.count; i++) {
            crowd_member *member = &m->c.members[i];
            member->position = cpvadd(member->position, cpvmult(member->velocity, cpfmin(e.delay, left)));
            m->ages[i] += cpfmin(e.delay, left);
        }
        if (e.delay >= left)
            return events;
        left -= e.delay;
        if (e.kind == WEFT_NO_EVENT) {
            m->pushes_ended += m->bonds[e.first][e.second].kind == BOND_PUSHING;
            m->bonds[e.first][e.second] = (bond){0};
            let_go(m, e.first, e.second);
            let_go(m, e.second, e.first);
            continue;
        }
        crowd_member *a = &m->c.members[e.first], *b = &m->c.members[e.second];
        /* A wedged body meets each side again and again in one instant, and is told once. */
        cpFloat *last_bump = &m->last_bump[e.first][e.second];
        cpFloat speed = cpvdot(cpvsub(b->velocity, a->velocity), e.normal);
        if (e.kind != WEFT_BUMP || fabs(*last_bump - left) > TOLERANCE_IN_METERS / (1 + speed)) {
            claim(s, e.kind, a->id, b->id, end - left);
            *last_bump = left;
        }
        if (e.kind == WEFT_BUMP)
            respond(m, e);
        m->overlapping[e.first][e.second] = e.kind == WEFT_ENTER;
    }
}

/* A push ends when its pusher's speed changes, which the model's own rounding must not be taken for. */
static void adopt_speeds_of_pushes(model *m) {
    const stage *s = m->c.s;
    for (int i = 0; i < m->c.count; i++) {
        push *p = &m->pushes[i];
        if (!p->active)
            continue;
        const crowd_member *pusher = &m->c.members[p->by];
        cpVect error = cpvsub(stage_velocity(s, weft_find(s->w, pusher->id)), pusher->velocity);
        p->speed += cpvdot(error, p->normal);
    }
}

static void steer(model *m, const crowd_member *member, cpVect velocity) {
    stage_set_velocity(m->c.s, weft_find(m->c.s->w, member->id), velocity);
    m->pushes[member - m->c.members] = (push){0};
    m->ages[member - m->c.members] = 0;
}

static void compare_with_the_model(int seed, unsigned responses) {
    static model m;
    memset(&m, 0, sizeof m);
    stage *s = stage_open(seed % STAGE_COUNT, (weft_world_def){0});
    crowd_fill(&m.c, s, (crowd_def){30, 9, 8, responses, true}, (uint64_t)seed);
    int events = 0;
    bool has_pushers = responses & 1U << WEFT_PUSH;
    /* A crowd with few pushers runs on until a push has ended. */
    for (int tick = 0; tick < 240 || (has_pushers && !m.pushes_ended && tick < 2400); tick++) {
        const crowd_member *changed = &m.c.members[m.c.count - 1 - dice_below(&m.c.d, 30)];
        m.tick = tick;
        if (tick % 3 == 0)
            steer(&m, changed, dice_point(&m.c.d, tick % 2 ? 20 : 1));
        if (tick % 7 == 0 && !crowd_is_solid(changed)) {
            assert_ok(
                weft_teleport(s->w, weft_find(s->w, changed->id), stage_point(s, dice_point(&m.c.d, 9)), 0));
            m.ages[changed - m.c.members] = 0;
        }
        /* Pushers go through the walls, so they are sent back. */
        for (int i = m.c.count - 30; tick % 20 == 0 && i < m.c.count; i++)
            if (m.c.members[i].response == WEFT_PUSH)
                steer(&m, &m.c.members[i], cpvsub(dice_point(&m.c.d, 6), m.c.members[i].position));
        crowd_read(&m.c);
        stage_step(s, 1);
        events += follow_one_tick(&m);
        for (; s->event_count; s->event_count--)
            assert_that(s->events[s->event_count - 1].kind == WEFT_BUMP &&
                        s->events[s->event_count - 1].speed <= CREEP);
        for (int i = m.c.count - 30; i < m.c.count; i++)
            assert_vect_near(stage_position(s, weft_find(s->w, m.c.members[i].id)), m.c.members[i].position,
                             1e3 * s->slack);
        adopt_speeds_of_pushes(&m);
    }
    ck_assert_int_gt(events, 100);
    assert_that(!has_pushers || m.pushes_ended > 0);
    stage_close(s);
}

START_TEST(contacts_equal_those_of_a_model_that_tries_all_pairs) {
    compare_with_the_model(_i, _i % 3 ? NO_PUSH : ONLY_BOUNCE);
}
END_TEST

static void compare_pushes(int seed) {
    compare_with_the_model(seed,
                           seed % 3 ? ALL_RESPONSES : 1U << WEFT_STOP | 1U << WEFT_SLIDE | 1U << WEFT_PUSH);
}

START_TEST(pushes_equal_those_of_a_model_that_tries_all_pairs) {
    /* These have lasting rows, gaps within the tolerance, speeds that are only rounding, or few pushers. */
    const int delicate[] = {27,  39,  60,  69,  77,  98,  108, 131, 147, 148,
                            167, 173, 189, 206, 227, 240, 241, 248, 275, 281};
    compare_pushes(_i);
    if ((size_t)_i < COUNT_OF(delicate))
        compare_pushes(delicate[_i]);
}
END_TEST

START_TEST(solid_bodies_never_come_to_overlap) {
    static crowd c;
    stage *s = stage_open(_i, (weft_world_def){0});
    crowd_fill(&c, s, (crowd_def){60, 7, 10, _i % 3 ? ALL_RESPONSES : NO_PUSH, true, on_grid(_i)},
               100 + (uint64_t)_i);
    for (int tick = 0; tick < 200; tick++) {
        for (int i = 0; i < 4; i++)
            crowd_stir(&c, true);
        stage_step(s, 1);
        crowd_assert_apart(&c);
        assert_sound(s->w);
    }
    ck_assert_int_gt(s->event_count, 300);
    stage_close(s);
}
END_TEST

static cpFloat energy_of(crowd *c) {
    cpFloat energy = 0;
    crowd_read(c);
    for (int i = 0; i < c->count; i++)
        energy += c->members[i].mass * cpvlengthsq(c->members[i].velocity) / 2;
    return energy;
}

START_TEST(a_bouncing_gas_keeps_its_energy) {
    static crowd c;
    stage *s = stage_open(_i, (weft_world_def){0});
    crowd_fill(&c, s, (crowd_def){80, 14, 4, ONLY_BOUNCE}, 200 + (uint64_t)_i);
    cpFloat energy = energy_of(&c);
    stage_step(s, 900);
    assert_near(energy_of(&c) / energy, 1, 1e-11);
    crowd_assert_apart(&c);
    ck_assert_int_gt(s->event_count, 500);
    stage_close(s);
}
END_TEST

static int index_of(const crowd *c, uint64_t id) {
    for (int i = 0; i < c->count; i++)
        if (c->members[i].id == id)
            return i;
    return -1;
}

static void tally(model *m, weft_event e) {
    int one = index_of(&m->c, weft_id(m->c.s->w, e.object)), other = index_of(&m->c, e.other_id);
    if (e.kind == WEFT_BUMP || one < 0 || other < 0)
        return;
    assert_that(m->overlapping[one][other] == (e.kind == WEFT_LEAVE));
    m->overlapping[one][other] = m->overlapping[other][one] = e.kind == WEFT_ENTER;
}

START_TEST(enters_and_leaves_tell_who_overlaps) {
    static model m;
    memset(&m, 0, sizeof m);
    stage *s = stage_open(_i, (weft_world_def){0});
    crowd *c = &m.c;
    crowd_fill(c, s, (crowd_def){40, 7, 10, ALL_RESPONSES, true, on_grid(_i)}, 300 + (uint64_t)_i);
    int entered = 0, left = 0;
    for (int tick = 0; tick < 200; tick++) {
        uint64_t newest = 0;
        for (int i = 0; i < c->count; i++)
            newest = !c->members[i].scenery && c->members[i].id > newest ? c->members[i].id : newest;
        crowd_stir(c, true);
        for (int i = 0, reborn = index_of(c, newest + 1); reborn >= 0 && i < c->count; i++)
            m.overlapping[reborn][i] = m.overlapping[i][reborn] = false;
        stage_forget(s);
        stage_step(s, 1);
        entered += stage_count(s, WEFT_ENTER);
        left += stage_count(s, WEFT_LEAVE);
        for (int i = 0; i < s->event_count; i++)
            tally(&m, s->events[i]);
        crowd_read(c);
        for (int i = 0; i < c->count; i++)
            for (int j = 0; j < i && !c->members[i].scenery; j++) {
                const crowd_member *a = &c->members[i], *b = &c->members[j];
                cpFloat distance = crowd_is_solid(a) && crowd_is_solid(b) ? 1 : crowd_distance(a, b);
                assert_that(fabs(distance) < 1e-5 || m.overlapping[i][j] == (distance < 0));
            }
    }
    stage_forget(s);
    for (int i = c->count - 40; i < c->count; i++)
        assert_ok(weft_destroy(s->w, weft_find(s->w, c->members[i].id)));
    stage_step(s, 1);
    ck_assert_int_gt(entered, 50);
    ck_assert_int_eq(left + stage_count(s, WEFT_LEAVE), entered);
    stage_close(s);
}
END_TEST

static uint64_t stir_and_step(crowd *c) {
    crowd_stir(c, true);
    crowd_stir(c, true);
    stage_step(c->s, 1);
    return weft_hash(c->s->w);
}

START_TEST(rebuilding_the_caches_changes_no_hash) {
    static crowd plain, rebuilt;
    crowd_def def = {50, _i % 3 ? 7 : 20, 8, ALL_RESPONSES, true, on_grid(_i)};
    crowd_fill(&plain, stage_open(_i, (weft_world_def){0}), def, 400 + (uint64_t)_i);
    crowd_fill(&rebuilt, stage_open(_i, (weft_world_def){0}), def, 400 + (uint64_t)_i);
    for (int tick = 0; tick < 240; tick++) {
        if (tick % (1 + _i % 5 * 4) == 0)
            assert_ok(world_rebuild_caches(rebuilt.s->w));
        assert_that(stir_and_step(&plain) == stir_and_step(&rebuilt));
    }
    assert_sound(rebuilt.s->w);
    stage_close(plain.s);
    stage_close(rebuilt.s);
}
END_TEST

static void add_turning_bars(stage *s, cpFloat spin) {
    for (int side = -1; side <= 1; side += 2)
        stage_body(
            s, figure_box(cpv(-4, -0.1), cpv(4, 0.1)),
            (weft_body_def){.position = {side * 2.5, side}, .on_bump = WEFT_PUSH, .spin = side * spin});
}

/* The bars crush some of it against the walls, and against each other. */
START_TEST(a_crowd_that_turning_bars_sweep_stays_apart_whatever_the_caches) {
    static crowd plain, rebuilt;
    crowd_def def = {40,   6,          4, _i % 3 ? ALL_RESPONSES : 1U << WEFT_STOP | 1U << WEFT_SLIDE,
                     true, on_grid(_i)};
    crowd_fill(&plain, stage_open(_i, (weft_world_def){0}), def, 600 + (uint64_t)_i);
    crowd_fill(&rebuilt, stage_open(_i, (weft_world_def){0}), def, 600 + (uint64_t)_i);
    add_turning_bars(plain.s, 1 + _i % 4);
    add_turning_bars(rebuilt.s, 1 + _i % 4);
    for (int tick = 0; tick < 90; tick++) {
        assert_ok(world_rebuild_caches(rebuilt.s->w));
        assert_that(stir_and_step(&plain) == stir_and_step(&rebuilt));
        crowd_assert_apart(&plain);
        assert_sound(plain.s->w);
    }
    stage_close(plain.s);
    stage_close(rebuilt.s);
}
END_TEST

/* A round pusher lets go of a ball and meets it again many times, and the wall changes its course between. */
START_TEST(a_squeezed_ball_is_let_go_alike_with_fresh_caches) {
    stage *runs[] = {stage_open(_i, (weft_world_def){0}), stage_open(_i, (weft_world_def){0})};
    for (uint64_t round = 0; round < 12; round++) {
        weft_object *made[2][3];
        for (int i = 0; i < 2; i++) {
            dice d = {round * STAGE_COUNT + (uint64_t)_i};
            cpVect post = cpv(dice_between(&d, 1.5, 3), dice_between(&d, -2, 2));
            made[i][0] = stage_mover(runs[i], figure_circle(cpvzero, 1), post, cpvzero, WEFT_PUSH);
            made[i][1] =
                stage_mover(runs[i], BALL, cpvzero, cpvzero, dice_one_in(&d, 2) ? WEFT_STOP : WEFT_SLIDE);
            made[i][2] = stage_mover(runs[i], figure_circle(cpvzero, 2), cpv(-2.6, dice_between(&d, -1, 1)),
                                     cpv(9, 0), WEFT_PUSH);
        }
        for (int tick = 0; tick < 30; tick++) {
            assert_ok(world_rebuild_caches(runs[1]->w));
            stage_step(runs[0], 1);
            stage_step(runs[1], 1);
            assert_that(weft_hash(runs[0]->w) == weft_hash(runs[1]->w));
        }
        for (int i = 0; i < 6; i++)
            assert_ok(weft_destroy(runs[i / 3]->w, made[i / 3][i % 3]));
    }
    stage_close(runs[0]);
    stage_close(runs[1]);
}
END_TEST

START_TEST(forks_and_rollbacks_meet_the_same_contacts) {
    enum { TICKS = 60, BACK = 20 };
    static crowd c, at_fork, at_rollback;
    stage *s = stage_open(_i, (weft_world_def){.history = BACK});
    crowd_fill(&c, s, (crowd_def){50, 7, 8, ALL_RESPONSES, true, on_grid(_i)}, 500 + (uint64_t)_i);
    for (int tick = 0; tick < 30; tick++)
        stir_and_step(&c);
    at_fork = c;
    weft_layer *fork = weft_fork(s->w);
    uint64_t hashes[TICKS];
    for (int tick = 0; tick < TICKS; tick++) {
        if (tick == TICKS - BACK)
            at_rollback = c;
        hashes[tick] = stir_and_step(&c);
    }
    weft_layer *past = weft_past(s->w, BACK);
    weft_enter(s->w, fork);
    for (int tick = 0; tick < TICKS; tick++)
        assert_that(stir_and_step(&at_fork) == hashes[tick]);
    weft_enter(s->w, past);
    for (int tick = TICKS - BACK; tick < TICKS; tick++)
        assert_that(stir_and_step(&at_rollback) == hashes[tick]);
    assert_ok(weft_promote(s->w, past));
    assert_sound(s->w);
    stage_close(s);
}
END_TEST

Suite *test_suite(void) {
    const TTest *const tests[] = {contacts_equal_those_of_a_model_that_tries_all_pairs,
                                  pushes_equal_those_of_a_model_that_tries_all_pairs,
                                  solid_bodies_never_come_to_overlap,
                                  a_bouncing_gas_keeps_its_energy,
                                  enters_and_leaves_tell_who_overlaps,
                                  rebuilding_the_caches_changes_no_hash,
                                  a_crowd_that_turning_bars_sweep_stays_apart_whatever_the_caches,
                                  a_squeezed_ball_is_let_go_alike_with_fresh_caches,
                                  forks_and_rollbacks_meet_the_same_contacts};
    return stage_suite("lazy model", tests, COUNT_OF(tests));
}
