/* Saves that are damaged, by accident or by design. */
#include "suite.h"
#include "support/actors.h"

#include "saving/framing.h"
#include "saving/records.h"
#include "support/forgery.h"
#include "support/showcase.h"

#include <stdlib.h>

static weft_world *open_target(void) {
    weft_world *w = fixture_open((weft_world_def){.dt = 1});
    weft_spawn(w, &inert, NULL);
    return w;
}

START_TEST(every_flipped_bit_and_every_cut_is_noticed) {
    weft_world *w = open_target();
    save s = save_of(w);
    for (size_t bit = 0; bit < 8 * s.size; bit++) {
        size_t at = bit / 8;
        s.bytes[at] ^= (unsigned char)(1 << bit % 8);
        assert_load_refused(w, s, TYPES(&inert), WEFT_ERR_FORMAT,
                            at < 8    ? "not a Weft save"
                            : at < 12 ? "format version"
                            : at < 20 ? "and should have"
                                      : "checksum");
        s.bytes[at] ^= (unsigned char)(1 << bit % 8);
    }
    for (size_t size = 1; size < s.size; size++)
        assert_load_refused(w, (save){s.bytes, size}, TYPES(&inert), WEFT_ERR_FORMAT, "cut short");
    s.bytes[8] = 200;
    assert_load_refused(w, s, TYPES(&inert), WEFT_ERR_FORMAT, "the newer format version 200");
    free(s.bytes);
    fixture_close(w);
}
END_TEST

/* Contents that are spelt out from docs/saving.md: first of version 1. */
#define ONE 2, 0xf0, 0x3f
#define MINUS_ONE 2, 0xf0, 0xbf
#define TWO 1, 0x40
#define VAST 1, 0x7f
#define NOT_A_NUMBER 2, 0xf8, 0x7f
#define MANY 0xff, 0xff, 0xff, 0x7f
#define ALL_ONES 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 1
#define WORLD ONE, ONE, 5, 9, 0 /* At tick 5, with 9 as the next id. */
#define THINKER 1, 't', 2, 0
#define WITH_MEMBER(kind, size) WORLD, 1, 1, 1, 1, 't', 0, 1, 1, 'x', kind, size, 1, 0
#define WITH_MAIL WORLD, 1, 1, 1, THINKER, 3 + 16, 1
#define WITH_BODY WORLD, 1, 1, 0, 64
#define AT_REST 0, 0, 0, 0
#define WITH_SHAPE WITH_BODY, 0, 0, 0, AT_REST, 1, 0
#define WITH_RIGID_BODY WITH_BODY, 0, WEFT_RIGID, 0, AT_REST, 0
#define SOUND_RECORD 0x80, 0x80, 2, ONE /* It has only a skin. */
#define PLAIN_SURFACE 0, 0, 0, 0, 0, 0, 0, 0
#define THREE_OBJECTS WORLD, 3, 1, 0, 1, 0, 1, 0, 0, 0, 0
#define PAIR(a, b) 2 * (a), 0, 2 * (b), 0
#define NO_MORE 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0

/* Besides bytes, a forgery may hold these. Each stands for the zeros that fill a mask after its first byte,
 * so a table can grow without an edit here. */
enum { REST_OF_SETTINGS_MASK = 256, REST_OF_TRAJECTORY_MASK, REST_OF_SHAPE_MASK };

typedef struct forgery {
    const char *cause;
    const uint16_t *contents;
    size_t count;
} forgery;

#define FORGERY(cause, ...) \
    { cause, (const uint16_t[]){__VA_ARGS__, NO_MORE}, COUNT_OF(((const uint16_t[]){__VA_ARGS__, NO_MORE})) }

static save forge(unsigned format, forgery f) {
    const schema *tables[] = {body_settings_schema(), trajectory_schema(), weft_shape_schema()};
    unsigned char bytes[256] = {0};
    size_t size = 0;
    for (size_t i = 0; i < f.count; i++) {
        assert_that(size < sizeof bytes / 2);
        if (f.contents[i] < REST_OF_SETTINGS_MASK)
            bytes[size++] = (unsigned char)f.contents[i];
        else
            size += (tables[f.contents[i] - REST_OF_SETTINGS_MASK]->count - 1) / 8;
    }
    return forge_save(format, bytes, size);
}

