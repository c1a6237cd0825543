#include <assert.h>
#include <weft/weft.h>

int main(void) {
    weft_world *w = weft_world_create(&(weft_world_def){.history = 30}); /* 500 ms. */
    weft_object *runner = weft_spawn(w, NULL, NULL);
    weft_set_body(w, runner,
                  &(weft_body_def){.position = {10, 0}, .velocity = {0, 6}, .shape = weft_circle(0.4)});

    while (weft_now(w) < 48)
        weft_step(w);
    weft_tick seen_at = weft_now(w); /* The shooter sees this tick, and aims. */
    cpVect aim = weft_position(w, runner);

    while (weft_now(w) < 60) /* The shot takes 200 ms to reach the server. */
        weft_step(w);

    weft_ray shot = {.from = cpv(0, 0), .to = cpvmult(aim, 2)};
    assert(!weft_raycast(w, shot).hit);
    shot.scope.ticks_ago = (int)(weft_now(w) - seen_at);
    assert(weft_raycast(w, shot).object == runner);
    weft_world_destroy(w);
}
