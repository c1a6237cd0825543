#include <assert.h>
#include <math.h>
#include <weft/weft.h>

static weft_object *add(weft_world *w, weft_body_def def) {
    weft_object *object = weft_spawn(w, NULL, NULL);
    def.shape.friction = 0.7;
    weft_set_body(w, object, &def);
    return object;
}

int main(void) {
    weft_world *w = weft_world_create(&(weft_world_def){.gravity = {0, -10}});
    add(w, (weft_body_def){.kind = WEFT_STATIC, .position = {0, -0.5}, .shape = weft_box(40, 1)});
    weft_object *crate = add(w, (weft_body_def){.kind = WEFT_RIGID, .position = {0, 3}, .shape = weft_box(1, 1)});
    weft_object *lamp =
        add(w, (weft_body_def){.kind = WEFT_RIGID, .position = {5, 4}, .shape = weft_circle(0.3), .mass = 2});

    /* A rope, 2 long, from the lamp's origin to a point of the world. */
    weft_object *rope = weft_slide_joint(w, (weft_joint_def){.a = lamp}, cpvzero, cpv(5, 6), 0, 2);

    while (!weft_resting(w, crate) || !weft_resting(w, lamp))
        weft_step(w);
    assert(fabs(weft_position(w, crate).y - 0.5) < 0.01);
    assert(fabs(weft_joint_force(w, rope) - 20) < 0.1);

    /* A hard tug breaks the rope. */
    weft_apply_impulse(w, lamp, cpv(0, -10), weft_center_of_mass(w, lamp));
    for (int tick = 0; tick < 120; tick++) {
        weft_step(w);
        if (weft_alive(w, rope) && weft_joint_force(w, rope) > 100)
            weft_destroy(w, rope);
    }
    assert(weft_position(w, lamp).y < 0.5);
    weft_world_destroy(w);
    return 0;
}
