#include "exhibits.h"
#include "grab.h"
#include "joint_drawing.h"
#include "list.h"
#include "props.h"
#include "sparks.h"

#define WIDTH 50.0
#define HEIGHT 42.5
#define CASE cpBBNew(0, 20, WIDTH, HEIGHT)
#define BANK 8.0 /* The height of the bridge's ends. */
#define GORGE_LEFT 19.0
#define GORGE_RIGHT 33.0
#define PLANKS 10
#define SAG 0.9
#define BREAKING_FORCE 1500.0
#define WHEEL_RATE 9.0
#define WHEEL_TORQUE 40.0
#define MAX_ANVILS 20

/* Watches one joint of the bridge, and breaks that joint under too much load. */
typedef struct rivet {
    weft_object *joint;
} rivet;

typedef struct car {
    weft_object *motors[2];
} car;

struct scene_state {
    sparks sparks;
};

static void rivet_script(weft_world *w, weft_object *self, void *data) {
    (void)self;
    const rivet *r = data;
    weft_joint_info joint;
    if (weft_joint_force(w, r->joint) > BREAKING_FORCE && weft_get_joint(w, r->joint, &joint) == WEFT_OK) {
        weft_emit(w, (weft_message){.vector = joint.point_a});
        weft_destroy(w, r->joint);
        return;
    }
    weft_yield(w);
    weft_repeat(w);
}

static const weft_member rivet_members[] = {WEFT_MEMBER(rivet, joint, WEFT_MEMBER_REF)};
static const weft_member car_members[] = {WEFT_FIXED_ARRAY(car, motors, WEFT_MEMBER_REF)};
static const weft_type rivet_type = {
    .name = "rivet", WITH_SCRIPT(rivet_script), WITH_MEMBERS(rivet, rivet_members)};
static const weft_type car_type = {.name = "car", WITH_MEMBERS(car, car_members)};
static const weft_type anvil_type = {.name = "anvil"};

static weft_shape rough(weft_shape shape) {
    shape.friction = 1;
    return shape;
}

static void build_land(stage *s) {
    static const cpVect skyline[] = {
        {0, BANK},           {8, BANK},          {11, BANK + 0.9},        {13, BANK + 0.9},
        {16, BANK},          {GORGE_LEFT, BANK}, {GORGE_LEFT + 1.5, 1.2}, {GORGE_RIGHT - 1.5, 1.2},
        {GORGE_RIGHT, BANK}, {38, BANK},         {42, BANK + 1},          {WIDTH, BANK + 1}};
    for (size_t i = 1; i < COUNT_OF(skyline); i++) {
        cpVect slab[] = {skyline[i - 1], skyline[i], {skyline[i].x, 0}, {skyline[i - 1].x, 0}};
        spawn_fixed(s, COLOR_WALL, cpvzero, rough(weft_polygon(slab, 4, 0)));
    }
    /* Unseen walls keep whatever is thrown inside the picture. */
    for (int side = -1; side <= 1; side += 2) {
        spawn_fixed(s, 0, cpv(WIDTH / 2 + side * (WIDTH / 2 + 5), HEIGHT / 2), weft_box(10, HEIGHT + 20));
        spawn_fixed(s, 0, cpv(WIDTH / 2, HEIGHT / 2 + side * (HEIGHT / 2 + 5)), weft_box(WIDTH, 10));
    }
    for (int row = 0; row < 3; row++)
        for (int i = 0; i <= row; i++)
            spawn_prop(s, COLOR_BLUE,
                       (weft_body_def){.kind = WEFT_RIGID,
                                       .position = {46.5 + 1.05 * (i - row / 2.0), BANK + 3.5 - row},
                                       .shape = rough(weft_box(1, 1)),
                                       .mass = 0.3});
}

static cpVect bridge_point(int index) {
    cpFloat share = (cpFloat)index / PLANKS;
    return cpv(cpflerp(GORGE_LEFT + 0.3, GORGE_RIGHT - 0.3, share),
               BANK - 0.18 - 4 * SAG * share * (1 - share));
}

static void build_bridge(stage *s) {
    weft_object *previous = NULL;
    for (int i = 0; i <= PLANKS; i++) {
        cpVect half = cpvmult(cpvsub(bridge_point(i + 1), bridge_point(i)), 0.5);
        weft_body_def body = {.kind = WEFT_RIGID,
                              .position = cpvadd(bridge_point(i), half),
                              .shape = rough(weft_segment(cpvneg(half), half, 0.18)),
                              .linear_damping = 0.5};
        weft_object *plank = i < PLANKS ? spawn_prop(s, COLOR_AMBER, body) : NULL;
        weft_object *joint = weft_pivot_joint(s->world, (weft_joint_def){previous, plank}, bridge_point(i));
        weft_spawn(s->world, &rivet_type, &(rivet){joint});
        previous = plank;
    }
}

static void build_car(stage *s, cpVect at) {
    static const cpVect hull[] = {{-1.9, -0.3}, {1.9, -0.3}, {1.8, 0.25}, {-1.9, 0.35}};
    static const cpVect cabin[] = {{-1.3, 0.35}, {0.9, 0.3}, {0.3, 1}, {-1, 1}};
    weft_world *w = s->world;
    weft_shape shapes[] = {rough(weft_polygon(cabin, 4, 0.05)), rough(weft_polygon(hull, 4, 0.05))};
    weft_object *chassis = spawn_body(
        s, &car_type, NULL,
        (weft_body_def){.kind = WEFT_RIGID, .position = at, .shapes = shapes, .shape_count = 2, .mass = 4});
    for (int i = 0; chassis && i < 2; i++) {
        cpFloat x = i ? 1.35 : -1.35;
        weft_body_def body = {
            .kind = WEFT_RIGID, .position = {at.x + x, at.y - 1}, .shape = rough(weft_circle(0.62))};
        weft_joint_def strut = {chassis, spawn_prop(s, COLOR_TEXT, body), .hertz = 2.5, .damping_ratio = 0.5};
        weft_object *motor = weft_wheel_joint(w, strut, cpv(0, 1), 0.35);
        ((car *)weft_write(w, chassis))->motors[i] = motor;
    }
}

