/* Random edits of bodies, through forks, rollbacks and saves, beside a model that copies everything.
 *
 * Lazy bodies pass through all, and the others share a group, so nothing is blocked and the model can tell
 * where a lazy body is. A rigid body spins, and the model takes its pose from the world. */
#include "suite.h"
#include "support/actors.h"
#include "support/figure.h"
#include "support/saves.h"

#include <string.h>

enum { BODIES = 6, SLOTS = 5, HISTORY = 4, MOVES = 1500, RAYS = 3 };

#define DT 0.0625
#define REACH 4.0
#define SHAPE_REACH 2.0
/* The model does not judge shapes that are this close to touching. */
#define BLUR 1e-5

typedef struct plain_body {
    weft_pose pose;
    cpVect velocity;
    figure shapes[SLOTS]; /* A gap has no vertices. */
} plain_body;

typedef struct plain_tick {
    plain_body bodies[BODIES]; /* Body i has the id i + 1, and the kind i % 3. */
} plain_tick;

typedef struct plain_layer {
    plain_tick now;
    plain_tick past[HISTORY + 1]; /* As each of the last steps left it, the latest first. */
    int remembered;
    bool entered[BODIES * SLOTS][BODIES * SLOTS]; /* By what the events have said. */
} plain_layer;

typedef struct trial {
    weft_world *w;
    dice dice;
    plain_layer model, model_of_fork;
    weft_layer *fork;
    int hits, enters;
} trial;

static weft_body_kind kind_of_body(int index) {
    return (weft_body_kind)(index % 3);
}

static weft_object *object_of(const trial *t, int index) {
    return weft_find(t->w, (uint64_t)index + 1);
}

static figure placed(const plain_tick *tick, int shape) {
    const plain_body *b = &tick->bodies[shape / SLOTS];
    return figure_placed(b->shapes[shape % SLOTS], b->pose.position, b->pose.angle);
}

static void edit_shape(trial *t, int index) {
    plain_body *b = &t->model.now.bodies[index];
    weft_object *object = object_of(t, index);
    figure f = figure_random(&t->dice, (figure_kind)dice_below(&t->dice, FIGURE_SEGMENT), 0.8);
    f = figure_placed(f, dice_point(&t->dice, SHAPE_REACH), 0);
    weft_shape shape = figure_shape(&f);
    shape.filter.group = kind_of_body(index) != WEFT_LAZY;
    int slot = dice_below(&t->dice, SLOTS);
    if (!b->shapes[slot].count) {
        for (slot = 0; b->shapes[slot].count;)
            slot++;
        assert_that(weft_add_shape(t->w, object, shape) == slot);
    } else if (dice_one_in(&t->dice, 4)) {
        assert_ok(weft_set_shape(t->w, object, slot, shape));
    } else {
        assert_ok(weft_remove_shape(t->w, object, slot));
        f.count = 0;
    }
    b->shapes[slot] = f;
}

static void strip(trial *t, int index) {
    figure *shapes = t->model.now.bodies[index].shapes;
    for (int slot = 0; slot < SLOTS; slot++) {
        if (shapes[slot].count)
            assert_ok(weft_remove_shape(t->w, object_of(t, index), slot));
        shapes[slot].count = 0;
    }
}

static void teleport(trial *t, int index) {
    weft_pose *pose = &t->model.now.bodies[index].pose;
    pose->position = dice_point(&t->dice, REACH);
    pose->angle = dice_one_in(&t->dice, 2) ? pose->angle : dice_between(&t->dice, -4, 4);
    assert_ok(weft_teleport(t->w, object_of(t, index), pose->position, pose->angle));
}

/* Toward somewhere near the origin, so that they stay together. */
static void steer_all(trial *t) {
    weft_object *objects[BODIES];
    cpVect velocities[BODIES];
    for (int i = 0; i < BODIES; i++) {
        plain_body *b = &t->model.now.bodies[i];
        if (kind_of_body(i) != WEFT_STATIC)
            b->velocity = cpvsub(dice_point(&t->dice, REACH), b->pose.position);
        objects[i] = object_of(t, i);
        velocities[i] = b->velocity;
    }
    assert_ok(weft_set_velocities(t->w, objects, velocities, BODIES));
}

