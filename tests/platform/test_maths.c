/* The references are the C library's long double functions, which have at least 11 more bits. */
#include "platform/float_mode.h"
#include "suite.h"
#include "support/dice.h"

#include <fenv.h>
#include <float.h>
#include <string.h>

#ifdef _WIN32 /* mingw-w64's own two are the x87's, which knows only 66 bits of pi. */
#include <quadmath.h>
#define cosl(angle) ((long double)cosq(angle))
#define sinl(angle) ((long double)sinq(angle))
#endif

_Static_assert(LDBL_MANT_DIG >= 64, "the references need more bits than a double has");

enum { SAMPLES = 100000, MOST_QUARTERS = 670000 /* Just past 2^20 radians. */ };

static const long double HALF_PI = 1.57079632679489661923132169163975144L;

static uint64_t bits_of(double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

/* Either sign, with an exponent from least to most. */
static double any_size(dice *d, int least, int most) {
    double significand = (double)(dice_bits(d) >> 12 | UINT64_C(1) << 52);
    double size = ldexp(significand, least + dice_below(d, most - least + 1) - 52);
    return dice_one_in(d, 2) ? size : -size;
}

static double ulps_from(double got, long double truth) {
    if (got == (double)truth)
        return 0;
    int exponent = fabsl(truth) < DBL_MIN ? DBL_MIN_EXP - 1 : ilogbl(truth);
    return (double)ldexpl(fabsl(got - truth), 52 - exponent);
}

/* Check's assertions write to a pipe even when they hold, which is too slow here. */
static void expect_within(double ulps, const char *name, double a, double b, double got, long double truth) {
    if (!(ulps_from(got, truth) <= ulps))
        ck_abort_msg("%s of %a, %a is %a: %g ulp from %La", name, a, b, got, ulps_from(got, truth), truth);
}

static void check_angle(double angle) {
    cpVect unit = weft_direction(angle);
    expect_within(1, "cos", angle, 0, unit.x, cosl(angle));
    expect_within(1, "sin", angle, 0, unit.y, sinl(angle));
    if (unit.x != weft_cos(angle) || unit.y != weft_sin(angle))
        ck_abort_msg("the direction at %a is not its cosine and sine", angle);
}

static void check_atan2(double y, double x) {
    expect_within(2, "atan2", y, x, weft_atan2(y, x), atan2l(y, x));
}

static void check_exp(double x) {
    expect_within(1.5, "exp", x, 0, weft_exp(x), expl(x));
}

START_TEST(sine_and_cosine_are_accurate_at_any_size) {
    dice d = {1};
    for (int i = 0; i < SAMPLES; i++) {
        check_angle(dice_between(&d, -7, 7));
        check_angle(dice_between(&d, -1.1e6, 1.1e6));
        check_angle(any_size(&d, -30, 90));
        check_angle(any_size(&d, -1074, 1023));
    }
    check_angle(DBL_MAX);
    check_angle(-DBL_MAX);
}
END_TEST

START_TEST(sine_and_cosine_are_accurate_near_quarter_turns) {
    dice d = {2};
    for (int quarters = 1; quarters < MOST_QUARTERS; quarters++)
        check_angle((double)(quarters * HALF_PI));
    for (int i = 0; i < SAMPLES; i++) {
        int eighths = dice_below(&d, 2 << dice_below(&d, 21));
        check_angle((double)(eighths * HALF_PI / 2) * (1 + any_size(&d, -53, -20)));
    }
    /* Of all doubles, this is the nearest to a multiple of pi/2. */
    check_angle(ldexp(6381956970095103, 797));
}
END_TEST

START_TEST(atan2_is_accurate_in_every_octant) {
    dice d = {3};
    for (int i = 0; i < SAMPLES; i++) {
        cpVect point = dice_point(&d, 10);
        check_atan2(point.y, point.x);
        check_atan2(point.x * dice_between(&d, 0, 0.25), point.x);
        double near_sixteenth = point.x * dice_below(&d, 17) / 16 * (1 + any_size(&d, -53, -5));
        check_atan2(near_sixteenth, point.x);
        check_atan2(point.x, -near_sixteenth);
        double y = any_size(&d, -1074, 1023);
        check_atan2(y, any_size(&d, -1074, 1023));
    }
}
END_TEST

START_TEST(exp_is_accurate_from_underflow_to_overflow) {
    dice d = {4};
    for (int i = 0; i < SAMPLES; i++) {
        check_exp(dice_between(&d, -760, 760));
        check_exp(dice_between(&d, -746, -699));
        check_exp(dice_between(&d, 709.7, 709.8));
        check_exp(any_size(&d, -60, 12));
    }
}
END_TEST

static void expect_same(double got, double wanted) {
    ck_assert_uint_eq(bits_of(got), isnan(wanted) ? UINT64_C(0x7FF8000000000000) : bits_of(wanted));
}

START_TEST(zeros_infinities_and_nan_give_what_c_specifies) {
    static const double SPECIAL[] = {0.0, -0.0, INFINITY, -INFINITY, NAN, -NAN, DBL_TRUE_MIN, -DBL_TRUE_MIN};
    for (size_t i = 0; i < sizeof SPECIAL / sizeof *SPECIAL; i++) {
        double x = SPECIAL[i];
        expect_same(weft_sin(x), (double)sinl(x));
        expect_same(weft_cos(x), (double)cosl(x));
        expect_same(weft_exp(x), (double)expl(x));
        for (size_t j = 0; j < sizeof SPECIAL / sizeof *SPECIAL; j++)
            expect_same(weft_atan2(SPECIAL[j], x), (double)atan2l(SPECIAL[j], x));
        for (int other = -1; other <= 1; other += 2) {
            expect_same(weft_atan2(other, x), (double)atan2l(other, x));
            expect_same(weft_atan2(x, other), (double)atan2l(x, other));
        }
    }
}
END_TEST

/* The arguments are put together from bits, so that they do not depend on the mode. */
static double argument(dice *d) {
    uint64_t exponent = (uint64_t)(dice_one_in(d, 4) ? dice_below(d, 2048) : 1015 + dice_below(d, 32));
    uint64_t bits = (dice_bits(d) & ~(UINT64_C(2047) << 52)) | exponent << 52;
    double number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

static uint64_t digest(void) {
    dice d = {5};
    uint64_t sum = 0;
    for (int i = 0; i < SAMPLES; i++) {
        double a = argument(&d), b = argument(&d);
        cpVect unit = weft_direction(b);
        double results[] = {weft_sin(a), weft_cos(a), unit.x, unit.y, weft_atan2(a, b), weft_exp(a)};
        for (size_t j = 0; j < sizeof results / sizeof *results; j++)
            sum = dice_bits(&(dice){sum ^ bits_of(results[j])});
    }
    return sum;
}

/* Games' replays hold these bits, so the digest must never change. */
START_TEST(the_bits_are_pinned_in_every_rounding_mode) {
    static const int ROUNDINGS[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    ck_assert_int_eq(fesetround(ROUNDINGS[_i]), 0);
    uint64_t found = digest();
    int rounding_after = fegetround();
    float_mode_set_default();
    ck_assert_uint_eq(found, UINT64_C(0x38F831166BEF53D9));
    ck_assert_int_eq(rounding_after, ROUNDINGS[_i]);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("maths");
    TCase *tests = tcase_create("maths");
    tcase_add_test(tests, sine_and_cosine_are_accurate_at_any_size);
    tcase_add_test(tests, sine_and_cosine_are_accurate_near_quarter_turns);
    tcase_add_test(tests, atan2_is_accurate_in_every_octant);
    tcase_add_test(tests, exp_is_accurate_from_underflow_to_overflow);
    tcase_add_test(tests, zeros_infinities_and_nan_give_what_c_specifies);
    tcase_add_loop_test(tests, the_bits_are_pinned_in_every_rounding_mode, 0, 4);
    suite_add_tcase(suite, tests);
    return suite;
}
