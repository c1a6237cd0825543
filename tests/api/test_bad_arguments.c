#include "suite.h"
#include "support/sandbox.h"

#include <math.h>
#include <string.h>

static const cpFloat wild[] = {NAN, INFINITY, -INFINITY, 2 * WEFT_MAX_COORDINATE, -1e300};

/* Declares `bad`. */
#define FOR_EACH_WILD() for (const cpFloat *bad = wild; bad < wild + COUNT_OF(wild); bad++)

static void assert_def_fails(weft_world_def def, weft_status status, const char *text) {
    def = fixture_def(def);
    fixture *f = def.user;
    ck_assert_msg(weft_world_create(&def) == NULL, "a bad %s was accepted", text);
    ck_assert_msg(f->errors == 1 && strstr(f->message, text) && strstr(f->message, "weft_world_create"),
                  "\"%s\" is not about %s", f->message, text);
    ck_assert_msg(f->status == status && weft_last_status() == status, "%s", f->message);
    fixture_free(f);
}

static void assert_def_refused(weft_world_def def, const char *text) {
    assert_def_fails(def, WEFT_ERR_ARGUMENT, text);
}

START_TEST(a_bad_world_definition_is_refused_by_member) {
    assert_def_refused((weft_world_def){.workers = -2}, "workers");
    assert_def_fails((weft_world_def){.workers = WEFT_MAX_WORKERS + 1}, WEFT_ERR_LIMIT, "workers");
    assert_def_refused((weft_world_def){.batch_size = -1}, "batch_size");
    assert_def_fails((weft_world_def){.batch_size = WEFT_MAX_BATCH_SIZE + 1}, WEFT_ERR_LIMIT, "batch_size");
    assert_def_refused((weft_world_def){.dt = 1e-7}, "dt");
    assert_def_refused((weft_world_def){.units_per_meter = 1e-7}, "units_per_meter");
    assert_def_refused((weft_world_def){.iterations = -1}, "iterations");
    assert_def_fails((weft_world_def){.iterations = 1001}, WEFT_ERR_LIMIT, "iterations");
    assert_def_refused((weft_world_def){.history = -1}, "history");
    assert_def_fails((weft_world_def){.history = WEFT_MAX_HISTORY + 1}, WEFT_ERR_LIMIT, "history");
    assert_def_refused((weft_world_def){.stack_size = 1000}, "stack_size");
    assert_def_fails((weft_world_def){.stack_size = SIZE_MAX}, WEFT_ERR_LIMIT, "stack_size");
    FOR_EACH_WILD() {
        weft_status too_large = *bad > 0 && isfinite(*bad) ? WEFT_ERR_LIMIT : WEFT_ERR_ARGUMENT;
        assert_def_fails((weft_world_def){.dt = *bad}, too_large, "dt");
        assert_def_fails((weft_world_def){.units_per_meter = *bad}, too_large, "units_per_meter");
        assert_def_refused((weft_world_def){.gravity = {0, *bad}}, "gravity");
    }

    weft_world_def half = fixture_def((weft_world_def){0});
    half.allocator.release = NULL;
    ck_assert_ptr_null(weft_world_create(&half));
    ck_assert_ptr_nonnull(strstr(weft_last_error(), "allocator"));
    fixture_free(half.user);
}
END_TEST

static void assert_member_refused(weft_world *w, weft_member bad, const char *text) {
    /* A type is known by its address, so each bad one gets its own. */
    static weft_type types[32];
    static weft_member members[32][2];
    static size_t used;
    members[used][0] = (weft_member){"first", WEFT_MEMBER_INT, 0, 8, 1};
    members[used][1] = bad;
    types[used] = (weft_type){"odd", 64, .members = members[used], .member_count = 2};
    refuses(ARGUMENT, text, weft_spawn, w, &types[used], NULL);
    used++;
}

