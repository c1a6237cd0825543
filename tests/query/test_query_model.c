/* Every query on random, changing scenes, against Chipmunk's per-shape queries and brute force. */
#include "suite.h"
#include "support/stage.h"

#include <math.h>
#include <stdlib.h>

enum { PIECE_COUNT = 120, HISTORY = 6, TICKS = 16, QUESTION_COUNT = 30, ASKER_COUNT = 5, KEPT_HITS = 4 };

/* A shape as the test believes it to be, in the scene's frame. */
typedef struct piece {
    prop is;
    figure outline;
    weft_shape traits;
    cpVect velocity;
    bool lazy;
} piece;

typedef enum question_kind {
    ASK_RAY,
    ASK_THICK_RAY,
    ASK_ALL,
    ASK_CAST,
    ASK_NEAREST,
    ASK_OVERLAP
} question_kind;

typedef struct question {
    question_kind kind;
    figure shape; /* A ray's is a circle. */
    cpVect from, to;
    weft_scope scope;
    size_t count;
    weft_hit hits[KEPT_HITS];
} question;

typedef struct model {
    stage *s;
    dice d;
    cpBody *anchor;
    piece pieces[PIECE_COUNT];
    piece past[TICKS + 1][PIECE_COUNT]; /* As each step left them. */
    int hits;
} model;

static weft_filter random_filter(dice *d) {
    if (!dice_one_in(d, 3))
        return (weft_filter){0};
    cpGroup group = (cpGroup)dice_below(d, 3);
    cpBitmask categories = (cpBitmask)dice_below(d, 8);
    return (weft_filter){group, categories, (cpBitmask)dice_below(d, 8)};
}

static void add_piece(model *m, piece *p) {
    cpVect at = dice_point(&m->d, 15);
    figure f = figure_any(&m->d, 2);
    *p = (piece){.outline = figure_placed(f, at, 0), .lazy = dice_one_in(&m->d, 2)};
    p->traits.filter = random_filter(&m->d);
    p->traits.sensor = dice_one_in(&m->d, 6);
    if (!p->lazy) {
        m->s->hosted = dice_one_in(&m->d, 2);
        p->is = stage_prop_with(m->s, p->outline, p->traits);
        return;
    }
    p->velocity = dice_point(&m->d, 30);
    p->is.object = stage_body(
        m->s, f,
        (weft_body_def){.position = at, .velocity = p->velocity, .shape = p->traits, .on_bump = WEFT_PUSH});
}

static void change_pieces(model *m) {
    for (int i = 0; i < 4; i++) {
        piece *p = &m->pieces[dice_below(&m->d, PIECE_COUNT)];
        if (p->lazy && i % 2) {
            p->velocity = dice_one_in(&m->d, 3) ? cpvzero : dice_point(&m->d, 30);
            stage_set_velocity(m->s, p->is.object, p->velocity);
        } else {
            stage_remove(m->s, p->is);
            add_piece(m, p);
        }
    }
}

static question random_question(model *m) {
    dice *d = &m->d;
    question q = {.kind = (question_kind)dice_below(d, ASK_OVERLAP + 1)};
    q.from = dice_point(d, 16);
    q.to = cpvadd(q.from, dice_point(d, dice_one_in(d, 2) ? 3 : 20));
    bool thick = q.kind == ASK_THICK_RAY || (q.kind == ASK_ALL && dice_one_in(d, 2));
    q.shape = figure_circle(cpvzero, thick ? dice_between(d, 0.01, 1) : 0);
    if (q.kind == ASK_CAST || q.kind == ASK_OVERLAP)
        q.shape = figure_any(d, 2);
    q.scope.filter = random_filter(d);
    q.scope.sensors = dice_one_in(d, 2);
    q.scope.ticks_ago = dice_one_in(d, 2) ? 0 : dice_below(d, HISTORY + 1);
    if (q.scope.ticks_ago >= weft_now(m->s->w))
        q.scope.ticks_ago = 0;
    return q;
}

static void ask(const stage *s, question *q) {
    figure f = stage_figure(s, q->shape);
    weft_ray path = stage_ray(s, q->from, q->to, q->kind == ASK_CAST ? 0 : q->shape.radius);
    path.scope = q->scope;
    weft_hit hits[KEPT_HITS] = {0};
    size_t count = 0;
    if (q->kind == ASK_ALL)
        count = weft_raycast_all(s->w, path, hits, KEPT_HITS);
    else if (q->kind == ASK_OVERLAP)
        count = weft_overlap(s->w, figure_shape(&f), path.from, 0, q->scope, hits, KEPT_HITS);
    else if (q->kind == ASK_CAST)
        hits[0] = weft_shapecast(s->w, figure_shape(&f), 0, path);
    else if (q->kind == ASK_NEAREST)
        hits[0] = weft_nearest(s->w, path.from, 2 * s->scale, q->scope);
    else
        hits[0] = weft_raycast(s->w, path);
    q->count = count ? count : hits[0].hit;
    for (int i = 0; i < KEPT_HITS; i++)
        q->hits[i] = stage_hit_back(s, hits[i]);
}

static bool in_scope(const piece *p, weft_scope scope) {
    weft_filter of = p->traits.filter, by = scope.filter;
    if ((p->traits.sensor && !scope.sensors) || (of.group && of.group == by.group))
        return false;
    return ((of.categories ? of.categories : 1) & ~by.ignores) &&
           (!by.categories || by.categories & ~of.ignores);
}