static const forgery version_1_forgeries[] = {
    FORGERY("bytes follow its last record", WORLD),
    FORGERY("dt is nan", NOT_A_NUMBER),
    FORGERY("more than 8 bytes", 9),
    FORGERY("more than 64 bits", ONE, ONE, 0xff, ALL_ONES),
    FORGERY("the tick is", ONE, ONE, ALL_ONES),
    FORGERY("next_id is 0", ONE, ONE, 0, 0),
    FORGERY("next_id is 18446744073709551615", ONE, ONE, 0, ALL_ONES),
    FORGERY("claims 268435455 objects", WORLD, MANY),
    FORGERY("listed twice", WORLD, 2, 1, 0, 0, 0),
    FORGERY("yet to be given", WORLD, 1, 9, 0),
    FORGERY("yet to be given", WORLD, 2, 2, 0, ALL_ONES, 0),

    FORGERY("the number of a type is 2", WORLD, 1, 1, 2),
    FORGERY("bytes of a name", WORLD, 1, 1, 1, MANY),
    FORGERY("the type ?[2J,", WORLD, 1, 1, 1, 4, 27, '[', '2', 'J'),
    FORGERY("zero byte", WORLD, 1, 1, 1, 2, 't', 0),
    FORGERY("two types have one name", WORLD, 2, 1, 1, THINKER, 1, 2, THINKER),
    FORGERY("two members of one name", WORLD, 1, 1, 1, 1, 't', 0, 2, 1, 'n', 1, 4, 1, 1, 'n', 1, 4, 1),
    FORGERY("a member's count", WORLD, 1, 1, 1, 1, 't', 0, 1, 1, 'x', 5, 2, MANY),
    FORGERY("a member's kind", WITH_MEMBER(9, 8)),
    FORGERY("does not suit its kind", WITH_MEMBER(WEFT_MEMBER_INT, 3)),
    FORGERY("ends in the middle", WITH_MEMBER(WEFT_MEMBER_BYTES, 100)),
    FORGERY("not there", WITH_MEMBER(WEFT_MEMBER_REF, 8), 4),
    FORGERY("out of turn", WITH_MEMBER(WEFT_MEMBER_REF, 8), MANY),
    FORGERY("longer than the save", WITH_MEMBER(WEFT_MEMBER_ARRAY, 8), MANY, 0),
    FORGERY("an array's length", WITH_MEMBER(WEFT_MEMBER_REF_ARRAY, 8), MANY, 0),
    FORGERY("an earlier piece", WITH_MEMBER(WEFT_MEMBER_ARRAY, 8), 32, 1),

    FORGERY("does not suit its type", WORLD, 1, 1, 0, 3),
    FORGERY("does not suit its type", WORLD, 1, 1, 1, THINKER, 2),
    FORGERY("a timer", WORLD, 1, 1, 1, THINKER, 3 + 8, ALL_ONES),
    FORGERY("items of mail", WORLD, 1, 1, 1, THINKER, 3 + 16, MANY),
    FORGERY("a contact is in a mailbox", WITH_MAIL, WEFT_BUMP),
    FORGERY("from a shape", WITH_MAIL, WEFT_MESSAGE, 1),
    FORGERY("is not dead", WITH_MAIL, WEFT_MESSAGE, 4, 2),
    FORGERY("mail.message.value is nan", WITH_MAIL, WEFT_MESSAGE, 0, 0, 0, NOT_A_NUMBER),
    FORGERY("a watcher", WORLD, 1, 1, 1, THINKER, 3 + 32, 1, 1),
    FORGERY("a watcher", WORLD, 1, 1, 1, THINKER, 3 + 32, 1, 2),

    FORGERY("a body's kind", WITH_BODY, 0, 3),
    FORGERY("origin is (nan, 0)", WITH_BODY, 0, 0, 0, NOT_A_NUMBER),
    FORGERY("origin is", WITH_BODY, 0, 0, 0, VAST),
    FORGERY("a trajectory's age is 6", WITH_BODY, 0, 0, 0, 0, 0, 6),
    FORGERY("starts outside the past", WITH_BODY, 0, 0, 0, 0, 0, 0, ONE),
    FORGERY("velocity is", WITH_BODY, 1, 0, 0, AT_REST, VAST),
    FORGERY("a static body moves", WITH_BODY, 1, WEFT_STATIC, 0, AT_REST, ONE),
    FORGERY("not lazy makes a move", WITH_BODY, 2, WEFT_STATIC, 0, AT_REST, ONE),
    FORGERY("ends in the past", WITH_BODY, 2, 0, 0, 0, 0, 3, 0, TWO),
    FORGERY("duration is -1", WITH_BODY, 2, 0, 0, AT_REST, MINUS_ONE),
    FORGERY("pushed by no other", WITH_BODY, 8, 0, 0, AT_REST, 2),
    FORGERY("carry.normal is (2, 0)", WITH_BODY, 8, 0, 0, AT_REST, 4, 0, 0, TWO),
    FORGERY("has no mass", WITH_BODY, 32, 0, 0, AT_REST, 0),
    FORGERY("count of shapes", WITH_BODY, 0, 0, 0, AT_REST, MANY),
    FORGERY("shapes[0].kind is 0", WITH_BODY, 0, WEFT_STATIC, 0, AT_REST, MANY),
    FORGERY("shapes[0].kind is 9", WITH_BODY, 0, WEFT_STATIC, 0, AT_REST, MANY, 9),
    FORGERY("shapes[0].radius is -1", WITH_SHAPE, WEFT_CIRCLE, 0, 0, 0, 0, MINUS_ONE, PLAIN_SURFACE),
    FORGERY("count of vertices", WITH_SHAPE, WEFT_POLYGON, 0, 0, 0, 0, 0, PLAIN_SURFACE, MANY),
    FORGERY("enclose no area", WITH_SHAPE, WEFT_POLYGON, 0, 0, 0, 0, 0, PLAIN_SURFACE, 3),

    FORGERY("a record's fields", WITH_RIGID_BODY, MANY),
    FORGERY("rigid_motion.velocity", WITH_RIGID_BODY, 4, VAST, 0),
    FORGERY("rigid contacts", WITH_RIGID_BODY, SOUND_RECORD, MANY),
    FORGERY("holds a number that is out of range", WITH_RIGID_BODY, 16, NOT_A_NUMBER, 0),
    FORGERY("contacts are out of order", WITH_RIGID_BODY, SOUND_RECORD, 2, 1, 6, 1, 6),
    FORGERY("a joint has a type", WORLD, 1, 1, 1, THINKER, 0x83, 1),
    FORGERY("ends are not two bodies", WORLD, 1, 1, 0, 0x80, 1, 3, WEFT_PIN_JOINT, 4),
    FORGERY("yet to be given", THREE_OBJECTS, 0, 0, 1, 9),

    FORGERY("lists of persistent pairs", THREE_OBJECTS, MANY),
    FORGERY("is empty", THREE_OBJECTS, 1, 1, 0),
    FORGERY("sides are out of order", THREE_OBJECTS, 1, 1, 1, PAIR(2, 1)),
    FORGERY("under neither side", THREE_OBJECTS, 1, 3, 1, PAIR(1, 2)),
    FORGERY("persistent_pair.since is 6 ticks ago", THREE_OBJECTS, 1, 1, 1, PAIR(1, 2), 0, 6),
    FORGERY("persistent pairs are out of order", THREE_OBJECTS, 1, 1, 2, PAIR(1, 3), 0, 0, PAIR(1, 2)),
    FORGERY("persistent pairs are out of order", THREE_OBJECTS, 1, 1, 2, PAIR(1, 2), 0, 0, PAIR(1, 2)),
    FORGERY("two sides of a persistent pair differ", THREE_OBJECTS, 2, 1, 1, PAIR(1, 2), 0, 0, 1, 1,
            PAIR(1, 2), 1),
    FORGERY("contacts", THREE_OBJECTS, 0, MANY),
    FORGERY("contact_event.kind is", THREE_OBJECTS, 0, 1, WEFT_GONE),
    FORGERY("sides are out of order", THREE_OBJECTS, 0, 1, WEFT_BUMP, PAIR(0, 1)),
};

