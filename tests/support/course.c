#include "course.h"

#include "saves.h"

enum { ROLLBACK = 3, TICKS_BETWEEN_CHECKS = 7, MOST_VERTICES = 8 };

static void runner_script(weft_world *w, weft_object *self, void *data) {
    runner *r = data;
    for (;; weft_yield(w)) {
        bool jumps = r->stands && r->jump > 0;
        cpFloat falling = weft_velocity(w, self).y - COURSE_GRAVITY * COURSE_DT * r->units;
        weft_character_state s = weft_move_character(
            w, self,
            (weft_character_def){.velocity = {r->run * r->units, jumps       ? r->jump * r->units
                                                                 : r->stands ? 0
                                                                             : falling},
                                 .step_height = r->step_height * r->units,
                                 .max_slope = r->max_slope,
                                 .push_force = r->push_force * r->units,
                                 .drop = r->drop});
        r->jump = jumps ? 0 : r->jump;
        r->stands = s.grounded && !jumps;
        r->grounded = s.grounded;
        r->at_wall = s.at_wall;
        r->at_ceiling = s.at_ceiling;
        r->crushed = s.crushed;
        r->ground = s.ground;
        r->normal = s.normal;
        r->ground_velocity = cpvmult(s.ground_velocity, 1 / r->units);
    }
}

#define NUMBER(member) WEFT_MEMBER(runner, member, WEFT_MEMBER_FLOAT)
#define FLAG(member) WEFT_MEMBER(runner, member, WEFT_MEMBER_UINT)
static const weft_member runner_members[] = {NUMBER(run),
                                             NUMBER(jump),
                                             NUMBER(step_height),
                                             NUMBER(max_slope),
                                             NUMBER(push_force),
                                             FLAG(drop),
                                             FLAG(stands),
                                             NUMBER(units),
                                             FLAG(grounded),
                                             FLAG(at_wall),
                                             FLAG(at_ceiling),
                                             FLAG(crushed),
                                             WEFT_MEMBER(runner, ground, WEFT_MEMBER_REF),
                                             NUMBER(normal.x),
                                             NUMBER(normal.y),
                                             NUMBER(ground_velocity.x),
                                             NUMBER(ground_velocity.y)};

static const weft_type runner_type = {.name = "runner",
                                      .size = sizeof(runner),
                                      .script = runner_script,
                                      .members = runner_members,
                                      .member_count = COUNT_OF(runner_members)};

typedef struct shuttle {
    int period, ticks;
} shuttle;

static void shuttle_script(weft_world *w, weft_object *self, void *data) {
    for (shuttle *s = data;; weft_yield(w)) {
        if (s->ticks == s->period) {
            weft_set_velocity(w, self, cpvneg(weft_velocity(w, self)));
            s->ticks = 0;
        }
        s->ticks++;
    }
}

static const weft_member shuttle_members[] = {WEFT_MEMBER(shuttle, period, WEFT_MEMBER_INT),
                                              WEFT_MEMBER(shuttle, ticks, WEFT_MEMBER_INT)};

static const weft_type shuttle_type = {.name = "shuttle",
                                       .size = sizeof(shuttle),
                                       .script = shuttle_script,
                                       .members = shuttle_members,
                                       .member_count = COUNT_OF(shuttle_members)};

course course_open(int variant) {
    static const struct {
        cpFloat half_width, height, radius;
    } outlines[] = {{0.3, 1.2, 0}, {0.4, 0.8, 0.4}, {0.25, 1.6, 0.25}};
    cpFloat units = variant / 6 ? 32 : 1;
    bool rigid = variant / 3 % 2;
    weft_world_def def = {
        .units_per_meter = units, .gravity = {0, -COURSE_GRAVITY * units}, .history = ROLLBACK};
    return (course){.world = fixture_open(def),
                    .twin = fixture_open(def),
                    .units = units,
                    .rigid = rigid,
                    .half_width = outlines[variant % 3].half_width,
                    .height = outlines[variant % 3].height,
                    .radius = outlines[variant % 3].radius,
                    .close = rigid ? 2e-4 : 1e-5};
}

