#include "world/world.h"

#include "characters/character.h"
#include "schema/values.h"
#include "suite.h"
#include "support/actors.h"
#include "support/refusals.h"
#include "support/rollbacks.h"
#include "support/saves.h"
#include "support/validate.h"

#include <math.h>
#include <stdio.h>

typedef struct hearing {
    char text[4096]; /* A line for each report, as far as they fit. */
    size_t count;
    uint64_t last_id;
} hearing;

static void hear(void *user, uint64_t id, const char *text) {
    hearing *heard = user;
    size_t used = strlen(heard->text);
    (void)snprintf(heard->text + used, sizeof heard->text - used, "%s\n", text);
    assert_that(!id || !heard->count || (heard->last_id && heard->last_id <= id));
    heard->last_id = id;
    heard->count++;
}

static hearing compare(weft_world *a, weft_world *b) {
    hearing heard = {0};
    size_t count = weft_compare(a, b, hear, &heard);
    assert_that(count == heard.count && !count == (world_plain_hash(a) == world_plain_hash(b)));
    return heard;
}

static void assert_report(weft_world *a, weft_world *b, const char *expected) {
    hearing heard = compare(a, b);
    ck_assert_str_eq(heard.text, expected);
}

START_TEST(it_reports_nothing_exactly_when_the_hashes_are_equal) {
    size_t equal = 0, unequal = 0;
    for (uint64_t seed = 1; seed <= 5; seed++) {
        rollback_game g = rollback_game_open(seed), twin = rollback_game_open(seed);
        weft_world *a = g.caller.world, *b = twin.caller.world;
        for (int move = 0; move < 200; move++) {
            rollback_game_move(&g);
            rollback_game_move(&twin);
            weft_layer *home = weft_enter(b, weft_fork(b));
            caller stray = {b, {seed * 1000 + (uint64_t)move}};
            call_anything(&stray);
            size_t count = compare(a, b).count;
            assert_that(weft_compare(b, a, NULL, NULL) == count);
            ++*(count ? &unequal : &equal);
            assert_ok(weft_drop(b, weft_enter(b, home)));
        }
        weft_enter(a, weft_base(a));
        weft_enter(b, weft_base(b));
        copy_by_saving(a, b, gremlin_types, GREMLIN_TYPE_COUNT);
        assert_report(a, b, "");
        rollback_game_close(&g);
        rollback_game_close(&twin);
    }
    assert_that(equal > 100 && unequal > 100);
}
END_TEST

/* Two equal worlds. A test changes the first's records in place. */
typedef struct twins {
    weft_world *a, *b;
} twins;

/* It has each kind of record, under the ids that the next test names. */
static weft_world *open_everything(void) {
    weft_world *w = fixture_open((weft_world_def){.gravity = {0, -10}});
    weft_shape box = weft_box(1, 1);
    fixture_body(w, (weft_body_def){WEFT_STATIC, {0, -1}, .shape = weft_box(90, 1)});
    weft_object *crate = fixture_body(w, (weft_body_def){WEFT_RIGID, .shape = box});
    assert_that(weft_add_shape(w, crate, weft_circle(0.1)) == 1);
    weft_pin_joint(w, (weft_joint_def){crate}, cpvzero, cpv(0, 5));
    fixture_body(w, (weft_body_def){WEFT_LAZY, {0, 20}, .spin = 1, .on_bump = WEFT_PUSH, .shape = box});
    fixture_body(w, (weft_body_def){WEFT_LAZY, {10, 9}, {6, 0}, .on_bump = WEFT_PUSH, .shape = box});
    fixture_body(w, (weft_body_def){WEFT_LAZY, {11.05, 9}, .shape = box});
    weft_object *hero =
        fixture_body(w, (weft_body_def){WEFT_LAZY, {-9, 0.1}, .on_bump = WEFT_SLIDE, .shape = box});
    weft_object *listener = spawn_actor(w, &listening_thinker, (actor){0});
    fixture_step(w, 1);
    weft_move_character(w, hero, (weft_character_def){.velocity = {1, 0}});
    assert_ok(weft_send(w, listener, (weft_message){0}));
    assert_ok(weft_apply_torque(w, crate, 1));
    return w;
}