/* Now of version 2. Each row starts with its mask. */
#define WORLD_2 ONE, ONE, 5, 1, 9
#define WITH_THINKER_2 WORLD_2, 1, 1, 1, THINKER
#define WITH_BODY_2 WORLD_2, 1, 1, 0, HAS_BODY, 0
#define LAZY_2 WITH_BODY_2, 0, NO_SETTINGS, 0
#define STATIC_2 WITH_BODY_2, 1, WEFT_STATIC, NO_SETTINGS, 0
#define WITH_SHAPES_2(count) STATIC_2, TRAJECTORY(0), count
#define THREE_OBJECTS_2 WORLD_2, 3, 1, 0, 1, 0, 1, 0, 0, 0, 0, 0, 0, 0
#define SETTINGS(bits) bits, REST_OF_SETTINGS_MASK
#define TRAJECTORY(bits) bits, REST_OF_TRAJECTORY_MASK
#define SHAPE(bits) bits, REST_OF_SHAPE_MASK
#define NO_SETTINGS SETTINGS(0)
#define GAP SHAPE(0)
#define DISC SHAPE(9), WEFT_CIRCLE, ONE

static const forgery version_2_forgeries[] = {
    FORGERY("bytes follow its last record", WORLD_2),
    FORGERY("next_id is 0", ONE, ONE, 5, 0),
    FORGERY("a row of layer_state has more than its 2 fields", ONE, ONE, 5, 4),

    FORGERY("the list of an object's parts", WORLD_2, 1, 1, 0, 16),
    FORGERY("activity is 6", WITH_THINKER_2, 0, 1, 6),
    FORGERY("timer is 18446744073709551615", WITH_THINKER_2, 0, 3, 3, ALL_ONES),
    FORGERY("does not suit its type", WORLD_2, 1, 1, 0, 0, 2, 7),
    FORGERY("does not suit its type", WITH_THINKER_2, 0, 0),
    FORGERY("items of mail", WITH_THINKER_2, HAS_MAIL, 1, 3, MANY),
    FORGERY("mail.kind is 0", WITH_THINKER_2, HAS_MAIL, 1, 3, 1, 0),
    FORGERY("mail.message.code has more than 32 bits", WITH_THINKER_2, HAS_MAIL, 1, 3, 1, 9, WEFT_MESSAGE,
            ALL_ONES),

    FORGERY("body.kind is 3", WITH_BODY_2, 1, 3),
    FORGERY("body_settings.mass is -1", WITH_BODY_2, 0, SETTINGS(1), MINUS_ONE),
    FORGERY("the least is 1e-12", WITH_BODY_2, 0, SETTINGS(1), 1, 0x20),
    FORGERY("no body of its kind can have its linear_damping", WITH_BODY_2, 0, SETTINGS(2), ONE),
    FORGERY("body_state.carried is 2", WITH_BODY_2, 0, NO_SETTINGS, 2, 2),
    FORGERY("pushed by no other", WITH_BODY_2, 0, NO_SETTINGS, 2, 1),
    FORGERY("not lazy is pushed", WITH_BODY_2, 1, WEFT_STATIC, NO_SETTINGS, 2, 1, TRAJECTORY(0), 1, 4),
    FORGERY("trajectory.origin is (nan, 0)", LAZY_2, TRAJECTORY(1), NOT_A_NUMBER),
    FORGERY("trajectory.start.tick is 6 ticks ago", LAZY_2, TRAJECTORY(4), 6),
    FORGERY("starts outside the past", LAZY_2, TRAJECTORY(12), 0, ONE),
    FORGERY("starts outside the past", LAZY_2, TRAJECTORY(8), TWO),
    FORGERY("trajectory.end is 3", LAZY_2, TRAJECTORY(128), 3),
    FORGERY("duration does not suit its end", LAZY_2, TRAJECTORY(16), ONE),
    FORGERY("duration does not suit its end", LAZY_2, TRAJECTORY(128), TRAJECTORY_ARRIVES),
    FORGERY("ends in the past", LAZY_2, TRAJECTORY(16 + 128), ONE, TRAJECTORY_ARRIVES),
    FORGERY("end does not suit its body's kind", LAZY_2, TRAJECTORY(16 + 128), ONE, TRAJECTORY_ONE_TICK),
    FORGERY("a static body moves", STATIC_2, TRAJECTORY(2), ONE),

    /* A gap is never the last shape, and has no field. */
    FORGERY("shapes[0].kind is 0", WITH_SHAPES_2(1), 0, GAP),
    FORGERY("shapes[2].kind is 0", WITH_SHAPES_2(3), GAP, DISC, GAP),
    FORGERY("shapes[0].kind is 0", WITH_SHAPES_2(2), SHAPE(8), ONE, DISC),
    FORGERY("ends in the middle", WITH_SHAPES_2(MANY)),
    FORGERY("shapes[1].radius is -1", WITH_SHAPES_2(2), GAP, SHAPE(9), WEFT_CIRCLE, MINUS_ONE),

    FORGERY("sides are out of order", THREE_OBJECTS_2, 1, 1, 1, 0),
    FORGERY("persistent_pair.kind is 3", THREE_OBJECTS_2, 1, 1, 1, 21, 2, 4, 3),
    FORGERY("shape_index is 2147483648", THREE_OBJECTS_2, 1, 1, 1, 7, 2, 0x80, 0x80, 0x80, 0x80, 8, 4),
    FORGERY("contact_event.kind is 0", THREE_OBJECTS_2, 0, 1, 10, 0, 2, 4),
};

