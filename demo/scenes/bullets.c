#include "list.h"
#include "props.h"
#include "sparks.h"

#include <stdio.h>

#define HALF_WIDTH 40.0
#define HALF_HEIGHT 27.0
#define BULLET_RADIUS 0.08
#define RICOCHETS 3
#define LIFETIME 360
#define TRACERS 1024 /* More than are ever spawned in a bullet's lifetime. */
#define SLOWEST 30.0
#define FASTEST 300000.0
#define PLAYER_POST cpv(0, -HALF_HEIGHT + 2)

typedef struct bullet {
    cpVect origin;
    color paint;
    int ricochets;
} bullet;

/* A gun sweeps from side to side, as its mirror image does, so that the two guns' bullets meet. */
typedef struct gun {
    cpFloat bearing, sweep, speed, aim;
    int reload;
    color paint;
} gun;

typedef struct gate {
    uint32_t crossings;
    weft_tick last_crossed;
} gate;

typedef struct tracer {
    uint64_t id;
    cpVect end;
} tracer;

struct scene_state {
    sparks sparks;
    tracer tracers[TRACERS];
    cpVect aim;
    cpFloat speed;
    bool trigger;
    uint64_t wall_hits, bullet_hits, escapes;
};

static void bullet_script(weft_world *w, weft_object *self, void *data) {
    (void)self;
    bullet *b = data;
    weft_tick end = weft_now(w) + LIFETIME;
    while (b->ricochets < RICOCHETS &&
           weft_wait_for(w, WEFT_EVENT_BIT(WEFT_BUMP), end - weft_now(w)).kind == WEFT_BUMP)
        b->ricochets++;
}

static const weft_member bullet_members[] = {WEFT_MEMBER(bullet, origin, WEFT_MEMBER_VECT),
                                             WEFT_MEMBER(bullet, paint, WEFT_MEMBER_UINT),
                                             WEFT_MEMBER(bullet, ricochets, WEFT_MEMBER_INT)};
static const weft_type bullet_type = {
    .name = "bullet", WITH_SCRIPT(bullet_script), WITH_MEMBERS(bullet, bullet_members)};

static void fire(weft_world *w, cpVect post, cpVect direction, cpFloat speed, color paint) {
    cpVect muzzle = cpvadd(post, cpvmult(direction, 1.8));
    weft_body_def body = {.position = muzzle,
                          .velocity = cpvmult(direction, speed),
                          .shape = weft_circle(BULLET_RADIUS),
                          .on_bump = WEFT_BOUNCE};
    weft_set_body(w, weft_spawn(w, &bullet_type, &(bullet){muzzle, paint, 0}), &body);
}

static void gun_script(weft_world *w, weft_object *self, void *data) {
    gun *g = data;
    g->aim = g->bearing + g->sweep * weft_sin((cpFloat)weft_now(w) / 70);
    cpFloat scatter = weft_random_range(w, -0.001, 0.001);
    fire(w, weft_position(w, self), weft_direction(g->aim + scatter), g->speed, g->paint);
    weft_sleep(w, SDL_max(g->reload, 1));
    weft_repeat(w);
}

static void gate_script(weft_world *w, weft_object *self, void *data) {
    (void)self;
    gate *g = data;
    weft_wait_for(w, WEFT_EVENT_BIT(WEFT_ENTER), WEFT_FOREVER);
    g->crossings++;
    g->last_crossed = weft_now(w);
    weft_repeat(w);
}

static const weft_member gun_members[] = {
    WEFT_MEMBER(gun, bearing, WEFT_MEMBER_FLOAT), WEFT_MEMBER(gun, sweep, WEFT_MEMBER_FLOAT),
    WEFT_MEMBER(gun, speed, WEFT_MEMBER_FLOAT),   WEFT_MEMBER(gun, aim, WEFT_MEMBER_FLOAT),
    WEFT_MEMBER(gun, reload, WEFT_MEMBER_INT),    WEFT_MEMBER(gun, paint, WEFT_MEMBER_UINT)};
static const weft_member gate_members[] = {WEFT_MEMBER(gate, crossings, WEFT_MEMBER_UINT),
                                           WEFT_MEMBER(gate, last_crossed, WEFT_MEMBER_INT)};
