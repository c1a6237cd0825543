/* Lazy and rigid characters that walk over a slope, steps, a conveyor, a ledge, a lift, a disc and crates. */
#include "scene.h"

enum { WALKERS = 12, LIFT = 1 };

typedef struct walker {
    cpFloat speed, fall;
    uint64_t digest;
} walker;

static void walk(weft_world *w, weft_object *self, void *data) {
    walker *me = data;
    for (int i = 0; i < 25; i++) {
        weft_character_def wish = {cpv(me->speed, me->fall), .step_height = 0.3, .drop = i > 20};
        weft_character_state state = weft_move_character(w, self, wish);
        me->fall = state.grounded && me->fall <= 0 ? 0 : me->fall - 20 * weft_dt(w);
        if (state.grounded && weft_random(w) % 30 == 0)
            me->fall = 7;
        if (state.at_wall && i % 8 == 0)
            me->speed = -me->speed;
        mix_vector(&me->digest, state.normal);
        mix_vector(&me->digest, state.ground_velocity);
        weft_yield(w);
    }
    weft_repeat(w);
}

static const weft_member members[] = {WEFT_MEMBER(walker, speed, WEFT_MEMBER_FLOAT),
                                      WEFT_MEMBER(walker, fall, WEFT_MEMBER_FLOAT),
                                      WEFT_MEMBER(walker, digest, WEFT_MEMBER_UINT)};
static const weft_type walker_type = {
    "walker", sizeof(walker), walk, .members = members, .member_count = COUNT_OF(members), .resumable = true};
static const weft_type *const types[] = {&walker_type};

static void build(weft_world *w) {
    add_body(w, (weft_body_def){.position = {9, 0.1}, .shape = weft_box(3, 0.2), .on_bump = WEFT_PUSH});
    add_body(
        w, (weft_body_def){.position = {14, -1.2}, .shape = weft_circle(2), .on_bump = WEFT_PUSH, .spin = 1});
    static const cpVect slope[] = {{-18, 0}, {-12, 0}, {-18, 1.7}};
    const weft_shape level[] = {
        {WEFT_BOX, {-20, -1}, {-3, 0}, .friction = 0.8},
        {WEFT_BOX, {-3, -1}, {2, 0}, .friction = 0.8, .surface_speed = -1.5},
        {WEFT_BOX, {2, -1}, {30, 0}, .friction = 0.8},
        {WEFT_BOX, {-21, 0}, {-18, 9}},
        {WEFT_POLYGON, .vertices = slope, .vertex_count = 3},
        {WEFT_BOX, {-9, 0}, {-5, 0.2}},
        {WEFT_BOX, {-8, 0.2}, {-6, 0.45}},
        {WEFT_SEGMENT, {2, 1.1}, {6, 1.1}, .one_way = {0, 1}},
    };
    add_body(w, (weft_body_def){WEFT_STATIC, .shapes = level, .shape_count = (int)COUNT_OF(level)});
    for (int i = 0; i < 4; i++)
        add_body(w, (weft_body_def){WEFT_RIGID, cpv(5.8 * i - 10.5, 0.5), .shape = assorted_shape(i)});
    for (int i = 0; i < WALKERS; i++) {
        weft_body_def def = {.position = cpv(2.8 * i - 16.5, 2), .mass = 5};
        def.shape = i % 4 ? weft_segment(cpv(0, -0.35), cpv(0, 0.35), 0.3) : weft_box(0.6, 1.2);
        if (i % 3)
            def.on_bump = WEFT_SLIDE;
        else
            def.kind = WEFT_RIGID;
        def.weightless = def.fixed_rotation = def.kind == WEFT_RIGID;
        weft_object *object = weft_spawn(w, &walker_type, &(walker){.speed = i % 2 ? 3.3 : -2.9});
        weft_set_body(w, object, &def);
    }
}

static void play(weft_world *w, uint64_t *digest) {
    weft_object *lift = weft_find(w, LIFT);
    if (weft_now(w) % 50 == 0)
        weft_move_to(w, lift, cpv(9.3, weft_now(w) % 100 ? 0.1 : 1.4), 1.6);
    mix_vector(digest, weft_position(w, lift));
}

const scene character_scene = {"characters", 120, NULL, build, play, types, COUNT_OF(types)};