/* Changes each field in turn. The hash must change, and a report must name it. A field that says
 * which contact or overlap this is makes it another, which the second world lacks. */
static void tamper(twins t, const schema *of, const void *shared, const char *place) {
    void *record = (void *)shared;
    ck_assert_msg(record, "%s has no %s", place, of->name);
    for (const schema_field *f = of->fields; f < of->fields + of->count; f++) {
        schema_value value = schema_get(f, record);
        /* This flag promises a record, so it can only be cleared. */
        if (strcmp(f->name, "carried") == 0 && !value.x)
            continue;
        schema_set(f, record, (schema_value){value.x ^ 1, value.y});
        hearing heard = compare(t.a, t.b);
        bool renamed = strstr(heard.text, "is absent, and {") && strstr(heard.text, "}, and absent");
        ck_assert_msg(strstr(heard.text, place) && (strstr(heard.text, f->name) || renamed), "%s.%s: %s",
                      of->name, f->name, heard.text);
        schema_set(f, record, value);
    }
    assert_report(t.a, t.b, "");
}

START_TEST(it_names_each_field_of_each_record) {
    twins t = {open_everything(), open_everything()};
    const layer_state *s = world_state(t.a);
    const body_state *crate = store_state(&s->bodies, 2);
    const version *listener = version_find(&s->objects.versions, 8);
    tamper(t, body_schema(), crate->body, "object 2: body.");
    tamper(t, body_settings_schema(), &crate->body->settings, "object 2: body.");
    tamper(t, weft_shape_schema(), body_shape(crate->body, 0), "object 2: body.shapes[0].");
    tamper(t, weft_shape_schema(), body_shape(crate->body, 1), "object 2: body.shapes[1].");
    tamper(t, trajectory_schema(), &crate->trajectory, "object 2: body.trajectory.");
    tamper(t, rigid_motion_schema(), &crate->rigid, "object 2: body.");
    tamper(t, applied_force_schema(), blob_bytes((blob *)table_item(&s->rigid.forces, 2)),
           "2: body.applied.");
    tamper(t, contact_schema(), contacts_of(&s->rigid, crate).items,
           "2: contact(shape 0, object 1's shape 0)");
    tamper(t, rigid_joint_schema(), rigid_joint_find(&s->rigid, 3), "object 3: joint.");
    tamper(t, solver_joint_state_schema(), joint_state_of(&s->rigid, 3), "object 3: joint.");
    tamper(t, joint_record_schema(), joint_record_find(&s->rigid, 3), "object 3: joint.");
    tamper(t, spin_plan_schema(), &store_state(&s->bodies, 4)->turning, "object 4: body.turning.");
    tamper(t, body_state_schema(), store_state(&s->bodies, 6), "object 6: body.");
    tamper(t, carry_schema(), blob_bytes((blob *)table_item(&s->bodies.current.carries, 6)),
           "6: body.carry.");
    tamper(t, persistent_pair_schema(), sorted_next(&(sorted_walk){sorted_at(&s->lazy.persistent_pairs, 6)}),
           "object 6: overlap(object 5's shape 0, object 6's shape 0)");
    tamper(t, character_schema(), character_find(&s->characters, 7), "object 7: character.");
    tamper(t, version_schema(), listener, "listening_thinker 8: ");
    tamper(t, mail_schema(), mailbox_oldest(listener, ANY_MAIL), "listening_thinker 8: mailbox[0].");
    tamper(t, contact_event_schema(), blob_bytes(s->lazy.contacts), "world: contacts[0].");
    tamper(t, layer_gravity_schema(), &s->rigid.gravity, "world: gravity.");
    tamper(t, layer_state_schema(), s, "world: ");
    fixture_close(t.a);
    fixture_close(t.b);
}
END_TEST

typedef struct guard {
    int16_t hp;
    uint8_t ammo[3];
    float aim;
    cpVect post;
    char badge[8];
    weft_object *foe;
    weft_array *notes, *squad;
} guard;

