#include "list.h"
#include "props.h"

#include <stdio.h>

#define HISTORY 300
#define SCRUB_SPEED 2
#define COLUMNS 12
#define ROWS 18
#define BALLS (COLUMNS * ROWS)
#define BALL_RADIUS 0.32
#define HALF_WIDTH 13.0
#define HALF_HEIGHT 16.0

struct scene_state {
    weft_object *balls[BALLS]; /* A reference made before a fork works in every layer. */
    weft_layer *past;          /* The moment scrubbed to. While there is one, time stands still. */
    weft_layer *what_if;
    int ticks_back;
    int ticks_played;
    weft_tick changed_at;
    int changed_ball;
    double fork_seconds;
};

static const weft_type ball_type = {.name = "table ball"};

static void build_table(stage *s) {
    cpVect corners[] = {{-HALF_WIDTH, -HALF_HEIGHT},
                        {HALF_WIDTH, -HALF_HEIGHT},
                        {HALF_WIDTH, HALF_HEIGHT},
                        {-HALF_WIDTH, HALF_HEIGHT}};
    for (int i = 0; i < 4; i++)
        spawn_fixed(s, COLOR_STEEL, cpvzero, weft_segment(corners[i], corners[(i + 1) % 4], 0.15));
    for (int side = -1; side <= 1; side += 2)
        spawn_fixed(s, COLOR_STEEL, cpvzero, weft_segment(cpv(side * HALF_WIDTH, 0), cpv(side * 4, 0), 0.25));
    spawn_shuttle(s, weft_segment(cpv(-1, 0), cpv(1, 0), 0.2), cpv(-1.6, 0), cpv(1.6, 0), 1.5);
}

static bool open_rewind(stage *s) {
    s->def.history = HISTORY;
    s->view = cpBBNew(-HALF_WIDTH - 0.5, -HALF_HEIGHT - 3, HALF_WIDTH + 0.5, HALF_HEIGHT + 2.5);
    if (!stage_create_world(s))
        return false;
    build_table(s);
    for (int i = 0; i < BALLS; i++) {
        int row = i / COLUMNS;
        cpVect at = cpv((i % COLUMNS - (COLUMNS - 1) / 2.0) * 2, (row - (ROWS - 1) / 2.0) * 1.7);
        cpVect velocity = cpvmult(weft_direction(weft_random_range(s->world, 0, 2 * CP_PI)), 3);
        s->state->balls[i] = spawn_body(s, &ball_type, NULL,
                                        (weft_body_def){.position = at,
                                                        .velocity = velocity,
                                                        .shape = weft_circle(BALL_RADIUS),
                                                        .on_bump = WEFT_BOUNCE});
    }
    return !s->failed;
}

static void discard(weft_world *w, weft_layer **layer) {
    if (*layer)
        weft_drop(w, *layer);
    *layer = NULL;
}

/* A load gives every object a new reference, and the forks are of a world that has gone. */
static void find_balls(stage *s) {
    scene_state *state = s->state;
    discard(s->world, &state->what_if);
    discard(s->world, &state->past);
    state->ticks_back = 0;
    weft_object *ball = NULL;
    for (int i = 0; i < BALLS && !s->failed; i++) {
        state->balls[i] = ball = weft_next(s->world, &ball_type, ball);
        if (!ball)
            stage_fail(s, "the save has %d balls, not %d", i, BALLS);
    }
}

static void scrub(stage *s, int ticks_back) {
    scene_state *state = s->state;
    discard(s->world, &state->what_if);
    discard(s->world, &state->past);
    state->past = weft_past(s->world, SDL_clamp(ticks_back, 0, HISTORY));
    weft_tick now = weft_now(s->world);
    weft_layer *base = weft_enter(s->world, state->past);
    state->ticks_back = (int)(now - weft_now(s->world));
    weft_enter(s->world, base);
}