static const weft_type gun_type = {.name = "gun", WITH_SCRIPT(gun_script), WITH_MEMBERS(gun, gun_members)};
static const weft_type gate_type = {
    .name = "gate", WITH_SCRIPT(gate_script), WITH_MEMBERS(gate, gate_members)};

static void add_wall(stage *s, cpVect from, cpVect to) {
    spawn_fixed(s, COLOR_MUTED, cpvzero, weft_segment(from, to, 0));
}

/* `side` is -1 for the left half of the range and 1 for the right. */
static void build_half(stage *s, cpFloat side) {
    cpFloat bearing = side < 0 ? 0 : CP_PI;
    add_wall(s, cpv(side * HALF_WIDTH, -HALF_HEIGHT), cpv(side * HALF_WIDTH, HALF_HEIGHT));
    add_wall(s, cpv(-HALF_WIDTH, side * HALF_HEIGHT), cpv(HALF_WIDTH, side * HALF_HEIGHT));
    add_wall(s, cpv(side * 10, 23), cpv(side * 18, 19));
    add_wall(s, cpv(side * 9, -20), cpv(side * 15, -15));
    add_wall(s, cpv(side * 26, -3), cpv(side * 34, -1));
    add_wall(s, cpv(0, -6), cpv(side * 3, -9));
    add_wall(s, cpv(0, -12), cpv(side * 3, -9));
    const struct {
        cpVect post;
        gun gun;
    } guns[] = {{{side * 37, 10}, {bearing, side * 0.28, 45, bearing, 7, side < 0 ? COLOR_TEAL : COLOR_BLUE}},
                {{side * 37, -16}, {bearing - side * 0.4, side * 0.45, 1500, bearing, 23, COLOR_VIOLET}}};
    for (size_t i = 0; i < COUNT_OF(guns); i++)
        spawn_body(s, &gun_type, &guns[i].gun,
                   (weft_body_def){.kind = WEFT_STATIC, .position = guns[i].post});
    weft_body_def sensor = {.kind = WEFT_STATIC, .position = {side * 20, -9}, .shape = weft_circle(3)};
    sensor.shape.sensor = true;
    spawn_body(s, &gate_type, NULL, sensor);
    sensor.position = cpv(side * 28, 21);
    spawn_body(s, &gate_type, NULL, sensor);
}

static bool open_bullets(stage *s) {
    s->view = cpBBNewForExtents(cpvzero, HALF_WIDTH + 0.5, HALF_HEIGHT + 0.5);
    s->state->speed = 10 * SLOWEST;
    s->state->aim = cpv(0, 1);
    if (!stage_create_world(s))
        return false;
    build_half(s, -1);
    build_half(s, 1);
    return !s->failed;
}

static void bullets_input(stage *s, const controls *user) {
    scene_state *state = s->state;
    if (!cpveql(user->pointer, PLAYER_POST))
        state->aim = cpvnormalize(cpvsub(user->pointer, PLAYER_POST));
    state->trigger = user->dragging;
    if (user->clicked)
        fire(s->world, PLAYER_POST, state->aim, state->speed, COLOR_AMBER);
    if (key_pressed(user, SDLK_UP))
        state->speed = cpfmin(state->speed * 10, FASTEST);
    if (key_pressed(user, SDLK_DOWN))
        state->speed = cpfmax(state->speed / 10, SLOWEST);
}

/* Carries a bullet's trail on to a point. False if the object is no bullet. */
static bool trace(stage *s, weft_object *object, cpVect to) {
    if (!weft_alive(s->world, object) || weft_type_of(s->world, object) != &bullet_type)
        return false;
    const bullet *b = weft_read(s->world, object);
    uint64_t id = weft_id(s->world, object);
    tracer *trail = &s->state->tracers[id % TRACERS];
    cpVect from = trail->id == id ? trail->end : b->origin;
    sparks_add(&s->state->sparks, s, (spark){.at = to, .tail = from, .light = b->paint, .life = 14});
    *trail = (tracer){id, to};
    return true;
}