void course_close(course *c) {
    fixture_close(c->world);
    fixture_close(c->twin);
}

static weft_object *add_scaled(course *c, weft_object *object, weft_body_def def) {
    cpVect vertices[MOST_VERTICES];
    weft_shape *shape = &def.shape;
    assert_that(shape->vertex_count <= MOST_VERTICES);
    for (int i = 0; i < shape->vertex_count; i++)
        vertices[i] = cpvmult(shape->vertices[i], c->units);
    shape->vertices = shape->vertex_count ? vertices : NULL;
    shape->a = cpvmult(shape->a, c->units);
    shape->b = cpvmult(shape->b, c->units);
    shape->radius *= c->units;
    shape->surface_speed *= c->units;
    def.position = cpvmult(def.position, c->units);
    def.velocity = cpvmult(def.velocity, c->units);
    assert_ok(weft_set_body(c->world, object, &def));
    return object;
}

weft_object *course_add(course *c, weft_body_def def) {
    return add_scaled(c, weft_spawn(c->world, NULL, NULL), def);
}

weft_shape slab(cpFloat left, cpFloat bottom, cpFloat right, cpFloat top) {
    return (weft_shape){.kind = WEFT_BOX, .a = {left, bottom}, .b = {right, top}, .friction = 1};
}

weft_object *course_fixed(course *c, weft_shape shape) {
    return course_add(c, (weft_body_def){.kind = WEFT_STATIC, .shape = shape});
}

weft_object *course_shuttle(course *c, cpVect at, weft_shape shape, cpVect velocity, int ticks) {
    return add_scaled(
        c, weft_spawn(c->world, &shuttle_type, &(shuttle){ticks}),
        (weft_body_def){.position = at, .velocity = velocity, .shape = shape, .on_bump = WEFT_PUSH});
}

void course_enter(course *c, cpVect at) {
    weft_body_def def = {.position = at, .mass = RUNNER_MASS, .on_bump = WEFT_SLIDE};
    def.shape = c->radius == 0 ? (weft_shape){WEFT_BOX, {-c->half_width, 0}, {c->half_width, c->height}}
                : 2 * c->radius == c->height
                    ? (weft_shape){WEFT_CIRCLE, {0, c->radius}, .radius = c->radius}
                    : weft_segment(cpv(0, c->radius), cpv(0, c->height - c->radius), c->radius);
    if (c->rigid) {
        def.kind = WEFT_RIGID;
        def.weightless = def.fixed_rotation = true;
    }
    c->runner = add_scaled(
        c, weft_spawn(c->world, &runner_type, &(runner){.step_height = 0.3, .units = c->units}), def);
    course_run(c, 1, NULL);
}

runner *wishes(course *c) {
    return weft_write(c->world, c->runner);
}

const runner *seen(const course *c) {
    return weft_read(c->world, c->runner);
}

cpVect place_of(const course *c, weft_object *object) {
    return cpvmult(weft_position(c->world, object), 1 / c->units);
}

cpVect speed_of(const course *c, weft_object *object) {
    return cpvmult(weft_velocity(c->world, object), 1 / c->units);
}

static void check_rollback(weft_world *w) {
    uint64_t hash = weft_hash(w);
    weft_layer *past = weft_past(w, ROLLBACK), *present = weft_enter(w, past);
    fixture_step(w, ROLLBACK);
    assert_that(weft_hash(w) == hash);
    weft_enter(w, present);
    assert_ok(weft_drop(w, past));
}

void course_run(course *c, int ticks, course_watcher *watch) {
    for (int tick = 1; tick <= ticks; tick++) {
        if (tick % TICKS_BETWEEN_CHECKS == 1)
            copy_by_saving(c->world, c->twin, TYPES(&runner_type, &shuttle_type));
        fixture_step(c->world, 1);
        fixture_step(c->twin, 1);
        assert_that(weft_hash(c->world) == weft_hash(c->twin));
        if (tick % TICKS_BETWEEN_CHECKS == ROLLBACK + 1)
            check_rollback(c->world);
        if (watch)
            watch(c, tick);
    }
}

void stays_grounded(course *c, int tick) {
    (void)tick;
    assert_that(seen(c)->grounded);
}