/* Makes a layer the base. */
static void keep(stage *s, weft_layer **layer) {
    if (*layer)
        weft_promote(s->world, *layer);
    *layer = NULL;
    s->state->ticks_back = 0;
}

static int nearest_ball(const stage *s, cpVect point) {
    int nearest = 0;
    for (int i = 1; i < BALLS; i++)
        if (cpvdistsq(weft_position(s->world, s->state->balls[i]), point) <
            cpvdistsq(weft_position(s->world, s->state->balls[nearest]), point))
            nearest = i;
    return nearest;
}

static void turn_ball_round(stage *s, cpVect near) {
    scene_state *state = s->state;
    weft_world *w = s->world;
    keep(s, &state->past);
    if (!state->what_if) {
        Uint64 start = SDL_GetPerformanceCounter();
        state->what_if = weft_fork(w);
        state->fork_seconds =
            (double)(SDL_GetPerformanceCounter() - start) / (double)SDL_GetPerformanceFrequency();
        state->changed_at = weft_now(w);
    }
    weft_layer *base = weft_enter(w, state->what_if);
    state->changed_ball = nearest_ball(s, near);
    weft_object *ball = state->balls[state->changed_ball];
    weft_set_velocity(w, ball, cpvneg(weft_velocity(w, ball)));
    weft_enter(w, base);
}

static void rewind_input(stage *s, const controls *user) {
    int direction = (int)key_direction(user).x;
    if (direction < 0 || (direction > 0 && s->state->past))
        scrub(s, s->state->ticks_back - direction * SCRUB_SPEED * user->ticks);
    if (user->clicked)
        turn_ball_round(s, user->pointer);
    if (key_pressed(user, SDLK_SPACE))
        keep(s, &s->state->past);
    if (key_pressed(user, SDLK_RETURN) && s->state->what_if)
        keep(s, &s->state->what_if);
}

static void rewind_autoplay(stage *s) {
    if (++s->state->ticks_played % 600 == 400) {
        scrub(s, 120);
        turn_ball_round(s, cpv(0, 8));
    }
}

static void step_both(stage *s) {
    if (s->state->past)
        return;
    weft_status status = weft_step(s->world);
    if (status == WEFT_OK && s->state->what_if) {
        weft_layer *base = weft_enter(s->world, s->state->what_if);
        status = weft_step(s->world);
        weft_enter(s->world, base);
    }
    if (status != WEFT_OK)
        stage_fail(s, "%s", weft_last_error());
}

static weft_layer *layer_in_pane(const stage *s, int pane) {
    weft_layer *fork = s->state->past ? s->state->past : s->state->what_if;
    return pane == 1 && fork ? fork : weft_base(s->world);
}

static void locate_balls(const stage *s, int pane, cpVect *positions) {
    weft_layer *base = weft_enter(s->world, layer_in_pane(s, pane));
    for (int i = 0; i < BALLS; i++)
        positions[i] = weft_blended_pose(s->world, s->state->balls[i], s->blend).position;
    weft_enter(s->world, base);
}

static void draw_timeline(const stage *s, canvas *c, cpFloat y) {
    const scene_state *state = s->state;
    weft_tick ago = state->what_if ? weft_now(s->world) - state->changed_at : state->ticks_back;
    cpVect mark = cpv(HALF_WIDTH * (1 - 2.0 * (cpFloat)SDL_min(ago, HISTORY) / HISTORY), y);
    canvas_line(c, cpv(-HALF_WIDTH, y), cpv(HALF_WIDTH, y), 3, COLOR_WALL);
    if (s->pane == 1)
        canvas_line(c, mark, cpv(HALF_WIDTH, y), 3, state->what_if ? COLOR_CORAL : COLOR_STEEL);
    canvas_disc(c, s->pane == 1 ? mark : cpv(HALF_WIDTH, y), 5 * canvas_point(c), COLOR_TEXT);
    cpFloat below = y - 15 * canvas_point(c);
    canvas_text(c, cpv(-HALF_WIDTH, below), (text_style){COLOR_MUTED, FONT_SMALL, ALIGN_LEFT}, "5 s ago");
    canvas_text(c, cpv(HALF_WIDTH, below), (text_style){COLOR_MUTED, FONT_SMALL, ALIGN_RIGHT}, "now");
}