START_TEST(a_bad_type_is_refused_by_name) {
    sandbox s = sandbox_open();
    weft_world *w = s.world;
    static const weft_type huge = {"huge", .size = WEFT_MAX_OBJECT_SIZE + 1};
    static const weft_type lacking = {"lacking", 8, .member_count = 1};
    static weft_type both;
    both = (weft_type){"both", sizeof(actor), .script = listening_script.script,
                       .think = listening_thinker.think};
    refuses(LIMIT, "huge", weft_spawn, w, &huge, NULL);
    refuses(ARGUMENT, "lacking", weft_spawn, w, &lacking, NULL);
    refuses(ARGUMENT, "both", weft_spawn, w, &both, NULL);
    assert_member_refused(w, (weft_member){NULL, WEFT_MEMBER_INT, 8, 4, 1}, "name");
    assert_member_refused(w, (weft_member){"first", WEFT_MEMBER_INT, 8, 4, 1}, "first");
    assert_member_refused(w, (weft_member){"kindless", 0, 8, 4, 1}, "kindless");
    assert_member_refused(w, (weft_member){"three", WEFT_MEMBER_INT, 8, 3, 1}, "three");
    assert_member_refused(w, (weft_member){"half", WEFT_MEMBER_FLOAT, 8, 2, 1}, "half");
    assert_member_refused(w, (weft_member){"short", WEFT_MEMBER_VECT, 8, 8, 1}, "short");
    assert_member_refused(w, (weft_member){"narrow", WEFT_MEMBER_REF, 8, 4, 1}, "narrow");
    assert_member_refused(w, (weft_member){"overlapping", WEFT_MEMBER_ARRAY, 0, 8, 1}, "overlapping");
    assert_member_refused(w, (weft_member){"outside", WEFT_MEMBER_INT, 60, 8, 1}, "outside");
    assert_member_refused(w, (weft_member){"far", WEFT_MEMBER_INT, SIZE_MAX - 7, 8, 1}, "far");
    assert_member_refused(w, (weft_member){"many", WEFT_MEMBER_INT, 8, 8, (size_t)1 << 61}, "many");
    sandbox_close(s);
}
END_TEST

/* Every call that takes a shape refuses it. */
static void assert_shape_refused(sandbox s, weft_shape shape, const char *text) {
    weft_world *w = s.world;
    weft_shape three[] = {weft_circle(1), weft_box(1, 1), shape};
    weft_hit hit;
    refuses(ARGUMENT, text, weft_set_body, w, s.walker, &(weft_body_def){.shape = shape});
    refuses(ARGUMENT, "shapes[2]", weft_set_body, w, s.bodiless,
            &(weft_body_def){.shapes = three, .shape_count = 3});
    refuses(ARGUMENT, text, weft_shapecast, w, shape, 0, (weft_ray){.to = {9, 0}});
    refuses(ARGUMENT, text, weft_overlap, w, shape, cpvzero, 0, (weft_scope){0}, &hit, 1);
}

START_TEST(a_bad_shape_is_refused_wherever_it_is_given) {
    sandbox s = sandbox_open();
    cpVect arrow[] = {{0, 0}, {4, 0}, {1, 1}, {0, 4}};
    cpVect bow_tie[] = {{0, 0}, {1, 1}, {1, 0}, {0, 1}};
    cpVect ring[WEFT_MAX_VERTICES + 1];
    cpVect star[5];
    for (size_t i = 0; i < COUNT_OF(ring); i++)
        ring[i] = cpvforangle((cpFloat)i / 50);
    for (int i = 0; i < 5; i++)
        star[i] = cpvforangle(i * 0.8 * M_PI);
    assert_shape_refused(s, weft_polygon(arrow, 4, 0), "convex");
    assert_shape_refused(s, weft_polygon(bow_tie, 4, 0), "convex");
    assert_shape_refused(s, weft_polygon(star, 5, 0), "convex");
    assert_shape_refused(s, weft_polygon(NULL, 3, 0), "vertices");
    assert_shape_refused(s, weft_polygon(ring, 2, 0), "vertex_count");
    assert_shape_refused(s, weft_polygon(ring, -1, 0), "vertex_count");
    assert_shape_refused(s, weft_polygon(ring, WEFT_MAX_VERTICES + 1, 0), "vertex_count");
    assert_shape_refused(s, weft_circle(-1), "radius");
    assert_shape_refused(s, (weft_shape){.kind = WEFT_POLYGON + 1}, "kind");
    FOR_EACH_WILD() {
        ring[1].y = *bad;
        assert_shape_refused(s, weft_polygon(ring, 3, 0), "vertices[1]");
        assert_shape_refused(s, weft_circle(*bad), "radius");
        assert_shape_refused(s, weft_segment(cpv(*bad, 0), cpvzero, 1), ".a");
        assert_shape_refused(s, (weft_shape){WEFT_BOX, .b = {1, *bad}}, ".b");
    }
    sandbox_close(s);
}
END_TEST

