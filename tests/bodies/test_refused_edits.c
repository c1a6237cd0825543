/* An edit of a body that is refused, for its arguments or for want of memory, says why and changes nothing.
 */
#include "suite.h"
#include "support/sandbox.h"
#include "support/validate.h"

#define refuses_to_add(status, text, object, shape)                              \
    check_refusal((refusal){HERE, w, WEFT_ERR_##status, "weft_add_shape", text}, \
                  weft_add_shape(w, object, shape) == -1)

START_TEST(a_bad_shape_is_refused_by_the_name_of_its_member) {
    static const cpVect dented[] = {{0, 0}, {4, 0}, {1, 1}, {0, 4}};
    const struct {
        weft_shape shape;
        const char *text;
    } cases[] = {
        {{0}, "shape.kind is 0"},
        {weft_circle(-1), "shape.radius is -1; it must be 0 or more"},
        {weft_segment(cpv(NAN, 0), cpvzero, 0), "shape.a"},
        {weft_polygon(NULL, 3, 0), "shape.vertices is NULL"},
        {weft_polygon(dented, 2, 0), "shape.vertex_count is 2"},
        {weft_polygon(dented, 4, 0), "convex"},
        {{WEFT_CIRCLE, .friction = -2}, "shape.friction is -2; it must be 0 or more"},
    };
    sandbox s = sandbox_open();
    weft_world *w = s.world;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        refuses_to_add(ARGUMENT, cases[i].text, s.walker, cases[i].shape);
        refuses(ARGUMENT, cases[i].text, weft_set_shape, w, s.wall, 0, cases[i].shape);
    }
    refuses(ARGUMENT, "shape is NULL", weft_get_shape, w, s.wall, 0, NULL);
    sandbox_close(s);
}
END_TEST

START_TEST(an_index_without_a_shape_is_refused) {
    const struct {
        int index;
        const char *text;
    } cases[] = {{-1, "index is -1, but the body has no shape there"},
                 {0, "index is 0, but the body has no shape there"},
                 {2, "index is 2, but the body has no shape there"},
                 {4, "index is 4, but the body has no shape there"},
                 {INT32_MAX, "index is 2147483647,"},
                 {INT32_MIN, "index is -2147483648,"}};
    weft_world *w = fixture_open((weft_world_def){0});
    weft_shape shapes[4] = {[1] = weft_circle(1), [3] = weft_circle(2)}, got = weft_circle(7);
    weft_object *object = fixture_body(w, (weft_body_def){.shapes = shapes, .shape_count = 4});
    uint64_t hash = weft_hash(w);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        refuses(ARGUMENT, cases[i].text, weft_remove_shape, w, object, cases[i].index);
        refuses(ARGUMENT, cases[i].text, weft_set_shape, w, object, cases[i].index, shapes[1]);
        refuses(ARGUMENT, cases[i].text, weft_get_shape, w, object, cases[i].index, &got);
    }
    ck_assert(weft_hash(w) == hash && got.radius == 7);
    fixture_close(w);
}
END_TEST

START_TEST(only_a_static_body_takes_a_257th_shape) {
    weft_world *w = fixture_open((weft_world_def){0});
    for (weft_body_kind kind = WEFT_LAZY; kind <= WEFT_RIGID; kind++) {
        weft_object *object = fixture_body(w, (weft_body_def){.kind = kind});
        for (int i = 0; i < WEFT_MAX_MOVING_SHAPES + (kind == WEFT_STATIC); i++)
            assert_that(weft_add_shape(w, object, weft_circle(1)) == i);
        if (kind != WEFT_STATIC)
            refuses_to_add(LIMIT, "the body has 256 shapes, which is the limit for one that moves", object,
                           weft_circle(1));
        assert_ok(weft_remove_shape(w, object, 17));
        ck_assert_int_eq(weft_add_shape(w, object, weft_circle(1)), 17);
    }
    fixture_close(w);
}
END_TEST

