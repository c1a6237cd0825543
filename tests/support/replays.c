#include "replays.h"

#include "saves.h"

stage *replayed_stage_open(int index, cpVect gravity) {
    stage *s = stage_open(index, (weft_world_def){.history = REPLAY_HISTORY});
    assert_ok(weft_set_gravity(s->w, stage_vector(s, gravity)));
    return s;
}

static void assert_rolls_back(weft_world *w, int ticks) {
    uint64_t hash = weft_hash(w);
    weft_layer *past = weft_past(w, ticks), *present = weft_enter(w, past);
    fixture_step(w, ticks);
    assert_that(weft_hash(w) == hash);
    weft_enter(w, present);
    assert_ok(weft_drop(w, past));
}

void replayed_step(stage *s, int ticks) {
    weft_world *loaded = fixture_open((weft_world_def){.units_per_meter = s->scale});
    for (int tick = 0; tick < ticks; tick++) {
        copy_by_saving(s->w, loaded, NULL, 0);
        fixture_step(loaded, 1);
        stage_step(s, 1);
        assert_that(weft_hash(loaded) == weft_hash(s->w));
        /* History lacks what the test did before the first of these ticks. */
        if (tick > 0)
            assert_rolls_back(s->w, tick < REPLAY_HISTORY ? 1 : 1 + tick % REPLAY_HISTORY);
    }
    fixture_close(loaded);
}
