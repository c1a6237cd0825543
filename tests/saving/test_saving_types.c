/* Saves outlive changes to a game's types, or are refused by name. */
#include "suite.h"
#include "support/actors.h"

#include "support/refusals.h"
#include "support/saves.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

static save save_of_one(const weft_type *type, const void *data) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_spawn(w, type, data);
    save s = save_of(w);
    fixture_close(w);
    return s;
}

/* A type of one member, x, which lies askew between bytes that belong to no member. */
typedef struct layout {
    weft_member_kind kind;
    size_t size, count;
} layout;

enum { ROOM = 64 };

/* expected is NULL if the load must be refused with this text. */
static void assert_becomes(layout from, const void *value, layout to, const void *expected,
                           const char *text) {
    weft_member old_member = {"x", from.kind, 0, from.size, from.count},
                member = {"x", to.kind, 3, to.size, to.count};
    weft_type old_type = {"thing", from.size * from.count, .members = &old_member, .member_count = 1};
    weft_type type = {"thing", ROOM, .members = &member, .member_count = 1};
    save s = save_of_one(&old_type, value);
    weft_world *w = fixture_open((weft_world_def){0});
    if (expected) {
        unsigned char whole[ROOM] = {0};
        memcpy(whole + member.offset, expected, to.size * to.count);
        assert_ok(weft_load_bytes(w, s.bytes, s.size, TYPES(&type)));
        assert_that(memcmp(weft_read(w, weft_find(w, 1)), whole, ROOM) == 0);
    } else {
        assert_load_refused(w, s, TYPES(&type), WEFT_ERR_FORMAT, text);
    }
    free(s.bytes);
    fixture_close(w);
}

/* Little-endian, so an integer that fits is the first bytes of a wider one. */
START_TEST(an_integer_changes_width_exactly_when_its_value_fits) {
    for (size_t from = 1; from <= 8; from *= 2) {
        for (size_t to = 1; to <= 8; to *= 2) {
            for (size_t bits = 0; bits < 8 * from; bits++) {
                int64_t high = (int64_t)(((uint64_t)1 << bits) - 1), low = -high - 1;
                uint64_t plain = (uint64_t)1 << bits;
                bool fits = bits < 8 * to;
                layout old_int = {WEFT_MEMBER_INT, from, 1}, new_int = {WEFT_MEMBER_INT, to, 1};
                assert_becomes(old_int, &high, new_int, fits ? &high : NULL, "thing 1: member x is");
                assert_becomes(old_int, &low, new_int, fits ? &low : NULL, "does not fit in");
                assert_becomes((layout){WEFT_MEMBER_UINT, from, 1}, &plain, (layout){WEFT_MEMBER_UINT, to, 1},
                               fits ? &plain : NULL, "thing 1: member x is");
            }
        }
    }
    assert_becomes((layout){WEFT_MEMBER_INT, 4, 1}, &(int32_t){128}, (layout){WEFT_MEMBER_INT, 1, 1}, NULL,
                   "member x is 128, which does not fit in 8 bits");
}
END_TEST

START_TEST(a_float_widens_and_a_double_narrows_only_without_loss) {
    const layout narrow = {WEFT_MEMBER_FLOAT, 4, 1}, wide = {WEFT_MEMBER_FLOAT, 8, 1};
    const float exact[] = {0.1F, -0.0F, FLT_MAX, FLT_TRUE_MIN, -INFINITY, NAN};
    for (size_t i = 0; i < COUNT_OF(exact); i++) {
        double widened = exact[i];
        assert_becomes(narrow, &exact[i], wide, &widened, NULL);
        assert_becomes(wide, &widened, narrow, &exact[i], NULL);
    }
    const double inexact[] = {0.1, 1e39, -1e300, 1e-50, 16777217};
    for (size_t i = 0; i < COUNT_OF(inexact); i++)
        assert_becomes(wide, &inexact[i], narrow, NULL, "does not fit in a float");
    const uint32_t float_signal = 0x7f800001;
    const uint64_t double_signal = 0xfff0000000000001;
    assert_becomes(narrow, &float_signal, narrow, &float_signal, NULL);
    assert_becomes(wide, &double_signal, wide, &double_signal, NULL);
}
END_TEST

