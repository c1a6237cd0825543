/* What a table says of its record. incomplete.cmake tests that no member can be left out of one. */
#include "suite.h"
#include "support/actors.h"

#include "schema/values.h"

#include <math.h>

typedef enum colour { RED = 1, GREEN } colour;

typedef struct lamp {
    double power;
    float heat;
    struct {
        float x, y;
    } aim;
    colour colour;
    int8_t tilt;
    uint16_t hours;
    bool lit;
    double life, offset;
    uint64_t serial;
    int glow;
} lamp;

#define LAMP_MEMBERS(M)                                                            \
    M(NUMBER, power, 1, RANGE_SIZE, .initial = 60)                                 \
    M(NUMBER, heat, 2, RANGE_OF(-1, 2), .initial = 0.1)                            \
    M(VECTOR, aim, 1, RANGE_WITHIN(1))                                             \
    M(UNSIGNED, colour, 1, RANGE_ENUM(colour, RED, GREEN), .initial_integer = RED) \
    M(SIGNED, tilt, 1, RANGE_OF(-90, 90), .initial_integer = -5)                   \
    M(UNSIGNED, hours, 1, RANGE_OF(0, 40000))                                      \
    M(BOOL, lit, 2, .tags = 4)                                                     \
    M(NUMBER, life, 1, RANGE_OF(0, INFINITY))                                      \
    M(NUMBER, offset, 1, RANGE_FINITE)                                             \
    M(UNSIGNED, serial, 1, RANGE_ANY)                                              \
    M(CACHE, glow)
SCHEMA(lamp, LAMP_MEMBERS)

static const lamp busy = {1e12, -1, {1, -1}, GREEN, -90, 40000, true, INFINITY, -DBL_MAX, UINT64_MAX, 7};

START_TEST(a_table_has_the_names_and_versions_of_the_fields) {
    const schema *s = lamp_schema();
    ck_assert_str_eq(s->name, "lamp");
    ck_assert_uint_eq(s->count, 10);
    ck_assert_str_eq(s->fields[1].name, "heat");
    ck_assert_str_eq(s->fields[6].name, "lit");
    assert_that(s->fields[0].since == 1 && s->fields[1].since == 2 && s->fields[6].tags == 4);
}
END_TEST

START_TEST(a_reset_gives_the_defaults_and_a_copy_takes_only_fields) {
    lamp l = busy;
    schema_reset(lamp_schema(), &l);
    assert_that(l.power == 60 && l.heat == 0.1F && l.aim.x == 0 && l.aim.y == 0 && l.colour == RED);
    assert_that(l.tilt == -5 && !l.hours && !l.lit && l.life == 0 && l.offset == 0 && !l.serial);
    assert_that(l.glow == 7);
    l.glow = 3;
    SCHEMA_COPY(LAMP_MEMBERS, &l, &busy);
    assert_that(l.power == 1e12 && l.heat == -1 && l.aim.x == 1 && l.aim.y == -1 && l.colour == GREEN);
    assert_that(l.tilt == -90 && l.hours == 40000 && l.lit && l.serial == UINT64_MAX && l.glow == 3);
}
END_TEST

static void assert_lamp_refused(const lamp *l, const char *message) {
    ck_assert_int_eq(schema_check(lamp_schema(), l), WEFT_ERR_ARGUMENT);
    ck_assert_str_eq(weft_last_error(), message);
}

#define REFUSED(member, value, message)   \
    do {                                  \
        lamp l = busy;                    \
        l.member = (value);               \
        assert_lamp_refused(&l, message); \
    } while (0)

START_TEST(the_ends_of_a_range_pass_and_what_lies_beyond_is_named) {
    assert_ok(schema_check(lamp_schema(), &busy));
    REFUSED(power, -1, "power is -1; it must be 0 or more");
    REFUSED(power, 2e12, "power is 2e+12; it must be finite, and at most 1e+12 in size");
    REFUSED(power, NAN, "power is nan; it must be finite, and at most 1e+12 in size");
    REFUSED(heat, 2.5F, "heat is 2.5; it must be from -1 to 2");
    REFUSED(aim.x, NAN, "aim is (nan, -1); it must be finite, and at most 1 in size");
    REFUSED(aim.y, -1.5F, "aim is (1, -1.5); it must be finite, and at most 1 in size");
    REFUSED(colour, (colour)0, "colour is 0, which is no colour");
    REFUSED(colour, (colour)-1, "colour is -1, which is no colour");
    REFUSED(tilt, -91, "tilt is -91; it must be from -90 to 90");
    REFUSED(hours, 40001, "hours is 40001; it must be from 0 to 40000");
    REFUSED(life, NAN, "life is nan; it must be 0 or more");
    REFUSED(offset, INFINITY, "offset is inf; it must be finite");
}
END_TEST

START_TEST(every_bit_of_a_field_makes_a_difference_and_no_other_bit_does) {
    /* clang-format off */
#define SPAN(member) {#member, offsetof(lamp, member), sizeof busy.member}
    /* clang-format on */
    const struct {
        const char *name;
        size_t offset, size;
    } spans[] = {SPAN(power), SPAN(heat), SPAN(aim),  SPAN(colour), SPAN(tilt),
                 SPAN(hours), SPAN(lit),  SPAN(life), SPAN(offset), SPAN(serial)};
    for (size_t bit = 0; bit < 8 * sizeof(lamp); bit++) {
        const char *expected = "none";
        for (size_t i = 0; i < COUNT_OF(spans); i++)
            if (bit / 8 >= spans[i].offset && bit / 8 < spans[i].offset + spans[i].size)
                expected = spans[i].name;
        unsigned char changed[sizeof(lamp)];
        memcpy(changed, &busy, sizeof busy);
        changed[bit / 8] ^= (unsigned char)(1U << bit % 8);
        const schema_field *found = schema_difference(lamp_schema(), &busy, changed);
        assert_that(strcmp(found ? found->name : "none", expected) == 0);
    }
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("schema", a_table_has_the_names_and_versions_of_the_fields,
                    a_reset_gives_the_defaults_and_a_copy_takes_only_fields,
                    the_ends_of_a_range_pass_and_what_lies_beyond_is_named,
                    every_bit_of_a_field_makes_a_difference_and_no_other_bit_does);
}
