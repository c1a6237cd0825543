#include "bench_pyramid.h"

/* Neighbours in a row stand a little apart, so each box rests on two and touches no other beside it. */
static const cpFloat pitch = 1.0625;

size_t bench_pyramid_count(size_t rows) {
    return rows * (rows + 1) / 2;
}

cpVect bench_pyramid_position(size_t rows, size_t index) {
    size_t above = 0;
    while (bench_pyramid_count(above + 1) <= index)
        above++;
    cpFloat column = (cpFloat)(index - bench_pyramid_count(above));
    return cpv((column - (cpFloat)above / 2) * pitch, (cpFloat)(rows - above) - 0.5);
}

bench_shape bench_pyramid_ground(size_t rows) {
    cpFloat reach = 4 * (cpFloat)rows + 10;
    return bench_box(cpBBNew(-reach, -2, reach, 0));
}

void bench_pyramid_add_to_space(size_t rows, cpSpace *space, cpBody **bodies) {
    bench_shape ground = bench_pyramid_ground(rows);
    bench_shape_add_to_space(&ground, space);
    for (size_t i = 0; i < bench_pyramid_count(rows); i++) {
        cpBody *body = cpSpaceAddBody(space, cpBodyNew(1, cpMomentForBox(1, 1, 1)));
        cpBodySetPosition(body, bench_pyramid_position(rows, i));
        cpShapeSetFriction(cpSpaceAddShape(space, cpBoxShapeNew(body, 1, 1, 0)), BENCH_FRICTION);
        if (bodies)
            bodies[i] = body;
    }
}

weft_status bench_pyramid_add_to_world(size_t rows, weft_world *w, weft_object **objects) {
    bench_shape ground = bench_pyramid_ground(rows);
    weft_status status = bench_level_add_to_world(&(bench_level){.shapes = &ground, .count = 1}, w);
    weft_body_def body = {.kind = WEFT_RIGID, .shape = weft_box(1, 1)};
    body.shape.friction = BENCH_FRICTION;
    for (size_t i = 0; status == WEFT_OK && i < bench_pyramid_count(rows); i++) {
        body.position = bench_pyramid_position(rows, i);
        weft_object *object = bench_spawn(w, NULL, &body);
        if (!object)
            return weft_last_status();
        if (objects)
            objects[i] = object;
    }
    return status;
}
