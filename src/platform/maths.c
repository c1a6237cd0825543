#include "platform/maths.h"

#include "platform/f64x2.h"

_Static_assert(sizeof(0.1) == sizeof(double), "Weft must be compiled without -fsingle-precision-constant");
_Static_assert(sizeof(double_t) == sizeof(double), "Weft must be compiled without -mfpmath=387");

__extension__ typedef unsigned __int128 uint128;

/* Adding this rounds a number below 2^51 to an integer, which is then in the low bits of the sum. */
#define ROUNDER 0x1.8p52

/* Processors differ over the NaN that arithmetic makes, so every NaN returned is this one. */
#define NAN_BITS UINT64_C(0x7FF8000000000000)

enum { FRACTION_BITS = 52, EXPONENT_BIAS = 1023 };

/* The unrounded sum of a number and a much smaller one. */
typedef struct double_double {
    double high, low;
} double_double;

static uint64_t to_bits(double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

static double from_bits(uint64_t bits) {
    double number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

/* exponent is from -1022 to 1023. */
static double power_of_two(int exponent) {
    return from_bits((uint64_t)(exponent + EXPONENT_BIAS) << FRACTION_BITS);
}

/* The direction at quarters * pi/2 + rest, where |rest| is at most about pi/4. */
static inline cpVect direction_of_reduced(uint64_t quarters, double_double rest) {
    /* In powers of z = r^2: (cos r - 1 + z/2) / z^2, and (sin r - r) / r^3. */
    static const f64x2 SERIES[] = {
        {1.0 / 24, -1.0 / 6},
        {-1.0 / 720, 1.0 / 120},
        {1.0 / 40320, -1.0 / 5040},
        {-1.0 / 3628800, 1.0 / 362880},
        {1.0 / 479001600, -1.0 / 39916800},
        {-1.0 / 87178291200.0, 1.0 / 6227020800.0},
        {1.0 / 20922789888000.0, -1.0 / 1307674368000.0},
        {-1.0 / 6402373705728000.0, 1.0 / 355687428096000.0},
    };
    static const f64x2 QUARTER_TURNS[4][2] = {
        {{1, 1}, {0, 0}}, {{0, 0}, {-1, 1}}, {{-1, -1}, {0, 0}}, {{0, 0}, {1, -1}}};
    double r = rest.high, z = r * r, z2 = z * z;
    f64x2 series = ((SERIES[0] + SERIES[1] * z) + (SERIES[2] + SERIES[3] * z) * z2) +
                   ((SERIES[4] + SERIES[5] * z) + (SERIES[6] + SERIES[7] * z) * z2) * (z2 * z2);
    /* `lost` is what rounding took from `near`. rest.low counts through the derivatives. */
    double half_z = 0.5 * z, near = 1 - half_z, lost = (1 - near) - half_z;
    f64x2 small = {lost - r * rest.low, near * rest.low};
    f64x2 unit = (f64x2){near, r} + (series * (f64x2){z2, z * r} + small);
    const f64x2 *turn = QUARTER_TURNS[quarters & 3];
    return f64x2_vect(unit * turn[0] + f64x2_swapped(unit) * turn[1]);
}

/* The fractional part of angle / (2 pi), times 2^128, for a finite angle of at least 1/2. This is Payne and
 * Hanek's reduction: the bits of 1 / (2 pi) that would give only whole turns are skipped. */
static uint128 fraction_of_turn(double angle) {
    /* 1 / (2 pi). The binary point follows the first word. */
    static const uint64_t TURNS_PER_RADIAN[] = {
        0x0000000000000000, 0x28BE60DB9391054A, 0x7F09D5F47D4D3770, 0x36D8A5664F10E410, 0x7F9458EAF7AEF158,
        0x6DC91B8E909374B8, 0x01924BBA82746487, 0x3F877AC72C4A69CF, 0xBA208D7D4BAED121, 0x3A671C09AD17DF90,
        0x4E64758E60D4CE7D, 0x272117E2EF7E4A0E, 0xC7FE25FFF7816603, 0xFBCBC462D6829B47, 0xDB4D9FB3C9F2C26D,
        0xD3D18FD9A797FA8B, 0x5D49EEB1FAF97C5E, 0xCF41CE7DE294A4BA, 0x9AFED7EC47E35742, 0x1580CC11BF1EDAEA};
    uint64_t bits = to_bits(angle), one = UINT64_C(1) << FRACTION_BITS, significand = bits % one + one;
    uint64_t skipped = (bits >> FRACTION_BITS) + 64 - EXPONENT_BIAS - FRACTION_BITS;
    const uint64_t *words = &TURNS_PER_RADIAN[skipped / 64];
    uint128 products[3];
    for (int i = 0; i < 3; i++) {
        uint64_t window = words[i] << skipped % 64 | words[i + 1] >> 1 >> (63 - skipped % 64);
        products[i] = (uint128)window * significand;
    }
    return (products[0] << 64) + products[1] + (products[2] >> 64);
}

/* For a magnitude of at least 1/2. No double is within 2^-62 of a quarter turn's multiple, as a part of that
 * turn, so the high word of `rest` is never 0 and 64 good bits remain. */
__attribute__((noinline)) static cpVect direction_by_long_reduction(double angle) {
    static const uint64_t QUARTER_PI = 0xC90FDAA22168C235; /* Times 2^64. */
    if (!isfinite(angle))
        return cpv(from_bits(NAN_BITS), from_bits(NAN_BITS));
    uint128 turn = fraction_of_turn(fabs(angle)), rest = turn << 2;
    uint64_t round_up = (uint64_t)(rest >> 127), quarters = (uint64_t)(turn >> 126) + round_up;
    rest ^= -(uint128)round_up;
    int zeros = __builtin_clzll((uint64_t)(rest >> 64));
    uint64_t radians = (uint64_t)((rest << zeros >> 64) * QUARTER_PI >> 65);
    double scale = from_bits(to_bits(power_of_two(-62 - zeros)) | round_up << 63);
    double high = (double)(int64_t)(radians & ~UINT64_C(1023)), low = (double)(int64_t)(radians & 1023);
    cpVect unit = direction_of_reduced(quarters, (double_double){high * scale, low * scale});
    return cpv(unit.x, unit.y * copysign(1, angle));
}

/* Cody and Waite's reduction. HALF_PI.high has 33 bits, so its product with a count below 2^20 is exact. The
 * rest is then wrong by about 2^-86 of the angle, which is too much only if nearly all of the angle cancels.
 */
cpVect maths_direction(cpFloat angle) {
    static const double_double HALF_PI = {0x1.921fb544p+0, 0x1.0b4611a626331p-34};
    double size = fabs(angle);
    if (size < 0x1p-27)
        return cpv(1, angle);
    if (size < 0.75)
        return direction_of_reduced(0, (double_double){angle, 0});
    double rounded = angle * 0x1.45f306dc9c883p-1 /* 2 / pi */ + ROUNDER, quarters = rounded - ROUNDER;
    double most = angle - quarters * HALF_PI.high, excess = quarters * HALF_PI.low, rest = most - excess;
    if (size < 0x1p20 && fabs(rest) > size * 0x1p-28)
        return direction_of_reduced(to_bits(rounded), (double_double){rest, (most - rest) - excess});
    return direction_by_long_reduction(angle);
}

/* With t the lesser magnitude over the greater, and c the sixteenth below it,
 * atan t = atan c + atan((t - c) / (1 + t c)). */
cpFloat maths_atan2(cpFloat y, cpFloat x) {
    /* Every `high` in these two tables is a multiple of 2^-50, so their sums are exact. */
    static const double_double ATAN_OF_SIXTEENTHS[] = {
        {0, 0},
        {0x1.ff55bb72cfep-5, -0x1.639269b0da47ep-53},
        {0x1.fd5ba9aac2f8p-4, -0x1.239a6ed0cec18p-52},
        {0x1.7b97b4bce5bp-3, 0x1.1347b0b4f881dp-54},
        {0x1.f5b75f92c80ep-3, -0x1.4ea9238610a08p-54},
        {0x1.362773707ebdp-2, -0x1.0cb1d2a25b397p-52},
        {0x1.6f61941e4defp-2, 0x1.1ce2a8c848b74p-55},
        {0x1.a64eec3cc24p-2, -0x1.a49bd836a17p-53},
        {0x1.dac670561bb5p-2, -0x1.2ea406ee84d0fp-55},
        {0x1.0657e94db30dp-1, -0x1.d5b495f6349e6p-56},
        {0x1.1e00babdefebp-1, 0x1.f9b5c835e1666p-52},
        {0x1.345f01cce37b8p-1, 0x1.a204226f8e22p-52},
        {0x1.4978fa3269eep-1, 0x1.2483350fe548bp-53},
        {0x1.5d58987169b18p-1, 0x1.0028e4bc5e7cap-57},
        {0x1.700a7c578463p-1, 0x1.e73cb2da55211p-52},
        {0x1.819d0b7158a5p-1, -0x1.9bf76229d3b91p-52},
        {0x1.921fb54442d18p-1, 0x1.1a62633145c07p-55},
    };
    static const struct {
        double_double axis;
        double sign;
    } OCTANTS[2][2] = {
        {{{0, 0}, 1}, {{0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54}, -1}},
        {{{0x1.921fb54442d18p+1, 0x1.1a62633145c07p-53}, -1},
         {{0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54}, 1}},
    };
    if (isunordered(x, y))
        return from_bits(NAN_BITS);
    double across = fabs(x), up = fabs(y);
    double t = (across < up ? across : up) / (across > up ? across : up);
    if (isnan(t)) /* Two zeros, or two infinities. */
        t = up == 0 ? 0 : 1;
    int sixteenths = (int)(t * 16);
    double c = sixteenths * (1.0 / 16), u = (t - c) / (1 + t * c), z = u * u, z2 = z * z;
    double series = (-1.0 / 3 + z * (1.0 / 5)) + z2 * (-1.0 / 7 + z * (1.0 / 9)) +
                    (z2 * z2) * (-1.0 / 11 + z * (1.0 / 13));
    uint64_t left = to_bits(x) >> 63, steep = up > across;
    double_double known = ATAN_OF_SIXTEENTHS[sixteenths], axis = OCTANTS[left][steep].axis;
    double sign = OCTANTS[left][steep].sign;
    double low = sign * u + ((axis.low + sign * known.low) + sign * u * z * series);
    return copysign((axis.high + sign * known.high) + low, y);
}

/* With x = n ln(2) / 32 + r, e^x = 2^(n / 32) e^r. */
cpFloat maths_exp(cpFloat x) {
    /* 2^(i / 32). */
    static const double POWERS[] = {0x1p+0,
                                    0x1.059b0d3158574p+0,
                                    0x1.0b5586cf9890fp+0,
                                    0x1.11301d0125b51p+0,
                                    0x1.172b83c7d517bp+0,
                                    0x1.1d4873168b9aap+0,
                                    0x1.2387a6e756238p+0,
                                    0x1.29e9df51fdee1p+0,
                                    0x1.306fe0a31b715p+0,
                                    0x1.371a7373aa9cbp+0,
                                    0x1.3dea64c123422p+0,
                                    0x1.44e086061892dp+0,
                                    0x1.4bfdad5362a27p+0,
                                    0x1.5342b569d4f82p+0,
                                    0x1.5ab07dd485429p+0,
                                    0x1.6247eb03a5585p+0,
                                    0x1.6a09e667f3bcdp+0,
                                    0x1.71f75e8ec5f74p+0,
                                    0x1.7a11473eb0187p+0,
                                    0x1.82589994cce13p+0,
                                    0x1.8ace5422aa0dbp+0,
                                    0x1.93737b0cdc5e5p+0,
                                    0x1.9c49182a3f09p+0,
                                    0x1.a5503b23e255dp+0,
                                    0x1.ae89f995ad3adp+0,
                                    0x1.b7f76f2fb5e47p+0,
                                    0x1.c199bdd85529cp+0,
                                    0x1.cb720dcef9069p+0,
                                    0x1.d5818dcfba487p+0,
                                    0x1.dfc97337b9b5fp+0,
                                    0x1.ea4afa2a490dap+0,
                                    0x1.f50765b6e454p+0};
    /* ln(2) / 32. `high` has 37 bits, so its product with n is exact. */
    static const double_double STEP = {0x1.62e42fefap-6, 0x1.cf79abc9e3b3ap-45};
    if (!(fabs(x) < 750))
        return isnan(x) ? from_bits(NAN_BITS) : x > 0 ? (double)INFINITY : 0;
    double rounded = x * 0x1.71547652b82fep+5 /* 32 / ln(2) */ + ROUNDER, n = rounded - ROUNDER;
    double r = (x - n * STEP.high) - n * STEP.low, z = r * r;
    double series =
        (r + z * (1.0 / 2 + r * (1.0 / 6))) + (z * z) * ((1.0 / 24 + r * (1.0 / 120)) + z * (1.0 / 720));
    uint64_t steps = to_bits(rounded);
    double power = POWERS[steps % 32], unscaled = power + power * series;
    if (fabs(x) < 700)
        return from_bits(to_bits(unscaled) + (steps / 32 << FRACTION_BITS));
    /* The result may overflow or be subnormal, and its power of two may not fit one double. */
    int exponent = ((int)n - (int)(steps % 32)) / 32;
    return unscaled * power_of_two(exponent / 2) * power_of_two(exponent - exponent / 2);
}
