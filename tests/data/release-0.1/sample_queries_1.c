#include <assert.h>
#include <math.h>
#include <weft/weft.h>

int main(void) {
    weft_world *w = weft_world_create(&(weft_world_def){.history = 10});
    weft_object *target = weft_spawn(w, NULL, NULL);
    weft_set_body(w, target, &(weft_body_def){.position = {5, 0}, .velocity = {0, 12}, .shape = weft_circle(0.5)});
    for (int tick = 0; tick < 6; tick++)
        weft_step(w);

    /* The target has moved out of the line of fire. */
    weft_ray shot = {.from = {0, 0}, .to = {10, 0}};
    assert(!weft_raycast_any(w, shot));
    assert(fabs(weft_nearest(w, cpv(5, 0), INFINITY, (weft_scope){0}).distance - 0.7) < 1e-9);

    /* A player who lags by five ticks saw it there, and hits. */
    shot.scope.ticks_ago = 5;
    weft_hit hit = weft_raycast(w, shot);
    assert(hit.object == target && hit.normal.x < 0);

    weft_world_destroy(w);
    return 0;
}
