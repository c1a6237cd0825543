#include "suite.h"
#include "support/actors.h"

#include <string.h>

START_TEST(spawn_copies_its_data_or_gives_zeros) {
    weft_world *w = fixture_open((weft_world_def){0});
    actor data = {.number = 7, .place = {1, 2}};
    weft_object *copied = weft_spawn(w, &inert, &data);
    data.number = 8;
    ck_assert_int_eq(read_actor(w, copied)->number, 7);
    assert_vect_near(read_actor(w, copied)->place, cpv(1, 2), 0);
    ck_assert_ptr_eq(weft_type_of(w, copied), &inert);

    assert_ok(weft_destroy(w, copied));
    const actor *blank = read_actor(w, weft_spawn(w, &inert, NULL));
    ck_assert(blank->number == 0 && blank->place.y == 0 && !blank->other && !blank->text);
    fixture_close(w);
}
END_TEST

START_TEST(spawn_may_copy_another_objects_struct) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *last = spawn_actor(w, &inert, (actor){.number = 41});
    for (int i = 0; i < 5000; i++)
        last = weft_spawn(w, &inert, weft_read(w, last));
    ck_assert_int_eq(read_actor(w, last)->number, 41);
    fixture_close(w);
}
END_TEST

START_TEST(objects_of_every_size_are_aligned_and_keep_apart) {
    enum { SIZES = 96, EACH = 12 };
    static weft_type types[SIZES];
    static weft_object *objects[SIZES][EACH];
    weft_world *w = fixture_open((weft_world_def){0});
    for (size_t t = 0; t < SIZES; t++) {
        size_t rank = t + 1;
        size_t size = rank < SIZES ? rank + rank * rank * rank / 54 : WEFT_MAX_OBJECT_SIZE;
        types[t] = (weft_type){.name = "block", .size = size};
        for (size_t i = 0; i < EACH; i++) {
            objects[t][i] = weft_spawn(w, &types[t], NULL);
            void *data = weft_write(w, objects[t][i]);
            assert_that(data && (uintptr_t)data % 16 == 0);
            memset(data, (unsigned char)(t * EACH + i), size);
        }
    }
    for (size_t t = 0; t < SIZES; t++) {
        for (size_t i = 0; i < EACH; i++) {
            const unsigned char *bytes = weft_read(w, objects[t][i]);
            for (size_t at = 0; at < types[t].size; at++)
                assert_that(bytes[at] == (unsigned char)(t * EACH + i));
        }
    }
    fixture_close(w);
}
END_TEST

START_TEST(ids_count_from_one_and_are_never_reused) {
    weft_world *w = fixture_open((weft_world_def){0});
    for (uint64_t id = 1; id <= 1000; id++) {
        weft_object *object = weft_spawn(w, id % 2 ? &inert : NULL, NULL);
        assert_that(weft_id(w, object) == id && weft_find(w, id) == object);
        if (id % 3 == 0)
            assert_ok(weft_destroy(w, object));
    }
    for (uint64_t id = 0; id <= 1010; id++)
        assert_that((weft_find(w, id) != NULL) == (id % 3 != 0 && id <= 1000));
    ck_assert_ptr_null(weft_find(w, UINT64_MAX));
    ck_assert_ptr_null(weft_find(w, WEFT_HOST_ID + 1));
    ck_assert_ptr_null(weft_find(w, ((uint64_t)1 << 32) + 1));
    ck_assert_uint_eq(weft_get_stats(w).objects, 667);
    fixture_close(w);
}
END_TEST

