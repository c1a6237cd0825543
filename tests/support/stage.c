#include "stage.h"

#include "spaces.h"

#include <stdlib.h>

Suite *stage_suite(const char *name, const TTest *const *tests, size_t count) {
    /* Chipmunk prints a banner for a process's first space: once here, and not again in every test's fork. */
    cpSpaceFree(cpSpaceNew());
    Suite *suite = suite_create(name);
    TCase *frames = tcase_create("frames");
    for (size_t i = 0; i < count; i++)
        tcase_add_loop_test(frames, tests[i], 0, STAGE_COUNT);
    suite_add_tcase(suite, frames);
    return suite;
}

stage *stage_open(int index, weft_world_def def) {
    static const cpVect turns[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {0.8, 0.6}, {-5.0 / 13, -12.0 / 13}};
    stage *s = calloc(1, sizeof *s);
    ck_assert_ptr_nonnull(s);
    int turn = index / 4;
    bool far = index / 2 % 2;
    s->hosted = index % 2;
    s->upright = turn < 4;
    s->turn = turns[turn];
    s->origin = far ? cpv(1e7, -9e6) : cpvzero;
    s->scale = turn == 2 || turn == 5 ? 64 : 1;
    s->slack = far ? 2e-7 : 1e-10;
    def.space = s->space = cpSpaceNew();
    def.units_per_meter = s->scale;
    s->w = fixture_open(def);
    return s;
}

void stage_close(stage *s) {
    fixture_close(s->w);
    space_free_all(s->space);
    free(s);
}

cpVect stage_vector(const stage *s, cpVect vector) {
    return cpvmult(cpvrotate(vector, s->turn), s->scale);
}

cpVect stage_point(const stage *s, cpVect point) {
    return cpvadd(s->origin, stage_vector(s, point));
}

cpVect stage_vector_back(const stage *s, cpVect vector) {
    return cpvmult(cpvunrotate(vector, s->turn), 1 / s->scale);
}

cpVect stage_point_back(const stage *s, cpVect point) {
    return stage_vector_back(s, cpvsub(point, s->origin));
}

figure stage_figure(const stage *s, figure f) {
    f.radius *= s->scale;
    for (int i = 0; i < f.count; i++)
        f.vertices[i] = stage_vector(s, f.vertices[i]);
    return f;
}

weft_ray stage_ray(const stage *s, cpVect from, cpVect to, cpFloat radius) {
    return (weft_ray){stage_point(s, from), stage_point(s, to), radius * s->scale};
}

weft_hit stage_hit_back(const stage *s, weft_hit hit) {
    hit.point = stage_point_back(s, hit.point);
    hit.normal = cpvunrotate(hit.normal, s->turn);
    hit.distance /= s->scale;
    return hit;
}

prop stage_prop_with(stage *s, figure f, weft_shape traits) {
    if (!s->hosted)
        return (prop){stage_body(s, f, (weft_body_def){.kind = WEFT_STATIC, .shape = traits})};
    f = figure_placed(stage_figure(s, f), s->origin, 0);
    cpShape *shape = figure_chipmunk(&f, cpSpaceGetStaticBody(s->space));
    weft_filter filter = traits.filter;
    cpShapeSetFilter(
        shape, cpShapeFilterNew(filter.group, filter.categories ? filter.categories : 1, ~filter.ignores));
    cpShapeSetSensor(shape, traits.sensor);
    assert_ok(weft_sync_shape(s->w, cpSpaceAddShape(s->space, shape)));
    return (prop){.shape = shape};
}

prop stage_prop(stage *s, figure f) {
    return stage_prop_with(s, f, (weft_shape){0});
}

void stage_remove(stage *s, prop p) {
    if (p.object) {
        assert_ok(weft_destroy(s->w, p.object));
        return;
    }
    cpSpaceRemoveShape(s->space, p.shape);
    assert_ok(weft_sync_shape(s->w, p.shape));
    cpShapeFree(p.shape);
}

bool prop_is(prop p, weft_hit hit) {
    return hit.hit && hit.object == p.object && hit.shape == p.shape;
}

weft_object *stage_body_for(stage *s, weft_object *object, figure f, weft_body_def def) {
    weft_shape traits = def.shape;
    f = stage_figure(s, f);
    def.shape = figure_shape(&f);
    def.shape.filter = traits.filter;
    def.shape.sensor = traits.sensor;
    def.shape.one_way = stage_vector(s, traits.one_way);
    def.position = stage_point(s, def.position);
    def.velocity = stage_vector(s, def.velocity);
    assert_ok(weft_set_body(s->w, object, &def));
    return object;
}

weft_object *stage_body(stage *s, figure f, weft_body_def def) {
    return stage_body_for(s, weft_spawn(s->w, NULL, NULL), f, def);
}

weft_object *stage_mover(stage *s, figure f, cpVect position, cpVect velocity, weft_response response) {
    return stage_body(s, f, (weft_body_def){.position = position, .velocity = velocity, .on_bump = response});
}

cpVect stage_position(const stage *s, weft_object *object) {
    return stage_point_back(s, weft_position(s->w, object));
}

cpVect stage_velocity(const stage *s, weft_object *object) {
    return stage_vector_back(s, weft_velocity(s->w, object));
}

void stage_set_velocity(const stage *s, weft_object *object, cpVect velocity) {
    assert_ok(weft_set_velocity(s->w, object, stage_vector(s, velocity)));
}

void stage_step(stage *s, int ticks) {
    for (int tick = 0; tick < ticks; tick++) {
        fixture_step(s->w, 1);
        size_t count = 0;
        const weft_event *contacts = weft_contacts(s->w, &count);
        for (size_t i = 0; i < count; i++, s->event_count++) {
            assert_that(i == 0 || contacts[i - 1].time <= contacts[i].time);
            if (s->event_count >= STAGE_MAX_EVENTS)
                continue;
            weft_event *e = &s->events[s->event_count];
            *e = contacts[i];
            e->point = stage_point_back(s, e->point);
            e->normal = cpvunrotate(e->normal, s->turn);
            e->speed /= s->scale;
        }
    }
}

void stage_forget(stage *s) {
    s->event_count = 0;
}

int stage_count(const stage *s, weft_event_kind kind) {
    int count = 0;
    assert_that(s->event_count <= STAGE_MAX_EVENTS);
    for (int i = 0; i < s->event_count; i++)
        count += s->events[i].kind == kind;
    return count;
}

weft_event stage_event(const stage *s, weft_event_kind kind, int nth) {
    for (int i = 0, seen = 0; i < s->event_count && i < STAGE_MAX_EVENTS; i++)
        if (s->events[i].kind == kind && seen++ == nth)
            return s->events[i];
    ck_abort_msg("there is no event %d of kind %d", nth, (int)kind);
    return (weft_event){0};
}

void check_motion(source_line at, const stage *s, weft_object *object, cpVect position, cpVect velocity) {
    check_vect_near(at, stage_position(s, object), position, 10 * s->slack);
    check_vect_near(at, stage_velocity(s, object), velocity, s->slack * (10 + cpvlength(velocity)));
}