static bool open_machines(stage *s) {
    s->def.gravity = cpv(0, -10);
    s->def.iterations = 30;
    s->def.history = 600;
    s->view = cpBBNew(0, 0, WIDTH, HEIGHT);
    if (!stage_create_world(s))
        return false;
    build_land(s);
    build_bridge(s);
    build_car(s, cpv(4, BANK + 1.7));
    exhibits_build(s, CASE);
    return !s->failed;
}

static weft_object *the_car(const stage *s) {
    return weft_next(s->world, &car_type, NULL);
}

/* With no throttle the motors brake gently, so that the car does not go over its nose. */
static void drive(stage *s, cpFloat throttle) {
    car wheels = *(const car *)weft_read(s->world, the_car(s));
    for (size_t i = 0; i < COUNT_OF(wheels.motors); i++) {
        weft_joint_info motor;
        if (weft_get_joint(s->world, wheels.motors[i], &motor) != WEFT_OK)
            continue;
        cpFloat torque = WHEEL_TORQUE / (throttle == 0 ? 4 : 2);
        if (motor.kind == WEFT_WHEEL_JOINT) {
            weft_set_joint_motor(s->world, wheels.motors[i], -throttle * WHEEL_RATE, torque);
        } else { /* The car in a save of release 0.1. */
            weft_set_motor_rate(s->world, wheels.motors[i], throttle * WHEEL_RATE);
            weft_set_joint_max_force(s->world, wheels.motors[i], torque);
        }
    }
}

static void drop_anvil(stage *s) {
    static const cpVect outline[] = {{-1, -0.7}, {1, -0.7}, {0.65, 0.7}, {-0.65, 0.7}};
    make_room(s->world, &anvil_type, MAX_ANVILS);
    cpVect at = cpv(weft_random_range(s->world, GORGE_LEFT + 4, GORGE_RIGHT - 4), CASE.b - 2);
    spawn_body(
        s, &anvil_type, NULL,
        (weft_body_def){
            .kind = WEFT_RIGID, .position = at, .shape = rough(weft_polygon(outline, 4, 0.05)), .mass = 25});
}

static void machines_input(stage *s, const controls *user) {
    drive(s, key_direction(user).x);
    grab_follow(s, user);
    if (key_pressed(user, SDLK_SPACE))
        drop_anvil(s);
}

static void machines_autoplay(stage *s) {
    drive(s, weft_position(s->world, the_car(s)).x < 38);
    if (weft_now(s->world) == 480)
        drop_anvil(s);
}

static void light_breaks(stage *s) {
    sparks_add_effects(&s->state->sparks, s, COLOR_CORAL);
}

static void draw_machines(stage *s, canvas *c) {
    weft_world *w = s->world;
    draw_floor(c, cpBBNew(0, 0, WIDTH, CASE.b - 0.12), 2);
    exhibits_draw_case(s, c, CASE);
    draw_body(s, c, the_car(s), COLOR_CORAL);
    draw_props(s, c);
    for (weft_object *o = NULL; (o = weft_next(w, &anvil_type, o));)
        draw_body(s, c, o, COLOR_MUTED);
    draw_joints(s, c);
    for (weft_object *o = NULL; (o = weft_next(w, &rivet_type, o));) {
        weft_object *joint = ((const rivet *)weft_read(w, o))->joint;
        weft_joint_info info;
        if (weft_get_joint(w, joint, &info) == WEFT_OK)
            canvas_glow(c, info.point_a, 1.2,
                        color_fade(COLOR_CORAL, weft_joint_force(w, joint) / BREAKING_FORCE));
    }
    sparks_draw(&s->state->sparks, s, c);
    grab_draw(s, c);
}

static void report_machines(stage *s, readout *out) {
    cpFloat most = 0;
    for (weft_object *o = NULL; (o = weft_next(s->world, &rivet_type, o));)
        most = cpfmax(most, weft_joint_force(s->world, ((const rivet *)weft_read(s->world, o))->joint));
    readout_add(out, "the car is at", "%.0f m", weft_position(s->world, the_car(s)).x);
    readout_add(out, "strain on the bridge", "%.0f%%", 100 * most / BREAKING_FORCE);
    readout_count(out, "broken rivets", PLANKS + 1 - count_objects(s->world, &rivet_type));
}

const scene machines_scene = {
    .name = "machines",
    .summary = "All 13 kinds of joint, a car on wheel joints, and a bridge whose rivets read their joints' "
               "force and break. Rewind mends it.",
    .keys =
        (const key_help[]){
            {"← →", "drive (or A, D)"}, {"Space", "drop a weight"}, {"drag", "grab anything"}, {0}},
    .state_size = sizeof(scene_state),
    .rewinds = true,
    .types = (const weft_type *const[]){&prop_type, &kicker_type, &reverser_type, &rivet_type, &car_type,
                                        &anvil_type, &grab_type, NULL},
    .open = open_machines,
    .input = machines_input,
    .autoplay = machines_autoplay,
    .observe = light_breaks,
    .draw = draw_machines,
    .report = report_machines,
};