START_TEST(bad_settings_are_refused) {
    sandbox s = sandbox_open();
    weft_world *w = s.world;
    refuses(ARGUMENT, "def is NULL", weft_edit_body, w, s.walker, NULL);
    refuses(ARGUMENT, "on_bump is 5, which is no weft_response", weft_edit_body, w, s.walker,
            &(weft_body_def){.on_bump = (weft_response)5});
    refuses(ARGUMENT, "mass is -1; it must be 0 or more", weft_edit_body, w, s.walker,
            &(weft_body_def){.mass = -1});
    refuses(LIMIT, "mass is 1e-13; the least is 1e-12", weft_edit_body, w, s.walker,
            &(weft_body_def){.mass = 1e-13});
    refuses(ARGUMENT, "linear_damping", weft_edit_body, w, s.wall, &(weft_body_def){.linear_damping = NAN});
    refuses(ARGUMENT, "angular_damping is -3", weft_edit_body, w, s.wall,
            &(weft_body_def){.angular_damping = -3});
    sandbox_close(s);
}
END_TEST

START_TEST(one_bad_entry_refuses_the_whole_list) {
    sandbox s = sandbox_open(), other = sandbox_open();
    weft_world *w = s.world;
    weft_object *objects[] = {s.walker, s.wall};
    cpVect velocities[] = {{1, 2}, {3, 4}};
    weft_pose poses[2] = {{.angle = 7}};
    refuses(STATE, "objects[1]: the body is static", weft_set_velocities, w, objects, velocities, 2);
    velocities[1].y = INFINITY;
    refuses(ARGUMENT, "objects[1]: velocity", weft_set_velocities, w, objects, velocities, 2);
    refuses(ARGUMENT, "objects is NULL, but count is 2", weft_set_velocities, w, NULL, velocities, 2);
    refuses(ARGUMENT, "velocities is NULL, but count is 1", weft_set_velocities, w, objects, NULL, 1);
    refuses(ARGUMENT, "objects is NULL, but count is 2", weft_get_poses, w, NULL, poses, 2);
    refuses(ARGUMENT, "poses is NULL, but count is 1", weft_get_poses, w, objects, NULL, 1);
    assert_ok(weft_get_poses(w, NULL, NULL, 0));
    assert_ok(weft_set_velocities(w, NULL, NULL, 0));

    objects[1] = NULL;
    refuses(ARGUMENT, "objects[1] is NULL", weft_set_velocities, w, objects, velocities, 2);
    refuses(ARGUMENT, "objects[1] is NULL", weft_get_poses, w, objects, poses, 2);
    objects[1] = s.bodiless;
    refuses(STATE, "objects[1] has no body", weft_set_velocities, w, objects, velocities, 2);
    refuses(STATE, "objects[1] has no body", weft_get_poses, w, objects, poses, 2);
    objects[1] = other.walker;
    refuses(ARGUMENT, "objects[1] belongs to another world", weft_set_velocities, w, objects, velocities, 2);
    refuses(ARGUMENT, "objects[1] belongs to another world", weft_get_poses, w, objects, poses, 2);
    ck_assert(poses[0].angle == 7);
    sandbox_close(other);
    sandbox_close(s);
}
END_TEST

START_TEST(no_edit_takes_a_rigid_body_past_its_top_speed) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *top =
        fixture_body(w, (weft_body_def){.kind = WEFT_RIGID, .spin = 1e5, .shape = weft_circle(1)});
    uint64_t hash = weft_hash(w);
    refuses(LIMIT, "objects[0]: the speed would be 2e+06", weft_set_velocities, w, &top, &(cpVect){2e6, 0},
            1);
    refuses_to_add(LIMIT, "the speed would be 5e+06", top,
                   ((weft_shape){WEFT_CIRCLE, {100, 0}, .radius = 1}));
    ck_assert_uint_eq(weft_hash(w), hash);
    fixture_close(w);
}
END_TEST

enum { BODIES = 9, SHAPES = 20 };

typedef enum edit { ADD, REMOVE_FIRST, REMOVE_LAST, SET, SETTINGS, LIST, STEER, POSES, EDIT_COUNT } edit;