static void hear_contacts(trial *t) {
    size_t count;
    for (const weft_event *e = weft_contacts(t->w, &count); count > 0; count--, e++) {
        bool *entered = &t->model.entered[((int)weft_id(t->w, e->object) - 1) * SLOTS + e->shape_index]
                                         [((int)e->other_id - 1) * SLOTS + e->other_shape_index];
        assert_that(e->kind == (*entered ? WEFT_LEAVE : WEFT_ENTER));
        *entered = !*entered;
        t->enters += *entered;
    }
}

static void assert_overlaps_were_heard(const plain_layer *m) {
    for (int a = 0; a < BODIES * SLOTS; a++) {
        figure x = placed(&m->now, a);
        for (int b = (a / SLOTS + 1) * SLOTS; b < BODIES * SLOTS; b++) {
            figure y = placed(&m->now, b);
            weft_body_kind of_a = kind_of_body(a / SLOTS), of_b = kind_of_body(b / SLOTS);
            if (!x.count || !y.count || (of_a != WEFT_LAZY && of_b != WEFT_LAZY)) {
                assert_that(!m->entered[a][b]);
            } else if (of_a != WEFT_RIGID && of_b != WEFT_RIGID) {
                cpFloat distance = figure_distance(&x, cpvzero, &y);
                assert_that(fabs(distance) < BLUR || m->entered[a][b] == (distance < 0));
            }
        }
    }
}

static void step(trial *t) {
    plain_layer *m = &t->model;
    fixture_step(t->w, 1);
    for (int i = 0; i < BODIES; i++) {
        plain_body *b = &m->now.bodies[i];
        weft_object *object = object_of(t, i);
        if (kind_of_body(i) == WEFT_RIGID)
            assert_ok(weft_get_poses(t->w, &object, &b->pose, 1));
        else
            b->pose.position = cpvadd(b->pose.position, cpvmult(b->velocity, DT));
    }
    memmove(m->past + 1, m->past, HISTORY * sizeof *m->past);
    m->past[0] = m->now;
    m->remembered += m->remembered <= HISTORY;
    hear_contacts(t);
    assert_overlaps_were_heard(m);
}

static void fork_or_return(trial *t) {
    if (t->fork) {
        assert_ok(weft_promote(t->w, t->fork));
        t->model = t->model_of_fork;
        t->fork = NULL;
    } else {
        t->fork = weft_fork(t->w);
        t->model_of_fork = t->model;
    }
}

static void save_and_load(trial *t) {
    uint64_t hash = weft_hash(t->w);
    copy_by_saving(t->w, t->w, NULL, 0);
    assert_that(weft_hash(t->w) == hash);
    t->model.remembered = 0;
}

static void assert_body_matches(const trial *t, const plain_tick *tick, int index) {
    const plain_body *b = &tick->bodies[index];
    weft_object *object = object_of(t, index);
    weft_body_def def;
    assert_ok(weft_get_body(t->w, object, &def));
    assert_vect_near(def.position, b->pose.position, 1e-9);
    int count = 0;
    cpBB expected = cpBBNewForCircle(b->pose.position, 0), bounds = weft_bounds(t->w, object);
    for (int slot = 0; slot < SLOTS; slot++) {
        figure f = placed(tick, index * SLOTS + slot);
        const weft_shape *listed = slot < def.shape_count ? &def.shapes[slot] : slot ? NULL : &def.shape;
        assert_that((listed && listed->kind) == (f.count > 0));
        if (!f.count)
            continue;
        weft_shape got, given = figure_shape(&b->shapes[slot]);
        assert_ok(weft_get_shape(t->w, object, slot, &got));
        assert_that(got.kind == given.kind && got.radius == given.radius && cpveql(got.a, given.a) &&
                    listed->radius == given.radius && got.vertex_count == given.vertex_count);
        for (int v = 0; v < f.count; v++) {
            assert_that(got.kind != WEFT_POLYGON || cpveql(got.vertices[v], given.vertices[v]));
            cpBB corner = cpBBNewForCircle(f.vertices[v], f.radius);
            expected = count || v ? cpBBMerge(expected, corner) : corner;
        }
        count = slot + 1;
    }
    assert_that(def.shape_count == (count > 1 ? count : 0));
    assert_vect_near(cpv(bounds.l, bounds.b), cpv(expected.l, expected.b), 1e-9);
    assert_vect_near(cpv(bounds.r, bounds.t), cpv(expected.r, expected.t), 1e-9);
}

