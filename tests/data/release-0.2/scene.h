/* The world of the game that wrote version-2.weft and version-2-snapshot.weft: its settings, bodies and joints.
 * The writer builds the world from these values, and the checks compare what is loaded with them. */
#ifndef RELEASE_0_2_SCENE_H
#define RELEASE_0_2_SCENE_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <weft/weft.h>

/* A test suite defines its own. */
#ifndef REQUIRE
#define REQUIRE(...) \
    ((__VA_ARGS__) ? (void)0 : (fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #__VA_ARGS__), exit(1)))
#endif

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))
#define DT (1.0 / 64)

enum { SAVED_TICK = 128, HISTORY = 4, JOINT_KINDS = 13 };

/* The objects' ids. */
enum {
    FLOOR = 1,
    FALLER, /* Has every setting of a body and of a shape, and a gap among its shapes. */
    STACK_BASE,
    STACK_TOP,
    PAD, /* Its surface has the members that are new in the digest of a support. */
    ON_PAD,
    UNDER_PAD,
    ON_LEDGE, /* Sleeps on a shape of the host's. */
    ROUSED,   /* Sleeps until just before the save. */
    BELT,
    PARCEL,
    ROLLER,
    PANE,
    BULLET, /* Is inside the pane that it has broken. */
    LAST_PANE,
    LAST_BULLET, /* Breaks its pane in the last tick. */
    PADDLE,
    SWEPT,
    RAFT,
    CRATE,
    FLYER, /* A character that the host moves. */
    DRIFTER,
    JOINTED,                        /* One body for each kind of joint. */
    PORTER = JOINTED + JOINT_KINDS, /* A character on the raft, which pushes the crate. The first script. */
    WALKER,
    LIFT,
    TOURIST,
    DOOMED, /* This and the next are destroyed two ticks before the save. */
    SPINNER, /* The last object that starts with a body. */
    SLEEPER,
    TICKER,
    LISTENER,
    MOURNER,
    VETERAN,
    RUNAWAY, /* Three of them. */
    WITNESS = RUNAWAY + 3,
    JOINT, /* One of each kind. */
    ROPE = JOINT + JOINT_KINDS,
};

/* What the host keeps. It is the world's `user`. */
typedef struct game {
    weft_world *w;
    cpSpace *space;
    cpShape *ledge;
    weft_field *field;
    int errors;
    char last_error[512];
    int difficulty; /* A value outside the world, for weft_remember. */
} game;

static void note_error(void *user, weft_status status, const char *message) {
    game *g = user;
    g->errors++;
    snprintf(g->last_error, sizeof g->last_error, "%d: %s", (int)status, message);
}

static cpShape *add_host_box(game *g, cpBB box) {
    cpShape *shape = cpSpaceAddShape(g->space, cpBoxShapeNew2(cpSpaceGetStaticBody(g->space), box, 0));
    cpShapeSetFriction(shape, 1);
    return shape;
}

static void open_game(game *g) {
    *g = (game){.space = cpSpaceNew()};
    g->ledge = add_host_box(g, cpBBNew(-40, -1, -20, 0));
    g->w = weft_world_create(&(weft_world_def){.space = g->space,
                                               .workers = WEFT_NO_WORKERS,
                                               .dt = DT,
                                               .units_per_meter = 2,
                                               .gravity = {0, -10},
                                               .iterations = 12,
                                               .history = HISTORY,
                                               .on_error = note_error,
                                               .user = g});
    REQUIRE(g->w != NULL);
    g->field = weft_field_create(g->w);
}

static void close_game(game *g) {
    weft_world_destroy(g->w);
    cpSpaceRemoveShape(g->space, g->ledge);
    cpShapeFree(g->ledge);
    cpSpaceFree(g->space);
}

static const cpVect triangle[] = {{1, 0}, {2, 0}, {1, 1}};

/* No two numbers are equal, so that a mix-up of two members shows. */
static const weft_shape rich_shapes[] = {
    {.kind = WEFT_SEGMENT,
     .a = {-1, 0.125},
     .b = {-0.5, 0.375},
     .radius = 0.25,
     .filter = {.group = 5, .categories = 6, .ignores = 8},
     .one_way = {0, 1},
     .friction = 0.625,
     .elasticity = 0.75,
     .density = 1.5,
     .surface_speed = -2.5,
     .rolling_resistance = 0.0625,
     .strength = 90,
     .material = -7},
    {0},
    {.kind = WEFT_POLYGON, .vertices = triangle, .vertex_count = 3, .sensor = true, .material = 11},
};

static weft_shape slab(cpFloat width, cpFloat height) {
    return (weft_shape){
        .kind = WEFT_BOX, .a = {-width / 2, -height / 2}, .b = {width / 2, height / 2}, .friction = 1};
}