static void draw_title(const stage *s, canvas *c, cpFloat y) {
    char title[96] = "Hold ← to go back, then click a ball";
    if (s->pane == 0)
        SDL_strlcpy(title, "What happened", sizeof title);
    else if (s->state->past)
        (void)snprintf(title, sizeof title, "%.2f s ago: click a ball",
                       s->state->ticks_back * weft_dt(s->world));
    else if (s->state->what_if)
        SDL_strlcpy(title, "What if that ball had turned round", sizeof title);
    canvas_text(c, cpv(0, y), (text_style){s->pane ? COLOR_AMBER : COLOR_TEXT, FONT_BOLD, ALIGN_CENTER},
                title);
}

static void draw_rewind(stage *s, canvas *c) {
    const scene_state *state = s->state;
    if (state->past)
        s->blend = 1;
    cpVect here[BALLS];
    cpVect there[BALLS];
    locate_balls(s, s->pane, here);
    locate_balls(s, 1 - s->pane, there);
    draw_floor(c, cpBBNewForExtents(cpvzero, HALF_WIDTH, HALF_HEIGHT), 2);
    weft_layer *base = weft_enter(s->world, layer_in_pane(s, s->pane));
    draw_props(s, c);
    weft_enter(s->world, base);
    for (int i = 0; i < BALLS; i++) {
        bool differs = state->what_if && !cpveql(here[i], there[i]);
        color apart = s->pane ? COLOR_CORAL : COLOR_TEAL;
        if (differs && s->pane == 1) {
            canvas_streak(c, there[i], here[i], 1, color_fade(COLOR_TEAL, 0.15), color_fade(apart, 0.35));
            canvas_ring(c, there[i], BALL_RADIUS, 1, color_fade(COLOR_TEAL, 0.45));
        }
        if (differs)
            canvas_glow(c, here[i], 4 * BALL_RADIUS, color_fade(apart, 0.45));
        canvas_disc(c, here[i], BALL_RADIUS, differs ? apart : COLOR_STEEL);
    }
    if (state->what_if)
        canvas_ring(c, here[state->changed_ball], 2.2 * BALL_RADIUS, 2, COLOR_AMBER);
    draw_title(s, c, HALF_HEIGHT + 1.3);
    draw_timeline(s, c, -HALF_HEIGHT - 1.3);
}

static void report_rewind(stage *s, readout *out) {
    cpVect positions[2][BALLS];
    locate_balls(s, 0, positions[0]);
    locate_balls(s, 1, positions[1]);
    uint64_t apart = 0;
    for (int i = 0; s->state->what_if && i < BALLS; i++)
        apart += !cpveql(positions[0][i], positions[1][i]);
    readout_count(out, "layers", weft_get_stats(s->world).layers);
    readout_count(out, "balls that differ", apart);
    if (s->state->what_if)
        readout_add(out, "the fork took", "%.1f µs", s->state->fork_seconds * 1e6);
}

const scene rewind_scene = {
    .name = "rewind",
    .summary = "The world keeps its last five seconds. Go back, turn one ball round in a fork, and watch the "
               "two futures part.",
    .keys = (const key_help[]){{"hold ← →", "scrub through the past"},
                               {"click", "fork, turn a ball round"},
                               {"Space", "go on from there"},
                               {"Enter", "keep the fork"},
                               {0}},
    .state_size = sizeof(scene_state),
    .panes = 2,
    .types = (const weft_type *const[]){&prop_type, &shuttle_type, &ball_type, NULL},
    .open = open_rewind,
    .loaded = find_balls,
    .input = rewind_input,
    .autoplay = rewind_autoplay,
    .step = step_both,
    .draw = draw_rewind,
    .report = report_rewind,
};
