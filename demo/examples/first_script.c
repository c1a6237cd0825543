/* A guard walks between two posts, and at each looks for the treasure. A wall hides the treasure from the
 * first post.
 *
 *     cc first_script.c $(pkg-config --cflags --libs weft) */
#include <stdio.h>
#include <weft/weft.h>

struct guard {
    cpVect posts[2];
    weft_object *treasure;
    int sightings[2];
};

static void patrol(weft_world *w, weft_object *self, void *data) {
    struct guard *g = data;
    for (int post = 0;; post = 1 - post) {
        /* The script is asleep all the way, and costs nothing. */
        weft_go_to(w, g->posts[post], 4.0);

        /* The ray joins a batch with other scripts' rays. The answer comes within this tick. */
        weft_ray look = {.from = weft_position(w, self), .to = weft_position(w, g->treasure)};
        bool seen = weft_raycast(w, look).object == g->treasure;
        printf("tick %3d: post %d, treasure %s\n", (int)weft_now(w), post, seen ? "in sight" : "hidden");
        g->sightings[post] += seen;

        weft_sleep(w, 30);
    }
}

static const weft_type guard_type = {.name = "guard", .size = sizeof(struct guard), .script = patrol};

static weft_object *place(weft_world *w, cpVect position, weft_shape shape) {
    weft_object *object = weft_spawn(w, NULL, NULL);
    weft_set_body(w, object, &(weft_body_def){.kind = WEFT_STATIC, .position = position, .shape = shape});
    return object;
}

int main(void) {
    weft_world *w = weft_world_create(NULL);
    if (!w)
        return 1;
    place(w, cpv(0, 3), weft_box(2, 1));
    struct guard orders = {.posts = {{0, 0}, {8, 0}}, .treasure = place(w, cpv(0, 6), weft_circle(0.5))};
    weft_object *guard = weft_spawn(w, &guard_type, &orders);
    weft_set_body(w, guard, &(weft_body_def){.position = {4, 0}, .shape = weft_circle(0.4)});

    for (int tick = 0; tick < 600; tick++)
        weft_step(w);

    const struct guard *g = weft_read(w, guard);
    bool as_expected = g->sightings[0] == 0 && g->sightings[1] == 2;
    weft_world_destroy(w);
    return as_expected ? 0 : 1;
}