static void assert_hit_matches(trial *t, const plain_tick *tick, weft_ray ray, weft_hit hit) {
    const figure point = figure_circle(cpvzero, 0);
    cpVect along = cpvnormalize(cpvsub(ray.to, ray.from));
    int first = -1;
    cpFloat alpha = 1;
    for (int shape = 0; shape < BODIES * SLOTS; shape++) {
        figure f = placed(tick, shape);
        if (!f.count || fabs(cpvcross(along, cpvsub(f.vertices[0], ray.from))) > 4)
            continue;
        encounter e = {&point, &f, ray.from, cpvsub(ray.to, ray.from)};
        cpFloat closest = encounter_closest(e, alpha), distance = encounter_distance(e, closest);
        if (fabs(distance) < BLUR || encounter_distance(e, 0) < BLUR)
            return;
        if (distance < 0) {
            alpha = encounter_crossing(e, 0, 0, closest);
            first = shape;
        }
    }
    assert_that(hit.hit == (first >= 0));
    if (!hit.hit)
        return;
    t->hits++;
    assert_that(hit.id == (uint64_t)first / SLOTS + 1 && hit.shape_index == first % SLOTS);
    assert_near(hit.alpha, alpha, 1e-7);
    figure f = placed(tick, first);
    assert_near(figure_point_distance(cpvadd(hit.point, cpvmult(hit.normal, 0.5)), &f), 0.5, 1e-7);
}

/* A batch and a lone ray take different paths through the kernel. */
static void assert_rays_match(trial *t) {
    weft_ray rays[RAYS];
    weft_hit hits[RAYS];
    for (int i = 0; i < RAYS; i++) {
        rays[i] = (weft_ray){.from = cpvmult(cpvforangle(dice_between(&t->dice, 0, 7)), 3 * REACH)};
        rays[i].to = cpvsub(dice_point(&t->dice, 2 * REACH), rays[i].from);
        rays[i].scope.ticks_ago = t->model.remembered ? dice_below(&t->dice, t->model.remembered) : 0;
    }
    assert_ok(weft_raycast_many(t->w, rays, hits, RAYS - 1));
    hits[RAYS - 1] = weft_raycast(t->w, rays[RAYS - 1]);
    for (int i = 0; i < RAYS; i++) {
        int ago = rays[i].scope.ticks_ago;
        assert_hit_matches(t, ago ? &t->model.past[ago] : &t->model.now, rays[i], hits[i]);
    }
}

static void visit_the_past(trial *t) {
    int ago = dice_below(&t->dice, t->model.remembered);
    weft_layer *base = weft_enter(t->w, weft_past(t->w, ago));
    for (int i = 0; i < BODIES; i++)
        assert_body_matches(t, &t->model.past[ago], i);
    assert_ok(weft_drop(t->w, weft_enter(t->w, base)));
}

static void make_move(trial *t) {
    int index = dice_below(&t->dice, BODIES), what = dice_below(&t->dice, 100);
    if (what < 35)
        edit_shape(t, index);
    else if (what < 37)
        strip(t, index);
    else if (what < 42)
        teleport(t, index);
    else if (what < 52)
        steer_all(t);
    else if (what < 55)
        fork_or_return(t);
    else if (what < 56)
        save_and_load(t);
    else if (what < 60 && t->model.remembered)
        visit_the_past(t);
    else
        step(t);
    assert_body_matches(t, &t->model.now, index);
    /* A query brings the trees up to date, so edits must also pile up without one. */
    if (dice_one_in(&t->dice, 4))
        assert_rays_match(t);
}

START_TEST(edited_bodies_match_a_plain_model) {
    static trial t;
    for (uint64_t seed = 1; seed <= 3; seed++) {
        t = (trial){fixture_open((weft_world_def){.dt = DT, .history = HISTORY}), {seed}};
        for (int i = 0; i < BODIES; i++)
            fixture_body(t.w, (weft_body_def){.kind = kind_of_body(i),
                                              .on_bump = WEFT_PASS,
                                              .spin = kind_of_body(i) == WEFT_RIGID});
        for (int move = 0; move < MOVES; move++)
            make_move(&t);
        ck_assert(t.hits > MOVES / 10 && t.enters > MOVES / 20);
        fixture_close(t.w);
    }
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("body model", edited_bodies_match_a_plain_model);
}
