/* Every release loads what the first one saved.
 *
 * tests/data/version-1.weft is the whole showcase as release 0.1.0 saved it, and is never made again: a new
 * format gets a new file and a new suite. What is loaded is compared exactly, and what follows only as far as
 * arithmetic tells, since a later release may simulate or hash differently in the last bit. */
#include "suite.h"
#include "support/actors.h"

#include "base/hash.h"
#include "support/showcase.h"
#include "support/spaces.h"

#include <stdlib.h>

#define PATH WEFT_SOURCE_DIR "/tests/data/version-1.weft"
#define DT (1.0 / 64)

enum {
    FULL = 1,
    BLANK = 3,
    SLEEPER,
    SENDER,
    ALARM,
    SCENERY,
    BALL = 9,
    WALKER,
    LIFT,
    RIDER,
    RAM,
    RAMMED,
    VISITOR,
    STACK_BASE,
    STACK_TOP,
    POKED,
    SLIDER,
    CLUB,
    HOOK,
    PENDULUM,
    SWING = 26,
    RATCHET_WHEEL = 36,
    MOTOR_WHEEL = 38,
    HAUNTED = 42,
    GHOST,
    SUNK,
    NEWCOMER,
    NEXT_ID,
};

static weft_world *w;
static cpSpace *space;

static void load(void) {
    weft_world_def def = showcase_def();
    space = def.space;
    def.seed = 99;
    w = fixture_open(def);
    assert_ok(weft_load(w, PATH, showcase_types, SHOWCASE_TYPE_COUNT));
}

static void finish(void) {
    fixture_close(w);
    space_free_all(space);
}

static weft_object *object(uint64_t id) {
    weft_object *found = weft_find(w, id);
    assert_that(found != NULL);
    return found;
}

static const witness *heard_by(uint64_t id) {
    return weft_read(w, object(id));
}

static weft_body_def body_of(uint64_t id) {
    weft_body_def def;
    assert_ok(weft_get_body(w, object(id), &def));
    return def;
}

static bool is_dead(weft_object *reference) {
    return reference && !weft_alive(w, reference);
}

START_TEST(the_file_is_the_released_one_and_the_newest_format_holds_all_of_it) {
    save file = save_from_file(PATH);
    ck_assert_uint_eq(hash_bytes(file.bytes, file.size, 0), 9373098028158578085U);
    load();
    uint64_t hash = weft_hash(w);
    copy_by_saving(w, w, showcase_types, SHOWCASE_TYPE_COUNT);
    ck_assert_uint_eq(weft_hash(w), hash);
    free(file.bytes);
    finish();
}
END_TEST

START_TEST(the_clock_and_the_members_have_their_values) {
    load();
    dice generator = {1};
    dice_bits(&generator);
    ck_assert_uint_eq(weft_random(w), dice_bits(&generator));
    ck_assert_int_eq(weft_now(w), 40);
    ck_assert_uint_eq(weft_get_stats(w).objects, 42);
    ck_assert_uint_eq(weft_id(w, weft_spawn(w, NULL, NULL)), NEXT_ID);

    const sampler *s = weft_read(w, object(FULL)), *blank = weft_read(w, object(BLANK));
    assert_that(s->i8 == INT8_MIN && s->i16 == INT16_MAX && s->i32 == -70000 && s->i64 == INT64_MIN);
    assert_that(s->flag && s->u16 == UINT16_MAX && s->u32 == 4000000000 && s->u64 == UINT64_MAX);
    assert_that(s->f32 == 0.1F && s->f64[0] == 0.1 && s->f64[1] == 0 && signbit(s->f64[1]) &&
                s->f64[2] == INFINITY);
    assert_that(cpveql(s->vector, cpv(1.5, -2)) && memcmp(s->tag, "a\0\xff", 4) == 0);
    assert_that(s->friends[0] == object(BLANK) && s->friends[1] == object(FULL) && is_dead(s->friends[2]));
    assert_that(!s->friends[3] && blank->friends[0] == object(FULL) && !blank->texts[0] && blank->u64 == 0);
    ck_assert_str_eq(weft_string(s->texts[0]), "caf\xc3\xa9");
    ck_assert_uint_eq(weft_array_size(s->groups[0]), sizeof s->friends);
    ck_assert_mem_eq(weft_array_read(s->groups[0]), s->friends, sizeof s->friends);
    weft_object *const group[32] = {[30] = s->friends[2], object(BLANK)};
    for (int i = 1; i <= 2; i++) {
        ck_assert_str_eq(weft_string(s->texts[i]), "A long text, which a save holds once.");
        ck_assert_uint_eq(weft_array_size(s->groups[i]), sizeof group);
        ck_assert_mem_eq(weft_array_read(s->groups[i]), group, sizeof group);
    }
    finish();
}
END_TEST

