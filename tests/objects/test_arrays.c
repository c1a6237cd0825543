#include "suite.h"
#include "support/actors.h"

#include <string.h>

static void set_text(weft_world *w, weft_object *owner, const char *text) {
    assert_ok(weft_string_set(w, owner, &write_actor(w, owner)->text, text));
}

static const char *text_of(weft_world *w, weft_object *owner) {
    return weft_string(read_actor(w, owner)->text);
}

static unsigned char *resize(weft_world *w, weft_object *owner, size_t size) {
    return weft_array_write(w, owner, &write_actor(w, owner)->text, size);
}

START_TEST(null_is_the_empty_array) {
    ck_assert_uint_eq(weft_array_size(NULL), 0);
    ck_assert_ptr_null(weft_array_read(NULL));
    ck_assert_str_eq(weft_string(NULL), "");

    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *owner = weft_spawn(w, &inert, NULL);
    uint64_t empty = weft_hash(w);
    set_text(w, owner, "full");
    ck_assert_uint_ne(weft_hash(w), empty);
    ck_assert_ptr_null(resize(w, owner, 0));
    ck_assert_uint_eq(weft_hash(w), empty);
    set_text(w, owner, "");
    ck_assert_ptr_null(weft_array_read(read_actor(w, owner)->text));
    ck_assert_uint_eq(weft_hash(w), empty);
    fixture_close(w);
}
END_TEST

START_TEST(resizing_keeps_old_bytes_and_zeroes_new_ones) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *owner = weft_spawn(w, &inert, NULL);
    dice d = {2};
    size_t old_size = 0;
    for (int i = 0; i < 600; i++) {
        size_t size = (size_t)dice_below(&d, 2 << dice_below(&d, 16)) + 1;
        unsigned char *bytes = resize(w, owner, size);
        ck_assert(bytes && (uintptr_t)bytes % 16 == 0);
        for (size_t at = 0; at < size; at++) {
            assert_that(bytes[at] == (at < old_size ? at % 251 + 1 : 0));
            bytes[at] = (unsigned char)(at % 251 + 1);
        }
        const weft_array *array = read_actor(w, owner)->text;
        assert_that(weft_array_size(array) == size && weft_array_read(array) == bytes);
        assert_that(strlen(weft_string(array)) == size);
        old_size = size;
    }
    fixture_close(w);
}
END_TEST

START_TEST(copies_share_until_one_writes) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *first = weft_spawn(w, &inert, NULL);
    weft_object *copied = weft_spawn(w, &inert, NULL);
    set_text(w, first, "weft");
    assert_ok(weft_array_copy(w, copied, &write_actor(w, copied)->text, read_actor(w, first)->text));
    weft_object *spawned = weft_spawn(w, &inert, read_actor(w, first));
    ck_assert(text_of(w, first) == text_of(w, copied) && text_of(w, first) == text_of(w, spawned));

    resize(w, copied, 4)[0] = 'l';
    ck_assert_str_eq(text_of(w, first), "weft");
    assert_ok(weft_destroy(w, first));
    ck_assert_str_eq(text_of(w, copied), "left");
    ck_assert_str_eq(text_of(w, spawned), "weft");
    fixture_close(w);
}
END_TEST

START_TEST(an_array_may_be_set_from_itself) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *owner = weft_spawn(w, &inert, NULL);
    set_text(w, owner, "warp and weft, over and under, from one selvedge to the other");
    actor *data = write_actor(w, owner);
    assert_ok(weft_array_copy(w, owner, &data->text, data->text));
    set_text(w, owner, text_of(w, owner) + 5);
    ck_assert_str_eq(text_of(w, owner), "and weft, over and under, from one selvedge to the other");
    set_text(w, owner, text_of(w, owner) + 51);
    ck_assert_str_eq(text_of(w, owner), "other");
    fixture_close(w);
}
END_TEST