#define assert_body_refused(text, ...) \
    refuses(ARGUMENT, text, weft_set_body, w, s.walker, &(weft_body_def){__VA_ARGS__})

START_TEST(a_bad_body_is_refused_by_member) {
    sandbox s = sandbox_open();
    weft_world *w = s.world;
    static weft_shape many[WEFT_MAX_MOVING_SHAPES + 1];
    for (size_t i = 0; i < COUNT_OF(many); i++)
        many[i] = weft_circle(1);
    assert_body_refused("kind", .kind = WEFT_RIGID + 1);
    assert_body_refused("on_bump", .on_bump = WEFT_PUSH + 1);
    assert_body_refused("velocity", .kind = WEFT_STATIC, .velocity = {1, 0});
    assert_body_refused("shapes", .shape_count = 1);
    assert_body_refused("shape_count", .shapes = many, .shape_count = -1);
    assert_body_refused("shapes", .shape = many[0], .shapes = many, .shape_count = 1);
    assert_body_refused("mass", .mass = -1);
    assert_body_refused("linear_damping", .kind = WEFT_RIGID, .shape = many[0], .linear_damping = -1);
    refuses(LIMIT, "256", weft_set_body, w, s.walker,
            &(weft_body_def){.shapes = many, .shape_count = (int)COUNT_OF(many)});
    FOR_EACH_WILD() {
        assert_body_refused("position", .position = {*bad, 0});
        assert_body_refused("velocity", .velocity = {0, *bad});
        assert_body_refused("angle", .angle = *bad);
        assert_body_refused("spin", .kind = WEFT_RIGID, .shape = many[0], .spin = *bad);
        assert_body_refused("one_way", .shape = {WEFT_CIRCLE, .radius = 1, .one_way = {*bad, 0}});
    }
    for (const cpFloat *bad = wild; !isfinite(*bad); bad++) {
        assert_body_refused("mass", .mass = *bad);
        assert_body_refused("angular_damping", .kind = WEFT_RIGID, .shape = many[0], .angular_damping = *bad);
        assert_body_refused("friction", .shape = {WEFT_CIRCLE, .radius = 1, .friction = *bad});
        assert_body_refused("elasticity", .shape = {WEFT_CIRCLE, .radius = 1, .elasticity = *bad});
    }
    sandbox_close(s);
}
END_TEST

START_TEST(a_bad_plan_is_refused_and_the_old_move_goes_on) {
    sandbox s = sandbox_open();
    weft_world *w = s.world;
    FOR_EACH_WILD() {
        refuses(ARGUMENT, "position", weft_teleport, w, s.walker, cpv(*bad, 0), 0);
        refuses(ARGUMENT, "angle", weft_teleport, w, s.walker, cpvzero, *bad);
        refuses(ARGUMENT, "velocity", weft_set_velocity, w, s.walker, cpv(0, *bad));
        refuses(ARGUMENT, "target", weft_move_to, w, s.walker, cpv(*bad, 0), 1);
        refuses(ARGUMENT, "speed", weft_move_to, w, s.walker, cpvzero, *bad);
    }
    refuses(ARGUMENT, "speed", weft_move_to, w, s.walker, cpvzero, 0);
    refuses(ARGUMENT, "speed", weft_move_to, w, s.walker, cpvzero, -1);
    refuses(ARGUMENT, "blend", weft_blended_pose, w, s.walker, NAN);
    refuses(STATE, "static", weft_set_velocity, w, s.wall, cpv(1, 0));
    refuses(STATE, "lazy", weft_move_to, w, s.wall, cpvzero, 1);
    sandbox_close(s);
}
END_TEST

