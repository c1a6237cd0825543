/* Rigid bodies: a pyramid, a heap, a stack that sleeps, a conveyor, and bullets through panes that break. */
#include "scene.h"

enum { REACH = 20, ROWS = 12, CONCAVE = 2 };

static void add_concave_body(weft_world *w) {
    static const cpVect outline[] = {{-1, -0.6}, {1.1, -0.5}, {1, 0.7}, {0.2, 0.1}, {-0.3, 0.9}, {-0.5, 0}};
    weft_shape pieces[COUNT_OF(outline)];
    cpVect storage[3 * COUNT_OF(outline)];
    weft_shape like = {.density = 2.2, .friction = 0.5};
    int count = (int)weft_decompose(outline, COUNT_OF(outline), like, pieces, storage);
    add_body(w, (weft_body_def){WEFT_RIGID, cpv(9, -11), .shapes = pieces, .shape_count = count, .spin = 3,
                                .linear_damping = 0.3, .angular_damping = 0.2});
}

static void add_crate(weft_world *w, cpFloat x, int level) {
    add_body(w, (weft_body_def){WEFT_RIGID, cpv(x, 0.6 - (cpFloat)REACH + level),
                                .shape = {WEFT_BOX, {-0.5, -0.5}, {0.5, 0.5}, .friction = 0.6}});
}

static void build(weft_world *w) {
    add_walls(w, REACH);
    add_concave_body(w);
    for (int row = 0; row < ROWS; row++)
        for (int i = 0; i < ROWS - row; i++)
            add_crate(w, -12 + 0.52 * row + 1.04 * i, row);
    for (int level = 0; level < 3; level++)
        add_crate(w, -18, level);
    for (int i = 0; i < 36; i++) {
        int column = i % 6, row = i / 6;
        weft_body_def def = {WEFT_RIGID, cpv(6 + 1.1 * column + 0.1 * row, -18.5 + 1.1 * row), .angle = i};
        def.shape = assorted_shape(i);
        def.shape.elasticity = 0.2 * (i % 5);
        def.shape.rolling_resistance = i % 8 ? 0 : 0.1;
        def.fixed_rotation = i % 12 == 4;
        def.gravity_scale = 1 + i % 2;
        add_body(w, def);
    }
    const weft_shape fittings[] = {
        {WEFT_BOX, {5, -19.9}, {9, -19.4}, .friction = 1, .surface_speed = 2},
        {WEFT_BOX, {14, -19}, {14.1, -8}, .strength = 15},
        {WEFT_BOX, {16, -19}, {16.1, -8}, .strength = 40},
        {WEFT_CIRCLE, {9, -17}, .radius = 1.5, .sensor = true},
    };
    add_body(w, (weft_body_def){WEFT_STATIC, .shapes = fittings, .shape_count = (int)COUNT_OF(fittings)});
}

static void play(weft_world *w, uint64_t *digest) {
    weft_tick now = weft_now(w);
    weft_object *concave = weft_find(w, CONCAVE);
    cpVect push = random_point(w, 5), centre = weft_center_of_mass(w, concave);
    weft_apply_force(w, concave, push, cpvadd(centre, cpv(0.3, 0.1)));
    weft_apply_torque(w, concave, push.x);
    if (now % 20 == 10) {
        weft_apply_impulse(w, concave, push, cpvadd(centre, cpv(-0.2, 0.4)));
        add_body(w, (weft_body_def){WEFT_RIGID, cpv(18, -14 + push.y), cpv(-150, push.x), .spin = 30,
                                    .shape = assorted_shape((int)now / 20)});
    }
    if (now == 25)
        weft_add_shape(w, concave, (weft_shape){WEFT_CIRCLE, {1, 1}, .radius = 0.3, .density = 5});
    if (now == 55)
        weft_remove_shape(w, concave, 0);
    if (now == 70)
        weft_set_gravity(w, cpv(1.5, -12));
    cpBB bounds = weft_bounds(w, concave);
    mix_vector(digest, cpv(bounds.l, bounds.t));
    mix_vector(digest, weft_velocity_at(w, concave, push));
    mix_number(digest, weft_moment(w, concave));
    mix_word(digest, weft_get_stats(w).awake);
}

const scene pile_scene = {"piles", 80, NULL, build, play};
