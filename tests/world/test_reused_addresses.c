/* Nothing is taken for another thing that has had its address. */
#include "base/handles.h"
#include "memory/blob.h"
#include "suite.h"
#include "support/actors.h"
#include "support/refusals.h"
#include "support/reloads.h"

START_TEST(a_level_loaded_over_another_answers_as_the_world_that_saved_it) {
    for (uint64_t seed = 1; seed <= 4; seed++)
        ck_assert_pstr_eq(reloads_run(seed, WEFT_NO_WORKERS), NULL);
}
END_TEST

START_TEST(a_handle_never_comes_back_however_often_its_slot_is_used) {
    heap h = {0};
    handles set;
    heap_open(&h, (weft_allocator){0});
    ck_assert(handles_open(&h, &set, 1));
    handle_entry *slot = handles_add(&set, &h);
    const void *dropped = handle_of(slot);
    for (int i = 0; i < 1 << 20; i++) {
        handles_remove(&set, slot);
        slot = handles_add(&set, &h);
        assert_that(handle_of(slot) != dropped);
    }
    ck_assert_ptr_null(handles_find(&set, dropped, "layer"));
    ck_assert_ptr_eq(handles_find(&set, handle_of(slot), "layer"), slot);
    handles_close(&h, &set);
    heap_close(&h);
}
END_TEST

START_TEST(the_handles_of_a_destroyed_world_are_refused_by_the_next) {
    weft_layer *layer = NULL;
    weft_field *field = NULL;
    weft_request *request = NULL;
    for (int i = 0; i < 6; i++) {
        weft_world *w = fixture_open((weft_world_def){0});
        weft_layer *new_layer = weft_fork(w);
        weft_field *new_field = weft_field_create(w);
        weft_request *new_request = weft_submit(w, NULL, NULL, 0);
        if (i > 0) {
            refuses(ARGUMENT, "another world", weft_drop, w, layer);
            refuses(ARGUMENT, "another world", weft_field_count, w, field);
            refuses(ARGUMENT, "another world", weft_finish, w, request);
        }
        layer = new_layer, field = new_field, request = new_request;
        fixture_close(w);
    }
}
END_TEST

START_TEST(a_type_is_checked_again_when_a_name_changes_in_place) {
    char name[] = "y";
    const weft_member members[] = {
        {.name = "x", .kind = WEFT_MEMBER_INT, .offset = 0, .size = 4, .count = 1},
        {.name = name, .kind = WEFT_MEMBER_INT, .offset = 4, .size = 4, .count = 1}};
    const weft_type type = {.name = "pair", .size = 8, .members = members, .member_count = 2};
    weft_world *w = fixture_open((weft_world_def){0});
    assert_ok(weft_destroy(w, weft_spawn(w, &type, NULL)));
    name[0] = 'x';
    refuses(ARGUMENT, "declared twice", weft_spawn, w, &type, NULL);
    fixture_close(w);
}
END_TEST

START_TEST(an_array_tells_its_heap_from_one_at_the_same_offset_in_another_arena) {
    heap h = {0};
    heap_open(&h, (weft_allocator){0});
    blob *array = blob_make(&h, 1);
    ck_assert(blob_belongs(&h, array));
    for (int bit = 6; bit < 48; bit++) {
        uintptr_t other = (uintptr_t)&h + ((uintptr_t)1 << bit);
        ck_assert(!blob_belongs((const heap *)other, array)); /* NOLINT(performance-no-int-to-ptr) */
    }
    blob_release(&h, &array);
    heap_close(&h);
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("reused_addresses", a_level_loaded_over_another_answers_as_the_world_that_saved_it,
                    a_handle_never_comes_back_however_often_its_slot_is_used,
                    the_handles_of_a_destroyed_world_are_refused_by_the_next,
                    a_type_is_checked_again_when_a_name_changes_in_place,
                    an_array_tells_its_heap_from_one_at_the_same_offset_in_another_arena);
}