static void assert_ray_refused(weft_world *w, weft_ray ray, const char *text) {
    weft_ray rays[] = {{.to = {9, 0}}, ray};
    weft_hit hits[2] = {0};
    refuses(ARGUMENT, text, weft_raycast, w, ray);
    refuses(ARGUMENT, text, weft_raycast_any, w, ray);
    refuses(ARGUMENT, text, weft_raycast_all, w, ray, hits, 2);
    refuses(ARGUMENT, text, weft_shapecast, w, weft_circle(1), 0, ray);
    refuses(ARGUMENT, "rays[1]", weft_raycast_many, w, rays, hits, 2);
    ck_assert(!hits[0].hit);
}

static void try_bad_queries(weft_world *w) {
    weft_scope all = {0};
    weft_ray ray = {.to = {9, 0}};
    weft_hit hit;
    FOR_EACH_WILD() {
        assert_ray_refused(w, (weft_ray){.from = {*bad, 0}}, "from");
        assert_ray_refused(w, (weft_ray){.to = {0, *bad}}, ".to");
        assert_ray_refused(w, (weft_ray){.radius = *bad}, "radius");
        refuses(ARGUMENT, "angle", weft_shapecast, w, weft_circle(1), *bad, ray);
        refuses(ARGUMENT, "point", weft_nearest, w, cpv(*bad, 0), 1, all);
        refuses(ARGUMENT, "position", weft_overlap, w, weft_circle(1), cpv(0, *bad), 0, all, &hit, 1);
        refuses(ARGUMENT, "angle", weft_overlap, w, weft_circle(1), cpvzero, *bad, all, &hit, 1);
    }
    assert_ray_refused(w, (weft_ray){.radius = -1}, "radius");
    assert_ray_refused(w, (weft_ray){.scope.ticks_ago = -1}, "ticks_ago");
    assert_ray_refused(w, (weft_ray){.scope.ticks_ago = SANDBOX_HISTORY + 1}, "history");
    weft_scope too_old = {.ticks_ago = SANDBOX_HISTORY + 1};
    refuses(ARGUMENT, "history", weft_nearest, w, cpvzero, 1, too_old);
    refuses(ARGUMENT, "history", weft_overlap, w, weft_circle(1), cpvzero, 0, too_old, &hit, 1);
    refuses(ARGUMENT, "max_distance", weft_nearest, w, cpvzero, NAN, all);
    refuses(ARGUMENT, "max_distance", weft_nearest, w, cpvzero, -1, all);
    refuses(ARGUMENT, "rays", weft_raycast_many, w, NULL, &hit, 1);
    refuses(ARGUMENT, "hits", weft_raycast_many, w, &ray, NULL, 1);
    refuses(ARGUMENT, "hits", weft_raycast_all, w, ray, NULL, 1);
    refuses(ARGUMENT, "hits", weft_overlap, w, weft_circle(1), cpvzero, 0, all, NULL, 1);
    assert_ok(weft_raycast_many(w, NULL, NULL, 0));
}

SCRIPT(bad_asker) {
    try_bad_queries(w);
    note(w, "done");
}

START_TEST(a_bad_query_is_refused_from_the_host_and_in_a_script) {
    sandbox s = sandbox_open();
    weft_world *w = s.world;
    weft_hit hit;
    try_bad_queries(w);
    refuses(ARGUMENT, "rays[0]", weft_submit, w, &(weft_ray){.radius = NAN}, &hit, 1);
    refuses(ARGUMENT, "rays", weft_submit, w, NULL, &hit, 1);
    refuses(ARGUMENT, "hits", weft_submit, w, &(weft_ray){0}, NULL, 1);
    sandbox_close(s);

    w = fixture_open((weft_world_def){.history = SANDBOX_HISTORY});
    weft_spawn(w, &bad_asker, NULL);
    fixture_step(w, 1);
    assert_notes(w, "done");
    fixture_close(w);
}
END_TEST

