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
#define RIGID_AT_REST 0 /* The mask of a rigid record whose values are all zero. */
#define WITH_JOINT WORLD, 1, 1, 0, 0x80, 1
#define BIT_8 0x80, 2
#define BIT_16 0x80, 0x80, 4
#define BIT_18 0x80, 0x80, 16
#define BIT_20 0x80, 0x80, 64
#define PLAIN_SURFACE 0, 0, 0, 0, 0, 0, 0, 0
#define THREE_OBJECTS WORLD, 3, 1, 0, 1, 0, 1, 0, 0, 0, 0
#define PAIR(a, b) 2 * (a), 0, 2 * (b), 0
#define NO_MORE 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0

/* Besides bytes, a forgery may hold the mask of a row: a record's number, then its bits in two halves. It
 * takes as many bytes as the record's schema needs, so a record can grow without an edit here. */
enum {
    FIRST_RECORD = 256,
    SETTINGS_ROW = FIRST_RECORD,
    TRAJECTORY_ROW,
    SHAPE_ROW,
    MOTION_ROW,
    CONTACT_ROW,
    JOINT_ROW,
    JOINT_STATE_ROW
};

#define MASK(record, bits) record, (bits) % 0x10000, (bits) / 0x10000

typedef struct forgery {
    const char *cause;
    const uint16_t *contents;
    size_t count;
} forgery;

#define FORGERY(cause, ...) \
    { cause, (const uint16_t[]){__VA_ARGS__, NO_MORE}, COUNT_OF(((const uint16_t[]){__VA_ARGS__, NO_MORE})) }