static void assert_all_refused(unsigned format, const forgery *forgeries, size_t count) {
    const weft_member member = {"n", WEFT_MEMBER_INT, 0, 4, 1};
    const weft_type type = {"t", 4, .members = &member, .member_count = 1};
    weft_world *w = open_target();
    ledger *book = &fixture_of(w)->memory;
    size_t bytes = book->bytes, in_use = weft_get_stats(w).bytes;
    for (size_t i = 0; i < count; i++) {
        save s = forge(format, forgeries[i]);
        assert_load_refused(w, s, TYPES(&type), WEFT_ERR_FORMAT, forgeries[i].cause);
        assert_that(book->bytes == bytes && weft_get_stats(w).bytes == in_use);
        free(s.bytes);
    }
    fixture_close(w);
}

START_TEST(forged_contents_are_refused_with_their_cause_and_take_no_memory) {
    assert_all_refused(1, version_1_forgeries, COUNT_OF(version_1_forgeries));
    assert_all_refused(2, version_2_forgeries, COUNT_OF(version_2_forgeries));
}
END_TEST

/* Flips one bit of each stride-th byte, and frees the save. */
static void damage_each_byte(save s, unsigned format, size_t stride, dice *d) {
    assert_that(try_save(s).loaded);
    for (size_t at = FRAMING_HEAD; at < s.size - FRAMING_TAIL; at += stride) {
        unsigned char kept = s.bytes[at];
        s.bytes[at] ^= (unsigned char)(1 << dice_below(d, 8));
        framing_seal(s.bytes, s.size, format);
        const char *fault = try_save(s).fault;
        if (fault)
            ck_abort_msg("a save of %zu bytes, with byte %zu as %d: %s", s.size, at, s.bytes[at], fault);
        s.bytes[at] = kept;
    }
    free(s.bytes);
}

START_TEST(whatever_is_changed_behind_the_checksum_is_refused_or_harmless) {
    dice d = {1};
    for (showcase_part part = 0; part < SHOWCASE_PARTS; part++)
        damage_each_byte(showcase_save(1U << part), SAVE_VERSION, 1, &d);
    damage_each_byte(save_from_file(WEFT_SOURCE_DIR "/tests/data/version-1.weft"), 1, 5, &d);
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("saving damage", every_flipped_bit_and_every_cut_is_noticed,
                    forged_contents_are_refused_with_their_cause_and_take_no_memory,
                    whatever_is_changed_behind_the_checksum_is_refused_or_harmless);
}