static weft_hit chipmunks_answer(const model *m, const question *q, const piece *p) {
    cpShape *shape = figure_chipmunk(&p->outline, m->anchor);
    cpShapeCacheBB(shape);
    cpPointQueryInfo point;
    cpSegmentQueryInfo along;
    cpShapePointQuery(shape, q->from, &point);
    weft_hit hit = {point.distance <= 2, .point = point.point, .normal = point.gradient,
                    .distance = point.distance};
    if (q->kind != ASK_NEAREST && point.distance < q->shape.radius) {
        hit = (weft_hit){true, .point = q->from, .normal = point.gradient};
    } else if (q->kind != ASK_NEAREST) {
        bool found = cpShapeSegmentQuery(shape, q->from, q->to, q->shape.radius, &along);
        hit = (weft_hit){found, .point = along.point, .normal = along.normal,
                         .distance = along.alpha * cpvdist(q->from, q->to)};
    }
    cpShapeFree(shape);
    return hit;
}

/* It misses the round end of a segment from a start that lies beyond that end, and within its width. */
static bool chipmunk_may_miss(const question *q, const piece *p) {
    const cpVect *ends = p->outline.vertices;
    return q->kind != ASK_NEAREST && p->outline.count == 2 &&
           fabs(cpvcross(cpvnormalize(cpvsub(ends[1], ends[0])), cpvsub(q->from, ends[0]))) <
               q->shape.radius + p->outline.radius;
}

/* Gives no point and no normal. */
static weft_hit brute_force_answer(const question *q, const piece *p) {
    encounter e = {&q->shape, &p->outline, q->from, cpvsub(q->to, q->from)};
    cpFloat start = encounter_distance(e, 0);
    if (q->kind == ASK_OVERLAP)
        return (weft_hit){start < 0, .distance = figure_point_distance(q->from, &p->outline)};
    if (start < 0 || start > cpvlength(e.velocity))
        return (weft_hit){start < 0};
    cpFloat closest = encounter_closest(e, 1);
    if (encounter_distance(e, closest) > 0)
        return (weft_hit){false};
    return (weft_hit){true, .distance = encounter_crossing(e, 0, 0, closest) * cpvlength(e.velocity)};
}

static int by_distance(const void *a, const void *b) {
    cpFloat first = ((const weft_hit *)a)->distance, second = ((const weft_hit *)b)->distance;
    return (first > second) - (first < second);
}

static void verify(model *m, const question *q) {
    const piece *pieces = q->scope.ticks_ago ? m->past[weft_now(m->s->w) - q->scope.ticks_ago] : m->pieces;
    bool whole_shape = q->kind == ASK_CAST || q->kind == ASK_OVERLAP;
    figure path = figure_segment(q->from, q->to, 0);
    weft_hit expected[PIECE_COUNT];
    size_t count = 0;
    for (int i = 0; i < PIECE_COUNT; i++) {
        /* No piece is 4 across, and no question reaches 2.5 from its path. */
        if (!in_scope(&pieces[i], q->scope) ||
            figure_point_distance(pieces[i].outline.vertices[0], &path) > 6.5)
            continue;
        bool by_force = whole_shape || chipmunk_may_miss(q, &pieces[i]);
        expected[count] = by_force ? brute_force_answer(q, &pieces[i]) : chipmunks_answer(m, q, &pieces[i]);
        expected[count].object = pieces[i].is.object;
        count += expected[count].hit;
    }
    qsort(expected, count, sizeof expected[0], by_distance);
    assert_that(q->count == (q->kind == ASK_ALL || q->kind == ASK_OVERLAP ? count : count > 0));
    cpFloat slack = 100 * m->s->slack;
    for (size_t i = 0; i < q->count && i < KEPT_HITS; i++) {
        m->hits++;
        assert_near(q->hits[i].distance, expected[i].distance, slack);
        if (expected[i].distance == 0 && count > 1)
            continue; /* It starts in several. */
        assert_that(q->hits[i].object == expected[i].object);
        if (!cpveql(expected[i].normal, cpvzero)) {
            assert_vect_near(q->hits[i].point, expected[i].point, slack);
            assert_vect_near(q->hits[i].normal, expected[i].normal, 10 * slack);
        }
    }
}

static void asker(weft_world *w, weft_object *self, void *data) {
    (void)self;
    model *m = fixture_of(w)->user;
    for (;; weft_yield(w))
        for (int i = *(int *)data; i < QUESTION_COUNT; i += ASKER_COUNT) {
            question q = random_question(m);
            ask(m->s, &q);
            verify(m, &q);
        }
}

START_TEST(queries_equal_brute_force) {
    static const weft_type asker_type = {"asker", sizeof(int), asker};
    static model m;
    m = (model){.d = {(uint64_t)_i}, .anchor = cpBodyNewStatic()};
    m.s =
        stage_open(_i, (weft_world_def){.history = HISTORY, .workers = _i % 3, .batch_size = 3, .user = &m});
    for (int i = 0; i < ASKER_COUNT; i++)
        weft_spawn(m.s->w, &asker_type, &i);
    for (int i = 0; i < PIECE_COUNT; i++)
        add_piece(&m, &m.pieces[i]);
    for (int tick = 1; tick <= TICKS; tick++) {
        fixture_step(m.s->w, 1);
        for (int i = 0; i < PIECE_COUNT; i++) {
            piece *p = &m.pieces[i];
            p->outline = figure_placed(p->outline, cpvmult(p->velocity, weft_dt(m.s->w)), 0);
            m.past[tick][i] = *p;
        }
        change_pieces(&m);
        for (int i = 0; i < QUESTION_COUNT; i++) {
            question q = random_question(&m);
            ask(m.s, &q);
            verify(&m, &q);
        }
    }
    ck_assert_int_gt(m.hits, 400);
    cpBodyFree(m.anchor);
    stage_close(m.s);
}
END_TEST

Suite *test_suite(void) {
    return stage_suite("query model", &queries_equal_brute_force, 1);
}