START_TEST(a_clone_shares_its_arrays_until_they_are_written) {
    enum { SIZE = 100000 };
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *owner = weft_spawn(w, &inert, NULL);
    resize(w, owner, SIZE)[0] = 'a';
    size_t before = weft_get_stats(w).bytes;
    weft_layer *base = weft_enter(w, weft_fork(w));
    write_actor(w, owner)->number = 1;
    ck_assert_uint_lt(weft_get_stats(w).bytes, before + SIZE / 4);
    resize(w, owner, SIZE)[0] = 'b';
    ck_assert_uint_ge(weft_get_stats(w).bytes, before + SIZE);
    ck_assert_str_eq(text_of(w, owner), "b");

    assert_ok(weft_drop(w, weft_enter(w, base)));
    ck_assert_str_eq(text_of(w, owner), "a");
    ck_assert_uint_eq(weft_get_stats(w).bytes, before);
    assert_ok(weft_destroy(w, owner));
    ck_assert_uint_le(weft_get_stats(w).bytes, before - SIZE);
    fixture_close(w);
}
END_TEST

SCRIPT(speller) {
    for (size_t length = 1;; length++) {
        char *letters = weft_array_write(w, self, &me->text, length);
        letters[length - 1] = (char)me->number;
        weft_yield(w);
    }
}

START_TEST(a_scripts_array_grows_apart_in_each_layer) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *owner = spawn_actor(w, &speller, (actor){.number = 'a'});
    fixture_step(w, 2);
    weft_layer *base = weft_enter(w, weft_fork(w));
    write_actor(w, owner)->number = 'b';
    fixture_step(w, 3);
    ck_assert_str_eq(text_of(w, owner), "aabbb");
    weft_enter(w, base);
    fixture_step(w, 1);
    ck_assert_str_eq(text_of(w, owner), "aaa");
    fixture_close(w);
}
END_TEST

SCRIPT(hoarder) {
    assert_that(weft_array_write(w, self, &me->text, 50000) != NULL);
    if (me->number == 1)
        weft_destroy(w, self);
    if (me->number == 2)
        weft_sleep(w, WEFT_FOREVER);
}

START_TEST(a_script_frees_its_arrays_however_it_ends) {
    weft_world *w = fixture_open((weft_world_def){0});
    for (int ending = 0; ending < 3; ending++) {
        weft_object *owner = spawn_actor(w, &hoarder, (actor){.number = ending});
        fixture_step(w, 1);
        ck_assert_int_eq(weft_destroy(w, owner), ending == 2 ? WEFT_OK : WEFT_ERR_DEAD);
        ck_assert_uint_lt(weft_get_stats(w).bytes, 50000);
    }
    fixture_close(w);
}
END_TEST

typedef struct squad {
    weft_array *names[2];
    weft_array *troops;
} squad;

static const weft_member squad_members[] = {WEFT_FIXED_ARRAY(squad, names, WEFT_MEMBER_ARRAY),
                                            WEFT_MEMBER(squad, troops, WEFT_MEMBER_REF_ARRAY)};
static const weft_type squad_type = {"squad", sizeof(squad), .members = squad_members, .member_count = 2};

static uint64_t hash_of_a_squad(const char *first, const char *second, uint64_t troop_id) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *owner = weft_spawn(w, &squad_type, NULL);
    weft_spawn(w, NULL, NULL);
    squad *data = weft_write(w, owner);
    assert_ok(weft_string_set(w, owner, &data->names[0], first));
    assert_ok(weft_string_set(w, owner, &data->names[1], second));
    weft_object **troops =
        (weft_object **)weft_array_write(w, owner, &data->troops, 2 * sizeof(weft_object *));
    troops[1] = weft_find(w, troop_id);
    uint64_t hash = weft_hash(w);
    fixture_close(w);
    return hash;
}

START_TEST(arrays_hash_by_their_contents) {
    uint64_t hash = hash_of_a_squad("ab", "c", 1);
    ck_assert_uint_eq(hash_of_a_squad("ab", "c", 1), hash);
    ck_assert_uint_ne(hash_of_a_squad("ab", "d", 1), hash);
    ck_assert_uint_ne(hash_of_a_squad("a", "bc", 1), hash);
    ck_assert_uint_ne(hash_of_a_squad("ab", "c", 2), hash);
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("arrays", null_is_the_empty_array, resizing_keeps_old_bytes_and_zeroes_new_ones,
                    copies_share_until_one_writes, an_array_may_be_set_from_itself,
                    a_clone_shares_its_arrays_until_they_are_written,
                    a_scripts_array_grows_apart_in_each_layer, a_script_frees_its_arrays_however_it_ends,
                    arrays_hash_by_their_contents);
}
