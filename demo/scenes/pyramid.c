#include "grab.h"
#include "list.h"
#include "props.h"
#include "scenes/bench_pyramid.h"

#define MAX_ROWS 100
#define HISTORY 480
/* A box that is awake takes about 800 bytes of history a tick, so a larger pyramid remembers less. */
#define MAX_BOX_TICKS 250000
#define MAX_BALLS 30

struct scene_state {
    cpVect cannon, aim;
    uint64_t first_box; /* The id of the first box. The other boxes follow. */
};

static const weft_type ball_type = {.name = "ball"};
static int rows = 30;

static cpFloat ball_radius(void) {
    return 0.4 + rows / 40.0;
}

static bool open_pyramid(stage *s) {
    cpFloat half = rows + 6;
    s->def.gravity = cpv(0, -BENCH_GRAVITY);
    s->def.history = (int)SDL_min(HISTORY, MAX_BOX_TICKS / bench_pyramid_count((size_t)rows));
    s->view = cpBBNew(-half, -3, half, 1.3 * half);
    s->level = (uint64_t)rows;
    s->state->cannon = cpv(-half + 3 * ball_radius(), 2 * ball_radius());
    s->state->aim = cpvforangle(0.4);
    if (!stage_create_world(s) || bench_pyramid_add_to_world((size_t)rows, s->world, NULL) != WEFT_OK)
        return false;
    s->state->first_box = weft_id(s->world, weft_next(s->world, NULL, NULL)) + 1;
    /* Walls at the ends of the ground, out of sight, keep what is thrown from falling for ever. */
    for (int side = -1; side <= 1; side += 2)
        spawn_fixed(s, COLOR_WALL, cpv(side * (4 * rows + 10), 5e4), weft_box(4, 1e5 + 4));
    return !s->failed;
}

static void fire(stage *s) {
    make_room(s->world, &ball_type, MAX_BALLS);
    cpFloat radius = ball_radius();
    weft_body_def ball = {.kind = WEFT_RIGID,
                          .position = cpvadd(s->state->cannon, cpvmult(s->state->aim, 3 * radius)),
                          .velocity = cpvmult(s->state->aim, 30 + rows),
                          .shape = weft_circle(radius),
                          .mass = 50 * radius * radius,
                          .angular_damping = 0.8};
    ball.shape.friction = BENCH_FRICTION;
    spawn_body(s, &ball_type, NULL, ball);
}

static void pyramid_input(stage *s, const controls *user) {
    cpVect toward = cpvsub(user->pointer, s->state->cannon);
    s->state->aim = cpvforangle(cpfatan2(cpfmax(toward.y, 0), toward.x));
    bool holding = grab_follow(s, user);
    if (key_pressed(user, SDLK_SPACE) || (user->clicked && !holding))
        fire(s);
}

static void pyramid_autoplay(stage *s) {
    if (weft_now(s->world) % 600 == 330)
        fire(s);
}

static void draw_cannon(const stage *s, canvas *c) {
    cpVect post = s->state->cannon;
    cpFloat radius = ball_radius();
    for (int i = 1; i < 12; i++) {
        cpFloat time = i * 0.04;
        cpVect at = cpvadd(post, cpvmult(s->state->aim, 3 * radius + (30 + rows) * time));
        canvas_disc(c, cpv(at.x, at.y - BENCH_GRAVITY * time * time / 2), 1.5 * canvas_point(c),
                    color_fade(COLOR_MUTED, 1 - i / 12.0));
    }
    canvas_polygon(c, (cpVect[]){post, cpvadd(post, cpvmult(s->state->aim, 2.6 * radius))}, 2, radius,
                   COLOR_STEEL);
    canvas_polygon(c,
                   (cpVect[]){{post.x - 1.6 * radius, 0}, {post.x + 1.6 * radius, 0}, {post.x, 2.6 * radius}},
                   3, 0, COLOR_WALL);
    canvas_disc(c, post, radius / 3, COLOR_MUTED);
}

static void draw_pyramid(stage *s, canvas *c) {
    weft_world *w = s->world;
    cpBB seen = canvas_visible(c);
    draw_floor(c, seen, 5);
    canvas_box(c, cpBBNew(seen.l, cpfmin(seen.b, -1), seen.r, 0), COLOR_WALL);
    draw_props(s, c);
    size_t count = bench_pyramid_count((size_t)rows);
    for (size_t i = 0; i < count; i++) {
        weft_object *box = weft_find(w, s->state->first_box + i);
        cpFloat depth = cpfsqrt((cpFloat)i / (cpFloat)count);
        color awake = color_mix(COLOR_AMBER, COLOR_CORAL, depth);
        if (box)
            draw_body(s, c, box, weft_resting(w, box) ? color_mix(COLOR_TEAL, COLOR_BLUE, depth) : awake);
    }
    for (weft_object *o = NULL; (o = weft_next(w, &ball_type, o));)
        draw_body(s, c, o, COLOR_TEXT);
    draw_cannon(s, c);
    grab_draw(s, c);
}

static void report_pyramid(stage *s, readout *out) {
    size_t count = bench_pyramid_count((size_t)rows);
    uint64_t asleep = 0;
    uint64_t fallen = 0;
    for (size_t i = 0; i < count; i++) {
        weft_object *box = weft_find(s->world, s->state->first_box + i);
        asleep += box && weft_resting(s->world, box);
        fallen += !box || cpvdist(weft_position(s->world, box), bench_pyramid_position((size_t)rows, i)) > 1;
    }
    readout_count(out, "boxes", count);
    readout_count(out, "asleep", asleep);
    readout_count(out, "out of place", fallen);
}

const scene pyramid_scene = {
    .name = "pyramid",
    .summary = "Rigid bodies. Blue boxes are asleep, and cost nothing. Knock it down, then "
               "rewind: it comes back exactly.",
    .keys = (const key_help[]){{"click, Space", "fire the cannon"}, {"drag", "grab a box"}, {0}},
    .options = (const option[]){{"rows", "N", "Of the pyramid (30)", .number = &rows, 1, MAX_ROWS}, {0}},
    .state_size = sizeof(scene_state),
    .rewinds = true,
    .types = (const weft_type *const[]){&prop_type, &ball_type, &grab_type, NULL},
    .open = open_pyramid,
    .input = pyramid_input,
    .autoplay = pyramid_autoplay,
    .draw = draw_pyramid,
    .report = report_pyramid,
};