START_TEST(a_bad_array_call_is_refused) {
    sandbox s = sandbox_open();
    weft_world *w = s.world;
    weft_array *loose = NULL;
    const actor *shared = read_actor(w, s.bodiless);
    refuses(ARGUMENT, "weft_write", weft_string_set, w, s.bodiless, (weft_array **)&shared->text, "x");
    actor *data = write_actor(w, s.walker);
    refuses(ARGUMENT, "member", weft_array_write, w, s.walker, NULL, 1);
    refuses(ARGUMENT, "member", weft_array_write, w, s.walker, &loose, 1);
    refuses(ARGUMENT, "member", weft_array_copy, w, s.walker, (weft_array **)&data->other, data->text);
    refuses(ARGUMENT, "member", weft_string_set, w, s.bodiless, &data->text, "x");
    refuses(ARGUMENT, "member", weft_string_set, w, s.wall, &data->text, "x");
    refuses(ARGUMENT, "text", weft_string_set, w, s.walker, &data->text, NULL);
    refuses(LIMIT, "size", weft_array_write, w, s.walker, &data->text, WEFT_MAX_ARRAY_SIZE + 1);
    refuses(LIMIT, "size", weft_array_write, w, s.walker, &data->text, SIZE_MAX);
    sandbox_close(s);
}
END_TEST

static void idle_job(SPARE void *data) {}

START_TEST(other_bad_numbers_and_null_pointers_are_refused) {
    sandbox s = sandbox_open();
    weft_world *w = s.world;
    for (const cpFloat *bad = wild; !isfinite(*bad); bad++) {
        refuses(ARGUMENT, "value", weft_send, w, s.walker, (weft_message){.value = *bad});
        refuses(ARGUMENT, "vector", weft_send, w, s.walker, (weft_message){.vector = {*bad, 0}});
        refuses(ARGUMENT, "value", weft_emit, w, (weft_message){.value = *bad});
        refuses(ARGUMENT, "vector", weft_emit, w, (weft_message){.vector = {0, *bad}});
        refuses(ARGUMENT, "low", weft_random_range, w, *bad, 1);
        refuses(ARGUMENT, "high", weft_random_range, w, 0, *bad);
    }
    refuses(ARGUMENT, "low", weft_random_range, w, 2, 1);
    refuses(ARGUMENT, "workers", weft_set_workers, w, -2);
    refuses(LIMIT, "workers", weft_set_workers, w, WEFT_MAX_WORKERS + 1);
    refuses(ARGUMENT, "batch_size", weft_set_batch_size, w, -1);
    refuses(LIMIT, "batch_size", weft_set_batch_size, w, WEFT_MAX_BATCH_SIZE + 1);
    refuses(ARGUMENT, "history", weft_past, w, SANDBOX_HISTORY + 1);
    refuses(ARGUMENT, "ticks_ago", weft_past, w, -1);
    refuses(ARGUMENT, "job", weft_run_job, w, NULL, &s.hash, 1);
    refuses(ARGUMENT, "data", weft_run_job, w, idle_job, NULL, 1);
    refuses(ARGUMENT, "def", weft_get_body, w, s.walker, NULL);
    refuses(ARGUMENT, "contacts", weft_touching, w, s.walker, NULL, 1);
    refuses(ARGUMENT, "count", weft_effects, w, NULL);
    refuses(ARGUMENT, "count", weft_contacts, w, NULL);
    refuses(ARGUMENT, "options", weft_draw, w, NULL, cpBBNew(0, 0, 1, 1));
    refuses(ARGUMENT, "request", weft_ready, w, NULL);
    refuses(ARGUMENT, "request", weft_finish, w, NULL);
    sandbox_close(s);
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("bad_arguments", a_bad_world_definition_is_refused_by_member,
                    a_bad_type_is_refused_by_name, a_bad_shape_is_refused_wherever_it_is_given,
                    a_bad_body_is_refused_by_member, a_bad_plan_is_refused_and_the_old_move_goes_on,
                    a_bad_query_is_refused_from_the_host_and_in_a_script, a_bad_array_call_is_refused,
                    other_bad_numbers_and_null_pointers_are_refused);
}