static weft_body_def fixed_at(cpFloat x, cpFloat y, weft_shape shape) {
    return (weft_body_def){.kind = WEFT_STATIC, .position = {x, y}, .shape = shape, .mass = 1};
}

static weft_body_def rigid_at(cpFloat x, cpFloat y, weft_shape shape) {
    return (weft_body_def){
        .kind = WEFT_RIGID, .position = {x, y}, .shape = shape, .mass = 1, .gravity_scale = 1};
}

static weft_body_def lazy_at(cpFloat x, cpFloat y, weft_shape shape, weft_response on_bump) {
    return (weft_body_def){.position = {x, y}, .shape = shape, .on_bump = on_bump, .mass = 1};
}

/* The body that an object starts with, for the ids up to SPINNER. */
static weft_body_def first_body(int id) {
    const weft_shape cube = slab(1, 1), ball = {.kind = WEFT_CIRCLE, .radius = 0.5, .friction = 1};
    weft_body_def def;
    switch (id) {
    case FLOOR:
        return fixed_at(50, -0.5, slab(120, 1));
    case FALLER:
        return (weft_body_def){.kind = WEFT_RIGID,
                               .position = {0, 200},
                               .angle = 0.5,
                               .shapes = rich_shapes,
                               .shape_count = 3,
                               .mass = 2,
                               .sleepless = true,
                               .gravity_scale = 0.5,
                               .moment = 3,
                               .center_of_mass = {0.25, -0.125}};
    case STACK_BASE:
        def = rigid_at(0, 0.5, cube);
        def.mass = 0;
        def.shape.density = 3;
        return def;
    case STACK_TOP:
        def = rigid_at(0, 1.5, cube);
        def.linear_damping = 0.25;
        def.angular_damping = 0.75;
        return def;
    case PAD:
        def = fixed_at(10, 10, slab(4, 1));
        def.shape.rolling_resistance = 0.125;
        def.shape.strength = 1000;
        return def;
    case ON_PAD:
        return rigid_at(10, 11, cube);
    case UNDER_PAD:
        return rigid_at(10, 7, ball);
    case ON_LEDGE:
        return rigid_at(-38, 0.5, cube);
    case ROUSED:
        return rigid_at(20, 0.5, cube);
    case BELT:
        def = fixed_at(30, 10, slab(16, 1));
        def.shape.surface_speed = 1;
        return def;
    case PARCEL:
        return rigid_at(28, 11, cube);
    case ROLLER:
        def = rigid_at(40, 0.5, ball);
        def.shape.rolling_resistance = 0.015625;
        def.velocity = cpv(2, 0);
        def.spin = -4;
        return def;
    case PANE:
    case LAST_PANE:
        def = fixed_at(64, id == PANE ? 30 : 40, slab(8, 4));
        def.shape.strength = id == PANE ? 1 : 1.5;
        return def;
    case BULLET:
    case LAST_BULLET:
        def = id == BULLET ? rigid_at(57.5, 30, ball) : rigid_at(43.5625, 40, ball);
        def.velocity = cpv(id == BULLET ? 2 : 8, 0);
        def.mass = 4;
        def.weightless = true;
        return def;
    case PADDLE:
        def = lazy_at(100, 60, slab(16, 1), WEFT_PUSH);
        def.spin = 0.25;
        return def;
    case SWEPT:
        return lazy_at(104, 62, ball, WEFT_SLIDE);
    case RAFT:
        def = rigid_at(90, 0.25, slab(12, 0.5));
        def.mass = 20;
        return def;
    case CRATE:
        def = rigid_at(88.25, 1, cube);
        def.shape.friction = 0.25;
        return def;
    case PORTER:
        return lazy_at(87, 1, cube, WEFT_SLIDE);
    case FLYER:
        def = rigid_at(120, 100, cube);
        def.weightless = def.fixed_rotation = true;
        return def;
    case DRIFTER:
        def = lazy_at(0, -20, cube, WEFT_STOP);
        def.velocity = cpv(8, 0);
        return def;
    case WALKER:
        return lazy_at(0, -30, ball, WEFT_STOP);
    case LIFT:
        return lazy_at(0, -40, cube, WEFT_PUSH);
    case TOURIST:
        return lazy_at(-30, 2, ball, WEFT_SLIDE);
    case DOOMED:
        def = fixed_at(0, -50, cube);
        def.shape.radius = 0.25;
        def.shape.filter = (weft_filter){.group = 3, .categories = 4, .ignores = 16};
        def.shape.one_way = cpv(0, 1);
        return def;
    case SPINNER:
        def = lazy_at(30, -50, slab(4, 1), WEFT_PUSH);
        def.shape.sensor = true;
        def.spin = 0.25;
        return def;
    default:
        def = rigid_at(200 + 10 * (id - JOINTED), 20, ball);
        def.angle = 0.25;
        def.sleepless = true;
        return def;
    }
}

