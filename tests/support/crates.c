#include "crates.h"

weft_world *open_with_gravity(weft_world_def def) {
    def.gravity = cpv(0, -GRAVITY);
    return fixture_open(def);
}

weft_shape rough(weft_shape shape) {
    shape.friction = 0.6;
    return shape;
}

weft_shape box_between(cpFloat left, cpFloat bottom, cpFloat right, cpFloat top) {
    return (weft_shape){.kind = WEFT_BOX, .a = {left, bottom}, .b = {right, top}};
}

weft_object *add_static(weft_world *w, weft_shape shape) {
    return fixture_body(w, (weft_body_def){.kind = WEFT_STATIC, .shape = shape});
}

weft_object *add_rigid(weft_world *w, weft_shape shape, cpVect position, cpVect velocity) {
    return fixture_body(w, (weft_body_def){WEFT_RIGID, position, velocity, .shape = shape});
}

weft_object *add_floor(weft_world *w) {
    return add_static(w, rough(box_between(-100, -1, 100, 0)));
}

weft_object *add_crate(weft_world *w, cpFloat x, cpFloat y) {
    return add_rigid(w, rough(weft_box(1, 1)), cpv(x, y), cpvzero);
}

weft_object *add_pyramid(weft_world *w, cpFloat x, int rows) {
    weft_object *last = NULL;
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < rows - row; column++)
            last = add_crate(w, x + 1.0625 * (column - (rows - row - 1) / 2.0), row + 0.5);
    return last;
}

void step_until_resting(weft_world *w, weft_object *object) {
    for (int tick = 0; tick < 600 && !weft_resting(w, object); tick++)
        fixture_step(w, 1);
    assert_that(weft_resting(w, object));
}

int step_counting(weft_world *w, int ticks, weft_event_kind kind, weft_event *last) {
    int found = 0;
    for (int tick = 0; tick < ticks; tick++) {
        fixture_step(w, 1);
        size_t count;
        const weft_event *contacts = weft_contacts(w, &count);
        for (size_t i = 0; i < count; i++) {
            found += contacts[i].kind == kind;
            if (last && contacts[i].kind == kind)
                *last = contacts[i];
        }
    }
    return found;
}