static void follow_bullets(stage *s) {
    scene_state *state = s->state;
    weft_world *w = s->world;
    size_t count = 0;
    const weft_event *contacts = weft_contacts(w, &count);
    for (const weft_event *e = contacts; count > 0; e++, count--) {
        if (e->kind != WEFT_BUMP)
            continue;
        bool first = trace(s, e->object, e->point);
        bool both = trace(s, e->other, e->point) && first;
        state->bullet_hits += both;
        state->wall_hits += !both;
        sparks_add(&state->sparks, s,
                   (spark){.at = e->point, .size = both ? 30 : 12, both ? COLOR_CORAL : COLOR_AMBER, 24});
    }
    for (weft_object *o = NULL; (o = weft_next(w, &bullet_type, o));) {
        cpVect at = weft_position(w, o);
        trace(s, o, at);
        if (cpfabs(at.x) > HALF_WIDTH || cpfabs(at.y) > HALF_HEIGHT) {
            state->escapes++;
            weft_destroy(w, o);
        }
    }
    if (state->trigger && weft_now(w) % 5 == 0)
        fire(w, PLAYER_POST, state->aim, state->speed, COLOR_AMBER);
}

/* A trail from before the load would join two places that the bullet never flew between. */
static void restart_trails(stage *s) {
    for (weft_object *o = NULL; (o = weft_next(s->world, &bullet_type, o));) {
        uint64_t id = weft_id(s->world, o);
        s->state->tracers[id % TRACERS] = (tracer){id, weft_position(s->world, o)};
    }
}

static void draw_gun(canvas *c, cpVect post, cpVect direction, color paint) {
    canvas_polygon(c, (cpVect[]){post, cpvadd(post, cpvmult(direction, 1.7))}, 2, 0.22, paint);
    canvas_disc(c, post, 0.9, paint);
    canvas_disc(c, post, 0.6, COLOR_PANEL);
}

static void draw_gate(stage *s, canvas *c, weft_object *object) {
    const gate *g = weft_read(s->world, object);
    cpFloat calm = g->crossings ? (cpFloat)(weft_now(s->world) - g->last_crossed) / 20 : 1;
    color paint = color_mix(COLOR_GREEN, COLOR_STEEL, calm);
    cpVect at = weft_position(s->world, object);
    char count[16];
    (void)snprintf(count, sizeof count, "%u", g->crossings);
    draw_body(s, c, object, paint);
    canvas_ring(c, at, 3, 1.2, paint);
    canvas_text(c, at, (text_style){COLOR_TEXT, FONT_BOLD, ALIGN_CENTER}, count);
}

static void draw_bullets(stage *s, canvas *c) {
    weft_world *w = s->world;
    draw_floor(c, cpBBNewForExtents(cpvzero, HALF_WIDTH, HALF_HEIGHT), 4);
    for (weft_object *o = NULL; (o = weft_next(w, &gate_type, o));)
        draw_gate(s, c, o);
    draw_props(s, c);
    sparks_draw(&s->state->sparks, s, c);
    for (weft_object *o = NULL; (o = weft_next(w, &bullet_type, o));)
        canvas_disc(c, weft_position(w, o), cpfmax(BULLET_RADIUS, 1.8 * canvas_point(c)), COLOR_TEXT);
    for (weft_object *o = NULL; (o = weft_next(w, &gun_type, o));) {
        const gun *g = weft_read(w, o);
        draw_gun(c, weft_position(w, o), cpvforangle(g->aim), g->paint);
    }
    draw_gun(c, PLAYER_POST, s->state->aim, COLOR_AMBER);
}

static void report_bullets(stage *s, readout *out) {
    readout_count(out, "your bullets, m/s", (uint64_t)s->state->speed);
    readout_count(out, "hits on walls", s->state->wall_hits);
    readout_count(out, "hits on bullets", s->state->bullet_hits);
    readout_count(out, "tunnelled out", s->state->escapes);
}

const scene bullets_scene = {
    .name = "bullets",
    .summary =
        "The walls have no thickness. Contacts are predicted, so at any speed a bullet meets every wall, "
        "sensor and other bullet in its way.",
    .keys = (const key_help[]){{"click, or hold", "fire"}, {"↑ ↓", "ten times faster, slower"}, {0}},
    .state_size = sizeof(scene_state),
    .types = (const weft_type *const[]){&prop_type, &bullet_type, &gun_type, &gate_type, NULL},
    .open = open_bullets,
    .input = bullets_input,
    .observe = follow_bullets,
    .loaded = restart_trails,
    .draw = draw_bullets,
    .report = report_bullets,
};