/* Body i is of kind i % 3. The lazy ones are making moves. */
static weft_world *open_for_starving(weft_object **objects) {
    weft_world_def def = fixture_def((weft_world_def){.history = 2});
    weft_world *w = world_create_tuned(&def, (world_tuning){.fault_injection = true});
    for (int i = 0; i < BODIES; i++) {
        objects[i] = weft_spawn(w, &listening_script, NULL);
        assert_ok(weft_set_body(w, objects[i], &(weft_body_def){(weft_body_kind)(i % 3), {0, 10 * i}}));
        for (int k = 0; k < SHAPES; k++)
            assert_that(weft_add_shape(w, objects[i], (weft_shape){WEFT_CIRCLE, {k, 0}, .radius = 1}) == k);
        if (i % 3 == WEFT_LAZY)
            assert_ok(weft_move_to(w, objects[i], cpv(100, 10 * i), 1));
    }
    fixture_step(w, 2);
    return w;
}

static bool try_edit(weft_world *w, weft_object *const *objects, weft_object *object, edit what) {
    static const cpVect corners[] = {{0, 0}, {1, 0}, {0, 1}};
    weft_body_def def = {.on_bump = WEFT_SLIDE, .mass = 2};
    cpVect velocities[BODIES];
    weft_pose poses[BODIES];
    for (int i = 0; i < BODIES; i++)
        velocities[i] = cpv(0, i % 3 != WEFT_STATIC);
    switch (what) {
    case ADD:
        return weft_add_shape(w, object, weft_polygon(corners, 3, 0)) == SHAPES;
    case REMOVE_FIRST:
    case REMOVE_LAST:
        return weft_remove_shape(w, object, what == REMOVE_LAST ? SHAPES - 1 : 0) == WEFT_OK;
    case SET:
        return weft_set_shape(w, object, 7, weft_box(1, 2)) == WEFT_OK;
    case SETTINGS:
        return weft_edit_body(w, object, &def) == WEFT_OK;
    case LIST:
        return weft_get_body(w, object, &def) == WEFT_OK;
    case STEER:
        return weft_set_velocities(w, objects, velocities, BODIES) == WEFT_OK;
    default:
        return weft_get_poses(w, objects, poses, BODIES) == WEFT_OK;
    }
}

/* The hash two ticks after the edit. The nth allocation of a first try fails, if that makes so many. */
static uint64_t outcome(edit what, int target, size_t nth, bool *starved) {
    weft_object *objects[BODIES];
    weft_world *w = open_for_starving(objects);
    ledger *memory = &fixture_of(w)->memory;
    uint64_t before = weft_hash(w);
    ledger_fail_in(memory, nth);
    memory->keep_failing = nth % 2;
    *starved = !try_edit(w, objects, objects[target], what);
    memory->fail_at = 0;
    if (*starved) {
        assert_refused(w, WEFT_ERR_MEMORY, "out of memory");
        assert_that(weft_hash(w) == before && !world_validate(w));
        assert_that(try_edit(w, objects, objects[target], what));
    }
    fixture_step(w, 2);
    assert_notes(w, what == STEER ? "INTERRUPTED@2 INTERRUPTED@2 INTERRUPTED@2" : "");
    uint64_t after = weft_hash(w);
    fixture_close(w);
    return after;
}

START_TEST(each_allocation_of_an_edit_may_fail_and_change_nothing) {
    for (edit what = ADD; what < EDIT_COUNT; what++) {
        for (int target = 0; target < (what < STEER ? 3 : 1); target++) {
            bool starved;
            uint64_t expected = outcome(what, target, 1000000, &starved);
            size_t nth = 0;
            do {
                assert_that(outcome(what, target, ++nth, &starved) == expected);
            } while (starved);
            assert_that(nth > 1 || what == POSES);
        }
    }
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("refused edits", a_bad_shape_is_refused_by_the_name_of_its_member,
                    an_index_without_a_shape_is_refused, only_a_static_body_takes_a_257th_shape,
                    bad_settings_are_refused, one_bad_entry_refuses_the_whole_list,
                    no_edit_takes_a_rigid_body_past_its_top_speed,
                    each_allocation_of_an_edit_may_fail_and_change_nothing);
}