START_TEST(a_fixed_array_grows_with_zeros_and_shrinks_only_by_zeros) {
    const layout two = {WEFT_MEMBER_INT, 4, 2}, three = {WEFT_MEMBER_INT, 2, 3};
    assert_becomes(two, (int32_t[]){5, -6}, three, (int16_t[]){5, -6, 0}, NULL);
    assert_becomes(three, (int16_t[]){5, -6, 0}, two, (int32_t[]){5, -6}, NULL);
    assert_becomes(three, (int16_t[]){5, -6, 7}, two, NULL, "member x has a value at index 2");
    assert_becomes((layout){WEFT_MEMBER_VECT, 16, 2}, (cpVect[]){{1, 2}, {0, 3}},
                   (layout){WEFT_MEMBER_VECT, 16, 1}, NULL, "member x has a value at index 1");

    const layout pairs = {WEFT_MEMBER_BYTES, 2, 2}, triples = {WEFT_MEMBER_BYTES, 3, 3};
    assert_becomes(pairs, "abcd", (layout){WEFT_MEMBER_BYTES, 2, 3}, "abcd\0\0", NULL);
    assert_becomes(pairs, "abcd", triples, "ab\0cd\0\0\0\0", NULL);
    assert_becomes(triples, "ab\0cd\0\0\0\0", pairs, "abcd", NULL);
    assert_becomes(triples, "ab\0cde\0\0\0", pairs, NULL,
                   "member x has a value that does not fit in 2 bytes");
    assert_becomes(triples, "ab\0cd\0f\0\0", pairs, NULL, "member x has a value at index 2");
}
END_TEST

START_TEST(a_member_whose_kind_has_changed_is_refused) {
    static const unsigned char zeros[sizeof(cpVect)];
    for (weft_member_kind from = WEFT_MEMBER_INT; from <= WEFT_MEMBER_REF_ARRAY; from++)
        for (weft_member_kind to = WEFT_MEMBER_INT; to <= WEFT_MEMBER_REF_ARRAY; to++)
            assert_becomes((layout){from, from == WEFT_MEMBER_VECT ? 16 : 8, 1}, zeros,
                           (layout){to, to == WEFT_MEMBER_VECT ? 16 : 8, 1}, from == to ? zeros : NULL,
                           "member x of type thing was saved as WEFT_MEMBER_");
}
END_TEST

typedef struct later_actor {
    weft_array *texts[2];
    cpVect place;
    int8_t number;
    double added;
} later_actor;

START_TEST(members_are_found_by_name_when_others_come_go_and_move) {
    static const char text[] = "Long enough to be saved once, under a member that is then lost.";
    const weft_member members[] = {
        WEFT_MEMBER(later_actor, added, WEFT_MEMBER_FLOAT),
        {"text", WEFT_MEMBER_ARRAY, offsetof(later_actor, texts), sizeof(weft_array *), 2},
        WEFT_MEMBER(later_actor, place, WEFT_MEMBER_VECT),
        WEFT_MEMBER(later_actor, number, WEFT_MEMBER_INT),
    };
    const weft_type emptied = {.name = inert.name};
    const weft_type later = {listening_thinker.name, sizeof(later_actor), .members = members,
                             .member_count = 4};
    weft_world *w = fixture_open((weft_world_def){.check_writes = true});
    weft_object *first = spawn_actor(w, &inert, (actor){.number = 1000, .place = {1, 1}});
    weft_string_set(w, first, &write_actor(w, first)->text, text);
    spawn_actor(w, &listening_thinker, (actor){-3, first, {4, 5}, read_actor(w, first)->text});
    copy_by_saving(w, w, TYPES(&later, &emptied, &later));
    const later_actor *back = weft_read(w, weft_find(w, 2));
    assert_that(back->number == -3 && cpveql(back->place, cpv(4, 5)) && back->added == 0 && !back->texts[1]);
    ck_assert_str_eq(weft_string(back->texts[0]), text);
    ck_assert_ptr_eq(weft_type_of(w, weft_find(w, 1)), &emptied);
    fixture_step(w, 1);

    later_actor *both = weft_write(w, weft_find(w, 2));
    weft_string_set(w, weft_find(w, 2), &both->texts[1], "second");
    save s = save_of(w);
    assert_load_refused(w, s, TYPES(&inert, &listening_thinker), WEFT_ERR_FORMAT,
                        "member text has a value at index 1");
    free(s.bytes);
    fixture_close(w);
}
END_TEST

