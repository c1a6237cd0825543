/* Whatever floating-point mode the host has set, Weft gives the bits of the default one, and leaves the
 * host's. */
#include "suite.h"

#include "platform/float_mode.h"
#include "support/actors.h"
#include "support/caller.h"

#include <fenv.h>
#include <float.h>
#include <stdlib.h>
#include <string.h>

typedef enum host_mode {
    UPWARD,
    DOWNWARD,
    TOWARD_ZERO,
    FLUSH_RESULTS,
    FLUSH_OPERANDS,
    TRAPS,
    HOST_MODES,
    USUAL
} host_mode;

enum { BODIES = 300, RAYS = 100, TICKS = 30, MOST_ANSWERS = 40000 };

/* A processor that lacks a mode stays in the default one. */
static void set_mode(host_mode mode) {
    static const int roundings[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    fesetenv(FE_DFL_ENV);
#ifdef _WIN32 /* There that resets only the x87. */
    float_mode_set_default();
#endif
    if (mode <= TOWARD_ZERO) {
        fesetround(roundings[mode]);
    } else if (mode == TRAPS) {
#if defined(__x86_64__) && !defined(__GLIBC__) /* Only glibc has feenableexcept. */
        float_mode_set(FLOAT_MODE_DEFAULT & ~((float_mode)0x3D << 32 | 0x3D << 7));
#else
        feenableexcept(FE_ALL_EXCEPT);
#endif
    } else if (mode != USUAL) {
#if defined(__x86_64__)
        float_mode_set(FLOAT_MODE_DEFAULT | (mode == FLUSH_RESULTS ? 0x8000 : 0x40));
#elif defined(__aarch64__)
        float_mode_set(1 << 24);
#endif
    }
}

/* By arithmetic: it rounds to the nearest, keeps subnormal numbers, and does not trap. */
static bool computes_as_usual(void) {
    volatile double one = 1, tiny = 0x1p-60, least = DBL_MIN, zero = 0;
    volatile double half = least / 2;
    volatile long double third = one / 3.0L;
    return one + tiny == 1 && one - tiny == 1 && half * 2 == least && one / zero > DBL_MAX && third > 0 &&
           fegetround() == FE_TONEAREST;
}

static host_mode hosts_mode = USUAL;
static float_mode hosts_bits;

static void enter_hosts_mode(void) {
    set_mode(hosts_mode);
    hosts_bits = float_mode_get();
}

static void leave_hosts_mode(source_line at) {
    float_mode left = float_mode_get();
    set_mode(USUAL);
    check_true(at, !memcmp(&left, &hosts_bits, sizeof left), "the host has its own mode back");
}

/* The test's own arithmetic must stay outside, so the arguments are constants or are in memory. */
#define AS_HOST(...)            \
    do {                        \
        enter_hosts_mode();     \
        __VA_ARGS__;            \
        leave_hosts_mode(HERE); \
    } while (0)

typedef struct transcript {
    size_t count;
    uint64_t digests[MOST_ANSWERS];
    int lines[MOST_ANSWERS];
} transcript;

static transcript *answers;
static caller digest;

static void record(int line) {
    assert_that(answers->count < MOST_ANSWERS);
    answers->lines[answers->count] = line;
    answers->digests[answers->count++] = digest.digest;
}

/* Calls as the host, and adds the answer to the transcript. */
#define ASK(type, absorber, ...)       \
    do {                               \
        type answer;                   \
        AS_HOST(answer = __VA_ARGS__); \
        absorber(&digest, answer);     \
        record(__LINE__);              \
    } while (0)

static void check_and_spoil(void *data) {
    *(int64_t *)data += computes_as_usual();
    set_mode(UPWARD);
}

SCRIPT(wanderer) {
    for (;;) {
        int64_t good = computes_as_usual();
        assert_ok(weft_run_job(w, check_and_spoil, &good, sizeof good));
        assert_that(good == 2 && computes_as_usual());
        weft_hit hit = weft_raycast(w, (weft_ray){me->place, {0.1, -7}});
        me->place.x += hit.alpha / 3;
        weft_yield(w);
    }
}

SCRIPT(eccentric) {
    set_mode(DOWNWARD);
    for (;;) {
        weft_raycast(w, (weft_ray){{0.3, 50}, {0.1, -7}});
        assert_that(fegetround() == FE_DOWNWARD);
        weft_yield(w);
    }
}

THINK(spoiler) {
    int64_t good = computes_as_usual();
    assert_ok(weft_run_job(w, check_and_spoil, &good, sizeof good));
    assert_that(good == 2 && computes_as_usual());
    set_mode(TOWARD_ZERO);
    return 1;
}

static weft_object *bodies[BODIES];

/* Even ones are rigid. The spin of those that fly apart from the rest dies away through the subnormal
 * numbers. */
static void populate(weft_world *w, dice *d) {
    static const weft_body_def ground = {
        .kind = WEFT_STATIC, .angle = 0.01, .shape = {WEFT_SEGMENT, {-90, -1}, {90, -1}, 0.3}};
    AS_HOST(fixture_body(w, ground));
    for (int i = 0; i < BODIES; i++) {
        static weft_body_def def;
        def =
            (weft_body_def){.position = {i % 30 * 1.1, i * 0.037}, .angle = i / 7.0, .on_bump = WEFT_BOUNCE};
        def.shape = i % 3 ? weft_circle(0.3) : weft_box(0.7, 0.3);
        def.velocity = dice_point(d, 3);
        def.kind = i % 2 ? WEFT_LAZY : WEFT_RIGID;
        if (i % 10 == 0) {
            def.position.y += 100;
            def.spin = 1e-300;
            def.angular_damping = 300;
        }
        AS_HOST(bodies[i] = fixture_body(w, def));
    }
    for (int i = 0; i < 20; i++)
        spawn_actor(w, i == 3 ? &eccentric : i % 5 ? &wanderer : &spoiler, (actor){.place = {i * 1.3, 20}});
    AS_HOST(weft_pin_joint(w, (weft_joint_def){bodies[2], bodies[4]}, cpv(0.1, 0.2), cpvzero));
    AS_HOST(weft_pivot_joint(w, (weft_joint_def){bodies[6], bodies[8]}, cpv(7.7, 0.3)));
    AS_HOST(weft_ratchet_joint(w, (weft_joint_def){bodies[12], bodies[14]}, 0.1, 0.3));
}

static void edit(weft_world *w, dice *d) {
    static cpVect v;
    v = dice_point(d, 3);
    weft_object *crate = bodies[2 + 10 * dice_below(d, BODIES / 10)];
    weft_object *mover = bodies[1 + 2 * dice_below(d, BODIES / 2)];
    AS_HOST(weft_apply_impulse(w, crate, v, cpv(9.1, 0.7)));
    AS_HOST(weft_apply_force(w, crate, v, cpv(3.3, 0.1)));
    AS_HOST(weft_set_spin(w, crate, v.x));
    AS_HOST(weft_move_to(w, mover, v, 0.7));
    AS_HOST(weft_set_velocity(w, bodies[3], v));
    AS_HOST(weft_teleport(w, bodies[16], v, 0.3));
    AS_HOST(weft_send(w, weft_find(w, BODIES + 2), (weft_message){.value = 1e-310}));
    ASK(cpFloat, absorb_number, weft_random_range(w, 0.1, 0.7));
    ASK(cpVect, absorb_vect, weft_position(w, mover));
    ASK(cpVect, absorb_vect, weft_velocity(w, crate));
    ASK(cpVect, absorb_vect, weft_center_of_mass(w, crate));
    ASK(cpVect, absorb_vect, weft_blended_pose(w, crate, 0.3).position);
    ASK(cpVect, absorb_vect, weft_box(5e-324, 3e-310).b);
    ASK(cpFloat, absorb_number, weft_joint_force(w, weft_next_joint(w, NULL)));
}

static void record_hits(const weft_hit *hits, size_t count, int line) {
    for (size_t i = 0; i < count; i++)
        absorb_hit(&digest, hits[i]);
    record(line);
}

static void query(weft_world *w, dice *d) {
    static weft_ray rays[RAYS];
    static weft_hit hits[RAYS];
    static const weft_shape ball = {WEFT_CIRCLE, .radius = 1.7};
    for (int i = 0; i < RAYS; i++)
        rays[i] = (weft_ray){dice_point(d, 30), {i * 0.3, -5}, i % 2 * 0.1};
    ASK(weft_hit, absorb_hit, weft_raycast(w, rays[0]));
    ASK(bool, absorb, weft_raycast_any(w, rays[1]));
    ASK(weft_hit, absorb_hit, weft_shapecast(w, ball, 0.3, rays[2]));
    ASK(weft_hit, absorb_hit, weft_nearest(w, rays[3].from, INFINITY, (weft_scope){0}));
    AS_HOST(weft_raycast_many(w, rays, hits, RAYS));
    record_hits(hits, RAYS, __LINE__);
    AS_HOST(weft_finish(w, weft_submit(w, rays, hits, RAYS)));
    record_hits(hits, RAYS, __LINE__);
    size_t count;
    AS_HOST(count = weft_raycast_all(w, rays[4], hits, RAYS));
    record_hits(hits, count, __LINE__);
    AS_HOST(count = weft_overlap(w, ball, cpv(9.3, 1.1), 0, (weft_scope){0}, hits, RAYS));
    record_hits(hits, count, __LINE__);
}

static void save_and_load(weft_world *w) {
    static const weft_type *const types[] = {&wanderer, &eccentric, &spoiler};
    size_t size;
    AS_HOST(size = weft_save_bytes(w, NULL, 0));
    unsigned char *bytes = malloc(size);
    AS_HOST(weft_save_bytes(w, bytes, size));
    for (size_t i = 0; i < size; i++)
        absorb(&digest, bytes[i]);
    record(__LINE__);
    AS_HOST(assert_ok(weft_load_bytes(w, bytes, size, types, COUNT_OF(types))));
    free(bytes);
}

static void play(transcript *t, host_mode mode, int workers) {
    static const weft_world_def def = {.gravity = {0, -9.8}, .units_per_meter = 1.1, .history = 2};
    dice d = {5};
    weft_world *w;
    answers = t;
    answers->count = 0;
    hosts_mode = mode;
    AS_HOST(w = fixture_open(def));
    AS_HOST(weft_set_workers(w, workers));
    digest = (caller){w};
    populate(w, &d);
    for (int tick = 0; tick < TICKS; tick++) {
        if (tick < TICKS - 5) {
            edit(w, &d);
            query(w, &d);
        } else if (tick == TICKS - 5) {
            save_and_load(w);
        }
        if (tick % 7 == 6)
            AS_HOST(weft_promote(w, weft_past(w, 1)));
        AS_HOST(fixture_step(w, 1));
        ASK(uint64_t, absorb, weft_hash(w));
    }
    fixture_close(w);
}

START_TEST(every_answer_is_that_of_the_default_mode) {
    static transcript usual, other;
    play(&usual, USUAL, WEFT_NO_WORKERS);
    play(&other, (host_mode)(_i / 2), _i % 2 ? 2 : WEFT_NO_WORKERS);
    ck_assert_uint_eq(other.count, usual.count);
    for (size_t i = 0; i < usual.count; i++)
        if (other.digests[i] != usual.digests[i])
            ck_abort_msg("answer %zu, of line %d, differs", i, usual.lines[i]);
}
END_TEST

START_TEST(the_hosts_job_runs_in_the_default_mode_and_cannot_change_the_hosts) {
    weft_world *w = fixture_open((weft_world_def){0});
    int64_t good = 0;
    hosts_mode = _i < HOST_MODES ? (host_mode)_i : USUAL;
    AS_HOST(weft_run_job(w, check_and_spoil, &good, sizeof good));
    ck_assert_int_eq(good, 1);
    fixture_close(w);
}
END_TEST

START_TEST(a_refused_call_gives_the_mode_back) {
    weft_world *w = fixture_open((weft_world_def){0});
    hosts_mode = (host_mode)_i;
    AS_HOST(weft_raycast(w, (weft_ray){.radius = NAN}));
    assert_refused(w, WEFT_ERR_ARGUMENT, "radius");
    AS_HOST(weft_random_range(w, 2e-310, 1e-310));
    assert_refused(w, WEFT_ERR_ARGUMENT, "low");
    fixture_close(w);
}
END_TEST

START_TEST(the_hosts_exception_flags_stay_raised) {
    weft_world *w = fixture_open((weft_world_def){0});
    volatile double zero = 0;
    set_mode(UPWARD);
    zero = 1 / zero;
    fixture_step(w, 1);
    ck_assert(fetestexcept(FE_DIVBYZERO) && zero > 0);
    set_mode(USUAL);
    fixture_close(w);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("float_mode");
    tcase_add_loop_test(tests, every_answer_is_that_of_the_default_mode, 0, 2 * HOST_MODES);
    tcase_add_loop_test(tests, the_hosts_job_runs_in_the_default_mode_and_cannot_change_the_hosts, 0,
                        HOST_MODES + 1);
    tcase_add_loop_test(tests, a_refused_call_gives_the_mode_back, 0, HOST_MODES);
    tcase_add_test(tests, the_hosts_exception_flags_stay_raised);
    Suite *suite = suite_create("float_mode");
    suite_add_tcase(suite, tests);
    return suite;
}