static const weft_member guard_members[] = {
    WEFT_MEMBER(guard, hp, WEFT_MEMBER_INT),      WEFT_FIXED_ARRAY(guard, ammo, WEFT_MEMBER_UINT),
    WEFT_MEMBER(guard, aim, WEFT_MEMBER_FLOAT),   WEFT_MEMBER(guard, post, WEFT_MEMBER_VECT),
    WEFT_MEMBER(guard, badge, WEFT_MEMBER_BYTES), WEFT_MEMBER(guard, foe, WEFT_MEMBER_REF),
    WEFT_MEMBER(guard, notes, WEFT_MEMBER_ARRAY), WEFT_MEMBER(guard, squad, WEFT_MEMBER_REF_ARRAY)};
static const weft_type guard_type = {.name = "guard",
                                     .size = sizeof(guard),
                                     .members = guard_members,
                                     .member_count = COUNT_OF(guard_members)};

static weft_world *open_with(const weft_type *type, const void *data) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_spawn(w, type, data);
    return w;
}

static guard *first_guard(weft_world *w) {
    return weft_write(w, weft_find(w, 1));
}

static void close_both(weft_world *a, weft_world *b) {
    fixture_close(a);
    fixture_close(b);
}

START_TEST(it_gives_both_values_of_each_member) {
    weft_world *a = open_with(&guard_type, &(guard){3, {1, 2, 3}, 0.1F, {1, 0.3}, "red"});
    weft_world *b = open_with(&guard_type, &(guard){-4, {1, 255, 3}, NAN, {1, 0.1 + 0.2}, "blue"});
    first_guard(a)->foe = weft_find(a, 1);
    weft_object **squad =
        weft_array_write(a, weft_find(a, 1), &first_guard(a)->squad, 3 * sizeof(weft_object *));
    squad[1] = weft_find(b, 1);
    weft_array_write(b, weft_find(b, 1), &first_guard(b)->squad, 2 * sizeof(weft_object *));
    memcpy(weft_array_write(a, weft_find(a, 1), &first_guard(a)->notes, 6), "\1\2\3\4\5\6", 6);
    memcpy(weft_array_write(b, weft_find(b, 1), &first_guard(b)->notes, 5), "\1\xff\3\0\0", 5);
    assert_report(a, b,
                  "guard 1: hp is 3, and -4\n"
                  "guard 1: ammo[1] is 2, and 255\n"
                  "guard 1: aim is 0.1, and nan(0x7fc00000)\n"
                  "guard 1: post is (1, 0.3), and (1, 0.30000000000000004)\n"
                  "guard 1: badge is \"red\", and \"blue\"\n"
                  "guard 1: foe is guard 1, and NULL\n"
                  "guard 1: the size of notes is 6, and 5\n"
                  "guard 1: notes[1] is 0x02, and 0xff\n"
                  "guard 1: notes[3..4] is 0x0405, and 0x0000\n"
                  "guard 1: the length of squad is 3, and 2\n"
                  "guard 1: squad[1] is dead, and NULL\n");
    close_both(a, b);
}
END_TEST

static void set_notes(weft_world *w, const char *text) {
    assert_ok(weft_string_set(w, weft_find(w, 1), &first_guard(w)->notes, text));
}

START_TEST(text_stays_text) {
    weft_type odd = guard_type;
    odd.name = "%s%n";
    weft_world *a = open_with(&odd, NULL), *b = open_with(&odd, NULL);
    set_notes(a, "100%s \"Zo\u00eb\"\n");
    assert_report(a, b, "%s%n 1: notes is \"100%s \\\"Zo\u00eb\\\"\\n\", and \"\"\n");
    set_notes(a, "\x1b[2J");
    set_notes(b, "\xc3[2J");
    assert_report(a, b, "%s%n 1: notes[0] is 0x1b, and 0xc3\n");

    /* Of a long text, the whole characters round the difference. */
    char text[4 * 100 + 1] = "", expected[512];
    for (size_t i = 0; i < 100; i++)
        memcpy(text + 4 * i, "\U0001F600", sizeof "\U0001F600");
    set_notes(a, text);
    char shown[81] = "";
    memcpy(shown, text, 80);
    text[4 * 50 + 3]++;
    set_notes(b, text);
    (void)snprintf(expected, sizeof expected, "%%s%%n 1: notes is ...\"%s\"..., and ...\"%.80s\"...\n", shown,
                   text + 172);
    assert_report(a, b, expected);
    close_both(a, b);
}
END_TEST

