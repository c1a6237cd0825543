/* Lazy bodies of every response, among sensors, a one-way ledge, a turning paddle and a few rigid bodies. */
#include "scene.h"

enum { MOVERS = 60, FIRST_MOVER = 2, PADDLE = FIRST_MOVER + MOVERS, REACH = 12 };

static void build(weft_world *w) {
    add_walls(w, REACH);
    for (int i = 0; i < MOVERS; i++) {
        int column = i % 10, row = i / 10;
        weft_body_def def = {.position = cpv(2.1 * column - 9.5, 2.3 * row - 3), .angle = 0.3 * (i % 3)};
        def.shape = assorted_shape(i);
        def.on_bump = i % 3 ? (weft_response)(i % 5) : WEFT_BOUNCE;
        def.velocity = random_point(w, def.on_bump == WEFT_PUSH ? 2 : 14);
        def.mass = 1 + i % 7;
        add_body(w, def);
    }
    add_body(w, (weft_body_def){
                    .position = {0, -8}, .shape = weft_box(6, 0.4), .on_bump = WEFT_PUSH, .spin = 2.5});
    const weft_shape fittings[] = {{WEFT_CIRCLE, {4, 3}, .radius = 3, .sensor = true},
                                   {WEFT_BOX, {-9, -2}, {-3, 5}, .sensor = true},
                                   {WEFT_SEGMENT, {-11, -5}, {-4, -4.5}, .one_way = {0, 1}}};
    add_body(w, (weft_body_def){WEFT_STATIC, .angle = 0.1, .shapes = fittings, .shape_count = 3});
    for (int i = 0; i < 4; i++)
        add_body(w, (weft_body_def){WEFT_RIGID, {1.5 * i - 2, -6}, .shape = assorted_shape(i)});
}

static void play(weft_world *w, uint64_t *digest) {
    weft_tick now = weft_now(w);
    weft_object *mover = weft_find(w, FIRST_MOVER + (uint64_t)now * 7 % MOVERS);
    cpVect point = random_point(w, REACH - 2);
    if (now % 10 == 0)
        weft_teleport(w, mover, point, point.x);
    else if (now % 10 == 1)
        weft_set_shape(w, mover, 0, assorted_shape((int)now / 10));
    else if (now % 2)
        weft_move_to(w, mover, point, 9);
    else
        weft_set_velocities(w, &mover, &point, 1);
    if (now % 40 == 39)
        weft_set_spin(w, weft_find(w, PADDLE), point.y / 3);
    weft_pose pose = weft_blended_pose(w, weft_find(w, PADDLE), 0.3);
    mix_vector(digest, pose.position);
    mix_number(digest, pose.angle);
    weft_event contacts[4];
    size_t count = weft_touching(w, mover, contacts, COUNT_OF(contacts));
    for (size_t i = 0; i < count && i < COUNT_OF(contacts); i++)
        mix_event(digest, contacts[i]);
}

const scene lazy_scene = {"lazy", 120, NULL, build, play};