START_TEST(mail_timers_and_watches_are_heard) {
    load();
    fixture_step(w, 20);
    const witness *sleeper = heard_by(SLEEPER);
    const int32_t counts[WEFT_GONE + 1] = {
        [WEFT_NO_EVENT] = 1, [WEFT_ARRIVED] = 1, [WEFT_INTERRUPTED] = 1, [WEFT_MESSAGE] = 1, [WEFT_GONE] = 1};
    ck_assert_mem_eq(sleeper->counts, counts, sizeof counts);
    assert_that(sleeper->code == -7 && sleeper->value == 0.5 && cpveql(sleeper->vector, cpv(3, -4)));
    assert_that(sleeper->other_id == SENDER && is_dead(sleeper->sender) &&
                sleeper->object == sleeper->sender);
    assert_that(heard_by(NEWCOMER)->counts[WEFT_STARTED] == 1 && heard_by(ALARM)->counts[WEFT_STARTED] == 1);
    assert_that(heard_by(ALARM)->counts[WEFT_TIMER] == 1 && heard_by(ALARM)->timer_tick == 50);
    weft_destroy(w, object(SLEEPER));
    fixture_step(w, 1);
    assert_that(heard_by(ALARM)->counts[WEFT_GONE] == 1 && heard_by(ALARM)->other_id == SLEEPER);
    finish();
}
END_TEST

START_TEST(shapes_and_trajectories_have_their_values_and_go_on) {
    load();
    weft_body_def scenery = body_of(SCENERY), ball = body_of(BALL);
    assert_that(scenery.kind == WEFT_STATIC && cpveql(scenery.position, cpv(-50, 0)) && scenery.angle == 0.5);
    ck_assert_int_eq(scenery.shape_count, 3);
    const weft_shape *s = scenery.shapes;
    assert_that(s[0].kind == WEFT_POLYGON && s[0].vertex_count == 3 && cpveql(s[0].vertices[1], cpv(2, 0)));
    assert_that(s[0].radius == 0.25 && s[0].friction == 0.5 && s[1].elasticity == 0.75);
    assert_that(s[1].kind == WEFT_SEGMENT && s[1].a.x == -9 && s[1].b.x == -5 &&
                cpveql(s[1].one_way, cpv(0, 1)));
    assert_that(s[2].kind == WEFT_CIRCLE && s[2].sensor && s[2].filter.group == 77);
    assert_that(s[2].filter.categories == 6 && s[2].filter.ignores == 0x80000000);
    assert_that(cpveql(ball.position, cpv(9.5, 10)) && cpveql(ball.velocity, cpv(4, 0)));
    assert_that(ball.kind == WEFT_LAZY && ball.on_bump == WEFT_BOUNCE && ball.mass == 3);
    assert_that(cpveql(body_of(WALKER).position, cpv(1.25, 20)) && body_of(WALKER).shape.radius == 0.5);

    fixture_step(w, 64);
    assert_vect_near(body_of(BALL).position, cpv(5.5, 10), 0.01);
    assert_that(cpveql(body_of(WALKER).position, cpv(2, 20)) && heard_by(WALKER)->counts[WEFT_ARRIVED] == 1);
    finish();
}
END_TEST

START_TEST(what_pushes_or_overlaps_goes_on_and_ends_once) {
    load();
    assert_that(cpveql(body_of(RIDER).velocity, cpv(2, 0)) && heard_by(HAUNTED)->counts[WEFT_ENTER] == 0);
    fixture_step(w, 64);
    assert_that(cpveql(body_of(LIFT).position, cpv(2, 30)) && cpveql(body_of(RIDER).velocity, cpvzero));
    assert_vect_near(body_of(RIDER).position, cpv(3, 30), 0.01);
    assert_that(cpveql(body_of(RAM).position, cpv(3.25, 40)) && heard_by(RAMMED)->counts[WEFT_BUMP] == 1);
    const uint64_t overlapped[][2] = {{VISITOR, WEFT_HOST_ID + 1}, {HAUNTED, GHOST}};
    for (size_t i = 0; i < COUNT_OF(overlapped); i++) {
        const witness *heard = heard_by(overlapped[i][0]);
        assert_that(heard->counts[WEFT_ENTER] == 1 && heard->counts[WEFT_LEAVE] == 1);
        ck_assert_uint_eq(heard->other_id, overlapped[i][1]);
    }
    finish();
}
END_TEST