static void note_as_script(weft_world *w, SPARE weft_object *self, SPARE void *data) {
    note(w, weft_restarted(w) ? "again" : "first");
    for (;;)
        note_event(w, weft_wait(w, 6));
}

static weft_tick note_as_thinker(weft_world *w, SPARE weft_object *self, SPARE void *data, weft_event why) {
    note_event(w, why);
    return why.kind == WEFT_STARTED ? 6 : 0;
}

START_TEST(a_type_may_gain_lose_or_change_its_behaviour) {
    const weft_type types[] = {{"a"}, {"a", .script = note_as_script}, {"a", .think = note_as_thinker}};
    const char *const at_first[] = {"", "first", "STARTED@0"};
    const char *const after[3][3] = {
        {"", "first", "STARTED@2"},
        {"", "again MESSAGE1@2 GONE2@2", "STARTED@2 MESSAGE1@2 GONE2@2"},
        {"", "again MESSAGE1@2 GONE2@2", "MESSAGE1@2 GONE2@2 TIMER@6"},
    };
    for (size_t turn = 0; turn < 9; turn++) {
        weft_world *w = fixture_open((weft_world_def){0});
        weft_object *object = weft_spawn(w, &types[turn / 3], NULL);
        weft_watch(w, object, weft_spawn(w, NULL, NULL));
        fixture_step(w, 2);
        assert_notes(w, at_first[turn / 3]);
        weft_send(w, object, (weft_message){.code = 1});
        copy_by_saving(w, w, TYPES(&types[turn % 3]));
        weft_destroy(w, weft_find(w, 2));
        copy_by_saving(w, w, TYPES(&types[turn % 3]));
        fixture_step(w, 5);
        assert_notes(w, after[turn / 3][turn % 3]);
        fixture_close(w);
    }
}
END_TEST

START_TEST(a_type_that_cannot_be_saved_or_matched_is_refused_by_name) {
    const weft_type opaque = {"opaque", 8}, nameless = {NULL}, twins[] = {{"twin"}, {"twin"}};
    const weft_type bare = {"opaque"}, longer = {"opaque2"}, shorter = {"opaqu"}, huge = {"huge", 1 << 20};
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *object = weft_spawn(w, &opaque, NULL);
    refuses(ARGUMENT, "object 1: type opaque has 8 bytes of data and no members", weft_save_bytes, w, NULL,
            0);
    weft_destroy(w, object);
    object = weft_spawn(w, &nameless, NULL);
    refuses(ARGUMENT, "object 2: its type has no name", weft_save_bytes, w, NULL, 0);
    weft_destroy(w, object);
    weft_spawn(w, &twins[0], NULL);
    weft_spawn(w, &inert, NULL);
    weft_spawn(w, &twins[1], NULL);
    refuses(ARGUMENT, "two types are named twin", weft_save_bytes, w, NULL, 0);

    save s = save_of_one(&bare, NULL);
    assert_load_refused(w, s, TYPES(&longer, &shorter), WEFT_ERR_FORMAT,
                        "the type opaque, which is not among");
    assert_load_refused(w, s, TYPES(&opaque), WEFT_ERR_ARGUMENT,
                        "type opaque has 8 bytes of data and no members");
    assert_load_refused(w, s, TYPES(&bare, &nameless), WEFT_ERR_ARGUMENT, "types[1] has no name");
    assert_load_refused(w, s, TYPES(&twins[0], &bare, &twins[1]), WEFT_ERR_ARGUMENT,
                        "two types are named twin");
    assert_load_refused(w, s, TYPES(&bare, &huge), WEFT_ERR_LIMIT, "type huge: size is");
    assert_ok(weft_load_bytes(w, s.bytes, s.size, TYPES(&longer, &twins[0], &bare, &shorter)));
    ck_assert_ptr_eq(weft_type_of(w, weft_find(w, 1)), &bare);
    free(s.bytes);
    fixture_close(w);
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF(
        "saving types", an_integer_changes_width_exactly_when_its_value_fits,
        a_float_widens_and_a_double_narrows_only_without_loss,
        a_fixed_array_grows_with_zeros_and_shrinks_only_by_zeros, a_member_whose_kind_has_changed_is_refused,
        members_are_found_by_name_when_others_come_go_and_move, a_type_may_gain_lose_or_change_its_behaviour,
        a_type_that_cannot_be_saved_or_matched_is_refused_by_name);
}