static save forge(unsigned format, forgery f) {
    const schema *records[] = {body_settings_schema(),     trajectory_schema(), weft_shape_schema(),
                               rigid_motion_schema(),      contact_schema(),    rigid_joint_schema(),
                               solver_joint_state_schema()};
    unsigned char bytes[256] = {0};
    size_t size = 0;
    for (const uint16_t *at = f.contents; at < f.contents + f.count; at++) {
        assert_that(size < sizeof bytes / 2);
        if (*at < FIRST_RECORD) {
            bytes[size++] = (unsigned char)*at;
            continue;
        }
        uint64_t bits = at[1] | (uint64_t)at[2] << 16;
        for (size_t field = 0; field < records[*at - FIRST_RECORD]->count; field += 8)
            bytes[size++] = (unsigned char)(bits >> field);
        at += 2;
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
    FORGERY("rigid_motion.velocity", WITH_RIGID_BODY, 4, VAST),
    FORGERY("a rigid record holds a number", WITH_RIGID_BODY, 16, NOT_A_NUMBER),
    FORGERY("applied_force.force", WITH_RIGID_BODY, BIT_8, VAST),
    FORGERY("body_settings.linear_damping is -1", WITH_RIGID_BODY, BIT_16, MINUS_ONE),
    FORGERY("a rigid body holds a number", WITH_RIGID_BODY, BIT_18, 2),
    FORGERY("an island that never was", WITH_RIGID_BODY, BIT_20, 1),
    FORGERY("rigid contacts", WITH_RIGID_BODY, RIGID_AT_REST, MANY),
    FORGERY("a rigid contact holds a number", WITH_RIGID_BODY, RIGID_AT_REST, 1, 8, 2),
    FORGERY("contacts are out of order", WITH_RIGID_BODY, RIGID_AT_REST, 2, 1, 6, 1, 6), /* One, twice. */
    FORGERY("a joint has a type", WORLD, 1, 1, 1, THINKER, 0x83, 1),
    FORGERY("a joint holds a number", WITH_JOINT, 1, WEFT_WELD_JOINT),
    FORGERY("max_force is -1", WITH_JOINT, 1 + 16, WEFT_PIN_JOINT, MINUS_ONE),
    FORGERY("ends are not two bodies", WITH_JOINT, 1 + 2, WEFT_PIN_JOINT, 4),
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
#define WORLD_2 ONE, ONE, 0, 5, 1, 9
#define WITH_THINKER_2 WORLD_2, 1, 1, 1, 1, 't', BEHAVIOUR_THINK, 0, 0, 0
#define WITH_BODY_2 WORLD_2, 1, 1, 0, HAS_BODY, 0
#define LAZY_2 WITH_BODY_2, 0, NO_SETTINGS, 0
#define STATIC_2 WITH_BODY_2, 1, WEFT_STATIC, NO_SETTINGS, 0
#define WITH_SHAPES_2(count) STATIC_2, TRAJECTORY(0), count
#define THREE_OBJECTS_2 WORLD_2, 3, 1, 0, 1, 0, 1, 0, 0, 0, 0, 0, 0, 0
#define SETTINGS(bits) MASK(SETTINGS_ROW, bits)
#define TRAJECTORY(bits) MASK(TRAJECTORY_ROW, bits)
#define SHAPE(bits) MASK(SHAPE_ROW, bits)
#define NO_SETTINGS SETTINGS(0)
#define GAP SHAPE(0)
#define DISC SHAPE(9), WEFT_CIRCLE, ONE
#define MOTION(bits) MASK(MOTION_ROW, bits)
#define CONTACT(bits) MASK(CONTACT_ROW, bits)
#define JOINT(bits) MASK(JOINT_ROW, bits)
#define JOINT_STATE(bits) MASK(JOINT_STATE_ROW, bits)
#define RIGID_2 WITH_BODY_2, 1, WEFT_RIGID, NO_SETTINGS, 0
#define LINE_OF_AGE(ticks) TRAJECTORY(4 + 16 + 128), ticks, ONE, TRAJECTORY_ONE_TICK
#define AWAKE_2 RIGID_2, LINE_OF_AGE(1), 0
#define WITH_FORCE_2 AWAKE_2, MOTION(0), 1
#define WITH_CONTACTS_2(count) AWAKE_2, MOTION(0), 2 * (count)
#define WITH_JOINT_2 WORLD_2, 1, 1, 0, HAS_JOINT, 0
#define WITH_GRAVITY_2 WORLD_2, 0, 0, 0, 0
#define FLOAT_HALF 1, 0x3f
#define FLOAT_TWO 1, 0x40
#define FLOAT_MINUS_TWO 1, 0xc0
#define FLOAT_INFINITY 2, 0x80, 0x7f

enum { VELOCITY = 1, ISLAND = 4, SWING = 8, IDLE_TICKS = 16, IS_NEW = 32 };
enum {
    POINT_COUNT = 1,
    NORMAL = 1 << 2,
    NORMAL_IMPULSE = 1 << 5,
    ARM = 1 << 9,
    OTHER = 1 << 13,
    SLACK = 1 << 16,
    SHAPE_INDEX = 1 << 17,
    TOUCHING = 1 << 19
};
enum { KIND = 1, END_A = 2, END_B = 4, ANCHOR_A = 1 << 5, LEAST = 1 << 8, HERTZ = 1 << 19 };

static const forgery version_2_forgeries[] = {
    FORGERY("bytes follow its last record", WORLD_2),
    FORGERY("next_id is 0", ONE, ONE, 0, 5, 0),
    FORGERY("a row of layer_state has more than its 2 fields", ONE, ONE, 0, 5, 4),

    FORGERY("the list of an object's parts", WORLD_2, 1, 1, 0, 32),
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

    FORGERY("rigid_motion.velocity is (nan, 0)", AWAKE_2, MOTION(VELOCITY), NOT_A_NUMBER),
    FORGERY("rigid_motion.swing is -2", AWAKE_2, MOTION(SWING), FLOAT_MINUS_TWO),
    FORGERY("rigid_motion.swing has more than 32 bits", AWAKE_2, MOTION(SWING), 5, 1),
    FORGERY("rigid_motion.idle_ticks has more than 16 bits", AWAKE_2, MOTION(IDLE_TICKS), MANY),
    FORGERY("yet to be given", AWAKE_2, MOTION(ISLAND), 18),
    FORGERY("an island that never was", AWAKE_2, MOTION(ISLAND), 1),
    FORGERY("not that of its last tick", AWAKE_2, MOTION(ISLAND), 2),
    FORGERY("not that of its last tick", RIGID_2, LINE_OF_AGE(2), 0),
    FORGERY("not that of its last tick", RIGID_2, TRAJECTORY(0), 0),
    FORGERY("not that of its last tick", RIGID_2, TRAJECTORY(2), ONE, 0, 0, MOTION(ISLAND), 2),
    FORGERY("applied_force.force is", WITH_FORCE_2, 1, VAST),
    FORGERY("applied_force.torque is nan", WITH_FORCE_2, 2, NOT_A_NUMBER),

    FORGERY("the count of rigid contacts", AWAKE_2, MOTION(0), MANY),
    FORGERY("a new body has contacts", AWAKE_2, MOTION(IS_NEW), 1, 2),
    FORGERY("point_count is 3", WITH_CONTACTS_2(1), CONTACT(POINT_COUNT), 3),
    FORGERY("manifold.normal is (2, 0)", WITH_CONTACTS_2(1), CONTACT(NORMAL), FLOAT_TWO),
    FORGERY("normal_impulse[0] is -2", WITH_CONTACTS_2(1), CONTACT(NORMAL_IMPULSE), FLOAT_MINUS_TWO),
    FORGERY("arms[0].a is (inf, 0)", WITH_CONTACTS_2(1), CONTACT(ARM), FLOAT_INFINITY),
    FORGERY("contact.slack is 2", WITH_CONTACTS_2(1), CONTACT(SLACK), FLOAT_TWO),
    FORGERY("contact.shape_index is 256", WITH_CONTACTS_2(1), CONTACT(SHAPE_INDEX), 0x80, 2),
    FORGERY("touches at no point", WITH_CONTACTS_2(1), CONTACT(TOUCHING), 1),
    FORGERY("touches at no point", WITH_CONTACTS_2(1), CONTACT(SLACK), FLOAT_HALF),
    FORGERY("has no normal", WITH_CONTACTS_2(1), CONTACT(POINT_COUNT + SLACK), 1, FLOAT_HALF),
    FORGERY("contacts are out of order", WITH_CONTACTS_2(2), CONTACT(OTHER), 6, CONTACT(OTHER), 4),
    FORGERY("contacts are out of order", WITH_CONTACTS_2(2), CONTACT(OTHER), 4, CONTACT(OTHER), 4),

    FORGERY("a joint has a type", WITH_THINKER_2, HAS_JOINT, 1, 3),
    FORGERY("which is no weft_joint_kind", WITH_JOINT_2, JOINT(KIND), 100),
    FORGERY("anchor_a is (nan, 0)", WITH_JOINT_2, JOINT(KIND + ANCHOR_A), WEFT_PIN_JOINT, NOT_A_NUMBER),
    FORGERY("min is 1, which is more than max", WITH_JOINT_2, JOINT(KIND + LEAST), WEFT_SLIDE_JOINT, ONE),
    FORGERY("hertz is set", WITH_JOINT_2, JOINT(KIND + HERTZ), WEFT_SLIDE_JOINT, ONE),
    FORGERY("which is no direction", WITH_JOINT_2, JOINT(KIND), WEFT_WHEEL_JOINT),
    FORGERY("solver_joint_state.impulse is (inf, 0)", WITH_JOINT_2, JOINT(KIND), WEFT_PIN_JOINT,
            JOINT_STATE(1), FLOAT_INFINITY),
    FORGERY("ends are not two bodies", WITH_JOINT_2, JOINT(KIND), WEFT_PIN_JOINT),
    FORGERY("ends are not two bodies", WITH_JOINT_2, JOINT(KIND + END_A), WEFT_PIN_JOINT, 4),
    FORGERY("ends are not two bodies", WITH_JOINT_2, JOINT(KIND + END_B), WEFT_PIN_JOINT, 1),
    FORGERY("a joint has a body", WORLD_2, 1, 1, 0, HAS_BODY + HAS_JOINT, 0, 0, NO_SETTINGS, 0, TRAJECTORY(0),
            0, JOINT(KIND + END_A), WEFT_PIN_JOINT, 2),

    FORGERY("claims 268435455 islands", WORLD_2, 0, 0, 0, MANY),
    FORGERY("layer_gravity.value is (nan, 0)", WITH_GRAVITY_2, 1, NOT_A_NUMBER),
    FORGERY("layer_gravity.set is 2", WITH_GRAVITY_2, 2, 2),
    FORGERY("claims 268435455 characters", WITH_GRAVITY_2, 0, MANY),
    FORGERY("a character has no way up", THREE_OBJECTS_2, 0, 0, 0, 0, 1, 1, 0, 0),
    FORGERY("character.stance is 3", THREE_OBJECTS_2, 0, 0, 0, 0, 1, 1, 0x80, 0, 3),

    FORGERY("sides are out of order", THREE_OBJECTS_2, 1, 1, 1, 0),
    FORGERY("persistent_pair.kind is 4", THREE_OBJECTS_2, 1, 1, 1, 21, 2, 4, 4),
    FORGERY("shape_index is 2147483648", THREE_OBJECTS_2, 1, 1, 1, 7, 2, 0x80, 0x80, 0x80, 0x80, 8, 4),
    FORGERY("contact_event.kind is 0", THREE_OBJECTS_2, 0, 1, 10, 0, 2, 4),
};

static void assert_all_refused(unsigned format, const forgery *forgeries, size_t count) {
    const weft_member member = {"n", WEFT_MEMBER_INT, 0, 4, 1};
    const weft_type type = {"t", 4, .members = &member, .member_count = 1};
    weft_world *w = open_target();
    ledger *book = &fixture_of(w)->memory;
    weft_hash(w); /* The checks hash, and the first hash builds its cache. */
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