START_TEST(rigid_bodies_have_their_values_and_go_on) {
    load();
    weft_body_def club = body_of(CLUB), top = body_of(STACK_TOP);
    assert_that(club.kind == WEFT_RIGID && club.mass == 2 && club.weightless && club.shape_count == 2);
    assert_that(club.linear_damping == 0.25 && club.angular_damping == 0.5);
    assert_that(club.angle == 0.53886822514979738 && club.spin == 0.73161562894664189);
    assert_that(cpveql(body_of(SLIDER).position, cpv(25.297851570159882, -99.500000015319785)));
    assert_that(weft_resting(w, object(STACK_BASE)) && !weft_resting(w, object(POKED)));
    size_t count;
    const weft_event *contacts = weft_contacts(w, &count);
    assert_that(count == 2 && contacts[1].kind == WEFT_BUMP && contacts[1].object == object(SUNK));
    assert_that(contacts[1].other_id == WEFT_HOST_ID && contacts[1].shape && contacts[1].time == 40 * DT);

    fixture_step(w, 1);
    assert_near(body_of(CLUB).velocity.y, 128 * DT / 2, 0.01);
    assert_near(body_of(POKED).velocity.y, 5 - 10 * DT, 0.01);
    fixture_step(w, 200);
    assert_vect_near(body_of(STACK_TOP).position, top.position, 0.01);
    assert_vect_near(body_of(SLIDER).position, cpv(20 + 10 * 10 / (2 * 0.5 * 10), -99.5), 0.2);
    assert_near(body_of(SUNK).position.y, -99.5, 0.02);
    weft_destroy(w, object(STACK_BASE));
    fixture_step(w, 64);
    assert_near(body_of(STACK_TOP).position.y, -99.5, 0.02);
    finish();
}
END_TEST

START_TEST(joints_have_their_values_and_go_on) {
    load();
    weft_joint_info j[WEFT_MOTOR_JOINT + 1];
    weft_object *joint = NULL;
    for (weft_joint_kind kind = WEFT_PIN_JOINT; kind <= WEFT_MOTOR_JOINT; kind++) {
        joint = weft_next_joint(w, joint);
        assert_ok(weft_get_joint(w, joint, &j[kind]));
        ck_assert_int_eq(j[kind].kind, kind);
    }
    weft_joint_def pin = j[WEFT_PIN_JOINT].def;
    assert_that(pin.a == object(HOOK) && pin.b == object(PENDULUM) && pin.collide &&
                pin.max_force == INFINITY);
    assert_that(j[WEFT_PIN_JOINT].rest == 1.75 && j[WEFT_PIN_JOINT].point_b.y == 0.25);
    assert_near(weft_joint_force(w, weft_next_joint(w, NULL)), 10, 1e-9);
    assert_that(!j[WEFT_SLIDE_JOINT].def.a && j[WEFT_SLIDE_JOINT].min == 1 && j[WEFT_SLIDE_JOINT].max == 2);
    assert_that(cpveql(j[WEFT_GROOVE_JOINT].point_a, cpv(126, 1)) &&
                cpveql(j[WEFT_GROOVE_JOINT].groove_end, cpv(138, -2)));
    assert_that(j[WEFT_SPRING_JOINT].rest == 1.5 && j[WEFT_SPRING_JOINT].stiffness == 20);
    assert_that(j[WEFT_ROTARY_SPRING_JOINT].rest == 0.25 && j[WEFT_ROTARY_SPRING_JOINT].damping == 0.125);
    assert_that(j[WEFT_ROTARY_LIMIT_JOINT].min == -0.5 && j[WEFT_ROTARY_LIMIT_JOINT].max == 1);
    assert_that(j[WEFT_RATCHET_JOINT].phase == 0.125 && j[WEFT_RATCHET_JOINT].step == 0.25);
    assert_that(j[WEFT_GEAR_JOINT].phase == 0.5 && j[WEFT_GEAR_JOINT].ratio == 2);
    assert_that(j[WEFT_MOTOR_JOINT].rate == -3 && j[WEFT_MOTOR_JOINT].def.max_force == 50);

    weft_set_spin(w, object(RATCHET_WHEEL), -1);
    fixture_step(w, 64);
    assert_that(body_of(RATCHET_WHEEL).angle > 0.6);
    assert_near(cpvdist(body_of(SWING).position, cpv(121, 0)), 1, 0.05);
    assert_near(body_of(MOTOR_WHEEL).spin, 3, 0.01);
    assert_vect_near(body_of(PENDULUM).position, cpv(100, 0), 0.01);
    finish();
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("saving version 1", the_file_is_the_released_one_and_the_newest_format_holds_all_of_it,
                    the_clock_and_the_members_have_their_values, mail_timers_and_watches_are_heard,
                    shapes_and_trajectories_have_their_values_and_go_on,
                    what_pushes_or_overlaps_goes_on_and_ends_once, rigid_bodies_have_their_values_and_go_on,
                    joints_have_their_values_and_go_on);
}
