#include <weft/weft.h>

static void guard(weft_world *w, weft_object *self, void *data) {
    const cpVect *posts = data;
    for (int next = 0;; next = !next) {
        weft_ray sight = {.from = weft_position(w, self), .to = posts[next]};
        if (!weft_raycast_any(w, sight))   /* Batched, on a worker. */
            weft_go_to(w, posts[next], 3); /* Asleep all the way. */
        weft_sleep(w, 30);
    }
}

int main(void) {
    static const weft_type guard_type = {.name = "guard", .size = 2 * sizeof(cpVect), .script = guard};
    weft_world *w = weft_world_create(NULL);
    weft_object *bob = weft_spawn(w, &guard_type, (cpVect[]){{6, 0}, {0, 0}});
    weft_set_body(w, bob, &(weft_body_def){.shape = weft_circle(0.4)});
    while (weft_position(w, bob).x < 6)
        weft_step(w);
    weft_world_destroy(w);
}