START_TEST(a_dead_object_is_ordinary_in_every_call) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_field *field = weft_field_create(w);
    weft_object *living = weft_spawn(w, &listening_script, NULL);
    weft_object *dead = fixture_body(w, (weft_body_def){.position = {1, 1}, .velocity = {1, 1}, .angle = 1});
    assert_ok(weft_destroy(w, dead));
    uint64_t hash = weft_hash(w);

    ck_assert(!weft_alive(w, dead) && !weft_alive(w, NULL));
    ck_assert(!weft_read(w, dead) && !weft_write(w, dead) && !weft_type_of(w, dead) && !weft_id(w, dead));
    ck_assert_uint_eq(weft_field_get(w, field, dead), 0);
    assert_vect_near(weft_position(w, dead), cpvzero, 0);
    assert_vect_near(weft_velocity(w, dead), cpvzero, 0);
    assert_near(weft_angle(w, dead), 0, 0);
    assert_vect_near(weft_blended_pose(w, dead, 1).position, cpvzero, 0);
    ck_assert_uint_eq(weft_touching(w, dead, NULL, 0), 0);
    weft_body_def body = {0};
    weft_status statuses[] = {
        weft_destroy(w, dead),
        weft_send(w, dead, (weft_message){0}),
        weft_watch(w, dead, living),
        weft_field_set(w, field, dead, 1),
        weft_field_set_bits(w, field, dead, 1, 1),
        weft_set_body(w, dead, &body),
        weft_get_body(w, dead, &body),
        weft_teleport(w, dead, cpvzero, 0),
        weft_set_velocity(w, dead, cpvzero),
        weft_move_to(w, dead, cpvzero, 1),
    };
    for (size_t i = 0; i < COUNT_OF(statuses); i++)
        ck_assert_msg(statuses[i] == WEFT_ERR_DEAD, "call %zu gave %d", i, (int)statuses[i]);
    ck_assert_int_eq(weft_last_status(), WEFT_ERR_DEAD);
    ck_assert_uint_eq(weft_hash(w), hash);
    fixture_close(w);
}
END_TEST

/* More reuses than the spare bits of an address could count. */
START_TEST(stale_reference_reads_as_dead_after_its_slot_is_reused) {
    enum { REUSES = 1200000, KEPT = 4 };
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *stale[KEPT] = {0};
    for (int i = 0; i < REUSES; i++) {
        weft_object *fresh = weft_spawn(w, &inert, NULL);
        for (int k = 0; k < KEPT; k++)
            assert_that(fresh != stale[k]);
        assert_that(weft_alive(w, fresh) && !weft_alive(w, stale[i % KEPT]));
        assert_ok(weft_destroy(w, fresh));
        if (i < KEPT)
            stale[i] = fresh;
    }
    fixture_close(w);
}
END_TEST

START_TEST(next_walks_in_id_order_whatever_the_slots) {
    weft_world *w = fixture_open((weft_world_def){0});
    ck_assert_ptr_null(weft_next(w, NULL, NULL));
    dice d = {1};
    for (int i = 1; i <= 3000; i++) {
        weft_spawn(w, i % 4 ? NULL : &inert, NULL);
        weft_object *victim = weft_find(w, (uint64_t)dice_below(&d, i) + 1);
        if (victim)
            assert_ok(weft_destroy(w, victim));
    }
    weft_object *any = NULL;
    weft_object *typed = NULL;
    for (uint64_t id = 1; id <= 3000; id++) {
        weft_object *expected = weft_find(w, id);
        if (!expected)
            continue;
        any = weft_next(w, NULL, any);
        typed = id % 4 ? typed : weft_next(w, &inert, typed);
        assert_that(any == expected && (id % 4 || typed == expected));
    }
    ck_assert(any && typed && !weft_next(w, NULL, any) && !weft_next(w, &inert, typed));
    fixture_close(w);
}
END_TEST

START_TEST(a_walk_may_destroy_as_it_goes) {
    weft_world *w = fixture_open((weft_world_def){0});
    for (int i = 0; i < 500; i++)
        weft_spawn(w, &inert, NULL);
    uint64_t visited = 0;
    for (weft_object *at = weft_next(w, &inert, NULL); at; at = weft_next(w, &inert, at)) {
        assert_that(weft_id(w, at) == ++visited);
        assert_ok(weft_destroy(w, at));
    }
    ck_assert_uint_eq(visited, 500);
    ck_assert_uint_eq(weft_get_stats(w).objects, 0);
    fixture_close(w);
}
END_TEST

START_TEST(a_walk_may_replace_what_it_destroys) {
    weft_world *w = fixture_open((weft_world_def){0});
    for (int i = 0; i < 50; i++)
        weft_spawn(w, &inert, NULL);
    uint64_t visited = 0;
    for (weft_object *at = weft_next(w, &inert, NULL); at; at = weft_next(w, &inert, at)) {
        assert_that(weft_id(w, at) == ++visited);
        assert_ok(weft_destroy(w, at));
        if (visited <= 50)
            weft_spawn(w, &inert, NULL);
    }
    ck_assert_uint_eq(visited, 100);
    fixture_close(w);
}
END_TEST

