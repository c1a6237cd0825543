#include <assert.h>
#include <weft/weft.h>

static bool scores(weft_world *w, weft_object *ball, cpVect velocity) {
    weft_layer *trial = weft_fork(w);
    weft_layer *home = weft_enter(w, trial);
    weft_set_velocity(w, ball, velocity);
    bool goal = false;
    for (int tick = 0; tick < 120 && !goal; tick++) {
        weft_step(w);
        size_t count;
        const weft_event *contacts = weft_contacts(w, &count);
        goal = count > 0 && contacts[0].kind == WEFT_ENTER;
    }
    weft_enter(w, home);
    weft_drop(w, trial);
    return goal;
}

int main(void) {
    weft_world *w = weft_world_create(NULL);
    weft_body_def net = {.kind = WEFT_STATIC, .position = {10, 5}, .shape = weft_box(1, 2)};
    net.shape.sensor = true;
    weft_set_body(w, weft_spawn(w, NULL, NULL), &net);
    weft_object *ball = weft_spawn(w, NULL, NULL);
    weft_set_body(w, ball, &(weft_body_def){.shape = weft_circle(0.1), .on_bump = WEFT_BOUNCE});

    for (int aim = -1; aim <= 1; aim++)
        if (scores(w, ball, cpv(10, 5 * aim)))
            weft_set_velocity(w, ball, cpv(10, 5 * aim));

    assert(weft_now(w) == 0 && weft_velocity(w, ball).y == 5);
    weft_world_destroy(w);
}
