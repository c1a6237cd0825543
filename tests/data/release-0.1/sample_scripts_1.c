#include <assert.h>
#include <weft/weft.h>

enum { OPEN = 1, CREAK };

/* A script: it waits for a message, walks, sleeps and walks back. */
static void door(weft_world *w, weft_object *self, void *data) {
    (void)self, (void)data;
    for (;;) {
        if (weft_wait(w, WEFT_FOREVER).message.code != OPEN)
            continue;
        weft_emit(w, (weft_message){.code = CREAK});
        weft_go_to(w, cpv(0, 2), 4);
        weft_sleep(w, 120);
        weft_go_to(w, cpv(0, 0), 4);
    }
}

/* A think function: ten ticks after it starts, it opens the door that it was given. */
static weft_tick timer(weft_world *w, weft_object *self, void *data, weft_event why) {
    if (why.kind == WEFT_STARTED)
        return 10;
    weft_send(w, *(weft_object **)data, (weft_message){.code = OPEN});
    weft_destroy(w, self);
    return WEFT_FOREVER;
}

int main(void) {
    static const weft_type door_type = {.name = "door", .script = door};
    static const weft_type timer_type = {.name = "timer", .size = sizeof(weft_object *), .think = timer};
    weft_world *w = weft_world_create(NULL);
    weft_object *gate = weft_spawn(w, &door_type, NULL);
    weft_set_body(w, gate, &(weft_body_def){.shape = weft_box(0.2, 2), .on_bump = WEFT_PUSH});
    weft_spawn(w, &timer_type, &gate);

    size_t sounds = 0;
    while (weft_now(w) < 60) {
        weft_step(w);
        size_t count;
        weft_effects(w, &count);
        sounds += count;
    }
    assert(sounds == 1 && weft_position(w, gate).y == 2);
    weft_world_destroy(w);
}