typedef struct every_kind {
    int8_t small;
    uint16_t several[3];
    float single;
    double precise;
    cpVect vector;
    char bytes[5];
    int undeclared;
} every_kind;

static const weft_member every_member[] = {
    WEFT_MEMBER(every_kind, small, WEFT_MEMBER_INT),
    WEFT_FIXED_ARRAY(every_kind, several, WEFT_MEMBER_UINT),
    WEFT_MEMBER(every_kind, single, WEFT_MEMBER_FLOAT),
    WEFT_MEMBER(every_kind, precise, WEFT_MEMBER_FLOAT),
    WEFT_MEMBER(every_kind, vector, WEFT_MEMBER_VECT),
    WEFT_MEMBER(every_kind, bytes, WEFT_MEMBER_BYTES),
};

START_TEST(the_hash_covers_each_declared_byte_and_no_other) {
    static const weft_type type = {"every_kind", sizeof(every_kind), .members = every_member,
                                   .member_count = COUNT_OF(every_member)};
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *object = weft_spawn(w, &type, NULL);
    uint64_t blank = weft_hash(w);
    for (size_t at = 0; at < sizeof(every_kind); at++) {
        bool declared = false;
        for (const weft_member *m = every_member; m < every_member + COUNT_OF(every_member); m++)
            declared |= at >= m->offset && at < m->offset + m->size * m->count;
        ((unsigned char *)weft_write(w, object))[at] = 1;
        ck_assert_msg((weft_hash(w) != blank) == declared, "byte %zu", at);
        ((unsigned char *)weft_write(w, object))[at] = 0;
        ck_assert_uint_eq(weft_hash(w), blank);
    }
    fixture_close(w);
}
END_TEST

/* The order of destruction decides which slots the later objects get. */
static uint64_t hash_of_a_ring(bool reversed, uint64_t stride) {
    weft_world *w = fixture_open((weft_world_def){0});
    for (int i = 0; i < 10; i++)
        weft_spawn(w, &inert, NULL);
    for (uint64_t i = 0; i < 10; i++)
        assert_ok(weft_destroy(w, weft_find(w, reversed ? 10 - i : i + 1)));
    for (int i = 0; i < 10; i++)
        weft_spawn(w, &inert, NULL);
    for (uint64_t i = 0; i < 10; i++)
        write_actor(w, weft_find(w, 11 + i))->other = weft_find(w, 11 + (i + stride) % 10);
    uint64_t hash = weft_hash(w);
    fixture_close(w);
    return hash;
}

START_TEST(references_hash_by_id_and_not_by_address) {
    ck_assert_uint_eq(hash_of_a_ring(false, 1), hash_of_a_ring(true, 1));
    ck_assert_uint_ne(hash_of_a_ring(false, 1), hash_of_a_ring(false, 2));
}
END_TEST

START_TEST(a_dead_reference_hashes_alike_whatever_keeps_its_slot) {
    uint64_t hashes[2];
    for (int keep = 0; keep < 2; keep++) {
        weft_world *w = fixture_open((weft_world_def){0});
        weft_object *target = weft_spawn(w, &inert, NULL);
        spawn_actor(w, &inert, (actor){.other = target});
        ck_assert(!keep || weft_fork(w));
        assert_ok(weft_destroy(w, target));
        weft_spawn(w, &inert, NULL);
        hashes[keep] = weft_hash(w);
        fixture_close(w);
    }
    ck_assert_uint_eq(hashes[0], hashes[1]);
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF(
        "objects", spawn_copies_its_data_or_gives_zeros, spawn_may_copy_another_objects_struct,
        objects_of_every_size_are_aligned_and_keep_apart, ids_count_from_one_and_are_never_reused,
        a_dead_object_is_ordinary_in_every_call, stale_reference_reads_as_dead_after_its_slot_is_reused,
        next_walks_in_id_order_whatever_the_slots, a_walk_may_destroy_as_it_goes,
        a_walk_may_replace_what_it_destroys, the_hash_covers_each_declared_byte_and_no_other,
        references_hash_by_id_and_not_by_address, a_dead_reference_hashes_alike_whatever_keeps_its_slot);
}
