#include "suite.h"
#include "support/actors.h"

START_TEST(each_field_holds_its_own_value_for_each_object) {
    enum { OBJECTS = 700, FIELDS = 3 };
    static uint64_t expected[FIELDS][OBJECTS];
    weft_world *w = fixture_open((weft_world_def){0});
    weft_field *fields[FIELDS] = {weft_field_create(w), weft_field_create(w), weft_field_create(w)};
    for (int i = 0; i < OBJECTS; i++)
        weft_spawn(w, i % 2 ? &inert : NULL, NULL);
    dice d = {3};
    for (int i = 0; i < 20000; i++) {
        int f = dice_below(&d, FIELDS);
        int o = dice_below(&d, OBJECTS);
        uint64_t bits = dice_one_in(&d, 2) ? 0 : dice_bits(&d);
        uint64_t mask = dice_one_in(&d, 2) ? UINT64_MAX : dice_bits(&d);
        weft_object *object = weft_find(w, (uint64_t)o + 1);
        assert_ok(mask == UINT64_MAX ? weft_field_set(w, fields[f], object, bits)
                                     : weft_field_set_bits(w, fields[f], object, bits, mask));
        expected[f][o] ^= (expected[f][o] ^ bits) & mask;
    }
    for (int f = 0; f < FIELDS; f++) {
        size_t count = 0;
        for (int o = 0; o < OBJECTS; o++) {
            assert_that(weft_field_get(w, fields[f], weft_find(w, (uint64_t)o + 1)) == expected[f][o]);
            count += expected[f][o] != 0;
        }
        ck_assert_uint_eq(weft_field_count(w, fields[f]), count);
    }
    fixture_close(w);
}
END_TEST

static void set_all(weft_world *w, weft_field *field, uint64_t value) {
    for (weft_object *at = weft_next(w, NULL, NULL); at; at = weft_next(w, NULL, at))
        assert_ok(weft_field_set(w, field, at, value));
}

START_TEST(zero_takes_no_memory) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_field *field = weft_field_create(w);
    for (int i = 0; i < 5000; i++)
        weft_spawn(w, &inert, NULL);
    set_all(w, field, 0);
    size_t empty = weft_get_stats(w).bytes;
    set_all(w, field, 1);
    ck_assert_uint_gt(weft_get_stats(w).bytes, empty);
    set_all(w, field, 0);
    ck_assert_uint_eq(weft_get_stats(w).bytes, empty);
    set_all(w, field, 1);
    weft_field_clear(w, field);
    ck_assert_uint_eq(weft_get_stats(w).bytes, empty);
    ck_assert_uint_eq(weft_field_count(w, field), 0);
    fixture_close(w);
}
END_TEST

START_TEST(values_go_with_their_object) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_field *field = weft_field_create(w);
    weft_object *old = weft_spawn(w, &inert, NULL);
    assert_ok(weft_field_set(w, field, old, 5));
    assert_ok(weft_destroy(w, old));
    ck_assert_uint_eq(weft_field_count(w, field), 0);
    weft_object *heir = weft_spawn(w, &inert, NULL);
    ck_assert_uint_eq(weft_field_get(w, field, heir), 0);
    assert_ok(weft_field_set(w, field, heir, 6));
    ck_assert_uint_eq(weft_field_get(w, field, old), 0);
    fixture_close(w);
}
END_TEST

START_TEST(fields_are_forked_without_clones_and_never_hashed) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *object = weft_spawn(w, &inert, NULL);
    uint64_t hash = weft_hash(w);
    weft_field *field = weft_field_create(w);
    assert_ok(weft_field_set(w, field, object, 1));
    weft_layer *base = weft_enter(w, weft_fork(w));
    ck_assert_uint_eq(weft_field_get(w, field, object), 1);
    assert_ok(weft_field_set(w, field, object, 2));
    ck_assert_uint_eq(weft_get_stats(w).clones, 0);
    ck_assert_uint_eq(weft_hash(w), hash);

    weft_layer *fork = weft_enter(w, base);
    ck_assert_uint_eq(weft_field_get(w, field, object), 1);
    weft_field_clear(w, field);
    weft_enter(w, fork);
    ck_assert_uint_eq(weft_field_get(w, field, object), 2);
    fixture_close(w);
}
END_TEST

START_TEST(a_new_field_is_empty_in_every_layer_and_in_the_past) {
    weft_world *w = fixture_open((weft_world_def){.history = 2});
    weft_object *object = weft_spawn(w, &inert, NULL);
    weft_field *old = weft_field_create(w);
    assert_ok(weft_field_set(w, old, object, 1));
    fixture_step(w, 3);
    weft_layer *fork = weft_fork(w);
    weft_field_destroy(w, old);
    weft_field_destroy(w, NULL);
    weft_field *fresh = weft_field_create(w);
    weft_layer *layers[] = {weft_base(w), fork, weft_past(w, 1)};
    for (size_t i = 0; i < COUNT_OF(layers); i++) {
        ck_assert_ptr_nonnull(weft_enter(w, layers[i]));
        ck_assert_uint_eq(weft_field_get(w, fresh, object), 0);
        ck_assert_uint_eq(weft_field_count(w, fresh), 0);
    }
    fixture_close(w);
}
END_TEST

START_TEST(the_field_past_the_limit_is_refused_until_one_ends) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *object = weft_spawn(w, NULL, NULL);
    weft_field *fields[WEFT_MAX_FIELDS];
    for (uint64_t i = 0; i < WEFT_MAX_FIELDS; i++) {
        fields[i] = weft_field_create(w);
        assert_ok(weft_field_set(w, fields[i], object, i + 1));
    }
    ck_assert_ptr_null(weft_field_create(w));
    assert_refused(w, WEFT_ERR_LIMIT, "256");
    for (uint64_t i = 0; i < WEFT_MAX_FIELDS; i++)
        assert_that(weft_field_get(w, fields[i], object) == i + 1);
    weft_field_destroy(w, fields[100]);
    ck_assert_ptr_nonnull(weft_field_create(w));
    assert_ok(weft_destroy(w, object));
    ck_assert_uint_eq(weft_field_count(w, fields[WEFT_MAX_FIELDS - 1]), 0);
    fixture_close(w);
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("fields", each_field_holds_its_own_value_for_each_object, zero_takes_no_memory,
                    values_go_with_their_object, fields_are_forked_without_clones_and_never_hashed,
                    a_new_field_is_empty_in_every_layer_and_in_the_past,
                    the_field_past_the_limit_is_refused_until_one_ends);
}