START_TEST(it_names_what_only_one_side_has) {
    weft_world *a = open_with(&listening_thinker, NULL), *b = open_with(&listening_thinker, NULL);
    const cpVect one[] = {{0, 0}, {1, 0}, {0, 1}}, other[] = {{0, 0}, {1, 0}, {0, 2}};
    weft_object *rock = fixture_body(a, (weft_body_def){WEFT_STATIC, .shape = weft_polygon(one, 3, 0)});
    fixture_body(b, (weft_body_def){WEFT_STATIC, .shape = weft_polygon(other, 3, 0)});
    assert_ok(weft_watch(a, weft_find(a, 1), rock));
    assert_ok(weft_send(b, weft_find(b, 1), (weft_message){.code = 7}));
    weft_spawn(a, &guard_type, NULL);
    fixture_body(b, (weft_body_def){0});
    weft_spawn(b, &guard_type, NULL);
    assert_report(a, b,
                  "listening_thinker 1: mailbox[0] is absent, and {kind 8, message.code 7}\n"
                  "object 2: watcher listening_thinker 1 is present, and absent\n"
                  "object 2: body.shapes[0].vertices[2] is (0, 1), and (0, 2)\n"
                  "guard 3: its type is guard, and (no type)\n"
                  "guard 3: body is absent, and present\n"
                  "guard 4: the object is absent, and present\n"
                  "world: next_id is 4, and 5\n");
    close_both(a, b);
}
END_TEST

START_TEST(two_builds_of_a_type_differ_only_if_their_bytes_do) {
    static const weft_member whole[] = {{"both", WEFT_MEMBER_INT, 0, 8, 1}};
    static const weft_member halves[] = {{"each", WEFT_MEMBER_INT, 0, 4, 2}};
    static const weft_type one = {"pair", 8, .members = whole, .member_count = 1};
    static const weft_type other = {"pair", 8, .members = halves, .member_count = 1};
    weft_world *a = open_with(&one, NULL), *b = open_with(&other, NULL);
    assert_report(a, b, "");
    *(int64_t *)weft_write(a, weft_find(a, 1)) = 1;
    assert_report(a, b,
                  "pair 1: its type's members[0] is {kind 1, size 8, count 1, name both}, and "
                  "{kind 1, size 4, count 2, name each}\n");
    close_both(a, b);
}
END_TEST

static void meddle(void *user, uint64_t id, const char *text) {
    (void)text;
    weft_world *w = user;
    refuses(STATE, "callback", weft_step, w);
    if (weft_find(w, id))
        assert_ok(weft_destroy(w, weft_find(w, id)));
}

START_TEST(a_listener_cannot_disturb_the_comparison) {
    weft_world *w = open_with(&guard_type, &(guard){1, {1}}), *other = open_with(&guard_type, NULL);
    ck_assert_uint_eq(weft_compare(w, w, NULL, NULL), 0);
    ck_assert_uint_eq(weft_compare(w, other, meddle, w), 2);
    refuses(ARGUMENT, "b is NULL", weft_compare, w, NULL, NULL, NULL);
    refuses(ARGUMENT, "a is NULL", weft_compare, NULL, w, NULL, NULL);
    fixture_step(w, 1);
    close_both(w, other);
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("compare", it_reports_nothing_exactly_when_the_hashes_are_equal,
                    it_names_each_field_of_each_record, it_gives_both_values_of_each_member, text_stays_text,
                    it_names_what_only_one_side_has, two_builds_of_a_type_differ_only_if_their_bytes_do,
                    a_listener_cannot_disturb_the_comparison);
}
