#include "rollbacks.h"

#include "saves.h"

enum { OPENING_OBJECTS = 24 };

rollback_game rollback_game_open(uint64_t seed) {
    rollback_game g = {.caller = {.dice = {seed}, .spawns_scripts = true}, .history = seed % 2 ? 0 : 3};
    weft_world *w = g.caller.world = fixture_open(
        (weft_world_def){.dt = seed % 3 ? 1.0 / 8 : 1.0 / 60, .gravity = {0, -10}, .history = g.history});
    for (int i = 0; i < 2 * OPENING_OBJECTS; i++)
        (i < OPENING_OBJECTS ? call_spawn : call_set_body)(&g.caller);
    for (int i = 0; i < ROLLBACK_LAYERS; i++)
        g.layers[i] = i ? weft_fork(w) : weft_base(w);
    return g;
}

void rollback_game_close(rollback_game *g) {
    fixture_forgive(g->caller.world);
    fixture_close(g->caller.world);
}

static void replace_a_layer(rollback_game *g) {
    weft_world *w = g->caller.world;
    weft_layer **place = &g->layers[any_below(&g->caller, ROLLBACK_LAYERS)];
    weft_layer *copy = weft_past(w, any_below(&g->caller, g->history + 1));
    weft_enter(w, copy);
    assert_ok(place == g->layers ? weft_promote(w, copy) : weft_drop(w, *place));
    *place = copy;
}

void rollback_game_move(rollback_game *g) {
    weft_world *w = g->caller.world;
    int what = any_below(&g->caller, 100);
    if (what < 55)
        call_anything(&g->caller);
    else if (what < 85)
        assert_ok(weft_step(w));
    else if (what < 94)
        weft_enter(w, g->layers[any_below(&g->caller, ROLLBACK_LAYERS)]);
    else if (what < 99)
        replace_a_layer(g);
    else
        copy_by_saving(w, w, gremlin_types, GREMLIN_TYPE_COUNT);
}
