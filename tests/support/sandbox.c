#include "sandbox.h"

sandbox sandbox_open(void) {
    weft_world *w = fixture_open((weft_world_def){.history = SANDBOX_HISTORY});
    sandbox s = {.world = w, .field = weft_field_create(w)};
    s.walker = weft_spawn(w, &listening_script, NULL);
    s.wall =
        fixture_body(w, (weft_body_def){.kind = WEFT_STATIC, .position = {5, 0}, .shape = weft_box(1, 4)});
    s.bodiless = weft_spawn(w, &inert, NULL);
    assert_ok(weft_set_body(w, s.walker, &(weft_body_def){.shape = weft_circle(1)}));
    assert_ok(weft_move_to(w, s.walker, cpv(0, 100), 1));
    assert_ok(weft_string_set(w, s.walker, &write_actor(w, s.walker)->text, "walker"));
    assert_ok(weft_field_set(w, s.field, s.walker, 7));
    fixture_step(w, 3);
    s.fork = weft_fork(w);
    s.hash = weft_hash(w);
    return s;
}

void sandbox_close(sandbox s) {
    weft_world *w = s.world;
    ck_assert_uint_eq(weft_hash(w), s.hash);
    ck_assert_uint_eq(weft_get_stats(w).layers, 2);
    ck_assert_uint_eq(weft_field_get(w, s.field, s.walker), 7);
    fixture_step(w, 2);
    uint64_t later = weft_hash(w);
    ck_assert_ptr_eq(weft_enter(w, s.fork), weft_base(w));
    fixture_step(w, 2);
    ck_assert_uint_eq(weft_hash(w), later);
    fixture_close(w);
}
