#include <assert.h>
#include <weft/weft.h>

static cpVect inputs[20]; /* By tick. What has not arrived is guessed to be zero. */

static weft_world *new_game(void) {
    weft_world *w = weft_world_create(&(weft_world_def){.history = 10});
    weft_set_body(w, weft_spawn(w, NULL, NULL), &(weft_body_def){.shape = weft_circle(0.5)});
    return w;
}

static void play_until(weft_world *w, weft_tick end) {
    while (weft_now(w) < end) {
        weft_set_velocity(w, weft_find(w, 1), inputs[weft_now(w)]);
        weft_step(w);
    }
}

static void replay_from(weft_world *w, weft_tick tick) {
    weft_tick now = weft_now(w);
    weft_layer *past = weft_past(w, (int)(now - tick));
    weft_enter(w, past);
    play_until(w, now);
    weft_promote(w, past);
}

int main(void) {
    weft_world *client = new_game();
    play_until(client, 20);

    inputs[14] = cpv(3, 0); /* News of tick 14 arrives at tick 20. */
    replay_from(client, 14);

    weft_world *straight = new_game();
    play_until(straight, 20);
    assert(weft_hash(client) == weft_hash(straight));
    weft_world_destroy(client);
    weft_world_destroy(straight);
}