/* What weft_get_joint gives for each kind, apart from the bodies and the points. */
static const weft_joint_info joints[JOINT_KINDS] = {
    {WEFT_PIN_JOINT, {.max_force = 500, .collide = true, .hertz = 3, .damping_ratio = 0.5}, .rest = 2},
    {WEFT_SLIDE_JOINT, {.max_force = INFINITY}, .min = 0.5, .max = 2.5, .limited = true},
    {WEFT_PIVOT_JOINT, {.max_force = INFINITY}, .min = -0.5, .max = 0.75, .motor_rate = 1, .motor_force = 4,
     .limited = true},
    {WEFT_GROOVE_JOINT, {.max_force = INFINITY}},
    {WEFT_SPRING_JOINT, {.max_force = INFINITY}, .rest = 1.5, .stiffness = 20, .damping = 2},
    {WEFT_ROTARY_SPRING_JOINT, {.max_force = INFINITY}, .rest = 0.375, .stiffness = 5, .damping = 0.125},
    {WEFT_ROTARY_LIMIT_JOINT, {.max_force = INFINITY}, .min = -0.25, .max = 1, .limited = true},
    {WEFT_RATCHET_JOINT, {.max_force = INFINITY}, .phase = 0.125, .step = 0.0625},
    {WEFT_GEAR_JOINT, {.max_force = INFINITY}, .phase = 0.5, .ratio = 2},
    {WEFT_MOTOR_JOINT, {.max_force = 50}, .rate = -3},
    {WEFT_WELD_JOINT, {.max_force = INFINITY, .hertz = 4, .damping_ratio = 1}},
    {WEFT_PRISMATIC_JOINT, {.max_force = INFINITY}, .min = -1, .max = 4, .axis = {1, 0}, .motor_rate = 0.5,
     .motor_force = 100, .limited = true},
    {WEFT_WHEEL_JOINT, {.max_force = INFINITY, .hertz = 2, .damping_ratio = 0.75}, .min = -0.5, .max = 0.5,
     .axis = {0, 1}, .motor_rate = 3, .motor_force = 60, .limited = true},
};

static weft_object *create_joint(weft_world *w, const weft_joint_info *j, weft_joint_def def, cpVect at) {
    cpVect above = cpv(at.x, at.y + 2);
    switch (j->kind) {
    case WEFT_PIN_JOINT:
        return weft_pin_joint(w, def, above, cpvzero);
    case WEFT_SLIDE_JOINT:
        return weft_slide_joint(w, def, above, cpv(0.125, 0.25), j->min, j->max);
    case WEFT_PIVOT_JOINT:
        return weft_pivot_joint(w, def, at);
    case WEFT_GROOVE_JOINT:
        return weft_groove_joint(w, def, above, cpv(at.x, at.y - 1), cpvzero);
    case WEFT_SPRING_JOINT:
        return weft_spring_joint(w, def, above, cpvzero, j->rest, j->stiffness, j->damping);
    case WEFT_ROTARY_SPRING_JOINT:
        return weft_rotary_spring_joint(w, def, j->rest, j->stiffness, j->damping);
    case WEFT_ROTARY_LIMIT_JOINT:
        return weft_rotary_limit_joint(w, def, j->min, j->max);
    case WEFT_RATCHET_JOINT:
        return weft_ratchet_joint(w, def, j->phase, j->step);
    case WEFT_GEAR_JOINT:
        return weft_gear_joint(w, def, j->phase, j->ratio);
    case WEFT_MOTOR_JOINT:
        return weft_motor_joint(w, def, j->rate);
    case WEFT_WELD_JOINT:
        return weft_weld_joint(w, def);
    case WEFT_PRISMATIC_JOINT:
        return weft_prismatic_joint(w, def, j->axis, j->min, j->max);
    default:
        return weft_wheel_joint(w, def, j->axis, j->max);
    }
}

/* Joins a body, whose origin is `at`, to the ground. */
static weft_object *join(weft_world *w, const weft_joint_info *j, weft_object *body, cpVect at) {
    weft_joint_def def = j->def;
    def.b = body;
    weft_object *joint = create_joint(w, j, def, at);
    if (j->motor_force > 0)
        weft_set_joint_motor(w, joint, j->motor_rate, j->motor_force);
    if (j->kind == WEFT_PIVOT_JOINT)
        weft_set_joint_limits(w, joint, j->min, j->max);
    return joint;
}

#endif
